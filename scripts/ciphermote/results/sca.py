"""Turns the runs of a .sca file into records, without OMNeT++'s own tools."""

import sqlite3
import sys
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from math import isfinite
from pathlib import Path

from ciphermote.results import sqlitefiles, textfiles
from ciphermote.results.forks import available_cores, forked_map
from ciphermote.results.provenance import describe_profile
from ciphermote.results.raw import NODE_NOTES, RUN_NOTES, RawRun, is_sqlite
from ciphermote.results.record import RunRecord, Value, check_format_version, finite

MANY_FILES = 200
_MOST_WORKERS = 3  # More would only pile records up before the one process that tabulates them.
_TIMELINE = {
    "timeline_days": "days",
    "nodes_alive": "nodes_alive",
    "nodes_connected": "nodes_connected",
    "timeline_goodput_bps": "goodput_bps",
    "timeline_residual_j": "residual_j",
}
_OMNETPP_ATTRIBUTES = {"title", "unit", "source", "recordingmode", "interpolationmode"}
UNREADABLE = (ValueError, LookupError, sqlite3.DatabaseError)
CUT_SHORT = "is cut short: the run is still going, was killed, or met a full disk."
_NO_NOTES = (
    "holds no ciphermote results: the run ended in an error, its network has no ciphermote monitor, "
    "or scalar-recording is off."
)


def read_sca(path: Path | str) -> list[RunRecord]:
    """The runs in a text or SQLite .sca file, with the timelines of the .vec file beside it.

    A run that is damaged or incomplete comes back as failed, with the reason and with no figures.
    """
    return [record for _, record in read_numbered(Path(path))]


def read_numbered(path: Path) -> list[tuple[int, RunRecord]]:
    """Each record with its OMNeT++ run number."""
    try:
        runs = read_raw(path)
        if runs:
            return [(int(run.attributes.get("runnumber") or 0), _record(run, path)) for run in runs]
        problem = "holds no run."
    except textfiles.VersionError as error:
        problem = f"cannot be read: {error}."
    except UNREADABLE as error:
        problem = f"is damaged or still being written ({error})."
    return [(0, RunRecord(run_id=path.stem, config="", status="failed", error=f"{path.name} {problem}"))]


def read_many(paths: Sequence[Path]) -> Iterator[tuple[int, RunRecord]]:
    """In the order of `paths`. Many files are read by several processes."""
    workers = min(available_cores(), _MOST_WORKERS) if len(paths) >= MANY_FILES else 1
    return chain.from_iterable(forked_map(read_numbered, paths, workers, chunk=20))


def read_raw(path: Path, *, all_scalars: bool = False) -> list[RawRun]:
    if is_sqlite(path):
        return sqlitefiles.read_runs(path)
    return textfiles.read_runs(path, all_scalars=all_scalars)


def _record(run: RawRun, path: Path) -> RunRecord:
    record = RunRecord(
        run_id=run.name,
        config=run.attributes.get("configname", ""),
        repetition=int(run.attributes.get("repetition") or 0),
        itervars=run.itervars,
    )
    monitor = next((module for module, kind, _ in run.notes if kind == RUN_NOTES), None)
    if not run.complete or monitor is None:
        record.status = "failed"
        record.error = f"{path.name} {_NO_NOTES if run.complete else CUT_SHORT}"
        return record

    rows: dict[str, dict[str, Value]] = {
        module: {key: text for key, text in attributes.items() if key not in _OMNETPP_ATTRIBUTES}
        for module, _, attributes in run.notes
    }
    for module, name, value in run.scalars:
        if module in rows:
            rows[module][_column(name)] = value if isfinite(value) else None

    values = rows.pop(monitor)
    check_format_version(values.pop(RUN_NOTES), str(path))
    record.engine = str(values.pop("engine", ""))
    record.profiles = [
        # The simulator runs in the .ini's folder, which by default holds the result folder.
        describe_profile(_profile_path(path.parent, name), used_at=ended)
        for ended in [path.stat().st_mtime]
        for name in str(values.pop("profiles", "")).split("|")
        if name
    ]
    if "seedset" in run.attributes:
        values["seed_set"] = float(run.attributes["seedset"])
    record.values = values
    record.nodes = [row for row in rows.values() if row.pop(NODE_NOTES, None) is not None]
    record.latency_bins = _latency_bins(run.latency.get(monitor, []))
    record.timeline = _timeline(path.with_suffix(".vec"), run.name, monitor)
    return record


@cache
def _column(scalar: str) -> str:
    return sys.intern(scalar.removesuffix(":last"))


@lru_cache(maxsize=4096)
def _profile_path(results: Path, name: str) -> Path:
    return results.absolute().parent / name


def _latency_bins(bins: list[tuple[float, float]]) -> list[tuple[float, float | None, float]]:
    highs = [edge for edge, _ in bins[1:]] + [None]
    return [(max(low, 0.0), high, weight) for (low, weight), high in zip(bins, highs, strict=False) if weight]


def _timeline(path: Path, run_name: str, module: str) -> dict[str, list[float | None]]:
    if not path.is_file():
        return {}
    try:
        vectors = (sqlitefiles if is_sqlite(path) else textfiles).read_vectors(
            path, run_name, module, _TIMELINE
        )
    except UNREADABLE:
        return {}
    if "timeline_days" not in vectors or len({len(values) for values in vectors.values()}) > 1:
        return {}
    return {_TIMELINE[name]: [finite(value) for value in values] for name, values in vectors.items()}
