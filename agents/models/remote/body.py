"""The body of a chat completion request, and what to change in it when a server objects."""

import json
import re
from typing import Any

from ..protocol import ModelSpec, Request
from ..roles import alternating
from .failures import FailedAttempt, FailureKind

Body = dict[str, Any]
TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")
_SCHEMA = re.compile(r"response[_ ]?format|json[_ ]?schema|json mode|grammar|structured output")
_SYSTEM_ROLE = re.compile(
    r"system\W{1,3}(role|message|prompt|instruction)|\brole\b.{0,80}\bsystem\b"
    r"|developer instruction|roles must alternate|only user and assistant|messages\W+0\W+role"
)
_NEEDS_STREAM = re.compile(
    r"only supports? stream|enable the stream|stream\W* (must|should) be\W+(set to\W+)?true"
    r"|must have stream\W+true|streaming is required|stream\W+true\W+is required"
)
_UNSUPPORTED = re.compile(r"unsupported|not support|deprecated|not allowed|must be|too large")


def build_body(spec: ModelSpec, request: Request, stream: bool, without: frozenset[str]) -> Body:
    """Returns the JSON to send. `without` holds results of `optional_part`, which are left out."""
    system_role = spec.system_role is not False and "system_role" not in without
    body: Body = {
        "model": spec.name,
        "messages": [
            {"role": message.role, "content": message.content}
            for message in alternating(request.messages, system_role)
        ],
        "temperature": spec.temperature,
        "top_p": spec.top_p,
        "max_completion_tokens" if "max_tokens" in without else "max_tokens": spec.max_tokens,
        "reasoning_effort": spec.reasoning_effort,
        "seed": spec.seed,
        "stop": spec.stop and json.loads(spec.stop),
    }
    if spec.stream or (spec.stream is None and stream and "stream" not in without):
        body["stream"] = True
        if "stream_options" not in without:
            body["stream_options"] = {"include_usage": True}
    if request.schema is not None and "schema" not in without:
        schema = {"name": "answer", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    body = {name: value for name, value in body.items() if value is not None}
    return body | json.loads(spec.extra_body) if spec.extra_body else body


def optional_part(failure: FailedAttempt, body: Body, spec: ModelSpec) -> str | None:
    """Returns the part of a request that the server names as its objection, if it can be spared."""
    words = failure.detail.lower()
    if failure.kind is FailureKind.REJECTED:
        if "max_tokens" in body and "max_completion_tokens" in words and "support" in words:
            return "max_tokens"
        if "stream_options" in body and re.search(r"stream_options|include_usage", words):
            return "stream_options"
        if "stream" in body and not spec.stream and re.search(r"\bstream", words):
            return "stream"
    # Some servers report a fault of their grammar or their chat template as their own error.
    if failure.kind in (FailureKind.REJECTED, FailureKind.TRANSIENT):
        if "response_format" in body and _SCHEMA.search(words):
            return "schema"
        if body["messages"][0]["role"] == "system" and _SYSTEM_ROLE.search(words):
            return "system_role"
    return None


def wrong_setting(failure: FailedAttempt, body: Body, spec: ModelSpec) -> tuple[str, str] | None:
    """Returns what the server objects to in the seat's settings, and the fix, if it says so."""
    words = failure.detail.lower()
    if failure.kind is FailureKind.MAX_TOKENS:
        fix = "Lower max_tokens=" if has_token_limit(body) else "Set a small max_tokens="
        return "has no room for max_tokens", f"{fix}, or give the model a longer context."
    explicit = bool(_UNSUPPORTED.search(words))
    if not (
        failure.kind is FailureKind.REJECTED or (failure.kind is FailureKind.TRANSIENT and explicit)
    ):
        return None
    if "enable_thinking" in words and "enable_thinking" not in body:
        fix = 'Set stream=true, or extra_body={"enable_thinking": false}.'
        return "needs a setting for its thinking", fix
    if "stream" not in body and _NEEDS_STREAM.search(words):
        return "answers only in streams", "Set stream=true."
    own = ("temperature", "top_p", "max_tokens", "reasoning_effort", "seed", "stop", "stream")
    names = [name for name in own if getattr(spec, name) is not None]
    for name in (*names, *json.loads(spec.extra_body or "{}")):
        spelled = re.escape(name.lower()).replace("_", "[_ .]?")
        spelled = r"max[_ ]?(completion_|new_|output_?)?tokens" if name == "max_tokens" else spelled
        if re.search(rf"\b{spelled}\b", words):
            shown = f"{name}=" if name in names else f"'{name}' in extra_body="
            return f"refused {shown}", "Change it or leave it out."
    return None


def has_token_limit(body: Body) -> bool:
    return any(body.get(name) is not None for name in TOKEN_LIMITS)


def prompt_in(body: Body) -> str:
    return " ".join(message["content"] for message in body["messages"])
