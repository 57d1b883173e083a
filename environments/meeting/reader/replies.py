"""Reads a short answer, such as "yep", "cant" or "same here", as being about the topic."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ...english import Answer, answer, small_talk, word_class
from .cues import PLEASED, Stance, says
from .remarks import MeetingContext, TimeRemark
from .verdicts import Verdict

_SUBJECTS = word_class("subjects", "determiners")
_ASKED_IF_BUSY = ("busy", "clash", "conflict", "booked")
_OF_SOMETHING_ELSE = ("know", "understand", "see", "idea", "care", "get", "hear", "you", "how")


def short_answer(
    replies: Sequence[Verdict], whole: Sequence[Verdict], context: MeetingContext
) -> list[TimeRemark]:
    """What the `replies`, which name no time, say of the topic. `whole` is all of the utterance."""
    topic, times = context.topic, context.times
    if not (replies and topic):
        return []
    said = [one.clause for one in (whole if context.proposed else replies)]
    reply = answer(said, offer=context.proposed)
    if reply.echoes and topic[0].stance not in (Stance.ASKS, Stance.CHOOSES):
        return [replace(remark, words=reply.words, confidence=0.7) for remark in topic]
    if context.proposed and reply.yes is not False and (consent := _consent(whole)):
        reply = Answer(True, max(reply.confidence, 0.85), consent.words)
    if context.proposed and reply.yes and reply.confidence > 0.5 and _wholehearted(whole):
        reply = reply._replace(confidence=max(reply.confidence, 0.85))
    if context.proposed and reply.yes and _conditional(whole):
        reply = reply._replace(confidence=min(reply.confidence, 0.6))
    remark = _verdict([one for one in replies if _answers(one)], reply, context)
    if (
        remark
        and context.proposed
        and any(one.stance is Stance.CHOOSES and one.phrases for one in whole)
    ):
        # A bare no before another proposal is a preference, and no clash.
        bare = all(len(one.clause.words) == 1 for one in replies if one.stance is Stance.BUSY)
        remark = None if bare and remark.stance is Stance.BUSY else remark
    if not remark or (remark.stance is Stance.CHOOSES and any(one.phrases for one in whole)):
        return []
    if len(times) == 1:
        # "Not ideal, but I'll take it" both rates and accepts.
        ending = whole[-1].clause
        ending = ending if ending.supposes else replace(ending, link="")
        last = answer([ending], offer=True)
        agrees = last.agrees or bool(_consent([replace(whole[-1], clause=ending)]))
        takes = context.proposed and remark.stance is Stance.POOR and agrees
        return [remark, *[replace(remark, stance=Stance.CHOOSES, words=ending.typed)] * takes]
    # A yes to several times may be a yes to just one.
    each = any(one.clause.holds(("both", "all")) for one in replies) or not reply.yes
    sure = remark.confidence * (1.0 if each else 0.6)
    return [replace(remark, time=time, exact=False, confidence=sure) for time in times]


def _consent(whole: Sequence[Verdict]) -> Verdict | None:
    """The clause that consents in other words than yes, if nothing beside it holds back."""
    consents = (one for one in whole if says(one.clause, "consents"))
    return None if any(map(_holds_back, whole)) else next(consents, None)


def _holds_back(verdict: Verdict) -> bool:
    clause, against = verdict.clause, verdict.stance in (Stance.BUSY, Stance.ASKS)
    return against or clause.supposes or clause.link == "but" or clause.certainty < 1


def _wholehearted(whole: Sequence[Verdict]) -> bool:
    """Whether a yes is outright, or has only praise beside it."""
    if any(_holds_back(one) or one.hearsay or says(one.clause, "defers") for one in whole):
        return False
    stock = [answer([one.clause], offer=True) for one in whole]
    pairs = list(zip(whole, stock, strict=True))
    outright = any(said.confidence == 1 and len(one.clause.words) > 1 for one, said in pairs)
    return outright or all(
        said.agrees or one.stance in PLEASED or says(one.clause, "looks_no_further")
        for one, said in pairs
    )


def _conditional(whole: Sequence[Verdict]) -> bool:
    """Whether the yes follows an order, as in "find me a sitter and I'm in"."""
    return any(
        result.clause.link in ("and", "then")
        and not (order.stance or order.phrases or order.clause.plain[0] in _SUBJECTS)
        and answer([order.clause], offer=True).yes is None
        and not small_talk([order.clause])
        for order, result in pairwise(whole)
    )


def _answers(verdict: Verdict) -> bool:
    """Whether a clause takes a stance on the topic, as "I don't understand" does not."""
    clause = verdict.clause
    if not verdict.stance or clause.holds(_OF_SOMETHING_ELSE):
        return False
    return len(clause.words) <= 5 or says(clause, "those") or clause.holds(("me",))


def _verdict(cued: Sequence[Verdict], reply: Answer, context: MeetingContext) -> TimeRemark | None:
    """What the answer says of the topic's first time."""
    first = context.topic[0]
    asked = first.stance is Stance.ASKS
    worded = [
        one for one in cued if one.clause.plain not in (("no",), ("nope",), ("yes",), ("ok",))
    ]
    against = [one for one in worded if one.stance in (Stance.BUSY, Stance.POOR)]

    def remark(stance: Stance | None, words: str, confidence: float) -> TimeRemark:
        return TimeRemark(first.time, stance or Stance.FREE, words, confidence=confidence)

    if against and not reply.agrees:
        return remark(against[0].stance, against[0].words, against[0].clause.certainty)
    if asked and reply.yes is not None and any(w in first.words.lower() for w in _ASKED_IF_BUSY):
        return remark(Stance.BUSY if reply.yes else Stance.FREE, reply.words, reply.confidence)
    if reply.refuses:
        # A no to a proposal may only mean that another time is better.
        flat = any(one.stance is Stance.BUSY for one in cued)
        return remark(Stance.BUSY, reply.words, 1.0 if asked else 0.8 if flat else 0.5)
    done = [one for one in cued if one.clause.plain[-1] in ("selected", "picked", "selecting")]
    if context.proposed and done:
        return remark(Stance.CHOOSES, done[0].words, 0.9)
    if context.proposed:
        return remark(Stance.CHOOSES, reply.words, reply.confidence) if reply.yes else None
    if worded:
        # "Perfect!" alone is consent, and no rating.
        last = worded[-1]
        rates = len(last.clause.words) > 2 or last.stance is Stance.CHOOSES
        return remark(last.stance if rates else None, last.words, last.clause.certainty)
    if asked and reply.yes:
        return remark(Stance.FREE, reply.words, max(reply.confidence, 0.8))
    return None
