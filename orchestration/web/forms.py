"""Turns a seat's action forms into the page's controls."""

from collections.abc import Mapping
from typing import Any

from minddial.environments import ActionForm, Slot, Task, View

from ..display.grid import as_grid
from .pages import Choice, Control, FormField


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
