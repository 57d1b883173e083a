"""What a failed call means, in the wordings of the common servers.

Only `OVERFLOW` and `REFUSAL` can count against a model, so those two need positive evidence.
Whatever is not recognised is `TRANSIENT` or `REJECTED`, and ends as an error.
"""

import json
import math
import re
import time
from collections.abc import Iterator, Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime
from enum import Enum, auto

_MAX_DETAIL = 300
_MAX_READ = 8000


class FailureKind(Enum):
    UNREACHABLE = auto()
    TRANSIENT = auto()
    """Worth another try: a server error, a timeout, or a cut or unreadable answer."""
    RATE_LIMIT = auto()
    CROWDED = auto()
    """The calls in flight share one context, and together they filled it."""
    INVALID_JSON = auto()
    """The server takes the schema, but this one answer did not match it."""
    KEY = auto()
    QUOTA = auto()
    DAILY_QUOTA = auto()
    TOO_LARGE = auto()
    """One request is over a limit of the server or the account, so waiting cannot help."""
    MODEL = auto()
    ADDRESS = auto()
    MAX_TOKENS = auto()
    """The prompt may fit the context, but not with the room that is asked for the answer."""
    OVERFLOW = auto()
    REFUSAL = auto()
    REJECTED = auto()
    """The server will not take this request as it stands."""


class FailedAttempt(Exception):
    """One failed request. `detail` is the server's own text, so redact it before showing it."""

    def __init__(
        self, kind: FailureKind, what: str, detail: str = "", wait: float | None = None
    ) -> None:
        super().__init__(what)
        self.kind = kind
        self.what = what
        self.detail = detail
        self.wait = wait
        """The seconds that the server asked us to wait."""


_CROWDED = re.compile(
    r"context size has been exceeded|kv[ _]cache (is |pool is )?(full|exhausted)"  # llama.cpp
    r"|failed to find (a memory slot|free space|a kv cache slot)|no kv slot|no slot available"
    r"|(no|not enough|insufficient) (free )?(space|room) .{0,20}kv[ _]cache"
)
_OVERFLOW = re.compile(
    r"context_length_exceeded|maximum (context|model|prompt) length"  # OpenAI, vLLM, xAI
    r"|exceed_context_size|contextwindowexceeded"  # llama.cpp, LiteLLM
    r"|(exceed|longer than|greater than|larger than).{0,40}context[ _](length|size|window|limit)"
    r"|context length (is|of) only|context[ _](length|window)[ _](was |is )?exceed"
    r"|(prompt|input) (is )?too long|input token count.{0,40}exceeds"  # Anthropic, Gemini
    r"|reduce the length of the messages|range of input length should be"  # Groq, DashScope
    r"|`inputs` (must have less than|tokens \+ `max_new_tokens` must be)"  # TGI
    r"|exceeds the maximum allowed (input )?length|exceeded model token limit"  # SGLang, Kimi
    r"|number of tokens in the prompt cannot exceed"  # Cohere
)
_BLAMES_THE_REQUEST = re.compile(
    r"\b(request(ed)?|prompt|input|messages)\b|context_length_exceeded|exceed_context_size"
    r"|contextwindowexceeded"
)
# Beside these, a mention of the context or of a filter says nothing about the model.
_OTHER_CAUSE = re.compile(
    r"\bbusy\b|overloaded|unavailable|out of memory|kv[ _]cache|(failed|unable) to load"
    r"|your (plan|tier)|free (plan|tier)|(unrecognized|unknown) (request )?(argument|parameter)"
)
_ANSWER_ROOM = re.compile(
    r"max_(completion_|new_|output_)?tokens|max ?(output ?)?tokens"
    r"|\b[1-9]\d* (output tokens|(tokens )?(in|for) the (completion|output))"
)
_CONTEXT_SIZE = re.compile(r"(?:context (?:length|size|window) (?:is only|is|of)|must be <=) (\d+)")
_INPUT_SIZE = re.compile(
    r"(\d+) (?:input tokens|`inputs` tokens|in (?:the|your) (?:messages|prompt)"
    r"|tokens from the input|of text input)"
)
_QUOTA = re.compile(
    r"insufficient[_ ](quota|balance|credits|funds)|billing_hard_limit|billing_not_active"
    r"|credit balance is too low|arrearage|budget[_ ](has been )?exceeded|exceeded ?budget"
    r"|key limit exceeded|spend(ing)?[_ ]limit|reached your specified .{0,20}usage limits|余额不足"
    # Google says the same of a limit by the minute, with a status of its own.
    r"|^(?!.*resource_exhausted).*exceeded your current quota"
)
_PERIOD = re.compile(
    r"(?P<long>per[ _-]?(day|week|month|86400)|daily|weekly|monthly|\([rt]pd\))"
    r"|per[ _-]?min|\([rt]pm\)"
)
_REQUESTED = re.compile(r"limit:? (\d+), (?:used:? \d+, )?requested:? ~?(\d+)")
_KEY = re.compile(r"invalid_api_key|api_key_invalid|(incorrect|invalid) api key|api key not valid")
_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such) model|not a valid model|server is pinned to"
    r"|\bmodel\b(?: \S+)? (is |was )?(not found|does not exist)"
)
# These name the text itself. Under status 403, nothing less tells a filter from a barred account.
_FLAGGED = re.compile(
    r"\b(input|prompt|content|message|output) (was flagged|violates)"  # OpenRouter, xAI
    r"|invalid prompt:.{0,80}(safety|polic)"  # OpenAI
)
_REFUSAL = re.compile(
    r"content_?filter(?!_error)|content_?policy_?violation|moderation_blocked"
    r"|responsibleaipolicyviolation|content (management|filtering) policy"  # Azure, Anthropic
    r"|data_?inspection_?failed|content exists risk|prohibited_content"  # DashScope, DeepSeek
    r"|censorship_blocked|sensitivecontentdetected|敏感内容"  # StepFun, Volcengine, Zhipu
)
_INVALID_JSON = re.compile(
    r"json_validate_failed|output_parse_failed|failed to (generate|validate) json"
    r"|generated json does not match|json mode couldn.t be met"
)
_RATE_LIMIT = re.compile(r"rate[_ ]limit|too many requests|resource_exhausted")
_REJECTED = re.compile(r"invalid_request_error|badrequesterror")
# These fields repeat the prompt or the model's answer, where a player may have written anything.
_ECHOES = ("input", "messages", "body", "failed_generation", "flagged_input")


def diagnose(status: int, body: str, headers: Mapping[str, str], prompt: str = "") -> FailedAttempt:
    """Reads an error body, which may have come under status 200.

    Args:
        status: The HTTP status.
        body: The server's answer, in JSON or not.
        headers: The answer's headers, by lower-case name.
        prompt: The text that was sent. Words that the server only repeats are no evidence.
    """
    detail, code, fields = _read_error(body)
    what = f"status {status}" if status != 200 else "an error under status 200"
    if status == 200:
        status = code or status
    words = _plain(fields[:_MAX_READ])
    wait = _retry_after(headers)
    kind = _kind(status, words, _plain(prompt))
    return FailedAttempt(kind, what, detail, _stated_wait(words) if wait is None else wait)


def one_line(text: str) -> str:
    """Shortens a server's words to one printable line, for a message."""
    if not (text := text[:4000]).isprintable():
        text = "".join(c if c.isprintable() else " " for c in text)
    line = " ".join(text.split())
    return line.rstrip(".") if len(line) <= _MAX_DETAIL else line[:_MAX_DETAIL] + "…"


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _kind(status: int, words: str, prompt: str) -> FailureKind:
    def says(pattern: re.Pattern[str]) -> bool:
        # A repeated prompt shows as the same phrase within the same surrounding words.
        return any(
            words[max(found.start() - 8, 0) : found.end()] not in prompt
            and words[found.start() : found.end() + 8] not in prompt
            for found in pattern.finditer(words)
        )

    if status == 402 or says(_QUOTA):
        return FailureKind.QUOTA
    if status == 429 or (status == 413 and says(_RATE_LIMIT)):
        return _limit_kind(status, words)
    if says(_CROWDED):
        return FailureKind.CROWDED
    may_be_the_text = status in (200, 400, 403, 413, 422, 451, 500) and not says(_OTHER_CAUSE)
    if may_be_the_text and status != 403 and says(_OVERFLOW):
        is_vague = status == 500 and not says(_BLAMES_THE_REQUEST)
        return FailureKind.CROWDED if is_vague else _overflow_kind(words)
    if status == 413:
        return _limit_kind(status, words)
    if says(_INVALID_JSON):
        return FailureKind.INVALID_JSON
    if may_be_the_text and status < 500 and (says(_FLAGGED) or (status != 403 and says(_REFUSAL))):
        return FailureKind.REFUSAL
    if says(_MODEL) and status not in (502, 503, 504):
        return FailureKind.MODEL
    if status in (401, 403, 407) or says(_KEY):
        return FailureKind.KEY
    if status in (404, 405) or 300 <= status < 400:
        return FailureKind.ADDRESS
    if says(_RATE_LIMIT):
        return _limit_kind(status, words)
    if status == 501 or (400 <= status < 500 and status not in (408, 409, 425, 498, 499)):
        return FailureKind.REJECTED
    return FailureKind.REJECTED if status == 200 and says(_REJECTED) else FailureKind.TRANSIENT


def _limit_kind(status: int, words: str) -> FailureKind:
    sizes = _REQUESTED.search(words)
    if int(sizes[2]) > int(sizes[1]) if sizes else status == 413:
        return FailureKind.TOO_LARGE
    period = _PERIOD.search(words)
    # Google lists every quota that is spent. Others name it first, and may advertise more after.
    if "perday" in words or (period and period["long"]):
        return FailureKind.DAILY_QUOTA
    return FailureKind.RATE_LIMIT


def _overflow_kind(words: str) -> FailureKind:
    context, prompt = _CONTEXT_SIZE.search(words), _INPUT_SIZE.search(words)
    if context and prompt:
        fits = int(prompt[1]) < int(context[1])
    else:
        fits = bool(_ANSWER_ROOM.search(words))
    return FailureKind.MAX_TOKENS if fits else FailureKind.OVERFLOW


def _read_error(body: str) -> tuple[str, int | None, str]:
    """Returns an error body's message, the status that it claims, and all its fields' text."""
    try:
        whole = error = json.loads(body)
        fields = " ".join(_texts(whole))
    except (ValueError, RecursionError):
        return body, None, body
    if isinstance(error, list) and error:
        error = error[0]
    if isinstance(error, dict):
        error = error.get("error") or error
    if not isinstance(error, dict):
        return str(error), None, fields
    code = str(error.get("code"))
    message = " ".join(_texts(error.get("message") or error.get("detail") or body))
    # OpenRouter's own message is "Provider returned error", with the provider's words beside it.
    if isinstance(error.get("metadata"), dict) and error["metadata"].get("raw"):
        message += f": {error['metadata']['raw']}"
    return message, int(code) if re.fullmatch(r"[45]\d\d", code) else None, fields


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            if name == "retryDelay":
                yield "retry in"
            if name not in _ECHOES:
                yield from _texts(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(inner)
    elif value is not None:
        yield str(value)


def _stated_wait(words: str) -> float | None:
    """Reads a wait like "try again in 1m23.4s" from the server's words."""
    part = r"(\d{1,9}(?:\.\d+)?) ?(ms|h|m|s)"
    units = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
    waits = [
        sum(float(number) * units[unit] for number, unit in re.findall(part, found[1]))
        for found in re.finditer(rf"(?:(?:retry|try again) (?:in|after)|wait) ((?:{part})+)", words)
        if not words.startswith("illi", found.end())
    ]
    return max(waits, default=None)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Reads Retry-After, which is a number of seconds or a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        try:
            seconds = float(headers.get(name, "")) * unit
        except ValueError:
            continue
        if 0 <= seconds < math.inf:
            return seconds
    until = _timestamp(headers.get("retry-after", ""))
    # The server's own clock says how far off its date is, however wrong ours may be.
    now = _timestamp(headers.get("date", "")) or time.time()
    return None if until is None else max(0.0, until - now)


def _timestamp(text: str) -> float | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
