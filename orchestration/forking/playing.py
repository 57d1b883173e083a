"""Playing a fork's games into a run of their own."""

from collections.abc import Sequence
from functools import partial

from minddial.agents.models.pool import ModelPool

from ..display.text import make_console
from ..game.referee import referee_game
from ..records.events import Ended, Event, Setup
from ..records.game import Game
from ..records.run import CACHE
from ..records.store import Store
from ..running.batch import play_batch
from ..terminal.plain import waits_on, write
from ..terminal.results import progress_bar
from ..terminal.seat import TerminalSeat
from .branches import Branch

Job = tuple[Branch, Setup]


async def play_forks(
    branches: Sequence[Branch], repeats: int, store: Store, concurrency: int, progress: bool
) -> None:
    """Plays what the store lacks. Its cache is its own, and each game has its own keys there."""
    done = {result.id for result in store.run.results()}
    jobs = [(b, setup) for b in branches for setup in b.setups(repeats) if setup.id not in done]
    jobs.sort(key=lambda job: job[1].repeat)
    async with ModelPool(concurrency, store.folder / CACHE) as pool:
        await _with_people([job for job in jobs if job[0].people], pool, store)
        jobs = [job for job in jobs if not job[0].people]
        await _side_by_side(jobs, pool, store, concurrency, progress)


async def _with_people(jobs: Sequence[Job], pool: ModelPool, store: Store) -> None:
    console = make_console()
    for job in jobs:
        branch, setup = job
        seat = TerminalSeat(console, branch.people)

        def show(event: Event, seat: TerminalSeat = seat, last: bool = job is jobs[-1]) -> None:
            # The closing screen shows every secret, so it waits for the person's last game.
            if last or not isinstance(event, Ended):
                seat(event)

        game = await referee_game(branch.ready_game(setup, seat), pool, [show], store.keep)
        if game.outcome.status != "finished":
            return
        if job is not jobs[-1]:
            write(console, "", "That game is over. Now play it on once more, from the same turn.")


async def _side_by_side(
    jobs: Sequence[Job], pool: ModelPool, store: Store, workers: int, progress: bool
) -> None:
    console = make_console(stderr=True)
    console.quiet = not progress
    observers = [waits_on(console)]
    games = (partial(referee_game, b.ready_game(setup), pool, observers) for b, setup in jobs)
    with progress_bar(console, len(jobs)) as advance:

        def keep(game: Game) -> None:
            store.keep(game)
            advance(str)

        await play_batch(games, min(workers, len(jobs)), keep)
