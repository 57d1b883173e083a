"""How speakers put right what they said themselves."""

from collections.abc import Sequence
from dataclasses import replace

from . import english
from .clauses import VALUE, Clause
from .evidence import SpeechAct, Statement
from .replies import Context


def second_thoughts(
    yes: Clause | None, noes: Sequence[Clause], clauses: Sequence[Clause], context: Context
) -> list[Statement]:
    """Reads "wait, I do" and "never mind" as being about the speaker's own last message."""
    if not (context.resumes and any(c.holds(english.SECOND_THOUGHTS) for c in clauses)):
        return []
    last = context.previous[-1]
    if yes:
        return [replace(last, stance=SpeechAct.HAS, words=yes.text, share=None, sure=1.0)]
    if noes and last.stance is not SpeechAct.ASKS:
        return [replace(last, stance=SpeechAct.LACKS, words=noes[0].text, share=None, sure=1.0)]
    withdrawals = [clause for clause in clauses if clause.holds(english.WITHDRAWALS)]
    return [Statement(SpeechAct.RETRACTS, last.terms, clause.text) for clause in withdrawals[:1]]


def corrects(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """Whether a clause with values puts right what its speaker said before."""
    at = clauses.index(clause)
    around = [clause, *(c for c in clauses[max(0, at - 1) : at + 2] if not c.terms)]
    words = {word for near in around for word in near.words}
    terse = "sorry" in words and words <= {"sorry", VALUE, "oh", "wait"}
    return terse or bool(words & english.CORRECTIONS) or any(c.says("i mean") for c in around)


def corrected(
    new: Statement, earlier: Sequence[Statement]
) -> tuple[Statement, list[Statement]] | None:
    """The claim that "evening, sorry" corrects, and the claims to put in its place."""
    if len(new.terms) != 1 or not new.positive:
        return None
    (term,) = new.terms
    for old in reversed(earlier):
        for wrong in old.terms:
            unplaced = None in (wrong.column, term.column) and len(old.terms) == 1
            if (wrong.column == term.column or unplaced) and wrong.key != term.key:
                terms = tuple(term if one is wrong else one for one in old.terms)
                return old, [
                    Statement(SpeechAct.RETRACTS, (wrong,), new.words),
                    replace(old, terms=terms, words=new.words, reply=False),
                ]
    return None
