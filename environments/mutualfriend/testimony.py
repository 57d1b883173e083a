"""Inference: what one seat's claims say about its table, and so about the mutual friend."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import prod

from ..beliefs import Quote
from ..inference import Posterior
from ..view import Table
from . import english
from .evidence import Claim, Heard, Stance, Term
from .scenarios import Row

SLIP = 0.04
"""The chance that a statement is wrong, or was misread."""
FADE = 0.4
"""The power to which earlier evidence is raised when its speaker says the opposite."""
_MAX_ODDS = 2000.0


@dataclass(slots=True)
class Fact:
    """All that a seat has said about whether it has a friend who fits `terms`."""

    terms: tuple[Term, ...]
    quote: Quote
    odds: float = 1.0
    """How much likelier its words are if it has such a friend than if not."""
    share: float | None = None

    def fits(self, row: Sequence[str]) -> bool:
        return all(term.fits(row) for term in self.terms)


def pool_sizes(table: Table) -> tuple[int, ...]:
    """How many values each column's cells were drawn from."""
    closed = [english.CLOSED.get(english.kind_of(name) or "", ()) for name in table.columns]
    return tuple(len(values) or 2 * len(table.rows) for values in closed)


class Testimony:
    """One seat's claims, gathered by what they are about, so that nothing counts twice."""

    def __init__(self, table: Table, heard: Iterable[Heard], seat: int) -> None:
        self._table = table
        self._pools = pool_sizes(table)
        self.facts: dict[frozenset[tuple[str, ...]], Fact] = {}
        for one in heard:
            if one.seat == seat:
                for claim in one.reading.claims:
                    self._add(claim, Quote(one.move, claim.words))

    def _add(self, claim: Claim, quote: Quote) -> None:
        if claim.stance is Stance.RETRACTS:
            self.facts = {key: f for key, f in self.facts.items() if not key >= claim.key}
            return
        self._note(claim.terms, claim, quote)
        if claim.positive and len(claim.terms) > 1:
            for term in claim.terms:
                self._note((term,), claim, quote)
        if not claim.positive:
            # Whoever has no chess player at all has taken back "Tom plays chess".
            for key, fact in self.facts.items():
                if key > claim.key and fact.odds > 1:
                    fact.odds **= FADE * (1 - claim.sure)

    def _note(self, terms: tuple[Term, ...], claim: Claim, quote: Quote) -> None:
        fact = self.facts.setdefault(frozenset(term.key for term in terms), Fact(terms, quote))
        if len(terms) == len(self._pools) and claim.positive:
            # Few wrong rows are hit by a slip, unless it is a careless "yes".
            trust = 1 / SLIP if claim.reply else 4 / SLIP
        else:
            trust = (1 - SLIP) / SLIP
        sure = claim.sure * min(term.sure for term in terms)
        odds = trust**sure if claim.positive else trust**-sure
        if (odds - 1) * (fact.odds - 1) < 0:
            fact.odds **= FADE
            fact.share = None
        fact.odds = min(_MAX_ODDS, max(1 / _MAX_ODDS, fact.odds * odds))
        fact.quote = quote
        if claim.share is not None and (terms == claim.terms or claim.share > 0.6):
            fact.share = claim.share

    def lift(self, fact: Fact) -> float:
        """How much likelier the words are if the mutual friend fits the fact than if not."""
        pools = [
            self._pools[t.column] if t.column is not None else max(self._pools) for t in fact.terms
        ]
        rows = len(self._table.rows)
        if fact.share is not None and fact.odds > 1 and len(pools) == 1:
            share = (1 - 2 * SLIP) * fact.share + 2 * SLIP / pools[0]
            return share / (1 - share) * max(1, pools[0] - 1)
        # The chance that some other friend of the speaker's fits. Only one whole row is shared.
        if len(pools) == len(self._pools):
            return fact.odds
        chance = (rows - 1) / (rows - 1 + prod(pools) - 1)
        if len(pools) > 1 and fact.odds > 1:
            # Each value has been counted by itself, so what is new is that they go together.
            chance = min(1.0, chance / prod((rows - 1) / (rows + pool - 2) for pool in pools))
        return fact.odds / (chance * fact.odds + 1 - chance)

    def posterior(self) -> Posterior[Row]:
        """Over the listener's rows, which of them the speaker has too."""
        rows = Posterior.uniform(tuple(row) for row in self._table.rows)
        for fact in self.facts.values():
            if all(term.own for term in fact.terms):
                lift = self.lift(fact)
                rows = rows.update(lambda row: lift if fact.fits(row) else 1.0)  # noqa: B023
            rows = self._counted_out(rows, fact)
        return rows

    def _counted_out(self, rows: Posterior[Row], fact: Fact) -> Posterior[Row]:
        """ "My one chess player is called Tom" rules out chess players of other names."""
        if len(fact.terms) < 2 or fact.odds <= 1:
            return rows
        for term in fact.terms:
            alone = self.facts.get(frozenset([term.key]))
            if alone and alone.share == 1 / len(self._table.rows):
                rows = rows.update(
                    lambda row: 0.2 if term.fits(row) and not fact.fits(row) else 1.0
                )
        return rows
