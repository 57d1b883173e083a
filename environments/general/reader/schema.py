"""Learns what a task's tables look like, from scenarios that no game uses."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations
from random import Random
from typing import Any

from ...english import number
from ...table import Table
from ...task import Task

_MOST_SCENARIOS = 300
_ENOUGH_ALIKE = 40
"""Sampling stops once this many scenarios in a row have brought no new word."""
_MOST_KEYS = 3


class Schema:
    """The columns of a task's tables, the values that they take and how they hang together."""

    def __init__(self, task: Task[Any]) -> None:
        self._values: dict[str, dict[str, None]] = {}
        self._samples: list[list[Table]] = []
        self.eliminates = True
        """Whether a table's rows only ever tell what the solution is not."""
        alike = 0
        while len(self._samples) < _MOST_SCENARIOS and alike < _ENOUGH_ALIKE:
            scenario = task.generate(Random(f"schema {len(self._samples)}"))
            self._samples.append([task.table(scenario, seat) for seat in range(task.seats)])
            self.eliminates = self.eliminates and _is_absent(task, scenario, self._samples[-1])
            alike = 0 if sum(map(self._learn, self._samples[-1])) else alike + 1
        self.values: Mapping[str, Sequence[str]] = {c: tuple(v) for c, v in self._values.items()}
        """By column, the cells that were seen and are not blank."""
        self.eliminates &= not any(map(are_numbers, self.values.values()))
        self.most_rows = max(len(table.rows) for one in self._samples for table in one)
        self.keys = cache(self._keys)
        self.is_shared = cache(self._is_shared)

    def _learn(self, table: Table) -> bool:
        """Notes a table's values, and tells whether any was a new word."""
        new = False
        for column in table.columns:
            known = self._values.setdefault(column, {})
            for cell in filter(str.strip, table.column(column)):
                new |= cell not in known and not are_numbers([cell])
                known[cell] = None
        return new

    def _tables(self, column: str) -> list[list[Table]]:
        return [[table for table in one if column in table.columns] for one in self._samples]

    def _keys(self, column: str) -> tuple[str, ...]:
        """The columns to the left that fix this one's cell, as a thing fixes its place."""
        tables = [table for one in self._tables(column) for table in one]
        left = tables[0].columns[: tables[0].columns.index(column)] if tables else ()
        if not any(len(table.rows) > 1 for table in tables):
            left = [other for other in left if self.is_shared(other)]
        for size in range(1, _MOST_KEYS + 1):
            for keys in combinations(left, size):
                if all(_fixes(table, keys, column) for table in tables):
                    return keys
        return ()

    def _is_shared(self, column: str) -> bool:
        """Whether the column lists the same keys for every seat, so that having one is no news."""
        listed = [
            [frozenset(filter(str.strip, table.column(column))) for table in one]
            for one in self._tables(column)
        ]
        sets = {values for one in listed for values in one}
        alike = all(len(one) > 1 and len(set(one)) == 1 for one in listed)
        # A seat that is shown only some rows may by chance lack a key altogether.
        whole = sum(
            values == frozenset(self.values.get(column, ())) for one in listed for values in one
        )
        nearly = whole >= 0.95 * sum(map(len, listed)) > 0
        return (len(sets) == 1 or alike or nearly) and not self.keys(column)


def are_numbers(cells: Iterable[str]) -> bool:
    """Whether there are cells, and each is a number in digits."""
    numeric = [cell[-1:].isdigit() and number(cell) is not None for cell in cells]
    return bool(numeric) and all(numeric)


def _is_absent(task: Task[Any], scenario: object, tables: Sequence[Table]) -> bool:
    """Whether the solution has the shape of a row, and is in no table."""
    solution = set((task.solution(scenario, 0) or {}).values())
    return all(
        len(table.columns) == len(solution) and all(set(row) != solution for row in table.rows)
        for table in tables
    )


def _fixes(table: Table, keys: Collection[str], column: str) -> bool:
    if not set(keys) <= set(table.columns):
        return False
    seen: dict[tuple[str, ...], str] = {}
    for *key, cell in zip(*map(table.column, (*keys, column)), strict=True):
        if cell and (not all(key) or seen.setdefault(tuple(key), cell) != cell):
            return False
    return True
