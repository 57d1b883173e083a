"""The `bayes` mind of a negotiation: from evidence to beliefs about the split and the partner."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ... import Belief, Beliefs, Estimate, Level, Posterior, Quote, View
from ..reader import EvidenceReader, SpokenLine, parse
from .knowledge import ExpectedPayoffs, Hypothesis, SeatKnowledge, Vector, updated
from .positions import Position, Positions, complete, mixed, said, spread

# These were chosen on CaSiNo's training dialogues.
_SPREAD = 0.2  # of the difference between the two sides' fractions of their points, in a deal
_TAIL = 0.05  # the weight that even a lopsided split keeps
_WASTEFUL = 0.7  # the weight of a split that is not Pareto-optimal, to which being so adds 1
_GREEDY = 0.36  # an offer that leaves the partner a smaller fraction is seldom taken up
_LEANING, _TAKEN_UP, _SELDOM = 0.8, 0.65, 0.3  # the chance that an open offer is taken up
_CORRECTED = 0.25


@dataclass(frozen=True, eq=False)
class BargainTracker:
    """Replays the public dialogue. Its beliefs depend on the view alone."""

    knowledge: Callable[[View], SeatKnowledge]
    reader: EvidenceReader

    def beliefs(self, view: View, level: Level) -> Beliefs:
        if level is Level.NONE:
            return Beliefs()
        talk = _start(self, self.knowledge(view), view.seat)
        stock = talk.knowledge.goods.stock
        for played in view.history:
            action = played.action
            split = stock.read(action.values) if action and action.values else None
            own = split and (split.own if played.seat == view.seat else split.other)
            talk = _after(
                talk,
                SpokenLine(played.seat, played.utterance, played.claims),
                action and action.name,
                own,
            )
        first = _copy(talk.first) if level.has_first else None
        if not level.has_second:
            return Beliefs(first)
        values = {h.name: p for h, p in talk.posterior.probabilities.items()}
        second = {view.others[0]: _copy(talk.second)}
        return Beliefs(first, second, {talk.knowledge.posterior_name: values})


@dataclass(frozen=True, eq=False)
class _Talk:
    """One seat's reading of the moves so far."""

    reader: EvidenceReader
    knowledge: SeatKnowledge
    seat: int
    posterior: Posterior[Hypothesis]
    positions: Positions
    lines: tuple[SpokenLine, ...] = ()
    moves: int = 0
    informed: bool = False
    """The partner has given something of its values away."""
    first: Belief = Belief()  # noqa: RUF009
    second: Belief = Belief()  # noqa: RUF009


@lru_cache(maxsize=256)
def _start(tracker: BargainTracker, knowledge: SeatKnowledge, seat: int) -> _Talk:
    blank = Positions.blank(knowledge.goods.stock.counts)
    return _believing(_Talk(tracker.reader, knowledge, seat, knowledge.prior, blank), {})


@lru_cache(maxsize=2048)
def _after(talk: _Talk, line: SpokenLine, action: str | None, own: tuple[int, ...] | None) -> _Talk:
    """The talk after a move, whose action may put this seat's share `own` on record."""
    goods, mine = talk.knowledge.goods, line.seat == talk.seat
    lines, posterior, positions = talk.lines, talk.posterior, talk.positions
    words = dict.fromkeys(goods.stock.items, line.text)
    if line.text:
        lines = (*lines, line)
        evidence = talk.reader.read(goods, lines)
        remarks = parse(goods, lines)[1]
        if not mine:
            posterior = updated(_doubted(talk) if remarks.corrects else posterior, evidence.values)
        positions = positions.after_words(mine, evidence.shares, remarks)
        words |= {i: text for i, text in zip(words, evidence.quotes, strict=False) if text}
    if own:
        positions = positions.after_proposal(mine, own)
    elif action == "accept":
        positions = positions.after_yes(mine)
    elif action == "reject":
        positions = positions.after_no(mine)
    shift = sum(
        abs(p - talk.posterior.probabilities[h]) for h, p in posterior.probabilities.items()
    )
    now = replace(
        talk,
        posterior=posterior,
        positions=positions,
        lines=lines,
        moves=talk.moves + 1,
        informed=talk.informed or shift > 0.2,
    )
    return _believing(now, {item: Quote(talk.moves, text) for item, text in words.items()})


def _doubted(talk: _Talk) -> Posterior[Hypothesis]:
    """After "sorry, I meant", what the partner said before counts for less."""
    known = talk.posterior.probabilities
    return talk.knowledge.prior.update(lambda h: float((known[h] / h.prior) ** _CORRECTED))


def _believing(talk: _Talk, quotes: Mapping[str, Quote]) -> _Talk:
    """The talk with its beliefs brought up to date. Each slot that changes takes its quote."""
    prospects = ExpectedPayoffs(talk.knowledge, talk.posterior)

    def quoted(old: Belief, new: Belief) -> Belief:
        slots = dict(new.slots)
        for item, quote in quotes.items():
            same = old.slots[item].value == slots[item].value
            slots[item] = replace(
                slots[item], because=old.slots[item].because if same else (quote,)
            )
        return Belief(slots)

    first, second = _first(talk, prospects), _second(talk, prospects)
    return replace(talk, first=quoted(talk.first, first), second=quoted(talk.second, second))


def _first(talk: _Talk, prospects: ExpectedPayoffs) -> Belief:
    """The split agreed on; else an offer that could be; else the fair one for the two."""
    positions, knowledge = talk.positions, talk.knowledge
    everything, nothing = (True,) * len(positions.mine), (False,) * len(positions.mine)
    position = positions.theirs if positions.awaits and not positions.settled else positions.mine
    joint = _joint(position, prospects, knowledge)
    if positions.settled:
        return _belief(
            knowledge, prospects, np.eye(len(joint))[_likeliest(joint)], 0.97, everything
        )
    enough = prospects.own[joint.argmax()] >= 0.47 * knowledge.total
    if complete(position) and (enough or not positions.awaits):
        return _belief(knowledge, prospects, joint, 0.75, everything)
    fair = np.exp(30 * (prospects.merit - prospects.merit.max()))
    known = everything if talk.informed else nothing
    return _belief(knowledge, prospects, fair / fair.sum(), 0.8, known)


def _second(talk: _Talk, prospects: ExpectedPayoffs) -> Belief:
    """The split that the partner last asked for or agreed to, filled in from its values."""
    positions, knowledge = talk.positions, talk.knowledge
    position = positions.theirs
    joint = _joint(position, prospects, knowledge)
    if positions.awaits is False:
        offered = _joint(positions.table, prospects, knowledge)
        left = prospects.other @ offered / knowledge.total
        taken_up = _LEANING if positions.leaning else _TAKEN_UP if left > _GREEDY else _SELDOM
        position = mixed(position, positions.table, taken_up)
        # Whole splits are mixed, since a partner seldom takes up one half of an offer.
        joint = (1 - taken_up) * joint + taken_up * offered
    known = tuple(said(share) > 0.4 for share in position)
    if sum(known) >= len(known) - 1:
        known = (True,) * len(known)
    elif talk.informed:
        # Until it names a split, a partner expects most of whatever it values most.
        joint = joint * (_TAIL + prospects.efficient)
        joint /= joint.sum()
        favourite = talk.posterior.marginal(lambda h: h.values.index(max(h.values)))
        sure = favourite.probabilities
        known = tuple(is_said or sure.get(item, 0) > 0.7 for item, is_said in enumerate(known))
    return _belief(knowledge, prospects, joint, 0.97, known)


def _joint(position: Position, prospects: ExpectedPayoffs, knowledge: SeatKnowledge) -> Vector:
    """A distribution over splits. Where the words leave doubt, even and efficient ones win."""
    gap = (prospects.own - prospects.other) / knowledge.total
    even = np.exp(-0.5 * (gap / _SPREAD) ** 2) + _TAIL
    weights: Vector = even * (_WASTEFUL + prospects.efficient)
    for item, share in enumerate(position):
        weights = weights * spread(share)[prospects.grid[:, item]]
    return weights / float(weights.sum())


def _likeliest(joint: Vector) -> int:
    # Rounding keeps a tie from being settled by the order of floating-point sums.
    return int(joint.round(12).argmax())


def _belief(
    knowledge: SeatKnowledge,
    prospects: ExpectedPayoffs,
    joint: Vector,
    trust: float,
    known: tuple[bool, ...],
) -> Belief:
    """The likeliest whole split. An item that is not `known` has a value only if it is likely."""
    stock, best = knowledge.goods.stock, prospects.shares[_likeliest(joint)]
    slots = {}
    for item, (name, count) in enumerate(zip(stock.items, stock.counts, strict=True)):
        marginal = np.bincount(prospects.grid[:, item], joint, count + 1)
        chances = (trust * marginal + (1 - trust) / (count + 1)).tolist()
        labels = [f"{n}/{count - n}" for n in range(count + 1)]
        value = labels[best[item]] if known[item] or chances[best[item]] > 0.6 else None
        slots[name] = Estimate(
            value, dict(zip(labels, (round(p, 4) for p in chances), strict=True))
        )
    return Belief(slots)


def _copy(belief: Belief) -> Belief:
    """What is handed out must not be what is cached."""
    slots = belief.slots.items()
    return Belief({name: replace(e, probabilities=dict(e.probabilities)) for name, e in slots})
