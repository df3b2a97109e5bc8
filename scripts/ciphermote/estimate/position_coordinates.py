"""Turns the cells of a file of positions into metres: the twin of layout/PositionsCoordinates.cc."""

import math

from ciphermote.errors import UserError
from ciphermote.estimate.position_cells import (
    DEGREES,
    UNITS,
    Number,
    column_named,
    is_angle,
    number_in,
    shown,
    words,
)
from ciphermote.estimate.position_table import Row, Table

_FARTHEST = 1e7
_WIDEST_SITE = 500e3
# WGS 84: the equatorial radius, and the square of the eccentricity.
_RADIUS, _ECCENTRICITY = 6378137.0, 6.69437999014e-3

Position = tuple[float, float, float]


def _units(table: Table, columns: dict[str, int]) -> dict[str, float]:
    named = {axis: column.unit for axis, i in columns.items() if (column := column_named(table.names[i]))}
    lengths = {axis: unit for axis, unit in named.items() if not is_angle(axis)}
    if unnamed := [axis for axis, unit in lengths.items() if unit is None]:
        if any(unit not in (None, 1) for unit in lengths.values()) and unnamed != ["x", "y"]:
            raise UserError(
                f"{table.path}: the column {shown(table.names[columns[unnamed[0]]])} names no unit, and "
                "another is not in metres; give each its unit"
            )
        said = (word for title in table.titles for word in words(title) if word != "in")
        if word := next((word for word in said if UNITS.get(word, 1) not in (1, DEGREES)), None):
            table.warnings.append(
                f"{table.path}: the title says {word}, but a column whose name has no unit is read in metres"
            )
    return {axis: unit or 1.0 for axis, unit in named.items()}


def coordinates(table: Table, columns: dict[str, int]) -> list[Position]:
    """Metres, or degrees east and north."""
    units = _units(table, columns)
    numbers = [{axis: number_in(row.cells[index]) for axis, index in columns.items()} for row in table.rows]
    marks = {
        number.mark
        for row in numbers
        for axis, number in row.items()
        if number and number.mark and (is_angle(axis) or not number.ambiguous)
    }
    places = []
    for row, found in zip(table.rows, numbers, strict=True):
        values = [
            _value(table, row, columns[axis], axis, found[axis], units[axis], marks) for axis in columns
        ]
        places.append((values[0], values[1], values[2] if len(values) > 2 else 0.0))
    return places


def _value(
    table: Table, row: Row, index: int, axis: str, number: Number | None, unit: float, marks: set[str]
) -> float:
    cell = row.cells[index]
    if is_angle(axis):
        sides, limit = ("ns", 90) if axis == "latitude" else ("ew", 360)
        if number and abs(number.value) <= limit:
            side = number.suffix.removeprefix("deg")
            if side in ("", sides[0]):
                return number.value
            if side == sides[1] and number.value >= 0:
                return -number.value
        must = f"decimal degrees, up to {limit}"
    else:
        if number and number.ambiguous and marks != {number.mark}:
            # A point is a decimal point, unless the file has the looks of a spreadsheet with decimal commas.
            foreign = table.separator == ";" or (table.separator == "\t" and cell.endswith("0"))
            if marks or number.mark == "," or foreign:
                raise UserError(
                    f"{table.where(row)}: {axis} is {shown(cell)}, where the "
                    f"{'comma' if number.mark == ',' else 'point'} may mark thousands or decimals; "
                    "write no mark for thousands, or a fourth decimal"
                )
        unit = UNITS.get(number.suffix, DEGREES) if number and number.suffix else unit
        if number and unit != DEGREES and abs(number.value * unit) <= _FARTHEST:
            return number.value * unit
        must = "a number of metres, up to 10,000 km"
    raise UserError(f"{table.where(row)}: {axis} is {shown(cell)}, but must be {must}")


def _from_centre(place: Position, meridian: float) -> Position:
    """From the Earth's centre: towards the meridian, east of it, and north along the axis."""
    longitude, latitude = math.radians(place[0] - meridian), math.radians(place[1])
    normal = _RADIUS / math.sqrt(1 - _ECCENTRICITY * math.sin(latitude) ** 2)
    ring = normal * math.cos(latitude)
    return (
        ring * math.cos(longitude),
        ring * math.sin(longitude),
        normal * (1 - _ECCENTRICITY) * math.sin(latitude),
    )


def project(where: str, place: Position, origin: Position) -> Position:
    """Onto the plane that touches the Earth at the origin."""
    there, here = _from_centre(place, origin[0]), _from_centre(origin, origin[0])
    if math.dist(there, here) > _WIDEST_SITE:
        raise UserError(
            f"{where} lies more than 500 km from the first sink; check its latitude and longitude"
        )
    latitude = math.radians(origin[1])
    north = (there[2] - here[2]) * math.cos(latitude) - (there[0] - here[0]) * math.sin(latitude)
    return there[1], north, place[2]
