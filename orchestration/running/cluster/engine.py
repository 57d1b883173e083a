"""The engine that spreads games over workers, and replaces a worker that dies."""

import asyncio
import math
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from minddial.agents.models.pool import Budget, ModelPool, Spent
from minddial.environments import InputError, MindDialError

from ...game.loaded_cell import LoadedCell
from ...records.events import Event, Observer, Setup, Waiting
from ...records.run import CACHE
from ..batch import Keep
from .connection import connected, require_ray
from .plan import Plan

if TYPE_CHECKING:
    from .link import Link

MAX_WORKERS = 1024
MOST_DEATHS_IN_A_GAME = 3
_PATIENCE_SECONDS = 30


@asynccontextmanager
async def ray_engine(
    loaded_cells: Sequence[LoadedCell],
    folder: Path,
    concurrency: int,
    budget: Budget | None,
    workers: int,
    observers: Sequence[Observer] = (),
) -> AsyncIterator["RayEngine"]:
    """An engine for `Evaluation.play`, with the cache in `folder`.

    `concurrency` and `budget` hold for all the workers together. Observers hear of a wait at
    once, and get a game's other events when it is over.
    """
    require_ray()
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"The number of workers must be from 1 to {MAX_WORKERS}, not {workers}.")
    async with ModelPool(concurrency, folder / CACHE, budget) as pool:
        with connected(workers) as variables:
            plan, share = Plan.of(loaded_cells, variables), _share(loaded_cells, workers)
            engine = RayEngine(plan, share, pool, observers)
            try:
                await engine.start(workers)
                yield engine
            finally:
                await engine.close()


class RayEngine:
    def __init__(
        self, plan: Plan, share: dict[str, float], pool: ModelPool, observers: Sequence[Observer]
    ) -> None:
        self._plan = plan
        self._share = share
        self._pool = pool
        self._observers = observers
        self._games_on: dict[Link, int] = {}
        """How many games each living worker has."""
        self._links: list[Link] = []

    @property
    def spent(self) -> Spent:
        """The calls, tokens and money of all the workers so far."""
        return self._pool.spent

    async def __call__(self, loaded: LoadedCell, setup: Setup, keep: Keep) -> None:
        from .link import WorkerDied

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
        waiting = {self._hire().ready for _ in range(workers)}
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

    def _hire(self) -> "Link":
        from .link import Link

        link = Link(self._plan, self._share, self._pool, self._emit)
        self._links.append(link)
        self._games_on[link] = 0
        return link

    def _replace(self, link: "Link") -> None:
        if self._games_on.pop(link, None) is not None:
            self._emit(Waiting(0, "A worker died. Another is starting, and its games start again."))
            self._hire()

    def _emit(self, event: Event) -> None:
        for observer in self._observers:
            observer(event)


def _share(loaded_cells: Sequence[LoadedCell], workers: int) -> dict[str, float]:
    """A CPU for each worker, and a GPU if it holds a model; or a part of one, if they are few."""
    import ray

    models = [
        m for loaded in loaded_cells for seating in loaded.seatings for m in seating.models.values()
    ]
    wants_gpu = any(model.backend == "hf" and model.device != "cpu" for model in models)
    resources = ray.cluster_resources()
    cpus, gpus = resources.get("CPU", 0), resources.get("GPU", 0) if wants_gpu else 0

    def part(available: float) -> float:
        # Ray counts in ten-thousandths, and rounding up would leave the last worker out.
        return 10_000 // math.ceil(workers / available) / 10_000

    return {"num_cpus": part(cpus) if cpus else 1, "num_gpus": part(gpus) if gpus else 0}
