"""The `planner`: it answers the last utterance, and asks the most informative question.

It reads nothing of the dialogue but the partner's last utterance. All that it remembers comes
through the beliefs that it is handed, so a level that leaves an order out really removes it.
"""

from dataclasses import dataclass, field, replace
from random import Random

from ..beliefs import Beliefs
from ..moves import Move
from ..view import Table, View
from . import english
from .candidates import Candidates
from .disclosure import named
from .evidence import Claim, Reading, Stance
from .reader import FriendReader
from .scenarios import Row
from .wording import Plan, worded

MAX_DENIALS = 6


@dataclass(frozen=True)
class FriendStrategy:
    reader: FriendReader = field(default_factory=FriendReader)

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        table = view.table
        last = view.history[-1] if view.history else None
        heard = last.utterance if last and last.seat != view.seat else ""
        reading = self.reader.utterance(table, heard)
        candidates = Candidates.of(view, beliefs, reading)
        found, selected = candidates.found(), _selected(view)
        row = found or _fallback(view, candidates, selected)
        action = view.form("select").pick(row) if row and row != selected else None
        # A partner who has announced this very friend needs no more words.
        if not view.may_speak or (found and action and reading.settles and not view.must_speak):
            return Move(action=action)
        plan = _announcing(table, reading, found) if found else _asking(candidates, rng)
        return Move(_within_budget(plan, table, heard, rng), action)


def _selected(view: View) -> Row | None:
    actions = [played.action for played in view.history if played.seat == view.seat]
    last = next(filter(None, reversed(actions)), None)
    return tuple(last.values[name] for name in view.table.columns) if last else None


def _fallback(view: View, candidates: Candidates, selected: Row | None) -> Row | None:
    """The likeliest row, where time is up or the selection that stands looks wrong."""
    chances, best = candidates.rows.probabilities, candidates.rows.best
    if selected is None:
        return None if view.may_speak else best
    return best if chances.get(selected, 0.0) < chances[best] / 2 else selected


def _announcing(table: Table, reading: Reading, row: Row) -> Plan:
    claims = _put_forward(reading) or reading.claims
    agrees = bool(claims) and all(claim.positive and claim.fits(row) for claim in claims)
    plan = Plan(agrees=True) if agrees else _answering(table, reading)
    return replace(plan, friend=tuple(zip(table.columns, row, strict=True)), picks=True)


def _asking(candidates: Candidates, rng: Random) -> Plan:
    view, reading = candidates.view, candidates.reading
    table = view.table
    bare = reading.answer is True and not reading.claims
    plan = replace(
        _answering(table, reading),
        greets=not view.history or (reading.greets and not reading.claims),
        puzzled=bare and not (candidates.first or candidates.second),
    )
    if reading.topics and not any(claim.stance is Stance.ASKS for claim in reading.claims):
        return replace(plan, lists=tuple(candidates.likeliest(reading.topics[0])))
    return replace(plan, friend=tuple(zip(table.columns, candidates.to_ask(rng), strict=True)))


def _put_forward(reading: Reading) -> list[Claim]:
    """The claims that want an answer. What is said beside a question mostly answers one."""
    positive = [claim for claim in reading.claims if claim.positive]
    asked = [claim for claim in positive if claim.stance is Stance.ASKS]
    return asked or ([] if reading.answer else positive)


def _answering(table: Table, reading: Reading) -> Plan:
    """Which of the values that the partner put forward this table has."""
    claims = _put_forward(reading)
    terms = [term for claim in claims for term in claim.terms]
    # A partner who has a value that this table lacks should hear so, asked or not.
    foreign = [t for claim in reading.claims if claim.positive for t in claim.terms if not t.own]
    lacks = tuple(dict.fromkeys(term.values[0] for term in foreign))[:MAX_DENIALS]
    cells = {(t.column, v): None for t in terms if t.own and t.column is not None for v in t.values}
    plan = Plan(lacks=lacks, total=len(table.rows) if reading.asks_total else None)
    if all(len(claim.terms) == 1 for claim in claims):
        counts = tuple(sum(row[n] == value for row in table.rows) for n, value in cells)
        return replace(plan, has=tuple(value for _, value in cells), counts=counts)
    if not lacks:
        fitting = sum(any(claim.fits(row) for claim in claims) for row in table.rows)
        return replace(plan, counts=(fitting,)) if fitting else replace(plan, apart=True)
    # Nearly every table has each time and place, so confirming them would only be chatter.
    wide = [v for n, v in cells if english.kind_of(table.columns[n]) not in english.CLOSED]
    return replace(plan, has=tuple(wide))


def _within_budget(plan: Plan, table: Table, heard: str, rng: Random) -> str:
    """Words for the plan, with at most a row's worth of own values not in the last utterance."""
    values = {cell for row in table.rows for cell in row}
    old = named(heard, values)
    while len(named(text := worded(plan, rng), values) - old) > len(table.columns):
        plan = _shortened(plan)
    return text


def _shortened(plan: Plan) -> Plan:
    """The plan less the value that it can best spare."""
    if len(plan.lists) > 1:
        return replace(plan, lists=plan.lists[:-1])
    if len(plan.has) == 1 and plan.counts and not plan.lacks:
        return replace(plan, has=())
    if plan.has and not plan.counts:
        return replace(plan, has=plan.has[:-1])
    if plan.friend and not plan.picks:
        return replace(plan, friend=plan.friend[:-1])
    if plan.has:
        return replace(plan, has=plan.has[:-1], counts=plan.counts[:-1])
    if plan.lacks:
        return replace(plan, lacks=plan.lacks[:-1])
    return replace(plan, friend=plan.friend[:-1], lists=())
