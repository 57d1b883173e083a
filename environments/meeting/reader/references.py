"""Finds the times that some words point at: "the latter two", "your picks", "the Monday one"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...english import Clause, number, ordinal, split
from ..week import TIMES
from .cues import PHRASES, Stance, cue_in, says
from .remarks import MeetingContext, TimeRemark
from .times import TimePhrase
from .verdicts import Verdict

_PLACES = {"earlier": 0, "earliest": 0, "later": -1, "latest": -1, "middle": 1, "final": -1}
_SEVERAL = ("both", "neither", "either", "ones", "slots", "times", "options")
_BY_CLOCK = ("earlier", "earliest", "later", "latest")


def narrowed(found: Sequence[Verdict], context: MeetingContext) -> Iterator[Verdict]:
    """The verdicts, with a bare day or hour cut down to the time that it is short for."""
    loose = [phrase for one in found for phrase in one.phrases if not phrase.exact]
    # "Monday is out and Friday works" goes through a list, when the list has both days.
    reviews = len(loose) > 1 and all(set(phrase.times) & set(context.times) for phrase in loose)
    reviews &= not any(one.clause.link == "except" for one in found)
    reviews |= any(says(one.clause, "of_a_list") for one in found)
    own: list[str] = []
    hours: list[str] = []
    for verdict in found:
        clause, stance = verdict.clause, verdict.stance
        points = says(clause, "the_one") or stance is Stance.CHOOSES
        lists = [own, context.times, *(times for _, times in context.raised)]
        if points and clause.holds(_SEVERAL):
            lists = [context.aired]
        elif verdict.bare and hours:
            lists = [hours]
        elif not points:
            rates = stance not in (Stance.BUSY, Stance.ASKS, None) or clause.holds(("why",))
            lists = [context.times] if reviews or rates else []
            lists += (
                [own] if stance in (Stance.ASKS, None) and not says(clause, "other_times") else []
            )
            lists = [] if says(clause, "sweeping") else lists
        phrases = tuple(_within(phrase, lists) for phrase in _joined(verdict.phrases))
        if stance is not Stance.BUSY:
            own += [time for phrase in phrases if phrase.exact for time in phrase.times]
        # In "3pm is great, but not Wednesday" the exception is Wed 3pm.
        hours = [time for phrase in phrases if phrase.parts == "hour" for time in phrase.times]
        yield replace(verdict, phrases=phrases)


def _joined(phrases: Sequence[TimePhrase]) -> Sequence[TimePhrase]:
    """Makes one phrase of the hour and the days in "11am is best from Monday to Wednesday"."""
    if len(phrases) != 2 or {one.parts for one in phrases} != {"day", "hour"}:
        return phrases
    days, hours = sorted(phrases, key=lambda phrase: phrase.parts)
    clock = {time.split()[1] for time in hours.times}
    times = tuple(time for time in days.times if time.split()[1] in clock)
    return [replace(days, times=times, exact=len(clock) == 1, parts="both")]


def _within(phrase: TimePhrase, lists: Sequence[Sequence[str]]) -> TimePhrase:
    for times in () if phrase.exact else lists:
        if shared := tuple(time for time in phrase.times if time in times):
            return replace(phrase, times=shared, exact=True)
    return phrase


def singled_out(
    clause: Clause, earlier: Sequence[str], context: MeetingContext, to: Sequence[int]
) -> Sequence[str]:
    """The times that a clause picks by their place in a list, or by who named them.

    `earlier` are the times that the utterance has named before the clause.
    """
    owned = _owned(clause, context, to)
    if says(clause, "the_others"):
        listed = owned or context.times
        others = [time for time in listed if time not in earlier]
        return others if len(others) < len(listed) else ()
    for span in clause.matches(PHRASES["placed"]):
        word, after = (*clause.plain[span.start :], "")[:2]
        lists = (owned, earlier if clause.question else (), context.times, earlier, context.own)
        listed = next((times for times in lists if len(times) > 1), ())
        listed = sorted(listed, key=TIMES.index) if word in _BY_CLOCK else listed
        place, size = _PLACES.get(word, ordinal(word)), int(number(after) or 1)
        if place is not None and listed:
            also = [ordinal(one) for one in clause.plain[span.start + 1 : span.stop]]
            picked = listed[-size:] if place < 0 else listed[place : place + size]
            return [*picked, *(listed[at] for at in also if at is not None and at < len(listed))]
    return owned


def respectively(
    found: Sequence[Verdict], remarks: Sequence[TimeRemark], context: MeetingContext
) -> list[TimeRemark]:
    """The remarks, with "good and poor, respectively" dealt out to the times in their order."""
    end = next((at for at, one in enumerate(found) if says(one.clause, "respectively")), None)
    if end is None:
        return []
    part = [one for one in found[: end + 1] if one.clause.sentence == found[end].clause.sentence]
    times = [time for one in part for phrase in one.phrases for time in phrase.times]
    times = times or list(context.times)
    text = part[0].clause.utterance[part[0].clause.words[0].start : part[-1].clause.words[-1].end]
    stances = [stance for word in split(text) if (stance := cue_in(word.text))][-len(times) :]
    if len(stances) != len(times):
        return []
    dealt = [TimeRemark(time, stance, text) for time, stance in zip(times, stances, strict=True)]
    return [*dealt, *(remark for remark in remarks if remark.time not in times)]


def _owned(clause: Clause, context: MeetingContext, to: Sequence[int]) -> Sequence[str]:
    """The times that "your picks" and "Carol's suggestion" stand for."""
    firsts = [next((word.text for word in split(name)), "") for name in context.names]
    others = [seat for seat, _ in context.raised if seat != context.seat]
    for span in clause.matches(PHRASES["owned"]):
        owner = clause.plain[span.start]
        seats = [seat for seat, name in enumerate(firsts) if owner in (name, name + "s")]
        if owner == "your" and not clause.question:
            seats = [*to] or others[:1]
        elif owner == "my" and clause.question:
            seats = [context.seat]
        if times := next((times for seat, times in context.raised if seat in seats), None):
            return times
    return ()


def asked_about(clause: Clause, earlier: Sequence[str], context: MeetingContext) -> Sequence[str]:
    """The times that "any of those three", "that day" or "an hour later" asks about."""
    several = clause.holds(("those", "these", "them", "either", "any", "mine"))
    times = earlier or (context.own if several and len(context.own) > 1 else context.times)
    if says(clause, "that_day"):
        return [time for time in TIMES if times and time[:3] == times[-1][:3]]
    step = clause.holds(("later",)) - clause.holds(("earlier",))
    if not step or len(times) != 1:
        return times
    day = [time for time in TIMES if time[:3] == times[0][:3]]
    at = day.index(times[0]) + step
    return day[at : at + 1] if at >= 0 else []
