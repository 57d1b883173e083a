"""Inference: what one seat's claims say about its table, and so about the mutual friend."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from math import exp, log, prod

from ... import Posterior, Table
from ..reader import game_words as game
from ..reader.evidence import NamedValue, SpeechAct, Statement
from ..scenarios import Row

SLIP = 0.04
"""The chance that a statement is wrong, or was misread."""
FADE = 0.4
"""The power to which earlier evidence is raised when its speaker says the opposite."""
SAME_FRIEND = 0.6
"""How far words like "morning?" are taken to be about the friend under discussion."""
_FIRM = 0.4
"""How sure a claim must be to deny a value, or to take a denial back."""
_MISCOUNT = 0.2
_MAX_ODDS = 2000.0


@dataclass(slots=True)
class Fact:
    """All that a seat has said about whether it has a friend who fits `terms`."""

    terms: tuple[NamedValue, ...]
    key: frozenset[tuple[str, ...]]
    move: int
    """When it was last spoken of."""
    odds: float = 1.0
    """How much likelier its words are if it has such a friend than if not."""
    share: float | None = None
    denied: bool = False
    """Its last firm word was that it has none."""
    sole: tuple[NamedValue, ...] = ()
    """All of its friends with these values fit the rest too."""

    def fits(self, row: Sequence[str]) -> bool:
        return all(term.fits(row) for term in self.terms)


def pool_sizes(table: Table) -> tuple[int, ...]:
    """How many values each column's cells were drawn from."""
    closed = [game.CLOSED.get(game.kind_of(name) or "", ()) for name in table.columns]
    return tuple(len(values) or 2 * len(table.rows) for values in closed)


class StatedFacts:
    """One seat's claims, gathered by what they are about, so that nothing counts twice."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._pools = pool_sizes(table)
        self.facts: dict[frozenset[tuple[str, ...]], Fact] = {}

    def after(self, claims: Iterable[Statement], move: int) -> "StatedFacts":
        """The facts once the seat has made these claims too. This object stays as it is."""
        later = copy(self)
        later.facts = dict(self.facts)
        for claim in claims:
            later._add(claim, move)
        return later

    def _add(self, claim: Statement, move: int) -> None:
        if claim.stance is SpeechAct.RETRACTS:
            self.facts = {key: f for key, f in self.facts.items() if not key >= claim.key}
            return
        if claim.about:
            doubtful = replace(claim, share=None, sure=claim.sure * SAME_FRIEND)
            self._note((*claim.about, *claim.terms), doubtful, move)
            claim = replace(claim, share=None) if claim.positive else doubtful
        self._note(claim.terms, claim, move)
        if claim.positive and len(claim.terms) > 1:
            for term in claim.terms:
                self._note((term,), claim, move)
        if not claim.positive:
            # Whoever has no chess player at all has taken back "Tom plays chess".
            for key, fact in self.facts.items():
                if key > claim.key and fact.odds > 1:
                    self.facts[key] = replace(fact, odds=fact.odds ** (FADE * (1 - claim.sure)))

    def _note(self, terms: tuple[NamedValue, ...], claim: Statement, move: int) -> None:
        key = frozenset(term.key for term in terms)
        fact = self.facts[key] = replace(self.facts.get(key) or Fact(terms, key, move))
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
        fact.move, fact.sole = move, claim.sole
        if claim.sure > _FIRM:
            fact.denied = not claim.positive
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
        chance = (rows - 1) / max(1, rows + prod(pools) - 2)
        if len(pools) > 1 and fact.odds > 1 and chance:
            # Each value has been counted by itself, so what is new is that they go together.
            chance = min(1.0, chance / prod((rows - 1) / (rows + pool - 2) for pool in pools))
        return fact.odds / (chance * fact.odds + 1 - chance)

    def posterior(self) -> Posterior[Row]:
        """Over the listener's rows, which of them the speaker has too."""
        logs = dict.fromkeys(map(tuple, self._table.rows), 0.0)
        for fact in self.facts.values():
            lift = log(self.lift(fact))
            unique = self._unique(fact)
            for row in logs:
                if fact.fits(row):
                    logs[row] += lift
                elif any(all(term.fits(row) for term in terms) for terms in unique):
                    logs[row] += log(_MISCOUNT)
        top = max(logs.values())
        return Posterior({row: exp(max(weight - top, -30)) for row, weight in logs.items()})

    def _unique(self, fact: Fact) -> list[tuple[NamedValue, ...]]:
        """What only this friend has: "my one skier is Tom" rules out other skiers."""
        if len(fact.terms) < 2 or fact.odds <= 1:
            return []
        alone = [(term, self.facts.get(frozenset([term.key]))) for term in fact.terms]
        one = 1 / len(self._table.rows)
        counted = [(term,) for term, said in alone if said and said.share == one]
        return [*counted, fact.sole] if fact.sole else [*counted]
