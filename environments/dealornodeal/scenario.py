"""Deal or No Deal's scenarios: a pool of items, and what each is worth to each seat."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from random import Random

from ..bargaining.task.splits import Bargain, Counts, Stock, Values, worth

ITEMS = ("books", "hats", "balls")
TOTAL = 10
_COUNTS = tuple(counts for counts in product(range(1, 5), repeat=3) if 5 <= sum(counts) <= 7)


@dataclass(frozen=True, slots=True)
class Pool:
    """A scenario."""

    counts: tuple[int, ...]
    values: tuple[tuple[int, ...], tuple[int, ...]]
    """For each seat, the points for one of each item."""

    @property
    def bargain(self) -> Bargain:
        return Bargain(Stock(ITEMS, self.counts), self.values, fallback=0)


@lru_cache(maxsize=256)
def valuations(counts: Counts) -> tuple[Values, ...]:
    """Every way to make the whole pool worth 10 points."""
    ranges = (range(TOTAL // count + 1) for count in counts)
    return tuple(values for values in product(*ranges) if worth(counts, values) == TOTAL)


def compatible(own: Values, other: Values) -> bool:
    """The paper's conditions: every item matters to someone, and some item matters to both."""
    pairs = list(zip(own, other, strict=True))
    return all(a or b for a, b in pairs) and any(a and b for a, b in pairs)


def draw_pool(rng: Random) -> Pool:
    counts = rng.choice(_COUNTS)
    pairs = [pair for pair in product(valuations(counts), repeat=2) if compatible(*pair)]
    first, second = rng.choice(pairs)
    return Pool(counts, (first, second))


def draw_values(rng: Random, counts: Counts, partner: Values) -> Values:
    fitting = [values for values in valuations(counts) if compatible(values, partner)]
    return rng.choice(fitting or valuations(counts))
