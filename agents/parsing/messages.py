"""Moves as the text messages of a group chat, where no referee passes them on."""

import re
from dataclasses import replace

from minddial.environments import IllegalMove, Played, View
from minddial.environments.slots import write_values
from minddial.environments.task import MAX_UTTERANCE

from .commands import read_move

PASS = "/pass"


def write_message(view: View, played: Played) -> str:
    """The words, and then the action as a command. A hidden action is left out."""
    command = ""
    if played.action and not played.hidden:
        form = view.form(played.action.name)
        command = f"/{form.name} {write_values(form.slots, played.action.values)}"
    return f"{played.utterance}\n{command}".strip() or PASS


def read_message(view: View, seat: int, text: str) -> Played:
    """The move that `seat` made with a message, as the holder of `view` may know it.

    A command is dropped if it cannot be read, or is for an action that the rules keep hidden.
    """
    # The sender chooses from rows and values of its own, which this seat may not have.
    forms = tuple(
        replace(form, rows=(), slots=[replace(slot, open=True) for slot in form.slots])
        for form in view.actions
    )
    try:
        move = read_move(replace(view, actions=forms), text)
        words, action = move.utterance, move.action
    except IllegalMove:
        words, action = re.sub(r"(?<!\w)[/\\] ?[A-Za-z].*", "", text), None
    action = None if action and view.form(action.name).hidden else action
    return Played(seat, " ".join(words.split())[:MAX_UTTERANCE], action)
