"""Writes a sweep's tables, its report, and the record of how they were made."""

import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ciphermote.engines import source_digest
from ciphermote.errors import UserError
from ciphermote.results import Results, contents, write_tables
from ciphermote.scenario import Module, Run, network_of
from ciphermote.scenario.iterations import placeholders
from ciphermote.scenario.patterns import split_key
from ciphermote.sweep.plan import Plan, point_of
from ciphermote.sweep.profile_state import digest


def publish(plan: Plan, report: bool) -> tuple[Results, Path | None]:
    """The tables and, unless it is unwanted or no run succeeded, the report's path."""
    done, store = plan.done(), plan.store
    records = [record for _, record in done]
    manifest: dict[str, Any] = {
        "versions": {"ciphermote": version("ciphermote"), "python": platform.python_version()}
        | plan.engine.versions,
        "engine": plan.request.engine,
        "source_id": plan.engine.source_id,
        "build_id": plan.engine.build_id,
        "ini": str(done[0][0].run.ini),
        "configs": plan.configs,
        "settings": plan.request.settings,
        "filters": plan.request.filters,
        "until_ci": plan.request.until_ci,
        "profiles": sorted({(note.name, note.sha256) for record in records for note in record.profiles}),
        "parameters": {task.run.config: task.run for task, _ in reversed(done)},
        "varying": {name: _varying(plan, name) for name in plan.configs},
        "runs": {r.run_id: f"runs/{task.key}.json" if r.status == "ok" else None for task, r in done},
    }
    manifest["parameters"] = {name: _parameters(run) for name, run in sorted(manifest["parameters"].items())}
    path = store.folder / contents.PAGE
    # Charts take seconds, so they are drawn again only when the results or the drawing code differ.
    package = Path(__file__).parents[1]
    content = [(r.run_id, point_of(task.run), task.key, r.wall_s, r.error) for task, r in done]
    code = [source_digest(package / name) for name in ("report", "results")]
    drawn_from = digest([content, manifest["profiles"], manifest["versions"], code, plan.request.baseline])
    is_current = contents.has_report(store.folder) and drawn_from.encode() in path.read_bytes()
    if not is_current and contents.has_report(store.folder):
        contents.remove_report(store.folder)  # An old report must not stand beside new tables.

    labels = {name: _labels(plan, name) for name in plan.configs}
    results = write_tables(store.folder, records, labels, plan.request.baseline)
    store.write_inputs(plan.snapshot.files)
    store.write_manifest(manifest)
    if report and not is_current and any(record.status == "ok" for record in records):
        from ciphermote.report import write_report

        write_report(store.folder, drawn_from=drawn_from, jobs=plan.request.jobs)
    return results, path if contents.has_report(store.folder) else None


def _labels(plan: Plan, config: str) -> dict[str, str]:
    """An unnamed iteration variable goes by the parameter that it sets, or by its whole key if need be."""
    entries = dict.fromkeys(plan.scenario.entries(config))
    keys = [
        entry.key for entry in entries for each in placeholders(entry.value) if each.values and not each.name
    ]
    names = [split_key(key)[1] for key in keys]
    return {
        str(number): name if names.count(name) == 1 else key
        for number, (key, name) in enumerate(zip(keys, names, strict=True))
        if keys.count(key) == 1
    }


def _varying(plan: Plan, config: str) -> dict[str, str]:
    """The parameters for which one sensor of one run does not speak, and what they differ between."""
    found = {}
    for entry in plan.scenario.entries(config):
        owner, name = split_key(entry.key)
        if any(placeholders(entry.value)):
            found[name] = "runs"
        elif re.search(r"sensor\[[^*]", owner) or re.search(r"(?i)index\b", entry.value):
            found.setdefault(name, "nodes")
    return found


def _parameters(run: Run) -> dict[str, object]:
    """Of a configuration's first run, defaults included: the network's, and one of each kind of node."""
    try:
        network = network_of(run)
        modules = [
            network,
            *(each for name in network.submodule_names() for each in network.submodules(name)[:1]),
        ]
    except UserError:
        return {}
    return {
        f"{module.path}.{name}": _value(module, name) for module in modules for name in module.parameters()
    }


def _value(module: Module, name: str) -> str | None:
    try:
        return module.text(name)
    except UserError:
        return None
