"""Imagining scenarios of a task that has too many to list, by steering its generator.

A scenario is a function of the random choices that `generate` makes. The search changes one choice
at a time, until the scenario fits the seat's table and what it has heard. It then wanders among the
scenarios that fit. Whatever it finds came out of `generate`, and so is a valid scenario.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nsmallest
from itertools import cycle, groupby
from math import exp, sqrt
from operator import eq
from random import Random
from typing import Any

from ...claims import Claim
from ...table import Table
from ...task import Task
from ..evidence import Heard, is_certain, likelihood
from .pool import Fit, Imagined, in_order

_STARTS, _RESTARTS = 300, 12
_STEPS_FOR_EACH_CHOICE = 40
"""How long a search may go without progress."""
_MOST_CHOICES = 40
_STEPS_TO_SAMPLE = 140
_THEIR_TABLES, _STEPS_FOR_ANOTHER_SEAT = 3, 36
_TRIES_OF_A_CHOICE = 5
_TEMPERATURES = 0.09, 0.02
"""Restarts take these in turn. The colder one holds on to small gains, as in spelling a code."""
_MOST_WORK = 2_000_000
"""The choices made and rows compared in one search. Unlike time, it is the same on any machine."""
_FINEST_STEP = 1e-9
_DIGIT, _LETTER = re.compile(r"\d"), re.compile(r"[^\W\d]")

Evidence = tuple[tuple[int, Claim, float], ...]
"""Each claim's speaker, the claim, and its confidence."""


class _Scripted(Random):
    """Makes the given choices, each a number from 0 to 1, and then free ones."""

    def __init__(self, free: Random) -> None:
        super().__init__(0)
        self._free = free
        self.choices_made: list[float] = []
        self.used = 0
        self.runs_left = float("inf")
        self.gauss_next: float | None = None

    def random(self) -> float:
        self.used += 1
        if self.used > len(self.choices_made):
            self.choices_made.append(self._free.random())
        return self.choices_made[self.used - 1]

    def getrandbits(self, k: int) -> int:
        return int(self.random() * 2**53) << k >> 53

    def _randbelow(self, n: int) -> int:
        """`Random` draws every whole number through this. Here each takes exactly one choice."""
        return int(self.random() * n)


@dataclass(frozen=True, slots=True)
class _Point:
    choices: tuple[float, ...]
    world: Imagined


class ScenarioSearch:
    def __init__(self, task: Task[Any]) -> None:
        self._task = task
        script = _Scripted(Random("where searches start"))
        drawn = [self._point((), script) for _ in range(_STARTS)]
        self.choices_for_each = max(1, sum(len(one.choices) for one in drawn) / _STARTS)
        # A generator that draws until it is content leaves dead choices in the longer lists.
        self._starts = nsmallest(_STARTS // 2, drawn, lambda one: len(one.choices))
        self._rows = max(len(table.rows) for one in drawn for table in one.world.tables)
        self._found = lru_cache(maxsize=256)(self._find)

    def fit(self, table: Table, seat: int, evidence: Sequence[Heard]) -> Fit:
        points, misfits = self._points(table, seat, evidence)
        return Fit([(point.world, 1.0) for point in points], misfits, sampled=True)

    def can_find(self, world: Imagined, seat: int) -> bool:
        """Whether it would find a scenario for `seat` once the others had told all their rows."""
        told = [
            Heard(other, other, Claim("has", dict(zip(table.columns, row, strict=True))))
            for other, table in enumerate(world.tables)
            for row in table.rows
            if other != seat
        ]
        fit = self.fit(world.tables[seat], seat, told)
        return bool(fit.worlds) and not fit.misfits

    def fits_of(
        self, other: int, table: Table, seat: int, evidence: Sequence[Heard], its: Sequence[Heard]
    ) -> Iterator[list[Imagined]]:
        """In a few scenarios that fit this seat, those that would fit `other`, who heard `its`."""
        points, _ = self._points(table, seat, evidence)
        for point in points[:: max(1, len(points) // _THEIR_TABLES)][:_THEIR_TABLES]:
            goal = _Goal(point.world.tables[other], other, _plain(its))
            yield [one.world for one in self._wander(point, goal, _STEPS_FOR_ANOTHER_SEAT)]

    def _points(
        self, table: Table, seat: int, evidence: Sequence[Heard]
    ) -> tuple[list[_Point], tuple[int, ...]]:
        """Each utterance's search starts from the last one's result, which the cache holds."""
        plain, table = _plain(evidence), in_order(table)
        points, misfits = self._found(_Goal(table, seat, ()), None), tuple[int, ...]()
        for _, group in groupby(range(len(plain)), lambda at: evidence[at].move) if points else ():
            new = list(group)
            # If nothing fits, the speaker may be putting right what it said before.
            older = [at for at in range(new[0]) if plain[at][0] == plain[new[0]][0]]
            corrected = [at for at in older if _overlap(plain[at][1], plain[new[0] : new[-1] + 1])]
            for left_out in [], corrected:
                kept = [at for at in range(new[-1] + 1) if at not in (*misfits, *left_out)]
                goal = _Goal(table, seat, tuple(plain[at] for at in kept))
                if found := self._found(goal, points[-1].choices):
                    points, misfits = found, (*misfits, *left_out)
                    break
            else:
                misfits = (*misfits, *new)
        return points, misfits

    def _find(self, goal: "_Goal", start: tuple[float, ...] | None) -> list[_Point]:
        """Simulated annealing, begun afresh from the nearest known scenarios when it is stuck."""
        rng = Random(repr((goal.table, goal.seat, len(goal.evidence))))
        script, rows = _Scripted(rng), len(goal.table.rows) + len(goal.evidence)
        script.runs_left = _MOST_WORK / (self.choices_for_each + rows * self._rows)

        def starts() -> Iterator[_Point]:
            if start is not None:
                yield self._point(start, script)
            yield from nsmallest(_RESTARTS, self._starts, lambda one: goal.distance(one.world))

        for point, temperature in zip(starts(), cycle(_TEMPERATURES)):
            if goal.has_numbers():
                point = self._closer(point, goal, script)
            distance = least = goal.distance(point.world)
            patience = left = _STEPS_FOR_EACH_CHOICE * min(len(point.choices), _MOST_CHOICES)
            while distance and left and script.runs_left > 0:
                nearby = self._nearby(point, rng.randrange(len(point.choices)), script, rng)
                change = (new := goal.distance(nearby.world)) - distance
                if change <= 0 or rng.random() < exp(-change / temperature):
                    point, distance = nearby, new
                least, left = (distance, patience) if distance < least - 0.01 else (least, left - 1)
            if not distance:
                return self._wander(point, goal, _STEPS_TO_SAMPLE)
        return []

    def _closer(self, point: _Point, goal: "_Goal", script: _Scripted) -> _Point:
        """Homes in on numbers, which chance would seldom hit, by ever smaller steps of a choice."""
        distance = goal.distance(point.world)
        for at in range(len(point.choices)):
            step = 0.25
            while distance and step > _FINEST_STEP and point.choices[at:] and script.runs_left > 0:
                before, (own, *after) = point.choices[:at], point.choices[at:]
                tries = [min(max(own + by, 0.0), 1 - _FINEST_STEP) for by in (step, -step)]
                near = [self._point((*before, one, *after), script, point.world) for one in tries]
                distances = [goal.distance(one.world) for one in near]
                if min(distances) < distance:
                    distance = min(distances)
                    point = near[distances.index(distance)]
                elif max(distances) == distance:
                    break
                else:
                    step /= 2
        return point

    def _wander(self, point: _Point, goal: "_Goal", steps: int) -> list[_Point]:
        """Metropolis steps among the scenarios that fit, weighed by the uncertain claims.

        A choice that the evidence pins down is soon left alone, which saves most of the work.
        """
        rng, visited = Random(hash(point.choices)), [point]
        script = _Scripted(rng)
        weight, distance = goal.weight(point.world), goal.distance(point.world)
        tries = dict.fromkeys(range(len(point.choices)), _TRIES_OF_A_CHOICE)
        while tries and len(visited) <= steps:
            at = rng.choice(list(tries))
            nearby = self._nearby(point, at % len(point.choices), script, rng)
            moved = nearby.world is not point.world
            if not moved or goal.distance(nearby.world, distance) <= distance:
                tries[at] = steps if moved else tries[at]
                new = goal.weight(nearby.world)
                if new >= weight or rng.random() * weight < new:
                    point, weight = nearby, new
            tries[at] -= 1
            if not tries[at]:
                del tries[at]
            visited.append(point)
        return visited[len(visited) // 4 :]

    def _nearby(self, point: _Point, at: int, script: _Scripted, rng: Random) -> _Point:
        choices, kind = list(point.choices), rng.random()
        if kind < 0.1:
            other = rng.randrange(len(choices))
            choices[at], choices[other] = choices[other], choices[at]
        elif kind < 0.25:
            choices[at] = (choices[at] + rng.gauss(0, 10 ** rng.uniform(-3, -1))) % 1.0 % 1.0
        else:
            choices[at] = rng.random()
            if kind > 0.85:
                choices[rng.randrange(len(choices))] = rng.random()
        return self._point(choices, script, point.world)

    def _point(
        self, choices: Sequence[float], script: _Scripted, last: Imagined | None = None
    ) -> _Point:
        script.choices_made, script.used, script.gauss_next = list(choices), 0, None
        script.runs_left -= 1
        scenario = self._task.generate(script)
        world = last if last and last.scenario == scenario else Imagined.of(self._task, scenario)
        return _Point(tuple(script.choices_made[: script.used]), world)


@dataclass(frozen=True)
class _Goal:
    table: Table
    seat: int
    evidence: Evidence

    def has_numbers(self) -> bool:
        rows = [*self.table.rows, *(claim.values.values() for _, claim, _ in self.evidence)]
        return any(_DIGIT.search(cell) for row in rows for cell in row)

    def distance(self, world: Imagined, enough: float = float("inf")) -> float:
        """How far a scenario is from fitting: 0 if it fits. Adding up stops above `enough`."""
        table, total = world.tables[self.seat], 0.0
        if table != self.table:
            if not enough:
                return 1.0
            rows = [dict(zip(self.table.columns, row, strict=True)) for row in self.table.rows]
            total += sum(_distance_to_row(row, table) for row in rows) + 0.05
            total += abs(len(table.rows) - len(rows)) / 2
        for seat, claim, _ in self.evidence:
            if total > enough:
                break
            if is_certain(claim) and not likelihood(claim, world.tables[seat], {}):
                table = world.tables[seat]
                absent = claim.kind == "has" and _distance_to_row(claim.values, table)
                miscounted = abs(len(table.matching(claim.values)) - (claim.count or 0))
                total += absent or max(miscounted, 1) / 2
        return total

    def weight(self, world: Imagined) -> float:
        weight = 1.0
        for seat, claim, _ in self.evidence:
            if not is_certain(claim):
                weight *= likelihood(claim, world.tables[seat], world.solutions[seat])
        return weight


def _distance_to_row(values: Mapping[str, str], table: Table) -> float:
    """How far the nearest row is from having these values. A near number is nearly right."""
    cells = [(table.columns.index(c), value) for c, value in values.items() if c in table.columns]
    nearest = float(len(values))
    for row in table.rows if len(cells) == len(values) else ():
        nearest = min(nearest, sum([_apart(row[at], v) for at, v in cells if row[at] != v]))
    return nearest


@lru_cache(maxsize=4096)
def _apart(one: str, other: str) -> float:
    """From 0.3 to 1. Numbers are near by their size, and codes by the characters that agree."""
    a, b = _magnitude(one), _magnitude(other)
    if a is None or b is None or _LETTER.findall(one) != _LETTER.findall(other):
        same = sum(map(eq, one, other)) / len(one) if len(one) == len(other) else 0.0
        return 1.0 - 0.7 * same
    return 0.3 + 0.6 * sqrt(abs(a - b) / (abs(a) + abs(b) or 1))


def _magnitude(cell: str) -> float | None:
    """A number by which cells like "-2.5", "$1,200", "9:30" and "2024-05-01" can be ranked."""
    digits = re.sub(r"(?<!^)-|[^-\d.]", "", cell)
    return float(digits) if re.fullmatch(r"-?\d{1,99}(\.\d+)?", digits) else None


def _plain(evidence: Sequence[Heard]) -> Evidence:
    return tuple((heard.seat, heard.claim, heard.claim.confidence) for heard in evidence)


def _overlap(old: Claim, new: Evidence) -> bool:
    """Whether a newer claim is about the same columns, and differs in one value only."""
    return any(
        claim.values.keys() == old.values.keys()
        and len(claim.values.items() - old.values.items()) == 1
        for _, claim, _ in new
    )
