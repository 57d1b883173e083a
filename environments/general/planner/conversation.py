"""What the planner reads off the dialogue and its beliefs, and its few remarks."""

from collections.abc import Mapping, Sequence
from math import prod
from random import Random

from ...beliefs import Belief, Beliefs, ClaimReader
from ...claims import Claim
from ...view import View
from ..evidence import Heard

_SURE = 0.97
_REMARKS = {
    "misfit": ("That does not fit with what I know.", "Hm, that cannot be squared with my notes."),
    "unsure": ("I am not sure yet.", "It is too early to say."),
    "not understood": ("Sorry, I did not follow that.", "Sorry, I could not work that out."),
}


def row_claim(view: View, row: Sequence[str]) -> Claim:
    """The claim that states a row of this seat's table."""
    return Claim("has", {c: cell for c, cell in zip(view.table.columns, row, strict=True) if cell})


def just_heard(view: View, heard: Sequence[Heard]) -> list[Heard]:
    """The claims of others since this seat last had the chance to speak."""
    return [one for one in heard if one.move > _last_move(view) and one.seat != view.seat]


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


def remark(
    view: View,
    reader: ClaimReader,
    beliefs: Beliefs,
    questions: Sequence[Claim],
    misfit: bool,
    rng: Random,
) -> str:
    """What it must own up to before anything else, if anything."""
    asked = [s.name for s in view.slots for q in questions if s.name in q.columns and not q.values]
    unread = [
        played
        for move, played in enumerate(view.history)
        if move > _last_move(view) and "?" in played.utterance and not reader.claims(view, move)
    ]
    if misfit:
        return rng.choice(_REMARKS["misfit"])
    if set(asked) - set(view.table.columns) and not (
        beliefs.first and is_sure(beliefs.first, asked)
    ):
        return rng.choice(_REMARKS["unsure"])
    return rng.choice(_REMARKS["not understood"]) if unread and not view.changing else ""


def _last_move(view: View) -> int:
    own = [at for at, p in enumerate(view.history) if p.seat == view.seat and not p.event]
    spoken = [at for at in own if view.history[at].utterance or not view.history[at].action]
    return max(spoken, default=-1)
