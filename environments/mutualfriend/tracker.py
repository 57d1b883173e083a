"""The `bayes` mind: a posterior over own rows, and a model of what the partner can infer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..beliefs import Belief, Beliefs, Estimate, Level, Quote
from ..inference import Posterior
from ..slots import fold
from ..view import View
from .evidence import Term
from .reader import FriendReader
from .scenarios import Row
from .testimony import Fact, Testimony, pool_sizes

DENIED = 0.2
"""The odds under which a seat is taken to have denied a value."""


@dataclass(slots=True)
class _Raised:
    """A value that has come up in the dialogue."""

    term: Term
    value: str
    quote: Quote
    weight: float = 1.0
    denied: bool = False


@dataclass(frozen=True)
class FriendTracker:
    """An estimate names a value only once it has come up and while nobody denies it.

    That is how the paper defines a belief. What can be inferred beyond it is in the probabilities.
    """

    reader: FriendReader = field(default_factory=FriendReader)

    def beliefs(self, view: View, level: Level) -> Beliefs:
        if level is Level.NONE:
            return Beliefs()
        (partner,) = view.others
        heard = self.reader.dialogue(view)
        theirs, mine = (Testimony(view.table, heard, seat) for seat in (partner, view.seat))
        raised = [_raised(column, theirs, mine) for column in range(len(view.slots))]
        beliefs = Beliefs()
        if level.has_first:
            rows = theirs.posterior()
            by_row = {"|".join(row): p for row, p in rows.probabilities.items()}
            beliefs = Beliefs(_first(view, rows, raised, theirs), posteriors={"rows": by_row})
        if level.has_second:
            beliefs = replace(beliefs, second={partner: _second(view, raised)})
        return beliefs


def _first(
    view: View, rows: Posterior[Row], raised: Sequence[Sequence[_Raised]], theirs: Testimony
) -> Belief:
    # Evidence about any column moves them all, as the posterior is over whole rows.
    moved = [fact.quote for fact in theirs.facts.values() if any(map(fact.fits, view.table.rows))]
    latest = max((quote.move for quote in moved), default=None)
    estimates = {}
    for column, slot in enumerate(view.slots):
        marginal = rows.marginal(lambda row: row[column])  # noqa: B023
        standing = [one for one in raised[column] if one.term.own and not one.denied]
        best = max(standing, key=lambda one: marginal.probabilities[one.value], default=None)
        because = [quote for quote in moved if quote.move == latest]
        if best and (latest is None or best.quote.move >= latest):
            because = [best.quote]
        estimate = marginal.estimate(because=dict.fromkeys(because))
        estimates[slot.name] = replace(estimate, value=best.value if best else None)
    return Belief(estimates)


def _second(view: View, raised: Sequence[Sequence[_Raised]]) -> Belief:
    estimates = {}
    for slot, values, pool in zip(view.slots, raised, pool_sizes(view.table), strict=True):
        # Each value of the pool that has not come up keeps its weight of 1.
        total = sum(one.weight for one in values) + max(pool - len(values), 0)
        standing = [one for one in values if not one.denied]
        best = max(
            standing, key=lambda one: (one.term.own, one.weight, one.quote.move), default=None
        )
        last = best or max(values, key=lambda one: one.quote.move, default=None)
        estimates[slot.name] = Estimate(
            best.value if best else None,
            {one.value: int(1e4 * one.weight / total) / 1e4 for one in values},
            (last.quote,) if last else (),
        )
    return Belief(estimates)


def _raised(column: int, theirs: Testimony, mine: Testimony) -> list[_Raised]:
    """A column's values that have come up, weighed by the public claims of both seats alone."""
    sides = ((theirs, mine), (mine, theirs))
    raised: dict[str, _Raised] = {}
    for side, other in sides:
        for fact in side.facts.values():
            joint = len(fact.terms) > 1
            if joint and (fact.odds < 1 or _refuted(fact, other) or _refuted(fact, side)):
                continue
            for term, value in _values(fact, column):
                one = raised.setdefault(fold(value), _Raised(term, value, fact.quote))
                lift = side.lift(fact)
                # Until the other seat confirms it, a whole row is only one candidate of many.
                one.weight *= lift if not joint or _confirmed(fact, other) else min(lift, 2.0)
                one.denied |= fact.odds < DENIED
                one.quote = max(one.quote, fact.quote, key=lambda quote: quote.move)
        # A foreign value may have been denied in words that do not show its column.
    for side, _ in sides:
        for key, one in raised.items():
            fact_ = side.facts.get(frozenset([(key,)]))
            if fact_ and fact_.odds < DENIED and not one.denied:
                one.denied, one.weight = True, one.weight * side.lift(fact_)
    return list(raised.values())


def _values(fact: Fact, column: int) -> Iterator[tuple[Term, str]]:
    return ((term, value) for term in fact.terms if term.column == column for value in term.values)


def _refuted(fact: Fact, side: Testimony) -> bool:
    key = frozenset(term.key for term in fact.terms)
    return any(other <= key and said.odds < DENIED for other, said in side.facts.items())


def _confirmed(fact: Fact, side: Testimony) -> bool:
    said = side.facts.get(frozenset(term.key for term in fact.terms))
    return said is not None and said.odds > 1
