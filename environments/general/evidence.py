"""The claims that a seat has heard, and how well a scenario explains each of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..beliefs import ClaimReader
from ..claims import Claim
from ..history import Played
from ..table import Table
from ..view import View

CERTAIN = 0.85
"""A claim about a table that was read with this confidence is taken as true."""
ABOUT_SOLUTION = ("proposes", "accepts", "refuses")
_ACTION_CONFIDENCE = 0.75
_MOST_TRUST = 0.985
"""An opinion can be wrong, however clearly it was put."""
_TRUST_IN_A_REFUSAL = 0.995
"""Players rule out what they know to be wrong, but propose what they only guess."""


@dataclass(frozen=True, slots=True)
class Heard:
    """A claim that `seat` made in `view.history[move]`."""

    move: int
    seat: int
    claim: Claim


def heard_claims(reader: ClaimReader, view: View) -> list[Heard]:
    """The claims that still stand, oldest first, this seat's own among them.

    A claim lapses when its speaker takes it back, says the opposite, or says it again. A visible
    action that names slots counts as a proposal, and a `completes` gets the count of the rows told.
    In a world, agreeing to a proposal that this seat missed counts as making it.
    """
    standing: list[Heard] = []
    proposed: set[tuple[str, str]] = set()
    for move, played in enumerate(view.history):
        claims = reader.claims(view, move) if played.utterance else ()
        for claim in (*_proposed_by_action(view, played), *claims):
            if claim.kind == "accepts" and view.changing and claim.values.items() - proposed:
                claim = replace(claim, kind="proposes")
            if claim.kind == "proposes":
                proposed |= claim.values.items()
            standing = [h for h in standing if h.seat != played.seat or not _lapses(h.claim, claim)]
            if claim.kind == "completes":
                told = [h.claim for h in standing if h.seat == played.seat]
                claim = _counted(claim, told, view.table)
            if claim.kind != "retracts":
                standing.append(Heard(move, played.seat, claim))
    return standing


def hears(played: Played, seat: int) -> bool:
    """Whether `seat` heard an utterance, as far as the seat whose entry this is can tell."""
    if seat == played.seat:
        return True
    if played.to and seat not in played.to:
        return False
    return played.witnesses is None or seat in played.witnesses


def heard_by(view: View, heard: Sequence[Heard], seat: int) -> list[Heard]:
    """The claims that `seat` heard from others."""
    others = [h for h in heard if h.seat != seat]
    return [h for h in others if seat == view.seat or hears(view.history[h.move], seat)]


def is_certain(claim: Claim) -> bool:
    return claim.kind in ("has", "lacks") and claim.confidence >= CERTAIN


def likelihood(claim: Claim, table: Table, solution: Mapping[str, str]) -> float:
    """How well a speaker with this table, and this solution, fits a claim: from 0 to 1."""
    trust = _TRUST_IN_A_REFUSAL if claim.kind == "refuses" else _MOST_TRUST
    odds = min(1.0, (1 - min(claim.confidence, trust)) / max(claim.confidence, 1e-6))
    if claim.kind in ("has", "lacks"):
        if not all(column in table.columns for column in claim.values):
            return 1.0
        return 1.0 if claim.true_of(table) else 0.0 if is_certain(claim) else odds
    if claim.kind == "rates":
        return odds + (1 - odds) * _fit_of_rating(claim, table)
    if claim.kind in ("proposes", "refuses") and claim.values:
        same = all(solution.get(slot, value) == value for slot, value in claim.values.items())
        return 1.0 if same == (claim.kind == "proposes") else odds
    return 1.0


def _fit_of_rating(claim: Claim, table: Table) -> float:
    """A rating is relative: the cell's place among the numbers of its column."""
    rows = table.matching(claim.values)
    if not rows or claim.grade is None or not set(claim.columns[:1]) & set(table.columns):
        return float(bool(rows))
    try:
        numbers = [float(cell) for cell in table.column(claim.columns[0])]
        own = float(rows[0][table.columns.index(claim.columns[0])])
    except ValueError:
        return 1.0
    spread = max(numbers) - min(numbers)
    return (1 - abs((own - min(numbers)) / spread - claim.grade)) ** 3 if spread else 0.5


def _lapses(old: Claim, new: Claim) -> bool:
    if new.kind == "retracts":
        return old.kind != "asks" and new.values.items() <= old.values.items()
    if old.kind in ABOUT_SOLUTION and new.kind in ABOUT_SOLUTION:
        if "refuses" in (old.kind, new.kind):
            return old.values == new.values
        return bool(old.values.keys() & new.values.keys()) and old.kind == new.kind
    facts = {old.kind, new.kind} <= {"has", "lacks"}
    if facts and old.kind != new.kind:
        has, lacks = (old, new) if old.kind == "has" else (new, old)
        return lacks.values.items() <= has.values.items()
    return old == new


def _counted(claim: Claim, told: Sequence[Claim], own: Table) -> Claim:
    """ "That is all" says how many rows there are, if each row told can be told from the others."""
    rows = {
        frozenset(one.values.items()): one.count or 1
        for one in told
        if one.kind == "has" and one.values and claim.values.items() <= one.values.items()
    }
    whole = all(len(row) >= len(own.columns) for row in rows)
    return replace(claim, count=sum(rows.values()) if whole else None)


def as_evidence(heard: Sequence[Heard], seat: int) -> list[Heard]:
    """The claims that tell `seat` something: those of others, with `completes` as a count."""
    evidence = []
    for one in heard:
        claim = one.claim
        if claim.kind == "completes" and claim.count is not None:
            claim = replace(claim, kind="has")
        if one.seat != seat and claim.kind in ("has", "lacks", "rates", "proposes", "refuses"):
            evidence.append(replace(one, claim=claim))
    return evidence


def _proposed_by_action(view: View, played: Played) -> list[Claim]:
    slots = {slot.name: slot for slot in view.slots}
    if view.changing or not played.action or played.hidden:
        return []
    values = {name: value for name, value in played.action.values.items() if name in slots}
    return [Claim("proposes", values, confidence=_ACTION_CONFIDENCE)] if values else []
