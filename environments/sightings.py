"""Where a seat last saw each thing, and where it knows that another seat last saw it.

This fits a world in which a slot has a row of its own: the slot "key" and the row ["key", "box"].
It reads a view alone, so it serves both the general mind and the marking of false beliefs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from .slots import Slot
from .view import View


@dataclass(frozen=True, slots=True)
class Sighting:
    value: str
    move: int = -1
    """Its place in the view's history, or -1 for the opening table."""


def value_in(slot: Slot, row: Sequence[str]) -> str | None:
    """The slot's value in a row, if this is the slot's own row and it has one."""
    if not row or row[0] != slot.name:
        return None
    return next((cell for cell in row[1:] if cell in slot.values), None)


def last_sightings(view: View, about: int) -> dict[str, Sighting]:
    """By slot, what this view's seat last perceived with `about` present, or at the start.

    For the seat itself, that is what it should believe if nobody has told it otherwise. For another
    seat, it is what it should take that seat to believe, provided that both began with the row.
    """
    perceived = [(-1, (view.opening_table or view.table).rows)] + [
        (move, played.rows)
        for move, played in enumerate(view.history)
        if about in (view.seat, *(played.witnesses or ()))
        # A seat sees what its own action does, but may miss what happens while it only talks.
        or (about == played.seat and (played.action or played.witnesses is None))
    ]
    return {
        slot.name: Sighting(value, move)
        for move, rows in perceived
        for row in rows
        for slot in view.slots
        if (value := value_in(slot, row))
    }
