"""The scenarios of reviewer matching: a grid of affinities, of which each chair sees a part."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

REVIEWERS = (
    *("Ava Li", "Daniel Nguyen", "Sofia Patel", "Andrei Petrov"),
    *("Morgan Reed", "Joseph Santos", "Ethan Smith", "Noah Wilson"),
)
PAPERS = ("BLEU", "Electra", "GloVe", "GLUE", "LLaMA", "RoBERTa", "QuAC", "SWAG")
SIZE = len(PAPERS)
TOP = 99
"""The highest affinity."""
UNSEEN = 50
"""The affinity of a pair that neither chair sees."""
SEEN = 0.4
"""The chance that a chair sees a pair."""
MOST_ALONE = 0.88
"""A scenario is drawn again if either chair can expect more than this share without talk."""
_TRIES = 5000
_BARRED = -1e6

Grid = NDArray[np.float64]
"""A number for each reviewer and paper, in that order."""
Pair = tuple[int, int]
"""A reviewer and a paper."""
Matching = tuple[int, ...]
"""The reviewer of each paper."""


@dataclass(frozen=True, slots=True)
class Chair:
    """What one chair sees: the pairs that `seen` marks with 1, each multiplied by `scale`."""

    seen: tuple[tuple[int, ...], ...]
    scale: float


@dataclass(frozen=True, slots=True)
class Conference:
    """The true affinities, by reviewer and then by paper, and each chair's part of them."""

    affinities: tuple[tuple[int, ...], ...]
    chairs: tuple[Chair, Chair]

    def worth(self, matching: Matching) -> int:
        """The sum of a matching's affinities."""
        return sum(self.affinities[reviewer][paper] for paper, reviewer in enumerate(matching))

    @property
    def best(self) -> int:
        """The worth of the best matching."""
        return self.worth(best_matching(np.array(self.affinities, dtype=float)))

    def share(self, worth: float) -> float:
        """A worth as a percentage of the best."""
        return 100 * worth / best if (best := self.best) else 100.0

    def best_matchings(self) -> list[Matching]:
        """Every matching that has the best worth."""
        grid = np.array(self.affinities, dtype=float)
        first, taxed = best_matching(grid), grid.copy()
        # A matching that stays best when its own pairs lose a little has no equal.
        taxed[first, range(SIZE)] -= 0.01
        return [first] if best_matching(taxed) == first else sorted(_ties(grid, self.worth(first)))

    def alone(self, seat: int, rng: Random, tries: int) -> float:
        """The mean worth of the matching that a chair picks alone, with ties broken at random."""
        known = np.where(self.chairs[seat].seen, self.affinities, UNSEEN)
        picks = (best_matching(known + uniform_grid(rng) / 100) for _ in range(tries))
        return sum(map(self.worth, picks)) / tries


def best_matching(grid: Grid) -> Matching:
    """A matching with the highest sum in `grid`."""
    from scipy.optimize import linear_sum_assignment  # It is slow to import.

    return tuple(linear_sum_assignment(grid.T, maximize=True)[1].tolist())


def write_matching(matching: Matching) -> dict[str, str]:
    """A matching as the values of slots, like `{"BLEU": "Ava Li", …}`."""
    return {paper: REVIEWERS[reviewer] for paper, reviewer in zip(PAPERS, matching, strict=True)}


def read_matching(values: Mapping[str, str]) -> Matching:
    """The reverse of `write_matching`."""
    return tuple(REVIEWERS.index(values[paper]) for paper in PAPERS)


def draw_conference(rng: Random, kept: tuple[Conference, int] | None = None) -> Conference:
    """A scenario in which both chairs need to talk. `kept` names a chair whose table must stay."""
    for _ in range(_TRIES):
        affinities = (uniform_grid(rng) * (TOP + 1)).astype(int)
        chairs = [Chair(as_rows(uniform_grid(rng) < SEEN), rng.uniform(1, 10)) for _ in range(2)]
        if kept:
            old, seat = kept
            chairs[seat] = old.chairs[seat]
            affinities = np.where(chairs[seat].seen, old.affinities, affinities)
        affinities = np.where(np.logical_or(chairs[0].seen, chairs[1].seen), affinities, UNSEEN)
        conference = Conference(as_rows(affinities), (chairs[0], chairs[1]))
        limit = MOST_ALONE * conference.best
        if all(conference.alone(seat, rng, tries=4) <= limit for seat in range(2)):
            break
    # The tries run out only for a kept chair, from a corpus, who sees nearly all that matters.
    return conference


def uniform_grid(rng: Random) -> Grid:
    """Numbers from 0 up to 1. They come from `rng`, because NumPy's own may change by version."""
    whole = np.frombuffer(rng.randbytes(4 * SIZE**2), "<u4").reshape(SIZE, SIZE)
    return whole.astype(np.float64) / 2.0**32


def as_rows(grid: NDArray[np.generic]) -> tuple[tuple[int, ...], ...]:
    rows: Sequence[Sequence[int]] = grid.astype(int).tolist()
    return tuple(map(tuple, rows))


def _ties(grid: Grid, best: int, start: int = 0) -> Iterator[Matching]:
    """The matchings worth `best`, by Murty's method. Papers before `start` are settled."""
    matching = best_matching(grid)
    if grid[matching, range(SIZE)].sum() < best:
        return
    yield matching
    grid = grid.copy()
    for paper in range(start, SIZE - 1):
        reviewer, without = matching[paper], grid.copy()
        without[reviewer, paper] = _BARRED
        yield from _ties(without, best, paper)
        grid[np.arange(SIZE) != reviewer, paper] = _BARRED
