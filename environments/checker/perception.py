"""Privacy in a world: when what a seat did not perceive changes, its inputs must stay the same.

A task may let a seat find something out later, by a note or by an action that the seat sees. A
comparison stops where it has. Any other difference is a leak.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Any

from ..errors import IllegalMove
from ..history import Played
from ..moves import Move
from ..playouts import random_action
from ..task import State, Task
from ..view import View
from .games import Failure, SampleGame, at
from .traces import Inputs, observe

_DRAWS = 10
_ADVICE = "Give it only what it perceives, or tell it with a note in its Perception."

Variation = Callable[[View, Move, Played], Sequence[Move]]
"""The moves to try in place of one, given its seat's view and how it was first played."""


@dataclass(frozen=True)
class _Step:
    """A seat's inputs each time that they change, or that it is asked to move."""

    inputs: Inputs
    asked: bool
    declared: tuple[Played, ...]
    """What the task has openly let it perceive."""

    def is_unexplained_after(self, last: "_Step") -> bool:
        return not self.asked and self.declared == last.declared


def missed_moves(task: Task[Any], sample: SampleGame) -> None:
    """For each seat, changes all that it missed, then drops it, and plays the rest the same."""
    for view, verb in product(sample.end.openings, ("changed", "dropped")):
        parts = [(p, p.perceived[view.seat]) for p in sample.end.history]
        if all(
            part and (part.words, part.action) == (bool(p.utterance), bool(p.action))
            for p, part in parts
        ):
            continue
        variation = _varying(view.seat, verb == "dropped", Random(sample.seed))
        cause = f"What {view.name} did not perceive was {verb}"
        _compare(task, sample, sample.scenario, view, variation, cause, verb == "changed")


def compare_scenarios(
    task: Task[Any], sample: SampleGame, scenario: Any, changed: int, cause: str
) -> None:
    """Plays the sample again in a scenario where the seat `changed` has another secret."""
    for view in sample.end.openings:
        if view.seat != changed:
            others = _varying(view.seat, False, Random(sample.seed))

            def variation(
                own: View, move: Move, played: Played, others: Variation = others
            ) -> list[Move]:
                return [move, *others(own, move, played)]

            _compare(task, sample, scenario, view, variation, cause, False)


def _varying(observer: int, drops: bool, rng: Random) -> Variation:
    def variation(view: View, move: Move, played: Played) -> list[Move]:
        part = played.perceived[observer]
        if move.utterance and not (part and part.words):
            move = replace(move, utterance="" if drops else "Hm.")
        if not move.action or (part and part.action):
            return [move]
        forms = [form for form in view.actions if form.name == move.action.name]
        actions = [random_action(form, rng) for form in forms for _ in range(_DRAWS)]
        others = [replace(move, action=action) for action in actions if action != move.action]
        return [*[replace(move, action=None)] * drops, *others, move]

    return variation


def _compare(
    task: Task[Any],
    sample: SampleGame,
    scenario: Any,
    view: View,
    variation: Variation,
    cause: str,
    same_order: bool,
) -> None:
    original = _steps(task, sample, sample.scenario, view.seat, lambda _, move, played: [move])
    changed = _steps(task, sample, scenario, view.seat, variation)
    last = None
    for before, after in zip(original, changed, strict=False):
        unexplained = [one for one in (before, after) if last and one.is_unexplained_after(last)]
        if last and len(unexplained) == 1:  # It has noticed something in one playing only.
            before, after = last, unexplained[0]
        last = last if before.asked else before
        if before.asked != after.asked and same_order:
            shorter = min(len(before.declared), len(after.declared))
            waiting = after if before.asked else before
            if before.declared[:shorter] == after.declared[:shorter] and not any(
                played.feedback or played.rows for played in waiting.declared[shorter:]
            ):
                raise Failure(
                    f"{cause}, and {view.name} can tell from when it gets to move. {_ADVICE}",
                    before.inputs.turn,
                )
        if before.declared != after.declared or before.asked != after.asked:
            return
        if difference := before.inputs.difference(after.inputs, view.seat):
            raise Failure(
                f"{cause}, and {view.name} can tell from the {difference}. {_ADVICE}",
                before.inputs.turn,
            )


def _steps(
    task: Task[Any], sample: SampleGame, scenario: Any, seat: int, variation: Variation
) -> Iterator[_Step]:
    state: State[Any] | None = task.start(scenario, opener=sample.opener)
    last = None
    for move, played in zip(sample.moves, sample.end.history, strict=True):
        if state is None or state.reason:
            return
        with at(state.turns):
            view = task.view(state, seat)
            declared = tuple(map(_declared, filter(_is_declared, view.history)))
            if view != last:
                yield _Step(observe(task, state, seat=seat), False, declared)
            if state.seat == seat:
                yield _Step(observe(task, state), True, declared)
            if state.seat != played.seat:
                return
            last, state = (
                view,
                first_legal(task, state, variation(task.view(state, state.seat), move, played)),
            )


def _is_declared(played: Played) -> bool:
    return bool(played.feedback) or not played.event


def _declared(played: Played) -> Played:
    """Rows are openly perceived when they come with a note or with a visible action."""
    return played if played.feedback or played.action else replace(played, rows=())


def first_legal(task: Task[Any], state: State[Any], tries: Sequence[Move]) -> State[Any] | None:
    """The state after the first of these moves that is legal, if any is."""
    for move in tries:
        with at(state.turns):
            try:
                return task.step(state, move)
            except IllegalMove:
                continue
    return None
