"""Writes moves and beliefs in words, for prompts and for screens."""

from collections.abc import Iterable

from minddial.environments import Belief, Played, View
from minddial.environments.slots import write_values

from ..models.protocol import Message


def action_words(view: View, played: Played) -> str:
    """A move's action, like `propose: water 2 to Alice, 1 to Bob; …`, or nothing."""
    if played.action is None:
        return ""
    actor = view.names[played.seat]
    other = view.names[(played.seat + 1) % len(view.names)]
    # The actor's form may differ from this seat's, or this seat may have none of that name.
    shares = {
        slot.name
        for form in view.actions
        for slot in (*form.slots, *view.slots)
        if slot.total is not None
    }
    # Where several slots take the same values, the values alone would not say which is which.
    choices = [slot.values for slot in view.slots if slot.name in played.action.values]
    if not shares and len(set(choices)) < len(choices) and any(choices):
        named = ", ".join(f"{name} = {value}" for name, value in played.action.values.items())
        return f"{played.action.name}: {named}"
    parts = []
    for name, value in played.action.values.items():
        if name in shares:
            own, _, theirs = value.partition("/")
            parts.append(f"{name} {own} to {actor}, {theirs} to {other}")
        else:
            parts.append(value)
    values = ("; " if shares else " | ").join(parts)
    return f"{played.action.name}: {values}" if values else played.action.name


def lines(view: View, start: int = 0) -> list[str]:
    """The dialogue from move `start` on, as a script.

    Every utterance follows its speaker's name, and all else is in brackets on a line of its own,
    so no player's words can pose as an action.
    """
    result = []
    for played in view.history[start:]:
        if played.utterance:
            result.append(script_line(view, played))
        result += _notes(view, played)
    return result


def chat(view: View) -> list[Message]:
    """The dialogue as a chat, in which this seat's own utterances are the assistant's.

    All else is the user's, and the first message always is. A lone partner's words stand without
    a name, because small models copy a line that begins with one.
    """
    messages = []
    for played in view.history:
        if played.utterance and played.seat == view.seat:
            if played.to:
                messages.append(Message("user", f"(You whisper to {names(view, played.to)}.)"))
            elif not messages:
                messages.append(Message("user", "(The game begins.)"))
            messages.append(Message("assistant", played.utterance))
        elif played.utterance:
            bare = len(view.others) == 1 and played.utterance[0].isalnum()
            messages.append(
                Message("user", played.utterance if bare else script_line(view, played))
            )
        messages += [Message("user", note) for note in _notes(view, played)]
    return messages


def names(view: View, seats: Iterable[int]) -> str:
    """The names of some seats, like `Bob and Carol`."""
    return " and ".join(view.names[seat] for seat in seats)


def belief_words(view: View, belief: Belief | None) -> str:
    """A belief in the answer form, or nothing if it is absent or unreadable."""
    return "" if belief is None or belief.unreadable else write_values(view.slots, belief.values)


def witnesses(view: View, played: Played) -> list[int] | None:
    """The seats, other than this one and the mover, that are known to have perceived a move.

    It is None where that says nothing: the task does not tell, nobody else could have, or the move
    was only words that all its listeners heard.
    """
    possible = set(view.others) - {played.seat}
    if played.witnesses is None or not possible:
        return None
    known = possible & set(played.witnesses)
    unheard = played.utterance and (possible & set(played.to or possible)) - known
    return sorted(known) if played.action or played.feedback or played.rows or unheard else None


def script_line(view: View, played: Played) -> str:
    """An utterance after its speaker's name."""
    whisper = f" (whispering to {names(view, played.to)})" if played.to else ""
    return f"{view.names[played.seat]}{whisper}: {played.utterance}"


def _notes(view: View, played: Played) -> list[str]:
    """All that the seat perceived of a move apart from its words, each line in brackets."""
    notes = []
    if played.action:
        notes.append(f"{view.names[played.seat]} acts. {action_words(view, played)}")
    elif view.changing and not (played.event or played.utterance):
        notes.append(f"{view.names[played.seat]} passes.")
    if played.feedback:
        notes.append(f"{'You notice' if view.changing else 'Told to you alone'}: {played.feedback}")
    if played.rows:
        notes.append(f"For your table: {'; '.join('|'.join(row) for row in played.rows)}")
    if (onlookers := witnesses(view, played)) is not None:
        notes.append(
            f"{names(view, onlookers)} witnessed this too."
            if onlookers
            else "Nobody else witnessed this, as far as you know."
        )
    return [f"({note})" for note in notes]
