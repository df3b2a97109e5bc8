"""The summary for a terminal."""

import re
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text

from ciphermote.results import tables
from ciphermote.results.findings import answer
from ciphermote.results.frames import Results
from ciphermote.results.gains import gains
from ciphermote.results.studies import Study, engine_warnings, studies
from ciphermote.results.uncertainty import Uncertainty
from ciphermote.results.uncertainty_views import ranges_table, sentences

_MOST_ROWS = 48
_MOST_REMARKS = 6
_NARROWEST_NAME = 8
_COLUMNS_NOTE = (
    "Crypto is the ciphers' share of the battery sensors' energy. "
    "Evidence is the weakest class among all profiles, the board's included."
)


def summary_view(results: Results, with_warnings: bool = True) -> RenderableType:
    """For `rich.console.Console.print`."""
    found = studies(results)
    parts: list[RenderableType] = []
    footnotes: dict[str, None] = {}
    # Studies of the same ciphers share one table of them, and its remarks.
    shared: dict[str, list[Study]] = {}
    for study in found:
        table = tables.outcomes(study, wide=False)
        footnotes |= dict.fromkeys(note for note in table.footnotes if note != table.note)
        parts += [_heading(study.config, study), _text(answer(study))]
        uncertainty = Uncertainty(results, study)
        parts += map(_text, filter(None, [sentences(uncertainty)]))
        parts += [*_remarks(gains(results, study), "yellow"), Text(), _Fitted(table)]
        parts += [*_remarks([*filter(None, [table.note]), *study.remarks("notes")], "dim"), Text()]
        views = (tables.milestones, tables.slots, tables.rounds, tables.other_traffic)
        for further in filter(None, (view(study) for view in views)):
            parts += [_Fitted(further), *_remarks([*filter(None, [further.note])], "dim"), Text()]
        if ranges := ranges_table(uncertainty):
            parts += [_Fitted(ranges), Text()]
            footnotes[ranges.note] = None
        if any(point["runs"] for point in study.points):
            key = repr((study.engine, tables.ciphers(study), study.remarks("fairness")))
            shared.setdefault(key, []).append(study)
    for group in shared.values():
        title = f"Ciphers in {', '.join(study.config for study in group)}"
        parts += [_heading(title, group[0]), _Fitted(tables.ciphers(group[0]))]
        parts += [*_remarks(group[0].remarks("fairness"), "yellow"), Text()]

    if with_warnings:
        warnings = dict.fromkeys(warning for study in found for warning in engine_warnings(results, study))
        parts += _remarks([f"Warning: {warning}" for warning in warnings], "yellow")
    if shared:
        parts += [_text(note, "dim") for note in [*footnotes, _COLUMNS_NOTE]]
    return Group(*parts)


def _text(text: str, style: str = "") -> Text:
    """Names are never markup, and cannot carry terminal commands."""
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text), style)


def _heading(title: str, study: Study) -> Text:
    return Text.assemble(
        _text(title, "bold"), "  ", _text(study.engine_note, "yellow" if study.is_estimate else "dim")
    )


@dataclass
class _Fitted:
    table: tables.Table

    def __rich_console__(self, _console: Console, options: ConsoleOptions) -> RenderResult:
        yield _table(self.table, options.max_width)


def _table(table: tables.Table, width: int) -> RenderableType:
    """One Rich table per setting, all with the same columns, since a row cannot span columns."""
    groups, room = [], _MOST_ROWS
    for setting, rows in table.groups:
        if room > 0:
            groups.append(
                (setting, [[cell.replace(" ± ", "±") for cell in row] for row in rows[:_MOST_ROWS]])
            )
            room -= len(rows)
    shown = [row for _, rows in groups for row in rows]
    headings = [heading.split("\n") for heading in table.headings]

    widths = [
        max(map(cell_len, [*lines, *(row[i] for row in shown)])) + 1 for i, lines in enumerate(headings)
    ]
    # Figures are never cut: the longest names fold instead.
    while sum(widths) + len(widths) - 1 > width and max(widths[: table.text_columns]) > _NARROWEST_NAME:
        widths[widths.index(max(widths[: table.text_columns]))] -= 1

    parts: list[RenderableType] = []
    for position, (setting, rows) in enumerate(groups):
        view = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=0, show_header=position == 0)
        for index, heading in enumerate(headings):
            view.add_column(
                Text("\n").join(map(_text, heading)),
                width=widths[index],
                justify="left" if index < table.text_columns else "right",
                overflow="fold",
            )
        for row in rows:
            view.add_row(*map(_text, row))
        parts += [_text(setting, "cyan")] * bool(setting) + [view]
    if hidden := sum(len(rows) for _, rows in table.groups) - len(shown):
        parts.append(Text(f"{hidden} more rows are in summary.csv and the report.", "dim"))
    return Group(*parts)


def _remarks(remarks: list[str], style: str) -> list[RenderableType]:
    if len(remarks) > _MOST_REMARKS:
        remarks = [*remarks[:_MOST_REMARKS], f"{len(remarks) - _MOST_REMARKS} more are in the report."]
    return [Padding(_text(remark, style), (0, 0, 0, 2), expand=False) for remark in remarks]
