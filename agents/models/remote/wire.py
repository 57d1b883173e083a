"""Chat completions, whole or streamed, read into a reply."""

import json
import re
from collections.abc import AsyncIterator, Callable

from pydantic import BaseModel, JsonValue

from ..protocol import Finish, Reply
from .failures import FailedAttempt, FailureKind, one_line

MAX_BYTES = 64 * 2**20
_FINISH_REASONS: dict[Finish, re.Pattern[str]] = {
    "refusal": re.compile(
        r"content_?filter.*|refusal|(image_)?safety|recitation|blocklist|prohibited_content|spii"
        r"|sensitive|guardrail_intervened|error_toxic"
    ),
    "length": re.compile(
        r"(model_|max_)?length|max_(output_|new_)?tokens|token_limit|maxpredictedtokensreached"
        r"|model_context_window_exceeded|contextlengthreached|error_limit"
    ),
    "stop": re.compile(
        r"|stop.*|eos.*|eot|end|end_turn|completed?|finished|normal|none|null"
        r"|tool_(calls?|use)|function_calls?"
    ),
}


class ErrorBody(Exception):
    """The answer came under status 200, but holds an error. The exception's text is that body."""


class _ContentPart(BaseModel):
    type: str = "text"
    text: str | None = None
    thought: JsonValue = None
    thinking: "str | list[_ContentPart] | None" = None
    reasoning: "str | list[_ContentPart] | None" = None
    summary: "str | list[_ContentPart] | None" = None
    refusal: str | None = None

    @property
    def is_answer(self) -> bool:
        return self.type in ("text", "output_text") and not self.thought

    @property
    def words(self) -> str:
        inner = self.thinking or self.reasoning or self.summary or self.text or ""
        return inner if isinstance(inner, str) else "".join(part.words for part in inner)


class _ChatMessage(BaseModel):
    content: str | list[_ContentPart] | None = None
    refusal: str | None = None
    reasoning: JsonValue = None
    reasoning_content: str | None = None
    reasoning_details: JsonValue = None
    thinking: JsonValue = None

    @property
    def thought(self) -> str:
        """Some servers send the same reasoning under several names."""
        plain = self.reasoning_content or self.reasoning or self.thinking
        if isinstance(plain, str):
            return plain
        parts = self.reasoning_details if isinstance(self.reasoning_details, list) else []
        return "".join(_label(part.get("text")) for part in parts if isinstance(part, dict))


class _Choice(BaseModel):
    message: _ChatMessage | None = None
    delta: _ChatMessage | None = None
    finish_reason: str | None = None
    native_finish_reason: JsonValue = None
    error: JsonValue = None


class _InputDetails(BaseModel):
    cached_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _InputDetails | None = None
    prompt_cache_hit_tokens: int | None = None  # DeepSeek
    cache_read_input_tokens: int | None = None  # Anthropic, through a gateway
    cached_tokens: int | None = None  # Moonshot

    @property
    def cached(self) -> int:
        listed = self.prompt_tokens_details and self.prompt_tokens_details.cached_tokens
        other = self.prompt_cache_hit_tokens or self.cache_read_input_tokens or self.cached_tokens
        return max(0, min(listed or other or 0, self.prompt_tokens or 0))


class _Completion(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: JsonValue = None
    object: str | None = None
    model: JsonValue = None
    system_fingerprint: JsonValue = None


_NO_USAGE = _Usage()


class _ReplyBuilder:
    """A reply that is being put together. A whole completion is a stream of one chunk."""

    def __init__(self) -> None:
        self.text = self.reasoning = self.refusal = ""
        self.finish = self.native_finish = self.model = self.fingerprint = ""
        self.usage = _NO_USAGE
        self.has_choice = False

    def add(self, data: bytes) -> None:
        body = data.decode("utf-8-sig", errors="replace")
        try:
            value = json.loads(body)
            if isinstance(value, list) and value and "error" in str(value[0])[:12]:
                raise ErrorBody(body)  # Gemini puts its errors in a list.
            chunk = _Completion.model_validate(value)
        except (ValueError, RecursionError):
            # Broken JSON may hold the model's private reasoning, so it is not quoted.
            detail = "" if "{" in body else body
            raise FailedAttempt(
                FailureKind.TRANSIENT, "an answer that is not a chat completion", detail
            ) from None
        if chunk.error or chunk.object == "error":
            raise ErrorBody(json.dumps({"error": chunk.error}) if chunk.error else body)
        self.usage = chunk.usage or self.usage
        self.model = _label(chunk.model) or self.model
        self.fingerprint = _label(chunk.system_fingerprint) or self.fingerprint
        for choice in (chunk.choices or [])[:1]:
            if choice.error:
                raise ErrorBody(json.dumps({"error": choice.error}))
            self.finish = choice.finish_reason or self.finish
            self.native_finish = _label(choice.native_finish_reason) or self.native_finish
            message = choice.delta or choice.message
            self.has_choice |= bool(message or choice.finish_reason)
            if message is not None:
                self._add_message(message)

    def _add_message(self, message: _ChatMessage) -> None:
        if isinstance(message.content, list):
            for part in message.content:
                self.refusal += part.refusal or ""
                if part.is_answer:
                    self.text += part.text or ""
                else:
                    self.reasoning += part.words
        else:
            self.text += message.content or ""
        self.refusal += message.refusal or ""
        self.reasoning += message.thought

    def _finish(self) -> Finish:
        if self.refusal:
            return "refusal"
        for finish, pattern in _FINISH_REASONS.items():
            # OpenRouter may report "stop", with the provider's own reason beside it.
            native = finish != "stop" and pattern.fullmatch(self.native_finish.lower())
            if native or pattern.fullmatch(self.finish.lower()):
                return finish
        detail = f"its finish reason is {self.finish}"
        raise FailedAttempt(FailureKind.TRANSIENT, "an answer that the server broke off", detail)

    def reply(self, asked_for: str) -> Reply:
        if not self.has_choice:
            raise FailedAttempt(FailureKind.TRANSIENT, "an answer with no choice in it")
        if not (self.text.strip() or self.refusal or self.finish or self.native_finish):
            # Nothing shows that the model chose to say nothing.
            raise FailedAttempt(FailureKind.TRANSIENT, "an answer with no text or finish reason")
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
        return Reply(
            _valid_unicode(self.refusal or self.text),
            self._finish(),
            _valid_unicode(self.reasoning),
            sent,
            received,
            cached_input_tokens=self.usage.cached,
            served_model="" if self.model == asked_for else one_line(self.model),
            fingerprint=one_line(self.fingerprint),
        )


def _label(value: JsonValue) -> str:
    return value if isinstance(value, str) else ""


async def read_bytes(pieces: AsyncIterator[bytes]) -> bytes:
    return b"".join([piece async for piece in _capped(pieces)])


async def read_whole(pieces: AsyncIterator[bytes], model: str) -> Reply:
    draft = _ReplyBuilder()
    draft.add(await read_bytes(pieces))
    return draft.reply(model)


async def read_stream(
    pieces: AsyncIterator[bytes], partial: Callable[[str], None], model: str
) -> Reply:
    draft = _ReplyBuilder()
    done = False
    async for line in _lines(pieces):
        name, _, data = line.partition(b":")
        data = data.strip()
        if name == b"error":  # Older llama.cpp servers use a field of their own.
            raise ErrorBody(data.decode(errors="replace"))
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
    return draft.reply(model)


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
