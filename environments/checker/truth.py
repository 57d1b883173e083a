"""Checks that the declared solution fits the slots, and agrees with the score."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random
from typing import Any

from .. import contract
from ..contract import brief
from ..errors import IllegalMove
from ..general.planner.acting import belief_slots
from ..moves import Action, Move
from ..playouts import random_action
from ..scores import Score
from ..task import State, Task
from ..view import View
from ..world import World
from .games import Failure, SampleGame, Unchecked, at, draw_scenario

_SCENARIOS = 30
_OTHER_ANSWERS = 30
_EQUAL_ANSWERS = 3
_BE_A_WORLD = (
    "If the truth can change, subclass World: its solution() is given the world of each moment."
)
_USE_THE_WORLD = "Note that state.world is the present world, and state.scenario the first one."


def solution(task: Task[Any], sample: SampleGame) -> None:
    states = list(sample.states(task))
    for state in states if isinstance(task, World) else states[:1]:
        for seat in range(task.seats):
            with at(state.turns):
                _require_fitting(task, state, task.view(state, seat))
    _require_agreement(task, sample, states)
    if not isinstance(task, World):
        _require_winnable(task, sample.seed)


def _require_fitting(task: Task[Any], state: State[Any], view: View) -> None:
    names = [slot.name for slot in view.slots]
    answers = contract.solutions(task.solution(state.world, view.seat))
    if not answers:
        raise Unchecked("The task has no solution().")
    for truth in answers:
        # In a world, a seat may have no slot yet for a thing that it has not come across.
        if not (set(truth) >= set(names) if view.changing else set(truth) == set(names)):
            raise Failure(
                f"The solution fills {list(truth)}, but {view.name}'s slots are {names}.",
                state.turns,
            )
        for slot in view.slots:
            if not (slot.open or truth[slot.name] in slot.values):
                raise Failure(
                    f"The solution's {slot.name} is {brief(truth[slot.name])}, which {view.name} "
                    f"cannot believe. The slot has: {slot.listing:.200}. List the value, or make "
                    "the slot open.",
                    state.turns,
                )


def _require_agreement(task: Task[Any], sample: SampleGame, states: list[State[Any]]) -> None:
    """Plays the game again with its answers replaced. The truth must not lose where others win."""
    last = sample.end.history[-1]
    view = task.view(states[-2], last.seat)
    if not last.action or not belief_slots(view, form := view.form(last.action.name)):
        return
    if isinstance(task, World) and task.fixed_roles:
        return  # What is best for the seat that moves last need not be the game's `success`.

    def entering(values_at: Callable[[State[Any]], Mapping[str, str]]) -> bool | None:
        return _wins(task, sample, form.name, values_at)

    def truth(world: Any, seat: int, number: int) -> Mapping[str, str]:
        answers = contract.solutions(task.solution(world, seat))
        return answers[min(number, len(answers) - 1)]

    final, rng = sample.end.world, Random(sample.seed)
    for number in range(
        min(_EQUAL_ANSWERS, len(contract.solutions(task.solution(final, last.seat))))
    ):
        at_the_time = entering(lambda state, n=number: truth(state.world, state.seat, n))  # type: ignore[misc]
        at_the_end = entering(lambda state, n=number: truth(final, state.seat, n))  # type: ignore[misc]
        if at_the_time is not False or at_the_end is not False:
            continue
        names = [slot.name for slot in belief_slots(view, form) or ()]
        for _ in range(_OTHER_ANSWERS):
            other = dict(zip(names, random_action(form, rng).values.values(), strict=True))
            if entering(lambda state, values=other: values):  # type: ignore[misc]
                raise Failure(
                    f"solution() says {brief(dict(truth(final, last.seat, number)))}, and score() "
                    f"gives no success for that, but does for {brief(other)}. "
                    + (_USE_THE_WORLD if isinstance(task, World) else _BE_A_WORLD),
                    sample.end.turns,
                )


def _wins(
    task: Task[Any],
    sample: SampleGame,
    name: str,
    values_at: Callable[[State[Any]], Mapping[str, str]],
) -> bool | None:
    """The result with every action of this name given new values, or None if that is no game."""
    state = task.start(sample.scenario, opener=sample.opener)
    for move, played in zip(sample.moves, sample.end.history, strict=True):
        if state.reason or state.seat != played.seat:
            break
        with at(state.turns):
            if move.action and move.action.name == name:
                view, given = task.view(state, state.seat), values_at(state)
                slots = belief_slots(view, view.form(name)) or []
                values = dict(
                    zip(move.action.values, (given.get(s.name, "") for s in slots), strict=False)
                )
                move = replace(move, action=Action(name, values))
            try:
                state = task.step(state, move)
            except IllegalMove:
                return None
    with at(state.turns):
        return task.score(state).success if state.reason else None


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
