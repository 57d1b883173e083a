"""What the planner reads off the dialogue and its beliefs."""

from collections.abc import Mapping, Sequence
from math import prod

from ...beliefs import Belief, Beliefs
from ...claims import Claim
from ...view import View
from ..evidence import Heard

_SURE = 0.97


def row_claim(view: View, row: Sequence[str]) -> Claim:
    """The claim that states a row of this seat's table, with a count if the row is repeated."""
    values = {c: cell for c, cell in zip(view.table.columns, row, strict=True) if cell}
    repeated = view.table.rows.count(tuple(row)) > 1
    return Claim("has", values, count=len(view.table.matching(values)) if repeated else None)


def just_heard(view: View, heard: Sequence[Heard]) -> list[Heard]:
    """The claims of others since this seat last had the chance to speak."""
    return [one for one in heard if one.move > last_spoke(view) and one.seat != view.seat]


def is_sure(belief: Belief, slots: Sequence[str]) -> bool:
    """A mind that gives no probabilities is taken at its word."""
    estimates = [belief.slots.get(name) for name in slots]
    return all(
        e and e.value and e.probabilities.get(e.value, not e.probabilities) >= _SURE
        for e in estimates
    )


def chance_of(belief: Belief, values: Mapping[str, str]) -> float:
    estimates = [
        (belief.slots[name], value) for name, value in values.items() if name in belief.slots
    ]
    return prod(
        e.probabilities.get(value, 0.0) if e.probabilities else float(e.value in (value, None))
        for e, value in estimates
    )


def settled(view: View, beliefs: Beliefs) -> bool:
    """Whether this seat is sure, and is sure that all the others believe the same."""
    first, names = beliefs.first, [slot.name for slot in view.slots]
    pictures = [beliefs.second.get(seat) for seat in view.others]
    if not (first and is_sure(first, names)):
        return False
    return all(one and one.values == first.values and is_sure(one, names) for one in pictures)


def hearsay(heard: Sequence[Heard]) -> Belief:
    """What others have proposed, which a planner with no belief of its own goes by."""
    proposals = [h.claim for h in heard if h.claim.kind == "proposes" and h.claim.confidence >= 0.6]
    return Belief.of({name: value for one in proposals for name, value in one.values.items()})


def last_spoke(view: View) -> int:
    """The last move at which this seat spoke or passed, or -1."""
    own = [at for at, p in enumerate(view.history) if p.seat == view.seat and not p.event]
    spoken = [at for at in own if view.history[at].utterance or not view.history[at].action]
    return max(spoken, default=-1)
