"""A table of plain text, which every output format can show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

NUMBER = r"[+-]?\d+(?:\.\d+)?(?:e[+-]?\d+)?"
INTERVAL = re.compile(rf"({NUMBER})%? \[({NUMBER}), ({NUMBER})\]")
WARNING = "Warning: "
"""Opens a note that is to stand out."""
_GAP = 2
_WRAP_BEYOND = 32


@dataclass(frozen=True)
class ReportTable:
    """Nothing in it is escaped. An entry with an interval reads `50.0 [39.8, 60.2]`."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    keys: int = 1
    """How many columns at the left name a row."""


@dataclass(frozen=True)
class Block:
    """As much of a table as fits on a page of some width."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    """An entry may have two lines."""
    widths: Sequence[int]
    """In characters. Headings and long texts wrap."""


def figure_entry(
    value: float | None, limits: tuple[float, float] | None, digits: int, sign: str = ""
) -> str:
    """With `sign` as "+", the figure is a difference, and has its sign written."""
    if value is None:
        return "n/a"
    figure = f"{value:{sign}z.{digits}f}"
    return f"{figure} [{limits[0]:z.{digits}f}, {limits[1]:z.{digits}f}]" if limits else figure


def blocks(table: ReportTable, width: int) -> list[Block]:
    """A table that is too wide has its intervals put under their figures, and then is cut."""
    table = replace(table, rows=[[" ".join(entry.split()) for entry in row] for row in table.rows])
    if len(parts := _cut(table, width)) == 1:
        return parts
    stacked = [[_stacked(entry) for entry in row] for row in table.rows]
    return _cut(replace(table, rows=stacked), width)


def _stacked(entry: str) -> str:
    return entry.replace(" [", "\n[") if INTERVAL.fullmatch(entry) else entry


def _cut(table: ReportTable, width: int) -> list[Block]:
    keys, count = list(range(table.keys)), len(table.columns)
    widths = [_width(table, column) for column in range(count)]
    widest = max(widths[table.keys :], default=0)
    while keys and sum(widths[key] + _GAP for key in keys) + widest > width:
        longest = max(keys, key=widths.__getitem__)
        if widths[longest] <= 8:
            break
        widths[longest] -= 1
    parts = [keys.copy()]
    for column in range(table.keys, count):
        if parts[-1] != keys and sum(widths[n] + _GAP for n in parts[-1]) + widths[column] > width:
            parts.append(keys.copy())
        parts[-1].append(column)
    return [
        Block(
            [table.columns[n] for n in part],
            [
                [row[n] for n in part]
                for row in table.rows
                if len(parts) == 1 or any(row[n] for n in part[table.keys :])
            ],
            [widths[n] for n in part],
        )
        for part in parts
    ]


def _width(table: ReportTable, column: int) -> int:
    lines = [line for row in table.rows for line in row[column].split("\n")]
    words = [word for line in [table.columns[column], *lines] for word in line.split()]
    short = max((len(line) for line in lines if len(line) <= _WRAP_BEYOND), default=1)
    wrapped = 22 * any(len(line) > _WRAP_BEYOND for line in lines)
    # A heading of many words may take three lines.
    return max(short, wrapped, len(table.columns[column]) // 3 + 1, *map(len, words))
