"""What a failed call means, in the wordings of the common servers."""

import json
import math
import re
import time
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime
from enum import Enum, auto

_MAX_DETAIL = 300


class FailureKind(Enum):
    UNREACHABLE = auto()
    TRANSIENT = auto()
    """Worth another try: a server error, a timeout, a cut or unreadable answer."""
    RATE_LIMIT = auto()
    KEY = auto()
    QUOTA = auto()
    MODEL = auto()
    ADDRESS = auto()
    OVERFLOW = auto()
    REFUSAL = auto()
    REJECTED = auto()
    """The server will not take this request as it stands."""


class FailedAttempt(Exception):
    """One failed attempt. Its text is the server's own, so redact it before showing it."""

    def __init__(
        self, kind: FailureKind, what: str, detail: str = "", wait: float | None = None
    ) -> None:
        super().__init__(what)
        self.kind = kind
        self.what = what
        self.detail = detail
        self.wait = wait
        """The seconds that the server asked us to wait."""


_OVERFLOW = re.compile(
    r"context_length_exceeded|maximum context length|maximum model length"  # OpenAI, vLLM
    r"|exceed_context_size|context size has been exceeded"  # llama.cpp
    r"|(exceed|longer than|greater than|larger than).{0,40}context[ _](length|size|window|limit)"
    r"|context length is only|context (length|window) (was |is )?exceeded"
    r"|(prompt|input) (is )?too long|input token count.{0,40}exceeds"
)
_QUOTA = re.compile(
    r"insufficient[_ ](quota|balance|credits|funds)|billing_hard_limit|billing_not_active"
    r"|credit balance is too low"
    # Google says the same of a limit by the minute, with a status of its own.
    r"|^(?!.*resource_exhausted).*exceeded your current quota"
)
_KEY = re.compile(r"invalid_api_key|api_key_invalid|(incorrect|invalid) api key|api key not valid")
_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such) model|not a valid model|server is pinned to"
    r"|\bmodel\b(?: \S+)? (is |was )?(not found|does not exist)"
)
_REFUSAL = re.compile(r"content_filter|content_policy_violation|invalid_prompt|was flagged")
_RATE_LIMIT = re.compile(r"rate[_ ]limit|too many requests")
_REJECTED = re.compile(r"invalid_request_error|badrequesterror")


def diagnose(status: int, body: str, headers: Mapping[str, str]) -> FailedAttempt:
    """The meaning of an error body, which may have come under status 200."""
    detail, code = _read_error(body)
    what = f"status {status}" if status != 200 else "an error under status 200"
    if status == 200:
        status = code or status
    return FailedAttempt(
        _kind(status, " ".join(body[:4000].lower().split())), what, detail, _wait(headers)
    )


def one_line(text: str) -> str:
    """A server's words, fit for a message."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[:4000]).split())
    return line.rstrip(".") if len(line) <= _MAX_DETAIL else line[:_MAX_DETAIL] + "…"


def _kind(status: int, words: str) -> FailureKind:
    if status == 402 or _QUOTA.search(words):
        return FailureKind.QUOTA
    if status == 429:
        return FailureKind.RATE_LIMIT
    if _OVERFLOW.search(words):
        return FailureKind.OVERFLOW
    if _REFUSAL.search(words):
        return FailureKind.REFUSAL
    if _MODEL.search(words) and status not in (502, 503, 504):
        return FailureKind.MODEL
    if status in (401, 403, 407) or _KEY.search(words):
        return FailureKind.KEY
    if status in (404, 405) or 300 <= status < 400:
        return FailureKind.ADDRESS
    if _RATE_LIMIT.search(words):
        return FailureKind.RATE_LIMIT
    if status == 501 or (400 <= status < 500 and status not in (408, 409, 425, 499)):
        return FailureKind.REJECTED
    return (
        FailureKind.REJECTED if status == 200 and _REJECTED.search(words) else FailureKind.TRANSIENT
    )


def _read_error(body: str) -> tuple[str, int | None]:
    """The message in an error body, and the status that it claims."""
    try:
        error = json.loads(body)
    except (ValueError, RecursionError):
        return body, None
    if isinstance(error, list) and error:
        error = error[0]
    if isinstance(error, dict):
        error = error.get("error") or error
    if not isinstance(error, dict):
        return str(error), None
    code = str(error.get("code"))
    message = error.get("message") or error.get("detail") or body
    return str(message), int(code) if re.fullmatch(r"[45]\d\d", code) else None


def _wait(headers: Mapping[str, str]) -> float | None:
    """Retry-After, which is a number of seconds or a date."""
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
