"""Meeting's reader: what each utterance says about its speaker's calendar and choice."""

from collections.abc import Iterator
from dataclasses import replace

from ... import Claim, Played, View
from ..week import RATINGS, SLOT
from .cues import RATED, Stance
from .remarks import MeetingReading, TimeRemark
from .talk import follow


class MeetingReader:
    """Reads ratings, refusals, questions, choices, and short answers to them."""

    def meaning(self, view: View, utterance: str) -> frozenset[tuple[str, Stance]]:
        """Each time that the utterance speaks of if this seat says it next, with its stance."""
        history = (*view.history, Played(view.seat, utterance))
        reading = follow(replace(view, history=history)).recent[-1].reading
        return frozenset((r.time, r.stance) for r in reading.remarks if r.confidence > 0.5)

    def claims(self, view: View, move: int) -> tuple[Claim, ...]:
        """The claims of `view.history[move]`, about the rows of its speaker's calendar."""
        if (claims := view.history[move].claims) is not None:
            return claims
        history = view.history[: move % len(view.history) + 1]
        return tuple(_claims(follow(replace(view, history=history)).recent[-1].reading))


def _claims(reading: MeetingReading) -> Iterator[Claim]:
    for remark in reading.remarks:
        if claim := _claim(remark):
            # "Friday works" is not meant of each of Friday's times.
            sure = remark.confidence * (1.0 if remark.exact else 0.6)
            yield replace(claim, confidence=sure, words=remark.words)
    for question in reading.questions:
        columns = (SLOT,) if question.wants is Stance.CHOOSES else ()
        yield Claim("asks", columns=columns, to=next(iter(question.to), None), words=question.words)


def _claim(remark: TimeRemark) -> Claim | None:
    day, hour = remark.time.split()
    if remark.stance in RATED:
        return Claim("has", {"Day": day, hour: RATINGS[RATED.index(remark.stance)]})
    if remark.stance in (Stance.FREE, Stance.LIKES):
        return Claim("lacks", {"Day": day, hour: RATINGS[0]})
    if remark.stance is Stance.ASKS:
        return Claim("asks", {"Day": day}, (hour,), to=next(iter(remark.to), None))
    return Claim("proposes", {SLOT: remark.time}) if remark.stance is Stance.CHOOSES else None
