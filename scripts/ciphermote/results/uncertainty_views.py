"""The uncertainty of a study, as sentences and as tables."""

import math

from ciphermote.results import tables, units
from ciphermote.results.inputs import Figure
from ciphermote.results.studies import Point
from ciphermote.results.uncertainty import Outlook, Uncertainty

_MOST_SWAPS = 3
_WORTH_LISTING = 0.002
_NOTE = (
    "The inputs' range is no part of ±. It has every figure of the profiles at one end of its own range "
    "at once, in a network that behaves as it did."
)
_SPLIT_NOTE = (
    " The parts of a change are those of the sensor that ends the lifetime. "
    "Changed timing is the remainder, and as unsure as the whole change."
)


def interval_text(low: float, high: float, scale: units.Scale | None = None) -> str:
    """To two digits, outwards."""
    factor, unit = scale or units.lifetime_scale(low)

    def rounded(days: float, outwards: int) -> str:
        step = 10.0 ** (math.floor(math.log10(days * factor)) - 1)
        return units.number(outwards * math.ceil(outwards * days * factor / step - 1e-9) * step, 2)

    return (
        f"{rounded(low, -1)} {unit} or more"
        if math.isinf(high)
        else f"{rounded(low, -1)} to {rounded(high, 1)} {unit}"
    )


def sentences(uncertainty: Uncertainty) -> str:
    if not (outlook := uncertainty.leading):
        return ""
    study, point = uncertainty.study, outlook.point
    who = [f" with {point['protection']}"] * study.compares_ciphers + [f" at {study.setting(point)}"] * bool(
        study.settings
    )
    largest = _by_effect(outlook)[0].title
    text = (
        f"Within the ranges of the inputs, the lifetime{''.join(who)} could be "
        f"{interval_text(*outlook.range)}; the {_in_sentence(largest)} matters most."
    )
    if uncertainty.swaps is None:
        return text
    pairs = list(dict.fromkeys(f"{a['protection']} and {b['protection']}" for a, b in uncertainty.swaps))
    if not pairs:
        where = " At each setting, the" if len(study.comparisons) > 1 else " The"
        return f"{text}{where} order of the ciphers holds across them."
    more = f", and {len(pairs) - _MOST_SWAPS} more pairs" * (len(pairs) > _MOST_SWAPS)
    return f"{text} These runs and ranges leave the order open for {'; '.join(pairs[:_MOST_SWAPS])}{more}."


def _in_sentence(title: str) -> str:
    return title if title.startswith("CPU") else title[0].lower() + title[1:]


def _by_effect(outlook: Outlook) -> list[Figure]:
    return sorted(outlook.spans, key=lambda figure: 1 / outlook.days(figure)[1] - 1 / outlook.days(figure)[0])


def ranges_table(uncertainty: Uncertainty) -> tables.Table | None:
    study = uncertainty.study
    if not (study.lifetime and uncertainty.outlooks):
        return None
    lifetime, scale = study.lifetime, study.lifetime.scale(study.points)

    def span(point: Point) -> str:
        outlook = uncertainty.of(point)
        return interval_text(*outlook.range, scale) if outlook else units.ABSENT

    def part(index: int) -> tables.Column:
        def cell(point: Point) -> str:
            parts = uncertainty.split(point)
            return units.change(round(parts[index], 2)) if parts else ""

        return ("Computing", "Added\nbytes", "Changed\ntiming")[index], cell

    splits = any(map(uncertainty.split, study.points))
    columns = [
        ("", study.label),
        ("Lifetime", lambda point: lifetime.text(point, scale)),
        ("Inputs' range", span),
        *map(part, range(3 * splits)),
    ]
    table = tables.by_setting(study, columns)
    return tables.Table(table.headings, table.groups, table.text_columns, _NOTE + _SPLIT_NOTE * splits)


def inputs_table(uncertainty: Uncertainty) -> tables.Table | None:
    """Each input alone at its ends, for the leading point."""
    if not (outlook := uncertainty.leading):
        return None
    rows = []
    for figure in _by_effect(outlook):
        span, (low, high) = (
            outlook.spans[figure],
            (days / outlook.nominal - 1 for days in outlook.days(figure)),
        )
        if high - low > _WORTH_LISTING:
            ends = f"{span.low - 1:+.0%} to {span.high - 1:+.0%}", f"{low:+.1%} to {high:+.1%}"
            rows.append([figure.title, span.basis, *(text.replace("-", units.MINUS) for text in ends)])
    who = ", ".join(filter(None, [outlook.point["protection"], uncertainty.study.setting(outlook.point)]))
    note = f"For {who}. An assumed range is no measurement: give a profile its own under `ranges`."
    return tables.Table(["Input", "Basis", "Its range", "Lifetime"], [("", rows)], 2, note)
