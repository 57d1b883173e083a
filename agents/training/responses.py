"""A move as a fine-tuned speaker writes it: the words, then any action on a line of its own.

An utterance is one line, so nothing that a player says can pose as an action.
"""

import re
from collections.abc import Iterable, Sequence

from minddial.environments import Action, ActionForm, IllegalMove, Move, Slot, View
from minddial.environments.slots import labelled

_WORDS = r" [^/\s\x00-\x1f][^\x00-\x1f]*"
_OPEN_VALUE = r"[^|,\x00-\x1f]+"


def write_response(view: View, move: Move) -> str:
    """The text that follows the speaker's tag. A pass is empty."""
    words = f" {one_line(move.utterance)}" if move.utterance.strip() else ""
    return words + (f"\n{write_action(view, move.action)}" if move.action else "")


def write_action(view: View, action: Action, mirrored: bool = False) -> str:
    slots = view.form(action.name).slots
    values = [action.values.get(slot.name, "") for slot in slots]
    if mirrored:
        values = [slot.mirror(value) for slot, value in zip(slots, values, strict=True)]
    return f"/{action.name}{_join(slots, map(one_line, values))}"


def read_response(view: View, text: str) -> Move:
    """The move that `text` spells. Whether it is legal is for the task to say."""
    words, _, command = text.rstrip().partition("\n")
    if words.startswith("/") and not command:  # A server strips the line break of a silent move.
        words, command = "", words
    if not command:
        return Move(words.strip())
    for form in sorted(view.actions, key=lambda form: -len(form.name)):
        head = f"/{form.name}"
        if command == head or command.startswith(f"{head} "):
            return Move(words.strip(), _read_action(form, command.removeprefix(head)))
    raise IllegalMove("The second line of the response is not an action.")


def response_pattern(view: View) -> str:
    """Every response that has the form of a legal move. It prefers none to another."""
    forms = [view.form(name) for name in view.legal]
    actions = [_action_pattern(form) for form in forms]
    silent = [_action_pattern(form) for form in forms if form.ends or not view.must_speak]
    if not view.may_speak:
        return _either(["", *actions])
    endings = actions if view.must_act else ["", *actions]
    return _either([_WORDS + _either(endings), *silent])


def one_line(text: str) -> str:
    return " ".join(text.split())


def _join(slots: Sequence[Slot], values: Iterable[str], bar: str = "|") -> str:
    if labelled(slots):
        return ",".join(f" {s.name}:{value}" for s, value in zip(slots, values, strict=True))
    # With a space before it, a value has the same tokens here as in a sentence.
    return f" {bar}".join(f" {value}" for value in values)


def _read_action(form: ActionForm, text: str) -> Action:
    for row in form.rows:
        if _join(form.slots, map(one_line, row)) == text:
            return form.pick(row)
    groups = [f"({_value_pattern(slot)})" for slot in form.slots]
    if match := re.fullmatch(_join(_escaped(form.slots), groups, r"\|"), text):
        return form.pick(match.groups())
    raise IllegalMove(f"The values of '{form.name}' are not in its form.")


def _action_pattern(form: ActionForm) -> str:
    if form.rows:
        values = _either(_escape(_join(form.slots, map(one_line, row))) for row in form.rows)
    else:
        values = _join(_escaped(form.slots), map(_value_pattern, form.slots), r"\|")
    return rf"\n/{_escape(form.name)}{values}"


def _value_pattern(slot: Slot) -> str:
    listed = [_escape(one_line(value)) for value in slot.values]
    return _either([*listed, _OPEN_VALUE] if slot.open else listed)


def _escaped(slots: Sequence[Slot]) -> list[Slot]:
    return [Slot(_escape(slot.name), total=slot.total) for slot in slots]


def _either(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"


def _escape(text: str) -> str:
    """Escapes what both Python's and llguidance's regular expressions read specially."""
    return re.sub(r"[\\.+*?()|\[\]{}^$&~]", r"\\\g<0>", text)
