"""The arguments that describe a cell, as a user gives them to `play` or `evaluate`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Any

from minddial.agents.objects import AnySeat, PlayerObjects
from minddial.environments import InputError, Task, load_task
from minddial.environments.contract import brief
from minddial.environments.registry import require_declared

from ..records.cell import Cell

AnyTask = str | Path | Task[Any]

_WHOLE = (Integral, "a whole number")
_PATH = (str | PathLike, "a path")
_DICT = (Mapping, "a dict")
_TYPES: Mapping[str, tuple[type | UnionType, str]] = {
    **dict.fromkeys(("seed", "max_turns", "games", "concurrency", "workers", "port"), _WHOLE),
    **dict.fromkeys(("data", "out", "corpus", "labels"), _PATH),
    **dict.fromkeys(("options", "prices"), _DICT),
    **dict.fromkeys(("budget_tokens", "budget_money"), (Real, "a number")),
    **dict.fromkeys(("engine", "host"), (str, "a text")),
}
_NEVER_NONE = ("concurrency", "engine", "corpus")


@dataclass(frozen=True)
class CellArguments:
    """An argument that is None is left to a grid, or to the defaults."""

    task: AnyTask | Mapping[str, Any]
    seats: AnySeat | Sequence[AnySeat] = ()
    agent: AnySeat | None = None
    seed: int | None = None
    max_turns: int | None = None
    data: str | Path | None = None
    options: Mapping[str, Any] | None = None
    objects: PlayerObjects = field(default_factory=PlayerObjects)

    def __post_init__(self) -> None:
        require_types(
            seed=self.seed, max_turns=self.max_turns, data=self.data, options=self.options
        )

    @property
    def task_object(self) -> Task[Any] | None:
        """The task, if it was given as an object and not by its name."""
        return None if isinstance(self.task, str | PathLike) else task_from(self.task, self.options)

    @property
    def seat_specs(self) -> tuple[str, ...]:
        seats: object = () if self.seats is None else self.seats
        if isinstance(seats, str | bytes) or not isinstance(seats, Sequence):
            return (self.objects.seat_spec(seats),)
        return tuple(map(self.objects.seat_spec, seats))

    @property
    def agent_spec(self) -> str | None:
        return None if self.agent is None else self.objects.seat_spec(self.agent)

    def cell(self) -> Cell:
        given = self.task_object
        return Cell(
            task=given.name if given else str(self.task),
            seats=self.seat_specs,
            agent=self.agent_spec,
            options=self.options or {},
            max_turns=None if self.max_turns is None else int(self.max_turns),
            seed=int(self.seed or 0),
            data=None if self.data is None else str(self.data),
        )


def require_types(**arguments: object) -> None:
    """Raises `InputError` for an argument of the Python functions that has the wrong type."""
    for name, value in arguments.items():
        kind, wording = _TYPES[name]
        is_left_out = value is None and name not in _NEVER_NONE
        if not is_left_out and (isinstance(value, bool) or not isinstance(value, kind)):
            raise InputError(f"{name} must be {wording}, not {brief(value)}.")


def task_from(task: object, options: Mapping[str, object] | None) -> Task[Any]:
    """Loads a task by its name or path, or checks one that is given as an object."""
    require_types(options=options)
    if isinstance(task, str | PathLike):
        return load_task(str(task), options)
    if isinstance(task, type) and issubclass(task, Task):
        raise InputError(f"{task.__name__} is a class. Give an object of it: {task.__name__}().")
    if not isinstance(task, Task):
        raise InputError(f"{brief(task)} is not a task. Give a name, a .py file or a Task object.")
    if options:
        raise InputError("A task object has its options already. Pass them to its class instead.")
    require_declared(task)
    return task
