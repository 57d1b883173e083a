"""The settings of a model: how each is written, which back ends take it, and its range."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import JsonValue, TypeAdapter
from pydantic_core import from_json

from minddial.environments import InputError

from .protocol import Backend, ModelSpec

HIDDEN = "[hidden]"
VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)\}?")
SECRET_NAME = re.compile(
    r"(api|access|secret|private)[_-]?key|secret|password|credential|authorization|headers"
    r"|^(key|token)$|(auth|access|session|ad|api|hf|bearer|user|refresh|id)[_-]token$",
    re.IGNORECASE,
)
_LOGIN_IN_URL = re.compile(r'://[^/\s@"]+:[^/\s@"]+@')
_SET_PER_CALL = ("model", "messages", "n")
_BOOLEAN = TypeAdapter(bool)


def _object(text: str) -> str:
    if not isinstance(value := from_json(text, allow_inf_nan=False), dict):
        raise ValueError
    return json.dumps(value, ensure_ascii=False)


def _stop_sequences(text: str) -> str:
    stops = from_json(text) if text.startswith("[") else [text]
    if not stops or not all(isinstance(stop, str) and stop for stop in stops):
        raise ValueError
    return json.dumps(stops, ensure_ascii=False)


def _device_map(text: str) -> str:
    if text in ("auto", "balanced", "balanced_low_0", "sequential"):
        return json.dumps(text)
    return _object(text)


@dataclass(frozen=True)
class Setting:
    read: Callable[[str], object]
    form: str
    """Completes the sentence "It must be ..."."""
    backends: tuple[Backend, ...]
    changes_answers: bool = True
    """Such a setting is stored with a run, and is part of the cache key."""
    allows: Callable[[Any], bool] = lambda value: True

    @property
    def is_json(self) -> bool:
        return self.read in (_object, _stop_sequences, _device_map)


_SERVER: tuple[Backend, ...] = ("openai",)
_LOCAL: tuple[Backend, ...] = ("hf",)
_SAMPLED: tuple[Backend, ...] = ("openai", "hf")
_REMOTE: tuple[Backend, ...] = ("openai", "autogen")


def _positive(value: float) -> bool:
    return 0 < value < math.inf


MODEL_SETTINGS: Mapping[str, Setting] = {
    "temperature": Setting(
        float, "a number, 0 or more", _SAMPLED, allows=lambda value: 0 <= value < math.inf
    ),
    "top_p": Setting(
        float, "a number above 0 and at most 1", _SAMPLED, allows=lambda value: 0 < value <= 1
    ),
    "max_tokens": Setting(int, "a whole number, 1 or more", _SAMPLED, allows=_positive),
    "seed": Setting(int, "a whole number", _SAMPLED),
    "system_role": Setting(_BOOLEAN.validate_python, "true or false", (*_SAMPLED, "autogen")),
    "base_url": Setting(str, "a URL", _SERVER),
    "api_key_env": Setting(str, "a variable's name", _SERVER, False),
    "headers": Setting(_object, 'a JSON object, like {"api-key": "$MY_KEY"}', _SERVER, False),
    "reasoning_effort": Setting(str.lower, "a word", _SERVER),
    "stop": Setting(_stop_sequences, 'a text, or a JSON list like ["END", "\\n"]', _SERVER),
    "extra_body": Setting(_object, 'a JSON object, like {"top_k": 20}', _SERVER),
    "stream": Setting(_BOOLEAN.validate_python, "true or false", _SERVER, False),
    "timeout": Setting(float, "a number of seconds above 0", _REMOTE, False, _positive),
    "retries": Setting(int, "a whole number, 0 or more", _REMOTE, False, lambda value: value >= 0),
    "requests_per_minute": Setting(float, "a number above 0", _REMOTE, False, _positive),
    "device": Setting(str, "a device", _LOCAL, False),
    "device_map": Setting(
        _device_map, "auto, balanced, balanced_low_0, sequential or a JSON object", _LOCAL, False
    ),
    "dtype": Setting(str, "a type of number", _LOCAL),
    "revision": Setting(str, "a branch, a tag or a commit", _LOCAL),
    "thinking": Setting(_BOOLEAN.validate_python, "true or false", _LOCAL),
    "quantization_config": Setting(_object, 'a JSON object, like {"load_in_4bit": true}', _LOCAL),
}


def read_setting(name: str, text: str) -> object:
    """Returns the value that a seat spec's text gives a setting, or raises `InputError`."""
    setting = MODEL_SETTINGS[name]
    try:
        value = setting.read(text)
    except ValueError:
        # Broken JSON is not repeated, since it may hold a key.
        given = "" if setting.is_json else f", not '{text}'"
        raise InputError(f"{name} must be {setting.form}{given}.") from None
    if name == "extra_body":
        _check_extra_body(json.loads(str(value)))
    return value


def check_settings(spec: ModelSpec) -> None:
    """Raises `InputError` for a setting that is out of range, or is for another back end."""
    for name, setting in MODEL_SETTINGS.items():
        value = getattr(spec, name)
        if value is not None and spec.backend not in setting.backends:
            raise InputError(f"{name}= is not a setting of {spec.backend}: models. Leave it out.")
        if value is not None and not setting.allows(value):
            raise InputError(f"{name}={value} is out of range. It must be {setting.form}.")


def answer_settings(spec: ModelSpec) -> dict[str, JsonValue]:
    """Returns those of a spec's settings that are given and can change an answer."""
    return {
        name: json.loads(value) if setting.is_json else value
        for name, setting in MODEL_SETTINGS.items()
        if setting.changes_answers and (value := getattr(spec, name)) is not None
    }


def public_headers(text: str) -> str:
    """Returns `headers=` as it may be stored. Only values that name a variable are kept."""
    safe = re.compile(rf"((Bearer|Basic|Token) )?{VARIABLE.pattern}")
    return json.dumps(
        {
            name: value if safe.fullmatch(str(value)) else HIDDEN
            for name, value in json.loads(text).items()
        }
    )


def secrets_in(value: object, is_secret: bool = False) -> Iterator[str]:
    """Yields the texts in JSON-like data that stand under a name such as `api_key`."""
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from secrets_in(inner, is_secret or bool(SECRET_NAME.search(str(name))))
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from secrets_in(inner, is_secret)
    elif isinstance(value, str) and value and (is_secret or value.startswith("sk-")):
        yield value


def _check_extra_body(body: Mapping[str, object]) -> None:
    if any(secrets_in(body)) or _LOGIN_IN_URL.search(json.dumps(body)):
        raise InputError(
            "extra_body is stored with the run, so it cannot hold a key. Name the key's variable "
            'with api_key_env=, or send it in a header: headers={"api-key": "$MY_KEY"}.'
        )
    for name in body:
        if name in _SET_PER_CALL:
            raise InputError(f"extra_body cannot set '{name}', which MindDial sets. Leave it out.")
        if name in ("temperature", "top_p", "max_tokens", "stream"):
            raise InputError(f"Write {name}= in the seat spec itself, and not in extra_body.")
