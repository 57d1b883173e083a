"""Seat specs: `SPEAKER[,key=value…]`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from minddial.environments import InputError, Level
from minddial.environments.errors import unknown_name

from .models.protocol import ModelSpec

BACKENDS = ("openai", "hf")
MODEL_SETTINGS: Mapping[str, Callable[[str], object]] = {
    "temperature": float,
    "top_p": float,
    "max_tokens": int,
    "base_url": str,
    "api_key_env": str,
    "timeout": float,
    "retries": int,
    "device": str,
    "dtype": str,
}
_ONLY_FOR = dict.fromkeys(("base_url", "api_key_env", "timeout", "retries"), "openai") | {
    "device": "hf",
    "dtype": "hf",
}
_ROLES = ("mind", "voice")
_KEYS = (
    *("mind", "level", "voice", "prompts", "calls", "layout", *MODEL_SETTINGS),
    *(f"{role}.{setting}" for role in _ROLES for setting in MODEL_SETTINGS),
)


@dataclass(frozen=True)
class SeatSpec:
    speaker: str
    keys: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "SeatSpec":
        speaker, *pairs = (part.strip() for part in text.split(","))
        if not speaker or "=" in speaker:
            raise InputError("A seat spec starts with its speaker, like planner,level=first.")
        keys: dict[str, str] = {}
        for pair in filter(None, pairs):
            key, _, value = (part.strip() for part in pair.partition("="))
            key = key.lower().replace("-", "_")
            if key.rpartition(".")[2] in ("api_key", "key", "token") or key.startswith("sk_"):
                raise InputError(
                    "A seat spec is stored, so it cannot hold a key. Put the key in "
                    "OPENAI_API_KEY, or name another variable with api_key_env=."
                )
            if key not in _KEYS:
                raise unknown_name("key in a seat spec:", key, _KEYS)
            if not value:
                raise InputError(f"'{key}' has no value in the seat spec. Write {key}=VALUE.")
            if key in keys:
                raise InputError(f"'{key}' is given twice in the seat spec. Keep one.")
            keys[key] = _named(value) if key in _ROLES else value
        return cls(_named(speaker), keys)

    def __str__(self) -> str:
        """The spec as it may be stored and shown: addresses lose their credentials."""
        pairs = (
            f"{key}={re.sub(r'(?<=//).*@|[?#].*', '', value) if 'url' in key else value}"
            for key, value in self.keys.items()
        )
        return ",".join([self.speaker, *pairs])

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
            if setting in self.keys and _ONLY_FOR.get(setting, backend) == backend
        }
        own = {s: self.keys[f"{role}.{s}"] for s in MODEL_SETTINGS if f"{role}.{s}" in self.keys}
        if "base_url" in own:
            texts.pop("api_key_env", None)  # One server's key must not go to another.
        settings = {name: _typed(name, text) for name, text in (texts | own).items()}
        return ModelSpec(backend, model, **settings)  # type: ignore[arg-type]

    def require_used(self, models: Mapping[str, ModelSpec]) -> None:
        """Refuses a model setting that no model of the seat would take, by role."""
        for key in self.keys:
            role, _, setting = key.rpartition(".")
            if setting not in MODEL_SETTINGS:
                continue
            takers = [model for name, model in models.items() if role in ("", name)]
            if not any(_ONLY_FOR.get(setting, m.backend) == m.backend for m in takers):
                kind = f"an {_ONLY_FOR[setting]}: model" if setting in _ONLY_FOR else "a model"
                where = f" as its {role}" if role else ""
                raise InputError(
                    f"{key}= would do nothing: '{self.speaker}' does not have {kind}{where}. "
                    "Leave it out."
                )


def _named(name: str) -> str:
    """Kinds are in lower case, and what follows them is kept as it is."""
    kind, colon, rest = name.partition(":")
    return name if ".py" in kind.lower() or len(kind) == 1 else kind.lower() + colon + rest


def _typed(setting: str, text: str) -> object:
    try:
        return MODEL_SETTINGS[setting](text)
    except ValueError:
        whole = "whole " if MODEL_SETTINGS[setting] is int else ""
        raise InputError(f"{setting} must be a {whole}number, not '{text}'.") from None
