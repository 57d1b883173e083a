"""Playing many games into a run, and picking up where it stopped."""

from collections.abc import Awaitable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import Protocol

from minddial.agents.models.pool import ModelPool

from ..game.loaded_cell import LoadedCell
from ..game.referee import referee_game
from ..records.events import Observer, Setup
from ..records.game import Game
from ..records.store import Store
from ..records.totals import Summary
from .batch import Keep, play_batch, require_concurrency


class Engine(Protocol):
    """Where games are played."""

    def __call__(self, loaded: LoadedCell, setup: Setup, keep: Keep) -> Awaitable[object]:
        """Plays one game and hands its record to `keep`, as `referee_game` does."""
        ...


def local_engine(pool: ModelPool, observers: Sequence[Observer] = ()) -> Engine:
    return lambda loaded, setup, keep: referee_game(loaded.ready_game(setup), pool, observers, keep)


class Evaluation:
    """The games that were asked for, of which the store may hold some already."""

    def __init__(self, loaded_cells: Sequence[LoadedCell], games: int | None, store: Store) -> None:
        self._cells = {loaded.cell.label: loaded for loaded in loaded_cells}
        self._games = games
        self._store = store
        self._done: set[str] = set()
        self.summaries = {label: Summary.of(a.task.metrics) for label, a in self._cells.items()}
        self.total = sum(loaded.count(games) * loaded.cell.repeats for loaded in loaded_cells)
        self.last_error = ""
        for result in store.run.results():
            setup, loaded = result.setup, self._cells.get(result.setup.cell)
            if loaded and setup.index < loaded.count(games) and setup.repeat < loaded.cell.repeats:
                self._done.add(result.id)
                self.summaries[setup.cell].add(result.outcome, setup.rotation)
        self.resumed = len(self._done)
        self._failed = {result.id for result in store.run.unfinished_results()}

    @property
    def errors(self) -> int:
        return sum(summary.errors for summary in self.summaries.values())

    def pending(self) -> Iterator[tuple[LoadedCell, Setup]]:
        """The cells take turns, so that a run that stops early is still a fair comparison.

        Games that failed before come last: if they fail again, they must not hold up the rest.
        """
        retries = []
        queues = [loaded.setups(self._games) for loaded in self._cells.values()]
        for setups in zip_longest(*queues):
            for setup in setups:
                if setup is None or setup.id in self._done:
                    continue
                if setup.id in self._failed:
                    retries.append((self._cells[setup.cell], setup))
                else:
                    yield self._cells[setup.cell], setup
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

        games = (partial(engine, loaded, setup) for loaded, setup in self.pending())
        await play_batch(games, min(workers, self.total - self.resumed), keep)
