"""The `bayes` mind of a negotiation: from evidence to beliefs about the split and the partner."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .. import Belief, Beliefs, Estimate, Level, Played, Posterior, Quote, View
from .outlook import Outlook, Prospects, Vector, updated
from .reading import Evidence, EvidenceReader, Line
from .remarks import read_remarks

SETTLED = 0.9
"""A first-order belief is this sure only of a split that both seats have said yes to."""

# These were chosen on CaSiNo's training dialogues.
KEPT = 0.7  # that a counter-offer keeps a share which it does not mention
ECHO = 0.25  # how little a new share is favoured, where the words fit the old one too
SPREAD = 0.1  # of the difference between two sides' fractions of their points
TAIL = 0.05
TAKEN_UP = 0.65
GREEDY = 0.36
SILENT = 0.6


@dataclass(frozen=True)
class BargainTracker:
    """Replays the public dialogue, and so keeps nothing between calls."""

    outlook: Callable[[View], Outlook]
    reader: EvidenceReader

    def beliefs(self, view: View, level: Level) -> Beliefs:
        if level is Level.NONE:
            return Beliefs()
        talk = _Talk(self.outlook(view))
        goods = talk.outlook.goods
        lines: list[Line] = []
        for move, played in enumerate(view.history):
            mine = played.seat == view.seat
            if played.utterance:
                lines.append(Line(played.seat, played.utterance))
                talk.hear(move, played, mine, self.reader.read(goods, tuple(lines)))
            talk.see(move, played, mine)
        first = talk.first() if level.has_first else None
        if not level.has_second:
            return Beliefs(first)
        values = {h.name: p for h, p in talk.posterior.probabilities.items()}
        return Beliefs(
            first, {view.others[0]: talk.second()}, {talk.outlook.posterior_name: values}
        )


@dataclass(frozen=True, slots=True)
class _Share:
    """What has been said of this seat's share of one item."""

    chances: Vector
    """By count. What they lack of 1 is the chance that the item is still open."""
    because: tuple[Quote, ...] = ()

    @property
    def said(self) -> float:
        return float(self.chances.sum())

    @property
    def spread(self) -> Vector:
        return self.chances + max(1 - self.said, 0) / len(self.chances)


_Position = tuple[_Share, ...]


class _Talk:
    """The state of the talk: what is on the table, and where each side stands."""

    def __init__(self, outlook: Outlook) -> None:
        self.outlook = outlook
        self.stock = outlook.goods.stock
        self.posterior = outlook.prior
        self.blank: _Position = tuple(_Share(np.zeros(n + 1)) for n in self.stock.counts)
        self.table = self.mine = self.theirs = self.blank
        self.awaits_them = False
        """This seat spoke the last offer, and the partner has not answered it."""
        self.awaits_me = False
        self.settled = False
        self.hints: list[tuple[Quote, ...]] = [()] * len(self.blank)

    def hear(self, move: int, played: Played, mine: bool, evidence: Evidence) -> None:
        remarks = read_remarks(self.outlook.goods, played.utterance)
        words = evidence.quotes or ("",) * len(self.blank)
        quotes = [(Quote(move, text or played.utterance),) for text in words]
        if not mine:
            before, self.posterior = self.posterior, updated(self.posterior, evidence.values)
            shift = sum(
                abs(p - before.probabilities[h]) for h, p in self.posterior.probabilities.items()
            )
            if shift > 0.1:
                self.hints = quotes
        heard = tuple(
            _Share(_vector(chances, count, mine), quote)
            for chances, count, quote in zip(
                evidence.shares, self.stock.counts, quotes, strict=True
            )
        )
        whole = (Quote(move, played.utterance),)
        offers = max(share.said for share in heard) > 0.5
        if remarks.refuses and (self.awaits_me if mine else self.awaits_them):
            self._refuse(mine)
        if offers:
            self._offer(heard, mine, remarks.agrees)
        else:
            self.table = _laid_over(self.table, heard)
            if remarks.agrees:
                self._agree(mine, whole)
            elif not mine and self.awaits_them:
                self.theirs = _mixed(self.theirs, self.table, SILENT * 0)

    def see(self, move: int, played: Played, mine: bool) -> None:
        action = played.action
        if action is None:
            return
        because = (Quote(move, played.utterance),)
        if action.values:
            split = self.stock.read(action.values)
            own = split.own if mine else split.other
            self.table = tuple(
                _Share(np.eye(count + 1)[n], old.because if old.chances[n] > 0.5 else because)
                for n, count, old in zip(own, self.stock.counts, self.table, strict=True)
            )
            self._stand(mine)
        elif action.name == "accept":
            self._agree(mine, because)
        elif action.name == "reject":
            self._refuse(mine)

    def _offer(self, heard: _Position, mine: bool, agrees: bool) -> None:
        before, self.table = self.table, _laid_over(self.table, heard)
        answers = self.awaits_me if mine else self.awaits_them
        if answers and _same(before, self.table) and (agrees or _complete(heard)):
            self._agree(mine, ())
        else:
            self._stand(mine)

    def _stand(self, mine: bool) -> None:
        """One side takes its stand on what is on the table."""
        if mine:
            self.settled = self.settled and _same(self.mine, self.table)
            self.mine = self.table
        else:
            self.theirs = self.table
        same = _same(self.mine, self.theirs)
        self.settled = self.settled or (same and _complete(self.table))
        self.awaits_them, self.awaits_me = mine and not same, not mine and not same

    def _agree(self, mine: bool, because: tuple[Quote, ...]) -> None:
        if not (self.awaits_me if mine else self.awaits_them):
            return
        agreed = tuple(
            replace(share, because=share.because[:1] + because) if share.said else share
            for share in self.table
        )
        self.table = self.mine = self.theirs = agreed
        self.awaits_me = self.awaits_them = False
        self.settled = _complete(agreed)

    def _refuse(self, mine: bool) -> None:
        if mine:
            self.table = _mixed(self.table, self.mine, 0.4)
        else:
            self.table = _mixed(self.table, self.theirs, 0.4)
            self.mine, self.settled = self.blank, False
        self.awaits_me = self.awaits_them = False

    def first(self) -> Belief:
        """The split agreed on; else an offer that could be; else the fair one for the two."""
        prospects = Prospects(self.outlook, self.posterior)
        if self.settled:
            return self._belief(self.mine, prospects, self._joint(self.mine, prospects), 0.97)
        position = self.theirs if self.awaits_me else self.mine
        joint = self._joint(position, prospects)
        enough = prospects.own[joint.argmax()] >= 0.47 * self.outlook.total
        if _complete(position) and (enough or not self.awaits_me):
            return self._belief(position, prospects, joint, 0.75)
        fair = np.exp(30 * (prospects.merit - prospects.merit.max()))
        hinted = tuple(replace(s, because=h) for s, h in zip(self.blank, self.hints, strict=True))
        return self._belief(hinted, prospects, fair / fair.sum(), 0.8, guess=any(self.hints))

    def second(self) -> Belief:
        """The split that the partner last asked for or agreed to, filled in from its values."""
        prospects = Prospects(self.outlook, self.posterior)
        position = self.theirs
        if self.awaits_them:
            left = prospects.other @ self._joint(self.table, prospects) / self.outlook.total
            position = _mixed(position, self.table, TAKEN_UP if left > GREEDY else 0.3)
        position = tuple(
            share if share.said > 0.3 else replace(share, because=hint)
            for share, hint in zip(position, self.hints, strict=True)
        )
        return self._belief(position, prospects, self._joint(position, prospects), 0.97)

    def _joint(self, position: _Position, prospects: Prospects) -> Vector:
        """A distribution over splits. Where the words leave doubt, even and efficient ones win."""
        gap = (prospects.own - prospects.other) / self.outlook.total
        weights: Vector = (np.exp(-0.5 * (gap / SPREAD / 2) ** 2) + TAIL) * (
            EFF + prospects.efficient
        )
        for item, share in enumerate(position):
            weights = weights * share.spread[prospects.grid[:, item]]
        return weights / float(weights.sum())

    def _belief(
        self,
        position: _Position,
        prospects: Prospects,
        joint: Vector,
        trust: float,
        guess: bool = False,
    ) -> Belief:
        best = prospects.shares[int(joint.round(12).argmax())]
        if trust > SETTLED and position is self.mine and self.settled:
            joint = np.eye(len(joint))[prospects.index(best)]
        anchored = guess or sum(share.said > 0.4 for share in position) >= len(position) - 1
        slots = {}
        for item, (name, count) in enumerate(zip(self.stock.items, self.stock.counts, strict=True)):
            chances = np.bincount(prospects.grid[:, item], joint, count + 1)
            chances = trust * chances + (1 - trust) / (count + 1)
            labels = [f"{n}/{count - n}" for n in range(count + 1)]
            estimate = Posterior(dict(zip(labels, map(float, chances), strict=True))).estimate()
            known = anchored or position[item].said > 0.4 or chances[best[item]] > 0.6
            value = labels[best[item]] if known else None
            slots[name] = Estimate(value, estimate.probabilities, position[item].because)
        return Belief(slots)


EFF = 0.7


def _vector(chances: Mapping[int, float], count: int, mine: bool) -> Vector:
    vector = np.array([chances.get(n, 0.0) for n in range(count + 1)])
    return (vector if mine else vector[::-1]) / max(float(vector.sum()), 1.0)


def _laid_over(table: _Position, heard: Sequence[_Share]) -> _Position:
    """The table after an utterance. The more of it that changes, the less the rest stands."""
    change = max(
        float(new.chances @ (old.said - old.chances)) for old, new in zip(table, heard, strict=True)
    )
    kept = 1 - (1 - KEPT) * change
    shares = []
    for old, new in zip(table, heard, strict=True):
        chances = old.chances * (1 - new.said) * kept
        if new.said:
            fitted = new.chances * (ECHO + old.spread)
            chances = chances + fitted * new.said / fitted.sum()
        shares.append(_Share(chances, new.because if new.said > 0.4 else old.because))
    return tuple(shares)


def _mixed(old: _Position, new: _Position, weight: float) -> _Position:
    return tuple(
        _Share(
            (1 - weight) * a.chances
            + weight * b.chances
            + weight * (1 - b.said) * a.chances
            + (1 - weight) * (1 - a.said) * b.chances * (weight > 0.5),
            b.because if weight * b.said > (1 - weight) * a.said else a.because,
        )
        for a, b in zip(old, new, strict=True)
    )


def _complete(position: _Position) -> bool:
    return all(share.said > 0.5 for share in position)


def _same(one: _Position, other: _Position) -> bool:
    return all(
        (a.said > 0.4) == (b.said > 0.4)
        and (a.said <= 0.4 or a.chances.argmax() == b.chances.argmax())
        for a, b in zip(one, other, strict=True)
    )
