"""Reading a grid from a TOML file or a dict, and refusing what is wrong with it by name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from minddial.agents.models.budget import Budget
from minddial.agents.objects import PlayerObjects
from minddial.environments import InputError, Level, Task
from minddial.environments.errors import unknown_name
from minddial.environments.files import read_toml

from .keys import known_keys, require_placed

_TASK_KEYS = ("task", "data", "max_turns", "options")
_KEYS = (
    *("tasks", "speakers", "minds", "levels", "partners", "repeats", "games", "seed", "balanced"),
    *("data", "max_turns", "options", "prices", "budget"),
)
MAX_REPEATS = 1000

T = TypeVar("T")


@dataclass(frozen=True)
class Named:
    """A spec, with the name that the file gives it, if any."""

    spec: str
    name: str | None = None


@dataclass(frozen=True)
class GridTask:
    task: str | Task[Any]
    name: str | None
    data: str | None
    max_turns: int | None
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Grid:
    """An axis that the file leaves out is empty."""

    path: Path | None
    """Its file, or None if it was given as a dict."""
    tasks: Sequence[GridTask]
    speakers: Sequence[Named]
    minds: Sequence[Named]
    levels: Sequence[Level]
    partners: Sequence[Named]
    repeats: int
    games: int | None
    seed: int
    balanced: bool | None
    budget: Budget


def read_grid(path: Path) -> Grid:
    data = read_toml(path)
    try:
        return _grid(path, known_keys(data, _KEYS, "key"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def shipped_grids() -> dict[str, Path]:
    """The grids that come with the package, by name."""
    return {path.stem: path for path in sorted(Path(__file__).with_name("grids").glob("*.toml"))}


def grid_from(given: Mapping[Any, Any], objects: PlayerObjects) -> Grid:
    """A grid from Python, which has a file's keys and may hold objects in place of names."""
    table = known_keys(_as_toml(given), _KEYS, "key of a grid")
    for key in ("speakers", "minds", "partners"):
        if key in table:
            spec = objects.mind_spec if key == "minds" else objects.seat_spec
            axis = table[key]
            # A dict names the entries, unless it is itself a seat.
            if isinstance(axis, dict) and (key == "minds" or not {"speaker", "mind"} & axis.keys()):
                table[key] = {name: spec(entry) for name, entry in axis.items()}
            else:
                table[key] = [spec(entry) for entry in (axis if isinstance(axis, list) else [axis])]
    return _grid(None, table)


def _as_toml(value: object) -> Any:
    """The value in the types that reading a file gives, which has no None."""
    if isinstance(value, Mapping):
        return {str(key): _as_toml(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, list | tuple):
        return [_as_toml(inner) for inner in value]
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    return str(value) if isinstance(value, PathLike | Level) else value


def _grid(path: Path | None, table: Mapping[str, Any]) -> Grid:
    levels = [one.spec.lower() for one in _specs(table, "levels")]
    for level in levels:
        if level not in tuple(Level):
            raise unknown_name("level", level, Level)
    grid = Grid(
        path,
        tasks=[_task(value, name, table) for name, value in _axis(table, "tasks")],
        speakers=_specs(table, "speakers"),
        minds=_specs(table, "minds"),
        levels=[Level(level) for level in levels],
        partners=_specs(table, "partners"),
        repeats=_count(table, "repeats") or 1,
        games=_count(table, "games"),
        seed=_typed(table, "seed", int, "a whole number") or 0,
        balanced=_typed(table, "balanced", bool, "true or false"),
        budget=_budget(table),
    )
    if not grid.tasks:
        raise InputError('The grid names no task. Add a line like: tasks = ["TASK"]')
    if grid.repeats > MAX_REPEATS:
        raise InputError(f"repeats may be at most {MAX_REPEATS}. Ask for more games instead.")
    return grid


def _task(value: object, name: str | None, grid: Mapping[str, Any]) -> GridTask:
    own = _inner(value, _TASK_KEYS, "a task") if isinstance(value, dict) else {"task": value}
    task = own.get("task")
    if not isinstance(task, Task):
        task = (_typed(own, "task", str, "a name in quotes") or name or "").strip()
    if not task:
        raise InputError('An entry of tasks names no task. Add: task = "TASK"')
    shared, options = (_typed(table, "options", dict, "a table") or {} for table in (grid, own))
    table = {**grid, **own}
    data = _typed(table, "data", str, "a path in quotes")
    return GridTask(task, name, data, _count(table, "max_turns"), shared | options)


def _specs(table: Mapping[str, Any], key: str) -> list[Named]:
    specs = []
    for name, value in _flat(_axis(table, key)):
        if not isinstance(value, str) or not value.strip():
            raise InputError(f"Each entry of {key} is a text in quotes, and {value!r:.60} is not.")
        specs.append(Named(value.strip(), name))
    return specs


def _axis(table: Mapping[str, Any], key: str) -> list[tuple[str | None, object]]:
    """One value, a list of them, or a table that names them."""
    if key not in table:
        return []
    value = table[key]
    if value in ([], {}):
        raise InputError(f"{key} is empty. Give at least one, or leave the key out.")
    if isinstance(value, dict):
        require_placed(value, key, _KEYS)
        return list(value.items())
    return [(None, one) for one in (value if isinstance(value, list) else [value])]


def _flat(entries: Sequence[tuple[str | None, object]]) -> Iterator[tuple[str | None, object]]:
    """TOML takes the dot in a bare name like gpt-3.5 for a table within a table."""
    for name, value in entries:
        if name is not None and isinstance(value, dict) and value:
            yield from _flat([(f"{name}.{rest}", inner) for rest, inner in value.items()])
        else:
            yield name, value


def _budget(table: Mapping[str, Any]) -> Budget:
    given = _typed(table, "budget", dict, "a table with tokens or money") or {}
    limits = _inner(given, ("tokens", "money"), "budget")
    listed = _typed(table, "prices", dict, "a table of models") or {}
    require_placed(listed, "prices", _KEYS)
    prices = {}
    for model, price in _flat(list(listed.items())):
        if (
            not isinstance(price, list)
            or len(price) not in (2, 3)
            or not all(map(_is_number, price))
        ):
            raise InputError(
                f"The price of '{model}' must be like [2.5, 10]: for a million input tokens, "
                "and for a million output tokens. A third number may price cached input."
            )
        prices[str(model)] = tuple(map(float, price))
    if not _is_number(limits.get("money", 0)):
        raise InputError(f"money must be a number, not {limits['money']!r:.60}.")
    return Budget(_typed(limits, "tokens", int, "a whole number"), limits.get("money"), prices)


def _inner(table: Mapping[str, Any], valid: Sequence[str], name: str) -> dict[str, Any]:
    require_placed(table, name, set(_KEYS) - set(valid))
    return known_keys(table, valid, f"key of {name}")


def _count(table: Mapping[str, Any], key: str) -> int | None:
    count = _typed(table, key, int, "a whole number from 1 up")
    if count is not None and count < 1:
        raise InputError(f"{key} must be a whole number from 1 up, not {count}.")
    return count


def _typed(table: Mapping[str, Any], key: str, kind: type[T], wording: str) -> T | None:
    value = table.get(key)
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if value is not None and type(value) is not kind:
        raise InputError(f"{key} must be {wording}, not {value!r:.60}.")
    return value


def _is_number(value: object) -> bool:
    return type(value) in (int, float)
