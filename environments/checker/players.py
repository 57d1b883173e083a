"""What `task check` says about the players that a task gets without a model."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from ..beliefs import Level
from ..errors import IllegalMove
from ..general.defaults import mind_advice, planner_advice
from ..general.tracker.space import space_of
from ..task import Task
from .games import draw_scenario, planned_move

_TRIALS = 10


def player_notes(task: Task[Any], seeds: Sequence[int]) -> Iterator[str]:
    """Which general parts the task cannot have and why, or how well they play it."""
    mind = None if task.tracker() else mind_advice(task)
    if mind:
        yield f"The task has no bayes mind. {mind}"
    if task.strategy():
        return
    if advice := planner_advice(task):
        yield f"The task has no planner. {'It needs that mind.' if advice == mind else advice}"
        return
    games = seeds[:_TRIALS]
    won = sum(_wins(task, seed) for seed in games)
    note = f"The general planner and mind won {won} of {len(games)} trial games."
    yield note if won >= 0.8 * len(games) else f"{note} {_remedy(task)}"


def _remedy(task: Task[Any]) -> str:
    space = space_of(task)
    if space.method == "scenarios":
        solutions: dict[object, object] = {}
        for world in space.pool.worlds:
            rows = tuple(table.rows for table in world.tables)
            if solutions.setdefault(rows, world.solutions) != world.solutions:
                return (
                    "All the tables' rows together do not settle the solution. The players tell "
                    "each other rows, not captions or the order of rows, so put those in a column."
                )
    if space.method == "playthroughs":
        return "The planner does not explore: write a strategy(), a GeneralPlanner with act()."
    return (
        "Allow more turns or words, or write a strategy(): a GeneralPlanner can be taught what to "
        "tell and when to act."
    )


def _wins(task: Task[Any], seed: int) -> bool:
    state, rng = task.start(draw_scenario(task, seed)), Random(seed)
    while not state.reason:
        try:
            state = task.step(
                state, planned_move(task, task.view(state, state.seat), Level.BOTH, rng)
            )
        except IllegalMove:
            return False
    return task.score(state).success
