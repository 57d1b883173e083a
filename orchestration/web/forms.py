"""Turns a seat's action forms into the page's controls."""

from collections.abc import Mapping, Sequence
from typing import Any

from minddial.environments import ActionForm, Slot, Table, Task, View

from .pages import Choice, Control, FormField

_FEWEST_GRID_CELLS = 25


def control(task: Task[Any], view: View, form: ActionForm) -> Control:
    in_table = bool(form.rows) and form.rows == view.table.rows
    worth = task.unit_points(view.table)
    allowed = [row for row in form.rows if in_table or not task.objects(view, form.pick(row))]
    return Control(
        name=form.name,
        help=form.help,
        fields=[_field(slot, worth) for slot in form.slots],
        rows=allowed or form.rows,
        in_table=in_table,
        grid=None if form.rows else as_grid(view.table, form.slots),
        quits=form.quits,
        asks_first=form.quits or (form.ends and not form.slots and form.name != "accept"),
    )


def _field(slot: Slot, worth: Mapping[str, float]) -> FormField:
    if slot.total is None:
        choices = [Choice(value, value) for value in slot.values]
        return FormField(slot.name, "text" if slot.open else "choice", choices)
    total, unit = slot.total, worth.get(slot.name)
    shares = [
        Choice(f"{own}/{total - own}", str(own), total - own, None if unit is None else own * unit)
        for own in range(total + 1)
    ]
    return FormField(slot.name, "share", shares)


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
