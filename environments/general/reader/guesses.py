"""Reads, by what stands round them, the clauses that say nothing by themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...claims import Claim
from ...english import Clause, Question, defers, falls_back, small_talk, stance, word_class
from .cues import cued
from .facts import UNGRADED
from .lexicon import TaskLexicon
from .rows import terms_in
from .solutions import main_slots, solution_in

GUESSED = 0.5
"""A question that was read with no more confidence than this may have been another."""
_LIKELY = 0.8


def left_over(
    lexicon: TaskLexicon, clause: Clause, earlier: Sequence[Clause], heard: Sequence[Claim]
) -> Iterator[Claim]:
    """Reads a clause that makes sense only with the one before it, or that asks for an answer."""
    if (cued(clause, "invites") or cued(clause, "ranks")) and not clause.negated:
        yield Claim("asks", columns=tuple(main_slots(lexicon)), words=clause.typed)
    elif not clause.mentions and cued(clause, "my_choice"):
        yield from the_one_named(lexicon, clause, earlier)
    elif not clause.mentions and cued(clause, "hands_over"):
        yield Claim("asks", words=clause.typed)
    elif not clause.mentions and clause.question and cued(clause, "own_things"):
        if not lexicon.feelings:
            yield Claim("asks", confidence=_LIKELY, words=clause.typed)
    elif lexicon.feelings and clause.plain[0] == "i" and not clause.question:
        yield from _leaning(lexicon, clause)
    elif lexicon.rates_pairs and not clause.question:
        yield from _half_a_pair(lexicon, clause, earlier, heard)


def _half_a_pair(
    lexicon: TaskLexicon, clause: Clause, earlier: Sequence[Clause], heard: Sequence[Claim]
) -> Iterator[Claim]:
    """Reads "I have nobody for soup", "same here for Ann" and "Who for soup? Mine is Ann"."""
    named = [(term.columns[0], term.value) for _, term, _ in terms_in(clause) if term.columns]
    if len(dict(named)) != 1 or lexicon.schema.keys(named[0][0]):
        return
    column, words = named[0][0], clause.typed
    if cued(clause, "takes") or cued(clause, "leaves"):
        for claim in (c for c in heard if not c.values.items().isdisjoint(named)):
            cells = claim.values.values()
            pair = {s: v for s in cells for v in cells if v in lexicon.slots.get(s, ())}
            if pair and claim.kind == "rates":
                taken = Claim("accepts", pair, confidence=_LIKELY, words=words)
                yield replace(taken, kind="refuses") if cued(clause, "leaves") else taken
    elif cued(clause, "in_need"):
        yield from (Claim("asks", dict([one]), confidence=_LIKELY, words=words) for one in named)
    elif cued(clause, "concurs") and not clause.negated:
        for claim in heard:
            if claim.kind == "rates" and not claim.values.items().isdisjoint(named):
                yield replace(claim, confidence=0.7, words=words)
    elif cued(clause, "my_best") and not clause.negated:
        before = [t for one in earlier for _, t, _ in terms_in(one) if t.columns]
        rated = lexicon.numeric[-1]
        for term in [t for t in before if t.columns[0] in {*lexicon.schema.keys(rated)} - {column}][
            -1:
        ]:
            for one in named:
                pair = dict([one, (term.columns[0], term.value)])
                yield Claim("rates", pair, (rated,), grade=0.75, confidence=0.7, words=words)


def the_one_named(
    lexicon: TaskLexicon, clause: Clause, earlier: Sequence[Clause]
) -> Iterator[Claim]:
    """Reads "let's pick that" against the last clause that names a solution, if it names one."""
    for one in reversed(earlier):
        if named := solution_in(lexicon, one):
            doubtful = clause.negated or one.question or named[0].kind == "refuses"
            if len(named) == 1 and not (doubtful or (lexicon.schema.eliminates and _holds(one))):
                yield replace(named[0], kind="proposes", confidence=0.85, words=clause.typed)
            return


def _holds(clause: Clause) -> bool:
    return cued(clause, "owns") or clause.holds(("has", "have"))


def _leaning(lexicon: TaskLexicon, clause: Clause) -> Iterator[Claim]:
    """Reads "I still like A", where "like" is also a value of the column of feelings."""
    terms = {at: term for at, term, _ in terms_in(clause)}
    slots = main_slots(lexicon)
    options = [term for term in terms.values() if term.slots and term.slots[0] in slots]
    sign = stance(
        " ".join(terms[at].value if at in terms else w for at, w in enumerate(clause.plain))
    )
    if len(options) == 1 and len(terms) <= 2 and sign and not cued(clause, "of_you"):
        values = {options[0].slots[0]: options[0].value}
        claim = Claim("proposes", values, confidence=0.7, words=clause.typed)
        yield claim if sign > 0 else replace(claim, kind="refuses")


def unread_question(
    lexicon: TaskLexicon, said: Sequence[Clause], claims: Sequence[Claim]
) -> list[Claim]:
    """A last question that names nothing most often asks what the listener has, or believes."""
    last = next((clause for clause in reversed(said[-2:]) if clause.question), None)
    if not last or last.mentions or small_talk([last]) or len(last.words) < 2:
        return []
    if cued(last, "offers_help") or cued(last, "why_ask") or cued(last, "grounds"):
        return []
    if any(c.kind in ("asks", "proposes", "accepts") for c in claims):
        return []
    if claims and not last.queried and last.plain[0] in word_class("anyone"):
        return []
    told = [c for c in claims if c.kind in ("has", "lacks", "rates")] * (not lexicon.feelings)
    if told and told[-1].kind == "lacks" and len(told[-1].values) < len(lexicon.columns):
        # "I have nothing on the cat. Can you help?"
        return [Claim("asks", told[-1].values, confidence=_LIKELY, words=last.typed)]
    weighs = cued(last, "believes") or cued(last, "seeks_assent") or cued(last, "chooses")
    if told and not weighs and (last.question is Question.OPEN or cued(last, "of_you")):
        # Whoever has just told its own rows wants the listener's.
        return [Claim("asks", confidence=_LIKELY, words=last.typed)]
    of_rows = last.holds(word_class("anyone")) and not lexicon.feelings
    columns = () if of_rows else tuple(main_slots(lexicon))
    # After some facts, "does that help?" in any words asks what the listener now believes.
    follows = any(c.kind == "has" for c in claims) and last.holds(("that", "this"))
    sure = _LIKELY if follows and not lexicon.rates_pairs else GUESSED
    return [Claim("asks", columns=columns, confidence=sure, words=last.typed)]


def summed_up(lexicon: TaskLexicon, claims: Sequence[Claim], heard: Sequence[Claim]) -> list[Claim]:
    """Where rows give slots their values, more of them than a table holds are a proposal."""
    if lexicon.rates_pairs:
        return _matched_up(lexicon, claims)
    rows = [c for c in claims if c.kind == "has" and len(c.values) == 2]
    pairs = [tuple(claim.values.values()) for claim in rows]
    values = {slot: value for slot, value in pairs if value in lexicon.slots.get(slot, ())}
    if not len(values) == len(rows) > lexicon.schema.most_rows:
        return list(claims)
    whole = Claim("proposes", values, confidence=0.9, words=rows[0].words)
    echoes = [row for row in rows if row in heard]
    dropped = echoes if len(rows) - len(echoes) <= lexicon.schema.most_rows else rows
    return [*(claim for claim in claims if claim not in dropped), whole]


def _matched_up(lexicon: TaskLexicon, claims: Sequence[Claim]) -> list[Claim]:
    """Pairs with no word on how good they are, which leave at most one slot open, are an offer."""
    bare = [c for c in claims if c.kind == "rates" and (c.grade, c.confidence) == UNGRADED]
    cells = [claim.values.values() for claim in bare]
    values = {s: v for pair in cells for s in pair for v in pair if v in lexicon.slots.get(s, ())}
    if not len({*values.values()}) == len(bare) >= max(len(lexicon.slots) - 1, 3):
        return list(claims)
    whole = Claim("proposes", values, confidence=0.9, words=bare[0].words)
    return [*(claim for claim in claims if claim not in bare), whole]


def left_open(claim: Claim, said: Sequence[Clause]) -> Claim:
    """A choice is doubtful if its speaker puts it off, falls back on it, or asks about a rival."""
    if claim.kind not in ("accepts", "proposes"):
        return claim
    at = next((at for at, clause in enumerate(said) if clause.typed == claim.words), 0)
    undecided = defers(said, at) or falls_back(said, at)
    undecided |= any(_asks_of_rival(one, claim) for one in (*said[:at], *said[at + 1 :]))
    return replace(claim, confidence=min(claim.confidence, GUESSED)) if undecided else claim


def _asks_of_rival(clause: Clause, choice: Claim) -> bool:
    if not (clause.question and any(cued(clause, c) for c in ("weighs", "floats", "tries"))):
        return False
    terms = [term for _, term, _ in terms_in(clause)]
    named = {term.value for term in terms}
    return any(
        slot in term.slots and term.value != value and (len(term.slots) == 1 or slot in named)
        for slot, value in choice.values.items()
        for term in terms
    )
