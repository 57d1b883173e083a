"""Playing many games into a run, and picking up where it stopped."""

from collections.abc import Awaitable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import Protocol

from minddial.agents.models.pool import ModelPool

from ..game.arena import Arena
from ..game.referee import referee_game
from ..records.events import Observer, Setup
from ..records.game import Game
from ..records.store import Store
from ..records.totals import Summary
from .batch import Keep, play_batch, require_concurrency


class Engine(Protocol):
    """Where games are played."""

    def __call__(self, arena: Arena, setup: Setup, keep: Keep) -> Awaitable[object]:
        """Plays one game and hands its record to `keep`, as `referee_game` does."""
        ...


def local_engine(pool: ModelPool, observers: Sequence[Observer] = ()) -> Engine:
    return lambda arena, setup, keep: referee_game(arena.ready_game(setup), pool, observers, keep)


class Evaluation:
    """The games that were asked for, of which the store may hold some already."""

    def __init__(self, arenas: Sequence[Arena], games: int | None, store: Store) -> None:
        self._arenas = {arena.cell.label: arena for arena in arenas}
        self._games = games
        self._store = store
        self._done: set[str] = set()
        self.summaries = {label: Summary.of(a.task.metrics) for label, a in self._arenas.items()}
        self.total = sum(arena.count(games) * arena.cell.repeats for arena in arenas)
        self.last_error = ""
        for result in store.run.results():
            setup, arena = result.setup, self._arenas.get(result.setup.cell)
            if arena and setup.index < arena.count(games) and setup.repeat < arena.cell.repeats:
                self._done.add(result.id)
                self.summaries[setup.cell].add(result.outcome, setup.rotation)
        self.resumed = len(self._done)
        self._failed = {result.id for result in store.run.unfinished_results()}

    @property
    def errors(self) -> int:
        return sum(summary.errors for summary in self.summaries.values())

    def pending(self) -> Iterator[tuple[Arena, Setup]]:
        """The cells take turns, so that a run that stops early is still a fair comparison.

        Games that failed before come last: if they fail again, they must not hold up the rest.
        """
        retries = []
        queues = [arena.setups(self._games) for arena in self._arenas.values()]
        for setups in zip_longest(*queues):
            for setup in setups:
                if setup is None or setup.id in self._done:
                    continue
                if setup.id in self._failed:
                    retries.append((self._arenas[setup.cell], setup))
                else:
                    yield self._arenas[setup.cell], setup
        yield from retries

    async def play(self, engine: Engine, workers: int, on_game: Keep | None = None) -> None:
        """Plays what is missing, `workers` games at a time. Raises what stopped it, if anything."""
        require_concurrency(workers)

        def keep(game: Game) -> None:
            self._store.keep(game)
            self.summaries[game.setup.cell].add(game.outcome, game.setup.rotation)
            if game.outcome.status == "error":
                self.last_error = game.outcome.detail
            if on_game:
                on_game(game)

        games = (partial(engine, arena, setup) for arena, setup in self.pending())
        await play_batch(games, min(workers, self.total - self.resumed), keep)
