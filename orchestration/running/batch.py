"""Running many jobs, such as games, a limited number at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from minddial.environments import InputError, MindDialError

from ..game.blocking import cancel_on_ctrl_c
from ..game.loaded_cell import LoadedCell
from ..records.events import Setup
from ..records.game import Game, GameResult
from ..records.store import EncodedGame

MAX_CONCURRENCY = 4096
MOST_ERRORS_IN_A_ROW = 10

T = TypeVar("T")
R = TypeVar("R", bound=GameResult)
_Play = Callable[[Callable[[R], None]], Awaitable[object]]
Keep = Callable[[Game | EncodedGame], None]
PlayGame = Callable[[LoadedCell, Setup, Keep], Awaitable[object]]
"""Plays one game, here or on a worker, and hands its record to `Keep` however it ends."""


def require_concurrency(concurrency: int) -> None:
    if not 1 <= concurrency <= MAX_CONCURRENCY:
        raise InputError(f"The concurrency must be from 1 to {MAX_CONCURRENCY}, not {concurrency}.")


async def run_each(job: Callable[[T], Awaitable[object]], items: Iterable[T], workers: int) -> None:
    """Awaits `job(item)` for every item, starting them in order and `workers` at a time.

    The first job that raises cancels the others, and its exception is raised here.
    """
    pending = iter(items)

    async def work() -> None:
        try:
            for item in pending:
                await job(item)
                await asyncio.sleep(0)  # Ctrl-C is noticed only at a wait, and a job may have none.
        except BaseException as failure:
            # A task group would pass over a cancelled job in silence, and leave it undone.
            failures.append(failure)
            for task in tasks if len(failures) == 1 else ():
                task.cancel()

    failures: list[BaseException] = []
    tasks = [cancel_on_ctrl_c(asyncio.create_task(work())) for _ in range(workers)]
    await asyncio.gather(*tasks, return_exceptions=True)
    if failures and isinstance(failures[0], SystemExit):
        raise MindDialError(f"A plug-in called exit({failures[0].code!r}). It must not.")
    if failures:
        raise failures[0]


async def play_batch(games: Iterable[_Play[R]], workers: int, keep: Callable[[R], None]) -> None:
    """Plays the games until all are done, or errors show that the rest would fail too.

    It raises what stopped it. A game that the stop broke off is not kept.
    """
    errors: list[str] = []

    def ended(game: R) -> None:
        if game.outcome.status == "abandoned":
            return  # Its replies are in the cache, so playing it again costs nothing.
        keep(game)
        if game.outcome.status == "error":
            errors.append(game.outcome.detail)
        else:
            errors.clear()

    async def play(game: _Play[R]) -> None:
        await game(ended)
        if len(errors) >= MOST_ERRORS_IN_A_ROW:
            raise MindDialError(
                f"{MOST_ERRORS_IN_A_ROW} games in a row ended in an error. The last: {errors[-1]}"
            )

    await run_each(play, games, workers)
