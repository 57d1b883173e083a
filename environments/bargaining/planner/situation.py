"""All that the planner may know: its table, beliefs and own words, the clock and the last move.

Nothing else in the planner touches the dialogue. Whatever the partner said before its last move
reaches the planner through beliefs alone, so what a level takes away is really gone.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from ... import Belief, Beliefs, Posterior, View
from ..reader import EvidenceReader, SpokenLine, parse, stated
from ..reader.offers import Partial, read_offer
from ..reader.preferences import SLIGHT, Importance
from ..reader.questions import QuestionKind
from ..reader.references import insists
from ..reader.remarks import Remarks, read_remarks
from ..task.splits import SETTLED, Counts, worth
from ..tracker.knowledge import Hypothesis, SeatKnowledge, updated


@dataclass(frozen=True, slots=True)
class OwnMoves:
    """What this seat itself has said and done."""

    said: tuple[str, ...]
    told: frozenset[int]
    """The items whose worth it has given away."""
    asked: frozenset[QuestionKind]
    offers: tuple[Counts, ...]
    standing: Counts | None
    """What its last move offered."""
    entered: bool
    """That move put the offer on record."""


@dataclass(frozen=True, slots=True)
class Situation:
    """Shares are this seat's throughout."""

    knowledge: SeatKnowledge
    turns: int
    turns_left: float
    own: OwnMoves
    posterior: Posterior[Hypothesis]
    heard: str
    remarks: Remarks
    """What the partner has just said, word for word and as read."""
    offered: Partial
    """What those words offer."""
    changes: Mapping[int, int]
    """The shares that they give as a change to this seat's offer, as in "one more book"."""
    clear: bool
    """They share out every item, and leave no doubt."""
    proposal: Counts | None
    """The formal proposal that awaits this seat's answer."""
    rejected: bool
    """The partner has just rejected this seat's proposal."""
    unseen: bool
    """The partner has just moved without a word or a visible action."""
    expected: Counts | None
    """The first-order belief, if it is a whole split."""
    settled: bool
    """The mind is sure of that split, as it is after an agreement."""
    theirs: Partial
    """The second-order belief, where the mind is fairly sure."""

    @property
    def progress(self) -> float:
        """How far the talk has run, from 0 to 1. Patience is finite even where turns are not."""
        return min(self.turns / min(self.turns + self.turns_left, 30), 1.0)

    @property
    def wishes(self) -> tuple[int, ...]:
        """The items that the partner has just asked for without a number, and lacks."""
        named = [claim for claim in self.remarks.claims if not claim.implied]
        claims = named or (() if self.remarks.agrees else self.remarks.claims)
        keen = [c.item for c in claims if c.stance in (Importance.WANTED, Importance.MOST)]
        keen += self.remarks.contested
        if self.remarks.questions <= {QuestionKind.OTHER}:
            keen += self.remarks.asked_about
        standing = self.own.standing
        unmet = (item for item in dict.fromkeys(keen) if not standing or standing[item])
        return tuple(item for item in unmet if self.offered[item] is None)

    @property
    def misfits(self) -> bool:
        """The partner has just spoken against the gist of this seat's offer."""
        counts, standing = self.knowledge.goods.stock.counts, self.own.standing
        spurned = (c.item for c in self.remarks.claims if c.stance in SLIGHT and not c.implied)
        return standing is not None and (
            any(2 * standing[item] > counts[item] for item in self.wishes)
            or any(2 * standing[item] < counts[item] for item in spurned)
        )


def situation(
    view: View, beliefs: Beliefs, knowledge: SeatKnowledge, reader: EvidenceReader
) -> Situation:
    goods, stock, own = knowledge.goods, knowledge.goods.stock, _record(view, knowledge)
    last = view.history[-1] if view.history and view.history[-1].seat != view.seat else None
    words, action = (last.utterance, last.action) if last else ("", None)
    # A bare "food", "I take 2" or "your first offer" makes sense only after this seat's own words.
    exchange = [
        *(SpokenLine(view.seat, text) for text in own.said),
        SpokenLine(view.others[0], words, last.claims if last else None),
    ]
    evidence, (terms, remarks) = reader.read(goods, exchange), parse(goods, exchange)
    offered = tuple(
        None if n is None else count - n
        for count, n in zip(stock.counts, (_likely(c, 0.5) for c in evidence.shares), strict=True)
    )
    if remarks.objects and own.standing and fits(offered, own.standing):
        offered = (None,) * len(offered)
    theirs = _shares(beliefs.second.get(view.others[0]), knowledge, 0.6)
    if all(n is None for n in offered) and insists(goods, words):
        offered = theirs
    posterior = _given(beliefs, knowledge)
    expected = whole(_shares(beliefs.first, knowledge, 0.0))
    if posterior is None:
        posterior = updated(_implied(knowledge, whole(theirs) or expected), evidence.values)
    weighed = bool(beliefs.first and all(e.probabilities for e in beliefs.first.slots.values()))
    sure = whole(_shares(beliefs.first, knowledge, SETTLED)) if weighed else whole(theirs)
    return Situation(
        knowledge=knowledge,
        turns=view.turns,
        turns_left=math.inf if view.max_turns is None else view.max_turns - view.turns,
        own=own,
        posterior=posterior,
        heard=words,
        remarks=remarks,
        offered=offered,
        changes={
            item: share
            for item, (term, share) in enumerate(zip(terms, offered, strict=True))
            if term and term.changed and share is not None
        },
        clear=not remarks.muses
        and all(_likely(chances, 0.8) is not None for chances in evidence.shares),
        proposal=stock.read(action.values).other if action and view.must_act else None,
        rejected=bool(action and action.name == "reject"),
        unseen=bool(last and not words and not action),
        expected=expected,
        settled=expected is not None and sure == expected,
        theirs=theirs,
    )


def _record(view: View, knowledge: SeatKnowledge) -> OwnMoves:
    goods = knowledge.goods
    moves = [played for played in view.history if played.seat == view.seat]
    offers = [
        goods.stock.read(played.action.values).own
        if played.action and played.action.values
        else whole(stated(read_offer(goods, played.utterance)))
        for played in moves
    ]
    remarks = [read_remarks(goods, played.utterance) for played in moves]
    claims = [claim for one in remarks for claim in one.claims]
    return OwnMoves(
        said=tuple(played.utterance for played in moves if played.utterance),
        told=frozenset(c.item for c in claims if c.points is not None or c.stance.is_exact),
        asked=frozenset(question for one in remarks for question in one.questions),
        offers=tuple(filter(None, offers)),
        standing=offers[-1] if offers else None,
        entered=bool(moves and moves[-1].action and moves[-1].action.values),
    )


def fits(partial: Partial, share: Counts) -> bool:
    return all(n in (None, m) for n, m in zip(partial, share, strict=True))


def whole(partial: Partial) -> Counts | None:
    named = tuple(n for n in partial if n is not None)
    return named if len(named) == len(partial) else None


def _likely(chances: Mapping[int, float], sure: float) -> int | None:
    return next((n for n, chance in chances.items() if chance > sure), None)


def _shares(belief: Belief | None, knowledge: SeatKnowledge, sure: float) -> Partial:
    """The shares in a belief from any mind. One without probabilities is taken at its word."""
    stock = knowledge.goods.stock
    shares: list[int | None] = []
    for item, count in zip(stock.items, stock.counts, strict=True):
        estimate = belief.slots.get(item) if belief else None
        value = estimate.value or "" if estimate else ""
        held = estimate is not None and estimate.probabilities.get(value, 1.0) >= sure
        own = [n for n in range(count + 1) if value.partition("/")[0] == str(n)]
        shares.append(own[0] if own and held else None)
    return tuple(shares)


def _given(beliefs: Beliefs, knowledge: SeatKnowledge) -> Posterior[Hypothesis] | None:
    named = beliefs.posteriors.get(knowledge.posterior_name, {})
    weights = {h: named.get(h.name, 0.0) for h in knowledge.hypotheses}
    usable = all(0 <= weight < math.inf for weight in weights.values()) and any(weights.values())
    return Posterior(weights) if usable else None


def _implied(knowledge: SeatKnowledge, own: Counts | None) -> Posterior[Hypothesis]:
    """For a mind that ranks nothing: a split tends to leave the partner the things it values."""
    if own is None:
        return knowledge.prior
    share = knowledge.goods.stock.taking(own).other
    return knowledge.prior.update(lambda h: math.exp(30 * worth(share, h.values) / knowledge.total))
