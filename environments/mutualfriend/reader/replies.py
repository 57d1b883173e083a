"""What an utterance means in the light of the one before: bare and partial answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...english import VALUE, any_of, ordinal, words
from . import game_words as game
from .bare_answers import DOUBTFUL, settles, sureness
from .clauses import FriendClause
from .evidence import NamedValue, SpeechAct, Statement

_POINTING = game.COUNTING | game.NEGATIONS | {"the", "to", "we", "share", "match", "matches"}
_EVERY_ONE = ("to both", "of those", "of these", "neither", "of that", "either of", "no to all")
_THE_REST = ("rest", "the others", "the other", "else")
_NAMESAKE = any_of(
    "^(?:not (?:that|this|my|the same|the right)|(?:a |the )?(?:wrong|different)) @",
    "^(?:neither|none) of my @ (?:fit|match|is that|is the)\\w*",
)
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
        return term.column is not None and self.kinds[term.column] in game.CLOSED


def turns_away(clause: FriendClause, context: Context) -> bool:
    """Whether "no darts?", after a question about chess, is "no, darts?" without its comma."""
    if clause.plain != ("no", VALUE) or not context.question or context.answered:
        return False
    (term,) = clause.terms
    if context.asked(term) or any(term.key in claim.key for claim in context.crossed):
        return False
    asked = [old for claim in context.question for old in claim.terms]
    return clause.queried or (
        context.closed(term) and [old.column for old in asked] == [term.column]
    )


def namesake(clause: FriendClause, context: Context) -> bool:
    """Whether a clause denies the friend and grants a value, as "not that Tom" does."""
    return (
        len(clause.terms) == 1
        and context.asked(clause.terms[0])
        and bool(_NAMESAKE.search(clause.text))
    )


def pointed_at(clause: FriendClause, context: Context) -> list[Statement]:
    """Reads "just the last one" and "no to the first" against a list that was asked."""
    places = [place for word in clause.plain if (place := ordinal(word)) is not None]
    others_point = all(word in _POINTING or ordinal(word) is not None for word in clause.plain)
    listed = context.question
    if len(listed) < 2 or not places or not others_point:
        return []
    meant = [listed[place] for place in places if place < len(listed)]
    size = max(game.NUMBERS.get(word, 1) for word in clause.plain)
    if len(places) == 1 and size > 1:
        meant = list(listed[-size:] if places[0] < 0 else listed[:size])
    stance = SpeechAct.LACKS if clause.lacks else SpeechAct.HAS
    others = listed if clause.holds(("just", "only")) and not clause.lacks else ()
    return [
        *(Statement(stance, claim.terms, clause.typed) for claim in meant),
        *(
            Statement(SpeechAct.LACKS, claim.terms, clause.typed)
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


def apart(clause: FriendClause, claims: Sequence[Statement], context: Context) -> list[Statement]:
    """Reads "I have them, but not together"."""
    earlier = [claim for claim in claims if claim.stance is not SpeechAct.ASKS]
    joint = next((claim for claim in earlier if len(claim.terms) > 1), None)
    if joint and context.question and not all(map(context.asked, joint.terms)):
        joint = None
    source = joint or next((claim for claim in context.question if len(claim.terms) > 1), None)
    if not source:
        return list(claims)
    denied = {claim.key for claim in claims if not claim.positive}
    # "My Tom plays darts, so it is not the same person" grants no other value of the question.
    told = [claim.terms for claim in earlier if claim.positive and not joint]
    differs = any(len({context.asked(term) for term in terms}) == 2 for terms in told)
    typed, sure = (joint.words, 1.0) if joint else (clause.typed, 0.7)
    return [
        *(
            Statement(SpeechAct.HAS, (term,), typed, sure=sure, reply=True, implied=not joint)
            for term in source.terms
            if frozenset([term.key]) not in denied and not differs
        ),
        Statement(SpeechAct.LACKS, source.terms, clause.typed, reply=True),
        *(claim for claim in claims if claim is not joint),
    ]


def passed_over(
    said: Sequence[Statement], clauses: Sequence[FriendClause], context: Context
) -> Iterator[Statement]:
    """Reads "only Tom" and "Tom, but not the rest" as denying what else was asked."""
    named = {term.key for claim in said for term in claim.terms}
    asked = [term for claim in context.question for term in claim.terms]
    others = [term for term in asked if term.key not in named]
    if len(others) == len(asked):
        return
    rest = [clause for clause in clauses if clause.lacks and clause.says(*_THE_REST)]
    only = [
        clause
        for clause in clauses
        if clause.holds(("only", "just")) and clause.terms and not clause.share(1)
        if not clause.asks and all(map(context.asked, clause.terms))
    ]
    for clause in (rest or only)[:1]:
        for term in others:
            sure = _SLIGHT if context.closed(term) else 0.8
            yield Statement(SpeechAct.LACKS, (term,), clause.typed, sure=sure, reply=True)


def affirmed(
    yes: FriendClause, said: Sequence[Statement], clauses: Sequence[FriendClause], context: Context
) -> Iterator[Statement]:
    """The claims that a bare yes makes, unless the rest of the utterance takes it back."""
    replies = [claim for claim in said if claim.reply]
    differs = any(c.link in ("but", "except", "though") and not c.asks for c in clauses)
    differs |= words(yes.utterance)[-1].text == "though"
    if (differs and len(clauses) > 1) or any(not claim.positive for claim in replies):
        # "Yes, but he likes chess" agrees with every value that it does not replace.
        named = [term for claim in said for term in claim.terms]
        replaced = {term.column for term in named if not context.asked(term)}
        for term in (term for claim in context.question for term in claim.terms):
            if term.column not in replaced and all(term.key != one.key for one in named):
                yield Statement(SpeechAct.HAS, (term,), yes.typed, sure=0.6, reply=True)
        return
    several = len(context.question) > 1
    each = yes.holds(("both", "all"))
    # "Yes, I have Tom" may grant only the name, which "yes, I'll select Tom" does not.
    partly = replies and not any(settles(c) and c.holds(game.SETTLE) for c in clauses)
    for claim in context.question:
        if any(reply.key >= claim.key for reply in replies) or (replies and several):
            continue
        sure = _SLIGHT if partly else 0.4 if several and not each else 1.0
        sure *= min(DOUBTFUL if context.crossed else 1.0, sureness(yes, clauses))
        # Of a whole friend, "all four" counts values.
        counts = not several and len(claim.terms) < len(context.kinds)
        share, count = (
            (yes.share(context.rows), yes.count(context.rows)) if counts else (None, None)
        )
        yield Statement(
            SpeechAct.HAS, claim.terms, yes.typed, share, sure, True, claim.about, count=count
        )


def refused(
    noes: Sequence[FriendClause], said: Sequence[Statement], context: Context
) -> Iterator[Statement]:
    """The claims that a bare no makes."""
    named = {term.key for claim in said for term in claim.terms}
    sweeping = any(clause.says(*_EVERY_ONE) and not clause.says("all of") for clause in noes)
    for claim in (*context.crossed, *context.question):
        if any(one.key == claim.key or (one.positive and one.key > claim.key) for one in said):
            continue
        sure = 1.0 if sweeping or not context.crossed else 0.7
        sure = sure if sweeping or claim in context.question else _SLIGHT
        sure *= 1.0 if any(no.certainty == 1 for no in noes) else DOUBTFUL
        yield Statement(SpeechAct.LACKS, claim.terms, noes[0].typed, None, sure, True, claim.about)
        # After several friends, "none of those" denies the friends and not each of their values.
        each = sweeping and len(context.question) == 1 and len(claim.terms) > 1
        for term in claim.terms if each else ():
            if term.key not in named and not context.closed(term):
                yield Statement(
                    SpeechAct.LACKS, (term,), noes[0].typed, sure=0.8, reply=True, implied=True
                )
