"""How the planner ranks its own rows, from whatever beliefs it is handed."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf, log, prod
from random import Random

from ... import Belief, Beliefs, Estimate, Posterior, Slot, View, fold
from ..scenarios import Row
from ..tracker.facts import StatedFacts, pool_sizes
from .exchange import Exchange

SURE = 0.9
"""The probability at which a row is selected without the partner's word for it."""
_PLAUSIBLE = 1 / 3
"""Under this probability even the partner's word is checked."""
_HUNCH = 2.0
"""The most that a value gains from a belief which is no posterior over rows."""
_WIN = 4.0
"""What asking about the right row is worth, in nats of information."""


@dataclass(frozen=True)
class Candidates:
    """The planner's own rows, weighed by its beliefs and the last exchange."""

    view: View
    exchange: Exchange
    first: Belief | None
    second: Belief | None
    rows: Posterior[Row]
    exact: bool
    """The mind supplied `rows` itself."""

    @classmethod
    def of(cls, view: View, beliefs: Beliefs, exchange: Exchange) -> "Candidates":
        table, first, second = view.table, beliefs.first, beliefs.second.get(view.others[0])
        given = beliefs.posteriors.get("rows", {})
        weights = {tuple(row): given.get("|".join(row), 0.0) for row in table.rows}
        if first and min(weights.values()) >= 0 and 0 < sum(weights.values()) < inf:
            return cls(view, exchange, first, second, Posterior(weights), exact=True)
        held = [belief for belief in (first, second) if belief]
        lifts = [
            [_lifts(slot, belief.slots.get(slot.name, Estimate()), pool) for belief in held]
            for slot, pool in zip(view.slots, pool_sizes(table), strict=True)
        ]
        rows = StatedFacts(table).after(exchange.heard.claims, 0).posterior()
        rows = rows.update(
            lambda row: prod(by[v] for v, column in zip(row, lifts, strict=True) for by in column)
        )
        return cls(view, exchange, first, second, rows, exact=False)

    def found(self) -> Row | None:
        """The mutual friend, if there is good reason to select one."""
        chances, exchange = self.rows.probabilities, self.exchange
        if exchange.doubtful:
            return None
        positive = [claim for claim in exchange.heard.claims if claim.positive]
        whole = [c for c in positive if len(c.terms) == len(self.view.slots) and c.sure > 0.5]
        plausible = [
            row
            for row, p in chances.items()
            if (p > _PLAUSIBLE or not self.exact) and not exchange.refuses(row)
        ]
        if described := [row for row in plausible if any(claim.fits(row) for claim in whole)]:
            return max(described, key=chances.__getitem__)
        raised, best = exchange.raised, self.rows.best
        if exchange.announced and raised in plausible and all(c.fits(raised) for c in positive):
            return raised
        # It does not insist on a friend while the partner is set on somebody else.
        if exchange.heard.settles and not all(claim.fits(best) for claim in positive):
            return None
        return best if self.exact and chances[best] >= SURE and best in plausible else None

    def last_guess(self) -> Row:
        """The row to select when the turns have run out."""
        believed = [self._row(belief) for belief in (self.first, self.second) if belief]
        rows = [row for row in believed if row in self.rows.probabilities and not self.exact]
        return next((row for row in rows if not self.exchange.refuses(row)), self.rows.best)

    def to_ask(self, rng: Random) -> Row:
        """The row to ask about next."""
        chances, exchange = self.rows.probabilities, self.exchange
        rows = [row for row in chances if not exchange.refuses(row)] or list(chances)
        # Its selection follows its question, so it leaves a selected row only for a likelier one.
        if exchange.selected in rows and self.exact and exchange.selected == self.rows.best:
            return self.rows.best
        # It keeps to the partner's subject, unless that is a long shot and nothing was asked.
        least = 0 if exchange.heard.topics else max(chances[row] for row in rows) / 2
        rows = [row for row in rows if chances[row] >= least and exchange.affirms(row)] or rows
        if not self.exact or (exchange.idle and exchange.text):
            # With no memory of refusals, or none to remember, only chance stops it repeating.
            return rng.choices(rows, [chances[row] + 1e-9 for row in rows])[0]
        gains = [self._gains(column) for column in range(len(self.view.slots))]
        rng.shuffle(rows)
        return max(
            rows,
            key=lambda row: (
                _WIN * chances[row] + sum(g[v] for g, v in zip(gains, row, strict=True))
            ),
        )

    def most_telling(self, row: Row) -> int:
        """The column of `row` whose value is most worth asking about alone."""
        return max(range(len(row)), key=lambda column: self._gains(column)[row[column]])

    def _gains(self, column: int) -> Mapping[str, float]:
        """By value, the information in hearing whether the partner has it."""
        table, name = self.view.table, self.view.slots[column].name
        estimate = self.second.slots.get(name, Estimate()) if self.second else Estimate()
        # A value that is on the partner's mind has been dealt with, and would bring no news.
        shared = {fold(value) for value in (*estimate.probabilities, estimate.value or "")}
        size = len(table.rows)
        anyway = (size - 1) / max(1, size + pool_sizes(table)[column] - 2)
        return {
            value: (fold(value) not in shared)
            * (_entropy(p + (1 - p) * anyway) - (1 - p) * _entropy(anyway))
            for value, p in self.rows.marginal(lambda row: row[column]).probabilities.items()
        }

    def _row(self, belief: Belief) -> Row:
        return tuple(
            slot.find(belief.values.get(slot.name) or "") or "" for slot in self.view.slots
        )


def _lifts(slot: Slot, estimate: Estimate, pool: int) -> dict[str, float]:
    """A weight for each own value of a slot, from any mind's estimate."""
    given = {fold(value): p for value, p in estimate.probabilities.items() if 0 <= p <= 1}
    if not given:
        believed = slot.find(estimate.value or "")
        return {value: _HUNCH if value == believed else 1.0 for value in slot.values}
    rest = max(1e-3, (1 - sum(given.values())) / max(1, pool - len(given)))
    ratios = {value: given.get(fold(value), rest) / rest for value in slot.values}
    return {value: min(_HUNCH, max(1e-3, ratio)) for value, ratio in ratios.items()}


def _entropy(p: float) -> float:
    return -sum(x * log(x) for x in (p, 1 - p) if x > 0)
