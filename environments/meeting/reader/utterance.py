"""Reads one utterance: what it says of its speaker's calendar and choice, and what it asks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from ...english import Question, addressees, defers, falls_back, word_class
from ..week import TIMES
from .cues import PLEASED, Stance, cue_in, hearsay, says
from .references import asked_about, narrowed, respectively, singled_out
from .remarks import MeetingContext, MeetingReading, OpenQuestion, TimeRemark
from .replies import short_answer
from .times import TimePhrase, find_times, without_numbering
from .verdicts import Verdict, verdicts

_NO_VERDICT = (Stance.ASKS, Stance.UNCLEAR)


@lru_cache(maxsize=4096)
def read_utterance(text: str, context: MeetingContext) -> MeetingReading:
    """What an utterance says. Later words correct earlier ones."""
    days = {time.split()[0] for time in context.times}
    phrases = find_times(text, days.pop() if len(days) == 1 else None)
    if len(context.times) == 1 and any(f"same {w}" in text.lower() for w in ("time", "hour")):
        phrases = tuple(_at_hour_of(context.times[0], phrase) for phrase in phrases)
    of_others = hearsay(tuple(n for seat, n in enumerate(context.names) if seat != context.seat))
    found = list(narrowed(verdicts(_punctuated(text, context.names), phrases, of_others), context))
    named = {time for one in found for phrase in one.phrases for time in phrase.times}
    remarks: list[TimeRemark] = []
    questions: list[OpenQuestion] = []
    replies: list[Verdict] = []
    to: tuple[int, ...] = ()
    quoted: list[str] = []
    praised: list[str] = []
    for at, verdict in enumerate(found):
        clause, stance = verdict.clause, verdict.stance
        to = _addressees(found, at, context) or (to if clause.holds(("you", "your")) else ())
        liked = _times([one for one in remarks if one.exact and one.stance is not Stance.BUSY])
        if verdict.hearsay:
            quoted = [time for phrase in verdict.phrases for time in phrase.times] or quoted
            praised = [t for t in quoted if t in liked] or quoted if stance in PLEASED else []
            continue
        if _leads_in(found, at):
            continue
        meant = praised or _favoured(remarks, found, at) or liked
        if verdict.phrases:
            praised = []
            remarks += _of_named(verdict, remarks, named, context, to)
        elif stance and (picked := singled_out(clause, _times(remarks), context, to)):
            remarks += [TimeRemark(time, stance, verdict.words, to=to) for time in picked]
            named.update(picked)
        elif _closes(verdict, meant, context):
            time = (meant or context.times)[-1]
            remarks.append(TimeRemark(time, Stance.CHOOSES, verdict.words))
        elif stance is Stance.ASKS:
            about_times = _asks_about_times(verdict, to)
            times = asked_about(clause, liked or quoted, context) if about_times else ()
            exact = not says(clause, "that_day")
            remarks += [TimeRemark(time, stance, verdict.words, exact, to=to) for time in times]
            questions += () if times else _open_question(verdict, to)
        elif says(clause, "the_rest") and (stance or len(clause.words) < 3):
            stance = stance or Stance.FREE
            remarks += [
                TimeRemark(t, stance, verdict.words, False) for t in TIMES if t not in named
            ]
        elif not (remarks or (clause.plain[-1] == ":" and len(found) > at + 1)) and (
            stance is Stance.POOR or not clause.supposes
        ):
            replies.append(verdict)
    remarks = respectively(found, remarks, context) or remarks
    replies = [] if any(says(one.clause, "respectively") for one in found) else replies
    excepts = any(one.phrases and one.clause.link == "except" for one in found)
    sweeps = any(one.clause.holds(("those", "them", "these")) for one in replies)
    if excepts or sweeps or not named & set(context.times):
        remarks[:0] = [r for r in short_answer(replies, found, context) if r.time not in named]
    # "Tuesday is out, except 2pm" says nothing against Tue 2pm.
    singled = {r.time for r in remarks if r.exact and r.stance not in _NO_VERDICT}
    remarks = [r for r in remarks if r.exact or r.time not in singled or r.stance is Stance.ASKS]
    remarks += _acceptance(remarks, found, context)
    if len(_times([one for one in remarks if one.stance is Stance.CHOOSES])) > 1:
        remarks = [
            replace(r, stance=Stance.ASKS) if r.stance is Stance.CHOOSES else r for r in remarks
        ]
    remarks = [
        replace(r, stance=Stance.FREE) if r.stance is Stance.CHOOSES and _left_open(r, found) else r
        for r in remarks
    ]
    return MeetingReading(tuple(remarks), tuple(questions))


def _left_open(choice: TimeRemark, found: Sequence[Verdict]) -> bool:
    """Whether the speaker puts a choice off, only falls back on it, or asks about other times."""
    at = max((at for at, one in enumerate(found) if one.words == choice.words), default=0)
    # In "Monday might work, but let's take Friday" the first clause asks nothing.
    before = [one for one in found[:at] if one.clause.question or one.clause.certainty >= 0.5]
    for one in (*before, *found[at + 1 :]):
        others = any(choice.time not in phrase.times for phrase in one.phrases)
        seeks = others if one.phrases else says(one.clause, "other_times")
        if one.stance is Stance.ASKS and seeks:
            return True
    said = [one.clause for one in found]
    return defers(said, at) or falls_back(said, at)


def _leads_in(found: Sequence[Verdict], at: int) -> bool:
    """Whether a clause is only the "otherwise" or "failing that" before a time."""
    clause = found[at].clause
    named = any(one.phrases and one.clause.sentence == clause.sentence for one in found[at:])
    return named and not found[at].phrases and len(clause.words) < 3 and falls_back([clause], 0)


def _favoured(remarks: Sequence[TimeRemark], found: Sequence[Verdict], at: int) -> list[str]:
    """The times named and not spoken against, in the sentence of a verdict if there are any."""
    near = {one.words for one in found[:at] if one.clause.sentence == found[at].clause.sentence}
    standing = [r for r in remarks if r.exact and r.stance not in (Stance.BUSY, Stance.POOR)]
    return _times([one for one in standing if one.words in near] or standing)


def _addressees(found: Sequence[Verdict], at: int, context: MeetingContext) -> tuple[int, ...]:
    """The seats that the sentence of a verdict is put to."""
    sentence = [one.clause for one in found if one.clause.sentence == found[at].clause.sentence]
    typed = " ".join(clause.typed for clause in sentence).lower().replace("’", "'")
    seats = (seat for seat in addressees(sentence, context.names) if seat != context.seat)
    return tuple(seat for seat in seats if f"{context.names[seat].lower()}'s" not in typed)


def _punctuated(text: str, names: Sequence[str]) -> str:
    """The text with the comma that "bob what else" lacks, and with its list numbers as commas."""
    call = rf"(?i)\b({'|'.join(map(re.escape, names))}) (?=(?:wh?at|how|when|which|same q)s?\b)"
    return re.sub(call, r"\1,", without_numbering(text))


def _closes(verdict: Verdict, liked: Sequence[str], context: MeetingContext) -> bool:
    """Whether "let's take it" is a proposal of one time. A reply to a proposal is read apart."""
    clause = verdict.clause
    if not says(clause, "closes") or clause.negated:
        return False
    if clause.question is Question.OPEN or clause.supposes:
        return False
    return len(liked) == 1 if liked else len(context.times) == 1 and not context.proposed


def _asks_about_times(verdict: Verdict, to: tuple[int, ...]) -> bool:
    """Whether a question that names no time is about those in the air, and not an open one."""
    clause = verdict.clause
    if says(clause, "other_times") or says(clause, "which"):
        return False
    if clause.question is Question.OPEN or says(clause, "when"):
        return says(clause, "about_those") or says(clause, "that_day")
    return bool(clause.question and (cue_in(clause.text) or to or says(clause, "those")))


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
    if stance is Stance.ASKS:
        sure = 1.0
    if stance is Stance.BUSY and clause.holds(("agree", "want", "vote")):
        sure *= 0.5
    for phrase in verdict.phrases:
        meant = Stance.ASKS if stance is Stance.CHOOSES and len(phrase.times) > 1 else stance
        # "Monday is out" may be said of only that Monday time which was put forward.
        aired = set(phrase.times) & set(context.aired) if meant is Stance.BUSY else set()
        for time in phrase.times:
            confidence = 1.0 if sure > 0.5 and meant is Stance.CHOOSES else sure
            if aired and time not in aired and not (phrase.exact or says(clause, "sweeping")):
                confidence *= 0.65
            if meant is Stance.BUSY and not phrase.exact and says(clause, "partly"):
                confidence = min(confidence, 0.5)
            yield TimeRemark(time, meant, verdict.words, phrase.exact, confidence, to)
    if stance is Stance.FREE and says(clause, "only") and not says(clause, "of_the_group"):
        # After a list of times, "only Friday works" speaks of that list.
        rest = context.aired if named <= set(context.aired) else TIMES
        yield from (
            TimeRemark(t, Stance.BUSY, verdict.words, False) for t in rest if t not in named
        )


def _acceptance(
    remarks: Sequence[TimeRemark], found: Sequence[Verdict], context: MeetingContext
) -> list[TimeRemark]:
    """Reads "Tue 10 works" as accepting a proposal of it, unless the speaker has more to say."""
    plain = all(one.stance in PLEASED and one.confidence > 0.5 for one in remarks)
    plain &= not any(
        one.clause.question or one.clause.supposes or one.clause.link in word_class("contrasts")
        for one in found
    )
    # "I still prefer Thursday, but ok, Mon 2pm" ends on giving way.
    last = found[-1] if found else None
    yields = last and last.clause.link == "but" and last.clause.plain[0] in ("ok", "fine", "sure")
    if yields and not any(one.clause.question or one.clause.supposes for one in found):
        remarks, plain = remarks[-1:], bool(remarks) and remarks[-1].stance in PLEASED
    if context.proposed and plain and _times(remarks) == [*context.times]:
        return [replace(remarks[-1], stance=Stance.CHOOSES, confidence=0.85)]
    return []


def _open_question(verdict: Verdict, to: tuple[int, ...]) -> list[OpenQuestion]:
    clause = verdict.clause
    if says(clause, "which"):
        return [OpenQuestion(Stance.CHOOSES, verdict.words, to)]
    if says(clause, "when") or says(clause, "other_times") or (to and clause.holds(("about",))):
        busy = cue_in(clause.text) is Stance.BUSY and not says(clause, "other_times")
        return [OpenQuestion(Stance.BUSY if busy else Stance.BEST, verdict.words, to)]
    return []
