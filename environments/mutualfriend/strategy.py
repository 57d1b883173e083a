"""The `planner`: it answers the last utterance, and asks the most informative question.

It reads nothing of the dialogue but the partner's last utterance. All that it remembers comes
through the beliefs that it is handed, so a level that leaves an order out really removes it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import log, prod
from random import Random

from ..beliefs import Belief, Beliefs, Estimate
from ..inference import Posterior
from ..moves import Move
from ..slots import Slot, fold
from ..view import Table, View
from . import english
from .disclosure import named
from .evidence import Heard, Reading, Stance
from .reader import FriendReader
from .scenarios import Row
from .testimony import Testimony, pool_sizes
from .wording import Cell, Plan, worded

SURE = 0.9
"""The probability at which a row is selected without the partner's word for it."""
MAX_DENIALS = 6
_HUNCH = 3.0
"""How much likelier a value is when a mind names it without giving probabilities."""


@dataclass(frozen=True)
class FriendStrategy:
    reader: FriendReader = field(default_factory=FriendReader)

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        plan, row = self.plan(view, beliefs, rng)
        action = view.form("select").pick(row) if row else None
        return Move(worded(plan, rng) if plan else "", action)

    def plan(self, view: View, beliefs: Beliefs, rng: Random) -> tuple[Plan | None, Row | None]:
        """What to say, if anything, and the row to select, if any."""
        table, (partner,) = view.table, view.others
        last = view.history[-1] if view.history and view.history[-1].seat == partner else None
        text = last.utterance if last else ""
        reading = self.reader.utterance(table, text)
        second = beliefs.second.get(partner)
        rows = _weighed(view, beliefs, second, reading)
        # A partner who says nothing has selected, and perhaps the friend just asked about.
        silent = last is not None and not text
        found = _found(view, beliefs, second, reading, rows, silent)
        best = found or rows.best
        selected = _selected(view)
        if not view.may_speak:
            keeps = selected and not found and not (beliefs.first or second)
            return None, None if keeps or best == selected else best
        if found and found != selected and reading.settles and not view.must_speak:
            return None, found
        if found:
            plan = Plan(friend=_cells(table, found), picks=True, agrees=_affirms(reading, found))
            if not plan.agrees:
                plan = replace(_answer(table, reading), friend=plan.friend, picks=True)
            return _trimmed(plan, table, text), None if found == selected else found
        greets = last is None or (reading.greets and not reading.claims)
        plan = replace(_answer(table, reading), greets=greets)
        exact = bool(beliefs.first and "rows" in beliefs.posteriors)
        asked = _most_informative(view, rows, second, rng) if exact else _drawn(rows, rng)
        if topic := next(iter(reading.topics), None) is not None and not reading.claims:
            plan = replace(plan, lists=_likeliest(table, rows, reading.topics[0]))
        if not topic:
            plan = replace(plan, friend=_cells(table, asked))
        puzzled = reading.answer is True and not reading.claims and not (beliefs.first or second)
        doubted = selected and rows.probabilities[selected] < rows.probabilities[best] / 2
        return _trimmed(replace(plan, puzzled=puzzled), table, text), best if doubted else None


def _weighed(
    view: View, beliefs: Beliefs, second: Belief | None, reading: Reading
) -> Posterior[Row]:
    """How likely each own row is, by the beliefs and the last utterance."""
    table = view.table
    given = beliefs.posteriors.get("rows", {})
    weights = {tuple(row): given.get("|".join(row), 0.0) for row in table.rows}
    if beliefs.first and min(weights.values()) >= 0 and sum(weights.values()) > 0:
        return Posterior(weights)
    rows = Testimony(table, [Heard(0, 0, reading)], 0).posterior()
    for belief in filter(None, (beliefs.first, second)):
        lifts = [
            _lifts(slot, belief.slots.get(slot.name, Estimate()), pool)
            for slot, pool in zip(view.slots, pool_sizes(table), strict=True)
        ]
        rows = rows.update(lambda row: prod(map(dict.__getitem__, lifts, row)))  # noqa: B023
    return rows


def _lifts(slot: Slot, estimate: Estimate, pool: int) -> dict[str, float]:
    """A weight for each own value of a slot, from any mind's estimate."""
    if not estimate.probabilities:
        believed = slot.find(estimate.value or "")
        return {value: _HUNCH if value == believed else 1.0 for value in slot.values}
    given = {fold(value): p for value, p in estimate.probabilities.items()}
    rest = (1 - sum(given.values())) / max(1, pool - len(given))
    return {value: max(1e-4, given.get(fold(value), rest)) for value in slot.values}


def _found(
    view: View,
    beliefs: Beliefs,
    second: Belief | None,
    reading: Reading,
    rows: Posterior[Row],
    silent: bool,
) -> Row | None:
    """The mutual friend, if there is good reason to select one."""
    width = len(view.slots)
    whole = [claim for claim in reading.claims if claim.positive and len(claim.terms) == width]
    described = [row for row in rows.probabilities if any(claim.fits(row) for claim in whole)]
    if described:
        return max(described, key=rows.probabilities.__getitem__)
    chance = rows.probabilities[rows.best]
    agreed = (reading.answer is True and not reading.claims) or reading.settles
    if "rows" in beliefs.posteriors and beliefs.first:
        return rows.best if chance >= (0.6 if agreed else SURE) else None
    for belief in filter(None, (beliefs.first, second)) if agreed or silent else ():
        row = tuple(slot.find(belief.values.get(slot.name) or "") or "" for slot in view.slots)
        if row in rows.probabilities and agreed:
            return row
    return None


def _affirms(reading: Reading, row: Row) -> bool:
    """Whether "yes" is a true answer to all that the last utterance holds."""
    asked = [claim for claim in reading.claims if claim.stance is Stance.ASKS] or reading.claims
    fitting = all(claim.positive and claim.fits(row) for claim in asked)
    return fitting and (bool(asked) or reading.answer is True)


def _answer(table: Table, reading: Reading) -> Plan:
    """Which of the values that the partner put forward this table has."""
    positive = [claim for claim in reading.claims if claim.positive]
    claims = [claim for claim in positive if claim.stance is Stance.ASKS] or positive
    if claims is not positive:
        # What was said beside a question is often an echo. It needs an answer only if it is wrong.
        claims += [c for c in positive if c not in claims and not any(t.own for t in c.terms)]
    terms = [term for claim in claims for term in claim.terms]
    has = tuple(
        dict.fromkeys(
            (table.columns[term.column], value)
            for term in terms
            if term.own and term.column is not None
            for value in term.values
        )
    )
    lacks = tuple(dict.fromkeys(term.values[0] for term in terms if not term.own))[:MAX_DENIALS]
    apart = len(claims) == 1 and not lacks and not any(map(claims[0].fits, table.rows))
    alone = all(len(claim.terms) == 1 for claim in claims)
    if lacks and not alone:
        # Nearly every table has each time and place, so confirming them would only be chatter.
        has = tuple(cell for cell in has if english.kind_of(cell[0]) not in english.CLOSED)
    counts = tuple(table.column(name).count(value) for name, value in has) if alone else ()
    return Plan(has=has, counts=counts, lacks=lacks, apart=apart)


def _most_informative(view: View, rows: Posterior[Row], second: Belief | None, rng: Random) -> Row:
    """The row whose values, once the partner has said which it has, leave the least doubt."""
    size = len(view.table.rows)
    gains: list[Mapping[str, float]] = []
    for column, (slot, pool) in enumerate(zip(view.slots, pool_sizes(view.table), strict=True)):
        estimate = second.slots.get(slot.name, Estimate()) if second else Estimate()
        # What the partner is thought to know of has been settled, and asking again tells nothing.
        shared = {fold(value) for value in (*estimate.probabilities, estimate.value or "")}
        chance = (size - 1) / max(1, size + pool - 2)
        marginal = rows.marginal(lambda row: row[column]).probabilities  # noqa: B023
        gains.append(
            {
                value: 0.0
                if fold(value) in shared
                else _entropy(p + (1 - p) * chance) - (1 - p) * _entropy(chance)
                for value, p in marginal.items()
            }
        )

    def worth(row: Row) -> float:
        gain = sum(by_value[value] for by_value, value in zip(gains, row, strict=True))
        return (4 * rows.probabilities[row] + gain) * rng.uniform(1, 1.001)

    return max(rows.probabilities, key=worth)


def _drawn(rows: Posterior[Row], rng: Random) -> Row:
    """A likely row. With no posterior, only chance keeps a refused row from coming up for ever."""
    return rng.choices(list(rows.probabilities), [p * p for p in rows.probabilities.values()])[0]


def _entropy(p: float) -> float:
    return -sum(x * log(x) for x in (p, 1 - p) if x > 0)


def _likeliest(table: Table, rows: Posterior[Row], column: int) -> tuple[Cell, ...]:
    chances = rows.marginal(lambda row: row[column]).probabilities
    values = sorted(chances, key=lambda value: -chances[value])
    return tuple((table.columns[column], value) for value in values[: len(table.columns)])


def _trimmed(plan: Plan, table: Table, heard: str) -> Plan:
    """The plan cut down to one row's worth of own values that the partner did not just name."""
    values = {cell for row in table.rows for cell in row}
    old = named(heard, values)
    while len(named(worded(plan, Random(0)), values) - old) > len(table.columns):
        if plan.lists:
            plan = replace(plan, lists=plan.lists[:-1])
        elif plan.friend and not plan.picks:
            plan = replace(plan, friend=plan.friend[:-1])
        elif plan.has:
            plan = replace(plan, has=plan.has[:-1], counts=plan.counts[:-1])
        elif plan.lacks:
            plan = replace(plan, lacks=plan.lacks[:-1])
        else:
            plan = replace(plan, friend=plan.friend[:-1])
    return plan


def _selected(view: View) -> Row | None:
    actions = [p.action for p in view.history if p.seat == view.seat and p.action]
    return tuple(actions[-1].values[name] for name in view.table.columns) if actions else None


def _cells(table: Table, row: Sequence[str]) -> tuple[Cell, ...]:
    return tuple(zip(table.columns, row, strict=True))
