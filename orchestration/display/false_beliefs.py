"""Points out false beliefs in a changing world, at the moment when they arise or are noticed."""

from collections.abc import Iterator, Mapping, Sequence

from minddial.environments import Played
from minddial.environments.sightings import last_sightings

from ..records.current_beliefs import CurrentBeliefs, same
from ..records.events import Truth
from .audience import listed


def is_false(answers: Sequence[Mapping[str, str]], slot: str, value: str | None) -> bool:
    """Whether none of the equally good `answers` has this value. An unknown is never false."""
    truths = [answer[slot] for answer in answers if slot in answer]
    return value is not None and bool(truths) and not any(same(value, one) for one in truths)


def truth_of(slot: str, truth: Truth, names: Sequence[str]) -> str:
    """A slot's true values in words, with the seats' names if they have different solutions."""
    by_seat = {
        names[seat]: " or ".join(values)
        for seat, answers in enumerate(truth)
        if (values := dict.fromkeys(answer[slot] for answer in answers if slot in answer))
    }
    if len(set(by_seat.values())) > 1:
        return ", ".join(f"{values} for {name}" for name, values in by_seat.items())
    return next(iter(by_seat.values()), "")


def changed_unannounced(board: CurrentBeliefs, played: Played) -> Iterator[str]:
    """A sentence for each truth that changed with the last move, but for those its action names."""
    names, named = board.views[0].names, played.action.values.values() if played.action else ()
    for slot in dict.fromkeys(n for answers in board.truth for one in answers for n in one):
        now = truth_of(slot, board.truth, names)
        if now != truth_of(slot, board.truth_before, names) and now not in named:
            yield f"The truth is now {slot} = {now}."


def left_behind(board: CurrentBeliefs, played: Played) -> Iterator[str]:
    """A sentence for each seat whose belief the move `played`, the last on `board`, made false."""
    outdated = board.outdated()
    for seat, (before, now) in enumerate(zip(board.truth_before, board.truth, strict=False)):
        part = played.perceived[seat] if played.perceived else None
        if seat == played.seat or (part and (part.words or part.action or part.rows)):
            continue
        own, seen = board.beliefs.get((seat, seat)), last_sightings(board.view(seat), seat)
        for slot in now[0] if now else ():
            held = own.values.get(slot) if own else None
            thinks = own is not None and ((seat, seat), slot) not in outdated
            value = held if thinks else seen[slot].value if slot in seen else None
            if is_false(now, slot, value) and not is_false(before, slot, value):
                verb = "still believes" if thinks else "last saw"
                yield f"{board.views[seat].name} {verb} {slot} = {value}, which is now false."


def seen_through(board: CurrentBeliefs, seat: int) -> Iterator[str]:
    """A sentence for each belief that the seat's mind has just come to think mistaken."""
    names, changed = board.views[seat].names, {(c.key, c.slot) for c in board.changes}

    def is_shared(slot: str, about: int) -> bool:
        """Where the two have different solutions, it is no mistake to differ."""
        truths = (truth_of(slot, board.truth[one : one + 1], names) for one in (seat, about))
        return len(set(truths)) == 1

    mistaken: dict[tuple[str, str, str], list[int]] = {}
    for about in board.views[seat].others:
        for slot, theirs, ours in board.paired((seat, about), (seat, seat)):
            is_new = not changed.isdisjoint({((seat, about), slot), ((seat, seat), slot)})
            if is_new and theirs and ours and not same(theirs, ours) and is_shared(slot, about):
                mistaken.setdefault((slot, theirs, ours), []).append(about)
    for (slot, theirs, ours), others in mistaken.items():
        who = f"{listed(names, others)} wrongly believe{'s' * (len(others) == 1)}"
        yield f"{names[seat]} thinks that {who} {slot} = {theirs}, not {ours}."
