"""Reads one utterance: what it says of its speaker's calendar and choice, and what it asks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from ...english import Question, addressees, word_class
from ..week import TIMES
from .cues import Stance, cue_in, hearsay, says
from .remarks import MeetingContext, MeetingReading, OpenQuestion, TimeRemark
from .replies import short_answer
from .times import TimePhrase, find_times
from .verdicts import Verdict, verdicts


@lru_cache(maxsize=4096)
def read_utterance(text: str, context: MeetingContext) -> MeetingReading:
    """What an utterance says. Later words correct earlier ones."""
    days = {time.split()[0] for time in context.times}
    phrases = find_times(text, days.pop() if len(days) == 1 else None)
    if len(context.times) == 1 and any(f"same {w}" in text.lower() for w in ("time", "hour")):
        phrases = tuple(_at_hour_of(context.times[0], phrase) for phrase in phrases)
    found = verdicts(text, phrases)
    of_others = hearsay(tuple(n for seat, n in enumerate(context.names) if seat != context.seat))
    named = {time for phrase in phrases for time in phrase.times}
    remarks: list[TimeRemark] = []
    questions: list[OpenQuestion] = []
    replies: list[Verdict] = []
    for verdict in found:
        clause, stance = verdict.clause, verdict.stance
        sentence = [one.clause for one in found if one.clause.sentence == clause.sentence]
        to = tuple(s for s in addressees(sentence, context.names) if s != context.seat)
        if stance is not Stance.ASKS and of_others.search(clause.text):
            continue
        if verdict.phrases:
            remarks += _of_named(verdict, remarks, named, context, to)
        elif stance is Stance.ASKS:
            if clause.question is Question.OPEN or says(clause, "when"):
                questions += _open_question(verdict, to)
            elif clause.holds(("better", "else", "other")):
                questions.append(OpenQuestion(Stance.BEST, verdict.words, to))
            elif clause.question and (cue_in(clause.text) or to or says(clause, "those")):
                times = _shifted(verdict, _pointed_at(verdict, remarks, context))
                remarks += [TimeRemark(time, Stance.ASKS, verdict.words, to=to) for time in times]
        elif says(clause, "the_rest") and (stance or len(clause.words) < 3):
            stance = stance or Stance.FREE
            remarks += [
                TimeRemark(t, stance, verdict.words, False) for t in TIMES if t not in named
            ]
        elif (
            stance is Stance.CHOOSES and len(own := _times(remarks)) == 1 and says(clause, "those")
        ):
            remarks.append(TimeRemark(own[0], stance, verdict.words))
        elif not (remarks or clause.plain[-1] == ":") and (
            stance is Stance.POOR or not clause.supposes
        ):
            replies.append(verdict)
    if not named & set(context.times):
        remarks[:0] = short_answer(replies, found, context)
    remarks += _acceptance(remarks, found, context)
    if len(_times([one for one in remarks if one.stance is Stance.CHOOSES])) > 1:
        remarks = [
            replace(r, stance=Stance.ASKS) if r.stance is Stance.CHOOSES else r for r in remarks
        ]
    return MeetingReading(tuple(remarks), tuple(questions))


def _times(remarks: Sequence[TimeRemark]) -> list[str]:
    return list(dict.fromkeys(remark.time for remark in remarks))


def _at_hour_of(time: str, phrase: TimePhrase) -> TimePhrase:
    times = tuple(other for other in phrase.times if other.split()[1] == time.split()[1])
    return phrase if phrase.exact or not times else replace(phrase, times=times, exact=True)


def _of_named(
    verdict: Verdict,
    before: Sequence[TimeRemark],
    named: set[str],
    context: MeetingContext,
    to: tuple[int, ...],
) -> Iterator[TimeRemark]:
    """The remarks of a clause that names times. `named` are all the times of the utterance."""
    clause, stance, sure = verdict.clause, verdict.stance, verdict.clause.certainty
    times = [time for phrase in verdict.phrases for time in phrase.times]
    concludes = clause.link in ("so", "then") or (context.proposed and times != [*context.times])
    if stance is Stance.LIKES and clause.holds(("better",)) and not clause.holds(("me", "i")):
        stance = Stance.CHOOSES if concludes and len(times) == 1 else stance
    elif stance is None and not verdict.bare:
        stance = Stance.UNCLEAR
    elif stance is None:
        repeats = times == _times(before)[-1:] or (context.proposed and times == [*context.times])
        chosen = len(times) == 1 and (repeats or clause.link == "so")
        stance = Stance.CHOOSES if chosen else context.wanted or Stance.FREE
        sure *= 1.0 if chosen else 0.9
    if stance is Stance.BUSY and clause.holds(("agree", "want", "vote")):
        sure *= 0.5
    for phrase in verdict.phrases:
        meant = Stance.ASKS if stance is Stance.CHOOSES and len(phrase.times) > 1 else stance
        for time in phrase.times:
            confidence = 1.0 if sure > 0.5 and meant is Stance.CHOOSES else sure
            yield TimeRemark(time, meant, verdict.words, phrase.exact, confidence, to)
    if stance is Stance.FREE and clause.holds(("only",)):
        yield from (
            TimeRemark(t, Stance.BUSY, verdict.words, False) for t in TIMES if t not in named
        )


def _acceptance(
    remarks: Sequence[TimeRemark], found: Sequence[Verdict], context: MeetingContext
) -> list[TimeRemark]:
    """Reads "Tue 10 works" as accepting a proposal of it, unless the speaker has more to say."""
    pleased = (Stance.FREE, Stance.GOOD, Stance.BEST, Stance.LIKES)
    plain = all(one.stance in pleased and one.confidence > 0.5 for one in remarks)
    plain &= not any(
        one.clause.question or one.clause.supposes or one.clause.link in word_class("contrasts")
        for one in found
    )
    if context.proposed and plain and _times(remarks) == [*context.times]:
        return [replace(remarks[-1], stance=Stance.CHOOSES, confidence=0.85)]
    return []


def _shifted(verdict: Verdict, times: Sequence[str]) -> Sequence[str]:
    """The times that "an hour later" and "earlier" ask about, or else `times`."""
    step = verdict.clause.holds(("later",)) - verdict.clause.holds(("earlier",))
    if not step or len(times) != 1:
        return times
    day = [time for time in TIMES if time[:3] == times[0][:3]]
    at = day.index(times[0]) + step
    return day[at : at + 1] if at >= 0 else []


def _open_question(verdict: Verdict, to: tuple[int, ...]) -> list[OpenQuestion]:
    if says(verdict.clause, "which"):
        return [OpenQuestion(Stance.CHOOSES, verdict.words, to)]
    if says(verdict.clause, "when") or (to and verdict.clause.holds(("about",))):
        busy = cue_in(verdict.clause.text) is Stance.BUSY
        return [OpenQuestion(Stance.BUSY if busy else Stance.BEST, verdict.words, to)]
    return []


def _pointed_at(
    verdict: Verdict, before: Sequence[TimeRemark], context: MeetingContext
) -> Sequence[str]:
    """The times that "any of those three" or "does that work" ask about."""
    own = _times([one for one in before if one.exact and one.stance is not Stance.BUSY])
    several = verdict.clause.holds(("those", "these", "them", "either", "any", "mine"))
    return own or (context.own if several and len(context.own) > 1 else context.times)
