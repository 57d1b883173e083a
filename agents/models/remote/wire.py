"""Chat completions, whole or streamed, read into a reply."""

import json
from collections.abc import AsyncIterator, Callable
from typing import Literal

from pydantic import BaseModel, JsonValue

from ..protocol import Reply
from .failures import FailedAttempt, FailureKind, diagnose

MAX_BYTES = 64 * 2**20


class _ContentPart(BaseModel):
    type: str = "text"
    text: str | None = None


class _ChatMessage(BaseModel):
    content: str | list[_ContentPart] | None = None
    refusal: str | None = None
    reasoning: JsonValue = None
    reasoning_content: str | None = None


class _Choice(BaseModel):
    message: _ChatMessage | None = None
    delta: _ChatMessage | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: JsonValue = None
    object: str | None = None


class _ReplyBuilder:
    """A reply that is being put together. A whole completion is a stream of one chunk."""

    def __init__(self) -> None:
        self.text = self.reasoning = self.refusal = ""
        self.finish: str | None = None
        self.usage = _Usage()
        self.has_choice = False

    def add(self, data: bytes) -> None:
        body = data.decode("utf-8-sig", errors="replace")
        try:
            chunk = _Completion.model_validate(json.loads(body))
        except (ValueError, RecursionError):
            # Broken JSON may hold the model's private reasoning, so it is not quoted.
            detail = "" if "{" in body else body
            raise FailedAttempt(
                FailureKind.TRANSIENT, "an answer that is not a chat completion", detail
            ) from None
        if chunk.error or chunk.object == "error":
            raise diagnose(200, body, {})
        self.usage = chunk.usage or self.usage
        for choice in (chunk.choices or [])[:1]:
            self.finish = choice.finish_reason or self.finish
            words = choice.delta or choice.message
            self.has_choice |= bool(words or choice.finish_reason)
            if words is not None:
                self._add_words(words)

    def _add_words(self, words: _ChatMessage) -> None:
        if isinstance(words.content, list):
            self.text += "".join(part.text or "" for part in words.content if part.type == "text")
        else:
            self.text += words.content or ""
        self.refusal += words.refusal or ""
        # Some servers send the same reasoning under both names.
        thought = words.reasoning_content or words.reasoning
        self.reasoning += thought if isinstance(thought, str) else ""

    def reply(self) -> Reply:
        if not self.has_choice:
            raise FailedAttempt(FailureKind.TRANSIENT, "an answer with no choice in it")
        if self.finish in ("error", "abort", "insufficient_system_resource"):
            raise FailedAttempt(FailureKind.TRANSIENT, "an answer that the server broke off")
        finish: Literal["stop", "length", "refusal"] = "stop"
        if self.refusal or self.finish in ("content_filter", "refusal"):
            finish = "refusal"
        elif self.finish in ("length", "model_length", "max_tokens"):
            finish = "length"
        sent, received, total = (
            count if count is not None and count >= 0 else None
            for count in (
                self.usage.prompt_tokens,
                self.usage.completion_tokens,
                self.usage.total_tokens,
            )
        )
        if sent and received is not None and total:
            # Some servers bill reasoning, but count it in the total alone.
            received = max(received, total - sent)
        text = _valid_unicode(self.refusal or self.text)
        return Reply(text, finish, _valid_unicode(self.reasoning), sent, received)


async def read_whole(pieces: AsyncIterator[bytes]) -> Reply:
    draft = _ReplyBuilder()
    draft.add(b"".join([piece async for piece in _capped(pieces)]))
    return draft.reply()


async def read_stream(pieces: AsyncIterator[bytes], partial: Callable[[str], None]) -> Reply:
    draft = _ReplyBuilder()
    done = False
    async for line in _lines(pieces):
        name, _, data = line.partition(b":")
        data = data.strip()
        if name == b"error":  # Older llama.cpp servers use a field of their own.
            raise diagnose(200, data.decode(errors="replace"), {})
        if name != b"data" or not data:
            continue
        if data == b"[DONE]":
            done = True  # Reading on to the end keeps the connection fit for reuse.
            continue
        heard = len(draft.text)
        draft.add(data)
        if len(draft.text) > heard:
            partial(_valid_unicode(draft.text))
    if not (done or draft.finish):
        raise FailedAttempt(FailureKind.TRANSIENT, "an answer that was cut short")
    return draft.reply()


async def _lines(pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    # Split as bytes: text would also split at a U+2028 inside the model's words.
    rest = bytearray()
    async for piece in _capped(pieces):
        *ends, start = piece.split(b"\n")
        for end in ends:
            yield bytes(rest) + end
            rest.clear()
        rest += start
    yield bytes(rest)


async def _capped(pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    size = 0
    async for piece in pieces:
        size += len(piece)
        if size > MAX_BYTES:
            raise FailedAttempt(
                FailureKind.TRANSIENT, f"an answer of over {MAX_BYTES / 2**20:g} MiB"
            )
        yield piece


def _valid_unicode(text: str) -> str:
    """Joins an emoji that came in two halves, and replaces a lone half, which no file can hold."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
