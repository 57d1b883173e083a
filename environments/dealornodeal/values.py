"""Reading a partner's values, and the game as one seat knows it. Nothing here is fitted."""

from collections.abc import Sequence
from functools import lru_cache

from .. import Table, View
from ..bargaining.outlook import Hypothesis, Outlook
from ..bargaining.reading import Evidence, Line, parse, ruled_evidence, stated
from ..bargaining.remarks import Claim, Stance
from ..bargaining.splits import Counts, Stock, Values
from ..bargaining.words import Goods
from .scenario import ITEMS, TOTAL, compatible, valuations

_NAMES = (("book", "novel"), ("hat", "cap"), ("ball", "basketball", "bball"))
_CONTEXT = 40


class ValueReader:
    """Takes statements of value nearly at their word, and offers as a hint."""

    def read(self, goods: Goods, lines: Sequence[Line]) -> Evidence:
        counts, lines = goods.stock.counts, lines[-_CONTEXT:]
        offer, remarks = parse(goods, lines)
        own = [at for at, line in enumerate(lines[:-1]) if line.seat == lines[-1].seat]
        earlier = [parse(goods, lines[max(at - 1, 0) : at + 1]) for at in own]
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


def _fit(claim: Claim, values: Values, counts: Counts) -> float:
    """The log-likelihood of a claim from someone who holds `values`."""
    each, lot = values[claim.item], values[claim.item] * counts[claim.item]
    lots = [value * count for value, count in zip(values, counts, strict=True)]
    if claim.points is not None:
        return 0.0 if claim.points == each else -3.0 if claim.points == lot else -7.0
    return {
        Stance.NOTHING: -6.0 if each else 0.0,
        Stance.MOST: 0.0 if each == max(values) else -1.0 if lot == max(lots) else -4.0,
        Stance.SECOND: 0.0 if each == sorted(values)[1] else -2.0,
        Stance.LEAST: 0.0 if each == min(values) else -3.0,
        Stance.WANTED: min(lot, TOTAL / 2) / 4 if each else -2.0,
        Stance.UNWANTED: -min(lot, TOTAL / 2) / 1.5,
    }[claim.stance]


def outlook(view: View) -> Outlook:
    return _from_table(view.table)


@lru_cache(maxsize=256)
def _from_table(table: Table) -> Outlook:
    counts, own = (tuple(map(int, table.column(name))) for name in ("count", "points"))
    hypotheses = tuple(
        Hypothesis(
            ", ".join(f"{item} {value}" for item, value in zip(ITEMS, values, strict=True)),
            values,
            # A user's own scenarios need not keep the paper's conditions.
            1.0 if compatible(own, values) else 0.01,
        )
        for values in valuations(counts)
    )
    return Outlook(Goods(Stock(ITEMS, counts), _NAMES), own, 0, hypotheses, "values")
