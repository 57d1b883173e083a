"""What a worker is told, so that it sets up the very games that the driver would."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from minddial.environments import InputError, Task
from minddial.environments.registry import task_class

from ...game.arena import Arena
from ...game.paths import spec_text
from ...records.cell import Cell
from ...records.settings import differing


@dataclass(frozen=True)
class _Blueprint:
    cell: Cell
    task: Task[Any] | None
    """The task itself, if no name or path leads to it, as with a class in a notebook."""
    settings: Mapping[str, JsonValue]


@dataclass(frozen=True)
class Plan:
    blueprints: tuple[_Blueprint, ...]
    working_folder: str
    variables: Mapping[str, str]

    @classmethod
    def of(cls, arenas: Sequence[Arena], variables: Mapping[str, str]) -> "Plan":
        return cls(tuple(map(_blueprint, arenas)), str(Path.cwd()), variables)

    def arenas(self) -> dict[str, Arena]:
        """On a worker: each cell loaded afresh, and refused if it differs from the driver's."""
        os.environ.update(self.variables)
        # Another machine may lack the folder, which matters only if a path is relative to it.
        with suppress(OSError):
            os.chdir(self.working_folder)
        arenas = {}
        for blueprint in self.blueprints:
            arena = arenas[blueprint.cell.label] = Arena(blueprint.cell, blueprint.task)
            if names := differing(blueprint.settings, _comparable(arena, blueprint.task)):
                raise InputError(f"Its {', '.join(names)} would differ from this machine's.")
        return arenas


def _blueprint(arena: Arena) -> _Blueprint:
    try:
        named = task_class(arena.cell.task) is type(arena.task)
    except InputError:
        named = False
    task = None if named else arena.task
    # The stored specs have lost any login, which the worker's calls must still name.
    seats = tuple(spec_text(seating.spec) for seating in arena.seatings)
    return _Blueprint(replace(arena.cell, seats=seats), task, _comparable(arena, task))


def _comparable(arena: Arena, sent: Task[Any] | None) -> dict[str, JsonValue]:
    """Only the driver calls servers, and a task that was sent whole has no file to compare."""
    return {"MindDial version": version("minddial")} | {
        name: value
        for name, value in arena.settings().items()
        if not name.endswith(" base_url") and not (sent and name == "task code")
    }
