"""Reads a clause that only changes one value of what was said before: "and so is the dog"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...claims import Claim
from ...english import Clause, stance
from .cues import CUES, cued, is_idle
from .lexicon import TaskLexicon
from .rows import terms_in
from .terms import Term

STATEMENTS = ("has", "lacks", "rates")
_SURE = 0.9


def echoed(lexicon: TaskLexicon, clause: Clause, before: Sequence[Claim]) -> list[Claim]:
    """Reads "the same goes for B" and "B does the opposite" after the utterance's last claims."""
    opposite = cued(clause, "opposite")
    if clause.question or clause.negated or not (opposite or cued(clause, "echoes")):
        return []
    terms = [term for _, term, _ in terms_in(clause)]
    if not before or len({(term.columns, term.slots) for term in terms}) != 1:
        return []
    last = [c for c in before if c.words == before[-1].words and c.kind not in ("asks", "accepts")]
    claims = [_with_value(claim, term, clause) for claim in last for term in terms]
    found = [claim for claim in claims if claim]
    return [turned for c in found for turned in _turned(lexicon, c)] if opposite else found


def denied_again(lexicon: TaskLexicon, clause: Clause, earlier: Sequence[Clause]) -> list[Claim]:
    """Reads "the cat isn't" after "most are red" as denying that the cat is red."""
    if not (earlier and cued(clause, "is_not")) or clause.question or earlier[-1].negated:
        return []
    return [
        Claim("lacks", {key.columns[0]: key.value, cell.columns[0]: cell.value}, words=clause.typed)
        for _, cell, _ in terms_in(earlier[-1])[-1:]
        for _, key, _ in terms_in(clause)
        if cell.columns and key.columns and lexicon.schema.keys(cell.columns[0]) == key.columns[:1]
    ]


def with_swaps_apart(said: Sequence[Clause]) -> Iterator[Clause]:
    """The clauses, with a cut at the comma of "swap Ann and Ben, Ann is better on soup"."""
    for clause in said:
        end = next((span.stop for span in clause.matches(CUES["swaps"])), 0)
        cut = end and clause.plain[end : end + 1] == (",",)
        yield from (clause.part(0, end), clause.part(end + 1)) if cut else (clause,)


def swapped(clause: Clause, proposals: Sequence[Claim], earlier: Sequence[Clause]) -> list[Claim]:
    """Reads "swap Ann and Ben" against the last proposal. It may name two values or two slots."""
    if not (proposals and cued(clause, "swaps")) or clause.negated:
        return []
    named, values = {term.value for _, term, _ in terms_in(clause)}, proposals[-1].values
    if len(named) == 1:  # "Swap her with Ben" is about the last such value named.
        before = [t.value for one in earlier for _, t, _ in terms_in(one) if t.value not in named]
        named.update([value for value in before if value in values.values()][-1:])
    slots = [slot for slot, value in values.items() if named & {slot, value}]
    if not len(slots) == len(named) == 2:
        return []
    new = {slot: values[other] for slot, other in zip(slots, reversed(slots), strict=True)}
    return [Claim("proposes", new, confidence=_SURE, words=clause.typed)]


def corrected_value(clause: Clause, said: Sequence[Claim]) -> list[Claim]:
    """Reads "I meant B, not A" as saying the speaker's last claims again, with the new value."""
    terms = terms_in(clause)
    new = [term for at, term, _ in terms if not clause.denies(at)]
    old = {term.value for at, term, _ in terms if clause.denies(at)}
    if len(new) != 1 or clause.question or not is_idle(w for w in clause.plain if w != "i"):
        return []
    claims = [c for c in said if c.kind in STATEMENTS and old <= set(c.values.values())]
    result = []
    for claim in claims if old else claims[-1:]:
        if (mended := _with_value(claim, new[0], clause)) and mended != claim:
            result += [Claim("retracts", claim.values, words=clause.typed), mended]
    return result


def corrected_row(found: Sequence[Claim], said: Sequence[Claim]) -> list[Claim]:
    """Reads "oops, I have the dog" as taking back the last value of that column."""
    if len(found) == 1 and found[0].kind == "has":
        new = found[0]
        for old in reversed(said):
            if old.kind in STATEMENTS and new.values.keys() <= old.values.keys():
                values = {**old.values, **new.values}
                kept = sum(values[column] == value for column, value in old.values.items())
                if values != old.values and kept >= len(values) - 1:
                    mended = replace(old, values=values, words=new.words)
                    return [Claim("retracts", old.values, words=new.words), mended]
                break
    return list(found)


def _with_value(claim: Claim, term: Term, clause: Clause) -> Claim | None:
    names = term.columns if claim.kind in STATEMENTS else term.slots
    fitting = [name for name in names if name in claim.values]
    if len(fitting) != 1:
        return None
    values, sure = {**claim.values, fitting[0]: term.value}, min(claim.confidence, _SURE)
    return replace(claim, values=values, confidence=sure, words=clause.typed)


def _turned(lexicon: TaskLexicon, claim: Claim) -> Iterator[Claim]:
    """The claim with "fall" for "rise", where its column has just one such opposite."""
    for column, value in claim.values.items() if claim.kind == "has" else ():
        sign = stance(value.lower())
        others = [
            other
            for other in lexicon.columns[column]
            if sign and stance(other.lower()) == -sign and "none" not in (value, other)
        ]
        if len(others) == 1 and lexicon.schema.keys(column):
            yield replace(claim, values={**claim.values, column: others[0]})
