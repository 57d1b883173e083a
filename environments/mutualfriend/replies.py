"""What an utterance means in the light of the one before: bare answers, and corrections."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from . import english
from .clauses import VALUE, Clause
from .evidence import Claim, Stance, Term

FINDS = (
    "thats it", "thats the one", "that is it", "that is the one", "thats him", "thats her",
    "thats them", "thats our", "must be", "has to be", "found it", "found them", "found him",
    "found her", "found our", "a match", "bingo", "is our", "going with", "go with that",
    "is the one", "gotta be",
)  # fmt: skip
_AGREEMENTS = (
    "me too", "same here", "so do i", "i do", "mine too", "mine do", "as well", "have that",
    "got that", "got one", "have one", "have him", "have her", "got him", "got her", "thats right",
    "have those", "have them", "have both", "have some", "some do", "have it", "got it too",
    "that matches", "sure do", "he does", "she does", "they do", "he is", "she is", "uh huh",
    "of course", "know him", "know her", "know them", "mine does", "it is", "he did", "she did",
)  # fmt: skip
_LONE_AGREEMENTS = ("same", "both", "some", "match", "sure", "mhm", "check", "right", "true")
_NON_ANSWERS = ("dont know", "dont get", "not yet", "not easy", "not good", "not going")
_EVERY_ONE = ("of those", "of these", "neither", "of that", "either of", "no to all")
_THE_REST = ("the rest", "the others", "the other", "else")


@dataclass(frozen=True, slots=True)
class Context:
    """What an utterance is read against."""

    kinds: tuple[str | None, ...]
    rows: int
    question: tuple[Claim, ...]
    """The other seat's open claims, which a bare answer is about."""
    previous: tuple[Claim, ...]
    """The speaker's own last claims, which a correction is about."""

    def asked(self, term: Term) -> bool:
        return any(set(term.key) & set(old.key) for claim in self.question for old in claim.terms)

    def closed(self, term: Term) -> bool:
        """Whether the term is a time or a place, of which nearly everybody has every value."""
        return term.column is not None and self.kinds[term.column] in english.CLOSED


def bare_answer(clause: Clause) -> bool | None:
    """Whether a clause with no values says yes or no."""
    if clause.says(*_NON_ANSWERS) and not clause.holds(english.ANY | {"them", "him", "her"}):
        return None
    # A negation about something else, like "my screen is not loading", answers nothing.
    if sum(word.isalpha() and word not in english.CHAT for word in clause.words) > 1:
        return None
    if clause.negated:
        return None if clause.queried and len(clause.words) > 1 else False
    if clause.holds(english.YES) and not (clause.says("see ya") or clause.asks):
        return True
    if clause.asks or clause.holds(english.WH | {"if", "think", "let", "lets", "total"}):
        return None
    counts = len(clause.words) <= 7 and clause.share(1) and set(clause.words) <= english.COUNTING
    lone = len(clause.words) == 1 and clause.holds(_LONE_AGREEMENTS)
    picked = clause.holds(english.SETTLE) and not clause.holds(("to", "should", "can", "we"))
    return True if counts or lone or picked or clause.says(*_AGREEMENTS, *FINDS) else None


def as_replies(claims: Sequence[Claim], refuses: bool, context: Context) -> list[Claim]:
    """Marks the claims that only take up the question's values."""
    partly = refuses or any(claim.stance is Stance.LACKS for claim in claims)
    result: list[Claim] = []
    for claim in claims:
        if claim.stance is Stance.ASKS or not all(map(context.asked, claim.terms)):
            result.append(claim)
        elif claim.positive and partly and 1 < len(claim.terms) < len(context.kinds):
            # "I have Tom and chess, but no Vantor" does not say that Tom plays chess.
            result += [Claim(claim.stance, (t,), claim.words, reply=True) for t in claim.terms]
        else:
            result.append(replace(claim, reply=True))
    return result


def apart(clause: Clause, claims: Sequence[Claim], context: Context) -> list[Claim]:
    """Reads "I have them, but not together"."""
    earlier = [claim for claim in claims if claim.stance is not Stance.ASKS]
    joint = next((claim for claim in earlier if len(claim.terms) > 1), None)
    if joint and context.question and not all(map(context.asked, joint.terms)):
        joint = None
    source = joint or next((claim for claim in context.question if len(claim.terms) > 1), None)
    if not source:
        return list(claims)
    denied = {claim.key for claim in claims if not claim.positive}
    words, sure = (joint.words, 1.0) if joint else (clause.text, 0.7)
    return [
        *(
            Claim(Stance.HAS, (term,), words, sure=sure, reply=True)
            for term in source.terms
            if frozenset([term.key]) not in denied
        ),
        Claim(Stance.LACKS, source.terms, clause.text, reply=True),
        *(claim for claim in claims if claim is not joint),
    ]


def passed_over(
    said: Sequence[Claim], clauses: Sequence[Clause], context: Context
) -> Iterator[Claim]:
    """Reads "only Tom" and "Tom, but not the rest" as denying what else was asked."""
    named = {term.key for claim in said for term in claim.terms}
    asked = [term for claim in context.question for term in claim.terms]
    others = [term for term in asked if term.key not in named]
    if len(others) == len(asked):
        return
    rest = [clause for clause in clauses if clause.negated and clause.says(*_THE_REST)]
    only = [
        clause
        for clause in clauses
        if clause.holds(("only", "just")) and clause.terms and not clause.share(1)
        if all(map(context.asked, clause.terms))
    ]
    for clause in (rest or only)[:1]:
        for term in others:
            sure = 0.3 if context.closed(term) else 0.8
            yield Claim(Stance.LACKS, (term,), clause.text, sure=sure, reply=True)


def affirmed(
    yes: Clause, said: Sequence[Claim], clauses: Sequence[Clause], context: Context
) -> Iterator[Claim]:
    """The claims that a bare yes makes, unless the rest of the utterance takes it back."""
    replies = [claim for claim in said if claim.reply]
    differs = any(c.holds(("but", "though", "tho", "except")) and not c.asks for c in clauses)
    if (differs and len(clauses) > 1) or any(not claim.positive for claim in replies):
        # "Yes, but he likes chess" agrees with every value that it does not replace.
        replaced = {term.column for claim in said for term in claim.terms}
        for term in (term for claim in context.question for term in claim.terms):
            if term.column not in replaced:
                yield Claim(Stance.HAS, (term,), yes.text, sure=0.6, reply=True)
        return
    several = len(context.question) > 1
    for claim in context.question:
        if any(reply.key >= claim.key for reply in replies) or (replies and several):
            continue
        sure = 0.3 if replies else 0.4 if several else 1.0
        share = None if several else yes.share(context.rows)
        yield Claim(Stance.HAS, claim.terms, yes.text, share, sure, reply=True)


def refused(noes: Sequence[Clause], said: Sequence[Claim], context: Context) -> Iterator[Claim]:
    """The claims that a bare no makes."""
    named = {term.key for claim in said for term in claim.terms}
    sweeping = any(clause.says(*_EVERY_ONE) for clause in noes)
    for claim in context.question:
        if any(one.positive and one.key >= claim.key for one in said):
            continue
        yield Claim(Stance.LACKS, claim.terms, noes[0].text, reply=True)
        for term in claim.terms if sweeping and len(claim.terms) > 1 else ():
            if term.key not in named and not context.closed(term):
                yield Claim(Stance.LACKS, (term,), noes[0].text, sure=0.8, reply=True)


def corrects(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """Whether a clause with values puts right what its speaker said before."""
    at = clauses.index(clause)
    around = [clause, *(c for c in clauses[max(0, at - 1) : at + 2] if not c.terms)]
    words = {word for near in around for word in near.words}
    terse = "sorry" in words and words <= {"sorry", VALUE, "oh", "wait"}
    return terse or bool(words & english.CORRECTIONS) or any(c.says("i mean") for c in around)


def corrected(new: Claim, earlier: Sequence[Claim]) -> tuple[Claim, list[Claim]] | None:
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
                    Claim(Stance.RETRACTS, (wrong,), new.words),
                    replace(old, terms=terms, words=new.words, reply=False),
                ]
    return None
