"""Adding marked beliefs up into accuracy and calibration."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeVar

from .belief_marks import MarkedBelief
from .current_beliefs import same

Parts = dict[str, tuple[float, float]]
"""By the name of a mark, a numerator and a denominator, which are summed apart over dialogues."""

_KINDS = ("accuracy", "false_belief", "true_belief", "brier", "calibration_error")
MARKS = tuple(f"{order}_{kind}" for order in ("first", "second") for kind in _KINDS)
T = TypeVar("T")
_BINS = 10
_UNITS = 10**9  # Sums of whole numbers do not depend on the order of the games.


def belief_scores(marks: Iterable[MarkedBelief]) -> Parts:
    """One dialogue's part of each mark that its beliefs allow. Accuracies are in percent."""
    parts: Parts = {}

    def add(name: str, value: float) -> None:
        above, below = parts.get(name, (0, 0))
        parts[name] = above + value, below + 1

    for mark in marks:
        if mark.correct is not None:
            add(f"{mark.order}_accuracy", 100 * mark.correct)
        if chances := _chances(mark):
            right = min(sum(chance for chance, is_right in chances if is_right), 1)
            wrong = sum(chance**2 for chance, is_right in chances if not is_right)
            add(f"{mark.order}_brier", (1 - right) ** 2 + wrong)
        if mark.seen is not None:
            kind = "false" if mark.false_belief else "true"
            add(f"{mark.order}_{kind}_belief", 100 * same(mark.estimate.value, mark.seen))
    return parts


def in_order(marks: Mapping[str, T]) -> dict[str, T]:
    """The marks that every task gets, and then any others."""
    return {name: marks[name] for name in (*MARKS, *marks) if name in marks}


class Calibration:
    """The expected calibration error of each order, from 0 to 1.

    Beliefs go into ten bins by the probability of their likeliest value. The error is the mean gap
    between that probability and the share of the bin in which that value was right.
    """

    def __init__(self) -> None:
        self._gaps: Counter[tuple[str, int]] = Counter()
        self._counts: Counter[str] = Counter()

    def add(self, marks: Iterable[MarkedBelief]) -> None:
        for mark in marks:
            if chances := _chances(mark):
                chance, is_right = max(chances, key=lambda pair: pair[0])
                place = mark.order, min(int(chance * _BINS), _BINS - 1)
                self._gaps[place] += round(_UNITS * (chance - is_right))
                self._counts[mark.order] += 1

    def errors(self) -> dict[str, float]:
        gaps: Counter[str] = Counter()
        for (order, _), gap in self._gaps.items():
            gaps[order] += abs(gap)
        return {f"{o}_calibration_error": gaps[o] / (_UNITS * n) for o, n in self._counts.items()}


def _chances(mark: MarkedBelief) -> list[tuple[float, bool]]:
    """Each value's probability and whether it is right, if there is a right value."""
    if not any(mark.right):
        return []
    return [
        (chance, any(same(value, right) for right in mark.right))
        for value, chance in mark.estimate.probabilities.items()
        if 0 <= chance <= 1
    ]
