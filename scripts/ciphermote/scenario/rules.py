"""When each key acts, and its limits: the table in Keys.ned, which describes the fields."""

import math
import re
from dataclasses import dataclass, field
from functools import cache

from ciphermote.scenario.expressions import in_unit, show
from ciphermote.scenario.ini import STRING
from ciphermote.scenario.ned import without_comments
from ciphermote.scenario.syntax import Value
from ciphermote.scenario.types import OUR_NED

_ROW = re.compile(rf'@(key|limit)\[(\w+)\]\(((?:{STRING}|[^")])*)\)')
_FIELD = re.compile(rf'(\w+)=({STRING}|[^";]*)')


@dataclass(frozen=True)
class Rule:
    fields: dict[str, str] = field(default_factory=dict)

    @property
    def limits(self) -> tuple[float, float, str]:
        """The least, the most, and their unit."""
        least, most, unit = (*self.fields.get("range", "-inf,inf").split(","), "")[:3]
        return float(least), float(most), unit

    def is_essential(self, value: str) -> bool:
        return "essential" in self.fields and value.strip('"') not in (self.fields["essential"], "default")

    def range_problem(self, value: Value) -> str | None:
        """Raises ExpressionError for a value that is not a number of the right kind."""
        if "range" not in self.fields:
            return None
        least, most, unit = self.limits
        if least <= (number := in_unit(value, unit)) <= most or math.isnan(number):
            return None
        return f"{show(value, 10)} is out of range: it must be between {least:g}{unit} and {most:g}{unit}"


@cache
def _rows(kind: str) -> dict[str, Rule]:
    text = without_comments((OUR_NED / "scenario" / "Keys.ned").read_text(encoding="utf-8"))
    return {
        name: Rule({key: value.strip().strip('"') for key, value in _FIELD.findall(body)})
        for row, name, body in _ROW.findall(text)
        if row == kind
    }


def rules() -> dict[str, Rule]:
    return _rows("key")


def rule_of(name: str) -> Rule:
    return rules().get(name, Rule())


def limit_of(name: str) -> Rule:
    """The row that holds a parameter's range: a `@limit` row, or else the key's."""
    return _rows("limit").get(name, rule_of(name))


def range_of(name: str) -> tuple[float, float]:
    return limit_of(name).limits[:2]


@cache
def short_names(key: str) -> tuple[str, ...]:
    """The values that SensorNode.ned lists for a key such as macProtocol."""
    text = without_comments((OUR_NED / "node" / "SensorNode.ned").read_text(encoding="utf-8"))
    (listed,) = re.findall(rf"\bstring {key} @enum\((.*?)\)", text)
    return tuple(re.findall(r'"(.*?)"', listed))
