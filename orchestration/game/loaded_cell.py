"""Loading a cell, so that its games can be set up."""

import hashlib
from asyncio import CancelledError
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from pydantic import JsonValue
from pydantic_core import to_json, to_jsonable_python

from minddial.agents.objects import PlayerObjects
from minddial.agents.plugged import source_fingerprint
from minddial.agents.seating import Seating
from minddial.agents.speakers.human import Person
from minddial.environments import InputError, MindDialError, Task, load_task
from minddial.environments.files import read_text
from minddial.environments.plugins import describe_fault
from minddial.environments.registry import BUILT_IN, option_names, require_declared, task_class
from minddial.environments.saving import dump_scenario

from ..records.cell import Cell
from ..records.events import Setup
from ..records.run import StoredCell
from ..records.secrets import without_keys
from ..records.settings import PLAYER_VERSION
from .defaults import Defaults, prompt_notes
from .referee import ReadyGame

DEFAULT_GAMES = 100
BUILT_IN_PLAYERS = ("planner", "baseline", "bayes", "mentions")
MAX_TURNS = 1000
MAX_GAMES = 10_000_000


class LoadedCell:
    """A cell whose task, scenarios and players are loaded and checked, so that games can begin.

    Pass `task` to use a task object in place of the one that the cell names, and `defaults` to
    go on with a stored run. `objects` holds the players that seats name as `object:NAME`.
    """

    def __init__(
        self,
        cell: Cell,
        task: Task[Any] | None = None,
        defaults: Defaults | None = None,
        objects: PlayerObjects | None = None,
    ) -> None:
        self.defaults = defaults = defaults or Defaults()
        self.objects = objects
        self.task = task = task or load_task(cell.task, _options_for(cell))
        require_declared(task)
        if len(cell.seats) > task.seats:
            raise InputError(
                f"{len(cell.seats)} seats were given; '{task.name}' has {task.seats}. Drop some."
            )
        max_turns = task.max_turns if cell.max_turns is None else cell.max_turns
        if not 1 <= max_turns <= MAX_TURNS:
            raise InputError(f"The turn limit must be from 1 to {MAX_TURNS}, not {max_turns}.")
        empty = task.seats - len(cell.seats)
        default = defaults.speaker(task) if empty and not cell.agent else None
        rest = [cell.agent or default or ""] * empty
        self.notes = defaults.notes(task) if default else []
        self.seatings = [defaults.seating(task, spec, objects) for spec in [*cell.seats, *rest]]
        self.notes += prompt_notes(self.seatings)
        self._scenarios = None if cell.data is None else _scenarios_in(task, Path(cell.data))
        self.cell = replace(
            cell,
            task=_absolute(cell.task) if ".py" in cell.task.lower() else cell.task.lower(),
            seats=tuple(str(seating.spec) for seating in self.seatings),
            agent=default or defaults.speakers.get(task.name, ""),
            options=self._options(),
            max_turns=max_turns,
            data=cell.data and _absolute(cell.data),
            label=cell.label or task.name,
        )
        """The cell with every default filled in, and no credentials: the form that is stored."""

    def people(self, setup: Setup) -> frozenset[int]:
        """The seats in which people sit."""
        return frozenset(s for s in range(self.task.seats) if self.seating(setup, s).is_person)

    @property
    def available(self) -> int | None:
        """How many scenarios there are, or None if they are generated without end."""
        return None if self._scenarios is None else len(self._scenarios)

    @property
    def has_only_built_in_players(self) -> bool:
        """Whether no seat has a model, a person or code of the user's own."""
        parts = (s.settings.get(role) for s in self.seatings for role in ("speaker", "mind"))
        has_model = any(seating.models for seating in self.seatings)
        return not has_model and all(part is None or part in BUILT_IN_PLAYERS for part in parts)

    def stored(self) -> StoredCell:
        task, failed = self.task, dict[str, float]()
        # A task that fails here fails in its first game too, where the error says more.
        with suppress(Exception, SystemExit, CancelledError):
            score = task.failure(task.start(self.scenario(0), self.cell.max_turns))
            for name, value in score.measures.items():
                if value is not None:
                    failed[name] = float(min(value) if isinstance(value, tuple) else value)
        metrics = tuple(replace(m, on_failure=failed.get(m.name)) for m in task.metrics)
        return StoredCell(self.cell, self.settings(), metrics, tuple(task.published))

    def check_models(self) -> None:
        for seating in self.seatings:
            seating.check_models()

    def settings(self) -> dict[str, JsonValue]:
        """All that shapes the games. Games with different settings never share a cell."""
        task, cell = self.task, self.cell
        settings: dict[str, Any] = {
            "task": task.name,
            "task version": task.version,
            "task code": _code_of(task),
            "seed": cell.seed,
            "max turns": cell.max_turns,
            "data": self._scenarios and _digest([dump_scenario(task, s) for s in self._scenarios]),
            "balanced": cell.balanced,
        }
        for name in option_names(task):
            value = getattr(task, name)
            is_file = isinstance(value, Path) and value.is_file()
            settings[f"option {name}"] = (
                _digest(read_text(value)) if is_file else cell.options[name]
            )
        for number, seating in enumerate(self.seatings, start=1):
            settings |= {f"seat {number} {k}": value for k, value in seating.settings.items()}
            parts = (seating.settings["speaker"], seating.settings.get("mind"))
            if task.player_version != 1 and ("planner" in parts or "bayes" in parts):
                settings[f"seat {number} {PLAYER_VERSION}"] = task.player_version
        return {name: value for name, value in settings.items() if value is not None}

    def count(self, games: int | None) -> int:
        """How many scenarios to play, when `games` were asked for."""
        if games is None:
            return self.available or DEFAULT_GAMES
        if not 1 <= games <= MAX_GAMES:
            raise InputError(f"The number of games must be from 1 to {MAX_GAMES:,}, not {games}.")
        if self.available is not None and games > self.available:
            raise InputError(
                f"{games} games were asked for, and {self.cell.data} has only {self.available} "
                "scenarios. Ask for fewer."
            )
        return games

    def asked(self, games: int | None) -> int:
        """How many games that makes, with their repeats."""
        return self.count(games) * self.cell.repeats

    def includes(self, setup: Setup, games: int | None) -> bool:
        """Whether a stored game of this cell is among those that are asked for now."""
        return setup.index < self.count(games) and setup.repeat < self.cell.repeats

    def setups(self, games: int | None) -> Iterator[Setup]:
        scenarios, repeats = range(self.count(games)), range(self.cell.repeats)
        return (self.setup(index, repeat) for index in scenarios for repeat in repeats)

    def setup(self, index: int, repeat: int = 0) -> Setup:
        cell, seats = self.cell, self.task.seats
        # Every seats² games have each seating with each opener; every `seats` games give each
        # player each seat, and the first move, once.
        place = index + repeat if cell.balanced else 0
        rotation, opener = place % seats, place // seats % seats
        return Setup(
            id=f"{cell.label}-{index}" + (f"-r{repeat}" if repeat else ""),
            cell=cell.label,
            task=self.task.name,
            task_version=self.task.version,
            seats=tuple(cell.seats[(seat - rotation) % seats] for seat in range(seats)),
            seed=cell.seed,
            index=index,
            repeat=repeat,
            opener=opener,
            rotation=rotation,
        )

    def scenario(self, index: int) -> Any:
        if self._scenarios is not None:
            return self._scenarios[index]
        return self.task.generate(Random(f"{self.cell.seed}/{index}"))

    def seating(self, setup: Setup, seat: int) -> Seating:
        return self.seatings[(seat - setup.rotation) % self.task.seats]

    def ready_game(self, setup: Setup, person: Person | None = None) -> ReadyGame:
        seatings = [self.seating(setup, seat) for seat in range(self.task.seats)]
        try:
            state = self.task.start(self.scenario(setup.index), self.cell.max_turns, setup.opener)
            players = [s.player(v, person) for s, v in zip(seatings, state.openings, strict=True)]
        except (MindDialError, KeyboardInterrupt):
            raise
        except BaseException as error:
            fault = without_keys(describe_fault(error))
            raise MindDialError(f"The game {setup.id} could not be set up. {fault}") from error
        return ReadyGame(self.task, setup, state, players, self.people(setup))

    def _options(self) -> dict[str, JsonValue]:
        values = {name: getattr(self.task, name) for name in option_names(self.task)}
        return {
            name: _absolute(str(value)) if isinstance(value, Path) else to_jsonable_python(value)
            for name, value in values.items()
        }


def _options_for(cell: Cell) -> Mapping[str, object]:
    """A task with a choice of seats grows to hold all who were named."""
    kind = task_class(cell.task)
    if "seats" in option_names(kind) and len(cell.seats) > kind.seats:
        return {"seats": len(cell.seats), **cell.options}
    return cell.options


def _code_of(task: Task[Any]) -> str | None:
    """None for a built-in task, which its version vouches for. A subclass may keep its name."""
    kind = type(task)
    if task.name in BUILT_IN and task_class(task.name) is kind:
        return None
    return source_fingerprint(kind) or kind.__qualname__


def _scenarios_in(task: Task[Any], path: Path) -> Sequence[Any]:
    if scenarios := task.scenarios(path.expanduser()):
        return scenarios
    raise InputError(f"{path} holds no scenario. Give a corpus file of '{task.name}'.")


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())


def _digest(value: object) -> str:
    return hashlib.sha256(to_json(value)).hexdigest()[:16]
