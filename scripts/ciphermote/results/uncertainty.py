"""How far a lifetime may be off through its inputs, and what a cipher's cost is made of."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

import numpy as np
import pandas as pd

from ciphermote.results import columns
from ciphermote.results.books import Books, Vector, books_of, weights
from ciphermote.results.frames import Results
from ciphermote.results.inputs import CAPACITY, CIPHER, FIGURES, Figure, span_of
from ciphermote.results.record import Span
from ciphermote.results.studies import Point, Study, studies


def end(figure: Figure, span: Span, *, longer: bool) -> float:
    """The factor at the end of its range that gives the longer life, or the shorter."""
    return span.high if longer == (figure is CAPACITY) else span.low


@dataclass(frozen=True)
class Outlook:
    """One point's lifetime under the ranges of its inputs."""

    point: Point
    spans: dict[Figure, Span]
    events: list[tuple[float, Books]]
    """For each repetition, the day of the event and the books."""

    def days(self, *figures: Figure) -> tuple[float, float]:
        """The shortest and the longest mean, with these inputs at their ends; by default all at once."""
        moved = figures or tuple(self.spans)

        def mean(longer: bool) -> float:
            factors = {figure: end(figure, self.spans[figure], longer=longer) for figure in moved}
            return float(np.mean([books.event_under(days, factors) for days, books in self.events]))

        return mean(False), mean(True)

    @cached_property
    def range(self) -> tuple[float, float]:
        return self.days()

    @cached_property
    def nominal(self) -> float:
        return float(np.mean([days for days, _ in self.events]))

    @cached_property
    def watts(self) -> Vector:
        """By cause, of the sensor whose death is the event."""
        return np.asarray(
            np.mean([books.watts[books.sensor_of(days)] for days, books in self.events], axis=0)
        )

    @cached_property
    def frame_watts(self) -> float:
        return float(np.mean([books.frame_watts[books.sensor_of(days)] for days, books in self.events]))


class Uncertainty:
    """Of one study. It is empty where no lifetime was reached, or the runs keep no books of ours."""

    def __init__(self, results: Results, study: Study) -> None:
        self.study = study
        self.outlooks: dict[int, Outlook] = {}
        if study.lifetime is None:
            return
        runs = results.runs.assign(point=results.runs["run_id"].map(results.analysis.point_of_run))
        points = {point["point"]: point for point in study.points if not math.isnan(study.lifetime.of(point))}
        runs = runs[runs["point"].isin(points)]
        books = books_of(results.nodes, runs)
        for number, own in runs.groupby("point"):
            point, names = points[number], list(own["run_id"])
            notes = [note for name in names for note in results.profiles_of(name)]
            spans = {f: span for f in FIGURES if (span := span_of(f, notes, point["cipher_evidence"]))}
            if spans and set(names) <= set(books):
                events = list(zip(own[study.lifetime.column], map(books.__getitem__, names), strict=True))
                self.outlooks[point["point"]] = Outlook(point, spans, events)

    def of(self, point: Point) -> Outlook | None:
        return self.outlooks.get(point["point"])

    @property
    def leading(self) -> Outlook | None:
        """The shortest-lived of the first comparison."""
        first = filter(None, map(self.of, self.study.comparisons[0]))
        return min(first, key=lambda outlook: outlook.nominal, default=None)

    @cached_property
    def swaps(self) -> list[tuple[Point, Point]] | None:
        """Neighbours in the order of lifetimes that chance or the inputs could swap. None if unordered."""
        orders = [
            sorted(filter(None, map(self.of, comparison)), key=lambda outlook: -outlook.nominal)
            for comparison in self.study.comparisons
        ]
        pairs = [pair for order in orders for pair in pairwise(order)]
        unsure = [(a, b) for a, b in pairs if self._within_chance(a, b) or not _stays_ahead(a, b)]
        return [(a.point, b.point) for a, b in unsure] if pairs else None

    def _within_chance(self, longer: Outlook, shorter: Outlook) -> bool:
        """By the intervals of their changes against the baseline, which itself has none."""
        assert self.study.lifetime
        halves = [self.study.lifetime.of(each.point, "diff_pct_ci95") for each in (longer, shorter)]
        chance = math.hypot(*(half for half in halves if not math.isnan(half)))
        return 100 * (longer.nominal / shorter.nominal - 1) < chance

    def split(self, point: Point) -> tuple[float, float, float] | None:
        """The change in percent that is due to computing, to added bytes and to changed timing."""
        baseline = next(
            (
                p
                for p in self.study.points
                if (p["comparison"], p["protection"]) == (point["comparison"], point["baseline"])
            ),
            point,
        )
        own, other = self.of(point), self.of(baseline)
        if not (own and other) or own is other or math.isnan(own.frame_watts + other.frame_watts):
            return None
        # With t the lifetime and P the power, t/t0 - 1 = (P0 - P)/P.
        added = 100 * (other.watts - own.watts) / own.watts.sum()
        computing = float(added[[columns.CAUSES.index(cause) for cause in ("crypto", "cpu_other")]].sum())
        frames = 100 * (other.frame_watts - own.frame_watts) / float(own.watts.sum())
        return computing, frames, 100 * (own.nominal / other.nominal - 1) - computing - frames


def _stays_ahead(longer: Outlook, shorter: Outlook) -> bool:
    """At every corner of the inputs that they share, with each one's cipher at its own unfavourable end."""
    shared = [figure for figure in longer.spans if figure is not CIPHER]

    def days(outlook: Outlook, factors: dict[Figure, float], *, favoured: bool) -> float:
        if span := outlook.spans.get(CIPHER):
            factors = factors | {CIPHER: end(CIPHER, span, longer=favoured)}
        return outlook.nominal * float(outlook.watts.sum() / (outlook.watts @ weights(factors)))

    corners = product(*((longer.spans[figure].low, longer.spans[figure].high) for figure in shared))
    return all(
        days(longer, factors, favoured=False) > days(shorter, factors, favoured=True)
        for factors in (dict(zip(shared, corner, strict=True)) for corner in corners)
    )


def lifetime_ranges(results: Results) -> pd.DataFrame:
    """By `point` of the summary: the lifetime with all inputs at their worse ends, and at their better."""
    rows = [
        (number, study.lifetime.column, *outlook.range)
        for study in studies(results)
        if study.lifetime
        for number, outlook in Uncertainty(results, study).outlooks.items()
    ]
    return pd.DataFrame(rows, columns=["point", "lifetime", "inputs_low_days", "inputs_high_days"])
