"""The `bayes` mind: a posterior over own rows, and a model of what the partner can infer."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter, itemgetter

from ... import (
    Belief,
    Beliefs,
    Estimate,
    Follower,
    Level,
    Played,
    Posterior,
    Quote,
    Slot,
    Table,
    View,
    fold,
)
from ..reader import Listener
from ..reader import game_words as game
from ..reader.evidence import Heard, NamedValue
from ..scenarios import Row
from .facts import Fact, StatedFacts, pool_sizes

Key = frozenset[tuple[str, ...]]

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


@dataclass(frozen=True, slots=True)
class _Record:
    """What the holder of a table has gathered from the dialogue so far."""

    listener: Listener
    facts: tuple[StatedFacts, ...]
    """By seat."""
    heard: Mapping[Hashable, Heard]
    """The last utterance of each seat about each set of values, the oldest first."""

    @classmethod
    def of(cls, table: Table) -> "_Record":
        return cls(Listener.of(table), (StatedFacts(table),) * 2, {})

    def after(self, move: int, played: Played) -> "_Record":
        listener = self.listener.after(played)
        if not (claims := listener.last.claims):
            return replace(self, listener=listener)
        facts, heard = list(self.facts), dict(self.heard)
        facts[played.seat] = facts[played.seat].after(claims, move)
        for term in (term for claim in claims for term in (*claim.about, *claim.terms)):
            key = played.seat, term.column, term.key, term.own
            heard.pop(key, None)
            heard[key] = Heard(move, played.seat, listener.last)
        return _Record(listener, tuple(facts), heard)


_record = Follower(_Record.of, _Record.after, attrgetter("table"))


@dataclass(frozen=True)
class FriendTracker:
    """An estimate names a value only once it has come up and while nobody denies it.

    That is how the paper defines a belief. What can be inferred beyond it is in the probabilities,
    and the first order does not name a long shot.
    """

    def beliefs(self, view: View, level: Level) -> Beliefs:
        """The beliefs of a seat after all that it has heard, to the orders of `level`."""
        if level is Level.NONE:
            return Beliefs()
        (partner,) = view.others
        record = _record(view)
        heard, theirs, mine = (
            list(record.heard.values()),
            record.facts[partner],
            record.facts[view.seat],
        )
        raised = [_raised(column, theirs, mine) for column in range(len(view.slots))]
        facts = [*theirs.facts.values(), *mine.facts.values()]
        denials = [fact.key for fact in facts if fact.denied and len(fact.key) == len(raised) > 1]
        beliefs = Beliefs()
        if level.has_first:
            rows = theirs.posterior()
            by_row = {"|".join(row): p for row, p in rows.probabilities.items()}
            first = _first(view, rows, raised, denials, heard)
            beliefs = Beliefs(Belief(first), posteriors={"rows": by_row})
        if level.has_second:
            # A value that this table lacks is about to be denied, so the partner will not keep it.
            standing = [[one for one in column if not one.denied] for column in raised]
            ranked = [
                sorted(c, key=lambda o: (o.own, o.weight, o.move), reverse=True) for c in standing
            ]
            named = _named([[(one.value, one.weight) for one in c] for c in ranked], denials)
            second = {}
            for n, (slot, pool) in enumerate(zip(view.slots, pool_sizes(view.table), strict=True)):
                because = _cause(heard, _public(n, facts))
                second[slot.name] = _second(slot, pool, raised[n], named[n], because)
            beliefs = replace(beliefs, second={partner: Belief(second)})
        return beliefs


def _first(
    view: View,
    rows: Posterior[Row],
    raised: Sequence[Sequence[_Raised]],
    denials: Sequence[Key],
    heard: Sequence[Heard],
) -> dict[str, Estimate]:
    marginals = [rows.marginal(itemgetter(column)) for column in range(len(raised))]
    ranked = []
    for marginal, column in zip(marginals, raised, strict=True):
        chances = marginal.probabilities
        standing = [(one.value, chances[one.value]) for one in column if one.own and not one.denied]
        ranked.append(sorted((p for p in standing if p[1] >= LONG_SHOT), key=lambda p: -p[1]))
    # Words about any column move them all, as the posterior is over whole rows.
    # The seat's own words move no chance, but may bring a value up or deny it.
    theirs = _cause([one for one in heard if one.seat != view.seat], lambda term: term.own)
    named = _named(ranked, denials)
    estimates = {}
    for n, (slot, marginal) in enumerate(zip(view.slots, marginals, strict=True)):
        mine = _cause([one for one in heard if one.seat == view.seat], _in_column(n))
        because = max(theirs, mine, key=lambda quotes: [quote.move for quote in quotes[:1]])
        estimates[slot.name] = replace(marginal.estimate(because=because), value=named[n])
    return estimates


def _in_column(column: int) -> Callable[[NamedValue], bool]:
    return lambda term: term.own and term.column == column


def _named(
    ranked: Sequence[Sequence[tuple[str, float]]], denials: Sequence[Key]
) -> list[str | None]:
    """The first of each column's weighted values, unless together they make a denied row."""
    left = [list(column) for column in ranked]
    while True:
        columns: dict[tuple[str, ...], int] = {(fold(c[0][0]),): n for n, c in enumerate(left) if c}
        denied = next((key for key in denials if key <= columns.keys()), None)
        if denied is None:
            return [column[0][0] if column else None for column in left]
        # The value with the least support gives way, and first of all one that has a rival.
        held = [columns[key] for key in denied]
        del left[min(held, key=lambda n: (len(left[n]) < 2, left[n][0][1], n))][0]


def _second(
    slot: Slot, pool: int, raised: Sequence[_Raised], named: str | None, because: tuple[Quote, ...]
) -> Estimate:
    best = next((one for one in raised if one.value == named), None)
    # Each value of the pool that has not come up keeps its weight of 1.
    total = sum(one.weight for one in raised) + max(pool - len(raised), 0)
    chances = {_spelled(one, slot): int(1e4 * one.weight / total) / 1e4 for one in raised}
    return Estimate(_spelled(best, slot) if best else None, chances, because)


def _spelled(one: _Raised, slot: Slot) -> str:
    """A value that is known only as typed gets the capitals of its column."""
    if one.own or not one.value.islower() or not slot.values[0][0].isupper():
        return one.value
    if game.kind_of(slot.name) == "hobby":
        return one.value.capitalize()
    return " ".join(w if w in game.GLUE else w.capitalize() for w in one.value.split())


def _public(column: int, facts: Sequence[Fact]) -> Callable[[NamedValue], bool]:
    """Tells the values of a column, and those of a friend who was said to have one."""
    friends = [fact.terms for fact in facts if any(t.column == column for t in fact.terms)]
    keys = {term.key for terms in friends for term in terms}
    return lambda term: term.column == column or term.key in keys


def _cause(heard: Sequence[Heard], matters: Callable[[NamedValue], bool]) -> tuple[Quote, ...]:
    """The claims of the last utterance that spoke of a term that `matters`."""
    for one in reversed(heard):
        claims = one.reading.claims
        words = [c.words for c in claims if any(matters(t) for t in (*c.about, *c.terms))]
        if words:
            return tuple(Quote(one.move, text) for text in dict.fromkeys(words))
    return ()


def _raised(column: int, theirs: StatedFacts, mine: StatedFacts) -> list[_Raised]:
    """A column's values that have come up, weighed by the public claims of both seats alone."""
    raised: dict[str, _Raised] = {}
    denied = {key for side in (theirs, mine) for key, fact in side.facts.items() if fact.denied}
    for side, other in ((theirs, mine), (mine, theirs)):
        for fact in side.facts.values():
            joint = len(fact.terms) > 1
            if joint and (fact.odds < 1 or fact.key in denied or any(k < fact.key for k in denied)):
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


def _confirmed(fact: Fact, side: StatedFacts) -> bool:
    said = side.facts.get(fact.key)
    return said is not None and said.odds > 1
