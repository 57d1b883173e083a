"""The answer form of a set of slots: as placeholders for a prompt, and as a grammar."""

import re
from collections.abc import Iterable, Sequence

from minddial.environments import ActionForm, Slot
from minddial.environments.slots import labelled

UTTERANCE = r"[^\s<][^\n]{0,399}"
UTTERANCE_TOKENS = 256
_OPEN_TEXT = r"[A-Za-z0-9][A-Za-z0-9 .,&'()/+-]{0,59}"


def placeholders(slots: Sequence[Slot]) -> str:
    """The form with blanks in it. Small models would copy a worked example."""
    if not labelled(slots):
        return "|".join(f"<{slot.name}>" for slot in slots)
    return ", ".join(
        f"{slot.name}:{'<value>' if slot.total is None else '<yours>/<theirs>'}" for slot in slots
    )


def one_of(options: Iterable[str]) -> str:
    """A pattern for any of `options`, escaped as both Python and llguidance understand."""
    return "(" + "|".join(re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", o) for o in options) + ")"


def belief_pattern(slots: Sequence[Slot]) -> str:
    return _values_pattern(slots, also=("unknown",))


def action_pattern(form: ActionForm) -> str:
    if form.rows and not labelled(form.slots):
        return one_of("|".join(row) for row in form.rows)
    return _values_pattern(form.slots)


def room_for(slots: Sequence[Slot]) -> int:
    """Tokens enough for any answer in the form, even at a byte a token."""
    return 8 + sum(
        len(slot.name) + 3 + max(60 * slot.open, 7, *(len(v.encode()) for v in slot.values))
        for slot in slots
    )


def _values_pattern(slots: Sequence[Slot], also: Sequence[str] = ()) -> str:
    parts = []
    for slot in slots:
        options = [one_of([*slot.values, *also])] if slot.values or also else []
        part = "(" + "|".join([*options, _OPEN_TEXT] if slot.open else options) + ")"
        parts.append(f"{one_of([slot.name])}:{part}" if labelled(slots) else part)
    return (", " if labelled(slots) else r"\|").join(parts)
