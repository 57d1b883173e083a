"""Finds what the claims of an utterance leave unaccounted for, so that it can be asked about."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...claims import Claim
from ...english import Clause, SmallTalk, answer, small_talk
from .cues import CUES, cued
from .lexicon import TaskLexicon
from .rows import rows_in, terms_in

_CALLS_FOR_A_REPLY = ("asks", "proposes", "accepts", "refuses")
_SETS_THE_TONE = frozenset(SmallTalk) - {SmallTalk.GREETING, SmallTalk.PAUSE, SmallTalk.COMPLAINT}
"""Beside these, other words that name no value are small talk too."""
_CHATTER = 3
"""So few words, with no value among them, are not worth asking about."""


class Unread(NamedTuple):
    """The parts of an utterance that seem to matter, and that made no claim."""

    questions: tuple[Clause, ...] = ()
    rows: tuple[dict[str, str], ...] = ()
    """Values that were named together, by column."""
    everything: bool = False
    """It is more than small talk, and none of it was read."""


def unread_in(lexicon: TaskLexicon, text: str, claims: Sequence[Claim]) -> Unread:
    """What `claims`, which were read in `text`, do not account for."""
    said = lexicon.clauses(text)
    questions = [c for c in said if c.question and _is_passed_by(lexicon, c, said, claims)]
    rows = [
        row
        for at, clause in enumerate(said)
        if not (clause.question or clause.supposes or cued(clause, "blank"))
        if not _is_about_the_listener(clause)
        for row in _rows_left(lexicon, clause, said[:at], claims)
    ]
    words = sum(len(c.words) for c in said if not (_is_chat(c) or answer([c]).confidence))
    polite = not any(c.mentions for c in said) and not _SETS_THE_TONE.isdisjoint(small_talk(said))
    return Unread(tuple(questions), tuple(rows), not (claims or polite) and words > _CHATTER)


def _is_chat(clause: Clause) -> bool:
    cues = ("pleasantry", "offers_help", "why_ask", "holds_back")
    kinds = set(small_talk([clause])) - ({SmallTalk.PAUSE} if clause.words[5:] else set())
    return bool(kinds) or any(cued(clause, cue) for cue in cues)


def _is_about_the_listener(clause: Clause) -> bool:
    return cued(clause, "recalls") or (cued(clause, "reports") and not cued(clause, "informs"))


def _is_passed_by(
    lexicon: TaskLexicon, question: Clause, said: Sequence[Clause], claims: Sequence[Claim]
) -> bool:
    """Whether a question made no claim, and is no mere lead-in to one that did."""
    sentence = {one.typed for one in said if one.sentence == question.sentence}
    if _is_chat(question) or CUES["tag"].fullmatch(question.text) or question.supposes:
        return False
    if any(claim.words == question.typed for claim in claims):
        return False
    named = {term.value for _, term, _ in terms_in(question) if _is_a_key(lexicon, term.columns)}
    replies = [c for c in claims if c.kind in _CALLS_FOR_A_REPLY or c.words in sentence]
    return not (named <= _values(claims) if named else replies)


def _rows_left(
    lexicon: TaskLexicon, clause: Clause, earlier: Sequence[Clause], claims: Sequence[Claim]
) -> Iterator[dict[str, str]]:
    """The rows of a clause that no claim covers, with the keys that earlier clauses supply."""
    own = [claim for claim in claims if claim.words == clause.typed]
    if any(claim.kind in ("completes", "retracts") for claim in own):
        return
    topic = {
        cell.column: str(cell.values[-1])
        for one in earlier
        for row in rows_in(lexicon, one)
        for cell in row.spoken
        if _is_a_key(lexicon, [cell.column])
    }
    later = [claim for claim in claims if claim.kind != "asks" or len(clause.words) < 4]
    for row in rows_in(lexicon, clause):
        for values in row.combinations():
            texts = {c: v for c, v in values.items() if isinstance(v, str)}
            keys = {c: v for c, v in texts.items() if _is_a_key(lexicon, [c])}
            named = set(keys.values())
            figures = {c: v for c, v in texts.items() if c in lexicon.numeric and c not in keys}
            if not (lexicon.rates_pairs or set(figures.values()) <= _values(claims)) and (
                own or not keys
            ):
                yield figures
                continue
            if own and named <= _values(own):
                continue
            wanted = {key for column in values for key in lexicon.schema.keys(column)}
            covered = set(texts.values()) <= _values(claims)
            # "As for the cat" only leads up to a claim, but "the cat is red" makes one.
            leads_up = keys and any(named <= _values([claim]) for claim in later)
            if leads_up and (covered or not wanted or not wanted <= {*keys}):
                continue
            if not keys and (own or lexicon.feelings or covered):
                continue
            if not keys and lexicon.rates_pairs and set(topic.values()) <= _values(claims):
                continue
            filled = {c: v for c, v in topic.items() if c in wanted} | texts
            if filled and not (row.denied and not keys):
                yield {c: v for c, v in filled.items() if c in keys | topic or not row.denied}


def _is_a_key(lexicon: TaskLexicon, columns: Sequence[str]) -> bool:
    return any(not lexicon.schema.keys(column) for column in columns)


def _values(claims: Sequence[Claim]) -> set[str]:
    """All that some claims name. A slot may be named after a value."""
    return {text for c in claims for text in (*c.values, *c.values.values(), *c.columns)}
