"""A run's models, behind one limit on concurrency, one cache and one budget."""

import math
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from minddial.environments import InputError

from .budget import Budget, Spent
from .cache import ResponseCache, cache_key
from .gate import Gate
from .protocol import Listener, Model, ModelSpec, Reply, Request, StopRun
from .remote.endpoint import Endpoint, find_endpoint, public_address
from .remote.model import RemoteModel, wait_scale

if TYPE_CHECKING:
    from .remote.server import Server

__all__ = ["Budget", "ModelPool", "Spent", "check", "resolved"]

_SETTINGS_OF_OTHER_BACKEND = {
    "openai": ("device", "dtype"),
    "hf": ("base_url", "api_key_env", "timeout", "retries"),
}
_RANGES: dict[str, tuple[Callable[[float], bool], str]] = {
    "temperature": (lambda value: 0 <= value < math.inf, "0 or more"),
    "top_p": (lambda value: 0 < value <= 1, "above 0 and at most 1"),
    "max_tokens": (lambda value: value >= 1, "1 or more"),
    "timeout": (lambda value: 0 < value < math.inf, "a number of seconds above 0"),
    "retries": (lambda value: value >= 0, "0 or more"),
}


def check(spec: ModelSpec) -> None:
    """Raises `InputError` for all that is wrong with a spec and can be told with no network."""
    if not spec.name.strip():
        raise InputError(f"The model has no name. Write it as {spec.backend}:MODEL.")
    for name in _SETTINGS_OF_OTHER_BACKEND[spec.backend]:
        if getattr(spec, name) is not None:
            raise InputError(f"{name}= is not a setting of {spec.backend}: models. Leave it out.")
    for name, (allows, wording) in _RANGES.items():
        value = getattr(spec, name)
        if value is not None and not allows(value):
            raise InputError(f"{name}={value} is out of range. It must be {wording}.")
    if spec.backend == "hf":
        from . import local

        local.check(spec)
    else:
        find_endpoint(spec)
        wait_scale()


def resolved(spec: ModelSpec) -> ModelSpec:
    """The spec as it may be stored: with the server that it means now, and no credentials.

    Hand the pool the original, if its own `base_url` holds credentials.
    """
    return replace(spec, base_url=public_address(spec)) if spec.backend == "openai" else spec


class ModelPool:
    """Use it within one event loop."""

    def __init__(
        self, concurrency: int = 8, cache: Path | None = None, budget: Budget | None = None
    ) -> None:
        if concurrency < 1:
            raise InputError(f"The concurrency is {concurrency}. It must be 1 or more.")
        self._gate = Gate(concurrency, budget or Budget())
        self._cache = None if cache is None else ResponseCache(cache)
        self._models: dict[ModelSpec, _PooledModel] = {}
        self._servers: dict[Endpoint, Server] = {}

    @property
    def spent(self) -> Spent:
        """The calls, tokens and money so far."""
        return self._gate.spent

    @property
    def in_flight(self) -> int:
        """The calls that a model is working on now."""
        return self._gate.in_flight

    def model(self, spec: ModelSpec) -> Model:
        """The spec's shared model. Nothing is loaded until a call misses the cache."""
        if spec not in self._models:
            self._gate.budget.require_price(spec.name)
            self._models[spec] = _PooledModel(spec, self._gate, self._cache, self._server)
        return self._models[spec]

    def hosted(self, spec: ModelSpec, model: Model) -> Model:
        """A local model that another process holds, behind this pool's cache and limits."""
        self._gate.budget.require_price(spec.name)
        return _PooledModel(spec, self._gate, self._cache, self._server, model)

    def try_again(self) -> None:
        """Lets calls out after a `StopRun`, for a server that outlives what stopped them."""
        self._gate.closed_because = None
        for model in self._models.values():
            model.forget_stop()

    async def __aenter__(self) -> "ModelPool":
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def close(self) -> None:
        servers, self._servers = self._servers, {}
        async with AsyncExitStack() as closing:
            if self._cache is not None:
                closing.callback(self._cache.close)
            for server in servers.values():
                closing.push_async_callback(server.close)
            for model in self._models.values():
                closing.push_async_callback(model.release)

    def _server(self, spec: ModelSpec) -> "Server":
        endpoint = find_endpoint(spec)
        if endpoint not in self._servers:
            from .remote.server import Server

            self._servers[endpoint] = Server(endpoint, self._gate.concurrency)
        return self._servers[endpoint]


class _PooledModel:
    def __init__(
        self,
        spec: ModelSpec,
        gate: Gate,
        cache: ResponseCache | None,
        server: Callable[[ModelSpec], "Server"],
        local: Model | None = None,
    ) -> None:
        self._spec = spec
        self._resolved = resolved(spec)
        self._gate = gate
        self._cache = cache
        self._server = server
        self._remote: RemoteModel | None = None
        self._local = local

    async def complete(self, request: Request, listener: Listener) -> Reply:
        if self._cache is None:
            return await self._call(request, listener)
        key = cache_key(self._resolved, request)
        if reply := self._cache.get(key):
            self._gate.spent += Spent(cached_calls=1)
            if listener.streams:
                listener.partial(reply.text)
            return reply
        reply = await self._call(request, listener)
        try:
            self._cache.put(key, reply)
        except StopRun as error:
            # This reply is paid for and may finish a game. It is the next call that must not go.
            self._gate.closed_because = str(error)
        return reply

    async def close(self) -> None:
        """Does nothing: other players share this model, and the pool closes it."""

    def forget_stop(self) -> None:
        self._remote = None

    async def release(self) -> None:
        local, self._local, self._remote = self._local, None, None
        if local is not None:
            await local.close()

    async def _call(self, request: Request, listener: Listener) -> Reply:
        if self._spec.backend == "hf":
            async with self._gate.admit():
                reply = await self._open_local().complete(request, listener)
        else:
            reply = await self._open_remote().complete(request, listener)
        # Nothing is awaited since the gate was left, so the next call sees this charge.
        self._gate.spent += self._gate.budget.charge(self._spec.name, request, reply)
        return reply

    def _open_local(self) -> Model:
        if self._local is None:
            from .local import open_model

            self._local = open_model(self._spec)
        return self._local

    def _open_remote(self) -> RemoteModel:
        if self._remote is None:
            try:
                self._remote = RemoteModel(self._spec, self._server(self._spec), self._gate)
            except InputError as error:
                raise StopRun(str(error)) from None
        return self._remote
