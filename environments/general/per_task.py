"""Work that depends on a task's public rules alone is done once for each task."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar

from ..task import Task

T = TypeVar("T")
_MOST_TASKS = 32


def per_task(function: Callable[[Task[Any]], T]) -> Callable[[Task[Any]], T]:
    """Caches a function of a task. Objects of one class with the same options count as one task."""
    results: dict[Hashable, T] = {}

    @wraps(function)
    def cached(task: Task[Any]) -> T:
        names = getattr(task, "__dataclass_fields__", None) or vars(task)
        key = type(task), repr([getattr(task, name) for name in names])
        if key not in results:
            if len(results) >= _MOST_TASKS:
                results.clear()
            results[key] = function(task)
        return results[key]

    return cached
