"""Reads a file of positions: the twin of layout/Positions.cc. docs/layouts.md gives the rules."""

import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ciphermote.errors import UserError
from ciphermote.estimate.position_coordinates import Position, coordinates, project
from ciphermote.estimate.position_roles import is_router, roles, warn_of_unread_columns
from ciphermote.estimate.position_table import axis_columns, read_table

LARGEST_FILE = 10_000_000


class Placement(NamedTuple):
    positions: tuple[Position, ...]
    """The sinks first."""
    warnings: tuple[str, ...]
    routers: frozenset[int]
    """The sensors whose role is that, by their index."""


def read_positions(path: Path, sinks: int, sensors: int) -> Placement:
    name = path.name
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError:
        raise UserError(f"{name} cannot be read") from None
    if len(content) > LARGEST_FILE:
        raise UserError(f"{name}: a file of positions may have at most 10 MB")
    return _parse(name, content, sinks, sensors)


def crowding(name: str, positions: Sequence[Position]) -> list[str]:
    """Warnings about places that no real network has."""
    width, depth, height = (max(axis) - min(axis) for axis in zip(*positions, strict=True))
    across = math.hypot(width, depth)
    if across < 1 and (across > 0 or height < 1):
        return [
            f"{name}: all nodes lie within 1 m in x and y; if these are degrees or kilometres, head the "
            "columns longitude and latitude, or x_km and y_km"
        ]
    if repeats := len(positions) - len(set(positions)):
        return [f"{name}: nodes coincide, with {repeats} of {len(positions)} at the very place of another"]
    return []


@lru_cache(4)
def _parse(name: str, content: bytes, sinks: int, sensors: int) -> Placement:
    table = read_table(name, content)
    columns = axis_columns(table.names)
    if "z" in columns and not any(table.column(columns["z"])):
        del columns["z"]
    places = coordinates(table, columns)
    is_sink, hint = roles(table, sinks)
    warn_of_unread_columns(table, columns, is_sink)
    if (found := (sum(is_sink), len(is_sink) - sum(is_sink))) != (sinks, sensors):
        raise UserError(
            f"{name} places {found[0]} sinks and {found[1]} sensors{hint}, "
            f"but numSinks is {sinks} and numSensors is {sensors}"
        )
    order = sorted(range(len(places)), key=lambda index: not is_sink[index])
    if "latitude" in columns:
        origin = places[order[0]]
        places = [
            project(table.where(row), place, origin) for row, place in zip(table.rows, places, strict=True)
        ]
    routers = frozenset(i for i, row in enumerate(order[sinks:]) if is_router(table, table.rows[row]))
    return Placement(tuple(places[index] for index in order), tuple(table.warnings), routers)
