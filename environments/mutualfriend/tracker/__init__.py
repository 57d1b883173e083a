"""The `bayes` mind: a posterior over own rows, and a model of what the partner can infer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter

from ... import Belief, Beliefs, Estimate, Level, Posterior, Quote, Slot, View, fold
from ..reader import FriendReader, english
from ..reader.evidence import Heard, NamedValue
from ..scenarios import Row
from .facts import Fact, StatedFacts, pool_sizes

LONG_SHOT = 0.075
"""Under this probability a value is not named. A row of the longest table begins just above it."""


@dataclass(slots=True)
class _Raised:
    """A value that has come up in the dialogue."""

    value: str
    own: bool
    move: int
    """When it last came up."""
    weight: float = 1.0
    denied: bool = False


@dataclass(frozen=True)
class FriendTracker:
    """An estimate names a value only once it has come up and while nobody denies it.

    That is how the paper defines a belief. What can be inferred beyond it is in the probabilities,
    and the first order does not name a long shot.
    """

    reader: FriendReader = field(default_factory=FriendReader)

    def beliefs(self, view: View, level: Level) -> Beliefs:
        if level is Level.NONE:
            return Beliefs()
        (partner,) = view.others
        heard = self.reader.dialogue(view)
        theirs, mine = (StatedFacts(view.table, heard, seat) for seat in (partner, view.seat))
        raised = [_raised(column, theirs, mine) for column in range(len(view.slots))]
        beliefs = Beliefs()
        if level.has_first:
            rows = theirs.posterior()
            by_row = {"|".join(row): p for row, p in rows.probabilities.items()}
            first = {
                slot.name: _first(column, rows, raised[column], heard, partner)
                for column, slot in enumerate(view.slots)
            }
            beliefs = Beliefs(Belief(first), posteriors={"rows": by_row})
        if level.has_second:
            facts = [*theirs.facts.values(), *mine.facts.values()]
            second = {
                slot.name: _second(slot, pool, raised[n], _public_cause(n, facts, heard))
                for n, (slot, pool) in enumerate(
                    zip(view.slots, pool_sizes(view.table), strict=True)
                )
            }
            beliefs = replace(beliefs, second={partner: Belief(second)})
        return beliefs


def _first(
    column: int,
    rows: Posterior[Row],
    raised: Sequence[_Raised],
    heard: Sequence[Heard],
    partner: int,
) -> Estimate:
    marginal = rows.marginal(itemgetter(column))
    standing = [one.value for one in raised if one.own and not one.denied]
    # The partner's words about any column move them all, as the posterior is over whole rows.
    because = _cause(heard, lambda seat, t: t.own and (seat == partner or t.column == column))
    chances = marginal.probabilities
    best = max(
        (v for v in standing if chances[v] >= LONG_SHOT), key=chances.__getitem__, default=None
    )
    return replace(marginal.estimate(because=because), value=best)


def _second(
    slot: Slot, pool: int, raised: Sequence[_Raised], because: tuple[Quote, ...]
) -> Estimate:
    # Each value of the pool that has not come up keeps its weight of 1.
    total = sum(one.weight for one in raised) + max(pool - len(raised), 0)
    standing = [one for one in raised if not one.denied]
    # A value that this table lacks is about to be denied, so the partner will not keep it.
    best = max(standing, key=lambda one: (one.own, one.weight, one.move), default=None)
    chances = {_spelled(one, slot): int(1e4 * one.weight / total) / 1e4 for one in raised}
    return Estimate(_spelled(best, slot) if best else None, chances, because)


def _spelled(one: _Raised, slot: Slot) -> str:
    """A value that is known only as typed gets the capitals of its column."""
    if one.own or not one.value.islower() or not slot.values[0][0].isupper():
        return one.value
    if english.kind_of(slot.name) == "hobby":
        return one.value.capitalize()
    return " ".join(w if w in english.GLUE else w.capitalize() for w in one.value.split())


def _public_cause(column: int, facts: Sequence[Fact], heard: Sequence[Heard]) -> tuple[Quote, ...]:
    """Words about a column's values, or about a friend who was said to have one."""
    friends = [fact.terms for fact in facts if any(t.column == column for t in fact.terms)]
    keys = {term.key for terms in friends for term in terms}
    return _cause(heard, lambda _, term: term.column == column or term.key in keys)


def _cause(heard: Sequence[Heard], matters: Callable[[int, NamedValue], bool]) -> tuple[Quote, ...]:
    """The claims of the last utterance in which a seat spoke of a term that `matters`."""
    for one in reversed(heard):
        claims = one.reading.claims
        words = [c.words for c in claims if any(matters(one.seat, t) for t in (*c.about, *c.terms))]
        if words:
            return tuple(Quote(one.move, text) for text in dict.fromkeys(words))
    return ()


def _raised(column: int, theirs: StatedFacts, mine: StatedFacts) -> list[_Raised]:
    """A column's values that have come up, weighed by the public claims of both seats alone."""
    raised: dict[str, _Raised] = {}
    for side, other in ((theirs, mine), (mine, theirs)):
        for fact in side.facts.values():
            joint = len(fact.terms) > 1
            if joint and (fact.odds < 1 or _refuted(fact, other) or _refuted(fact, side)):
                continue
            for term, value in _values(fact, column):
                one = raised.setdefault(fold(value), _Raised(value, term.own, fact.move))
                lift = side.lift(fact)
                # Until the other seat confirms it, a whole row is only one candidate of many.
                one.weight *= lift if not joint or _confirmed(fact, other) else min(lift, 2.0)
                one.denied |= fact.denied
                one.move = max(one.move, fact.move)
    # An unknown value may have been denied in words that do not show its column.
    for side in (theirs, mine):
        for key, one in raised.items():
            said = side.facts.get(frozenset([(key,)]))
            if said and said.denied and not one.denied:
                one.denied, one.weight = True, one.weight * side.lift(said)
    return list(raised.values())


def _values(fact: Fact, column: int) -> Iterator[tuple[NamedValue, str]]:
    return ((term, value) for term in fact.terms if term.column == column for value in term.values)


def _refuted(fact: Fact, side: StatedFacts) -> bool:
    return any(said.denied and key <= fact.key for key, said in side.facts.items())


def _confirmed(fact: Fact, side: StatedFacts) -> bool:
    said = side.facts.get(fact.key)
    return said is not None and said.odds > 1
