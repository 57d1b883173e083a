"""A model that runs elsewhere: its retries, and which failures end a game or the whole run."""

import asyncio
import math
import os
import random
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

from minddial.environments import InputError

from ..gate import Gate, Throttle
from ..protocol import Listener, ModelError, ModelSpec, Reply, Request, StopRun
from .body import TOKEN_LIMITS, Body, build_body, has_token_limit, optional_part, wrong_setting
from .endpoint import Endpoint
from .failures import FailedAttempt, FailureKind, one_line

DEFAULT_TIMEOUT = 300.0
DEFAULT_RETRIES = 6
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30.0
_LONGEST_RETRY_AFTER = 600.0
_PROBE_TOKENS = 16
# Leaving these out can change an answer, so that is shown and recorded.
_DROPPED_NOTICES = {
    "schema": "takes no JSON schema, so calls go on without one",
    "system_role": "takes no system message, so its text goes into the first user message",
}


class Transport(Protocol):
    """Sends single requests: to a server over HTTP, or through an AutoGen client."""

    endpoint: Endpoint
    throttle: Throttle
    has_answered: bool

    async def attempt(self, body: Body, partial: Callable[[str], None]) -> Reply:
        """Makes one request, with no retry and no time limit. Raises `FailedAttempt`."""
        ...

    async def close(self) -> None: ...


def wait_scale() -> float:
    """Returns the number that every retry's wait is multiplied by."""
    text = os.environ.get("MINDDIAL_RETRY_WAIT_SCALE", "").strip() or "1"
    try:
        scale = float(text)
    except ValueError:
        scale = math.nan
    if not 0 <= scale < math.inf:
        raise InputError("MINDDIAL_RETRY_WAIT_SCALE must be a number from 0 up. Mend or unset it.")
    return scale


class RemoteModel:
    def __init__(self, spec: ModelSpec, server: Transport, gate: Gate) -> None:
        self._spec = spec
        self._server = server
        self._gate = gate
        self._where = f"{spec.name} at {server.endpoint.address}"
        self._scale = wait_scale()
        # The shared generator belongs to the user's experiment.
        self._jitter = random.Random()
        # OpenAI's reasoning models refuse the name max_tokens, and Ollama ignores the newer one.
        self._rejected = frozenset(["max_tokens"] if server.endpoint.is_openai else [])
        """The optional parts of a request that this model has turned down."""
        self._has_replied = False
        self._failures_in_a_row = 0
        self._stopped: str | None = None

    async def complete(self, request: Request, listener: Listener) -> Reply:
        retries = DEFAULT_RETRIES if self._spec.retries is None else self._spec.retries
        failures = rejections = 0
        without: frozenset[str] = frozenset()
        while True:
            without |= self._rejected
            body = build_body(self._spec, request, listener.streams, without)
            outcome = await self._attempt(body, listener)
            if isinstance(outcome, Reply):
                return self._answered(outcome, request, without, listener)
            if outcome.kind is FailureKind.OVERFLOW and has_token_limit(body):
                outcome = await self._without_answer_room(outcome, body, listener)
            if outcome.kind is FailureKind.OVERFLOW:
                return Reply("", "overflow", detail=self._quote(outcome))
            if outcome.kind is FailureKind.REFUSAL:
                return Reply("", "refusal", detail=self._quote(outcome))
            if (part := optional_part(outcome, body, self._spec)) and part not in without:
                without |= {part}
                continue
            if reason := self._reason_to_stop(outcome, body):
                raise self._stop(reason)
            if outcome.kind is FailureKind.REJECTED and request.schema and "schema" not in without:
                # Not every server says that it objects to the schema. One rejection may be chance.
                rejections += 1
                without |= {"schema"} if rejections > 1 else set()
                continue
            failures += 1
            if outcome.kind is FailureKind.REJECTED or failures > retries:
                raise self._give_up(outcome, failures)
            await self._wait(outcome, failures, retries, listener)

    async def _attempt(self, body: Body, listener: Listener) -> Reply | FailedAttempt:
        """Sends a request until it is not other calls of ours that crowd it out."""
        throttle = self._server.throttle
        while True:
            async with throttle.admit(listener) as ticket:
                async with throttle.paced(self._spec.requests_per_minute, self._gate.admit()):
                    outcome = await self._send(body, listener)
                if isinstance(outcome, Reply):
                    throttle.speed_up()
                elif outcome.kind is FailureKind.RATE_LIMIT:
                    pause = outcome.wait or 0
                    throttle.slow_down(
                        ticket, pause * self._scale * (pause <= _LONGEST_RETRY_AFTER)
                    )
                elif outcome.kind is FailureKind.CROWDED and throttle.make_room(ticket):
                    listener.waiting(
                        f"{self._where}: the calls in flight filled its shared context. "
                        "Trying again with fewer."
                    )
                    continue
                return outcome

    async def _send(self, body: Body, listener: Listener) -> Reply | FailedAttempt:
        if self._stopped:
            raise StopRun(self._stopped)
        redact, seconds = self._server.endpoint.redact_reply, self._spec.timeout or DEFAULT_TIMEOUT

        def partial(text: str) -> None:
            if listener.streams:
                listener.partial(redact(text))

        try:
            async with asyncio.timeout(seconds):
                reply = await self._server.attempt(body, partial)
        except TimeoutError:
            partial("")
            return FailedAttempt(FailureKind.TRANSIENT, f"no complete answer within {seconds:g} s")
        except FailedAttempt as failure:
            partial("")
            # Returned, so that no error of ours has the unredacted text as its context.
            return failure
        if self._server.endpoint.secrets:
            texts = ("text", "reasoning", "served_model", "fingerprint")
            hidden: dict[str, Any] = {name: redact(getattr(reply, name)) for name in texts}
            return replace(reply, **hidden)
        return reply

    def _answered(
        self, reply: Reply, request: Request, without: frozenset[str], listener: Listener
    ) -> Reply:
        # Only an answer proves that the parts that were left out were the trouble.
        for part in sorted((without - self._rejected) & _DROPPED_NOTICES.keys()):
            listener.waiting(f"{self._where} {_DROPPED_NOTICES[part]}.")
        self._rejected |= without
        self._has_replied, self._failures_in_a_row = True, 0
        asked = {"schema": request.schema, "system_role": request.messages[0].role == "system"}
        dropped = tuple(part for part in _DROPPED_NOTICES if part in without and asked[part])
        return replace(reply, dropped=dropped) if dropped else reply

    async def _without_answer_room(
        self, overflow: FailedAttempt, body: Body, listener: Listener
    ) -> FailedAttempt:
        """Finds out whether the prompt overflows by itself, since many servers do not say."""
        short = {name: _PROBE_TOKENS for name in TOKEN_LIMITS if name in body}
        outcome = await self._attempt(body | short, _Silent(listener))
        if isinstance(outcome, Reply):
            return FailedAttempt(FailureKind.MAX_TOKENS, overflow.what, overflow.detail)
        return outcome

    def _reason_to_stop(self, failure: FailedAttempt, body: Body) -> str | None:
        """Returns the message to stop the run with, if no later call could do better."""
        endpoint, said = self._server.endpoint, self._quote(failure)
        server, variable = f"The server at {endpoint.address}", endpoint.key_variable
        match failure.kind:
            case FailureKind.UNREACHABLE if not self._server.has_answered:
                return (
                    f"Cannot reach the server at {endpoint.address} ({said}). "
                    f"Start it, or check {endpoint.address_source}."
                )
            case FailureKind.KEY if not endpoint.secrets:
                return f"{server} wants a key ({said}). Set {variable}."
            case FailureKind.KEY:
                return f"{server} refused the key ({said}). Check {variable}."
            case FailureKind.QUOTA:
                return (
                    f"{server} says that the quota is spent ({said}). Add credit or raise the "
                    "key's budget, and run the command again."
                )
            case FailureKind.DAILY_QUOTA:
                return (
                    f"{server} says that a quota by the day or longer is spent ({said}). Run the "
                    "command again when the quota is renewed."
                )
            case FailureKind.TOO_LARGE:
                return (
                    f"{server} never takes a request this large ({said}). Lower max_tokens= or "
                    "the turn limit, or have the server's limit raised."
                )
            case FailureKind.MODEL:
                return f"{server} has no model '{self._spec.name}' ({said}). Check the name."
            case FailureKind.ADDRESS:
                return (
                    f"{server} has no chat completions for '{self._spec.name}' ({said}). "
                    "Check the model's name, and the base URL, which usually ends in /v1."
                )
        if objection := wrong_setting(failure, body, self._spec):
            return f"{self._where} {objection[0]} ({said}). {objection[1]}"
        if failure.wait is not None and failure.wait > _LONGEST_RETRY_AFTER:
            minutes = f"{failure.wait / 60:,.0f} minutes"
            return f"{server} asks for a wait of {minutes} ({said}). Run the command again then."
        return None

    async def _wait(
        self, failure: FailedAttempt, failures: int, retries: int, listener: Listener
    ) -> None:
        backoff = min(_LONGEST_WAIT, _FIRST_WAIT * 2 ** min(failures - 1, 16))
        seconds = max(failure.wait or 0, backoff * self._jitter.uniform(0.75, 1.25)) * self._scale
        # A person in another seat sees this, and a server's words may repeat the private prompt.
        cause = self._quote(failure) if failure.kind is FailureKind.UNREACHABLE else failure.what
        listener.waiting(
            f"{self._where}: {cause}. Retry {failures} of {retries} in {seconds:.1f} s."
        )
        await asyncio.sleep(seconds)

    def _give_up(self, failure: FailedAttempt, attempts: int) -> ModelError:
        said = self._quote(failure)
        self._failures_in_a_row += 1
        # One outage fails every call in flight. Only a longer one should end the run.
        if self._failures_in_a_row >= max(32, 4 * self._gate.concurrency):
            return self._stop(
                f"{self._failures_in_a_row} calls in a row to {self._where} failed ({said}). "
                "Check the server, then run the command again."
            )
        if failure.kind is FailureKind.CROWDED:
            message = (
                f"{self._where} ran out of context with only one call of ours in flight ({said}). "
                "Give the server a longer context, or stop its other clients."
            )
            return ModelError(message) if self._has_replied else self._stop(message)
        if failure.kind is FailureKind.REJECTED:
            return ModelError(f"{self._where} rejected a request ({said}). Check its settings.")
        tries = "1 try" if attempts == 1 else f"{attempts} tries"
        return ModelError(f"{self._where} failed after {tries} ({said}). Check the server.")

    def _stop(self, reason: str) -> StopRun:
        self._stopped = reason
        return StopRun(reason)

    def _quote(self, failure: FailedAttempt) -> str:
        detail = one_line(self._server.endpoint.redact(failure.detail))
        return f"{failure.what}: {detail}" if detail else failure.what


class _Silent:
    """Passes notices on to a listener, but none of the answer's text."""

    streams = False

    def __init__(self, listener: Listener) -> None:
        self._listener = listener

    def partial(self, text: str) -> None:
        """The answer to a probe is not the seat's."""

    def waiting(self, notice: str) -> None:
        self._listener.waiting(notice)
