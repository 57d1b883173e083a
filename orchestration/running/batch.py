"""Playing games side by side, until they are done or errors show that the rest would fail too."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from minddial.environments import InputError, MindDialError

from ..records.game import Game

MAX_CONCURRENCY = 4096
MOST_ERRORS_IN_A_ROW = 10

Keep = Callable[[Game], None]
Play = Callable[[Keep], Awaitable[object]]
"""Plays one game, and hands over its record however it ends."""


def require_concurrency(concurrency: int) -> None:
    if not 1 <= concurrency <= MAX_CONCURRENCY:
        raise InputError(f"The concurrency must be from 1 to {MAX_CONCURRENCY}, not {concurrency}.")


async def play_batch(games: Iterable[Play], workers: int, keep: Keep) -> None:
    """Raises what stopped it, if anything. A game that the stop broke off is not kept."""
    pending, errors = iter(games), list[str]()

    def ended(game: Game) -> None:
        if game.outcome.status == "abandoned":
            return  # Its replies are in the cache, so playing it again costs nothing.
        keep(game)
        if game.outcome.status == "error":
            errors.append(game.outcome.detail)
        else:
            errors.clear()

    async def work() -> None:
        for play in pending:
            await play(ended)
            if len(errors) >= MOST_ERRORS_IN_A_ROW:
                raise MindDialError(
                    f"{MOST_ERRORS_IN_A_ROW} games in a row ended in an error. "
                    f"The last: {errors[-1]}"
                )

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(workers):
                group.create_task(work())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
