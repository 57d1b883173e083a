"""Reads how much a partner values each item, by rules. Nothing here is fitted."""

from collections.abc import Sequence

from ..bargaining.reader import Evidence, SpokenLine, parse, ruled_evidence, stated
from ..bargaining.reader.preferences import Importance, Preference
from ..bargaining.reader.words import Goods
from ..bargaining.task.splits import Counts, Values
from .scenario import TOTAL, valuations

NAMES = (("book", "novel"), ("hat", "cap"), ("ball", "basketball", "bball"))
"""What people call each item."""
_CONTEXT = 40


class ValueReader:
    """Takes statements of value nearly at their word, and offers as a hint."""

    def read(self, goods: Goods, lines: Sequence[SpokenLine]) -> Evidence:
        counts, lines = goods.stock.counts, lines[-_CONTEXT:]
        offer, remarks = parse(goods, lines)
        own = [at for at, line in enumerate(lines[:-1]) if line.seat == lines[-1].seat]
        earlier = [parse(goods, lines[: at + 1]) for at in own]
        told = {(c.item, c.stance, c.points) for _, said in earlier for c in said.claims}
        claims = [c for c in remarks.claims if (c.item, c.stance, c.points) not in told]
        # A first offer shows what its maker wants. Later ones show what it will put up with.
        weight = 0.6 / (1 + sum(any(stated(terms)) for terms, _ in earlier)) ** 2
        leanings = [
            0.0 if share is None else weight * (share - count / 2)
            for share, count in zip(stated(offer), counts, strict=True)
        ]
        values = {
            values: sum(_fit(claim, values, counts) for claim in claims)
            + sum(leaning * value for leaning, value in zip(leanings, values, strict=True))
            for values in valuations(counts)
        }
        return ruled_evidence(goods, lines, values)


def _fit(claim: Preference, values: Values, counts: Counts) -> float:
    """The log-likelihood of a claim from someone who holds `values`."""
    each, lot = values[claim.item], values[claim.item] * counts[claim.item]
    lots = [value * count for value, count in zip(values, counts, strict=True)]
    if claim.points is not None:
        return 0.0 if claim.points == each else -3.0 if claim.points == lot else -7.0
    return {
        Importance.NOTHING: -6.0 if each else 0.0,
        Importance.MOST: 0.0 if each == max(values) else -1.0 if lot == max(lots) else -4.0,
        Importance.SECOND: 0.0 if each == sorted(values)[1] else -2.0,
        Importance.LEAST: 0.0 if each == min(values) else -3.0,
        Importance.WANTED: min(lot, TOTAL / 2) / 4 if each else -2.0,
        Importance.UNWANTED: -min(lot, TOTAL / 2) / 1.5,
    }[claim.stance]
