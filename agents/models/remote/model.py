"""The `openai` back end: a model on a server, with retries that a person can see."""

import asyncio
import math
import os
import random
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from minddial.environments import InputError

from ..gate import Gate
from ..protocol import Listener, ModelError, ModelSpec, Reply, Request, StopRun
from .failures import FailedAttempt, FailureKind, one_line

if TYPE_CHECKING:
    from .server import Server

DEFAULT_TIMEOUT = 300.0
DEFAULT_RETRIES = 6
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30.0
_LONGEST_RETRY_AFTER = 600.0
_UNSUPPORTED = re.compile(r"unsupported|not support|must be|invalid|less than", re.IGNORECASE)


def wait_scale() -> float:
    """What every retry's wait is multiplied by."""
    text = os.environ.get("MINDDIAL_RETRY_WAIT_SCALE", "").strip() or "1"
    try:
        scale = float(text)
    except ValueError:
        scale = math.nan
    if not 0 <= scale < math.inf:
        raise InputError("MINDDIAL_RETRY_WAIT_SCALE must be a number from 0 up. Mend or unset it.")
    return scale


class RemoteModel:
    def __init__(self, spec: ModelSpec, server: "Server", gate: Gate) -> None:
        self._spec = spec
        self._server = server
        self._gate = gate
        self._where = f"{spec.name} at {server.endpoint.address}"
        self._scale = wait_scale()
        # The shared generator belongs to the user's experiment.
        self._jitter = random.Random()
        self._rejected: frozenset[str] = frozenset()
        """The optional fields that this model has turned down."""
        self._failures_in_a_row = 0
        self._stopped: str | None = None

    async def complete(self, request: Request, listener: Listener) -> Reply:
        retries = DEFAULT_RETRIES if self._spec.retries is None else self._spec.retries
        failures = 0
        dropped: frozenset[str] = frozenset()
        while True:
            body = self._body(request, listener.streams, self._rejected | dropped)
            outcome = await self._attempt(body, listener)
            if isinstance(outcome, Reply):
                # Only an answer proves that the dropped fields were the trouble.
                self._rejected |= dropped
                self._failures_in_a_row = 0
                return outcome
            if outcome.kind is FailureKind.OVERFLOW:
                return Reply("", "overflow")
            if outcome.kind is FailureKind.REFUSAL:
                return Reply("", "refusal")
            if field := _field_to_drop(outcome, body):
                dropped |= {field}
                continue
            if reason := self._reason_to_stop(outcome):
                self._stopped = reason
                raise StopRun(reason)
            failures += 1
            if outcome.kind is FailureKind.REJECTED or failures > retries:
                raise self._give_up(outcome, failures)
            await self._wait(outcome, failures, retries, listener)

    async def _attempt(self, body: dict[str, object], listener: Listener) -> Reply | FailedAttempt:
        server, redact = self._server, self._server.endpoint.redact_reply

        def partial(text: str) -> None:
            if listener.streams:
                listener.partial(redact(text))

        async with server.throttle.admit(listener) as ticket, self._gate.admit():
            if self._stopped:
                raise StopRun(self._stopped)
            try:
                reply = await server.attempt(body, self._spec.timeout or DEFAULT_TIMEOUT, partial)
            except FailedAttempt as fault:
                partial("")
                if fault.kind is FailureKind.RATE_LIMIT:
                    pause = fault.wait if fault.wait and fault.wait <= _LONGEST_RETRY_AFTER else 0
                    server.throttle.slow_down(ticket, pause * self._scale)
                # Returned, so that no error of ours has the unredacted text as its context.
                return fault
            server.throttle.speed_up()
        return replace(reply, text=redact(reply.text), reasoning=redact(reply.reasoning))

    def _body(self, request: Request, stream: bool, without: frozenset[str]) -> dict[str, object]:
        spec = self._spec
        # OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
        modern = self._server.endpoint.is_openai or "max_tokens" in without
        body: dict[str, object] = {
            "model": spec.name,
            "messages": [{"role": m.role, "content": m.content} for m in request.messages],
            "temperature": spec.temperature,
            "top_p": spec.top_p,
            "max_completion_tokens" if modern else "max_tokens": spec.max_tokens,
        }
        if stream and "stream" not in without:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        if request.schema is not None:
            schema = {"name": "answer", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {
            name: value for name, value in body.items() if value is not None and name not in without
        }

    def _reason_to_stop(self, fault: FailedAttempt) -> str | None:
        """The message to stop the run with, if no later call could do better."""
        endpoint, said = self._server.endpoint, self._quote(fault)
        server, variable = f"The server at {endpoint.address}", endpoint.key_variable
        match fault.kind:
            case FailureKind.UNREACHABLE if not self._server.has_answered:
                return (
                    f"Cannot reach the server at {endpoint.address} ({said}). "
                    "Start it, or check OPENAI_BASE_URL or base_url=."
                )
            case FailureKind.KEY if endpoint.authorization is None:
                return f"{server} wants a key ({said}). Set {variable}."
            case FailureKind.KEY:
                return f"{server} refused the key ({said}). Check {variable}."
            case FailureKind.QUOTA:
                return f"{server} says that the quota is spent ({said}). Add credit and run again."
            case FailureKind.MODEL:
                return f"{server} has no model '{self._spec.name}' ({said}). Check the name."
            case FailureKind.ADDRESS:
                return (
                    f"{server} has no chat completions for '{self._spec.name}' ({said}). "
                    "Check the model's name, and the base URL, which usually ends in /v1."
                )
            case FailureKind.REJECTED if _UNSUPPORTED.search(fault.detail):
                for name in ("temperature", "top_p", "max_tokens"):
                    if getattr(self._spec, name) is not None and name in fault.detail:
                        return f"{self._where} refused {name}= ({said}). Change it or leave it out."
        if fault.wait is not None and fault.wait > _LONGEST_RETRY_AFTER:
            minutes = f"{fault.wait / 60:,.0f} minutes"
            return f"{server} asks for a wait of {minutes} ({said}). Run the command again then."
        return None

    async def _wait(
        self, fault: FailedAttempt, failures: int, retries: int, listener: Listener
    ) -> None:
        backoff = min(_LONGEST_WAIT, _FIRST_WAIT * 2 ** min(failures - 1, 16))
        seconds = max(fault.wait or 0, backoff * self._jitter.uniform(0.75, 1.25)) * self._scale
        # A person in another seat sees this, and a server's words may repeat the private prompt.
        cause = self._quote(fault) if fault.kind is FailureKind.UNREACHABLE else fault.what
        listener.waiting(
            f"{self._where}: {cause}. Retry {failures} of {retries} in {seconds:.1f} s."
        )
        await asyncio.sleep(seconds)

    def _give_up(self, fault: FailedAttempt, attempts: int) -> ModelError:
        said = self._quote(fault)
        self._failures_in_a_row += 1
        # One outage fails every call in flight. Only a longer one should end the run.
        if self._failures_in_a_row >= max(32, 4 * self._gate.concurrency):
            self._stopped = (
                f"{self._failures_in_a_row} calls in a row to {self._where} failed ({said}). "
                "Check the server, then run the command again."
            )
            return StopRun(self._stopped)
        if fault.kind is FailureKind.REJECTED:
            return ModelError(f"{self._where} rejected a request ({said}). Check its settings.")
        tries = "1 try" if attempts == 1 else f"{attempts} tries"
        return ModelError(f"{self._where} failed after {tries} ({said}). Check the server.")

    def _quote(self, fault: FailedAttempt) -> str:
        detail = one_line(self._server.endpoint.redact(fault.detail))
        return f"{fault.what}: {detail}" if detail else fault.what


def _field_to_drop(fault: FailedAttempt, body: dict[str, object]) -> str | None:
    """An optional field that may be why the server turned the request down."""
    words = fault.detail.lower()
    names_schema = bool(re.search(r"response_format|json_schema|grammar", words))
    if fault.kind is FailureKind.REJECTED:
        if "max_tokens" in body and "max_completion_tokens" in words and "support" in words:
            return "max_tokens"
        if "stream_options" in body and re.search(r"stream_options|include_usage", words):
            return "stream_options"
        if "stream" in body and re.search(r"\bstream", words):
            return "stream"
    # Servers reject a schema in too many wordings to list, and some call it their own error.
    if fault.kind is FailureKind.REJECTED or (fault.kind is FailureKind.TRANSIENT and names_schema):
        return "response_format" if "response_format" in body else None
    return None
