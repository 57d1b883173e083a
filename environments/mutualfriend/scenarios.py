"""Scenarios, and the generator that draws them as He et al. (2017) did."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

Row = tuple[str, ...]
Vocabulary = Sequence[tuple[str, Sequence[str]]]
"""Each attribute's name and its distinct values, in column order."""

ROWS = range(5, 13)
ATTRIBUTES = (3, 4)
CONCENTRATIONS = (0.3, 1.0, 3.0)
_DRAWS_PER_ROW = 50


@dataclass(frozen=True, slots=True)
class Scenario:
    """Two tables of friends with exactly one row in common."""

    columns: tuple[str, ...]
    tables: tuple[tuple[Row, ...], ...]

    @property
    def friend(self) -> Row:
        """The row that is in both tables."""
        return next(row for row in self.tables[0] if row in self.tables[1])


def generate(vocabulary: Vocabulary, rng: Random) -> Scenario:
    """A scenario from the official distribution."""
    size = rng.choice(ROWS)
    count = min(rng.choice(ATTRIBUTES), len(vocabulary))
    chosen = [vocabulary[index] for index in sorted(rng.sample(range(len(vocabulary)), count))]
    pools = [rng.sample(values, min(len(values), 2 * size)) for _, values in chosen]
    alphas = [rng.choice(CONCENTRATIONS) for _ in chosen]
    while True:
        # Lopsided weights may not yield enough distinct rows, and are then drawn again.
        sides = [
            [_dirichlet(len(pool), alpha, rng) for pool, alpha in zip(pools, alphas, strict=True)]
            for _ in range(2)
        ]
        # A row that both sides happen to sample follows the product of their weights.
        joint = [[a * b for a, b in zip(*pair, strict=True)] for pair in zip(*sides, strict=True)]
        friend = _row(pools, joint, rng)
        first = _table(friend, size, pools, sides[0], (), rng)
        second = _table(friend, size, pools, sides[1], first, rng)
        if len(first) == len(second) == size:
            return Scenario(tuple(name for name, _ in chosen), (first, second))


def redraw(scenario: Scenario, seat: int, rng: Random) -> Scenario | None:
    """The scenario with another table for `seat`, and so perhaps another mutual friend."""
    kept, old = scenario.tables[1 - seat], scenario.tables[seat]
    pools = [list(dict.fromkeys(column)) for column in zip(*kept, *old, strict=True)]
    weights = [[1.0] * len(pool) for pool in pools]
    table = _table(rng.choice(kept), len(old), pools, weights, kept, rng)
    if len(table) < len(old):
        return None
    return Scenario(scenario.columns, (kept, table) if seat else (table, kept))


def _dirichlet(size: int, alpha: float, rng: Random) -> list[float]:
    """Dirichlet weights, up to a constant factor."""
    return [rng.gammavariate(alpha, 1.0) for _ in range(size)]


def _row(pools: Sequence[Sequence[str]], weights: Sequence[Sequence[float]], rng: Random) -> Row:
    return tuple(rng.choices(pool, w)[0] for pool, w in zip(pools, weights, strict=True))


def _table(
    friend: Row,
    size: int,
    pools: Sequence[Sequence[str]],
    weights: Sequence[Sequence[float]],
    taken: Sequence[Row],
    rng: Random,
) -> tuple[Row, ...]:
    """Up to `size` distinct rows in random order: `friend`, and others that are not `taken`."""
    rows = [friend]
    for _ in range(_DRAWS_PER_ROW * size):
        if len(rows) == size:
            break
        if (row := _row(pools, weights, rng)) not in rows and row not in taken:
            rows.append(row)
    rng.shuffle(rows)
    return tuple(rows)
