"""Says who perceived a move: all of it for a watcher, and for a seat only what it knows."""

from collections.abc import Iterable, Sequence

from minddial.environments import Played, View

SIMULTANEOUS = "chosen at the same time"


def listed(names: Sequence[str], seats: Iterable[int], joint: str = "and") -> str:
    """The seats' names, like `Alice, Bob and Carol`."""
    *most, last = (names[seat] for seat in seats)
    return f"{', '.join(most)} {joint} {last}" if most else last


def hearers(names: Sequence[str], played: Played) -> str:
    """Who heard an utterance, unless everybody did."""
    meant = played.to or [seat for seat in range(len(names)) if seat != played.seat]
    missed = [s for s in meant if played.perceived and not ((p := played.perceived[s]) and p.words)]
    parts = [f"whispered to {listed(names, played.to)}"] if played.to else []
    return ", ".join(parts + ([f"not heard by {listed(names, missed, 'or')}"] if missed else []))


def onlookers(names: Sequence[str], played: Played) -> str:
    """Who saw an action in the referee's history of a changing world."""
    if not played.perceived or not played.action or played.hidden:
        return ""
    missed = [seat for seat, part in enumerate(played.perceived) if not (part and part.action)]
    saw = [seat for seat in range(len(names)) if seat != played.seat and seat not in missed]
    if not saw:
        return f"not seen by {listed(names, missed, 'or')}"
    return f"seen by {listed(names, saw)}" + (
        f", not by {listed(names, missed, 'or')}" if missed else ""
    )


def noticed(names: Sequence[str], played: Played) -> list[str]:
    """What else each seat learnt with a move in the referee's history. Seats alike share a line."""
    if not played.perceived:
        return [f"{names[played.seat]} alone learns: {played.feedback}"] if played.feedback else []
    seats: dict[str, list[int]] = {}
    for seat, part in enumerate(played.perceived):
        if part and (news := _news(played.seen_by(seat))):
            seats.setdefault(news, []).append(seat)
    return [
        f"{listed(names, alike)} notice{'s' * (len(alike) == 1)}: {news}"
        for news, alike in seats.items()
    ]


def noticed_by_seat(view: View, played: Played) -> list[str]:
    """What else a seat learnt with an entry of its own history."""
    lead = "You notice" if view.changing else f"{view.name} alone learns"
    return [f"{lead}: {news}"] if (news := _news(played)) else []


def secret_move(view: View, played: Played) -> str:
    """What to say of another seat's move without words, if it may have been a hidden action."""
    if played.seat == view.seat or not any(form.hidden for form in view.actions):
        return ""
    name = view.names[played.seat]
    return f"{name} moved without a message. Only {name} can see what the move was."


def known_witnesses(view: View, played: Played) -> str:
    """Who else a seat knows to have perceived an entry of its own history, where that is news."""
    others = [seat for seat in view.others if seat != played.seat]
    if played.witnesses is None or not others:
        return ""
    present = [seat for seat in others if seat in played.witnesses]
    if not (played.action or played.feedback or played.rows):
        missed = [seat for seat in others if seat in (played.to or others) and seat not in present]
        return (
            f"not heard by {listed(view.names, missed, 'or')}"
            if missed and played.utterance
            else ""
        )
    return f"seen by {listed(view.names, present)} too" if present else "nobody else saw it"


def _news(played: Played) -> str:
    """The note and the rows of an entry in a seat's history, but for rows that its action shows."""
    shown = set(played.action.values.values()) | set(played.action.values) if played.action else ()
    rows = "; ".join(" | ".join(row) for row in played.rows if not all(c in shown for c in row))
    return f"{played.feedback} ({rows})" if played.feedback and rows else played.feedback or rows
