"""The arguments that describe a cell, as a user gives them to `play` or `evaluate`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from minddial.environments import InputError, Task, load_task
from minddial.environments.registry import require_declared

from ..records.cell import Cell

AnyTask = str | Path | Task[Any]


@dataclass(frozen=True)
class CellArguments:
    """An argument that is None is left to a grid, or to the defaults."""

    task: AnyTask
    seats: Sequence[str] = ()
    agent: str | None = None
    seed: int | None = None
    max_turns: int | None = None
    data: str | Path | None = None
    options: Mapping[str, Any] | None = None

    @property
    def task_object(self) -> Task[Any] | None:
        """The task, if it was given as an object and not by its name."""
        return task_from(self.task, self.options) if isinstance(self.task, Task) else None

    def cell(self) -> Cell:
        given = self.task_object
        return Cell(
            task=given.name if given else str(self.task),
            seats=(self.seats,) if isinstance(self.seats, str) else tuple(self.seats),
            agent=self.agent,
            options=self.options or {},
            max_turns=self.max_turns,
            seed=self.seed or 0,
            data=None if self.data is None else str(self.data),
        )


def task_from(task: AnyTask, options: Mapping[str, object] | None) -> Task[Any]:
    """Loads a task by its name or path, or checks one that is given as an object."""
    if not isinstance(task, Task):
        return load_task(str(task), options)
    if options:
        raise InputError("A task object has its options already. Pass them to its class instead.")
    require_declared(task)
    return task
