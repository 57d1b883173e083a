"""Checks of what a task declares: its names and its slots."""

from typing import Any

from rapidfuzz.distance import OSA

from ..contract import brief
from ..slots import Slot, fold
from ..task import Task
from ..world import World
from .games import Failure, SampleGame

_OPTIONAL = ("forbids", "demands", "objects", "feedback", "failure", "max_turns", "metrics")
"""Misspelled, one of these would change the game in silence."""
_OPTIONAL_IN_A_WORLD = (
    "change",
    "perceive",
    "next_seat",
    "silences",
    "objects_to_words",
    "whispers",
    "max_words",
    "max_moves",
)


def spelling(task: Task[Any], sample: SampleGame) -> None:
    base = World if isinstance(task, World) else Task
    optional = _OPTIONAL + (_OPTIONAL_IN_A_WORLD if base is World else ())
    for name in sorted(set(dir(task)) - set(dir(base))):
        for meant in () if name.startswith("_") else optional:
            own, general = getattr(type(task), meant), getattr(base, meant)
            alike = callable(getattr(type(task), name, None)) == callable(general)
            if alike and own is general and OSA.distance(name.lower(), meant) <= 1:
                raise Failure(
                    f"Nothing reads '{name}'. Did you mean '{meant}'? If not, call it '_{name}'."
                )
    for view in (*sample.end.openings, *(task.view(sample.end, s) for s in range(task.seats))):
        if not view.slots:
            raise Failure(f"{view.name} has no slots, and so nothing to hold beliefs about.")
        for slot in [*view.slots, *(slot for form in view.actions for slot in form.slots)]:
            _require_answerable(slot, view.name)


def _require_answerable(slot: Slot, player: str) -> None:
    if not slot.values and not slot.open:
        raise Failure(f"{player}'s slot '{slot.name}' has no values. List some, or make it open.")
    for value in slot.values:
        if value.strip() == "" or fold(value) == "unknown" or "|" in value or "\n" in value:
            raise Failure(
                f"{player}'s slot '{slot.name}' has the value {brief(value)}. Models answer in "
                "the form value|unknown|value, where it would be misread. Spell it another way."
            )
