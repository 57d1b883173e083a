"""Reads one utterance in the light of what came just before it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from ...claims import Claim
from ...english import Clause, Question, addressees, word_class
from .cues import cued, is_idle, raises_topic
from .echoes import (
    STATEMENTS,
    corrected_row,
    corrected_value,
    denied_again,
    echoed,
    swapped,
    with_swaps_apart,
)
from .facts import Facts
from .guesses import left_open, left_over, summed_up, the_one_named, unread_question
from .lexicon import TaskLexicon
from .opinions import is_literal, opinions_in, with_opinions
from .references import References
from .replies import ClaimContext, short_answers
from .rows import terms_in
from .solutions import grounds_asked, main_slots, questions_in, solution_in, speaks_of_solution


@lru_cache(maxsize=8192)
def read_utterance(lexicon: TaskLexicon, text: str, context: ClaimContext) -> tuple[Claim, ...]:
    """The claims of an utterance. What is not understood makes none."""
    said = tuple(with_swaps_apart(lexicon.clauses(text)))
    said = References(lexicon, context.heard, context.topic).resolved(said)
    asked = context.of_kind("asks")
    feelings = lexicon.feelings
    opinions = opinions_in(lexicon, feelings, said, asked) if feelings else {}
    others = [name for seat, name in enumerate(context.names) if seat != context.seat]
    facts = Facts(lexicon, others, asked[-1] if asked else None, context.topic)
    claims: list[Claim] = []
    for index, clause in enumerate(said):
        sentence = [one for one in said if one.sentence == clause.sentence]
        later = [one for one in said[index + 1 :] if one.sentence == clause.sentence]
        if clause.plain[0] == "unlike" and not (later and later[0].plain[0] == "which"):
            clause = clause.part(0, 1) if is_idle(clause.plain[1:]) else clause
        if cued(clause, "offers_help") or cued(clause, "why_ask") or _is_an_aside(clause):
            continue
        found = echoed(lexicon, clause, claims) or denied_again(lexicon, clause, said[:index])
        found = found or swapped(clause, context.of_kind("proposes"), said[:index])
        found = found or list(
            _read_clause(lexicon, clause, said[:index], later, facts, context, claims)
        )
        if feelings and not (clause.question or is_literal(clause)):
            found = with_opinions(feelings, clause, opinions.get(index, ()), found, asked)
        elif index in opinions:
            found = opinions[index]
        if not found or (cued(clause, "invites") and all(c.kind != "asks" for c in found)):
            found = [*found, *left_over(lexicon, clause, said[:index], context.heard)]
        if _seeks_assent(lexicon, clause, claims):
            found = [claim for claim in found if claim.values or claim.kind != "asks"]
        if any(claim.kind == "asks" for claim in found):
            called = [s for s in addressees(sentence, context.names) if s != context.seat]
            to = called[0] if len(called) == 1 else None
            found = [replace(claim, to=to) if claim.kind == "asks" else claim for claim in found]
        near = said[max(index - 1, 0) : index + 2]
        if any(one.corrects or (one.plain == ("sorry",) and clause.negated) for one in near):
            own = [*context.own, *claims]
            found = corrected_value(clause, own) or corrected_row(found, own)
        facts.note(clause)
        claims += found
    if claims or context.heard or context.own:
        claims += unread_question(lexicon, said, claims)
    claims = [claim for claim in claims if not _is_heading(claim, said, claims)]
    claims = summed_up(lexicon, claims, context.heard)
    claims = [*short_answers(said, claims, context), *_consistent(lexicon, claims)]
    return _distinct([left_open(claim, said) for claim in claims])


def _read_clause(
    lexicon: TaskLexicon,
    clause: Clause,
    earlier: Sequence[Clause],
    later: Sequence[Clause],
    facts: Facts,
    context: ClaimContext,
    before: Sequence[Claim],
) -> Iterator[Claim]:
    slots = [name for claim in context.of_kind("asks") for name in claim.columns]
    slots = [name for name in slots if name in lexicon.slots and name not in lexicon.columns]
    for one in earlier[-1:] if lexicon.rates_pairs and clause.link else ():
        # In "for soup, I suggest Ann" the slot stands in a clause of its own.
        slots += [term.value for _, term, _ in terms_in(one) if term.value in lexicon.slots]
    concedes = clause.supposes and bool(earlier) and earlier[-1].plain[-1] in ("even", "what")
    if clause.supposes and cued(clause, "chooses") and not clause.queried:
        # "If you pick A, rent falls" supposes only the choice.
        yield from (c for c in facts.stated(clause, later) if len(c.values) > 2)
        return
    if clause.supposes and not (concedes or cued(clause, "rhetorical")):
        return
    # In "why pick it, since it costs more?" the question mark belongs to the first clause.
    gives_reason = clause.link in ("because", "since", "while", "whereas") and clause.queried
    # In "did you know that in A, rent falls?" the opening makes a statement of it all.
    informs = any(cued(c, "rhetorical") for c in (*(earlier[-1:] if clause.link else ()), clause))
    if clause.question and not (gives_reason or concedes or informs):
        if cued(clause, "grounds") and (clause.mentions or lexicon.feelings):
            yield from grounds_asked(lexicon, clause, facts.rows(clause))
        elif clause.question is Question.YES_NO and _floats_solution(lexicon, clause, before):
            sure = 0.9 if cued(clause, "chooses") or cued(clause, "assigns") else 0.6
            for claim in solution_in(lexicon, clause, slots):
                if claim.kind != "refuses" or cued(clause, "urges"):
                    yield replace(claim, kind="proposes", confidence=claim.confidence * sure)
                elif cued(clause, "assigns"):
                    yield replace(claim, confidence=claim.confidence * sure)
                elif lexicon.schema.eliminates:
                    yield from questions_in(lexicon, clause, facts.rows(clause))
        elif not clause.mentions and cued(clause, "those") and not cued(clause, "chooses"):
            named = [c for c in before if c.kind == "has"] or context.of_kind("has", "asks")
            yield from (Claim("asks", claim.values, words=clause.typed) for claim in named)
        elif rows := facts.rows_meant(clause):
            yield from questions_in(lexicon, clause, rows)
        else:
            yield from questions_in(lexicon, clause, facts.rows(clause))
            for claim in solution_in(lexicon, clause, slots) if cued(clause, "floats") else ():
                yield replace(claim, kind="proposes", confidence=claim.confidence * 0.4)
    elif cued(clause, "retracts") or cued(clause, "completes"):
        yield from _bookkeeping(clause, facts, context, before)
    elif _is_the_exception(clause, earlier):
        for claim in solution_in(lexicon, clause, slots):
            yield replace(claim, confidence=0.9 * claim.confidence)
    elif speaks_of_solution(lexicon, clause):
        proposals = solution_in(lexicon, clause, slots)
        used = {text for claim in proposals for pair in claim.values.items() for text in pair}
        yield from proposals
        # "Picking the red one saves money" may state a fact too.
        for claim in facts.stated(clause, later):
            graded = claim.kind == "rates" and any(g.search(clause.text) for g, _ in lexicon.grades)
            if graded or not used.issuperset(claim.values.values()):
                yield claim
    elif not clause.mentions and cued(clause, "chooses") and cued(clause, "points"):
        yield from the_one_named(lexicon, clause, earlier)
    else:
        bare = is_idle(clause.plain)
        of_solution = (
            bare
            and all(term.slots for _, term, _ in terms_in(clause))
            and (slots or _continues_solution(lexicon, clause, context, before))
        )
        stated = [] if of_solution else facts.stated(clause, later)
        yield from stated
        if stated and cued(clause, "only") and len(lexicon.columns) == 1:
            yield Claim("completes", confidence=0.3 if context.heard else 0.7, words=clause.typed)
        concludes = clause.link in ("so", "therefore") or cued(clause, "follows")
        alone = clause.link != "except" and clause.plain[0] not in word_class("prepositions")
        favours = (bare and alone) or cued(clause, "favours") or cued(clause, "remain")
        favours |= concludes and len(clause.mentions) == 1 and not clause.negated
        favours &= cued(clause, "favours") or not cued(clause, "tallies")
        if cued(clause, "together") or (favours and not stated and not cued(clause, "of_you")):
            for claim in solution_in(lexicon, clause, slots):
                sure = 0.9 if slots or (bare and claim.kind == "refuses") else 0.6
                yield replace(claim, confidence=claim.confidence * sure)


def _seeks_assent(lexicon: TaskLexicon, clause: Clause, before: Sequence[Claim]) -> bool:
    """Whether it only calls for a reply to the speaker's proposal, as "agreed?" does."""
    asks = clause.question is Question.YES_NO and cued(clause, "sounds_out")
    return asks and not lexicon.feelings and any(claim.kind == "proposes" for claim in before)


def _is_an_aside(clause: Clause) -> bool:
    """Whether it only ends a question with a remark, as "..., which you dislike?" does."""
    return clause.link == "," and clause.plain[:2] == ("which", "you") and len(clause.words) < 6


def _is_the_exception(clause: Clause, earlier: Sequence[Clause]) -> bool:
    """Whether the clause names what is left in "all are ruled out except the cat"."""
    if not (earlier and clause.link in ("except", "but") and is_idle(clause.plain)):
        return False
    last = earlier[-1]
    rules_out = cued(last, "clears") or (last.negated and not last.negations)
    return rules_out and not last.mentions and not clause.negated


def _floats_solution(lexicon: TaskLexicon, clause: Clause, before: Sequence[Claim]) -> bool:
    """Whether a question of yes or no suggests a solution, as "so the cat, right?" does."""
    terms = [term for _, term, _ in terms_in(clause)]
    alone = len(terms) == 1 and len(terms[0].slots) == 1
    if cued(clause, "reports") and clause.holds(("said", "say", "have", "had")):
        return speaks_of_solution(lexicon, clause) and cued(clause, "chooses")
    # "What is left? The cat?" answers its own question.
    wonders = before and before[-1].columns == tuple(main_slots(lexicon)) and not lexicon.feelings
    if wonders and terms and is_idle(clause.plain) and all(len(t.slots) == 1 for t in terms):
        return len({term.slots for term in terms}) == len(terms)
    # Where every seat has a value, to ask whether the listener has it makes no sense.
    shared = alone and all(map(lexicon.schema.is_shared, terms[0].columns))
    floats = shared and not (is_idle(clause.plain) or cued(clause, "enquires"))
    return speaks_of_solution(lexicon, clause) or floats or (alone and cued(clause, "seeks_assent"))


def _continues_solution(
    lexicon: TaskLexicon, clause: Clause, context: ClaimContext, before: Sequence[Claim]
) -> bool:
    """Whether a bare value is a solution, as in "not the cat", "so 6" or a proposal repeated."""
    named = [item for claim in solution_in(lexicon, clause) for item in claim.values.items()]
    concludes = clause.link in ("so", "therefore") and len(clause.mentions) == len(dict(named))
    if context.of_kind("asks"):
        return bool(named and before) and concludes
    offered = [item for claim in context.of_kind("proposes") for item in claim.values.items()]
    apart = len(lexicon.columns) == 1 and lexicon.columns.keys() != lexicon.slots.keys()
    denial = apart and clause.plain[0] == "not" and all(c.kind == "refuses" for c in before)
    repeats = set(named) <= set(offered) and not clause.holds(("have", "has"))
    return bool(named) and (denial or repeats or concludes)


def _bookkeeping(
    clause: Clause, facts: Facts, context: ClaimContext, before: Sequence[Claim]
) -> Iterator[Claim]:
    """Reads "that is all I have" and "forget what I said about the cat"."""
    named = [
        {column: value for column, value in values.items() if isinstance(value, str)}
        for row in facts.rows(clause)
        for values in row.combinations()
    ]
    if cued(clause, "completes"):
        sure = 1.0 if clause.holds(("i", "my", "mine")) else 0.7
        if named and cued(clause, "whole_list"):
            yield from (Claim("has", values, words=clause.typed) for values in named)
            named = []
        for values in named or [{}]:
            yield Claim("completes", values, confidence=sure, words=clause.typed)
        return
    if not named and clause.holds(("all", "everything")):
        named = [{}]
    last = [claim for claim in before or context.own if claim.kind in STATEMENTS]
    for taken_back in named or [dict(claim.values) for claim in last]:
        yield Claim("retracts", taken_back, words=clause.typed)


def _is_heading(claim: Claim, said: Sequence[Clause], claims: Sequence[Claim]) -> bool:
    """Whether a bare value only leads up to facts about it, as in "the keys? in the attic"."""
    bare = any(clause.typed == claim.words and is_idle(clause.plain) for clause in said)
    later = claims[claims.index(claim) + 1 :] if claim.values else ()
    if any(clause.typed == claim.words and raises_topic(clause) for clause in said):
        # So does "what about the cat" before "is it red?".
        named = claim.values.items()
        return any(c.kind == "asks" and named < c.values.items() for c in later)
    bare &= claim.kind != "refuses"
    return bare and any(c.kind == "has" and claim.values.items() < c.values.items() for c in later)


def _consistent(lexicon: TaskLexicon, claims: Sequence[Claim]) -> Iterator[Claim]:
    """Where one cell is given two values, keeps the surer, and "is now" before "was"."""

    def rank(claim: Claim) -> tuple[bool, float]:
        return not re.search(
            r"\b(?:was|were|used to|previously|formerly|originally)\b", claim.words
        ), claim.confidence

    for claim in claims:
        keys = {
            key for column in (*claim.values, *claim.columns) for key in lexicon.schema.keys(column)
        }
        rivals = [
            other
            for other in claims
            if other.kind == claim.kind in ("has", "rates") and other.columns == claim.columns
            if other.values.keys() == claim.values.keys()
            if keys and all(other.values.get(key, "") == claim.values.get(key) for key in keys)
        ]
        if all(rank(claim) >= rank(other) for other in rivals):
            yield claim


def _distinct(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """Each claim once, at its surest. One that the same utterance takes back is left out."""
    kept: dict[Claim, Claim] = {}
    for claim in claims:
        if claim.kind == "retracts":
            gone = [old for old in kept if old.kind in STATEMENTS and old.values == claim.values]
            kept = {key: old for key, old in kept.items() if key not in gone}
            if gone:
                continue
        if claim not in kept or claim.confidence > kept[claim].confidence:
            kept[claim] = claim
    return tuple(kept.values())
