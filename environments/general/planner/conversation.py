"""What the planner reads off the dialogue and its beliefs."""

from collections.abc import Mapping, Sequence
from math import prod

from ...beliefs import Belief, Beliefs
from ...claims import Claim
from ...english import SmallTalk, small_talk, split
from ...view import View
from ..evidence import CERTAIN, Heard, is_certain

_SURE = 0.97
_OF_A_TABLE = ("have", "got", "know", "list", "see", "hold", "like", "yours", "your")


def row_claim(view: View, row: Sequence[str]) -> Claim:
    """The claim that states a row of this seat's table, with a count if the row is repeated."""
    values = {c: cell for c, cell in zip(view.table.columns, row, strict=True) if cell}
    repeated = view.table.rows.count(tuple(row)) > 1
    return Claim("has", values, count=len(view.table.matching(values)) if repeated else None)


def just_heard(view: View, heard: Sequence[Heard]) -> list[Heard]:
    """The claims of others since this seat last had the chance to speak."""
    return [one for one in heard if one.move > last_spoke(view) and one.seat != view.seat]


def asks_belief(view: View, question: Claim) -> bool:
    """Whether a question is about the solution. A slot may share its name with a column."""
    slots, words = {slot.name for slot in view.slots}, {w.text for w in split(question.words)}
    if question.values or not question.columns or not slots >= set(question.columns):
        return False
    apart = set(question.columns).isdisjoint(view.table.columns)
    return apart or (bool(words) and words.isdisjoint(_OF_A_TABLE))


def is_news(one: Heard) -> bool:
    """Whether a claim clearly tells something, be it a row or a value that is ruled out."""
    return is_certain(one.claim) or (
        one.claim.kind == "refuses" and one.claim.confidence >= CERTAIN
    )


def is_floated(latest: Sequence[Heard]) -> bool:
    """Whether somebody has just put a solution forward in words, and so awaits a reply."""
    return any(
        h.claim.kind == "proposes" and h.claim.words and h.claim.confidence > 0.5 for h in latest
    )


def each_once(claims: Sequence[Claim]) -> list[Claim]:
    """The claims without repeats. To agree to a solution is to propose it too."""
    agreed = [claim.values for claim in claims if claim.kind == "accepts"]
    return [c for c in dict.fromkeys(claims) if c.kind != "proposes" or c.values not in agreed]


def said_again(view: View, heard: Sequence[Heard]) -> list[Claim]:
    """This seat's last claims, if it has been asked to repeat them."""
    spoke = last_spoke(view)
    asked = any(SmallTalk.SAY_AGAIN in small_talk(p.utterance) for p in view.history[spoke + 1 :])
    return [one.claim for one in heard if asked and one.move == spoke]


def can_wait(view: View) -> bool:
    """Whether this seat may put its action off, and still hear an answer and move again."""
    left = view.max_turns is None or view.max_turns - view.turns > len(view.names)
    return left and not (view.must_act or view.changing)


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


def is_exhaustive(belief: Belief, proposal: Claim) -> bool:
    """Whether the belief leaves no room for a value that it does not list."""
    estimates = [belief.slots[name] for name in proposal.values if name in belief.slots]
    return all(
        sum(e.probabilities.values()) > 0.99 if e.probabilities else e.value for e in estimates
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
