"""Scenarios to plain JSON values and back, for any task."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any, get_type_hints

from pydantic import JsonValue, TypeAdapter

from .corpus import ScenarioT
from .task import Task

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def dump_scenario(task: Task[ScenarioT], scenario: ScenarioT) -> JsonValue:
    dumped: JsonValue = _adapter(_declared(type(task)) or type(scenario)).dump_python(
        scenario, mode="json"
    )
    return dumped


def load_scenario(task: Task[ScenarioT], data: JsonValue) -> ScenarioT:
    kind = _declared(type(task)) or type(task.generate(Random(0)))
    scenario: ScenarioT = _adapter(kind).validate_python(data)
    return scenario


@cache
def _declared(task: type[Task[Any]]) -> Any:
    """The scenario type that the task's generator is annotated with, if it is."""
    return get_type_hints(task.generate).get("return")
