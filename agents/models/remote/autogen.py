"""Single attempts at a call, through an AutoGen `ChatCompletionClient`."""

import asyncio
import json
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from autogen_core.models import (
    AssistantMessage,
    CreateResult,
    LLMMessage,
    SystemMessage,
    UserMessage,
)

from ..clients import LoadedClient
from ..gate import Throttle
from ..protocol import Finish, Reply
from .body import Body, prompt_in
from .endpoint import Endpoint
from .failures import FailedAttempt, FailureKind, diagnose

_FINISHES: dict[str, Finish] = {"length": "length", "content_filter": "refusal"}

T = TypeVar("T")


@cache
def _clients_loop() -> asyncio.AbstractEventLoop:
    """One event loop for all clients, which lasts as long as the process.

    A client keeps its connections between calls, and they work only in the loop that opened them.
    Each `play` has a loop of its own, and a user's client outlives it.
    """
    loop = asyncio.new_event_loop()

    def run() -> None:
        while True:
            with suppress(SystemExit, KeyboardInterrupt):  # The caller gets these too.
                loop.run_forever()

    threading.Thread(target=run, name="autogen-clients", daemon=True).start()
    return loop


async def _on_clients_loop(call: Coroutine[Any, Any, T]) -> T:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(call, _clients_loop()))


class ClientTransport:
    def __init__(self, loaded: LoadedClient, throttle: Throttle) -> None:
        self._loaded = loaded
        self.throttle = throttle
        self.has_answered = False
        self.endpoint = Endpoint(
            address=f"its {type(loaded.client).__name__}",
            key_variable="the client's key",
            address_source="the client's address",
            secrets=loaded.secrets(),
        )

    async def attempt(self, body: Body, partial: Callable[[str], None]) -> Reply:
        if "response_format" in body:
            # Clients take a schema only as a pydantic class, and many take none at all.
            raise FailedAttempt(FailureKind.REJECTED, "no request", "json_schema is not sent")
        messages = [_message(message["role"], message["content"]) for message in body["messages"]]
        try:
            result = await _on_clients_loop(self._loaded.client.create(messages))
        except Exception as error:
            raise self._failure(error, body) from None
        if not isinstance(result, CreateResult):
            raise FailedAttempt(FailureKind.REJECTED, "an answer that is not a CreateResult")
        self.has_answered = True
        text = result.content if isinstance(result.content, str) else ""
        if result.finish_reason == "unknown" and not text.strip():
            raise FailedAttempt(FailureKind.TRANSIENT, "an answer with no text or finish reason")
        partial(text)
        finish, usage = _FINISHES.get(result.finish_reason, "stop"), result.usage
        return Reply(
            text, finish, result.thought or "", usage.prompt_tokens, usage.completion_tokens
        )

    async def close(self) -> None:
        if self._loaded.is_ours:
            await _on_clients_loop(self._loaded.client.close())

    def _failure(self, error: Exception, body: Body) -> FailedAttempt:
        """Reads an error of any provider's library. Most of them carry the HTTP status."""
        name, status = type(error).__name__, getattr(error, "status_code", None)
        if isinstance(status, int) and status >= 200:
            self.has_answered = True
            content = getattr(error, "body", None)
            text = json.dumps(content, default=str) if isinstance(content, dict) else str(error)
            headers = getattr(getattr(error, "response", None), "headers", None) or {}
            return diagnose(status, text, headers, prompt_in(body))
        if "Connect" in name:
            return FailedAttempt(FailureKind.UNREACHABLE, "no connection", str(error))
        return FailedAttempt(FailureKind.TRANSIENT, name, str(error))


def _message(role: str, content: str) -> LLMMessage:
    if role == "system":
        return SystemMessage(content=content)
    if role == "user":
        return UserMessage(content=content, source="user")
    return AssistantMessage(content=content, source="assistant")
