"""Playing many games into a run, and picking up where it stopped."""

import gc
from collections.abc import AsyncIterator, Awaitable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest

from minddial.agents.models.pool import ModelPool
from minddial.environments import InputError
from minddial.environments.errors import unknown_name

from ..game.loaded_cell import LoadedCell
from ..game.referee import referee_game
from ..records.events import Observer, Setup, Waiting
from ..records.game import Game
from ..records.store import EncodedGame, Store
from ..records.totals import Summary
from .batch import Keep, PlayGame, play_batch, require_concurrency
from .cluster.connection import require_ray
from .processes import ProcessEngine

ENGINES = ("local", "ray")
DEFAULT_RAY_WORKERS = 2
MAX_WORKERS = 1024


@dataclass(frozen=True)
class Resources:
    """Where games are played, and how many at once. None of it changes a game."""

    concurrency: int = 8
    engine: str = "local"
    workers: int | None = None

    def __post_init__(self) -> None:
        require_concurrency(self.concurrency)
        if self.engine not in ENGINES:
            raise unknown_name("engine", self.engine, ENGINES)
        if self.workers is not None and not 1 <= self.workers <= MAX_WORKERS:
            raise InputError(
                f"The number of workers must be from 1 to {MAX_WORKERS}, not {self.workers}."
            )
        if self.engine == "ray":
            require_ray()


class Evaluation:
    """The games that were asked for, of which the store may hold some already.

    Its summaries are up to date at any moment, however playing ends.
    """

    def __init__(
        self, cells: Sequence[LoadedCell], games: int | None, store: Store, pool: ModelPool
    ) -> None:
        self._cells = {loaded.cell.label: loaded for loaded in cells}
        self._games = games
        self._store = store
        self._done: set[str] = set()
        self.pool = pool
        self.folder = store.folder
        self.summaries = {label: Summary.of(c.task.metrics) for label, c in self._cells.items()}
        self.total = self.counts()["asked"]
        self.last_error = ""
        for result in store.run.results():
            setup, loaded = result.setup, self._cells.get(result.setup.cell)
            if loaded and loaded.includes(setup, games):
                self._done.add(result.id)
                self.summaries[setup.cell].add(result.outcome, setup.rotation)
        self.resumed = len(self._done)
        self._failed = {result.id for result in store.run.unfinished_results()}

    @property
    def scored(self) -> int:
        return sum(summary.games for summary in self.summaries.values())

    def counts(self, label: str | None = None) -> dict[str, int]:
        """What has become of the games that were asked for, in one cell or in all.

        A game that is neither scored nor an error is abandoned: it was broken off, or never begun.
        """
        labels = list(self._cells) if label is None else [label]
        asked = sum(self._cells[c].asked(self._games) for c in labels)
        games = sum(self.summaries[c].games for c in labels)
        errors = sum(self.summaries[c].errors for c in labels)
        return {
            "asked": asked,
            "games": games,
            "errors": errors,
            "abandoned": asked - games - errors,
        }

    def pending(self) -> Iterator[tuple[LoadedCell, Setup]]:
        """The cells take turns, so that a run that stops early is still a fair comparison.

        Games that failed before come last: if they fail again, they must not hold up the rest.
        """
        for retries in (False, True):
            queues = [loaded.setups(self._games) for loaded in self._cells.values()]
            for setup in filter(None, chain.from_iterable(zip_longest(*queues))):
                if setup.id not in self._done and (setup.id in self._failed) == retries:
                    yield self._cells[setup.cell], setup

    async def play(
        self, resources: Resources, observers: Sequence[Observer] = (), on_game: Keep | None = None
    ) -> None:
        """Plays the missing games, and closes the pool. It raises whatever stops it early."""
        if not (missing := self.total - self.resumed):
            return

        def keep(game: Game | EncodedGame) -> None:
            self._store.keep(game)
            self.summaries[game.setup.cell].add(game.outcome, game.setup.rotation)
            if game.outcome.status == "error":
                self.last_error = game.outcome.detail
            if on_game:
                on_game(game)

        async with self.pool, self._engine(resources, observers) as (play_game, at_once):
            games = (partial(play_game, loaded, setup) for loaded, setup in self.pending())
            with _fewer_collections():
                await play_batch(games, min(at_once, missing), keep)

    @asynccontextmanager
    async def _engine(
        self, resources: Resources, observers: Sequence[Observer]
    ) -> AsyncIterator[tuple[PlayGame, int]]:
        """Gives a function that plays a game, and how many games it should be given at a time."""
        cells, workers = list(self._cells.values()), resources.workers

        def here(loaded: LoadedCell, setup: Setup, keep: Keep) -> Awaitable[Game]:
            return referee_game(loaded.ready_game(setup), self.pool, observers, keep)

        def notify(notice: str) -> None:
            for observer in observers:
                observer(Waiting(0, notice))

        if resources.engine == "ray":
            from .cluster.engine import ray_engine

            workers = workers or DEFAULT_RAY_WORKERS
            async with ray_engine(cells, self.pool, workers, observers) as ray:
                yield ray, max(resources.concurrency, workers)
        # A user's own player may wait for a server or hold a large model, so we do not presume.
        elif (workers or 1) > 1 or all(loaded.has_only_built_in_players for loaded in cells):
            from loky import cpu_count

            most, missing = (
                workers or min(cpu_count(), resources.concurrency),
                self.total - self.resumed,
            )
            async with ProcessEngine(cells, here, missing, most, bool(workers), notify) as engine:
                yield engine, engine.games_at_once
        else:
            yield here, resources.concurrency


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """Games in flight hold many live objects, and by default a tenth of the CPU rescans them."""
    youngest, *older = gc.get_threshold()
    gc.set_threshold(youngest and max(youngest, 10_000), *older)
    try:
        yield
    finally:
        gc.set_threshold(youngest, *older)
