"""Lays out a long table of rated pairs as a grid."""

from collections.abc import Sequence

from minddial.environments import Slot, Table

_FEWEST_GRID_CELLS = 25


def as_grid(table: Table, slots: Sequence[Slot]) -> Table | None:
    """The table with a column for each slot and a row for each value, if it is a sparse matrix.

    That is so when all slots have the same values, and each row is a value, a slot and a figure.
    """
    names, values = [slot.name for slot in slots], slots[0].values if slots else ()
    if len(table.columns) != 3 or len(names) * len(values) < _FEWEST_GRID_CELLS:
        return None
    if any(slot.values != values or slot.open or slot.total is not None for slot in slots):
        return None
    for value_at, name_at in ((0, 1), (1, 0)):
        figures = {(row[value_at], row[name_at]): row[2] for row in table.rows}
        if len(figures) == len(table.rows) and all(v in values and n in names for v, n in figures):
            rows = [[v, *(figures.get((v, name), "") for name in names)] for v in values]
            return Table([table.columns[value_at], *names], rows)
    return None
