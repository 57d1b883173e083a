"""Means and paired differences in which each participant counts as one independent observation."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from statistics import fmean

from ..records.statistics import Difference, difference, interval, simple_sample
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
    """The mean of one value for each participant, with the interval that every report uses."""
    if not values:
        return None
    sample = simple_sample(list(values.values()), scale.value)
    return ConditionMean(sample.value, interval(sample), len(values))


def paired(one: Mapping[str, float], other: Mapping[str, float], scale: Scale) -> Difference | None:
    """`one` minus `other`, for the participants who are in both, by a paired t-test."""
    from scipy.stats import ttest_rel  # It is slow to import, and most pages show no study.

    if not (both := [who for who in one if who in other]):
        return None
    ours, theirs = ([side[who] for who in both] for side in (one, other))
    gaps = [one[who] - other[who] for who in both]
    # The t-test suits neither wins and losses, nor differences that are all the same.
    if scale is Scale.PERCENT or max(gaps) - min(gaps) < 1e-9:
        return difference(simple_sample(ours, scale.value), simple_sample(theirs, scale.value))
    test = ttest_rel(ours, theirs)
    low, high = test.confidence_interval()
    return Difference(fmean(gaps), (float(low), float(high)), float(test.pvalue), len(both))
