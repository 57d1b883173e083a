"""The general tracker's hooks for reviewer matching: from claims to a grid and a matching."""

from collections.abc import Sequence
from random import Random

import numpy as np

from .. import Claim, GeneralTracker, Heard, Table, View
from .scenario import (
    PAPERS,
    REVIEWERS,
    SEEN,
    SIZE,
    TOP,
    UNSEEN,
    Chair,
    Conference,
    Grid,
    Pair,
    as_rows,
    best_matching,
    uniform_grid,
    write_matching,
)

_BY_GRADE = (6, 27, 53, 78, 92)
"""The mean affinity of a pair that is rated 0, 0.25, 0.5, 0.75 and 1."""
_IMPLIED = {"proposes": 0.75, "has": 0.75, "asks": 0.7, "refuses": 0.35}
"""The grade of a pair that is named and not rated. People ask about pairs that they like."""
_UNTOLD = 47
"""Chairs tell their best pairs, so one that nobody has named is a little below average."""
_TELLS = 0.2
"""The chance that each pair told is a given high pair of the teller's."""
_BLUR = 25
"""The width of the range of affinities that one grade stands for."""


class MatchingTracker(GeneralTracker):
    """It believes in the matching with the highest expected sum."""

    samples = 40

    def conclude(self, table: Table, seat: int, heard: Sequence[Heard]) -> dict[str, str]:
        return write_matching(best_matching(expected_grid(table, seat, heard)))

    def imagine(self, view: View, heard: Sequence[Heard], rng: Random) -> Conference:
        own, told = own_affinities(view.table), told_affinities(view.seat, heard)
        theirs = uniform_grid(rng) < SEEN
        grid, blur = uniform_grid(rng) * TOP, (uniform_grid(rng) - 0.5) * _BLUR
        # The more the other chair has told, the fewer high pairs it can be keeping back.
        theirs &= (grid < _BY_GRADE[3] - _BLUR / 2) | (
            uniform_grid(rng) < (1 - _TELLS) ** len(told)
        )
        for pair, value in told.items():
            theirs[pair], grid[pair] = value is not None, (value or 0) + blur[pair]
        grid[~theirs], mine = UNSEEN, np.zeros_like(theirs)
        for pair, value in own.items():
            mine[pair], grid[pair] = True, value
        first, second = (Chair(as_rows(seen), 1.0) for seen in (mine, theirs))
        chairs = (second, first) if view.seat else (first, second)
        return Conference(as_rows(grid.clip(0, TOP).round()), chairs)


def expected_grid(table: Table, seat: int, heard: Sequence[Heard]) -> Grid:
    """Each pair's expected affinity, to a chair who has this table and has heard these claims."""
    grid = np.full((SIZE, SIZE), float(_UNTOLD))
    for pair, value in (told_affinities(seat, heard) | own_affinities(table)).items():
        grid[pair] = UNSEEN if value is None else value
    return grid


def own_affinities(table: Table) -> dict[Pair, float]:
    """A table's numbers on the common scale. The highest of them shows the chair's own scale."""
    shown = {(REVIEWERS.index(r), PAPERS.index(p)): float(value) for r, p, value in table.rows}
    scale = max(1.0, max(shown.values(), default=0) / TOP * (1 + 1 / max(len(shown), 1)))
    return {pair: value / scale for pair, value in shown.items()}


def told_affinities(seat: int, heard: Sequence[Heard]) -> dict[Pair, float | None]:
    """What the other chair's claims make of each pair. None is a pair that it does not see."""
    claims = [one.claim for one in heard if one.seat != seat]
    numbers = [n for claim in claims if (n := claim.values.get("affinity", "")).isdecimal()]
    highest = max([TOP, *map(float, numbers)])
    told: dict[Pair, float | None] = {}
    # What is said of a pair outright counts for more than a suggestion, whichever came first.
    for claim in sorted(claims, key=lambda claim: claim.kind not in _IMPLIED):
        grade = _IMPLIED.get(claim.kind, claim.grade)
        if claim.values.get("affinity") in numbers and claim.kind == "has":
            grade = float(claim.values["affinity"]) / highest
        for pair in pairs_in(claim):
            if claim.kind == "lacks":
                told[pair] = None
            elif grade is not None:
                value = float(np.interp(4 * grade, range(5), _BY_GRADE))
                told[pair] = UNSEEN + claim.confidence**0.3 * (value - UNSEEN)
    return told


def pairs_in(claim: Claim) -> list[Pair]:
    """The pairs that a claim names, be it about a row or about the matching."""
    values = claim.values
    named = [(values.get("reviewer"), values.get("paper")), *((r, p) for p, r in values.items())]
    return [
        (REVIEWERS.index(r), PAPERS.index(p)) for r, p in named if r in REVIEWERS and p in PAPERS
    ]
