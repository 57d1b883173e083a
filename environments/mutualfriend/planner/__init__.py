"""The `planner`: it answers the last utterance, and asks the most informative question.

Of the dialogue it takes only the last exchange. All that it remembers about the friend comes
through the beliefs that it is handed, so a level that leaves an order out really removes it.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from random import Random

from ... import Action, Beliefs, Move, Table, View
from ..disclosure import named
from ..reader import FriendReader, english
from ..reader.evidence import NamedValue, Remark, SpeechAct
from ..scenarios import Row
from .candidates import Candidates
from .exchange import Exchange
from .wording import Cell, Manner, MessagePlan, spoken, worded

MAX_DENIALS = 6
_MAX_ECHO = 80
"""The longest of the partner's names that is said back."""
_LOST = (None, Remark.SAY_AGAIN, Remark.COMPLAINT)


@dataclass(frozen=True)
class FriendPlanner:
    reader: FriendReader = field(default_factory=FriendReader)

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        exchange = Exchange.of(view, self.reader)
        candidates = Candidates.of(view, beliefs, exchange)
        found = candidates.found()
        if not view.may_speak:
            return Move(action=_select(view, exchange, found or candidates.last_guess()))
        if found:
            plan, row = _closing(view.table, exchange, found)
            action = _select(view, exchange, row)
            # A partner who has just selected this very friend needs no more words.
            if action and exchange.just_selected and not view.must_speak:
                return Move(action=action)
        else:
            plan, row = _asking(candidates, rng)
            # A selection cannot be withdrawn. It follows the question, as a yes may end the game.
            action = _select(view, exchange, row if exchange.selected else None)
        return Move(_within_budget(plan, view.table, exchange.text, rng), action)


def _select(view: View, exchange: Exchange, row: Row | None) -> Action | None:
    return view.form("select").pick(row) if row and row != exchange.selected else None


def _closing(table: Table, exchange: Exchange, friend: Row) -> tuple[MessagePlan, Row | None]:
    """What to say once the friend is found, and the row to select."""
    claims = exchange.put_forward
    asked = any(c.stance is SpeechAct.ASKS or len(c.terms) == len(friend) for c in claims)
    agrees = asked and all(claim.fits(friend) for claim in claims)
    plan = MessagePlan(agrees=True) if agrees else _answering(table, exchange)
    plan = replace(plan, friend=_cells(table, friend), manner=Manner.PICK)
    if friend == exchange.selected:
        return replace(plan, manner=Manner.REMIND), friend
    same_choice = (exchange.heard.settles and exchange.affirms(friend)) or (
        exchange.spoke_of_selecting and friend == exchange.raised
    )
    if exchange.partner_selected and not same_choice:
        # Selecting now would end the game, perhaps on the partner's old guess.
        return replace(plan, manner=Manner.PROPOSE), None
    return plan, friend


def _asking(candidates: Candidates, rng: Random) -> tuple[MessagePlan, Row]:
    """What to say while the friend is unknown, and the row that it bets on."""
    exchange, table = candidates.exchange, candidates.view.table
    heard, raised = exchange.heard, exchange.raised
    plan = _answering(table, exchange)
    if not candidates.view.history:
        plan = replace(plan, remark=Remark.GREETING)
    if heard.topics and not exchange.put_forward:
        column = heard.topics[0]
        if exchange.followed:
            return replace(plan, friend=_cells(table, exchange.followed)), exchange.followed
        if heard.asks_commonest:
            ((value, count),) = Counter(row[column] for row in table.rows).most_common(1)
            cell = (table.columns[column], value)
            return replace(plan, has=(cell,), counts=(count,), asks_back=True), candidates.rows.best
        values = [(table.columns[column], value) for value in candidates.likeliest(column)]
        return replace(plan, lists=tuple(values)), candidates.rows.best
    row, manner = candidates.to_ask(rng), Manner.ASK
    if raised and not exchange.text:
        row, manner = raised, Manner.CHECK
    elif exchange.idle and raised and heard.remark in _LOST and not heard.settles:
        # A whole friend drew no answer, so it tries one value.
        plan = replace(plan, puzzled=heard.remark is None)
        column = candidates.most_telling(row)
        return replace(plan, friend=(_cells(table, row)[column],), manner=Manner.SIMPLIFY), row
    elif raised and (exchange.unclear or (exchange.idle and heard.remark is not Remark.TELL_ALL)):
        row, manner = raised, Manner.REPEAT
    elif row == raised:
        manner = Manner.REPEAT
    mistaken = exchange.announced and row != raised
    return replace(plan, mistaken=mistaken, friend=_cells(table, row), manner=manner), row


def _cells(table: Table, row: Row) -> tuple[Cell, ...]:
    return tuple(zip(table.columns, row, strict=True))


def _answering(table: Table, exchange: Exchange) -> MessagePlan:
    """Which of the values that the partner put forward this table has."""
    heard, claims = exchange.heard, exchange.put_forward
    # A partner who has a value that this table lacks should hear so, asked or not.
    unknown = [t for claim in heard.claims if claim.positive for t in claim.terms if not t.own]
    lacks = dict.fromkeys(_echo(table, term) for term in unknown)
    plan = MessagePlan(
        remark=None if heard.remark is Remark.GREETING and exchange.spoke else heard.remark,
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
    if not lacks:
        fitting = sum(any(claim.fits(row) for claim in claims) for row in table.rows)
        return replace(plan, fitting=fitting, objects=heard.settles and not fitting)
    # Nearly every table has each time and place, so confirming them would only be chatter.
    return replace(plan, has=tuple(c for c in has if english.kind_of(c[0]) not in english.CLOSED))


def _echo(table: Table, term: NamedValue) -> str:
    """How to say back a value that the table lacks."""
    column = "" if term.column is None else table.columns[term.column]
    value = term.values[0][:_MAX_ECHO]
    if english.kind_of(column) in english.CLOSED:
        return f"{spoken((column, value))} people"
    named_so = english.kind_of(column) == "name" and value.islower()
    return value.title() if named_so else value


def _within_budget(plan: MessagePlan, table: Table, heard: str, rng: Random) -> str:
    """Words for the plan, with at most a row's worth of own values not in the last utterance."""
    values = {cell for row in table.rows for cell in row}
    old = named(heard, values)
    while len(named(text := worded(plan, rng), values) - old) > len(table.columns):
        if (shorter := _shortened(plan)) == plan:
            break
        plan = shorter
    return text


def _shortened(plan: MessagePlan) -> MessagePlan:
    """The plan less the value that it can best spare."""
    if len(plan.lists) > 1:
        return replace(plan, lists=plan.lists[:-1])
    if len(plan.has) == 1 and plan.counts and not plan.lacks:
        return replace(plan, has=(), counts=(), fitting=plan.counts[0])
    if plan.has and not plan.counts:
        return replace(plan, has=plan.has[:-1])
    if plan.friend and plan.manner.asks:
        return replace(plan, friend=plan.friend[:-1])
    if plan.has:
        return replace(plan, has=plan.has[:-1], counts=plan.counts[:-1])
    if plan.lacks:
        return replace(plan, lacks=plan.lacks[:-1])
    # One value may hold another, as "Art History" holds "History".
    return replace(plan, friend=plan.friend[:-1] or plan.friend)
