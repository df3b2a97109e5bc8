"""Reads the columns of a file of positions that are not coordinates: the twin of layout/PositionsRoles.cc."""

from ciphermote.errors import UserError
from ciphermote.estimate.position_cells import (
    AXES,
    column_named,
    number_in,
    shown,
    words,
)
from ciphermote.estimate.position_table import Row, Table

SINKS = (
    "sink",
    "sinknode",
    "gateway",
    "gw",
    "base",
    "basestation",
    "bs",
    "root",
    "coordinator",
    "borderrouter",
)
SENSORS = ("sensor", "sensornode", "node", "mote", "source", "leaf", "enddevice", "router")
ROLE_COLUMNS = ("type", "nodetype", "devicetype", "noderole", "kind", "class", "category", "function", "")
YES, NO = ("1", "true", "yes", "y", "x"), ("0", "false", "no", "n", "")
UNREAD = ("floor", "storey", "depth", "unit", "units")
IDS = ("id", "nodeid", "no", "nr", "num", "number", "index", "idx", "node", "mote", "sensor", "name", "label")


def _label(cell: str) -> str:
    """`Base station 2` is `basestation`."""
    return "".join(words(cell)).rstrip("0123456789")


def roles(table: Table, sinks: int) -> tuple[list[bool], str]:
    """Which rows are sinks, and how that is known."""
    names = ["".join(words(name)) for name in table.names]
    if "role" in names:
        table.role_column = names.index("role")
        cells = table.column(table.role_column)
        for row, cell in zip(table.rows, cells, strict=True):
            if _label(cell) not in SINKS + SENSORS:
                raise UserError(
                    f"{table.where(row)}: role is {shown(cell)}, but must be sink, router or sensor"
                )
        return [_label(cell) in SINKS for cell in cells], ""
    first = [index < sinks for index in range(len(table.rows))]
    dissent = None
    for index, name in enumerate(names):
        cells, hint = table.column(index), f" (by column {index + 1})"
        if name.removeprefix("is") in SINKS and all(cell in YES + NO for cell in cells):
            flagged = [cell in YES for cell in cells]
            if name.startswith("is") or sum(flagged) == sinks:
                table.role_column = index
                return flagged, hint
        marked = [_label(cell) in SINKS for cell in cells]
        if any(marked) and name in ROLE_COLUMNS:
            table.role_column = index
            return marked, hint
        if any(marked[sinks:]) and not any(marked[:sinks]) and name != "parent" and not dissent:
            row = table.rows[marked.index(True)]
            dissent = f"{table.where(row)} has {shown(row.cells[index])}"
    if dissent:
        table.warnings.append(f"{dissent}, but without a role column the first rows are the sinks")
    return first, " (without a role column, the first rows are the sinks)"


def is_router(table: Table, row: Row) -> bool:
    return table.role_column is not None and _label(row.cells[table.role_column]) == "router"


def warn_of_unread_columns(table: Table, columns: dict[str, int], is_sink: list[bool]) -> None:
    for index, name in enumerate(table.names):
        column, first = column_named(name), "".join(words(name)[:1])
        matters = column.axis in columns if column else AXES.get(first) == "z" or first in UNREAD
        if not column and index != table.role_column:
            matters = matters or _may_be_height_or_role(table, index, is_sink)
        if matters and index not in columns.values() and any(table.column(index)):
            table.warnings.append(f"{table.path}: the column {shown(name)} is not read")


def _may_be_height_or_role(table: Table, index: int, is_sink: list[bool]) -> bool:
    cells, parts = table.column(index), words(table.names[index])
    distinct = set(cells)
    if len(distinct) == 1:
        return False
    if 2 * sum(number_in(cell) is not None for cell in cells) >= sum(map(bool, cells)):
        return not (len(distinct) == len(cells) and (not parts or parts[-1] in IDS))
    is_role = (bool(parts) and "".join(parts) in ROLE_COLUMNS) or distinct <= {*YES, *NO}
    of_sinks = {cell for cell, sink in zip(cells, is_sink, strict=True) if sink}
    agrees = not any(cell in of_sinks for cell, sink in zip(cells, is_sink, strict=True) if not sink)
    return is_role and table.role_column is None and not agrees
