"""How speakers put right what they said themselves."""

from collections.abc import Sequence
from dataclasses import replace

from ...english import VALUE
from .clauses import FriendClause
from .evidence import SpeechAct, Statement
from .replies import Context

_WITHDRAWS = ("never mind", "scratch", "ignore", "disregard", "take that back", "take it back")


def second_thoughts(
    yes: FriendClause | None,
    noes: Sequence[FriendClause],
    clauses: Sequence[FriendClause],
    context: Context,
) -> list[Statement]:
    """Reads "wait, I do" and "never mind" as being about the speaker's own last message."""
    rethinks = any(
        c.corrects or c.holds(("wait", "actually", "wrong", "disregard")) for c in clauses
    )
    if not (context.resumes and rethinks):
        return []
    last = context.previous[-1]
    if yes:
        return [
            replace(last, stance=SpeechAct.HAS, words=yes.typed, share=None, count=None, sure=1.0)
        ]
    if noes and last.stance is not SpeechAct.ASKS:
        return [
            replace(
                last, stance=SpeechAct.LACKS, words=noes[0].typed, share=None, count=None, sure=1.0
            )
        ]
    withdrawals = [clause for clause in clauses if clause.says(*_WITHDRAWS)]
    return [Statement(SpeechAct.RETRACTS, last.terms, clause.typed) for clause in withdrawals[:1]]


def corrects(clause: FriendClause, clauses: Sequence[FriendClause]) -> bool:
    """Whether a clause with values puts right what its speaker said before."""
    at = clauses.index(clause)
    around = [clause, *(c for c in clauses[max(0, at - 1) : at + 2] if not c.terms)]
    words = {word for near in around for word in near.plain}
    terse = "sorry" in words and words <= {"sorry", VALUE, "oh", "wait"}
    starred = clause.utterance.count("*") == 1 and len(clauses) == 1
    # "Wait, I have Tom" adds a friend, and takes none back.
    admits = any(c.corrects and not c.says("wait", "my bad", "my mistake", "lied") for c in around)
    return terse or starred or admits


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
