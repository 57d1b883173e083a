"""Reads likes and dislikes in any words, for a table that has a column of them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...claims import Claim
from ...english import VALUE, Clause, stance, word_class, words
from .cues import cued, is_idle
from .lexicon import Feelings, TaskLexicon
from .rows import terms_in

_IN_A_LIST = word_class("joiners", "determiners")
_JOINERS = word_class("joiners")
_FIRST_PERSON = ("i", "me", "my")
_SURE, _NAMED_ONLY = 0.9, 0.6


def opinions_in(
    lexicon: TaskLexicon, feelings: Feelings, said: Sequence[Clause], asked: Sequence[Claim]
) -> dict[int, list[Claim]]:
    """By the index of each clause that gives the speaker's opinions, its claims.

    A thing that is named without an opinion waits for the next clause to give one, or else shares
    the last: "Rain? Can't stand it, and the same goes for fog."
    """
    questions = [q for q in asked if feelings.column in (*q.columns, *q.values)]
    waiting = [q.values[feelings.key] for q in questions if feelings.key in q.values]
    waiting = waiting if len(waiting) == len(questions) == 1 and questions[0].columns else []
    found: dict[str, tuple[int, int, float]] = {}
    last: int | None = None
    for index, clause in enumerate(said):
        # Once the talk has turned to a plan, only the first person brings it back to opinions.
        turned = any(_names_subject(lexicon, feelings, one) for one in said[:index])
        answers = bool(questions) and (not turned or clause.holds(_FIRST_PERSON))
        if not _is_opinion(lexicon, feelings, clause, answers):
            waiting = [] if clause.mentions else waiting
            continue
        parts = list(_parts(clause, feelings))
        if not parts:
            sign = None if cued(clause, "polite") else _stance(clause, 0, len(clause.words))
            waiting = waiting or _fronted(feelings, said[index - 1 : index], clause)
            if sign is not None and waiting:
                found |= dict.fromkeys(waiting, (index, sign, _SURE))
                waiting, last = [], sign
            continue
        waiting, signs = [], [sign for _, sign in parts if sign is not None]
        echoes = cued(clause, "likewise") or (is_idle(clause.plain) and ":" not in clause.plain)
        if last and not signs and echoes and clause.link in ("except", "but"):
            excepted = [thing for things, _ in parts for thing in things]
            found |= dict.fromkeys(excepted, (index, -last, _NAMED_ONLY))
            continue
        last = signs[0] if signs else last if echoes else None
        for things, sign in parts:
            last = last if sign is None else sign
            if sign is None and not signs and not cued(clause, "likewise"):
                waiting += things
            if last is not None and not clause.question:
                found |= dict.fromkeys(things, (index, last, _SURE * clause.certainty**0.3))
            elif _is_a_list(clause) and any(not question.values for question in questions):
                found = dict.fromkeys(things, (index, 1, _NAMED_ONLY)) | found
    claims: dict[int, list[Claim]] = {}
    for thing, (index, sign, sure) in found.items():
        if value := feelings.value(sign):
            values = {feelings.key: thing, feelings.column: value}
            claim = Claim("has", values, confidence=round(sure, 2), words=said[index].typed)
            claims.setdefault(index, []).append(claim)
    return claims


def with_opinions(
    feelings: Feelings,
    clause: Clause,
    opinions: Sequence[Claim],
    others: Sequence[Claim],
    asked: Sequence[Claim],
) -> list[Claim]:
    """A clause's opinions, and those of its `others` readings that can stand beside them."""
    if not opinions:
        named = any(feelings.key in term.columns for _, term, _ in terms_in(clause))
        named &= not cued(clause, "of_you")
        return [claim for claim in others if named or feelings.column not in claim.values]
    # In answer to "what do you like?", "more rain" is no fact about the last plan.
    answers = any(feelings.column in question.columns for question in asked)
    facts = [c for c in others if c.kind == "has" and feelings.column not in c.values]
    return [*opinions, *([] if answers else facts)]


def is_literal(clause: Clause) -> bool:
    """Whether the clause speaks of the table itself, so that its values mean just what they say."""
    return clause.holds(("row", "rows")) or cued(clause, "retracts") or cued(clause, "completes")


def _names_subject(lexicon: TaskLexicon, feelings: Feelings, clause: Clause) -> bool:
    columns = {column for _, term, _ in terms_in(clause) for column in term.columns}
    return any(not lexicon.schema.keys(column) for column in columns - {feelings.key})


def _fronted(feelings: Feelings, before: Sequence[Clause], clause: Clause) -> list[str]:
    """The thing that only seems to end a list in "I love sun and wind, rain I can't stand"."""
    for one in before:
        gap = clause.utterance[one.words[-1].end : clause.words[0].start]
        if one.plain[-2:] == (",", VALUE) and not gap.strip():
            return [t.value for _, t, _ in terms_in(one)[-1:] if feelings.key in t.columns]
    return []


def _is_a_list(clause: Clause) -> bool:
    return is_idle(clause.plain) and not {"+", "-"} & set(clause.utterance)


def _is_opinion(lexicon: TaskLexicon, feelings: Feelings, clause: Clause, asked: bool) -> bool:
    """Whether the clause may give the speaker's own opinion of a thing, and not a fact about it."""
    columns = {column for _, term, _ in terms_in(clause) for column in term.columns}
    if _names_subject(lexicon, feelings, clause):
        return False
    if any(term.labelled for _, term, _ in terms_in(clause)) or is_literal(clause):
        return False
    if clause.supposes or (clause.question and not (asked and is_idle(clause.plain))):
        return False
    facts = columns - {feelings.key, feelings.column}
    if cued(clause, "of_you") or (facts and clause.plain[0] in ("it", "which", "that", "this")):
        return False
    own = clause.holds(_FIRST_PERSON)
    return asked or (own and not facts) or cued(clause, "desires")


def _parts(clause: Clause, feelings: Feelings) -> Iterator[tuple[list[str], int | None]]:
    """Each list of things in a clause, with the stance of the words that belong to it."""
    things = {at: term.value for at, term, _ in terms_in(clause) if feelings.key in term.columns}
    lists: list[list[int]] = []
    for at in things:
        if lists and _IN_A_LIST.issuperset(clause.plain[lists[-1][-1] + 1 : at]):
            lists[-1].append(at)
        else:
            lists.append([at])
    if not lists:
        return
    end = len(clause.words)
    leads = _stance(clause, 0, lists[0][0]) is not None
    # In "I hate rain, fog is fine" the last of the list has an opinion of its own.
    tail = lists[-1]
    apart = leads and tail[1:] and "," in clause.plain[tail[-2] : tail[-1]]
    if apart and _stance(clause, tail[-1] + 1, end) is not None:
        lists[-1:] = [tail[:-1], tail[-1:]]
    cuts = [0]
    for left, right in pairwise(lists):
        joiners = [at for at in range(left[-1], right[0]) if clause.plain[at] in _JOINERS]
        cuts.append(joiners[-1] if joiners else left[-1] + 1 if leads else right[0])
    for one, start, stop in zip(lists, cuts, (*cuts[1:], end), strict=True):
        yield [things[at] for at in one], _stance(clause, start, stop, one)


def _stance(clause: Clause, start: int, end: int, things: Sequence[int] = ()) -> int | None:
    """The stance of some words. A value that is no thing counts as the word that it is."""
    names = {}
    for at, term, _ in terms_in(clause):
        typed = " ".join(word.text for word in words(clause.part(at, at + 1).typed))
        stands_for = stance(typed) is None and term.value not in word_class("negations")
        names[at] = VALUE if at in things else term.value if stands_for else typed
    return stance(" ".join(names.get(at, clause.plain[at]) for at in range(start, end)))
