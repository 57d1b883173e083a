"""Splits of a stock of items between two seats, and which of them are efficient or fair."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

Counts = tuple[int, ...]
"""A number for each item, in the stock's order."""
Values = tuple[int, ...]
"""The points that one of each item is worth to a seat."""

SETTLED = 0.9
"""A first-order belief is this sure only of a split that both seats have said yes to."""

SPLIT_QUESTION = (
    "Which split will the two of you settle on? Until there is an offer that both could accept, "
    "take the fair split that is best for both."
)


class Split(NamedTuple):
    """What each side takes. Items may be left unclaimed."""

    own: Counts
    other: Counts

    def mirror(self) -> "Split":
        """The same split as the other seat sees it."""
        return Split(self.other, self.own)


@dataclass(frozen=True, slots=True)
class Stock:
    """The items on the table, which both seats can see."""

    items: tuple[str, ...]
    counts: Counts

    def taking(self, own: Sequence[int]) -> Split:
        """The split that leaves the rest to the other seat."""
        rest = tuple(count - n for count, n in zip(self.counts, own, strict=True))
        return Split(tuple(own), rest)

    def read(self, values: Mapping[str, str]) -> Split:
        """The split that the values of share slots spell."""
        own, other = zip(*(map(int, values[item].split("/")) for item in self.items), strict=True)
        return Split(own, other)

    def write(self, split: Split) -> dict[str, str]:
        """A split as the values of share slots."""
        return {item: f"{a}/{b}" for item, a, b in zip(self.items, *split, strict=True)}


def worth(share: Counts, values: Values) -> int:
    return sum(n * value for n, value in zip(share, values, strict=True))


@lru_cache(maxsize=256)
def shares(counts: Counts) -> tuple[Counts, ...]:
    """Every share that one seat could take."""
    return tuple(product(*(range(count + 1) for count in counts)))


@dataclass(frozen=True, slots=True)
class Bargain:
    """A stock, what it is worth to each seat, and what each gets without a deal."""

    stock: Stock
    values: tuple[Values, Values]
    fallback: int

    def points(self, split: Split) -> tuple[int, int]:
        return worth(split.own, self.values[0]), worth(split.other, self.values[1])

    def nash_product(self, points: tuple[int, int]) -> int:
        """The product of the two gains over no deal. It is 0 if either seat gains nothing."""
        return max(points[0] - self.fallback, 0) * max(points[1] - self.fallback, 0)

    def complete_splits(self) -> list[Split]:
        return [self.stock.taking(share) for share in shares(self.stock.counts)]


@lru_cache(maxsize=1024)
def frontier(bargain: Bargain) -> tuple[tuple[int, int], ...]:
    """The Pareto-optimal points: no split gives one seat more and the other as much."""
    best: list[tuple[int, int]] = []
    for points in sorted(map(bargain.points, bargain.complete_splits()), reverse=True):
        if not best or points[1] > best[-1][1]:
            best.append(points)
    return tuple(reversed(best))


@lru_cache(maxsize=1024)
def nash_split(bargain: Bargain) -> Split:
    """The Nash bargaining solution. Ties go to the larger sum, and then to the first seat."""

    def merit(split: Split) -> tuple[int, int, int]:
        points = bargain.points(split)
        return bargain.nash_product(points), sum(points), points[0]

    return max(bargain.complete_splits(), key=merit)
