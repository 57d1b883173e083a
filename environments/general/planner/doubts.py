"""What the planner did not follow in the last words, and the questions that would settle it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ...beliefs import ClaimReader
from ...claims import Claim
from ...english import SURE, SmallTalk, addressees, small_talk, words
from ...view import View
from ..evidence import Heard, as_evidence
from ..reader.cues import CUES
from ..reader.guesses import GUESSED
from ..reader.lexicon import TaskLexicon
from ..reader.unread import unread_in
from ..tracker import GeneralTracker
from .conversation import just_heard, last_spoke
from .questions import best_question
from .remarks import without_remarks

_AT_ONCE = 3
"""So many values of a single column fit in one question."""
_DOUBTFUL = 0.3
_VAGUE = 0.5
"""A pair that is named with no word on its worth is read more surely than this."""


class Doubts(NamedTuple):
    """The kind of remark that owns up to them, and the questions to put back."""

    remark: str | None = None
    questions: tuple[Claim, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.remark or self.questions)


def doubts_in(
    view: View,
    tracker: GeneralTracker,
    lexicon: TaskLexicon,
    put_back: Callable[[View, Claim], list[Claim]],
    misfit: bool,
) -> Doubts:
    """The doubts about all that others have said since this seat last spoke. Each is asked once.

    `put_back` turns a doubt into the task's questions. With `misfit`, no scenario fits the talk.
    """
    heard = tracker.heard(view)
    latest = just_heard(view, heard)
    own = [h.claim for h in heard if h.seat == view.seat]
    remark, questions = _of_unread_words(view, heard, tracker.reader, lexicon)
    weak = [h for h in latest if _is_weak(lexicon, h.claim) and not _is_sure(view, tracker, h)]
    questions[:0] = [Claim("asks", h.claim.values, h.claim.columns) for h in weak]
    if any(h.claim.kind == "asks" and h.claim.confidence <= GUESSED for h in latest):
        remark = remark or "question_guessed"
    if misfit and latest:
        evidence = as_evidence(heard, view.seat)
        odd = [evidence[at] for at in tracker.fit(view, heard).misfits]
        # People repeat what they were told, as if it were theirs.
        if not odd or any(h in latest and h.claim not in own for h in odd):
            facts = [h.claim for h in odd if h in latest and h.claim.kind in ("has", "lacks")]
            remark = "misfit"
            questions = [Claim("asks", c.values) for c in facts if c.values and c not in own]
    if Claim("asks") in questions:
        at, worlds = questions.index(Claim("asks")), tracker.fit(view, heard).worlds
        questions[at] = best_question(view, lexicon.schema, worlds, own)
    wanted = (q for q in dict.fromkeys(questions) if q != Claim("asks"))
    new = [one for question in wanted for one in put_back(view, question) if one not in own]
    if new and not any(new[0].values.items() <= h.claim.values.items() for h in weak):
        remark = remark or "partly_understood"
    single = len(view.table.columns) == 1 or lexicon.feelings
    return Doubts(remark, tuple(new[: _AT_ONCE if single else 1]))


def _of_unread_words(
    view: View, heard: Sequence[Heard], reader: ClaimReader, lexicon: TaskLexicon
) -> tuple[str | None, list[Claim]]:
    remark, questions = None, []
    for move in range(last_spoke(view) + 1, len(view.history)):
        played = view.history[move]
        if played.seat == view.seat or not (text := without_remarks(played.utterance)):
            continue
        unread = unread_in(lexicon, text, reader.claims(view, move))
        called = addressees(text, view.names)
        told = [h.claim for h in heard if h.seat == played.seat and h.move < move]
        rows = [row for row in unread.rows if view.changing or not _was_told(row, told)]
        questions += [_question_about(view, lexicon, row) for row in rows]
        if _asks_for_time(lexicon, text):
            remark = "pause"
        elif unread.questions and played.claims is None and view.seat in (called or [view.seat]):
            remark = "question_not_understood"
        elif unread.everything and not (unread.questions or unread.rows or played.action):
            remark = remark or "not_understood"
    return remark, questions


def _asks_for_time(lexicon: TaskLexicon, text: str) -> bool:
    """Whether the speaker wants no step yet. "Let me see" only does when nothing follows it."""
    said = lexicon.clauses(text)
    short = [clause for clause in said[-1:] if len(clause.words) < 6]
    whole = " ".join(word.text for word in words(text))
    return SmallTalk.PAUSE in small_talk(short) or bool(CUES["holds_back"].search(whole))


def _is_weak(lexicon: TaskLexicon, claim: Claim) -> bool:
    bar = _VAGUE if claim.kind == "rates" or lexicon.rates_pairs else SURE
    kinds = ("has", "rates") if lexicon.rates_pairs else ("has", "lacks", "rates")
    return claim.kind in kinds and bool(claim.values) and _DOUBTFUL <= claim.confidence < bar


def _is_sure(view: View, tracker: GeneralTracker, one: Heard) -> bool:
    """Whether a claim is true of its speaker in every scenario that fits, so is beyond doubt."""
    if view.changing or tracker.has_hook("imagine"):
        return False
    worlds = tracker.fit(view, tracker.heard(view)).worlds
    return bool(worlds) and all(one.claim.true_of(w.tables[one.seat]) for w, _ in worlds)


def _was_told(row: Mapping[str, str], told: Sequence[Claim]) -> bool:
    """Whether the speaker only brings up again what it has said before."""
    stated = (claim for claim in told if claim.kind in ("has", "lacks", "rates"))
    return any(row.items() <= claim.values.items() for claim in stated)


def _question_about(view: View, lexicon: TaskLexicon, row: Mapping[str, str]) -> Claim:
    """A question of yes or no about a whole row, or else one for the value that it lacks."""
    keys = lexicon.schema.keys
    if any(keys(column) and {*keys(column)} <= {*row} for column in row):
        return Claim("asks", row)
    if all(map(keys, row)) and not (view.changing or lexicon.rates_pairs):
        return Claim("asks")
    # A column that this seat's table lacks is likely the speaker's.
    missing = [column for column in lexicon.columns if column not in row]
    missing.sort(key=lambda column: column in view.table.columns)
    fixed = [column for column in missing if {*keys(column)} == {*row}]
    plain = len(lexicon.columns) == 2 and not fixed
    return Claim("asks", row, () if plain else tuple((fixed or missing)[:1]))
