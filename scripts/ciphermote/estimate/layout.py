"""Where the nodes stand: the twin of layout/Layout.cc."""

import math
import os
from pathlib import Path

import numpy as np

from ciphermote.errors import UserError
from ciphermote.estimate import streams
from ciphermote.estimate.arrays import Floats
from ciphermote.estimate.positions import Placement, crowding, read_positions
from ciphermote.estimate.spec import Site
from ciphermote.scenario.modules import SHAPES


def lay_out(site: Site, draw: int = 0) -> Floats:
    """A row of x, y and z for each node, sinks first. `draw` random layouts came before this one."""
    positions = np.zeros((site.sinks + site.sensors, 3))
    if site.layout in SHAPES:
        positions[:, :2] = _plane(site, draw)
    else:
        positions[:] = _from_file(site).positions
    for node, axis, metres in site.moved:
        if not math.isnan(metres):
            positions[node, axis] = metres
    return positions


def layout_warnings(site: Site) -> list[str]:
    if site.layout in SHAPES:
        return []
    places = [(x, y, z) for x, y, z in lay_out(site).tolist()]
    return [*_from_file(site).warnings, *crowding(Path(site.layout).name, places)]


def routers_of(layout: str, folder: Path, sinks: int, sensors: int) -> frozenset[int]:
    """None in a file that cannot be read, which `lay_out` reports."""
    try:
        return read_positions(folder / layout, sinks, sensors).routers
    except UserError:
        return frozenset()


def _from_file(site: Site) -> Placement:
    if not os.path.isfile(file := site.folder / site.layout):  # noqa: PTH113 (Path raises for a long name)
        raise UserError(
            f'layout is "{site.layout}", but must be "grid", "line", "random", "star" or a CSV file, '
            f"and there is no file {file}"
        )
    return read_positions(file, site.sinks, site.sensors)


def _plane(site: Site, draw: int) -> Floats:
    sinks, nodes = site.sinks, site.sinks + site.sensors
    spots = [_sink_spot(sink, sinks, site.central_sink) for sink in range(sinks)]
    if site.layout == "grid":
        columns = math.ceil(math.sqrt(nodes))
        rows = math.ceil(nodes / columns)
        return (
            _fill([int(y * rows) * columns + int(x * columns) for x, y in spots], nodes, columns)
            * site.spacing
        )
    if site.layout == "line":
        cells = [i * (nodes - 1) // max(1, sinks - 1) for i in range(sinks)]
        return _fill([nodes // 2] if site.central_sink and sinks == 1 else cells, nodes, nodes) * site.spacing
    if site.layout == "random":
        sensors = np.arange(sinks, nodes, dtype=np.uint64)
        drawn = streams.first_two(site.seed_set, sensors, streams.LAYOUT, skipped=2 * draw)
        width = site.field[0] or site.spacing * math.sqrt(nodes)
        return np.asarray(np.vstack([spots, np.column_stack(drawn)]) * (width, site.field[1] or width))
    if sinks != 1:
        raise UserError(f'layout "star" has one sink, but numSinks is {sinks}.')
    angles = 2 * np.pi * np.arange(site.sensors) / site.sensors
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(site.spacing * (1 + np.vstack([(0, 0), circle])))


def _sink_spot(sink: int, sinks: int, central: bool) -> tuple[float, float]:
    """In the unit square: alone at the corner, else at the centre of a tile of its own."""
    if sinks == 1 and not central:
        return 0, 0
    rows = round(math.sqrt(sinks))
    row = next(row for row in range(rows) if (row + 1) * sinks // rows > sink)
    first = row * sinks // rows
    count = (row + 1) * sinks // rows - first
    return (sink - first + 0.5) / count, (first + count / 2) / sinks


def _fill(sink_cells: list[int], nodes: int, columns: int) -> Floats:
    """Sinks take their cells, or the next free ones; sensors fill the rest, row by row."""
    taken: dict[int, None] = {}
    for wanted in sink_cells:
        cell = min(wanted, nodes - 1)
        while cell in taken:
            cell = (cell + 1) % nodes
        taken[cell] = None
    cells = np.array([*taken, *(cell for cell in range(nodes) if cell not in taken)])
    return np.column_stack([cells % columns, cells // columns]).astype(np.float64)
