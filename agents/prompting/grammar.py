"""The answer form of a set of slots: as placeholders for a prompt, and as a grammar."""

import re
from collections.abc import Iterable, Sequence

from minddial.environments import ActionForm, Slot, View
from minddial.environments.slots import labelled

# No colon in the first word, or a small model opens with some player's name, often the wrong one.
# After 40 characters with no space, as in Chinese, there is no first word to speak of.
UTTERANCE = r"[^\s<:]([^\s:]{0,39}( [^\n]{0,359})?|[^\s:]{40}[^\n]{0,359})"
UTTERANCE_TOKENS = 256
_OPEN_TEXT = r"[A-Za-z0-9][A-Za-z0-9 .,&'()/+-]{0,59}"
# The referee counts each of these as one word of a budget.
_LETTER = "[a-zß-öø-žΑ-Ρα-ωА-я]"
_LETTERS = rf"([A-ZÀ-ÖØ-Þ]{_LETTER}{{0,19}}|{_LETTER}{{1,20}}|[A-Z]{{2,20}})"
_BUDGETED_WORD = rf"({_LETTERS}('[a-z]{{1,2}})?|[0-9]{{1,9}})"
_BUDGETED_CHARACTER = "[ぁ-ヿ一-龥][，、。？！]?"
_MOST_BUDGETED_WORDS = 80
_ESCAPES = str.maketrans({special: "\\" + special for special in "\\.+*?()|[]{}^$"})
_RECENT_WORDS = 120
_LONGEST_PHRASE = 6


def placeholders(slots: Sequence[Slot]) -> str:
    """The answer form with blanks in it, since small models would copy a worked example."""
    if not labelled(slots):
        return "|".join(f"<{slot.name}>" for slot in slots)
    return ", ".join(
        f"{slot.name}:{'<value>' if slot.total is None else '<yours>/<theirs>'}" for slot in slots
    )


def one_of(options: Iterable[str]) -> str:
    """A pattern for any of `options`, escaped as both Python and llguidance understand."""
    return "(" + "|".join(option.translate(_ESCAPES) for option in options) + ")"


def utterance_pattern(view: View) -> str:
    """A pattern for one utterance, which keeps within the task's budget of words if it has one."""
    if view.max_words is None:
        return UTTERANCE
    more = max(min(view.max_words, _MOST_BUDGETED_WORDS) - 1, 0)
    spaced = rf"{_BUDGETED_WORD}(([.,;!?]? |-){_BUDGETED_WORD}){{0,{more}}}[.!?]?"
    return f"({spaced}|({_BUDGETED_CHARACTER}){{1,{more + 1}}})"


def belief_pattern(view: View) -> str:
    """A pattern for a belief. An open slot takes a listed value or a phrase that the seat heard.

    With free text, a small model would ramble, and that would be recorded as its belief.
    """
    heard = _phrases(view) if any(slot.open and slot.values for slot in view.slots) else []
    return _values_pattern(view.slots, also=("unknown",), heard=heard)


def action_pattern(form: ActionForm) -> str:
    """A pattern for the values of one action."""
    if form.rows and not labelled(form.slots):
        return one_of("|".join(row) for row in form.rows)
    return _values_pattern(form.slots)


def room_for(slots: Sequence[Slot]) -> int:
    """Tokens enough for any answer in the form, even at a byte a token."""
    return 8 + sum(
        len(slot.name) + 3 + max(60 * slot.open, 7, *(len(v.encode()) for v in slot.values))
        for slot in slots
    )


def _phrases(view: View) -> list[str]:
    """Each short run of the words that other seats said most recently."""
    said = " | ".join(p.utterance for p in view.history if p.seat != view.seat)
    words = re.findall(r"\w(?:[\w&'.+/-]*[\w+])?|&|\S", said)[-_RECENT_WORDS:]
    runs = (words[i : i + n] for n in range(1, _LONGEST_PHRASE + 1) for i in range(len(words)))
    phrases = (" ".join(run) for run in runs if all(w[0].isalnum() or w == "&" for w in run))
    names = {slot.name.lower() for slot in view.slots}
    return [p for p in dict.fromkeys(phrases) if len(p.encode()) <= 60 and p.lower() not in names]


def _values_pattern(
    slots: Sequence[Slot], also: Sequence[str] = (), heard: Sequence[str] | None = None
) -> str:
    parts = []
    for slot in slots:
        listed = [*slot.values, *also, *(heard if heard and slot.open else ())]
        options = [one_of(listed)] if listed else []
        free = slot.open and (heard is None or not slot.values)
        part = "(" + "|".join([*options, _OPEN_TEXT] if free else options) + ")"
        parts.append(f"{one_of([slot.name])}:{part}" if labelled(slots) else part)
    return (", " if labelled(slots) else r"\|").join(parts)
