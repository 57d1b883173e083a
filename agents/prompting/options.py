"""The choices that a model is offered for a move: its actions, and who hears its words."""

import re

from minddial.environments import ActionForm, View

from ..turn import Unusable
from .grammar import one_of

WAIT = "wait"
EVERYBODY, NOBODY = "everybody", "nobody"


def offered(view: View) -> list[ActionForm]:
    """The legal actions. One that gives the game up is offered only if there is no other way."""
    legal = [view.form(name) for name in view.legal]
    return [form for form in legal if not form.quits] or (legal if view.must_act else [])


def action_options(view: View) -> list[str]:
    """The names of the offered actions, and `wait` unless the seat must act."""
    names = [form.name for form in offered(view)]
    return names if view.must_act or WAIT in names else [*names, WAIT]


def audience_pattern(view: View) -> str:
    """A pattern for who is to hear an utterance: everybody, nobody, or some players by name."""
    name = one_of(view.names[seat] for seat in view.others)
    return f"({EVERYBODY}|{NOBODY}|{name}(, {name}){{0,{len(view.others) - 1}}})"


def read_audience(view: View, text: str) -> tuple[int, ...] | None:
    """The seats that an answer names, or none for everybody. None stands for silence.

    An unclear answer raises `Unusable`, because a guess could make a secret public.
    """
    words = set(re.findall(r"\w+", text.lower().replace("no one", NOBODY)))
    seats = tuple(seat for seat in view.others if view.names[seat].lower() in words)
    public, silent = words & {EVERYBODY, "everyone", "all"}, words & {NOBODY, "none", "silent"}
    excludes = words & {"not", "no", "but", "except", "without", "t"}
    if excludes or [bool(seats), bool(public), bool(silent)].count(True) != 1:
        raise Unusable("unreadable", f"Answer {EVERYBODY}, {NOBODY}, or the names to whisper to.")
    return None if silent else seats
