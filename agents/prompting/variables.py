"""What templates can use. All of it comes from the seat's own view and beliefs."""

from collections.abc import Callable, Iterable, Mapping

from minddial.environments import Belief, Beliefs, Slot, Table, View
from minddial.environments.slots import labelled

from ..turn import Turn
from . import transcript
from .grammar import placeholders
from .options import offered


def variables(turn: Turn, beliefs: Beliefs) -> dict[str, object]:
    """The variables that every template is given. docs/playing.md lists them."""
    view = turn.view
    second = {view.names[s]: transcript.belief_words(view, b) for s, b in beliefs.second.items()}
    held = [b for b in (beliefs.first, *beliefs.second.values()) if b and not b.unreadable]
    answers = {slot.name: {belief.values.get(slot.name) for belief in held} for slot in view.slots}
    disputed = [name for name, values in answers.items() if len(values - {None}) > 1]
    unknown = [name for name, values in answers.items() if None in values and name not in disputed]
    chat = transcript.chat(view)
    last = view.history[-1] if view.history else None
    return {
        "view": view,
        "partners": transcript.names(view, view.others),
        "dialogue": transcript.lines(view),
        "chat": chat,
        "replying": bool(last and last.utterance and last.seat != view.seat and not last.action),
        "offered": [form.name for form in offered(view)],
        "questions": _questions(view.slots),
        "beliefs": beliefs,
        "first": transcript.belief_words(view, beliefs.first),
        "second": {name: words for name, words in second.items() if words},
        "disputed": disputed,
        "unknown": unknown,
        "agreed": len(held) == len(view.names) and not (disputed or unknown),
        "objection": turn.objection,
    }


def _questions(slots: Iterable[Slot]) -> list[str]:
    """What the slots ask, each question once. Those that do not say are asked about by name."""
    asked = [slot.question for slot in slots if slot.question]
    if rest := [slot.name for slot in slots if not slot.question]:
        asked.append(f"What is the true or best value of: {', '.join(rest)}?")
    return list(dict.fromkeys(asked))


def _described(belief: Belief, view: View) -> str:
    """A belief with each slot named, and with shares in words."""

    def value(slot: Slot) -> str:
        text = belief.values.get(slot.name)
        if text is None or slot.total is None:
            return text or "unknown"
        own, _, theirs = text.partition("/")
        return f"{own} for you and {theirs} for {transcript.names(view, view.others)}"

    return "; ".join(f"{slot.name}: {value(slot)}" for slot in view.slots)


def _names(seats: Iterable[int], view: View, joiner: str = " and ") -> str:
    return joiner.join(view.names[seat] for seat in seats)


def _table_text(table: Table) -> str:
    return "\n".join("|".join(row) for row in (table.columns, *table.rows))


FILTERS: Mapping[str, Callable[..., object]] = {
    "placeholders": placeholders,
    "labelled": labelled,
    "described": _described,
    "names": _names,
    "table_text": _table_text,
}
