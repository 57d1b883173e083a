"""Means and paired differences in which each participant counts as one independent observation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np
from scipy.special import stdtr, stdtrit

from ..records.statistics import TAIL, Difference, Sample, difference, interval, mean_sample
from ..web.pages import HIGHEST, LOWEST


class Scale(Enum):
    RATING = (LOWEST, HIGHEST)
    PERCENT = (0, 100)
    OPEN = ()


@dataclass(frozen=True)
class ConditionMean:
    value: float
    interval: tuple[float, float] | None
    participants: int


def estimate(values: Mapping[str, float], scale: Scale) -> ConditionMean | None:
    if not values:
        return None
    numbers = list(values.values())
    mean, error = _mean_and_error(numbers)
    if scale is Scale.PERCENT or not error:
        return ConditionMean(mean, interval(_sample(numbers, scale)), len(numbers))
    low, high = _t_interval(mean, error, len(numbers))
    low = max(low, 0.0) if min(numbers) >= 0 else low
    high = min(high, HIGHEST) if scale is Scale.RATING else high
    return ConditionMean(mean, (low, high), len(numbers))


def paired(one: Mapping[str, float], other: Mapping[str, float], scale: Scale) -> Difference | None:
    """`one` minus `other`, for the participants who are in both."""
    if not (both := [who for who in one if who in other]):
        return None
    mean, error = _mean_and_error([one[who] - other[who] for who in both])
    # Student's t suits neither wins and losses, nor values without any spread.
    if scale is Scale.PERCENT or not error:
        ours, theirs = (_sample([side[who] for who in both], scale) for side in (one, other))
        return difference(ours, theirs)
    p = 2 * float(stdtr(len(both) - 1, -abs(mean) / error))
    return Difference(mean, _t_interval(mean, error, len(both)), p, len(both))


def _mean_and_error(numbers: Sequence[float]) -> tuple[float, float]:
    spread = float(np.std(numbers, ddof=1)) if len(set(numbers)) > 1 else 0.0
    return float(np.mean(numbers)), spread / len(numbers) ** 0.5


def _t_interval(mean: float, error: float, count: int) -> tuple[float, float]:
    reach = float(stdtrit(count - 1, 1 - TAIL)) * error
    return mean - reach, mean + reach


def _sample(numbers: Sequence[float], scale: Scale) -> Sample:
    keys, values = np.arange(len(numbers), dtype=np.int64), np.array(numbers, dtype=np.float64)
    sample = mean_sample(keys, values, scale.value, scale is Scale.PERCENT)
    assert sample is not None
    return sample
