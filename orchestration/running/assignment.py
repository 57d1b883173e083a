"""What a worker is told, so that it sets up the very games that the driver would."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from minddial.agents.objects import PlayerObjects
from minddial.environments import InputError, Task
from minddial.environments.registry import task_class

from ..game.defaults import Defaults
from ..game.loaded_cell import LoadedCell
from ..records.cell import Cell
from ..records.settings import differing


@dataclass(frozen=True)
class _SentCell:
    cell: Cell
    task: Task[Any] | None
    """The task itself, if no name or path leads to it, as with a class in a notebook."""
    defaults: Defaults
    objects: PlayerObjects | None
    settings: Mapping[str, JsonValue]


@dataclass(frozen=True)
class Assignment:
    sent_cells: tuple[_SentCell, ...]
    working_folder: str
    variables: Mapping[str, str]

    @classmethod
    def of(cls, cells: Sequence[LoadedCell], variables: Mapping[str, str]) -> "Assignment":
        return cls(tuple(map(_to_send, cells)), str(Path.cwd()), variables)

    def cells(self) -> dict[str, LoadedCell]:
        """On a worker: each cell loaded afresh, and refused if it differs from the driver's."""
        os.environ.update(self.variables)
        # Another machine may lack the folder, which matters only if a path is relative to it.
        with suppress(OSError):
            os.chdir(self.working_folder)
        cells = {}
        for sent in self.sent_cells:
            loaded = cells[sent.cell.label] = LoadedCell(
                sent.cell, sent.task, sent.defaults, sent.objects
            )
            if names := differing(sent.settings, _comparable(loaded, sent.task)):
                raise InputError(f"Its {', '.join(names)} would differ from this machine's.")
        return cells


def _to_send(loaded: LoadedCell) -> _SentCell:
    try:
        named = task_class(loaded.cell.task) is type(loaded.task)
    except InputError:
        named = False
    task = None if named else loaded.task
    # The stored specs have lost any login, which the worker's calls must still name.
    seats = tuple(seating.spec.text() for seating in loaded.seatings)
    return _SentCell(
        replace(loaded.cell, seats=seats),
        task,
        loaded.defaults,
        loaded.objects,
        _comparable(loaded, task),
    )


def _comparable(loaded: LoadedCell, sent: Task[Any] | None) -> dict[str, JsonValue]:
    """Only the driver calls servers, and a task that was sent whole has no file to compare."""
    return {"MindDial version": version("minddial")} | {
        name: value
        for name, value in loaded.settings().items()
        if not name.endswith(" base_url") and not (sent and name == "task code")
    }
