"""Seeded games for the checks to look at, and how a check says that it failed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import Any

from .. import contract
from ..beliefs import Beliefs, Level
from ..contract import brief
from ..errors import IllegalMove, InputError
from ..general.defaults import strategy_of, tracker_of
from ..moves import Move
from ..playouts import random_tries
from ..plugins import describe_fault
from ..task import State, Task
from ..view import View
from ..world import World

_EAGERNESS = (0.3, 0.0, 1.0, 0.6)
"""By seed, how often a random player acts: so games end early, late and by the turn limit."""
_PLANNED_EVERY = 5


class Failure(Exception):
    """A check found a fault, with `turn` utterances made."""

    def __init__(self, detail: str, turn: int = 0) -> None:
        super().__init__(detail)
        self.turn = turn


class Unchecked(Exception):
    """The task lacks what a check needs."""


@contextmanager
def at(turn: int) -> Iterator[None]:
    """Turns a crash in the task's code into a failure at this turn."""
    try:
        yield
    except (Failure, Unchecked):
        raise
    except InputError as error:
        raise Failure(str(error), turn) from error
    except Exception as error:
        raise Failure(f"The task raised {describe_fault(error)}", turn) from error


def contrast(one: object, other: object) -> str:
    """Two values side by side, cut down to where they begin to differ."""
    a, b = (value if isinstance(value, str) else repr(value) for value in (one, other))
    split = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(a))
    start = max(min(split, len(b)) - 50, 0)
    return " against ".join(
        f"«{'…' * bool(start)}{text[start : start + 120]}{'…' * (len(text) > start + 120)}»"
        for text in (a, b)
    )


@dataclass(frozen=True)
class SampleGame:
    """One seeded game, played to its end."""

    seed: int
    scenario: Any
    opener: int
    moves: tuple[Move, ...]
    end: State[Any]

    def states(self, task: Task[Any]) -> Iterator[State[Any]]:
        """The game played again, from before the first move to after the last."""
        state = task.start(self.scenario, opener=self.opener)
        for move in self.moves:
            yield state
            with at(state.turns):
                state = task.step(state, move)
        yield state


def draw_scenario(task: Task[Any], seed: int) -> Any:
    """The scenario that `minddial play --seed` gives."""
    return task.generate(Random(f"{seed}/0"))


def play(
    task: Task[Any], seed: int, max_turns: int | None = None, talk: bool = False
) -> SampleGame:
    """A game of random players, who sometimes know the solution, or of the planner.

    With `talk`, the players act only when they must.
    """
    with at(0):
        scenario, rng = draw_scenario(task, seed), Random(seed)
        state = task.start(scenario, max_turns, opener=seed % task.seats)
        planned = not talk and seed % _PLANNED_EVERY == 1 and strategy_of(task) is not None
    eagerness = 0.0 if talk else _EAGERNESS[seed % len(_EAGERNESS)]
    limit = task.max_turns if max_turns is None else max_turns
    moves: list[Move] = []
    while not state.reason:
        # At worst each utterance is one move in two, and every seat has silent moves at the end.
        if len(moves) > 2 * (limit + 2 * task.seats) and not isinstance(task, World):
            raise Failure(
                f"The game is not over after {len(moves)} moves, with a limit of {limit} turns.",
                state.turns,
            )
        with at(state.turns):
            view = task.view(state, state.seat)
            if planned:
                level = list(Level)[-1 - seed // _PLANNED_EVERY % len(Level)]
                move, state = _first_legal(task, state, [planned_move(task, view, level, rng)])
            else:
                given = None if seed % 3 else task.solution(state.world, view.seat)
                truth = contract.solution(given)
                move, state = _first_legal(task, state, random_tries(view, eagerness, truth, rng))
        moves.append(move)
    return SampleGame(seed, scenario, state.opener, tuple(moves), state)


def planned_move(task: Task[Any], view: View, level: Level, rng: Random) -> Move:
    strategy, tracker = strategy_of(task), tracker_of(task)
    assert strategy is not None
    return strategy.move(view, tracker.beliefs(view, level) if tracker else Beliefs(), rng)


def _first_legal(
    task: Task[Any], state: State[Any], tries: Iterator[Move] | Sequence[Move]
) -> tuple[Move, State[Any]]:
    refusals = []
    for move in tries:
        try:
            return move, task.step(state, move)
        except IllegalMove as refusal:
            refusals.append(f"{brief(move)} was refused: {refusal}")
    name = state.openings[state.seat].name
    raise Failure(f"{name} found no legal move. {refusals[0]}", state.turns)
