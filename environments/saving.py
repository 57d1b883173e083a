"""Scenarios to plain JSON values and back, for any task."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any, ForwardRef, TypeVar, get_args, get_origin, get_type_hints

from pydantic import JsonValue, PydanticUserError, TypeAdapter
from pydantic_core import PydanticSerializationError

from .contract import brief
from .corpus import ScenarioT
from .errors import InputError
from .task import Task
from .world import World

_BASES = (Task, World)
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def dump_scenario(task: Task[ScenarioT], scenario: ScenarioT) -> JsonValue:
    try:
        adapter = _adapter(_declared(type(task)) or type(scenario))
        dumped: JsonValue = adapter.dump_python(scenario, mode="json", warnings=False)
    except (PydanticUserError, PydanticSerializationError, NameError) as error:
        raise InputError(
            f"The scenario {brief(scenario)} cannot be saved. Make it a frozen dataclass of "
            "tuples, strings and numbers, at the top level of its file."
        ) from error
    return dumped


def load_scenario(task: Task[ScenarioT], data: JsonValue) -> ScenarioT:
    kind = _declared(type(task)) or type(task.generate(Random(0)))
    scenario: ScenarioT = _adapter(kind).validate_python(data)
    return scenario


@cache
def _declared(task: type[Task[Any]]) -> Any:
    """The scenario's type, from `generate(…) -> Scenario` or else `Task[Scenario]`."""
    bases = [base for base in getattr(task, "__orig_bases__", ()) if get_origin(base) in _BASES]
    named = [k for base in bases for k in get_args(base) if not isinstance(k, TypeVar | ForwardRef)]
    return get_type_hints(task.generate).get("return") or next(iter(named), None)
