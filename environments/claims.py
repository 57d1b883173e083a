"""Claims: what an utterance says, in one small language that fits every task."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from .table import Table

ClaimKind = Literal[
    "has", "lacks", "rates", "retracts", "completes", "asks", "proposes", "accepts", "refuses"
]


@dataclass(frozen=True, slots=True)
class Claim:
    """One thing that an utterance says. Claims with equal meaning compare equal.

    These kinds are about the rows of a table that fit `values`, a map from column to cell:

    - `has`: the speaker has such a row, or exactly `count` of them.
    - `lacks`: the speaker has no such row.
    - `rates`: the speaker's row has a number in `columns[0]` that is as high as `grade` says.
    - `retracts`: the speaker takes back what it has said about such rows.
    - `completes`: the speaker has now told all such rows. With no values, that is its whole table.
    - `asks`: whether the listener has such a row, or what its `columns` hold in such rows.
      With neither, it asks what the listener has. A slot's name in `columns` asks for its belief.

    These kinds are about the solution, and `values` maps slots to values:

    - `proposes`: the speaker believes or suggests these values.
    - `accepts`: the speaker agrees to these values, which somebody has proposed.
    - `refuses`: the speaker rules these values out.

    For example, "I have no cat" is `Claim("lacks", {"pet": "cat"})`.
    """

    kind: ClaimKind
    values: Mapping[str, str] = field(default_factory=dict)
    columns: tuple[str, ...] = ()
    count: int | None = None
    grade: float | None = None
    """From 0 for the lowest to 1 for the highest."""
    to: int | None = None
    """The seat that a question is put to by name."""
    confidence: float = field(default=1.0, compare=False)
    """How likely it is that the speaker meant this."""
    words: str = field(default="", compare=False)
    """The part of the utterance that says it, letter for letter."""

    def __hash__(self) -> int:
        values = frozenset(self.values.items())
        return hash((self.kind, values, self.columns, self.count, self.grade, self.to))

    def true_of(self, table: Table) -> bool | None:
        """Whether this is true of its speaker's table, or None if it states no checkable fact."""
        if self.kind not in ("has", "lacks"):
            return None
        found = len(table.matching(self.values))
        if self.kind == "lacks":
            return not found
        return bool(found) if self.count is None else found == self.count
