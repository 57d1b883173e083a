"""Finding a task by name or path, and setting its options."""

import dataclasses
import importlib
import inspect
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_type_hints

from . import plugins
from .errors import InputError, unknown_name
from .scores import Metric
from .task import Task
from .world import World

BUILT_IN = {
    "mutualfriend": ".mutualfriend.task:MutualFriend",
    "casino": ".casino.task:Casino",
    "dealornodeal": ".dealornodeal.task:DealOrNoDeal",
    "meeting": ".meeting.task:Meeting",
    "house": ".house.task:House",
    "reviewers": ".reviewers.task:Reviewers",
    "persuasion": ".persuasion.task:Persuasion",
}
DEMO = "mutualfriend"


def task_names() -> list[str]:
    """The built-in tasks, then those of installed plug-ins."""
    return list(dict.fromkeys([*BUILT_IN, *sorted(plugins.installed("tasks"))]))


def load_task(task: str, options: Mapping[str, object] | None = None) -> Task[Any]:
    """A built-in task, a plug-in's, or the one in a `.py` file. Option values may be text."""
    kind = task_class(task)
    values = _typed(kind, options or {})
    with plugins.blamed_on(f"The task '{task}'"):
        loaded = kind(**values)
    require_declared(loaded)
    return loaded


def require_declared(task: Task[Any]) -> None:
    """Raises `InputError` if the task's settings or methods are not of the contract's shape."""
    name = getattr(task, "name", None)
    if not isinstance(name, str) or not name:
        raise InputError(f'{type(task).__name__} has no name. Add name = "..." to the class.')
    for setting, least in ("seats", 2), ("max_turns", 1), ("version", 0):
        value = getattr(task, setting)
        if not isinstance(value, int) or value < least:
            raise InputError(
                f"The task '{name}' has {setting} = {value!r}. Give a whole number from {least} up."
            )
    for setting in ("max_words", "max_moves") if isinstance(task, World) else ():
        value = getattr(task, setting)
        if value is not None and (not isinstance(value, int) or value < 1):
            raise InputError(
                f"The task '{name}' has {setting} = {value!r}. Give a whole number, or None."
            )
    if not isinstance(task.metrics, Sequence) or not all(
        isinstance(m, Metric) for m in task.metrics
    ):
        raise InputError(f"The metrics of the task '{name}' must be a list of Metric.")
    base = World if isinstance(task, World) else Task
    for hook, general in inspect.getmembers(base, inspect.isfunction):
        if hook.startswith("_") or getattr(getattr(task, hook), "__func__", None) is general:
            continue
        parameters = list(inspect.signature(general).parameters)
        try:
            inspect.signature(getattr(task, hook)).bind(*parameters[1:])
        except (TypeError, ValueError):
            raise InputError(
                f"In the task '{name}', `{hook}` must be the method "
                f"{hook}({', '.join(parameters)}). Write it so, or give yours another name."
            ) from None


def task_class(task: str) -> type[Task[Any]]:
    name = task.lower()
    found: object
    if name in BUILT_IN:
        module, _, attribute = BUILT_IN[name].partition(":")
        found = getattr(importlib.import_module(module, __package__), attribute)
    elif ".py:" in name:
        found = plugins.load_attribute(task)
    elif name.endswith(".py"):
        found = _only_task_in(task)
    elif point := plugins.installed("tasks").get(name):
        found = plugins.load_entry(point)
    else:
        error = unknown_name("task", task, task_names())
        beside = len(task) < 200 and Path(f"{task}.py").is_file()
        hint = f"For the file, write {task}.py." if beside else "Or give the path of a .py file."
        raise InputError(f"{error} {hint}")
    if not (inspect.isclass(found) and issubclass(found, Task)):
        raise InputError(f"'{task}' is not a subclass of minddial.environments.Task. Make it one.")
    if inspect.isabstract(found):
        missing = ", ".join(
            f"{hook}({', '.join(inspect.signature(getattr(found, hook)).parameters)})"
            for hook in sorted(found.__abstractmethods__)
        )
        raise InputError(f"The task '{task}' lacks these methods: {missing}. Add them.")
    if not isinstance(getattr(found, "name", None), str):
        raise InputError(f"The task '{task}' has no name. Add name = \"...\" to its class.")
    return found


def option_names(task: Task[Any] | type[Task[Any]]) -> list[str]:
    kind: object = task
    if not dataclasses.is_dataclass(kind):
        return []
    return [field.name for field in dataclasses.fields(kind) if field.init]


def _only_task_in(path: str) -> type[Task[Any]]:
    module = plugins.load_module(path)
    defined = [
        value
        for value in vars(module).values()
        if inspect.isclass(value) and issubclass(value, Task)
        if value.__module__ == module.__name__
    ]
    leaves = [one for one in defined if not any(one in other.__mro__[1:] for other in defined)]
    if not leaves:
        raise InputError(f"{path} defines no Task. `minddial task new NAME` writes one to copy.")
    if len(leaves) > 1:
        names = ", ".join(kind.__name__ for kind in leaves)
        raise InputError(f"{path} defines several tasks: {names}. Choose one as {path}:CLASS.")
    return leaves[0]


def _typed(kind: type[Task[Any]], options: Mapping[str, object]) -> dict[str, object]:
    if not options:
        return {}
    from pydantic import TypeAdapter, ValidationError

    names, hints = option_names(kind), get_type_hints(kind)
    values = {}
    for given, value in options.items():
        name = given if given in names else given.lower().replace("-", "_")
        if name not in names:
            raise unknown_name(f"option of {kind.name}", given, names)
        try:
            values[name] = TypeAdapter(hints[name]).validate_python(value)
        except ValidationError as error:
            problem = error.errors()[0]["msg"]
            raise InputError(f"The option {name} cannot be '{value}'. {problem}.") from None
    return values
