"""An experiment: the cells that `eval` is to play, whether it was given a task or a grid."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from minddial.agents.models.budget import Budget, Spent
from minddial.agents.models.pool import ModelPool
from minddial.agents.models.protocol import ModelSpec
from minddial.agents.seating import Seating
from minddial.environments import InputError, Level, Task

from ..game.arguments import CellArguments
from ..game.defaults import Defaults
from ..game.loaded_cell import LoadedCell
from ..game.paths import placed_spec, spec_text
from ..records.run import CACHE
from ..running.evaluation import Evaluation
from ..running.playing import store_for
from .grid import cells_of
from .gridfile import Named, read_grid


@dataclass(frozen=True)
class Experiment:
    cells: Sequence[LoadedCell]
    games: int | None
    """The number of scenarios for each cell."""
    budget: Budget
    folder: Path | None
    """The run's folder, or None for a new one."""
    is_grid: bool

    @property
    def is_priced(self) -> bool:
        seatings = (seating for loaded in self.cells for seating in loaded.seatings)
        return all(m.name in self.budget.prices for s in seatings for m in called_models(s))

    @contextmanager
    def open(self, concurrency: int) -> Iterator[Evaluation]:
        """Begins or resumes the run, and keeps other processes out of its folder meanwhile."""
        with store_for(self.cells, self.folder) as store:
            pool = ModelPool(concurrency, store.folder / CACHE, self.budget)
            yield Evaluation(self.cells, self.games, store, pool)

    def result(self, evaluation: Evaluation) -> dict[str, Any]:
        """The object that `eval --json` prints."""
        cells = {
            label: evaluation.counts(label) | summary.as_json()
            for label, summary in evaluation.summaries.items()
        }
        if self.is_grid:
            result = evaluation.counts() | {"cells": cells}
        else:
            (result,) = cells.values()
        if (spent := evaluation.pool.spent) != Spent():
            result["spent"] = asdict(spent) | ({} if self.is_priced else {"money": None})
        return result | {"run": str(evaluation.folder)}


def prepare(
    arguments: CellArguments,
    games: int | None = None,
    out: str | Path | None = None,
    budget: Budget | None = None,
) -> Experiment:
    """Loads the cells, and finds every mistake that shows without a key or a network.

    It writes nothing.
    """
    task, budget = arguments.task, budget or Budget()
    folder = None if out is None else Path(out).expanduser()
    if not isinstance(task, Task) and str(task).lower().endswith(".toml"):
        experiment = _from_grid(Path(task).expanduser(), arguments, games, folder, budget)
    else:
        loaded = LoadedCell(arguments.cell(), arguments.task_object, Defaults.of(folder))
        experiment = Experiment([loaded], games, budget, folder, is_grid=False)
    for loaded in experiment.cells:
        loaded.count(experiment.games)
        for seating in loaded.seatings:
            if seating.is_person:
                raise InputError("eval has no seat for a person. Use `minddial play`, or a study.")
            for model in called_models(seating):
                experiment.budget.require_price(model.name)
    return experiment


def called_models(seating: Seating) -> list[ModelSpec]:
    thinks = seating.level is not Level.NONE
    return [model for role, model in seating.models.items() if role != "mind" or thinks]


def _from_grid(
    path: Path, arguments: CellArguments, games: int | None, folder: Path | None, typed: Budget
) -> Experiment:
    for name, given in (
        ("--seat", arguments.seats),
        ("--data", arguments.data),
        ("--option", arguments.options),
    ):
        if given:
            raise InputError(
                f"A grid takes no {name}. Set its partners, data or options in {path}."
            )
    grid = read_grid(path)
    if arguments.agent:
        # Its paths were typed where the command is run.
        grid = replace(grid, speakers=[Named(spec_text(placed_spec(Path(), arguments.agent)))])
    if arguments.seed is not None:
        grid = replace(grid, seed=arguments.seed)
    if arguments.max_turns is not None:
        grid = replace(grid, tasks=[replace(t, max_turns=arguments.max_turns) for t in grid.tasks])
    written = grid.budget
    budget = Budget(
        written.tokens if typed.tokens is None else typed.tokens,
        written.money if typed.money is None else typed.money,
        {**written.prices, **typed.prices},
    )
    games = grid.games if games is None else games
    folder = folder or Path("runs", path.stem)
    return Experiment(cells_of(grid, Defaults.of(folder)), games, budget, folder, is_grid=True)
