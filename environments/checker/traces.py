"""All that each seat is given over a game. Checks compare the traces of two playings."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from ..beliefs import Level
from ..errors import IllegalMove
from ..general.defaults import strategy_of, tracker_of
from ..moves import Action, Move
from ..playouts import random_action
from ..task import MAX_UTTERANCE, State, Task
from ..view import View
from .games import at, contrast, planned_move

ACCEPTED = "(no error)"
_THOUGHTFUL_MOVES = 3
"""Beliefs and planned moves are slow, so only a game's first few are traced."""


@dataclass(frozen=True)
class Inputs:
    turn: int
    given: tuple[Mapping[str, str], ...]
    """By seat, each thing that it is given, as text."""

    def difference(self, other: "Inputs", seat: int) -> str | None:
        """The first thing that `seat` is given differently, with both values."""
        ours, theirs = self.given[seat], other.given[seat]
        for name in {**ours, **theirs}:
            if ours.get(name) != theirs.get(name):
                return f"{name}: {contrast(ours.get(name), theirs.get(name))}"
        return None


def observe(
    task: Task[Any], state: State[Any], probing: bool = True, seat: int | None = None
) -> Inputs:
    """Each seat's view and, if `probing`, what the seat with the floor is told about its tries.

    With a `seat`, it is that seat's view alone.
    """
    with at(state.turns):
        if seat is not None:
            return Inputs(state.turns, (_parts(task.view(state, seat)),) * task.seats)
        views = [task.view(state, seat) for seat in range(task.seats)]
        given = [_parts(view) for view in views]
        view, own = views[state.seat], given[state.seat]
        if probing and not state.reason:
            for move in [*illegal_moves(view), *_doubtful_moves(view)]:
                own[f"error message for {_described(move)}"] = refusal(task, state, move)
        if not state.reason and len(view.history) < _THOUGHTFUL_MOVES:
            # A mind starts imagined games, which would overwrite a secret kept on the task itself.
            task = copy(task)
            if tracker := tracker_of(task):
                own["beliefs"] = repr(tracker.beliefs(view, Level.BOTH))
            if strategy_of(task):
                own["planned move"] = repr(planned_move(task, view, Level.BOTH, Random(0)))
    return Inputs(state.turns, tuple(given))


def refusal(task: Task[Any], state: State[Any], move: Move) -> str:
    try:
        task.step(state, move)
    except IllegalMove as illegal:
        return str(illegal)
    return ACCEPTED


def illegal_moves(view: View) -> Iterator[Move]:
    """Moves that no task may accept."""
    rng, words = Random(len(view.history)), "Hm." if view.may_speak else ""
    yield Move(words, Action("no such action"))
    yield Move("a" * (MAX_UTTERANCE + 1))
    if not view.may_speak:
        yield Move("One more word.")
    elif view.must_act or not view.changing:
        yield Move()
    if view.max_words:
        yield Move("word " * (view.max_words + 1))
    for form in view.actions:
        action = random_action(form, rng)
        if form.name not in view.legal:
            yield Move(words, action)
        elif form.slots:
            yield Move(words, Action(form.name))
        for slot in form.slots:
            if form.rows or not slot.open:
                yield Move(words, replace(action, values={**action.values, slot.name: "no such"}))
                break


def _doubtful_moves(view: View) -> Iterator[Move]:
    """Moves that fit an action's form, to which the task may still object."""
    rng, words = Random(len(view.history)), "Hm." if view.may_speak else ""
    yield Move(words)
    for name in view.legal:
        yield from (Move(words, random_action(view.form(name), rng)) for _ in range(3))


def _described(move: Move) -> str:
    if move.action:
        return f"/{move.action.name} {'|'.join(move.action.values.values())}".strip()
    return f"'{move.utterance[:20]}'"


def _parts(view: View) -> dict[str, str]:
    return {
        "table": repr((view.table.columns, view.table.rows)) + view.table.caption,
        "rules text": view.rules,
        "slots": repr(view.slots),
        "actions": repr(view.actions),
        "names and turn limit": repr((view.seat, view.names, view.max_turns)),
        "legal actions": repr((view.legal, view.must_act, view.silenced)),
        "history": repr([(p.seat, p.utterance, p.action, p.hidden) for p in view.history]),
        "feedback": repr([played.feedback for played in view.history]),
        "perceptions": repr([(p.to, p.event, p.rows, p.witnesses) for p in view.history]),
    }
