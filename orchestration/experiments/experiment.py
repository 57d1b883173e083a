"""An experiment: the cells that `eval` is to play, whether it was given a task or a grid."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from minddial.agents.models.budget import Budget, Spent
from minddial.agents.models.pool import ModelPool
from minddial.agents.models.protocol import ModelSpec
from minddial.agents.seating import Seating
from minddial.environments import InputError, Level
from minddial.environments.registry import task_names

from ..game.arguments import CellArguments
from ..game.defaults import Defaults, prompt_notes
from ..game.loaded_cell import LoadedCell
from ..game.paths import placed_spec
from ..records.run import CACHE, Run
from ..running.evaluation import Evaluation, Resources
from ..running.playing import store_for
from .grid import cells_of
from .gridfile import Grid, Named, grid_from, read_grid, shipped_grids


@dataclass(frozen=True)
class Experiment:
    cells: Sequence[LoadedCell]
    games: int | None
    """The number of scenarios for each cell."""
    budget: Budget
    folder: Path | None
    """The run's folder, or None for a new one."""
    is_grid: bool
    notes: Sequence[str] = ()
    """What the user should know of the defaults that were filled in."""
    moves: int | None = None
    """How many moves a dry run should expect of a game, where its task is no guide."""

    @property
    def parts(self) -> Sequence["Experiment"]:
        """One experiment for each run that this one plays."""
        return [self]

    @property
    def is_priced(self) -> bool:
        seatings = (seating for loaded in self.cells for seating in loaded.seatings)
        return all(m.name in self.budget.prices for s in seatings for m in called_models(s))

    @contextmanager
    def open(self, resources: Resources) -> Iterator[Evaluation]:
        """Begins or resumes the run, and keeps other processes out of its folder meanwhile."""
        has_model = any(called_models(s) for loaded in self.cells for s in loaded.seatings)
        if has_model and resources.workers and resources.engine == "local":
            raise InputError(
                "With a model, workers belong to --engine ray. Add that, or set --concurrency."
            )
        with store_for(self.cells, self.folder, self.games) as store:
            pool = ModelPool(resources.concurrency, store.folder / CACHE, self.budget)
            yield Evaluation(self.cells, self.games, store, pool)

    def warnings(self, evaluation: Evaluation) -> list[str]:
        """What a reader must know beside the headline figure, such as many forfeits."""
        stored = Run(evaluation.folder).manifest.cells
        return [
            f"{cell.label}: {warning}" if self.is_grid else warning
            for cell in (loaded.cell for loaded in self.cells)
            for warning in evaluation.summaries[cell.label].forfeit_warnings(cell.seats)
            # A scorecard's oracle games and forks lie in folders of their own.
            + (stored[cell.label].version_warnings() if cell.label in stored else [])
        ]

    def result(self, evaluation: Evaluation) -> dict[str, Any]:
        """The object that `eval --json` prints."""
        cells = {
            label: evaluation.counts(label) | summary.as_json()
            for label, summary in evaluation.summaries.items()
        }
        result: dict[str, Any]
        if self.is_grid:
            result = evaluation.counts() | {"cells": cells}
        else:
            (result,) = cells.values()
        if warnings := self.warnings(evaluation):
            result.setdefault("warnings", warnings)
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
    games, budget = None if games is None else int(games), budget or Budget()
    folder = None if out is None else Path(out).expanduser()
    if grid := _grid_for(arguments):
        experiment = _from_grid(grid, arguments, games, folder, budget)
    else:
        cell, task = arguments.cell(), arguments.task_object
        loaded = LoadedCell(cell, task, Defaults.of(folder), arguments.objects)
        experiment = Experiment([loaded], games, budget, folder, is_grid=False, notes=loaded.notes)
    require_playable(experiment)
    return experiment


def require_playable(experiment: Experiment) -> None:
    for loaded in experiment.cells:
        loaded.count(experiment.games)
        for seating in loaded.seatings:
            if seating.is_person:
                raise InputError("eval has no seat for a person. Use `minddial play`, or a study.")
            for model in called_models(seating):
                experiment.budget.require_price(model.name)


def called_models(seating: Seating) -> list[ModelSpec]:
    thinks = seating.level is not Level.NONE
    return [model for role, model in seating.models.items() if role != "mind" or thinks]


def _grid_for(arguments: CellArguments) -> Grid | None:
    """The grid that is given in place of a task, if one is. An installed task keeps its name."""
    given = arguments.task
    if isinstance(given, Mapping):
        return grid_from(given, arguments.objects)
    if not isinstance(given, str | PathLike):
        return None
    name = str(given).lower()
    if name.endswith(".toml"):
        return read_grid(Path(given).expanduser())
    shipped = shipped_grids().get(name)
    return read_grid(shipped) if shipped and name not in task_names() else None


def _from_grid(
    grid: Grid, arguments: CellArguments, games: int | None, folder: Path | None, typed: Budget
) -> Experiment:
    for name, given in (
        ("--seat", arguments.seat_specs),
        ("--data", arguments.data),
        ("--option", arguments.options),
    ):
        if given:
            raise InputError(
                f"A grid takes no {name}. Set its partners, data or options in {grid.path or 'it'}."
            )
    if agent := arguments.agent_spec:
        # Its paths were typed where the command is run.
        grid = replace(grid, speakers=[Named(placed_spec(Path(), agent).text())])
    if arguments.seed is not None:
        grid = replace(grid, seed=int(arguments.seed))
    if arguments.max_turns is not None:
        grid = replace(
            grid, tasks=[replace(t, max_turns=int(arguments.max_turns)) for t in grid.tasks]
        )
    written = grid.budget
    budget = Budget(
        written.tokens if typed.tokens is None else typed.tokens,
        written.money if typed.money is None else typed.money,
        {**written.prices, **typed.prices},
    )
    games = grid.games if games is None else games
    folder = folder or (grid.path and Path("runs", grid.path.stem))
    defaults = Defaults.of(folder)
    cells = cells_of(grid, defaults, arguments.objects)
    tasks = {} if grid.speakers else {loaded.task.name: loaded.task for loaded in cells}
    notes = [note for task in tasks.values() for note in defaults.notes(task)]
    notes += prompt_notes(seating for loaded in cells for seating in loaded.seatings)
    return Experiment(cells, games, budget, folder, is_grid=True, notes=notes)
