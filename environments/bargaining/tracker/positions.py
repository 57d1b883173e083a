"""Where each side stands: the offers, agreements and refusals so far, as one seat heard them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..reader.remarks import Remarks
from ..task.splits import Counts
from .knowledge import Vector

Position = tuple[Vector, ...]
"""For each item, the chance of each share for this seat. What these lack of 1 is the chance that
the item is still open."""

# These were chosen on CaSiNo's training dialogues.
_KEPT = 0.7  # the chance that a counter-offer keeps a share which it does not mention
_ECHO = 0.25  # how little a new share is favoured, where the words fit the old one too
_SIDELESS = 0.2  # the odds of the other side, from which a share's side is in doubt
_PASSING = 0.6  # a share that is less sure than this is only a passing mention
_WITHDRAWN = 0.4  # how far a refusal moves the table back to the refuser's position


@dataclass(frozen=True, slots=True)
class Positions:
    table: Position
    """The latest word on each item, whoever said it."""
    mine: Position
    theirs: Position
    awaits: bool | None = None
    """Who owes an answer to the last offer: this seat (True), the partner (False) or nobody."""
    settled: bool = False
    """Both have said yes to `mine`."""
    leaning: bool = False
    """The side that owes an answer has given a doubtful yes."""

    @classmethod
    def blank(cls, counts: Counts) -> "Positions":
        nothing = tuple(np.zeros(count + 1) for count in counts)
        return cls(nothing, nothing, nothing)

    def after_words(
        self, mine: bool, shares: Sequence[Mapping[int, float]], remarks: Remarks
    ) -> "Positions":
        """`mine` says whether this seat spoke, and `shares` are the speaker's."""
        heard = tuple(
            _vector(chances, len(old), mine)
            for chances, old in zip(shares, self.table, strict=True)
        )
        heard = _weighed(self.table, _sided(self.table, heard))
        offers, answers = max(map(said, heard)) > 0.5, self.awaits is mine
        repeats = _same(self.table, _laid_over(self.table, heard))
        if answers and remarks.objects and (repeats or not offers):
            # "You get all the water? No way" names a share only to turn it down.
            return self.after_no(mine) if remarks.refuses else self
        before = self.after_no(mine) if answers and remarks.refuses else self
        now = replace(before, table=_laid_over(before.table, heard))
        if offers and not (answers and repeats):
            return now._stand(mine)
        if remarks.agrees:
            return now.after_yes(mine)
        # To repeat an offer is not yet to accept it.
        return replace(now, leaning=True) if answers and (remarks.leans or offers) else now

    def after_proposal(self, mine: bool, own: Counts) -> "Positions":
        table = tuple(np.eye(len(old))[n] for n, old in zip(own, self.table, strict=True))
        return replace(self, table=table)._stand(mine)

    def after_yes(self, mine: bool) -> "Positions":
        if self.awaits is not mine:
            return self
        return Positions(self.table, self.table, self.table, settled=complete(self.table))

    def after_no(self, mine: bool) -> "Positions":
        table = mixed(self.table, self.mine if mine else self.theirs, _WITHDRAWN)
        if mine:
            return replace(self, table=table, awaits=None, leaning=False)
        return Positions(table, tuple(0 * share for share in table), self.theirs)

    def _stand(self, mine: bool) -> "Positions":
        """One side takes its stand on what is on the table."""
        own, other = (self.table, self.theirs) if mine else (self.mine, self.table)
        same = _same(own, other)
        settled = (self.settled and _same(self.mine, own)) or (same and complete(self.table))
        return Positions(self.table, own, other, None if same else not mine, settled)


def said(share: Vector) -> float:
    return float(share.sum())


def spread(share: Vector) -> Vector:
    """With the chance that the item is open spread over every count."""
    return share + max(1 - said(share), 0) / len(share)


def complete(position: Position) -> bool:
    return all(said(share) > 0.5 for share in position)


def mixed(old: Position, new: Position, weight: float) -> Position:
    """`new` with the chance `weight`. It fills in what it names and `old` leaves open."""
    return tuple(
        a * (1 - weight * said(b)) + b * (weight + (1 - weight) * (1 - said(a)) * (weight > 0.5))
        for a, b in zip(old, new, strict=True)
    )


def _vector(chances: Mapping[int, float], size: int, mine: bool) -> Vector:
    vector: Vector = np.array([chances.get(n if mine else size - 1 - n, 0.0) for n in range(size)])
    return vector / max(said(vector), 1.0)


def _sided(table: Position, heard: Position) -> Position:
    """A list that names no side is all for one side. That is likelier the one that it fits."""
    unsure = [i for i, new in enumerate(heard) if new[::-1][new.argmax()] > _SIDELESS * new.max()]
    unsure = [i for i in unsure if 2 * heard[i].argmax() + 1 != len(heard[i])]
    if len(unsure) < 2:
        return heard
    shares = {i: int(heard[i].argmax()) for i in unsure}
    odds = min(heard[i][n] / heard[i][-1 - n] for i, n in shares.items())
    for i, n in shares.items():
        odds *= (_ECHO + spread(table[i])[n]) / (_ECHO + spread(table[i])[-1 - n])
    return tuple(
        said(new) * np.eye(len(new))[shares[i] if odds >= 1 else -1 - shares[i]]
        if i in shares
        else new
        for i, new in enumerate(heard)
    )


def _weighed(table: Position, heard: Position) -> Position:
    """A passing mention, as in "thanks for the wood", changes no share that was spelled out."""
    return tuple(
        0 * new if said(new) < _PASSING and said(old) > 0.5 else new
        for old, new in zip(table, heard, strict=True)
    )


def _laid_over(table: Position, heard: Position) -> Position:
    """The table after an utterance. The more of it that changes, the less the rest stands."""
    change = max(float(new @ (said(old) - old)) for old, new in zip(table, heard, strict=True))
    shares = []
    for old, new in zip(table, heard, strict=True):
        share = old * (1 - said(new)) * (1 - (1 - _KEPT) * change)
        if said(new):
            fitted = new * (_ECHO + spread(old))
            share = share + fitted * said(new) / said(fitted)
        shares.append(share)
    return tuple(shares)


def _same(one: Position, other: Position) -> bool:
    return all(
        (said(a) > 0.4) == (said(b) > 0.4) and (said(a) <= 0.4 or a.argmax() == b.argmax())
        for a, b in zip(one, other, strict=True)
    )
