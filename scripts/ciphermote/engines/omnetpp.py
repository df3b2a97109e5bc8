"""The reference engine: our modules on OMNeT++ 6 and INET."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ciphermote.engines.base import Limits
from ciphermote.engines.flat_ini import FlatIni
from ciphermote.engines.ned_subset import NedSubsets
from ciphermote.engines.preloaded import Preloaded
from ciphermote.engines.process import REQUIRED_OPTIONS, run_simulator
from ciphermote.errors import UserError
from ciphermote.results import RunRecord, read_sca
from ciphermote.scenario import Entry, Run
from ciphermote.scenario.idle import Idle, IdleKeys, idle_keys, is_our_network, parameter_entries
from ciphermote.scenario.keys import check_runs
from ciphermote.scenario.patterns import split_key
from ciphermote.scenario.rules import rules
from ciphermote.scenario.syntax import quote
from ciphermote.scenario.types import OUR_NED, study_ned_folders
from ciphermote.toolchain import Simulator, build_simulator, require_toolchain

_REQUIRED = REQUIRED_OPTIONS | {
    "output-vector-file-append": "false",
    "**.meter.*.scalar-recording": "true",
    "**.monitor.*.statistic-recording": "true",
    "**.meter.*.statistic-recording": "true",
    "**.monitor.*.result-recording-modes": "default",
    "**.meter.*.result-recording-modes": "default",
    "**.monitor.*.bin-recording": "true",
}
# The scenario wins over these, which keep INET's own statistics from costing time and disk.
_QUIET = {
    "**.statistic-recording": "false",
    "**.vector-recording": "false",
    "**.param-recording": "false",
}
# A type whose name is computed may be missing from the subset of INET's NED files.
_BUILD_FIRST = "\nBuild a library of your own first: ciphermote toolchain exec -- make"
_MISSING_TYPE = re.compile(r"\bNED\b|(module|channel) type|cannot resolve", re.IGNORECASE)


class OmnetppEngine:
    computes_in_python = False

    def __init__(self) -> None:
        self._toolchain = require_toolchain("inet")
        self.versions = self._toolchain.versions()
        assert self._toolchain.inet
        self._inet_ned = self._toolchain.inet / "src"
        self._subsets = NedSubsets(self._inet_ned)
        self._preloaded = Preloaded()

    @cached_property
    def _simulator(self) -> Simulator:
        simulator = build_simulator(self._toolchain)
        self._built_at = simulator.library.stat().st_mtime_ns
        return simulator

    @property
    def source_id(self) -> str:
        return self._simulator.source_id

    @property
    def build_id(self) -> str:
        return self._simulator.build_id

    def check(self, runs: Sequence[Run]) -> None:
        check_runs(runs, [self._inet_ned], lambda: self._options(runs[0]))

    def idle_keys(self, run: Run) -> IdleKeys | None:
        """Python knows our own network as far as the keys that have a rule."""
        names = (split_key(entry.key)[1] for entry in parameter_entries(run))
        if not is_our_network(run) or study_ned_folders(run):
            return None
        if not all(
            name in rules() and not {"reported", "perNode"} & set(rules()[name].fields) for name in names
        ):
            return None
        try:
            return idle_keys(run)
        except UserError:
            return None

    def rehearse(self, run: Run, folder: Path, limits: Limits) -> IdleKeys:
        unique = {entry.key: entry for entry in reversed(run.entries)}
        firsts = tuple(entry for entry in run.entries if unique[entry.key] is entry)
        # A network without our modules lists nothing, and the limit ends it.
        options = {"ciphermote-key-check": '"list"', "cpu-time-limit": "1s"}
        output = self._start(replace(run, entries=firsts), folder, limits, options)[0]
        rows = re.findall(r"^idle key\t(.*)\t(.*)\t([01])\t(.*)$", output, re.MULTILINE)
        return {key: Idle(reason, first, grave == "1") for key, first, grave, reason in rows}

    def run(self, run: Run, folder: Path, limits: Limits) -> RunRecord:
        # One run cannot tell whether a key acts in another, so the sweep has judged them all beforehand.
        ini = self._start(run, folder, limits, {"ciphermote-key-check": '"off"'})[1]
        if self._simulator.library.stat().st_mtime_ns != self._built_at:
            raise UserError("The simulation library was rebuilt during the sweep. Run the command again.")
        if not (folder / "run.sca").exists():
            raise UserError("The simulator recorded nothing. Does the network have a ciphermote monitor?")
        record = read_sca(folder / "run.sca")[0]
        if isinstance(warnings := record.values.get("warnings"), str):
            record.values["warnings"] = ini.in_users_terms(warnings)
        return record

    def _start(self, run: Run, folder: Path, limits: Limits, options: dict[str, str]) -> tuple[str, FlatIni]:
        """What the simulator printed, and the file that it ran."""
        scalars = folder / "run.sca"
        files = {"output-scalar-file": scalars, "output-vector-file": scalars.with_suffix(".vec")}
        required = _REQUIRED | {
            key: quote(str(path)) for key, path in {"result-dir": folder, **files}.items()
        }
        required |= options | {"seed-set": str(run.seed_set)}
        left_out = (*required, "ned-path", "cmdenv-config-name", "cmdenv-runs-to-execute")
        entries = [*_entries(required, run), *(e for e in run.entries if e.key not in left_out)]
        ini = FlatIni(run.ini.parent, entries + _entries(_QUIET, run))
        try:
            return self._simulate(run, ini.path, limits), ini
        except UserError as error:
            advice = _BUILD_FIRST if "Cannot load library" in str(error) else ""
            raise UserError(ini.in_users_terms(str(error)) + advice) from None

    def _simulate(self, run: Run, ini: Path, limits: Limits) -> str:
        own_ned = study_ned_folders(run)
        environment = os.environ | {"CIPHERMOTE_MODELS": os.pathsep.join(map(str, run.model_folders[1:]))}

        # What is loaded cannot be excluded, and a library may count on being loaded into opp_run itself.
        needs_opp_run = (
            run.entry("load-libs")
            or run.entry("ned-package-exclusions")
            or environment.get("OMNETPP_NED_PACKAGE_EXCLUSIONS")
        )

        def simulate(simulator: Simulator) -> str:
            command = simulator.command("-s", "-f", ini, ned_folders=own_ned)
            if needs_opp_run:
                return run_simulator(command, ini.parent, environment, limits)
            return self._preloaded.run(simulator, command, ini.parent, environment, limits)

        if not (own_ned or run.entry("load-libs")):
            inet = self._subsets.folder_for(entry.value for entry in run.entries)
            try:
                return simulate(replace(self._simulator, ned_folders=(OUR_NED, inet)))
            except UserError as error:
                if not _MISSING_TYPE.search(str(error)):
                    raise
        return simulate(self._simulator)

    def _options(self, run: Run) -> list[str]:
        """With those that INET and the scenario's own libraries add."""
        entry = run.entry("load-libs")
        command = self._simulator.command(
            "-s", "-h", "config", *([f"--load-libs={entry.value}"] if entry else [])
        )
        listing = subprocess.run(
            command, cwd=run.ini.parent, capture_output=True, text=True, check=False
        ).stdout
        return [name.replace("%", "{0..}") for name in re.findall(r"^\s*(?:\*\*\.)?(\S+)=<", listing, re.M)]


def _entries(settings: dict[str, str], run: Run) -> list[Entry]:
    return [Entry(key, value, run.ini.parent, "ciphermote run") for key, value in settings.items()]
