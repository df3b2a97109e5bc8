"""A sensitivity analysis as a table, in words, and as a chart."""

import math
from collections.abc import Iterator

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure
from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ciphermote.report.charts import canvas
from ciphermote.results import units
from ciphermote.results.textfiles import unquote
from ciphermote.results.uncertainty_views import interval_text
from ciphermote.sensitivity.analysis import Analysis, Effect
from ciphermote.sensitivity.variables import Variable

MOST_DRAWN = 12
_WORTH_SHOWING = 0.002
_LOST_SHARE = 0.05
_INTERACTION = 0.05


def name_of(analysis: Analysis) -> str:
    run = analysis.subject.runs[0]
    return ", ".join([run.config, *(f"{name} = {unquote(value)}" for name, value in run.itervars.items())])


def table(analyses: list[Analysis]) -> pd.DataFrame:
    rows = []
    for analysis in analyses:
        run = analysis.subject.runs[0]
        for rank, effect in enumerate(analysis.ranked, 1):
            variable = effect.variable
            figures = {
                "input": variable.name,
                "low": variable.low,
                "high": variable.high,
                "lifetime_low_days": effect.at_low.days,
                "lifetime_high_days": effect.at_high.days,
                "nominal": variable.nominal,
                "unit": variable.unit,
                "lifetime_days": analysis.life.days,
                "all_low_days": analysis.together[0].days if analysis.together else math.nan,
                "all_high_days": analysis.together[1].days if analysis.together else math.nan,
                "rank": rank,
                "break_even": effect.break_even,
                "lifetime_break_even_days": effect.at_break_even,
                "morris_mean_days": effect.morris[0],
                "morris_spread_days": effect.morris[1],
                "basis": variable.basis,
                "notes": " | ".join(_remarks(analysis, effect)),
            }
            own = {
                f"var_{name}" if name in figures or name == "config" else name: unquote(value)
                for name, value in run.itervars.items()
            }
            rows.append({"config": run.config} | own | figures)
    frame = pd.DataFrame(rows)
    return frame[[*(name for name in frame if name not in figures), *figures]]


def _remarks(analysis: Analysis, effect: Effect) -> Iterator[str]:
    if effect.variable.name == "temperatureCelsius":
        yield "It moves only the cell's curves. Heat also raises sleep currents and self-discharge."
    for end, life in (("low", effect.at_low), ("high", effect.at_high)):
        if life.remark:
            yield f"At its {end} end: {life.remark}"
        elif life.delivery < (1 - _LOST_SHARE) * analysis.life.delivery:
            yield f"At its {end} end only {life.delivery:.0%} of the readings arrive."


def _amount(variable: Variable, value: float) -> str:
    return f"{units.number(value)}{' ' * (variable.unit not in ('', 'x'))}{variable.unit}"


def _range(variable: Variable) -> str:
    return f"{variable.title}, {units.number(variable.low)} to {_amount(variable, variable.high)}"


def _shown(analysis: Analysis) -> list[Effect]:
    return [
        e
        for e in analysis.ranked
        if e.weight > _WORTH_SHOWING * analysis.life.days or any(_remarks(analysis, e))
    ]


def summary(analysis: Analysis, target_days: float | None) -> Iterator[RenderableType]:
    days = analysis.life.days
    scale = units.lifetime_scale(days)
    yield Text(f"\n{name_of(analysis)}: {units.quantity(days, scale)}", "bold")
    yield from map(Text, _findings(analysis, target_days))
    view = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    view.add_column("Input", no_wrap=True)
    for heading in ("From", "To", f"Lifetime ({scale[1]})", *["Break-even"] * bool(target_days)):
        view.add_column(heading, justify="right")
    for effect in _shown(analysis):
        variable = effect.variable
        lives = " to ".join(
            "> " * life.is_bound + units.number(life.days * scale[0])
            for life in (effect.at_low, effect.at_high)
        )
        even = "none" if math.isnan(effect.break_even) else _amount(variable, effect.break_even)
        name = variable.name + "*" * variable.basis.startswith("assumed")
        cells = [name, _amount(variable, variable.low), _amount(variable, variable.high), lives]
        view.add_row(*map(Text, cells + [even] * bool(target_days)))
    yield view
    shown = {effect.variable.name for effect in _shown(analysis)}
    if hidden := [e.variable.name for e in analysis.ranked if e.variable.name not in shown]:
        yield Text(f"  Under {_WORTH_SHOWING:.1%} of the lifetime: {', '.join(hidden)}.", "dim")
    yield from (
        Text(f"  {e.variable.name}: {remark}", "yellow")
        for e in analysis.ranked
        for remark in _remarks(analysis, e)
    )


def _findings(analysis: Analysis, target_days: float | None) -> Iterator[str]:
    days = analysis.life.days
    if not analysis.together or math.isnan(sum(life.days for life in analysis.together)):
        return
    worse, better = analysis.together
    span = interval_text(worse.days, math.inf if better.is_bound else better.days)
    yield f"With all the profiles' figures at their ends: {span}."
    if target_days:
        target = units.quantity(target_days, units.lifetime_scale(target_days))
        if worse.days >= target_days:
            yield f"It reaches {target} across that range."
        elif better.days < target_days and not better.is_bound:
            yield f"It misses {target} across that range."
        else:
            verb = "reaches" if days >= target_days else "misses"
            yield f"It {verb} {target}, but the inputs could decide otherwise."
    measurable = [effect for effect in analysis.ranked if effect.variable.name != "sendInterval"]
    if measurable and (best := measurable[0]).swing > 0:
        shortest, longest = sorted((best.at_low.days, best.at_high.days))
        span = interval_text(shortest, longest)
        yield f"Measure first: {best.variable.title} ({best.variable.name}), which alone spans {span}."
    singly = days * math.prod(min(e.at_low.days, e.at_high.days) / days for e in analysis.of_profiles)
    if abs(worse.days / singly - 1) > _INTERACTION and math.isnan(analysis.ranked[0].morris[0]):
        yield "The inputs interact, so their ranks may shift: --morris 10 screens them together."


def tornado(analyses: list[Analysis], target_days: float | None, engine: str) -> tuple[bytes, bytes]:
    """SVG and PDF, with a panel for each point."""
    analyses = analyses[:MOST_DRAWN]
    heights = [0.9 + 0.25 * len(_shown(analysis)) for analysis in analyses]
    with matplotlib.style.context(["default", canvas.STYLE]):
        figure = Figure(figsize=(7, sum(heights) + 0.6), layout="constrained")
        panels = figure.subplots(len(analyses), squeeze=False, height_ratios=heights)[:, 0]
        for panel, analysis in zip(panels, analyses, strict=True):
            effects, (factor, unit) = _shown(analysis), units.lifetime_scale(analysis.life.days)
            middle, rows = analysis.life.days * factor, range(len(effects))
            for end, fill in (("low", "white"), ("high", canvas.PALETTE[0])):
                widths = [getattr(effect, f"at_{end}").days * factor - middle for effect in effects]
                panel.barh(
                    rows,
                    widths,
                    0.6,
                    middle,
                    color=fill,
                    edgecolor=canvas.INK,
                    lw=0.6,
                    label=f"input at its {end} end",
                )
            panel.axvline(middle, color=canvas.INK, lw=0.9)
            panel.use_sticky_edges = False
            if target_days and 0.5 < target_days / analysis.life.days < 2:
                panel.axvline(target_days * factor, color=canvas.ALARM, ls="--", lw=1)
            names = [_range(e.variable) for e in effects]
            panel.set_yticks(rows, names)
            panel.set(
                title=canvas.plain(name_of(analysis), 56),
                xlabel=f"lifetime ({unit})",
                ylim=(len(effects) - 0.4, -0.6),
            )
            panel.grid(axis="x")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
        footer = f"Engine: {engine}" + ". A dashed line is the target." * bool(target_days)
        figure.supxlabel(footer, x=0.995, ha="right", fontsize=7.5, color=canvas.MUTED)
        return canvas.export(figure)
