"""A pool of imagined scenarios, drawn once from a task's generator, and exact inference over it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import contract
from ...claims import Claim
from ...table import Table
from ...task import Task
from ...world import World
from ..evidence import Heard, likelihood

# No game has this seed. In a large space, the one scenario that fitted would be the real one.
_SEED = "imagined scenarios"
_FIRST_DRAWS = 1500
_MOST_DRAWS = 60_000
_MOST_CHOICES = 700_000
"""The random choices that drawing may take. Unlike a time limit, it is the same on any machine."""
_UNSEEN = 0.001
"""Drawing stops once a further scenario would be new with about this chance."""
_UNSEEN_IF_COMPLETE = 0.01
_DRAWS_OF_EACH = 100
_EVEN = 1.4
"""Counts that vary no more than this times their mean are taken to differ by chance alone."""

Weights = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Imagined:
    """A scenario that might be the real one, with each seat's table and solution."""

    scenario: Any
    tables: tuple[Table, ...]
    solutions: tuple[Mapping[str, str], ...]

    @classmethod
    def of(cls, task: Task[Any], scenario: Any) -> "Imagined":
        tables = tuple(in_order(task.table(scenario, seat)) for seat in range(task.seats))
        return cls(scenario, tables, aimed_solutions(task, scenario))

    @property
    def key(self) -> Hashable:
        return self.tables, tuple(tuple(solution.items()) for solution in self.solutions)


@dataclass(frozen=True, slots=True)
class Fit:
    """The scenarios that fit what a seat knows, each with its weight."""

    worlds: Sequence[tuple[Imagined, float]]
    misfits: tuple[int, ...] = ()
    """The places, among the evidence, of claims that were left out since nothing fits them."""
    sampled: bool = False
    """These are only some of the scenarios that fit."""


def aimed_solutions(task: Task[Any], scenario: Any) -> tuple[Mapping[str, str], ...]:
    """By seat, the answer to aim for.

    The order of equally good answers may hang on what nobody can tell. Seats that have the same
    ones must still settle on the same one.
    """
    answers: list[Sequence[Mapping[str, str]]] = [
        contract.solutions(task.solution(scenario, seat)) or [{}] for seat in range(task.seats)
    ]
    if len(answers[0]) > 1:
        ranked = [sorted(one, key=lambda answer: sorted(answer.items())) for one in answers]
        if all(one == ranked[0] for one in ranked):
            return tuple(one[0] for one in ranked)
    return tuple(one[0] for one in answers)


def in_order(table: Table) -> Table:
    """The table with its rows sorted, since no claim tells of their order."""
    rows = tuple(sorted(map(tuple, table.rows)))
    return table if rows == table.rows else replace(table, rows=rows)


class ScenarioPool:
    """Scenarios with their frequencies. It is `complete` if it holds nearly all that can occur."""

    def __init__(self, task: Task[Any], choices_for_each: float) -> None:
        counts, worlds, unseen = _draw(task, min(_MOST_DRAWS, _MOST_CHOICES / choices_for_each))
        self.complete = unseen <= _UNSEEN_IF_COMPLETE
        self.worlds = list(worlds.values())
        self.prior: Weights = np.array([counts[key] for key in worlds], dtype=float)
        if self.prior.var() < _EVEN * self.prior.mean():
            self.prior[:] = 1.0
        seats = range(task.seats)
        self._tables = [_Index([world.tables[s] for world in self.worlds]) for s in seats]
        self._solutions = [
            _Index([tuple(world.solutions[s].items()) for world in self.worlds]) for s in seats
        ]
        self._likelihoods = lru_cache(maxsize=512)(self._work_out_likelihoods)

    def fit(self, table: Table, seat: int, evidence: Sequence[Heard]) -> Fit:
        """Newer claims count first, so that one which contradicts them is left out."""
        tables = self._tables[seat]
        places = np.flatnonzero(tables.ids == tables.places.get(in_order(table), -1))
        weights, misfits = self.prior[places], []
        for place, heard in reversed(list(enumerate(evidence))):
            updated = weights * self._weigh(heard)[places]
            if updated.any():
                weights = updated
            else:
                misfits.append(place)
        kept = zip(places.tolist(), weights.tolist(), strict=True)
        return Fit([(self.worlds[at], weight) for at, weight in kept if weight], tuple(misfits))

    def solutions_by_table(
        self, seat: int, tables: set[Table], evidence: Sequence[Heard]
    ) -> dict[Table, list[tuple[Mapping[str, str], float]]]:
        """What `seat` would infer with each of these tables: solutions and their weights."""
        index, solutions = self._tables[seat], self._solutions[seat]
        places = np.flatnonzero(np.isin(index.ids, [index.places[table] for table in tables]))
        weights = self.prior[places]
        for heard in evidence:
            weights = weights * np.maximum(self._weigh(heard)[places], 1e-9)
        pairs = index.ids[places] * len(solutions.items) + solutions.ids[places]
        distinct, inverse = np.unique(pairs, return_inverse=True)
        found: dict[Table, list[tuple[Mapping[str, str], float]]] = defaultdict(list)
        for pair, weight in zip(distinct.tolist(), np.bincount(inverse, weights), strict=True):
            table, solution = divmod(pair, len(solutions.items))
            found[index.items[table]].append((dict(solutions.items[solution]), float(weight)))
        return found

    def relevance(self, seat: int, row: Sequence[str]) -> float:
        """How far a row of `seat`'s would move the belief of somebody who knew nothing else."""
        tables, ids = self._tables[seat], self._solutions[seat].ids
        given = np.bincount(
            ids, self.prior * np.take([row in t.rows for t in tables.items], tables.ids)
        )
        if not given.any():
            return 1.0
        return float(
            abs(given / given.sum() - np.bincount(ids, self.prior) / self.prior.sum()).sum()
        )

    def _weigh(self, heard: Heard) -> Weights:
        return self._likelihoods(heard.seat, heard.claim, heard.claim.confidence)

    def _work_out_likelihoods(self, seat: int, claim: Claim, confidence: float) -> Weights:
        """`confidence` is for the cache's key, since claims compare equal without it."""
        tables, solutions = self._tables[seat], self._solutions[seat]
        if claim.kind in ("proposes", "refuses"):
            each = [likelihood(claim, tables.items[0], dict(one)) for one in solutions.items]
            return np.take(each, solutions.ids)
        return np.take([likelihood(claim, table, {}) for table in tables.items], tables.ids)


class _Index:
    """The distinct items of a list, and for each of its places the number of its item."""

    def __init__(self, items: Sequence[Any]) -> None:
        self.places: dict[Any, int] = {}
        self.ids = np.array([self.places.setdefault(item, len(self.places)) for item in items])
        self.items = list(self.places)


def _draw(
    task: Task[Any], most: float
) -> tuple[Counter[Hashable], dict[Hashable, Imagined], float]:
    """Draws until the pool is complete, or until it is plain that it cannot become so."""
    rng, drawn = Random(_SEED), 0
    counts: Counter[Hashable] = Counter()
    worlds: dict[Hashable, Imagined] = {}
    keys: dict[str, Hashable] = {}
    # Elsewhere, scenarios with the same tables and solution cannot be told apart.
    has_depths = isinstance(task, World) or type(task).feedback is not Task.feedback
    while True:
        for _ in range(int(min(_FIRST_DRAWS, max(most, 100)))):
            scenario = task.generate(rng)
            if (key := keys.get(text := repr(scenario))) is None:
                world = Imagined.of(task, scenario)
                key = keys[text] = text if has_depths else hash(world.key)
                worlds.setdefault(key, world)
            counts[key] += 1
            drawn += 1
        # Good and Turing's estimate: the share of draws that were seen only once.
        unseen = sum(count == 1 for count in counts.values()) / drawn
        hopeless = unseen ** (most / drawn) > _UNSEEN_IF_COMPLETE
        weighed = drawn >= min(_DRAWS_OF_EACH * len(counts), most / 3)
        if (unseen <= _UNSEEN and weighed) or hopeless or drawn >= most:
            return counts, worlds, unseen
