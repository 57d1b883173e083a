"""Seat specs: `SPEAKER[,key=value…]`."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import get_args

from minddial.environments import InputError, Level
from minddial.environments.errors import unknown_name

from .models.protocol import Backend, ModelSpec
from .models.settings import MODEL_SETTINGS, public_headers, read_setting

__all__ = ["BACKENDS", "MODEL_SETTINGS", "ROLES", "SeatSpec"]

BACKENDS = get_args(Backend)
ROLES = ("mind", "voice", "reader")
_KEYS = (*ROLES, "level", "prompts", "calls", "layout", *MODEL_SETTINGS)
# These belong to one provider, and must not follow a role to a server of its own.
_CREDENTIALS = ("api_key_env", "headers")
_KEY_AND_EQUALS = re.compile(r"([^,=]*)(=?)\s*")


@dataclass(frozen=True)
class SeatSpec:
    """Who plays a seat, and with which settings.

    A value may be JSON where its setting takes JSON. Any other value that holds a comma goes in
    double quotes, as a JSON string.

    Example:
        SeatSpec.parse('openai:qwen3,level=first,extra_body={"top_k": 20, "min_p": 0}')
    """

    speaker: str
    keys: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "SeatSpec":
        speaker, rest = _first_value("the speaker", text.lstrip())
        if not speaker or "=" in speaker:
            raise InputError("A seat spec starts with its speaker, like planner,level=first.")
        keys: dict[str, str] = {}
        for key, value in _pairs(rest):
            if key.rpartition(".")[2] in ("api_key", "key", "token") or key.startswith("sk_"):
                raise InputError(
                    "A seat spec is stored, so it cannot hold a key. Put the key in "
                    "OPENAI_API_KEY, or name another variable with api_key_env=."
                )
            role, _, setting = key.rpartition(".")
            if role in ROLES and setting not in MODEL_SETTINGS:
                raise unknown_name(f"setting of the {role}:", setting, MODEL_SETTINGS)
            if role not in ROLES and key not in _KEYS:
                raise unknown_name("key in a seat spec:", key, _KEYS)
            if not value:
                raise InputError(f"'{key}' has no value in the seat spec. Write {key}=VALUE.")
            if key in keys:
                raise InputError(f"'{key}' is given twice in the seat spec. Keep one.")
            if _takes_json(key):
                read_setting(setting, value)  # Nothing that is wrong or secret gets any further.
            keys[key] = _named(value) if key in ROLES else value
        return cls(_named(speaker), keys)

    def text(self) -> str:
        """Returns the spec as `parse` reads it, with any credentials. Do not store or show it."""
        pairs = (
            f"{key}={value if _takes_json(key) and value[0] in '[{' else _quoted(value)}"
            for key, value in self.keys.items()
        )
        return ",".join([_quoted(self.speaker), *pairs])

    def __str__(self) -> str:
        """Returns the spec as it may be stored and shown, with no secret in a URL or header."""
        return SeatSpec(self.speaker, {k: _public(k, v) for k, v in self.keys.items()}).text()

    @property
    def level(self) -> Level | None:
        if "level" not in self.keys:
            return None
        if self.keys["level"].lower() not in tuple(Level):
            raise unknown_name("level", self.keys["level"], Level)
        return Level(self.keys["level"].lower())

    def model(self, role: str, name: str) -> ModelSpec | None:
        """The model that `name` stands for in a role, or None if it names no model.

        A plain setting holds for every model of the seat that takes it, and one like
        `mind.temperature` for that role alone.
        """
        backend, colon, model = name.partition(":")
        if backend not in BACKENDS:
            return None
        if not colon or not model:
            raise InputError(f"'{name}' names no model. Write it as {backend}:MODEL.")
        texts = {
            setting: self.keys[setting]
            for setting in MODEL_SETTINGS
            if setting in self.keys and backend in MODEL_SETTINGS[setting].backends
        }
        own = {s: self.keys[f"{role}.{s}"] for s in MODEL_SETTINGS if f"{role}.{s}" in self.keys}
        if "base_url" in own:
            texts = {name: text for name, text in texts.items() if name not in _CREDENTIALS}
        settings = {name: read_setting(name, text) for name, text in (texts | own).items()}
        if backend == "autogen":
            from .models.clients import load_client

            loaded = load_client(model)
            settings |= {"client": model, "client_digest": loaded.digest}
            model = loaded.name
        return ModelSpec(backend, model, **settings)  # type: ignore[arg-type]

    def require_used(self, models: Mapping[str, ModelSpec]) -> None:
        """Refuses a model setting that no model of the seat would take, by role."""
        for key in self.keys:
            role, _, setting = key.rpartition(".")
            if setting not in MODEL_SETTINGS:
                continue
            takers = [model for name, model in models.items() if role in ("", name)]
            backends = MODEL_SETTINGS[setting].backends
            if not any(model.backend in backends for model in takers):
                kind = f"an {': or '.join(backends)}: model"
                where = f" as its {role}" if role else ""
                raise InputError(
                    f"{key}= would do nothing: '{self.speaker}' does not have {kind}{where}. "
                    "Leave it out."
                )


def _named(name: str) -> str:
    """Kinds are in lower case, and what follows them is kept as it is."""
    kind, colon, rest = name.partition(":")
    return name if ".py" in kind.lower() or len(kind) == 1 else kind.lower() + colon + rest


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    while text := text.lstrip(", \t\r\n"):
        start = _KEY_AND_EQUALS.match(text)
        assert start is not None
        key = start[1].strip().lower().replace("-", "_")
        value, text = _first_value(key, text[start.end() :])
        yield key, value


def _first_value(key: str, text: str) -> tuple[str, str]:
    """Splits the text after `key=` into the key's value and the rest of the spec."""
    if not text.startswith(('"', "[", "{") if _takes_json(key) else '"'):
        value, _, rest = text.partition(",")
        return value.strip(), rest
    try:
        decoded, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        decoded, end = None, 0
    if not end or text[end:].lstrip()[:1] not in ("", ","):
        raise InputError(
            f"The value of {key[:40]} in the seat spec is not valid JSON. Close every bracket, use "
            "double quotes within it, and in a shell put the whole spec in single quotes."
        )
    if not isinstance(decoded, str):
        return text[:end], text[end:]
    is_stop = decoded and key.rpartition(".")[2] == "stop"
    return f"[{text[:end]}]" if is_stop else decoded, text[end:]


def _takes_json(key: str) -> bool:
    setting = MODEL_SETTINGS.get(key.rpartition(".")[2])
    return setting is not None and setting.is_json


def _quoted(value: str) -> str:
    is_plain = "," not in value and not value.startswith('"') and value == value.strip()
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def _public(key: str, value: str) -> str:
    if key.endswith("headers"):
        return public_headers(value)
    return re.sub(r"(?<=//).*@|[?#].*", "", value) if "url" in key else value
