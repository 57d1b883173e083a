"""Putting a request's messages into an order of roles that every chat template takes."""

from collections.abc import Sequence

from .protocol import Message

_OPENING = "(The conversation begins.)"
_GO_ON = "(Go on.)"


def alternating(messages: Sequence[Message], system_role: bool = True) -> list[Message]:
    """Returns at most one system message, then turns that alternate from user to user.

    Neighbours of one role are joined. A system message after the start counts as the user's, and
    so does the first one if `system_role` is false. Messages already in that order are unchanged.
    """
    turns: list[Message] = []
    for message in messages:
        role = message.role
        if role == "system" and not (system_role and all(t.role == "system" for t in turns)):
            role = "user"
        if role == "assistant" and (not turns or turns[-1].role == "system"):
            turns.append(Message("user", _OPENING))
        if turns and turns[-1].role == role:
            turns[-1] = Message(role, f"{turns[-1].content}\n\n{message.content}")
        else:
            turns.append(Message(role, message.content))
    if not turns or turns[-1].role != "user":
        turns.append(Message("user", _GO_ON))
    return turns
