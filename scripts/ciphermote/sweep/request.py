"""What the user asked for, checked."""

import math
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ciphermote.engines import Limits
from ciphermote.errors import UserError
from ciphermote.results.forks import available_cores as available_cores
from ciphermote.scenario import ExpressionError
from ciphermote.scenario.expressions import evaluate, in_unit
from ciphermote.scenario.ini import parse_setting
from ciphermote.scenario.patterns import split_key
from ciphermote.scenario.syntax import quote
from ciphermote.scenario.types import our_types


@dataclass(frozen=True)
class Request:
    ini: Path
    output: Path
    configs: tuple[str, ...]
    engine: str
    settings: tuple[str, ...]
    filters: tuple[str, ...]
    jobs: int
    limits: Limits
    keep_files: bool = False
    until_ci: float | None = None
    """The widest acceptable half-width of a 95% interval, as a fraction of the mean."""
    ci_metric: str | None = None
    max_repeat: int = 50
    scheduler: Any = None
    slurm: int | None = None
    baseline: str = "none"

    def command_for(self, config: str, number: int) -> str:
        """Repeats one run, in a folder of its own."""
        words = ["ciphermote", "run", str(self.ini), "-c", config, "-r", str(number), "--engine", self.engine]
        repeat = [f"repeat={self.max_repeat}"] if self.until_ci else []
        words += [word for setting in (*self.settings, *repeat) for word in ("--set", setting)]
        if self.limits.seconds:
            words += ["--time-limit", f"{self.limits.seconds:g}s"]
        if self.limits.memory_bytes:
            words += ["--memory-limit", f"{self.limits.memory_bytes / 1e6:g}MB"]
        return shlex.join([*words, "-o", str(self.output / "repeated")])


def complete_setting(text: str) -> str:
    """Lets `platform=micaz` stand for `**.platform="micaz"`, whose stars and quotes a shell would take."""
    entry = parse_setting(text)
    owner, name = split_key(entry.key)
    kinds = {a.type for each in our_types().all() for a in each.assignments if a.type and a.name == name}
    is_bare_text = (kinds == {"string"} or name == "typename") and not re.search(r'["$(]', entry.value)
    key = f"**.{name}" if kinds and not owner else entry.key
    return f"{key}={quote(entry.value) if is_bare_text and entry.value != 'default' else entry.value}"


def quantity(option: str, value: str | float | None, unit: str, example: str) -> float | None:
    """A number from Python is in `unit`. Text names its own, except that seconds need none."""
    if value is None:
        return None
    try:
        parsed = evaluate(value) if isinstance(value, str) else value
        is_plain = isinstance(parsed, int | float) and (unit == "s" or not isinstance(value, str))
        number = in_unit(parsed, "" if is_plain else unit)
    except ExpressionError:
        number = math.nan
    if not 0 < number < math.inf or (unit == "s" and number > 2e6):
        most = " and at most 23 days" if unit == "s" else ""
        raise UserError(f"{option} {value}: expected an amount above zero{most}, such as {example}.")
    return number


def fraction(value: str | float | None) -> float | None:
    if value is None:
        return None
    text = str(value).strip()
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not 0 < number < 1:
        raise UserError(f"--until-ci {value}: expected a percentage between 0% and 100%, such as 1%.")
    return number
