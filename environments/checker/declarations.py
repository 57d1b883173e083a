"""Checks of what a task declares: its names, its slots and its solution."""

from collections.abc import Mapping
from typing import Any

from rapidfuzz.distance import OSA

from .. import contract
from ..contract import brief
from ..errors import IllegalMove
from ..moves import Action, Move
from ..scores import Score
from ..slots import Slot, fold
from ..task import State, Task
from .games import Failure, Sample, Unchecked, at, draw_scenario

_OPTIONAL = ("forbids", "demands", "objects", "feedback", "failure", "max_turns", "metrics")
"""Misspelled, one of these would change the game in silence."""
_SCENARIOS = 30


def spelling(task: Task[Any], sample: Sample) -> None:
    for name in sorted(set(dir(task)) - set(dir(Task))):
        for meant in () if name.startswith("_") else _OPTIONAL:
            own, general = getattr(type(task), meant), getattr(Task, meant)
            alike = callable(getattr(type(task), name, None)) == callable(general)
            if alike and own is general and OSA.distance(name.lower(), meant) <= 1:
                raise Failure(
                    f"Nothing reads '{name}'. Did you mean '{meant}'? If not, call it '_{name}'."
                )
    for view in sample.end.openings:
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


def solution(task: Task[Any], sample: Sample) -> None:
    for view in sample.end.openings:
        names = [slot.name for slot in view.slots]
        truth = contract.solution(task.solution(sample.scenario, view.seat))
        if truth is None:
            raise Unchecked("The task has no solution().")
        if set(truth) != set(names):
            raise Failure(f"The solution fills {list(truth)}, but {view.name}'s slots are {names}.")
        for slot in view.slots:
            if not (slot.open or truth[slot.name] in slot.values):
                raise Failure(
                    f"The solution's {slot.name} is {brief(truth[slot.name])}, which {view.name} "
                    f"cannot believe. The slot has: {slot.listing:.200}. List the value, or make "
                    "the slot open."
                )
    _require_winnable(task, sample.seed)


def _require_winnable(task: Task[Any], seed: int) -> None:
    """Where entering the solution ends a game, it must win in some scenario at least."""
    lost = []
    for number in range(seed, seed + _SCENARIOS):
        end = _solved(task, task.start(draw_scenario(task, number)))
        with at(end.turns if end else 0):
            if end is None or contract.returned("score", task.score(end), Score).success:
                return
        lost.append(end)
    entered = [dict(played.action.values) for played in lost[0].history if played.action]
    raise Failure(
        f"The players entered the solution, {brief(entered)}, and score() gave no success, here "
        f"and in the next {_SCENARIOS - 1} scenarios. Note that an action's values are text.",
        lost[0].turns,
    )


def _solved(task: Task[Any], state: State[Any]) -> State[Any] | None:
    """The end after each seat that can has entered the solution, if that is an end."""
    for seat in range(task.seats):
        view = task.view(state, seat)
        truth: Mapping[str, str] = contract.solution(task.solution(state.scenario, seat)) or {}
        forms = [view.form(name) for name in view.legal]
        fitting = [form for form in forms if {slot.name for slot in form.slots} == set(truth)]
        if len(fitting) > 1:
            return None
        try:
            action = Action(fitting[0].name, truth) if fitting else None
            state = task.step(state, Move("Hm.", action))
        except IllegalMove:
            return None
        if state.reason:
            return state if action else None
    return None
