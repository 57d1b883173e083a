"""Minds, speakers and agents that are given from Python as objects, classes or functions.

Each gets a name like `object:MyMind`, so that it can stand in a seat spec like any other.
"""

import hashlib
import inspect
import json
import pickle
import re
import secrets
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, Literal

from autogen_agentchat.base import ChatAgent
from autogen_core.models import ChatCompletionClient

from minddial.environments import InputError, Task, View
from minddial.environments.contract import brief

from .models.clients import register
from .plugged import source_fingerprint
from .specs import SeatSpec
from .turn import Mind, Speaker

PREFIX = "object:"
UNKNOWABLE = "unknowable-"
"""Begins the fingerprint of something that a later call could not recognise."""

AnyMind = str | Mind | ChatCompletionClient | Callable[..., object]
AnySeat = AnyMind | Speaker | ChatAgent | Mapping[str, object]
_METHODS = {"mind": "believe", "speaker": "speak"}


@dataclass(frozen=True)
class PlayerObject:
    given: Any
    fingerprint: str

    def __call__(self, context: Task[Any] | View) -> object:
        """A new one for one seat of one game, since a shared one could carry secrets across."""
        if not _is_factory(self.given):
            return deepcopy(self.given)
        parameters = _parameters(self.given)
        if not parameters:
            return self.given()
        if isinstance(context, View) and parameters[0] == "name":
            return self.given(context.name)
        first = inspect.signature(self.given).parameters[parameters[0]]
        by_name = first.kind is first.KEYWORD_ONLY
        return self.given(**{first.name: context}) if by_name else self.given(context)


class PlayerObjects:
    """The objects of one call, by the names that stand for them in seat specs."""

    def __init__(self) -> None:
        self._named: dict[str, PlayerObject] = {}

    def find(self, name: str) -> PlayerObject:
        if name not in self._named:
            raise InputError(
                f"'{name}' was given to Python as an object, so only that call could seat it. "
                "To use it again by name, define it in a file and write FILE.py:NAME."
            )
        return self._named[name]

    def seat_spec(self, seat: object) -> str:
        """The spec of a seat. A mind by itself gets the planner for its speaker."""
        if isinstance(seat, str):
            return seat
        if isinstance(seat, Mapping):
            keys = {str(key): value for key, value in seat.items() if value is not None}
        else:
            made = _unwrapped(seat)
            keys = {role: seat for role, method in _METHODS.items() if hasattr(made, method)}
            keys = keys or {"speaker": seat}
        spec = SeatSpec.parse(self._name(keys.pop("speaker", "planner"), "speaker"))
        written = dict(spec.keys)
        if "mind" in keys:
            mind = SeatSpec.parse(self.mind_spec(keys.pop("mind")))
            written["mind"] = mind.speaker
            written |= {f"mind.{key}": value for key, value in mind.keys.items()}
        written |= {key: _text(key, value) for key, value in keys.items()}
        return SeatSpec(spec.speaker, written).text()

    def mind_spec(self, mind: object) -> str:
        return self._name(mind, "mind")

    def _name(self, given: object, role: Literal["mind", "speaker"]) -> str:
        if isinstance(given, str):
            return given
        if isinstance(given, ChatCompletionClient):
            return register(given)
        is_agent = role == "speaker" and _is_agent(given)
        if not (is_agent or hasattr(given, _METHODS[role]) or _is_function(given)):
            kinds = "an object with a method believe(turn, level)"
            if role == "speaker":
                kinds = "an object with a method speak(turn, beliefs), an AgentChat agent"
            raise InputError(
                f"{brief(given)} is not a {role}. Give a spec in quotes, {kinds}, or a class or "
                "function that makes one."
            )
        name = next((name for name, one in self._named.items() if one.given is given), None)
        if name is None:
            own = getattr(_unwrapped(given), "__name__", type(given).__name__)
            stem = PREFIX + re.sub(r"\W", "", own)
            names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            name = next(name for name in names if name not in self._named)
            _require_makeable(own, given)
            self._named[name] = PlayerObject(given, _fingerprint(given))
        return f"py:{name}" if is_agent else name


def _unwrapped(given: object) -> object:
    """The class or function within a `functools.partial`."""
    return given.func if isinstance(given, partial) else given


def _is_function(given: object) -> bool:
    is_player = any(hasattr(given, name) for name in (*_METHODS.values(), "on_messages"))
    return callable(given) and not inspect.isclass(given) and not is_player


def _is_factory(given: object) -> bool:
    return inspect.isclass(given) or _is_function(given)


def _is_agent(given: object) -> bool:
    """A function makes an agent if it asks for the seat's view, as a `py:` factory does."""
    if _is_function(made := _unwrapped(given)):
        return _parameters(given)[:1] == ["view"]
    return hasattr(made, "on_messages") and not hasattr(made, "speak")


def _parameters(factory: Any) -> list[str]:
    """The parameters that we fill in: those without a default, and a first `task` or `view`."""
    return [
        name
        for place, (name, one) in enumerate(inspect.signature(factory).parameters.items())
        if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
        if one.default is one.empty or (place == 0 and name in ("task", "view"))
    ]


def _require_makeable(name: str, given: object) -> None:
    if _is_factory(given):
        if len(parameters := _parameters(given)) > 1:
            raise InputError(
                f"{name} needs the arguments {', '.join(parameters)}, and can be given only the "
                "task, or for an agent the view. Pass an object, or a function that makes one."
            )
        return
    try:
        deepcopy(given)
    except Exception as error:
        raise InputError(
            f"Each seat of each game gets a copy of the {name} object, and it cannot be copied "
            f"({error}). Pass its class, or a function that makes a new one."
        ) from None


def _fingerprint(given: object) -> str:
    """It covers the file that defines the thing, and an object's state."""
    made = _unwrapped(given)
    is_code = inspect.isroutine(made) or inspect.isclass(made)
    code = source_fingerprint(made if is_code else type(made))
    try:
        # This fails for a lambda or a local class, whose behaviour its file does not settle.
        state = pickle.dumps(given)
    except Exception:
        code = None
    if code is None:
        return UNKNOWABLE + secrets.token_hex(8)
    return hashlib.sha256(code.encode() + state).hexdigest()[:16]


def _text(key: str, value: object) -> str:
    if isinstance(value, ChatCompletionClient):
        return register(value)
    if isinstance(value, str) and key.rpartition(".")[2] == "stop":
        value = [value]  # In a spec, a text like [END] would be read as a list.
    try:
        return json.dumps(value) if isinstance(value, Mapping | list | tuple | bool) else str(value)
    except TypeError as error:
        raise InputError(f"The seat's setting '{key}' cannot be stored ({error}).") from None
