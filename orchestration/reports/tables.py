"""A table of plain text, which every output format can show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

_GAP = 2


@dataclass(frozen=True)
class ReportTable:
    """Nothing in it is escaped. An entry with an interval reads `50.0 [39.8, 60.2]`."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    keys: int = 1
    """How many columns at the left name a row."""

    def blocks(self, width: int) -> Iterator["ReportTable"]:
        """The table cut into parts that fit `width` characters, each with the naming columns."""
        keys = list(range(self.keys))
        # A long name wraps, so it need not crowd out the figures.
        taken = min(sum(map(self.width, keys)), width * 5 // 9) + _GAP * (self.keys - 1)
        parts: list[list[int]] = [[]]
        for column in range(self.keys, len(self.columns)):
            needed = sum(self.width(one) + _GAP for one in [*parts[-1], column])
            if parts[-1] and taken + needed > width:
                parts.append([])
            parts[-1].append(column)
        for part in parts:
            yield replace(
                self,
                columns=[self.columns[column] for column in keys + part],
                rows=[[row[column] for column in keys + part] for row in self.rows],
            )

    def width(self, column: int) -> int:
        """The characters that a column needs, if its heading may wrap between words."""
        texts = [*self.columns[column].split(), *(row[column] for row in self.rows)]
        return max(map(len, texts), default=0)
