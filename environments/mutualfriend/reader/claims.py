"""Translates between this game's statements and the claims that every task shares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ... import Claim, Table, fold
from . import game_words as game
from .evidence import NamedValue, Reading, SpeechAct, Statement
from .replies import Context

Listed = Mapping[str, Mapping[str, str]]
"""By column, all values that a table could have, under their `fold`."""
_UNSURE = 0.5


def as_claims(reading: Reading, table: Table, listed: Listed) -> tuple[Claim, ...]:
    """What the holder of `table` has said in so many words. What it only implied is left out."""
    claims = [c for one in reading.claims if not one.implied for c in _claims(one, table, listed)]
    if reading.topics:
        among = {
            table.columns[t.column]: t.values[0] for t in reading.among if t.column is not None
        }
        columns = tuple(table.columns[column] for column in reading.topics)
        claims = [claim for claim in claims if claim != Claim("asks", among)]
        claims.append(Claim("asks", among, columns))
    return tuple(dict.fromkeys(claims))


def _claims(said: Statement, table: Table, listed: Listed) -> Iterator[Claim]:
    # Words that may or may not be about the last friend get the reading that claims the least.
    joint = said.personal or not said.positive
    terms = (*said.about, *said.terms) if joint else said.terms
    cells = [_cell(term, table, listed) for term in terms]
    values = {column: value for column, value, _ in cells}
    sure = said.sure * min(sure for _, _, sure in cells) if len(values) == len(cells) else _UNSURE
    claim = Claim("has", values, confidence=sure, words=said.words)
    if said.stance is SpeechAct.HAS or said.told:
        yield replace(claim, count=None if said.about else said.count)
    if said.stance is not SpeechAct.HAS:
        yield replace(claim, kind=said.stance.value)


def _cell(term: NamedValue, table: Table, listed: Listed) -> tuple[str, str, float]:
    """The column and value that a term names, and how sure that is."""
    typed = fold(term.words)
    own = term.own and typed in term.key
    for column in () if own else table.columns:
        if value := listed.get(column, {}).get(typed):
            return column, value, 1.0
    if term.column is None:
        return table.columns[0], term.values[0], _UNSURE
    column = table.columns[term.column]
    # Unknown words in lower case may be no value at all.
    shaped = term.words[:1].isupper() or any(map(game.kind_shown, typed.split()))
    known = term.own or shaped or game.kind_of(column) in game.CLOSED
    return column, term.values[0], term.sure if known and len(term.values) == 1 else _UNSURE


def from_claims(claims: Sequence[Claim], table: Table, context: Context) -> Reading:
    """The reading that a language model's claims amount to."""
    statements, topics, among = [], list[int](), tuple[NamedValue, ...]()
    for claim in claims:
        named = [(name, value) for name, value in claim.values.items() if name in table.columns]
        terms = tuple(_term(table, name, value) for name, value in named)
        whole = len(terms) == len(claim.values)
        if claim.kind == "asks" and (asked := [c for c in claim.columns if c in table.columns]):
            topics += [table.columns.index(c) for c in asked if c not in claim.values]
            among = among or terms
        stance = _STANCES.get(claim.kind)
        if claim.kind == "has" and claim.count == 0:
            stance = SpeechAct.LACKS
        # To deny a friend with one more value is not to deny the rest.
        if stance is None or not (whole or stance in (SpeechAct.HAS, SpeechAct.ASKS)):
            continue
        replied = (
            [c.terms for c in context.question] if claim.kind in ("accepts", "refuses") else []
        )
        counted = claim.count if whole and stance is SpeechAct.HAS else None
        share = min(1.0, counted / context.rows) if counted and counted > 0 else None
        for group in [terms] if terms else replied if len(replied) == 1 else []:
            reply = stance is not SpeechAct.ASKS and all(map(context.asked, group))
            sure = claim.confidence
            statements.append(
                Statement(stance, group, claim.words, share, sure, reply, count=counted)
            )
    return Reading(
        tuple(statements), topics=tuple(dict.fromkeys(topics)), among=among if topics else ()
    )


_STANCES = {
    "has": SpeechAct.HAS,
    "accepts": SpeechAct.HAS,
    "asks": SpeechAct.ASKS,
    "proposes": SpeechAct.ASKS,
    "lacks": SpeechAct.LACKS,
    "refuses": SpeechAct.LACKS,
    "retracts": SpeechAct.RETRACTS,
}


def _term(table: Table, column: str, value: str) -> NamedValue:
    own = next((cell for cell in table.column(column) if fold(cell) == fold(value)), None)
    return NamedValue(value, table.columns.index(column), (own or value,), own is not None)
