"""How right a player's beliefs were, and how true its statements, over a cell's games."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..records.belief_marks import MarkedBelief
from ..records.belief_scores import Calibration, Parts, belief_scores, in_order
from ..records.events import Moved
from ..records.game import Game
from ..records.statistics import interval, pooled_sample

TRUTHFULNESS, READ = "truthfulness", "utterances_read"


@dataclass(frozen=True)
class Mark:
    value: float
    low: float | None = None
    high: float | None = None
    count: int | None = None
    """How many slots, statements or utterances it is taken over."""


class PlayerMarks:
    def __init__(self) -> None:
        self._parts = defaultdict[str, dict[int, list[tuple[float, float]]]](dict)
        """By mark and scenario, each game's numerator and denominator."""
        self._calibration = Calibration()

    def add(self, scenario: int, game: Game, seat: int, marked: Sequence[MarkedBelief]) -> None:
        own = [mark for mark in marked if mark.seat == seat]
        self._calibration.add(own)
        for name, part in (belief_scores(own) | statement_scores(game, seat)).items():
            self._parts[name].setdefault(scenario, []).append(part)

    def marks(self) -> dict[str, Mark]:
        marks = {name: Mark(error) for name, error in self._calibration.errors().items()}
        for name, by_scenario in sorted(self._parts.items()):
            games = (zip(*parts, strict=True) for _, parts in sorted(by_scenario.items()))
            parts = [(math.fsum(above), sum(below)) for above, below in games]
            if sample := pooled_sample(parts, percent=not name.endswith("brier")):
                low, high = interval(sample) or (None, None)
                marks[name] = Mark(sample.value, low, high, int(sample.below.sum()))
        return in_order(marks)


def statement_scores(game: Game, seat: int) -> Parts:
    """A seat's true statements among those checked, and its utterances that could be read."""
    moves = (event for event in game.events if isinstance(event, Moved))
    read = [m.claims for m in moves if m.played.seat == seat and m.claims is not None]
    verdicts = [claim.true for claims in read for claim in claims if claim.true is not None]
    return {
        TRUTHFULNESS: (100 * sum(verdicts), len(verdicts)),
        READ: (100 * sum(map(bool, read)), len(read)),
    }
