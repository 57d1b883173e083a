"""Scoring a game that is over."""

from dataclasses import replace
from math import isfinite
from typing import Any

from minddial.environments import MindDialError, Score, State, Task, contract
from minddial.environments.scores import RESERVED

from ..records.events import Outcome, Truth


def truth_of(task: Task[Any], state: State[Any]) -> Truth:
    return tuple(contract.solutions(task.solution(state.world, s)) for s in range(task.seats))


def finished(
    task: Task[Any], state: State[Any], reason: str, forfeit: int | None = None
) -> Outcome:
    """The scored outcome of a game that is over, or that the seat `forfeit` has given away."""
    score = task.score(state) if forfeit is None else task.failure(state)
    contract.returned("score" if forfeit is None else "failure", score, Score)
    measures = {"success": bool(score.success), **score.measures, "turns": state.turns}
    for name, value in measures.items():
        if name in RESERVED:
            raise MindDialError(
                f"The task '{task.name}' has a measure called '{name}', which results have "
                "already. Rename it."
            )
        parts = value if isinstance(value, tuple | list) else [] if value is None else [value]
        misfit = isinstance(value, tuple | list) and len(value) != task.seats
        if misfit or not all(isinstance(part, int | float) and isfinite(part) for part in parts):
            raise MindDialError(
                f"The task '{task.name}' gave {value!r} for its measure '{name}'. "
                "A measure is a finite number, a tuple of them by seat, or None."
            )
    solution = tuple(answers[0] if answers else None for answers in truth_of(task, state))
    score = replace(score, success=bool(score.success), measures=measures)
    return Outcome("finished", reason, state.turns, "", forfeit, score, solution)
