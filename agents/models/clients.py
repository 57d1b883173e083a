"""Finding the AutoGen client that a seat names: a component file, a factory or an object."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from autogen_core.models import ChatCompletionClient
from pydantic import SecretStr, ValidationError

from minddial.environments import InputError, plugins
from minddial.environments.files import read_json

from .settings import HIDDEN, SECRET_NAME, secrets_in

_NOT_IN_ANSWERS = ("timeout", "max_retries")
_registered: dict[str, "LoadedClient"] = {}


@dataclass(frozen=True)
class LoadedClient:
    client: ChatCompletionClient
    name: str
    """The model's name, under which it is recorded and priced."""
    digest: str
    """A hash of the client's configuration, without secrets."""
    config: Mapping[str, Any]
    origin: str
    """What tells this client from others if it cannot give its configuration."""
    is_ours: bool
    """We made this client, and so we close it."""

    def secrets(self) -> tuple[str, ...]:
        """Returns what must be hidden in the client's messages. It may read keys by itself."""
        found = {*secrets_in(self.config), *filter(lambda s: len(s) >= 8, secrets_in(os.environ))}
        return tuple(sorted(found, key=lambda secret: (-len(secret), secret)))


def register(client: ChatCompletionClient) -> str:
    """Makes a client object usable as a seat's model, within this process.

    Args:
        client: Any AutoGen model client. It stays yours to close.

    Returns:
        A name like `autogen:gpt-4o-3fa2c19b`, which works wherever `openai:MODEL` does.

    Example:
        play("casino", agent=f"{register(client)},level=first")
    """
    if not isinstance(client, ChatCompletionClient):
        raise InputError(f"A {type(client).__name__} is not an AutoGen ChatCompletionClient.")
    known = (old for old in _registered.values() if old.client is client)
    # Nothing tells two clients with no configuration apart, so they share no cached reply.
    loaded = _describe(client, next((old.origin for old in known), uuid4().hex), is_ours=False)
    name = re.sub(r"[^\w.-]+", "-", f"{loaded.name}-{loaded.digest[:8]}")
    _registered[name] = loaded
    return f"autogen:{name}"


def load_client(source: str) -> LoadedClient:
    """Returns the client of `autogen:SOURCE`, or raises `InputError`. It uses no network."""
    if source in _registered:
        return _registered[source]
    if source.lower().endswith(".json"):
        return _from_file(Path(source).expanduser())
    if ":" not in source:
        raise InputError(
            f"autogen:{source} names no client. Write autogen:FILE.json for a component file, or "
            "autogen:FILE.py:FACTORY. A client object works only in the process that was given it."
        )
    factory = plugins.load_attribute(source)
    try:
        client = factory() if callable(factory) else factory
    except Exception as error:
        raise _cannot_load(source, error, {}) from None
    if not isinstance(client, ChatCompletionClient):
        raise InputError(
            f"autogen:{source} gave a {type(client).__name__}. It must give an AutoGen "
            "ChatCompletionClient."
        )
    # A module's name changes with the content of a plug-in file.
    origin = f"{getattr(factory, '__module__', '')}:{source.rpartition(':')[2]}"
    return _describe(client, origin, is_ours=False)


def _from_file(path: Path) -> LoadedClient:
    component = read_json(path)
    if not isinstance(component, dict) or not isinstance(component.get("config"), dict):
        raise InputError(
            f'{path} is not an AutoGen component file. It needs "provider" and "config", as '
            "client.dump_component() writes them."
        )
    try:
        client = ChatCompletionClient.load_component(component)
    except Exception as error:
        raise _cannot_load(str(path), error, component) from None
    return _describe(client, "", is_ours=True, config=component["config"])


def _describe(
    client: ChatCompletionClient,
    origin: str,
    is_ours: bool,
    config: Mapping[str, Any] | None = None,
) -> LoadedClient:
    try:
        config = config or client.dump_component().config
    except Exception:  # A client need not be a component, and AutoGen refuses in several ways.
        config = {}
    config = json.loads(json.dumps(config, default=_as_text))
    kind = type(client).__name__
    public = json.dumps([kind, _without_secrets(config) or origin], sort_keys=True)
    digest = hashlib.sha256(public.encode()).hexdigest()[:16]
    return LoadedClient(client, str(config.get("model") or kind), digest, config, origin, is_ours)


def _as_text(value: object) -> str:
    return value.get_secret_value() if isinstance(value, SecretStr) else type(value).__name__


def _without_secrets(value: object) -> object:
    if not isinstance(value, dict):
        return value
    return {
        name: _without_secrets(inner)
        for name, inner in value.items()
        if not SECRET_NAME.search(name) and name not in _NOT_IN_ANSWERS
    }


def _cannot_load(source: str, error: Exception, config: Mapping[str, Any]) -> InputError:
    cause = plugins.describe_fault(error)
    if isinstance(error, ValidationError):  # Its own message repeats the input, keys and all.
        cause = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
    for secret in secrets_in([config, dict(os.environ)]):
        cause = cause.replace(secret, HIDDEN) if len(secret) >= 8 else cause
    return InputError(f"The AutoGen client {source} failed to load. {cause}")
