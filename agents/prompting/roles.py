"""Chat roles in templates: `{{ role("system") }}` starts a message of that role."""

import re
import secrets
from itertools import groupby
from typing import Literal

from jinja2 import TemplateError

from ..models.protocol import Message

# The mark is random, so that no utterance or table can hold one and start a message of its own.
_MARK = secrets.token_hex(16)
_MARKS = re.compile(rf"{_MARK}\((\w+)\)")
_ROLES: dict[str, Literal["system", "user", "assistant"]] = {
    "system": "system",
    "user": "user",
    "assistant": "assistant",
}


def role(name: str) -> str:
    """The mark that starts a message of the role `name`."""
    if name not in _ROLES:
        raise TemplateError(f"there is no role {name!r}. Write one of: {', '.join(_ROLES)}")
    return f"{_MARK}({name})"


def split_messages(text: str) -> tuple[Message, ...]:
    """The messages of a rendered template. Text before the first mark is the user's.

    All system text goes into one first message, and neighbours of the same role are joined.
    """
    opening, *rest = _MARKS.split(text)
    parts = [("user", opening), *zip(rest[::2], rest[1::2], strict=True)]
    parts = [(name, content.strip()) for name, content in parts if content.strip()]
    parts.sort(key=lambda part: part[0] != "system")
    messages = tuple(
        Message(_ROLES[name], "\n\n".join(content for _, content in run))
        for name, run in groupby(parts, key=lambda part: part[0])
    )
    if not messages or messages[-1].role != "user":
        raise TemplateError('a prompt must end with some text in the role "user"')
    return messages
