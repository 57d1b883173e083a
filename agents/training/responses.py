"""A move as a fine-tuned speaker writes it: the words, then any action on a line of its own.

An utterance is one line, so nothing that a player says can pose as an action. A whisper has a line
between the two, like `@ 1 2`, which counts its listeners from the seat whose input it is.
"""

import re
from collections.abc import Iterable, Sequence

from minddial.environments import Action, ActionForm, IllegalMove, Move, Slot, View
from minddial.environments.slots import labelled

from ..prompting.grammar import utterance_pattern

_WORDS = r" [^/\s\x00-\x1f][^\x00-\x1f]*"
_OPEN_VALUE = r"[^|,\x00-\x1f]+"


def write_response(view: View, move: Move) -> str:
    """The text that follows the speaker's tag. A pass is empty."""
    words = f" {one_line(move.utterance)}" if move.utterance.strip() else ""
    if words and move.to:
        words += f"\n@{write_seats(view, move.to)}"
    return words + (f"\n{write_action(view, move.action)}" if move.action else "")


def write_seats(view: View, seats: Iterable[int]) -> str:
    """Seats as numbers that are counted from this view's seat, each after a space."""
    return "".join(f" {n}" for n in sorted((seat - view.seat) % len(view.names) for seat in seats))


def slots_of(view: View, action: Action) -> Sequence[Slot]:
    """The slots of an action, which may be another role's, or one that this seat no longer has."""
    for form in view.actions:
        if form.name == action.name and {slot.name for slot in form.slots} == set(action.values):
            return form.slots
    known = [*view.slots, *(slot for form in view.actions for slot in form.slots)]
    return [next((s for s in known if s.name == name), Slot(name)) for name in action.values]


def write_action(view: View, action: Action, mirrored: bool = False) -> str:
    """An action as a command. With `mirrored`, its shares are turned round."""
    slots = slots_of(view, action)
    values = [action.values[slot.name] for slot in slots]
    if mirrored:
        values = [slot.mirror(value) for slot, value in zip(slots, values, strict=True)]
    return f"/{action.name}{_join(slots, map(one_line, values))}"


def read_response(view: View, text: str) -> Move:
    """The move that `text` spells. Whether it is legal is for the task to say."""
    words, _, command = text.rstrip().partition("\n")
    if words.startswith("/") and not command:  # A server strips the line break of a silent move.
        words, command = "", words
    to: tuple[int, ...] = ()
    if whisper := re.match(r"@((?: \d{1,3})+)(?:\n|$)", command):
        to = tuple(sorted((view.seat + int(n)) % len(view.names) for n in whisper[1].split()))
        command = command[whisper.end() :]
    if not command:
        return Move(words.strip(), to=to)
    for form in sorted(view.actions, key=lambda form: -len(form.name)):
        head = f"/{form.name}"
        if command == head or command.startswith(f"{head} "):
            return Move(words.strip(), _read_action(form, command.removeprefix(head)), to)
    raise IllegalMove("The second line of the response is not an action.")


def response_pattern(view: View) -> str:
    """Every response that has the form of a legal move. It prefers none to another."""
    forms = [view.form(name) for name in view.legal]
    actions = [_action_pattern(form) for form in forms]
    silent = [_action_pattern(form) for form in forms if form.ends or not view.must_speak]
    if not view.may_speak:
        return _either(actions if view.must_act and view.changing else ["", *actions])
    words = _WORDS if view.max_words is None else f" {utterance_pattern(view)}"
    if view.whispers:
        listener = _either(str(number) for number in range(1, len(view.names)))
        words += rf"(?:\n@(?: {listener}){{1,{len(view.others)}}})?"
    endings = actions if view.must_act else ["", *actions]
    passing = [""] if view.changing and not view.must_act else []
    return _either([words + _either(endings), *silent, *passing])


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
