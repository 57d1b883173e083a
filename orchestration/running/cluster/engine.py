"""The engine that spreads games over workers, and replaces a worker that dies."""

import asyncio
import math
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import ray

from minddial.agents.models.pool import ModelPool
from minddial.environments import MindDialError

from ...game.loaded_cell import LoadedCell
from ...records.events import Event, Observer, Setup, Waiting
from ..assignment import Assignment
from ..batch import Keep
from .connection import connected
from .link import Link, WorkerDied

MOST_DEATHS_IN_A_GAME = 3
_PATIENCE_SECONDS = 30


@asynccontextmanager
async def ray_engine(
    cells: Sequence[LoadedCell], pool: ModelPool, workers: int, observers: Sequence[Observer] = ()
) -> AsyncIterator["RayEngine"]:
    """Starts the workers, and gives a function that plays one game on one of them.

    All their model calls go through `pool`, so its concurrency and budget hold for them together.
    Observers hear of a wait at once, and get a game's other events when it is over.
    """
    with connected(workers) as variables:
        engine = RayEngine(Assignment.of(cells, variables), _share(cells, workers), pool, observers)
        try:
            await engine.start(workers)
            yield engine
        finally:
            await engine.close()


class RayEngine:
    def __init__(
        self,
        assignment: Assignment,
        share: dict[str, float],
        pool: ModelPool,
        observers: Sequence[Observer],
    ) -> None:
        self._assignment = assignment
        self._share = share
        self._pool = pool
        self._observers = observers
        self._games_on: dict[Link, int] = {}
        """How many games each living worker has."""
        self._links: list[Link] = []

    async def __call__(self, loaded: LoadedCell, setup: Setup, keep: Keep) -> None:
        for _ in range(MOST_DEATHS_IN_A_GAME):
            # A lost machine takes several workers with it, which is one death for this game.
            for dead in [link for link in self._games_on if link.is_dead]:
                self._replace(dead)
            # Taking it out puts it last, so that workers with equal loads take turns.
            link = min(self._games_on, key=self._games_on.__getitem__)
            self._games_on[link] = self._games_on.pop(link) + 1
            try:
                games, fatal = await link.play(setup)
            except WorkerDied as error:
                death = str(error)
                self._replace(link)
                continue
            finally:
                if link in self._games_on:
                    self._games_on[link] -= 1
            for game in games:
                keep(game)
                for event in game.stream() if self._observers else ():
                    self._emit(event)
            if fatal:
                raise fatal
            return
        raise MindDialError(
            f"{death} That happened {MOST_DEATHS_IN_A_GAME} times during the game {setup.id}. "
            "If memory ran out, use fewer workers or a lower concurrency."
        )

    async def start(self, workers: int) -> None:
        """Waits for all of them, or the first to be ready would take every game."""
        waiting = {self._start_worker().ready for _ in range(workers)}
        while waiting:
            done, waiting = await asyncio.wait(
                waiting, timeout=_PATIENCE_SECONDS, return_when=asyncio.FIRST_EXCEPTION
            )
            for ready in done:
                ready.result()
            if waiting:
                self._emit(Waiting(0, f"Waiting for Ray to start {len(waiting)} more workers."))

    async def close(self) -> None:
        await asyncio.gather(*(link.close() for link in self._links))

    def _start_worker(self) -> Link:
        link = Link(self._assignment, self._share, self._pool, self._emit)
        self._links.append(link)
        self._games_on[link] = 0
        return link

    def _replace(self, link: Link) -> None:
        if self._games_on.pop(link, None) is not None:
            self._emit(Waiting(0, "A worker died. Another is starting, and its games start again."))
            self._start_worker()

    def _emit(self, event: Event) -> None:
        for observer in self._observers:
            observer(event)


def _share(cells: Sequence[LoadedCell], workers: int) -> dict[str, float]:
    """A CPU for each worker, and a GPU if it holds a model; or a part of one, if they are few."""
    models = [m for loaded in cells for seating in loaded.seatings for m in seating.models.values()]
    wants_gpu = any(model.backend == "hf" and model.device != "cpu" for model in models)
    resources = ray.cluster_resources()
    cpus, gpus = resources.get("CPU", 0), resources.get("GPU", 0) if wants_gpu else 0

    def part(available: float) -> float:
        # Ray counts in ten-thousandths, and rounding up would leave the last worker out.
        return 10_000 // math.ceil(workers / available) / 10_000

    return {"num_cpus": part(cpus) if cpus else 1, "num_gpus": part(gpus) if gpus else 0}
