"""Running many jobs, such as games, a limited number at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from minddial.environments import InputError, MindDialError

from ..game.blocking import cancel_on_ctrl_c
from ..records.game import Game

MAX_CONCURRENCY = 4096
MOST_ERRORS_IN_A_ROW = 10

T = TypeVar("T")
Keep = Callable[[Game], None]
Play = Callable[[Keep], Awaitable[object]]
"""Plays one game, and hands over its record however it ends."""


def require_concurrency(concurrency: int) -> None:
    if not 1 <= concurrency <= MAX_CONCURRENCY:
        raise InputError(f"The concurrency must be from 1 to {MAX_CONCURRENCY}, not {concurrency}.")


async def run_each(job: Callable[[T], Awaitable[object]], items: Iterable[T], workers: int) -> None:
    """Awaits `job(item)` for every item, starting them in order and `workers` at a time.

    The first job that raises cancels the others, and its exception is raised here.
    """
    pending = iter(items)

    async def work() -> None:
        for item in pending:
            await job(item)
            await asyncio.sleep(0)  # Ctrl-C is noticed only at a wait, and a job may have none.

    try:
        async with asyncio.TaskGroup() as group:
            tasks = [cancel_on_ctrl_c(group.create_task(work())) for _ in range(workers)]
    except BaseExceptionGroup as failures:
        raise failures.exceptions[0] from None
    # A task group says nothing of a cancelled task, whose job would then be left out unnoticed.
    if any(task.cancelled() for task in tasks):
        raise asyncio.CancelledError


async def play_batch(games: Iterable[Play], workers: int, keep: Keep) -> None:
    """Plays the games until all are done, or errors show that the rest would fail too.

    It raises what stopped it. A game that the stop broke off is not kept.
    """
    errors: list[str] = []

    def ended(game: Game) -> None:
        if game.outcome.status == "abandoned":
            return  # Its replies are in the cache, so playing it again costs nothing.
        keep(game)
        if game.outcome.status == "error":
            errors.append(game.outcome.detail)
        else:
            errors.clear()

    async def play(game: Play) -> None:
        await game(ended)
        if len(errors) >= MOST_ERRORS_IN_A_ROW:
            raise MindDialError(
                f"{MOST_ERRORS_IN_A_ROW} games in a row ended in an error. The last: {errors[-1]}"
            )

    await run_each(play, games, workers)
