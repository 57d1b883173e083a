"""Playing an experiment into its run. The command line and Python both come through here."""

from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import asdict, dataclass
from typing import Any

from minddial.agents.models.pool import ModelPool, Spent
from minddial.environments import InputError
from minddial.environments.errors import unknown_name

from ..records.events import Observer
from ..records.run import CACHE
from ..records.store import Store
from ..records.totals import Summary
from ..running.batch import Keep, require_concurrency
from ..running.cluster import ray_engine
from ..running.cluster.connection import require_ray
from ..running.evaluation import Engine, Evaluation, local_engine
from ..running.playing import store_for
from .experiment import Experiment

ENGINES = ("local", "ray")
DEFAULT_WORKERS = 2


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
        if self.workers is not None and self.engine == "local":
            raise InputError("Workers belong to --engine ray. Add that, or set --concurrency.")
        if self.engine == "ray":
            require_ray()


class Runner:
    """One start of an experiment. It has a result at any moment, however it ends."""

    def __init__(self, experiment: Experiment, store: Store) -> None:
        self.experiment = experiment
        self.folder = store.folder
        self.evaluation = Evaluation(experiment.loaded_cells, experiment.games, store)
        self._spent: Callable[[], Spent] = Spent

    @property
    def summaries(self) -> Mapping[str, Summary]:
        return self.evaluation.summaries

    @property
    def games(self) -> int:
        return sum(summary.games for summary in self.summaries.values())

    @property
    def spent(self) -> Spent:
        return self._spent()

    async def play(
        self, resources: Resources, observers: Sequence[Observer] = (), on_game: Keep | None = None
    ) -> None:
        """Plays the games that the run lacks. Raises what stopped it, such as a spent budget."""
        if self.evaluation.resumed == self.evaluation.total:
            return
        at_once = max(resources.concurrency, resources.workers or 1)
        async with self._engine(resources, observers) as engine:
            await self.evaluation.play(engine, at_once, on_game)

    def as_json(self) -> dict[str, Any]:
        cells = {label: summary.as_json() for label, summary in self.summaries.items()}
        if self.experiment.is_grid:
            result = {"games": self.games, "errors": self.evaluation.errors, "cells": cells}
        else:
            (result,) = cells.values()
        spent = {"spent": asdict(self.spent)} if self.spent != Spent() else {}
        if spent and not self.experiment.is_priced:
            spent["spent"]["money"] = None
        return result | spent | {"run": str(self.folder)}

    @asynccontextmanager
    async def _engine(
        self, resources: Resources, observers: Sequence[Observer]
    ) -> AsyncIterator[Engine]:
        loaded_cells, budget = self.experiment.loaded_cells, self.experiment.budget
        if resources.engine == "ray":
            workers = DEFAULT_WORKERS if resources.workers is None else resources.workers
            async with ray_engine(
                loaded_cells, self.folder, resources.concurrency, budget, workers, observers
            ) as engine:
                self._spent = lambda: engine.spent
                yield engine
        else:
            async with ModelPool(resources.concurrency, self.folder / CACHE, budget) as pool:
                self._spent = lambda: pool.spent
                yield local_engine(pool, observers)


@contextmanager
def open_runner(experiment: Experiment) -> Iterator[Runner]:
    """Begins or resumes the run, and holds its folder meanwhile."""
    with store_for(experiment.loaded_cells, experiment.folder) as store:
        yield Runner(experiment, store)
