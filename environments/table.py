"""The table: a seat's private knowledge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .stored import IF_SET


@dataclass(frozen=True, slots=True)
class Table:
    """A seat's private knowledge, like `Table(["pet", "age"], [["cat", 3]])`. Cells become text."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = field(default="", repr=False, metadata=IF_SET)
    """More that the seat knows, such as a cover story, for `rules` to pass on."""

    def __post_init__(self) -> None:
        columns, *rows = map(_cells, [self.columns, *self.rows])
        object.__setattr__(self, "columns", columns)
        object.__setattr__(self, "rows", tuple(rows))
        if set(map(len, rows)) - {len(columns)}:
            raise ValueError(f"Every row of a table needs one cell for each of {self.columns}.")

    def column(self, name: str) -> tuple[str, ...]:
        """The cells of one column, top to bottom."""
        index = self.columns.index(name)
        return tuple(row[index] for row in self.rows)

    def matching(self, values: Mapping[str, str]) -> tuple[Sequence[str], ...]:
        """The rows that have all these values, by column. A column that is missing fits no row."""
        rows = self.rows
        for name, value in values.items():
            if name not in self.columns:
                return ()
            at = self.columns.index(name)
            rows = [row for row in rows if row[at] == value]
        return tuple(rows)


def _cells(row: Sequence[object]) -> tuple[str, ...]:
    if type(row) not in (list, tuple) and isinstance(row, str | Mapping | int | float):
        raise TypeError('A table takes lists, like Table(["pet"], [["cat"], ["dog"]]).')
    return tuple(map(str, row))
