"""Looks up in a seat's own table what the others have just asked about or named.

A small model cannot search a table, and so it invents its answers. It can copy the result.
"""

from dataclasses import dataclass
from typing import Any

from minddial.environments import Claim, Table, Task, View
from minddial.environments.general import reader_of

from .responses import one_line

MAX_LOOKUPS = 4
MAX_ROWS = 3


@dataclass(frozen=True, slots=True)
class Lookup:
    """What one claim's values come to in the listener's table."""

    has: tuple[str, ...]
    """The values that some row has in the right column."""
    lacks: tuple[str, ...]
    count: int
    """How many rows have all the values."""
    rows: tuple[str, ...]
    """The first few of those rows."""
    whole: bool
    """The claim gave a value for every column."""


def first_unanswered(view: View) -> int:
    """The place in the seat's history that follows its own last move."""
    own = (n for n, played in enumerate(view.history) if played.seat == view.seat)
    return max((n + 1 for n in own if not view.history[n].event), default=0)


def look_up(task: Task[Any], view: View) -> list[Lookup]:
    """A lookup for each question since the seat's last move, or else for each statement.

    Statements beside a question are left out, since they mostly answer the seat's own.
    """
    reader, table = reader_of(task), view.table
    moves = range(first_unanswered(view), len(view.history))
    claims = [c for n in moves if view.history[n].utterance for c in reader.claims(view, n)]
    claims = [c for c in claims if c.values and set(c.values) <= set(table.columns)]
    asked = [c for c in claims if c.kind == "asks" and c.to in (None, view.seat)]
    raised = asked or [c for c in claims if c.kind in ("has", "proposes", "accepts")]
    return list(dict.fromkeys(_lookup(claim, table) for claim in raised))[-MAX_LOOKUPS:]


def _lookup(claim: Claim, table: Table) -> Lookup:
    cells = [(name, claim.values[name]) for name in table.columns if name in claim.values]
    rows = table.matching(claim.values)
    return Lookup(
        has=tuple(one_line(value) for name, value in cells if value in table.column(name)),
        lacks=tuple(one_line(value) for name, value in cells if value not in table.column(name)),
        count=len(rows),
        rows=tuple(" | ".join(map(one_line, row)) for row in rows[:MAX_ROWS]),
        whole=len(cells) == len(table.columns),
    )
