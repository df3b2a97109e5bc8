"""Puts the report together and writes its files."""

import base64
import warnings
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import matplotlib.style

from ciphermote.files import write_atomically
from ciphermote.report import exports
from ciphermote.report.charts import canvas, charts
from ciphermote.report.view import View
from ciphermote.results import contents, tables, uncertainty_views
from ciphermote.results.contents import EXPORTS, PAGE
from ciphermote.results.findings import answer
from ciphermote.results.folder import load
from ciphermote.results.forks import available_cores, forked_map
from ciphermote.results.frames import Results
from ciphermote.results.gains import gains
from ciphermote.results.studies import Study, engine_warnings, studies
from ciphermote.results.uncertainty import Uncertainty

_MOST_JOBS = 8  # A study has about as many charts.
_MEDIA_TYPES = {
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "csv": "text/csv",
    "tex": "application/x-tex",
}


@dataclass
class _Section:
    study: Study
    anchor: str
    uncertainty: Uncertainty
    charts: list[dict[str, str]] = field(default_factory=list)
    missing: list[canvas.Missing] = field(default_factory=list)


def write_report(
    directory: Path | str, results: Results | None = None, *, drawn_from: str = "", jobs: int | None = None
) -> Path:
    """Writes report.html and report/ into a result folder. `results` saves loading that folder again.

    `drawn_from` goes into the page, so that a sweep can tell whether it is still the one that it wrote.
    `jobs` is how many charts are drawn at a time; by default, one on each core.
    """
    results = results or load(directory)
    folder = Path(directory) if not Path(directory).is_file() else Path(directory).parent
    contents.require_room(folder, contents.REPORT_FILES)
    found, jobs = studies(results), min(jobs or available_cores(), _MOST_JOBS)
    files = {
        "table.csv": exports.table_csv(results, found).encode(),
        "table.tex": exports.table_latex(found).encode(),
    }
    with matplotlib.style.context(["default", canvas.STYLE]), warnings.catch_warnings():
        # A name in a script that the PDF's font lacks is still right in the SVG and the page.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        sections = [_section(results, study, number, files, jobs) for number, study in enumerate(found, 1)]
    page = _render(results, sections, files, drawn_from)

    drawn = {f"{EXPORTS}/{name}": contents.CHART for name in files}
    contents.require_room(folder, drawn | contents.REPORT_FILES)
    contents.remove_report(folder)
    for name, content in files.items():
        write_atomically(folder / EXPORTS / name, content)
    write_atomically(folder / PAGE, page)
    return folder / PAGE


def _section(results: Results, study: Study, number: int, files: dict[str, bytes], jobs: int) -> _Section:
    section = _Section(study, study.slug(number), Uncertainty(results, study))
    figures = {}
    for chart in charts(View(results, study)):
        if isinstance(chart, canvas.Missing):
            section.missing.append(chart)
            continue
        stem = f"{section.anchor}-{chart.name}"
        figures[stem] = chart.figure
        section.charts.append({"title": chart.title, "caption": chart.caption.strip(), "stem": stem})
    exported = forked_map(canvas.export, list(figures.values()), jobs)
    for stem, (svg, pdf) in zip(figures, exported, strict=True):
        files[f"{stem}.svg"], files[f"{stem}.pdf"] = svg, pdf
    return section


def _failures(results: Results) -> list[dict[str, Any]]:
    failed = results.runs[results.runs["status"] != "ok"]
    return [
        {"error": error, "runs": list(runs["run_id"])} for error, runs in failed.groupby("error", sort=False)
    ]


def _render(results: Results, sections: list[_Section], files: dict[str, bytes], drawn_from: str) -> str:
    def embedded(name: str) -> str:
        return f"data:{_MEDIA_TYPES[name[-3:]]};base64,{base64.b64encode(files[name]).decode()}"

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ciphermote.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html.jinja").render(
        results=results,
        sections=sections,
        lead=next((each for each in sections if each.study.lifetime), sections[0] if sections else None),
        drawn_from=drawn_from,
        failures=_failures(results),
        platforms=[name for name in results.runs["platform"].unique() if name],
        version=version("ciphermote"),
        answer=answer,
        gains=gains,
        tables=tables,
        uncertainty=uncertainty_views,
        engine_warnings=engine_warnings,
        embedded=embedded,
    )
