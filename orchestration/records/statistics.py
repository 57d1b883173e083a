"""The one method behind every interval and test. Scenarios, not games, count as independent.

The scenarios get random weights from a flat Dirichlet distribution. So does one extra, imagined
scenario: the worst possible for the lower limit, and the best possible for the upper. That keeps
a sample which happens to hold no failure from looking certain. We approximate the weighted mean
by the beta distribution with the same moments, which for wins and losses gives exactly the
Clopper-Pearson interval. `benchmarks/interval_coverage.py` measures how often the limits hold.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import betainc, stdtr, stdtrit

Numbers = NDArray[np.float64]
Keys = NDArray[np.int64]
TAIL = 0.025


@dataclass(frozen=True)
class Sample:
    """One figure's raw material: `above.sum() / below.sum()`, with an entry for each scenario."""

    scenarios: Keys
    above: Numbers
    below: Numbers
    games: Numbers
    worst: tuple[float, float]
    """What a game would add above and below the line, to pull the figure down the most."""
    best: tuple[float, float]
    bounded: bool
    """No game can lie outside `worst` and `best`. Otherwise they are only the furthest known."""

    @property
    def value(self) -> float:
        return float(self.above.sum() / self.below.sum())


@dataclass(frozen=True)
class Difference:
    value: float
    interval: tuple[float, float] | None
    p: float | None
    scenarios: int


def mean_sample(
    scenarios: Keys, values: Numbers, possible: Sequence[float] = (), percent: bool = False
) -> Sample | None:
    """From a value for each game, NaN where it has none. `possible` values need not have come."""
    counted = ~np.isnan(values)
    if not counted.any():
        return None
    known = [values[counted].min(), values[counted].max(), *possible, *((0, 100) * percent)]
    low, high = float(min(known)), float(max(known))
    keys, places = np.unique(scenarios[counted], return_inverse=True)
    games = np.bincount(places).astype(float)
    sums = np.bincount(places, values[counted]).astype(float)
    return Sample(
        keys, sums, games, games, (low, 1), (high, 1), (low, high) == (0, 100) and percent
    )


def simple_sample(values: Sequence[float], bounds: Sequence[float] = ()) -> Sample:
    """From one value for each independent unit, such as a participant, within known `bounds`."""
    sample = mean_sample(np.arange(len(values)), np.array(values, float), bounds)
    assert sample is not None
    return replace(sample, bounded=bool(bounds))


def pooled_sample(parts: Sequence[tuple[float, float]], percent: bool) -> Sample | None:
    """From a numerator and a denominator for each independent unit, which are summed apart."""
    above, below = np.array(parts, float).reshape(-1, 2).T
    if not below.any():
        return None
    keys = np.flatnonzero(np.abs(above) + np.abs(below))
    ratios = above[below != 0] / below[below != 0]
    low, high = float(min(ratios.min(), 0)), float(max(ratios.max(), 100 * percent))
    return Sample(keys, above[keys], below[keys], below[keys], (low, 1), (high, 1), percent)


def ratio_sample(above: Sample | None, below: Sample | None) -> Sample | None:
    """Of two means over the same games, the first never negative and the second positive."""
    if not above or not below or above.worst[0] < 0 or below.worst[0] < 0 or not below.above.any():
        return None
    if not (
        np.array_equal(above.scenarios, below.scenarios)
        and np.array_equal(above.games, below.games)
    ):
        return None
    # A game of no turns must not make the best imaginable ratio infinite.
    least = below.worst[0] or float((below.above / below.games)[below.above > 0].min())
    worst, best = (above.worst[0], below.best[0]), (above.best[0], least)
    return Sample(above.scenarios, above.above, below.above, above.games, worst, best, False)


def interval(sample: Sample) -> tuple[float, float] | None:
    """The 95% interval, or None where the games say nothing about their own spread."""
    low, high = sample.worst[0] / sample.worst[1], sample.best[0] / sample.best[1]
    if low == high or (len(sample.scenarios) < 2 and not sample.bounded):
        return None
    size, value = float(sample.games.mean()), sample.value

    def chance(limit: float, game: tuple[float, float], sign: int) -> float:
        imagined = size * (game[0] - limit * game[1])
        return _chance_below_zero(sign * np.append(sample.above - limit * sample.below, imagined))

    limits = (
        _limit(lambda limit: chance(limit, sample.worst, 1), low, value),
        _limit(lambda limit: chance(limit, sample.best, -1), high, value),
    )
    if sample.bounded:
        return limits
    lower, upper = _widened(limits, value + _influences(sample.above, sample.below))
    return max(lower, 0.0) if low >= 0 else lower, upper


def difference(one: Sample, other: Sample) -> Difference | None:
    """`one` minus `other`, on the scenarios that count towards both."""
    shared, ours, theirs = np.intersect1d(one.scenarios, other.scenarios, return_indices=True)
    sides = []
    for sample, places in ((one, ours), (other, theirs)):
        # Each scenario counts once, however often either side played it.
        above, below = (
            part[places] / sample.games[places] for part in (sample.above, sample.below)
        )
        if not below.any():
            return None
        value = above.sum() / below.sum()
        extremes = [value + (a - value * b) / below.mean() for a, b in (sample.worst, sample.best)]
        sides.append((value + _influences(above, below), extremes))
    (first, first_ends), (second, second_ends) = sides
    gaps, value = first - second, float((first - second).mean())
    low = float(min(first_ends[0] - second_ends[1], gaps.min()))
    high = float(max(first_ends[1] - second_ends[0], gaps.max()))
    bounded = one.bounded and other.bounded
    if math.isclose(low, high, abs_tol=1e-9) or (len(shared) < 2 and not bounded):
        return Difference(value, None, None, len(shared))

    def chance(limit: float, sign: int) -> float:
        return _chance_below_zero(sign * (np.append(gaps, low if sign > 0 else high) - limit))

    limits = (
        _limit(lambda limit: chance(limit, 1), low, value),
        _limit(lambda limit: chance(limit, -1), high, value),
    )
    tail = chance(0, 1 if value > 0 else -1)
    if not bounded:
        limits = _widened(limits, gaps)
        # With no known range, a few scenarios cannot tell more than that their signs agree.
        tail = max(tail, 0.5 ** len(gaps))
        if error := _standard_error(gaps):
            tail = max(tail, float(stdtr(len(gaps) - 1, -abs(value) / error)))
    return Difference(value, limits, min(2 * tail, 1.0), len(shared))


def holm(ps: Sequence[float]) -> list[float]:
    """Adjusted p-values. The chance that any true null gets one under a level is at most that."""
    order = np.argsort(ps)
    adjusted = np.empty(len(ps))
    adjusted[order] = np.maximum.accumulate(np.asarray(ps)[order] * np.arange(len(ps), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]


def _chance_below_zero(points: Numbers) -> float:
    """The chance that the points' mean under flat Dirichlet weights is not positive."""
    low, high = points.min(), points.max()
    if low >= 0 or high <= 0:
        return float(high <= 0)
    scaled = (points - low) / (high - low)
    mean = scaled.mean()
    size = mean * (1 - mean) * (len(points) + 1) / scaled.var() - 1
    return float(betainc(mean * size, (1 - mean) * size, -low / (high - low)))


def _limit(chance: Callable[[float], float], end: float, value: float) -> float:
    """Where `chance` reaches the tail, between the figure's `value` and the `end` of its range."""
    if chance(end) >= TAIL:
        return end
    if chance(value) <= TAIL:
        return value
    return float(brentq(lambda limit: chance(limit) - TAIL, end, value, xtol=1e-9))


def _influences(above: Numbers, below: Numbers) -> Numbers:
    """How far each scenario pulls the ratio of two sums, on the scale of a mean."""
    pulls: Numbers = (above - above.sum() / below.sum() * below) / below.mean()
    return pulls


def _widened(limits: tuple[float, float], values: Numbers) -> tuple[float, float]:
    """With few games, the range seen understates the true one, and Student's t is the wider."""
    reach = float(stdtrit(len(values) - 1, 1 - TAIL)) * _standard_error(values)
    mean = float(values.mean())
    return min(limits[0], mean - reach), max(limits[1], mean + reach)


def _standard_error(values: Numbers) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))
