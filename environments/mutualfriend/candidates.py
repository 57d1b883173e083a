"""How the planner ranks its own rows, from whatever beliefs it is handed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf, log, prod
from random import Random

from ..beliefs import Belief, Beliefs, Estimate
from ..inference import Posterior
from ..slots import Slot, fold
from ..view import View
from .evidence import Heard, Reading
from .scenarios import Row
from .testimony import Testimony, pool_sizes

SURE = 0.9
"""The probability at which a row is selected without the partner's word for it."""
LIKELY = 0.6
"""The probability at which a row is selected when the partner has just said yes."""
_HUNCH = 2.0
"""The most that a value gains from a belief which is no posterior over rows."""
_WIN = 4.0
"""What asking about the right row is worth, in nats of information."""


@dataclass(frozen=True)
class Candidates:
    """The planner's own rows, weighed by its beliefs and the last utterance."""

    view: View
    reading: Reading
    first: Belief | None
    second: Belief | None
    rows: Posterior[Row]
    exact: bool
    """The mind supplied `rows` itself."""

    @classmethod
    def of(cls, view: View, beliefs: Beliefs, reading: Reading) -> "Candidates":
        table, first, second = view.table, beliefs.first, beliefs.second.get(view.others[0])
        given = beliefs.posteriors.get("rows", {})
        weights = {tuple(row): given.get("|".join(row), 0.0) for row in table.rows}
        if first and min(weights.values()) >= 0 and 0 < sum(weights.values()) < inf:
            return cls(view, reading, first, second, Posterior(weights), exact=True)
        held = [belief for belief in (first, second) if belief]
        lifts = [
            [_lifts(slot, belief.slots.get(slot.name, Estimate()), pool) for belief in held]
            for slot, pool in zip(view.slots, pool_sizes(table), strict=True)
        ]
        rows = Testimony(table, [Heard(0, 0, reading)], 0).posterior()
        rows = rows.update(
            lambda row: prod(by[v] for v, column in zip(row, lifts, strict=True) for by in column)
        )
        return cls(view, reading, first, second, rows, exact=False)

    def found(self) -> Row | None:
        """The mutual friend, if there is good reason to select one."""
        chances, reading = self.rows.probabilities, self.reading
        positive = [claim for claim in reading.claims if claim.positive]
        whole = [claim for claim in positive if len(claim.terms) == len(self.view.slots)]
        described = [row for row in chances if any(claim.fits(row) for claim in whole)]
        if described := [row for row in described if not self.exact or chances[row] > 1 / 3]:
            return max(described, key=chances.__getitem__)
        best = self.rows.best
        # Selecting would end the game while the partner is set on somebody else.
        if reading.settles and not all(claim.fits(best) for claim in positive):
            return None
        agreed = (reading.answer is True or reading.settles) and not reading.claims
        if self.exact:
            return best if chances[best] >= (LIKELY if agreed else SURE) else None
        believed = [self._row(belief) for belief in (self.first, self.second) if belief and agreed]
        return next((row for row in believed if row in chances), None)

    def to_ask(self, rng: Random) -> Row:
        """The row to ask about next."""
        chances = self.rows.probabilities
        # It keeps to the partner's subject unless that has become a long shot.
        topical = [
            row
            for row, p in chances.items()
            if p >= chances[self.rows.best] / 2
            if any(claim.positive and claim.fits(row) for claim in self.reading.claims)
        ]
        rows = topical or list(chances)
        if not self.exact:
            # Nothing here remembers a refused row, so only chance keeps it from recurring.
            return rng.choices(rows, [chances[row] for row in rows])[0]
        gains = [self._gains(column) for column in range(len(self.view.slots))]
        rng.shuffle(rows)
        return max(
            rows,
            key=lambda row: (
                _WIN * chances[row] + sum(g[v] for g, v in zip(gains, row, strict=True))
            ),
        )

    def likeliest(self, column: int) -> Sequence[str]:
        """A column's values, the likeliest first."""
        chances = self.rows.marginal(lambda row: row[column]).probabilities
        return sorted(chances, key=lambda value: -chances[value])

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
