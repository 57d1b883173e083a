"""What an utterance means in the light of the one before: bare and partial answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from . import english
from .clauses import VALUE, Clause
from .evidence import NamedValue, SpeechAct, Statement

FINDS = (
    "thats it", "thats the one", "that is it", "that is the one", "thats him", "thats her",
    "thats them", "thats our", "must be", "has to be", "found it", "found them", "found him",
    "found her", "found our", "a match", "bingo", "is our", "going with", "go with that",
    "is the one", "gotta be", "winner",
)  # fmt: skip
_AGREEMENTS = (
    "me too", "same here", "so do i", "i do", "mine too", "mine do", "as well", "have that",
    "got that", "got one", "have one", "have him", "have her", "got him", "got her", "thats right",
    "have those", "have them", "have both", "have some", "some do", "have it", "got it too",
    "that matches", "sure do", "he does", "she does", "they do", "he is", "she is", "uh huh",
    "of course", "know him", "know her", "know them", "mine does", "it is", "he did", "she did",
    "think so", "sounds right", "looks right", "you got it", "you have it", "try it", "try that",
    "try him", "try her", "thats mine", "got them", "believe so", "surely do", "certainly do",
    "spot on", "sounds good", "nailed it", "you bet", "for sure", "rings a bell", "the same",
)  # fmt: skip
_LONE_AGREEMENTS = (
    "same", "both", "some", "match", "sure", "mhm", "check", "right", "true", "perfect", "totally",
)  # fmt: skip
_NEAR_MISSES = frozenset(("close", "almost", "nearly"))
_EXCLAIMING = _NEAR_MISSES | {"so", "very", "pretty", "oh", "ooh", "ah", "aw", "ugh", "thats"}
_ORDINALS = {"first": 0, "former": 0, "second": 1, "third": 2, "last": -1, "latter": -1}
_POINTING = frozenset().union(
    _ORDINALS, english.COUNTING, english.YES, english.NO, english.NEGATIONS, ("the", "to", "but")
)
_NOT_THIS_ONE = ("to", "should", "can", "we", "someone", "somebody", "random", "randomly", "before")
_BESIDE_THE_POINT = ("what", "if", "let", "total", "already", "earlier")
_NON_ANSWERS = ("dont know", "dont get", "not yet", "not easy", "not good", "not going")
_EVERY_ONE = ("to both", "of those", "of these", "neither", "of that", "either of", "no to all")
_THE_REST = ("the rest", "the others", "the other", "else")
_SLIGHT = 0.3
"""How sure a claim is that was only implied."""


@dataclass(frozen=True, slots=True)
class Context:
    """What an utterance is read against."""

    kinds: tuple[str | None, ...]
    rows: int
    question: tuple[Statement, ...] = ()
    """The other seat's open claims, which a bare answer is about."""
    previous: tuple[Statement, ...] = ()
    """The speaker's own last claims, which a correction is about."""
    answered: bool = False
    """The speaker has answered the `question` already, so a bare "no" is about something else."""
    resumes: bool = False
    """Nothing has been claimed since `previous`."""
    crossed: tuple[Statement, ...] = ()
    """Unanswered claims of the other seat's earlier messages. A bare answer may be late."""
    earlier: tuple[Statement, ...] = ()
    """The whole friends whom the other seat asked about before the `question`."""
    topic: int | None = None
    """The column that the other seat has just asked for."""

    def asked(self, term: NamedValue) -> bool:
        return any(set(term.key) & set(old.key) for claim in self.question for old in claim.terms)

    def closed(self, term: NamedValue) -> bool:
        """Whether the term is a time or a place, of which nearly everybody has every value."""
        return term.column is not None and self.kinds[term.column] in english.CLOSED


def bare_answer(clause: Clause) -> bool | None:
    """Whether a clause with no values says yes or no."""
    if clause.says(*_NON_ANSWERS) and not clause.holds(english.ANY | {"them", "him", "her"}):
        return None
    if clause.holds(("hate", "dislike")):
        return None
    missed = clause.holds(_NEAR_MISSES) and _EXCLAIMING.issuperset(clause.words)
    if (missed and not clause.asks) or (clause.negated and clause.says("ring a bell", "any bells")):
        return False
    # A negation about something else, like "my screen is not loading", answers nothing.
    strange = [word.isalpha() and word not in english.CHAT for word in clause.words]
    if sum(strange) > 1 or (clause.words[0] in ("my", "the") and any(strange[1:2])):
        return None
    if clause.negated:
        return None if clause.queried and len(clause.words) > 1 else False
    if clause.holds(english.YES) and not (clause.says("see ya") or clause.asks):
        return True
    if clause.words in (("i", "wish"), ("i", "wish", "i", "did")):
        return False
    words = clause.words
    if clause.asks or words[0] in english.WH or clause.holds(_BESIDE_THE_POINT):
        return None
    # "I have 9 friends" is the length of the list.
    if words[-1] == "friends" and english.NUMBERS.get(words[-2:][0], 0) > 4:
        return None
    some = clause.share(1) or clause.says("have someone", "have a friend", "know someone")
    counts = some and len(words) <= 10 and english.COUNTING.issuperset(words)
    lone = len(clause.words) == 1 and clause.holds(_LONE_AGREEMENTS)
    picked = clause.holds(english.SETTLE) and not clause.holds(_NOT_THIS_ONE)
    return True if counts or lone or picked or clause.says(*_AGREEMENTS, *FINDS) else None


def turns_away(clause: Clause, context: Context) -> bool:
    """Whether "no darts?", after a question about chess, is "no, darts?" without its comma."""
    if clause.words != ("no", VALUE) or not context.question or context.answered:
        return False
    (term,) = clause.terms
    if context.asked(term) or any(term.key in claim.key for claim in context.crossed):
        return False
    asked = [old for claim in context.question for old in claim.terms]
    return clause.queried or (
        context.closed(term) and [old.column for old in asked] == [term.column]
    )


def pointed_at(clause: Clause, context: Context) -> list[Statement]:
    """Reads "just the last one" and "no to the first" against a list that was asked."""
    places = [_ORDINALS[word] for word in clause.words if word in _ORDINALS]
    listed = context.question
    if len(listed) < 2 or not places or not _POINTING.issuperset(clause.words):
        return []
    meant = [listed[place] for place in places if place < len(listed)]
    stance = SpeechAct.LACKS if clause.negated else SpeechAct.HAS
    others = listed if clause.holds(("just", "only")) and not clause.negated else ()
    return [
        *(Statement(stance, claim.terms, clause.text) for claim in meant),
        *(
            Statement(SpeechAct.LACKS, claim.terms, clause.text)
            for claim in others
            if claim not in meant
        ),
    ]


def unconfirmed(said: Sequence[Statement], context: Context) -> Iterator[Statement]:
    """Whoever is asked about a whole friend, and has that friend, talks of nothing else."""
    for claim in () if context.answered or all(c.vague for c in said) else context.question:
        whole = claim.stance is SpeechAct.ASKS and len(claim.terms) == len(context.kinds)
        if not whole or any(one.key == claim.key for one in said):
            continue
        if denial := next((c for c in said if not c.positive and c.key < claim.key), None):
            yield Statement(SpeechAct.LACKS, claim.terms, denial.words, sure=0.5, reply=True)
        elif not all(one.key <= claim.key for one in said):
            # "Tom and chess, but evening" says just where the speaker's friend differs.
            stated = [term for one in said if one.stance is SpeechAct.HAS for term in one.terms]
            others = {term.column for term in stated if not context.asked(term)} - {None}
            kept = {term.column for term in stated if context.asked(term)}
            sure = 0.8 if kept and others - kept else _SLIGHT
            yield Statement(SpeechAct.LACKS, claim.terms, said[0].words, sure=sure, reply=True)


def as_replies(claims: Sequence[Statement], refuses: bool, context: Context) -> list[Statement]:
    """Marks the claims that only take up the question's values."""
    partly = refuses or any(claim.stance is SpeechAct.LACKS for claim in claims)
    result: list[Statement] = []
    for claim in claims:
        if claim.stance is SpeechAct.ASKS or not all(map(context.asked, claim.terms)):
            result.append(claim)
        elif claim.positive and partly and 1 < len(claim.terms) < len(context.kinds):
            # "I have Tom and chess, but no Vantor" does not say that Tom plays chess.
            result += [Statement(claim.stance, (t,), claim.words, reply=True) for t in claim.terms]
        else:
            about = next((old.about for old in context.question if old.key == claim.key), ())
            result.append(replace(claim, reply=True, about=about))
    return result


def apart(clause: Clause, claims: Sequence[Statement], context: Context) -> list[Statement]:
    """Reads "I have them, but not together"."""
    earlier = [claim for claim in claims if claim.stance is not SpeechAct.ASKS]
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
            Statement(SpeechAct.HAS, (term,), words, sure=sure, reply=True)
            for term in source.terms
            if frozenset([term.key]) not in denied
        ),
        Statement(SpeechAct.LACKS, source.terms, clause.text, reply=True),
        *(claim for claim in claims if claim is not joint),
    ]


def passed_over(
    said: Sequence[Statement], clauses: Sequence[Clause], context: Context
) -> Iterator[Statement]:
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
            sure = _SLIGHT if context.closed(term) else 0.8
            yield Statement(SpeechAct.LACKS, (term,), clause.text, sure=sure, reply=True)


def affirmed(
    yes: Clause, said: Sequence[Statement], clauses: Sequence[Clause], context: Context
) -> Iterator[Statement]:
    """The claims that a bare yes makes, unless the rest of the utterance takes it back."""
    replies = [claim for claim in said if claim.reply]
    differs = any(c.holds(("but", "though", "tho", "except")) and not c.asks for c in clauses)
    if (differs and len(clauses) > 1) or any(not claim.positive for claim in replies):
        # "Yes, but he likes chess" agrees with every value that it does not replace.
        named = [term for claim in said for term in claim.terms]
        replaced = {term.column for term in named if not context.asked(term)}
        for term in (term for claim in context.question for term in claim.terms):
            if term.column not in replaced and all(term.key != one.key for one in named):
                yield Statement(SpeechAct.HAS, (term,), yes.text, sure=0.6, reply=True)
        return
    several = len(context.question) > 1
    each = yes.holds(("both", "all"))
    for claim in context.question:
        if any(reply.key >= claim.key for reply in replies) or (replies and several):
            continue
        sure = _SLIGHT if replies else 0.4 if several and not each else 1.0
        sure *= 0.6 if context.crossed else 1.0
        share = None if several else yes.share(context.rows)
        yield Statement(SpeechAct.HAS, claim.terms, yes.text, share, sure, True, claim.about)


def refused(
    noes: Sequence[Clause], said: Sequence[Statement], context: Context
) -> Iterator[Statement]:
    """The claims that a bare no makes."""
    named = {term.key for claim in said for term in claim.terms}
    sweeping = any(clause.says(*_EVERY_ONE) for clause in noes)
    for claim in (*context.crossed, *context.question):
        if any(one.key == claim.key or (one.positive and one.key > claim.key) for one in said):
            continue
        sure = 1.0 if sweeping or not context.crossed else 0.7
        sure = sure if sweeping or claim in context.question else _SLIGHT
        yield Statement(SpeechAct.LACKS, claim.terms, noes[0].text, None, sure, True, claim.about)
        for term in claim.terms if sweeping and len(claim.terms) > 1 else ():
            if term.key not in named and not context.closed(term):
                yield Statement(SpeechAct.LACKS, (term,), noes[0].text, sure=0.8, reply=True)
