"""A run's models, behind one limit on concurrency, one cache and one budget."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

from minddial.environments import InputError

from .budget import Budget, Spent
from .cache import ResponseCache, cache_key
from .gate import Gate, Throttle
from .markers import split_reasoning
from .protocol import Listener, Model, ModelError, ModelSpec, Reply, Request, StopRun
from .remote.endpoint import Endpoint, find_endpoint, public_address
from .remote.model import RemoteModel, Transport, wait_scale
from .settings import answer_settings, check_settings
from .weights import weights_fingerprint

__all__ = ["Budget", "ModelPool", "Spent", "check", "resolved", "stored_settings"]

_TRIES_FOR_KNOWN_MARKERS = 3


def check(spec: ModelSpec) -> None:
    """Raises `InputError` for all that is wrong with a spec and can be told with no network."""
    if not spec.name.strip():
        raise InputError(f"The model has no name. Write it as {spec.backend}:MODEL.")
    check_settings(spec)
    if spec.backend == "hf":
        from . import local

        local.check(spec)
        return
    if spec.backend == "openai":
        find_endpoint(spec)
    wait_scale()


def stored_settings(spec: ModelSpec) -> dict[str, object]:
    """Returns all that shapes a model's answers, to store with a run. It holds no secret."""
    named = {
        **answer_settings(resolved(spec)),
        "weights": _weights(spec),
        "client": spec.client_digest,
    }
    return {name: value for name, value in named.items() if value is not None}


def _weights(spec: ModelSpec) -> str | None:
    return weights_fingerprint(spec.name) if spec.backend == "hf" else None


def resolved(spec: ModelSpec) -> ModelSpec:
    """Returns the spec with the server that it means now, and no credentials in that address.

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
        self._servers: dict[Endpoint | str, Transport] = {}
        self._throttles: dict[str, Throttle] = {}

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
        servers, self._servers, self._throttles = self._servers, {}, {}
        async with AsyncExitStack() as closing:
            if self._cache is not None:
                closing.callback(self._cache.close)
            for server in servers.values():
                closing.push_async_callback(server.close)
            for model in self._models.values():
                closing.push_async_callback(model.release)

    def _server(self, spec: ModelSpec) -> Transport:
        where = spec.client or find_endpoint(spec)
        if where not in self._servers:
            # Seats with different keys or headers still share a server's context and limits.
            address = where if isinstance(where, str) else where.address
            throttle = self._throttles.setdefault(address, Throttle(self._gate.concurrency))
            self._servers[where] = _open_transport(where, throttle)
        return self._servers[where]


def _open_transport(where: Endpoint | str, throttle: Throttle) -> Transport:
    if isinstance(where, str):
        from .clients import load_client
        from .remote.autogen import ClientTransport

        return ClientTransport(load_client(where), throttle)
    from .remote.server import Server

    return Server(where, throttle)


class _PooledModel:
    def __init__(
        self,
        spec: ModelSpec,
        gate: Gate,
        cache: ResponseCache | None,
        server: Callable[[ModelSpec], Transport],
        local: Model | None = None,
    ) -> None:
        self._spec = spec
        self._resolved = resolved(spec)
        self._weights = None if cache is None else _weights(spec)
        self._gate = gate
        self._cache = cache
        self._server = server
        self._remote: RemoteModel | None = None
        self._local = local

    async def complete(self, request: Request, listener: Listener) -> Reply:
        if self._cache is None:
            return await self._readable_reply(request, listener)
        key = cache_key(self._resolved, request, self._weights)
        reply = self._cache.get(key)
        # Older caches hold overflows, many of which were a busy server or a wrong setting.
        if reply and reply.finish != "overflow" and not _unknown_marker(reply, request):
            self._gate.spent += Spent(cached_calls=1)
            if listener.streams:
                listener.partial(reply.text)
            return reply
        reply = await self._readable_reply(request, listener)
        if reply.finish == "overflow":  # It cost nothing, and the context may be made longer.
            return reply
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

    async def _readable_reply(self, request: Request, listener: Listener) -> Reply:
        """Asks again for a reply with a marker that we cannot read, which is no model's fault."""
        name, asked = self._spec.name, request
        for attempt in range(1, _TRIES_FOR_KNOWN_MARKERS + 1):
            reply = await self._call(asked, listener)
            if not (marker := _unknown_marker(reply, request)):
                return reply
            asked = replace(request, key=f"{request.key}/again-{attempt}")
        raise ModelError(
            f"'{name}' keeps writing the control marker {marker!r}, which MindDial does not know "
            "and which may set off private reasoning. Switch on the server's reasoning parser, "
            "or give the marker to stop= if it ends a turn."
        )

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


def _unknown_marker(reply: Reply, request: Request) -> str:
    """Returns a marker that we cannot read, unless the model only repeats it from its prompt."""
    marker = split_reasoning(reply.text).unknown_marker if reply.finish == "stop" else ""
    return (
        "" if marker and any(marker in message.content for message in request.messages) else marker
    )
