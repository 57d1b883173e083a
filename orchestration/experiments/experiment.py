"""An experiment: what `eval` was asked for, checked, whether it named a task or a grid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from minddial.agents.models.budget import Budget
from minddial.agents.models.protocol import ModelSpec
from minddial.agents.seating import Seating
from minddial.environments import InputError, Level, Task

from ..game.loaded_cell import LoadedCell
from ..game.paths import placed_spec, spec_text
from ..records.cell import Cell
from .grid import cells_of
from .gridfile import Named, read_grid


@dataclass(frozen=True)
class Arguments:
    """What `eval` is to play. What is None is left to the grid, or to the defaults."""

    target: str | Path | Task[Any]
    seats: Sequence[str] = ()
    agent: str | None = None
    games: int | None = None
    seed: int | None = None
    max_turns: int | None = None
    data: str | Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    out: str | Path | None = None
    budget: Budget = field(default_factory=Budget)


@dataclass(frozen=True)
class Experiment:
    loaded_cells: Sequence[LoadedCell]
    games: int | None
    """The scenarios for each cell."""
    budget: Budget
    folder: Path | None
    """None for a new one."""
    is_grid: bool

    @property
    def is_priced(self) -> bool:
        seatings = (seating for loaded in self.loaded_cells for seating in loaded.seatings)
        return all(m.name in self.budget.prices for s in seatings for m in called_models(s))


def prepare(arguments: Arguments) -> Experiment:
    """Finds all that is wrong and can be told without a key or a network. It writes nothing."""
    target = arguments.target
    folder = None if arguments.out is None else Path(arguments.out).expanduser()
    if not isinstance(target, Task) and str(target).lower().endswith(".toml"):
        experiment = _from_grid(Path(target).expanduser(), arguments, folder)
    else:
        experiment = Experiment(
            [_loaded(arguments)], arguments.games, arguments.budget, folder, False
        )
    for loaded in experiment.loaded_cells:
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


def _loaded(arguments: Arguments) -> LoadedCell:
    given = arguments.target if isinstance(arguments.target, Task) else None
    if given and arguments.options:
        raise InputError("A task object has its options already. Pass them to its class instead.")
    cell = Cell(
        task=given.name if given else str(arguments.target),
        seats=tuple(arguments.seats),
        agent=arguments.agent,
        options=arguments.options,
        max_turns=arguments.max_turns,
        seed=arguments.seed or 0,
        data=None if arguments.data is None else str(arguments.data),
    )
    return LoadedCell(cell, given)


def _from_grid(path: Path, arguments: Arguments, folder: Path | None) -> Experiment:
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
    typed, written = arguments.budget, grid.budget
    budget = Budget(
        written.tokens if typed.tokens is None else typed.tokens,
        written.money if typed.money is None else typed.money,
        {**written.prices, **typed.prices},
    )
    games = grid.games if arguments.games is None else arguments.games
    return Experiment(cells_of(grid), games, budget, folder or Path("runs", path.stem), True)
