"""All that the planner may know: its table, its beliefs, the clock and the last move.

Nothing else in the planner touches the dialogue, so what a level takes away is really gone.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from .. import Belief, Beliefs, Posterior, View
from .outlook import Hypothesis, Outlook, Partial, updated
from .reading import EvidenceReader, Line
from .remarks import Remarks, read_remarks
from .splits import Counts, worth
from .tracker import SETTLED


@dataclass(frozen=True, slots=True)
class Situation:
    """Shares are this seat's throughout."""

    outlook: Outlook
    turns: int
    turns_left: float
    posterior: Posterior[Hypothesis]
    remarks: Remarks
    """What the partner has just said."""
    offered: Partial
    """What those words offer."""
    clear: bool
    """They share out every item, and leave no doubt."""
    proposal: Counts | None
    """The formal proposal that awaits this seat's answer."""
    rejected: bool
    """The partner has just rejected this seat's proposal."""
    unanswered: Counts | None
    """What this seat offered in the last utterance, if the partner then acted unseen."""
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


def situation(view: View, beliefs: Beliefs, outlook: Outlook, reader: EvidenceReader) -> Situation:
    goods, stock = outlook.goods, outlook.goods.stock
    last = view.history[-1] if view.history else None
    words = last.utterance if last and last.seat != view.seat else ""
    evidence = reader.read(goods, [Line(view.others[0], words)])
    offered = tuple(
        None if n is None else count - n
        for count, n in zip(stock.counts, (_likely(c, 0.5) for c in evidence.shares), strict=True)
    )
    action = last.action if last and last.seat != view.seat else None
    proposal = stock.read(action.values).other if action and view.must_act else None
    unanswered = None
    if last and not words and not action and len(view.history) > 1:
        own = reader.read(goods, [Line(view.seat, view.history[-2].utterance)])
        unanswered = whole(tuple(_likely(chances, 0.5) for chances in own.shares))
    second = beliefs.second.get(view.others[0])
    theirs = _shares(second, outlook, 0.6)
    posterior = _given(beliefs, outlook)
    if posterior is None:
        posterior = updated(_implied(outlook, whole(theirs)), evidence.values)
    expected = whole(_shares(beliefs.first, outlook, 0.0))
    weighed = bool(beliefs.first and all(e.probabilities for e in beliefs.first.slots.values()))
    sure = whole(_shares(beliefs.first, outlook, SETTLED)) if weighed else whole(theirs)
    return Situation(
        outlook=outlook,
        turns=view.turns,
        turns_left=math.inf if view.max_turns is None else view.max_turns - view.turns,
        posterior=posterior,
        remarks=read_remarks(goods, words),
        offered=offered,
        clear=all(_likely(chances, 0.8) is not None for chances in evidence.shares),
        proposal=proposal,
        rejected=bool(action and action.name == "reject"),
        unanswered=unanswered,
        expected=expected,
        settled=expected is not None and sure == expected,
        theirs=theirs,
    )


def whole(partial: Partial) -> Counts | None:
    named = tuple(n for n in partial if n is not None)
    return named if len(named) == len(partial) else None


def _likely(chances: Mapping[int, float], sure: float) -> int | None:
    return next((n for n, chance in chances.items() if chance > sure), None)


def _shares(belief: Belief | None, outlook: Outlook, sure: float) -> Partial:
    """The shares in a belief from any mind. One without probabilities is taken at its word."""
    stock = outlook.goods.stock
    shares: list[int | None] = []
    for item, count in zip(stock.items, stock.counts, strict=True):
        estimate = belief.slots.get(item) if belief else None
        value = estimate.value or "" if estimate else ""
        held = estimate is not None and estimate.probabilities.get(value, 1.0) >= sure
        own = [n for n in range(count + 1) if value.partition("/")[0] == str(n)]
        shares.append(own[0] if own and held else None)
    return tuple(shares)


def _given(beliefs: Beliefs, outlook: Outlook) -> Posterior[Hypothesis] | None:
    named = beliefs.posteriors.get(outlook.posterior_name, {})
    weights = {h: named.get(h.name, 0.0) for h in outlook.hypotheses}
    usable = all(0 <= weight < math.inf for weight in weights.values()) and any(weights.values())
    return Posterior(weights) if usable else None


def _implied(outlook: Outlook, theirs: Counts | None) -> Posterior[Hypothesis]:
    """For a mind that ranks nothing: a partner tends to expect the things that it values."""
    if theirs is None:
        return outlook.prior
    share = outlook.goods.stock.taking(theirs).other
    return outlook.prior.update(lambda h: math.exp(12 * worth(share, h.values) / outlook.total))
