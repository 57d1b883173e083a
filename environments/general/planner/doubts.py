"""What the planner did not follow in the last words, and the questions that would settle it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...beliefs import ClaimReader
from ...claims import Claim
from ...english import addressees
from ...view import View
from ..evidence import CERTAIN, Heard
from ..reader.lexicon import TaskLexicon
from ..reader.unread import unread_in
from .conversation import just_heard, last_spoke
from .remarks import without_remarks

GUESSED = 0.5
"""A question that was read with no more confidence than this may have been another."""
_DOUBTFUL = 0.3
_VAGUE = 0.65
"""A pair that is named with no word on its worth is read more surely than this."""


class Doubts(NamedTuple):
    """The kind of remark that owns up to them, and the questions to put back."""

    remark: str | None = None
    questions: tuple[Claim, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.remark or self.questions)


def doubts_in(
    view: View, heard: Sequence[Heard], reader: ClaimReader, lexicon: TaskLexicon
) -> Doubts:
    """The doubts about all that others have said since this seat last spoke."""
    latest = [one.claim for one in just_heard(view, heard)]
    questions, remark = list(_of_weak_readings(latest)), None
    if any(c.kind == "asks" and c.confidence <= GUESSED for c in latest):
        remark = "question_guessed"
    for move in range(last_spoke(view) + 1, len(view.history)):
        played = view.history[move]
        if played.seat == view.seat or not (text := without_remarks(played.utterance)):
            continue
        unread = unread_in(lexicon, text, reader.claims(view, move))
        called = addressees(text, view.names)
        told = [h.claim for h in heard if h.seat == played.seat and h.move < move]
        rows = [row for row in unread.rows if view.changing or not _was_told(row, told)]
        questions += [_question_about(lexicon, row) for row in rows]
        if unread.questions and played.claims is None and view.seat in (called or [view.seat]):
            remark = "question_not_understood"
        elif unread.everything and not (unread.questions or unread.rows or played.action):
            remark = remark or "not_understood"
    return Doubts(remark, tuple(dict.fromkeys(questions)))


def _of_weak_readings(claims: Sequence[Claim]) -> Iterator[Claim]:
    for claim in claims:
        if claim.values and claim.confidence >= _DOUBTFUL:
            if claim.kind in ("has", "lacks") and claim.confidence < CERTAIN:
                yield Claim("asks", claim.values)
            elif claim.kind == "rates" and claim.confidence < _VAGUE:
                yield Claim("asks", claim.values, claim.columns)


def _was_told(row: Mapping[str, str], told: Sequence[Claim]) -> bool:
    """Whether the speaker only brings up again what it has said before."""
    stated = (claim for claim in told if claim.kind in ("has", "lacks", "rates"))
    return any(row.items() <= claim.values.items() for claim in stated)


def _question_about(lexicon: TaskLexicon, row: Mapping[str, str]) -> Claim:
    """A question of yes or no about a whole row, or else one for the value that it lacks."""
    keys = lexicon.schema.keys
    if any(keys(column) and {*keys(column)} <= {*row} for column in row):
        return Claim("asks", row)
    missing = [column for column in lexicon.columns if column not in row]
    fixed = [column for column in missing if {*keys(column)} == {*row}]
    return Claim("asks", row, tuple((fixed or missing)[:1]))
