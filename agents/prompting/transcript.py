"""Moves and beliefs in words, the same for prompts and for screens."""

from minddial.environments import Belief, Played, View
from minddial.environments.slots import write_values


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
    """The dialogue from move `start` on. An action has a line that no words can fake."""
    result = []
    for played in view.history[start:]:
        name = view.names[played.seat]
        if played.utterance:
            result.append(f"{name}: {played.utterance}")
        if played.action:
            result.append(f"({name} acts. {action_words(view, played)})")
        if played.feedback:
            result.append(f"(Told to you alone: {played.feedback})")
    return result


def belief_words(view: View, belief: Belief | None) -> str:
    """A belief in the answer form, or nothing if it is absent or unreadable."""
    return "" if belief is None or belief.unreadable else write_values(view.slots, belief.values)
