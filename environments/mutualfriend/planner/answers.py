"""The planner's answer to what the partner has just asked or put forward."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ... import Table
from ...english import SmallTalk
from ..reader import FriendReader
from ..reader import game_words as game
from ..reader.evidence import NamedValue, Statement
from ..scenarios import Row
from .exchange import Exchange
from .wording import Cell, MessagePlan, spoken

MAX_DENIALS = 6
_MAX_ECHO = 80
"""The longest of the partner's names that is said back."""


def answering(table: Table, exchange: Exchange) -> MessagePlan:
    """Which of the values that the partner put forward this table has."""
    heard, claims = exchange.heard, exchange.put_forward
    # A partner who has a value that this table lacks should hear so, asked or not.
    unknown = [t for claim in heard.claims if claim.positive for t in claim.terms if not t.own]
    unknown = [term for term in unknown if not _may_be_own(table, term)]
    lacks = dict.fromkeys(_echo(table, term) for term in unknown)
    plan = MessagePlan(
        remark=None if heard.remark is SmallTalk.GREETING and exchange.spoke else heard.remark,
        total=len(table.rows) if heard.asks_total else None,
        objects=heard.settles and bool(lacks),
        lacks=tuple(lacks)[:MAX_DENIALS],
        doubts=[term.column for term in unknown] == [None],
    )
    own = [term for claim in claims for term in claim.terms if term.own]
    cells = dict.fromkeys((t.column, v) for t in own if t.column is not None for v in t.values)
    has = tuple((table.columns[column], value) for column, value in cells)
    if all(len(claim.terms) == 1 for claim in claims):
        counts = tuple(table.column(name).count(value) for name, value in has)
        return replace(plan, has=has, counts=counts)
    if len(claims) > 1:
        matches = _fitting(table, claims)
        return replace(plan, matches=matches, none_of_those=not matches)
    if not lacks:
        fitting = sum(claims[0].fits(row) for row in table.rows)
        return replace(plan, fitting=fitting, objects=heard.settles and not fitting)
    # Nearly every table has each time and place, so confirming them would only be chatter.
    has = tuple(cell for cell in has if game.kind_of(cell[0]) not in game.CLOSED)
    wide = [
        t for t in own if t.column is not None and (table.columns[t.column], t.values[0]) in has
    ]
    together = any(all(term.fits(row) for term in wide) for row in table.rows)
    return replace(plan, has=has, apart=not together)


def _may_be_own(table: Table, term: NamedValue) -> bool:
    """Whether casual words that were taken for an unknown value would name an own one if denied."""
    if not term.words.islower():
        return False
    denial = FriendReader().utterance(table, f"no {term.words}")
    return any(one.own for claim in denial.claims for one in claim.terms)


def _echo(table: Table, term: NamedValue) -> str:
    """How to say back a value that the table lacks."""
    column = "" if term.column is None else table.columns[term.column]
    value = term.values[0][:_MAX_ECHO]
    if game.kind_of(column) in game.CLOSED:
        return f"{spoken((column, value))} people"
    named_so = game.kind_of(column) == "name" and value.islower()
    return value.title() if named_so else value


def _cells_of(table: Table, terms: Sequence[NamedValue], row: Sequence[str]) -> tuple[Cell, ...]:
    """The cells of a row in the columns of `terms`."""
    columns = sorted({term.column for term in terms if term.column is not None})
    return tuple((table.columns[column], row[column]) for column in columns)


def _fitting(table: Table, claims: Sequence[Statement]) -> tuple[tuple[Cell, ...], ...]:
    """Those of several friends who were put forward that this table has."""
    found = (_cells_of(table, c.terms, row) for c in claims for row in table.rows if c.fits(row))
    return tuple(dict.fromkeys(found))


def listing(
    plan: MessagePlan, table: Table, exchange: Exchange, ranked: Sequence[Row]
) -> MessagePlan:
    """The plan with the answer to an open question about one column, from `ranked` rows."""
    heard = exchange.heard
    column, name = heard.topics[0], table.columns[heard.topics[0]]
    rows = [row for row in ranked if all(term.fits(row) for term in heard.among)]
    values = Counter(row[column] for row in rows)
    if heard.among:
        group = _cells_of(table, heard.among, rows[0])
        rows = [row for row in rows if _cells_of(table, heard.among, row) == group]
        values = Counter(row[column] for row in rows)
        lists = tuple((name, value) for value in values)
        plan = replace(plan, has=(), counts=(), fitting=None, matches=())
        return replace(plan, group=group, size=len(rows), lists=lists)
    if heard.asks_commonest:
        top = [(value, n) for value, n in values.most_common(3) if n > 1] or values.most_common(2)
        has, counts = tuple((name, value) for value, _ in top), tuple(n for _, n in top)
        return replace(
            plan, has=has, counts=counts, fitting=None, matches=(), apart=False, asks_back=True
        )
    return replace(plan, lists=tuple((name, value) for value in values))
