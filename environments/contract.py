"""Catches a hook that returns the wrong kind of thing, before it can spoil a game or a score."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from .errors import InputError
from .moves import ActionForm
from .slots import Slot
from .solutions import Solutions
from .table import Table

T = TypeVar("T")

_COMMAND = re.compile(r"[A-Za-z][\w-]*")
_TAKEN = ("help", "pass", "quit", "wait")
"""People and models have these in every task."""


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 200 else f"{text[:200]}…"


def returned(hook: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise _breach(hook, value, "text" if kind is str else f"a {kind.__name__}")
    return value


def reason(hook: str, value: object) -> str | None:
    """The text that a hook gives when it has something to say. Anything false is nothing."""
    if value and not isinstance(value, str):
        raise _breach(hook, value, "text, or None")
    return str(value) if value else None


def slots(value: object) -> tuple[Slot, ...]:
    listed = _list_of("slots", value, Slot)
    _require_named(listed, "slots")
    return listed


def actions(value: object, table: Table) -> tuple[ActionForm, ...]:
    forms = _list_of("actions", value, ActionForm)
    for form in forms:
        if not _COMMAND.fullmatch(str(form.name)) or form.name.lower() in _TAKEN:
            raise InputError(
                f"An action cannot be called {brief(form.name)}, since people type it as a "
                f"command. Use one word, other than {', '.join(_TAKEN)}."
            )
        if not isinstance(form.help, str) or not all(isinstance(s, Slot) for s in form.slots):
            raise InputError(
                f"The action '{form.name}' is declared wrongly. "
                f'Write ActionForm("{form.name}", "what it does", [Slot(…), …]).'
            )
        if any(len(row) != len(form.slots) for row in form.rows):
            raise InputError(f"Each row of the action '{form.name}' needs one value for each slot.")
        _require_named(form.slots, f"slots of the action '{form.name}'")
    _require_named(forms, "actions")
    return tuple(
        replace(form, from_table=False) if form.rows and {*form.rows} != {*table.rows} else form
        for form in forms
    )


def solution(value: object) -> dict[str, str] | None:
    """Values become text, as a slot's do: a belief in "7" must match a solution of 7."""
    if value is None:
        return None
    if not isinstance(value, Mapping):
        wanted = "a dict from each slot's name to its value, or Solutions for several"
        raise _breach("solution", value, wanted)
    return {name: str(part) for name, part in value.items()}


def solutions(value: object) -> tuple[dict[str, str], ...]:
    """Every answer that counts as right, the first one first. It is empty if none is declared."""
    if isinstance(value, Solutions):
        return value.answers
    only = solution(value)
    return () if only is None else (only,)


def _list_of(hook: str, value: object, kind: type[T]) -> tuple[T, ...]:
    items = tuple(value) if isinstance(value, Iterable) else (None,)
    fitting = [item for item in items if isinstance(item, kind)]
    if len(fitting) < len(items):
        raise _breach(hook, value, f"a list of {kind.__name__}")
    return tuple(fitting)


def _require_named(parts: Iterable[Slot | ActionForm], what: str) -> None:
    seen = set()
    for part in parts:
        if not isinstance(name := part.name, str) or not name:
            raise InputError(f"One of the {what} is called {brief(name)}. Name it with text.")
        if name in seen:
            raise InputError(f"Two {what} are called '{name}'. Rename one.")
        seen.add(name)


def _breach(hook: str, value: object, wanted: str) -> InputError:
    return InputError(f"The task's {hook}() returned {brief(value)}. It must return {wanted}.")
