"""Answers that point at what was asked without naming it: "wrong school", "the one before"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...english import VALUE, any_of
from ...english import words as plain_words
from . import game_words as game
from .clauses import FriendClause
from .evidence import NamedValue, SpeechAct, Statement
from .replies import Context

_NOUNS = {
    word: kind
    for word, kind in game.TOPICS.items()
    if word in (*game.KINDS, "college", "university", "degree", "job", "employer", "place")
}
_SAME = frozenset(("same", "right", "correct", "match", "matches"))
_OTHER = frozenset(("different", "wrong", "another", "other", "off", "differ", "differs"))
_LINKS = frozenset(("the", "a", "is", "are", "and", *_NOUNS))
_BACK = any_of(
    "(?:previous|earlier|original) (?:one|friend|person|guess|suggestion)|one (?:before|earlier)",
    "you (?:first|originally|previously) \\w+|you \\w+ (?:about )?(?:earlier|before|previously)",
    "(?:first|last) (?:one|friend|person) you|your (?:first|earlier|previous) \\w+",
)
_ASSENT = game.HAVE | _SAME | {"yes", "definitely", "list"}


def by_column(clauses: Sequence[FriendClause], context: Context) -> list[Statement]:
    """Reads "same school, different major" and "everything but the hobby"."""
    if len(context.question) != 1 or context.answered:
        return []
    (asked,) = context.question
    terms = {context.kinds[t.column]: t for t in asked.terms if t.column is not None}
    verdicts: dict[NamedValue, tuple[bool, str]] = {}
    for index, clause in enumerate(clauses):
        before = clauses[index - 1] if index else None
        sweeps = before is not None and not before.terms and _sweeping(before)
        excepts = clause.link in ("but", "except") and before is not None and not before.lacks
        if clause.terms or clause.asks:
            continue
        for kind, same in _verdicts(clause, excepts):
            if kind in terms:
                verdicts[terms[kind]] = (same, clause.typed)
                rest = clause.says("and everything") if same else sweeps and excepts
                for term in asked.terms if rest else ():
                    verdicts.setdefault(term, (True, clause.typed))
    if len(verdicts) == len(asked.terms) and all(same for same, _ in verdicts.values()):
        return [Statement(SpeechAct.HAS, asked.terms, verdicts[asked.terms[0]][1], reply=True)]
    claims = [
        Statement(SpeechAct.HAS, (term,), words, reply=True)
        for term, (same, words) in verdicts.items()
        if same
    ]
    denials = [words for same, words in verdicts.values() if not same]
    if len(asked.terms) > len(claims):
        denials += [c.typed for c in clauses if claims and c.holds(("just", "only", "else"))]
    return [
        *claims,
        *(Statement(SpeechAct.LACKS, asked.terms, text, reply=True) for text in denials[:1]),
    ]


def _sweeping(clause: FriendClause) -> bool:
    return clause.holds(("yes", "all", "everything"))


def _verdicts(clause: FriendClause, excepts: bool) -> Iterator[tuple[str, bool]]:
    """Each kind of attribute that a clause names, and whether it is said to agree."""
    words = clause.plain
    for at, word in enumerate(words):
        if word not in _NOUNS:
            continue
        before = next((w for w in reversed(words[:at]) if w not in _LINKS), "")
        after = next((w for w in words[at + 1 :] if w not in _LINKS), "")
        # In "name right school wrong" each verdict follows its noun.
        near = (after, before) if words[0] in _LINKS else (before, after)
        if judged := next((w for w in near if w in _SAME | _OTHER), None):
            yield _NOUNS[word], judged in _SAME and not clause.lacks
        elif not after and before in ("just", "only"):
            yield _NOUNS[word], True
        elif not after and (before == "not" or (excepts and not before)):
            yield _NOUNS[word], False
        elif not after and words[0] in ("yes", "nope", "no"):
            yield _NOUNS[word], words[0] == "yes"


def recalled(clauses: Sequence[FriendClause], context: Context) -> list[Statement] | None:
    """Reads "wait, I do have the Tom one" as a late yes. None if nothing points back."""
    if not any(clause.holds(_ASSENT) and not clause.lacks for clause in clauses):
        return None
    for clause in clauses:
        if clause.lacks or clause.asks:
            continue
        if _BACK.search(clause.text):
            named = {term.key for term in clause.terms}
            meant = [old for old in context.earlier if named <= old.key]
            meant = meant[:1] if clause.holds(("first", "original", "originally")) else meant
            if named and not meant:
                continue
        elif clause.says(f"the {VALUE} one", f"that {VALUE}") and len(clause.terms) == 1:
            (term,) = clause.terms
            meant = [old for old in context.earlier if term.key in old.key]
            if context.asked(term) or not meant:
                continue
        else:
            continue
        return [
            *(
                Statement(SpeechAct.LACKS, c.terms, clause.typed, sure=0.3)
                for c in context.question
            ),
            *(
                Statement(SpeechAct.HAS, c.terms, clause.typed, sure=0.8, reply=True)
                for c in meant[-1:]
            ),
        ]
    return None


def narrowed(claim: Statement, context: Context) -> Statement:
    """After a yes, "all morning" and "none of them ski" speak only of those who were asked for."""
    words = {word.text for word in plain_words(claim.words)}
    sweeping = claim.share == 1 if claim.positive else "them" in words
    if not sweeping or len(context.question) != 1 or words & {"my", "mine", "friends"}:
        return claim
    group = context.question[0].terms
    if any(term.column in (None, *(old.column for old in group)) for term in claim.terms):
        return claim
    sole = group if claim.positive else ()
    return replace(claim, terms=(*group, *claim.terms), share=None, count=None, sole=sole)


def presumed(
    said: Sequence[Statement], clauses: Sequence[FriendClause], context: Context
) -> Iterator[Statement]:
    """Whoever answers "mine likes darts" has somebody much like the friend who was asked about."""
    likened = any(
        clause.terms
        and not (clause.lacks or clause.asks or clause.says("of mine", "mine are", "mine all"))
        and clause.holds(("mine", "he", "she"))
        for clause in clauses
    )
    named = [term for claim in said for term in claim.terms]
    if not likened or len(named) != 1 or len(context.question) != 1 or context.answered:
        return
    asked = context.question[0].terms
    if not context.asked(named[0]) and named[0].column in {term.column for term in asked}:
        for term in asked:
            if term.column != named[0].column:
                yield Statement(SpeechAct.HAS, (term,), said[0].words, sure=0.4, reply=True)
