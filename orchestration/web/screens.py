"""Puts a seat's view into words. Nothing here is handed a scenario or a state, so nothing leaks."""

from collections.abc import Iterator, Mapping, Sequence

from minddial.agents.prompting.transcript import belief_words
from minddial.environments import Beliefs, Played, View

from ..display.audience import known_witnesses, listed, secret_move
from ..records.events import Outcome
from .pages import ChatLine

UnitPoints = Mapping[str, float]


def dialogue(view: View, worth: UnitPoints) -> Iterator[ChatLine]:
    """The seat's history as lines. A later history only ever adds lines to the end."""
    for played in view.history:
        own = played.seat == view.seat and not played.event
        who = "" if played.event else "You" if own else view.names[played.seat]
        if played.utterance:
            whisper = f", whispering to {_named(view, played.to)}" if played.to else ""
            yield ChatLine(who + whisper, own, "words", played.utterance)
        seen = _seen(view, played)
        if played.action:
            secret = " (only you see this)" if played.hidden else ""
            title = f"{played.action.name.capitalize()}{secret}"
            yield ChatLine(who, own, "action", title, [*_details(view, played, worth), *seen])
        elif not (played.utterance or played.event):
            yield ChatLine(who, own, "note", secret_move(view, played) or f"{who} passed.")
        if played.feedback:
            lead = "" if view.changing else "Only you are told: "
            yield ChatLine(who, own, "event", lead + played.feedback, [] if played.action else seen)
        elif seen and not played.action:
            yield ChatLine(who, own, "event", seen[0], seen[1:])


def _seen(view: View, played: Played) -> list[str]:
    """The rows that the seat perceived with a move, and who else it knows to have been there."""
    stated = {*played.action.values, *played.action.values.values()} if played.action else set()
    rows = [" · ".join(row) for row in played.rows if not stated.issuperset(row)]
    witnesses = "" if played.hidden else known_witnesses(view, played)
    parts = [f"you see: {'; '.join(rows)}" if rows else "", witnesses]
    return [f"{text[0].upper()}{text[1:]}." for text in parts if text]


def _details(view: View, played: Played, worth: UnitPoints) -> list[str]:
    assert played.action is not None
    values = played.action.values
    slots = [*view.slots, *(slot for form in view.actions for slot in form.slots)]
    shares = {slot.name: slot for slot in slots if slot.total is not None and slot.name in values}
    plain = " · ".join(value for name, value in values.items() if name not in shares)
    if not shares or len(view.names) != 2:
        return _chosen(values)
    own, other = {}, {}
    for name, slot in shares.items():
        value = values[name] if played.seat == view.seat else slot.mirror(values[name])
        own[name], other[name] = map(int, value.split("/"))
    details = [f"You get {_amounts(own)}.", f"{others(view)} gets {_amounts(other)}."]
    if own.keys() <= worth.keys():
        details.append(
            f"That is {_points(sum(n * worth[name] for name, n in own.items()))} for you."
        )
    return [plain, *details] if plain else details


def _chosen(values: Mapping[str, str]) -> list[str]:
    """An action's values: on one line if they are few, or else each with the name of its slot."""
    if len(values) > 3:
        return [f"{name}: {value}" for name, value in values.items()]
    return [" · ".join(values.values())] if values else []


def prompt(view: View, demand: str | None) -> str:
    """What the seat is told when it is its turn."""
    if not (view.may_speak or view.changing):
        return "The messages have run out. You have one last move, without words."
    if demand:
        return demand
    if not view.may_speak:
        return f"Your turn. {view.silenced or 'The messages have run out.'}"
    if view.must_speak:
        return "Your turn. Your last move had no message, so this one needs one."
    return "Your turn." if view.history or view.changing else "Your turn. Write the first message."


def pass_label(view: View, demand: str | None) -> str:
    if view.changing:
        return "" if demand else "Pass"
    return "" if view.may_speak else "Make no last move"


def own_beliefs(view: View, beliefs: Beliefs) -> list[str]:
    held = {"You believe": beliefs.first}
    held |= {f"You think {view.names[seat]} believes": b for seat, b in beliefs.second.items()}
    return [f"{lead}: {words}" for lead, b in held.items() if (words := belief_words(view, b))]


def others(view: View) -> str:
    return _named(view, view.others)


def _named(view: View, seats: Sequence[int]) -> str:
    names = ["you" if seat == view.seat else name for seat, name in enumerate(view.names)]
    return listed(names, seats) if seats else "nobody"


def verdict(view: View, outcome: Outcome) -> tuple[str, Sequence[str]]:
    """A heading and sentences that tell nothing of another seat's table, or of who sits there."""
    if outcome.status == "error":
        return "Sorry, this game broke off", [
            "There was a technical problem on our side. You did nothing wrong."
        ]
    if outcome.score is None:
        if outcome.seat is None:
            return "The game was stopped", ["It was stopped on the server, so it has no result."]
        who = "You" if outcome.seat == view.seat else view.names[outcome.seat]
        return "The game was stopped", [f"{who} left it, so it has no result."]
    score, sentences = outcome.score, []
    if any(slot.total is not None for slot in view.slots):
        heading = "You made a deal" if score.success else "There is no deal"
    else:
        # Not "you succeeded": where seats have opposed roles, the success may be another's.
        heading = f"The game ended {'in' if score.success else 'without'} success"
    if outcome.seat is not None:
        sentences.append(f"{view.names[outcome.seat]} could not make a move, which ended the game.")
    elif outcome.reason == "turn_limit":
        sentences.append("The turns ran out.")
    if score.points:
        sentences.append(f"You scored {_points(score.points[view.seat])}.")
    return heading, sentences


def _amounts(share: Mapping[str, int]) -> str:
    return ", ".join(f"{name} × {count}" for name, count in share.items() if count) or "nothing"


def _points(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"
