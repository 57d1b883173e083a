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
        rows = list(self.rows)
        if any(isinstance(row, str | Mapping | int | float) for row in [self.columns, *rows]):
            raise TypeError('A table takes lists, like Table(["pet"], [["cat"], ["dog"]]).')
        object.__setattr__(self, "columns", tuple(map(str, self.columns)))
        object.__setattr__(self, "rows", tuple(tuple(map(str, row)) for row in rows))
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"Every row of a table needs one cell for each of {self.columns}.")

    def column(self, name: str) -> tuple[str, ...]:
        """The cells of one column, top to bottom."""
        index = self.columns.index(name)
        return tuple(row[index] for row in self.rows)

    def matching(self, values: Mapping[str, str]) -> tuple[Sequence[str], ...]:
        """The rows that have all these values, by column. A column that is missing fits no row."""
        if not all(name in self.columns for name in values):
            return ()
        wanted = [(self.columns.index(name), value) for name, value in values.items()]
        return tuple(row for row in self.rows if all(row[at] == value for at, value in wanted))
