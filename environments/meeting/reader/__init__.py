"""Words to evidence: what each utterance says about its speaker's calendar and choice."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ... import Played, Quote, View
from ..week import TIMES
from .cues import NOT, Availability, cue_in, tidy
from .phrases import Phrase, find_phrases


@dataclass(frozen=True, slots=True)
class TimeStatement:
    """What a seat said about one time."""

    seat: int
    time: str
    stance: Availability
    exact: bool
    """The time was singled out, and not swept in with its day or with "the rest"."""
    quote: Quote


_UNSURE = re.compile(rf"{NOT} (idea|clue|know|sure|understand|care|worries|hurry)")
_ASKING = re.compile(r"^\W*((how|what) about|(can|could|are|do|would) (you|u|we)|any(one|body))\b")
_OF_OTHERS = (
    r"^\W*(?:(?:since|as|if|so|because) )?(?:{0})(?:'s|'re| is| are| can| has| said| do)"
    r"|^(?!.*\b(?:i|me)\b).*(?:works?|good|best|poor|bad|out|fine|ok) for (?:{0})\b"
)
_ALL = re.compile(r"\b(any ?(time|day|thing)|every ?(thing|day)|whenever|all week|the rest)\b")
_EXCEPT = ("except", "apart from", "other than", "besides")
_BREAK = re.compile(
    r"([.;!?]+|,? ?\b(?:but|though|although|however|so|except|apart from|other than|besides)\b"
    r"|,? ?\b(?:and|or|nor)\b|[,—–]| - )"
)
# People leave the commas out: "mon 10 works tue 11 doesnt", "tue works not fri".
_RUN_ON = re.compile(
    r"(#\d+ (?:(?:is |are )?(?:not |no |doesn'?t )?(?:works?|ok|fine|good|best|poor|busy|bad|out"
    r"|possible|great|perfect|ideal)|[=:] ?\d|\(\d\))(?: for me)?)"
    r" (?=#|(?:not?|i|i'?m|can'?t|busy)\b[^,.;]*#)"
    r"|((?:can'?t do|can do|busy|free|not?) #\d+) (?=(?:not?|i|i'?m|can'?t|busy|free)\b[^,.;]*#"
    r"|#\d+ (?:is|works?)\b)"
)
_VERDICT = r"(?:best|good|poor|busy|free|yes|not?|can'?t|can)(?: to| on| do| is)?:?"
_VERDICTS_LEAD = re.compile(rf"(?: ?{_VERDICT} #\d+){{2,}}\W*")
_NEXT_VERDICT = re.compile(r"(#\d+) (?=\w)")
_AFTERTHOUGHT = re.compile(
    r"^( ?no) (?=#\d+ (?:is |would be )(?:good|best|perfect|ideal|fine|great))"
)
_RATHER_THAN = re.compile(r"(?: rather)? (?:than|instead of|over) #\d+")


@dataclass(frozen=True, slots=True)
class _Clause:
    text: str
    phrases: tuple[Phrase, ...]
    stance: Availability | None
    link: str
    """The word or mark that joins it to the clause before."""


class MeetingReader:
    """Reads ratings, refusals, questions, choices, and a bare yes or no."""

    def meaning(self, view: View, utterance: str) -> frozenset[tuple[str, Availability]]:
        history = (*view.history, Played(view.seat, utterance))
        reports = read(replace(view, history=history))
        return frozenset((r.time, r.stance) for r in reports if r.quote.move == len(view.history))


def read(view: View, since: int = 0) -> list[TimeStatement]:
    """What the moves of a dialogue report, in order, from the move numbered `since`."""
    reports: list[TimeStatement] = []
    topic: tuple[str, ...] = ()
    proposed = False
    for move, played in enumerate(view.history[since:], start=since):
        others = tuple(name.lower() for seat, name in enumerate(view.names) if seat != played.seat)
        said = _read(played.utterance, others, topic, proposed)
        reports += [
            TimeStatement(played.seat, t, s, exact, Quote(move, w)) for t, s, exact, w in said
        ]
        # A bare answer is about the last choice, or else the last question or offer.
        for wanted in (
            {Availability.CHOOSES},
            {Availability.ASKS},
            set(Availability) - {Availability.BUSY},
        ):
            if times := tuple(dict.fromkeys(t for t, stance, *_ in said if stance in wanted)):
                topic, proposed = times, wanted == {Availability.CHOOSES}
                break
    return reports


@lru_cache(maxsize=4096)
def _read(
    utterance: str, others: tuple[str, ...], topic: tuple[str, ...], proposed: bool
) -> tuple[tuple[str, Availability, bool, str], ...]:
    days = {time.split()[0] for time in topic}
    phrases = find_phrases(utterance, days.pop() if len(days) == 1 else None)
    if len(topic) == 1 and re.search(r"\bsame (time|hour)\b", utterance, re.IGNORECASE):
        phrases = [_at_hour_of(topic[0], phrase) for phrase in phrases]
    hearsay = re.compile(_OF_OTHERS.format("|".join((*others, "you", "he", "she", "him", "her"))))
    clauses = _clauses(utterance, phrases)
    named = {time for phrase in phrases for time in phrase.times}
    said: list[tuple[str, Availability, bool, str]] = []
    for index, clause in enumerate(clauses):
        stance = _stance(clauses, index)
        if hearsay.search(clause.text) and stance is not Availability.ASKS:
            continue
        if clause.phrases:
            for phrase in clause.phrases:
                single = stance is not Availability.CHOOSES or len(phrase.times) == 1
                words = utterance[phrase.start : phrase.end]
                meant = stance if single else Availability.ASKS
                said += [(time, meant, phrase.exact, words) for time in phrase.times]
            if stance is Availability.FREE and re.search(r"\bonly\b", clause.text):
                said += [(t, Availability.BUSY, False, utterance) for t in TIMES if t not in named]
        elif _ALL.search(clause.text) and stance is not Availability.ASKS:
            said += [(t, stance, False, utterance) for t in TIMES if t not in named]
        elif clause.stance not in (None, Availability.ASKS) and not said and not named & set(topic):
            # "ok, how about Friday" opens with a filler, which answers nothing.
            filler = phrases and re.fullmatch(r"\W*ok\w*\W*", clause.text)
            if not filler:
                said += _answer(stance, topic, proposed and not phrases, utterance)
    if len({time for time, stance, *_ in said if stance is Availability.CHOOSES}) > 1:
        said = [
            (t, Availability.ASKS if s is Availability.CHOOSES else s, e, w) for t, s, e, w in said
        ]
    return tuple(said)


def _at_hour_of(time: str, phrase: Phrase) -> Phrase:
    times = tuple(other for other in phrase.times if other.split()[1] == time.split()[1])
    return phrase if phrase.exact or not times else replace(phrase, times=times, exact=True)


def _answer(
    stance: Availability, topic: Sequence[str], proposed: bool, words: str
) -> list[tuple[str, Availability, bool, str]]:
    if stance not in (Availability.BUSY, Availability.POOR):
        # "Perfect!" is consent, and no rating.
        stance = (
            Availability.CHOOSES
            if proposed or stance is Availability.CHOOSES
            else Availability.FREE
        )
    return [(time, stance, len(topic) == 1, words) for time in topic]


def _clauses(utterance: str, phrases: Sequence[Phrase]) -> list[_Clause]:
    text = utterance.replace("#", " ")
    for index, phrase in reversed(list(enumerate(phrases))):
        text = f"{text[: phrase.start]} #{index} {text[phrase.end :]}"
    text = tidy(text)
    pieces = _BREAK.split(_punctuated(text))
    clauses: list[_Clause] = []
    for link, piece, end in zip(["", *pieces[1::2]], pieces[::2], [*pieces[1::2], ""], strict=True):
        if not piece.strip() or (_UNSURE.search(piece) and "#" not in piece):
            continue
        own = tuple(phrases[int(index)] for index in re.findall(r"#(\d+)", piece))
        words = re.sub(r"#\d+", "#", piece).strip()
        stance = cue_in(words)
        if _ASKING.search(words) or _UNSURE.search(words) or "?" in end:
            proposes = stance is Availability.CHOOSES and own
            stance = Availability.CHOOSES if proposes else Availability.ASKS
        clause = _Clause(words, own, stance, link.strip(", ") or ",")
        if clauses and _qualifies(clause, clauses[-1]):
            clauses[-1] = replace(clauses[-1], stance=stance)
        else:
            clauses.append(clause)
        if _closes_hedge(clauses):
            head = max(i for i, earlier in enumerate(clauses[:-1]) if earlier.stance)
            clauses[head] = replace(clauses[head], stance=Availability.POOR)
    return clauses


def _punctuated(text: str) -> str:
    """Puts back the breaks that people leave out, and sets aside what they compare a time with."""
    text = _RATHER_THAN.sub("", text)
    sentences = re.split(r"(?<=[.;!?,])", text)
    # Where a verdict opens the sentence and a time closes it, each verdict leads its time.
    return "".join(
        _NEXT_VERDICT.sub(r"\1; ", one)
        if _VERDICTS_LEAD.fullmatch(one)
        else _RUN_ON.sub(r"\1\2; ", _AFTERTHOUGHT.sub(r"\1, ", one))
        for one in sentences
    )


def _closes_hedge(clauses: Sequence[_Clause]) -> bool:
    """Whether the last clause hedges a whole list: "I can do mon or tue if I must"."""
    *earlier, last = clauses
    head = next((clause for clause in reversed(earlier) if clause.stance), None)
    hedges = last.link == "or" and last.stance is Availability.POOR and last.text.startswith("#")
    return (
        hedges and head is not None and head.stance is Availability.FREE and head.text.endswith("#")
    )


def _qualifies(clause: _Clause, last: _Clause) -> bool:
    """Whether a clause finishes the last one: "tue 10? can't", "wed works, but not great"."""
    if clause.phrases or not last.phrases or _ALL.search(clause.text):
        return False
    if clause.stance is Availability.POOR:
        return last.stance is not Availability.BUSY
    bare = last.stance is None or (last.stance is Availability.ASKS and last.text == "#")
    if last.stance is Availability.FREE:
        return clause.stance in (Availability.GOOD, Availability.BEST, Availability.CHOOSES)
    return bare and clause.stance not in (None, Availability.ASKS)


def _stance(clauses: Sequence[_Clause], index: int) -> Availability:
    """A clause's own stance, or else that of the list that it is an item of."""
    clause = clauses[index]
    if clause.stance:
        return clause.stance
    if not clause.phrases:
        return Availability.FREE
    first = last = index
    joins = (",", "and", "or", "nor")
    while first and not clauses[first].stance and clauses[first].link in joins:
        first -= 1
    while last + 1 < len(clauses) and not clauses[last].stance and clauses[last + 1].link in joins:
        last += 1
    head, tail = clauses[first], clauses[last]
    if not head.stance and first:
        before = clauses[first - 1]
        if head.link in _EXCEPT or (head.link == "but" and _ALL.search(before.text)):
            return Availability.FREE if before.stance is Availability.BUSY else Availability.BUSY
    leads = head.stance if head.text.endswith("#") else None
    trails = tail.stance if tail.text.startswith("#") else None
    if leads and trails:
        # "and" and "or" bind tighter than a comma, and close a list.
        closes = any(later.link != "," for later in clauses[index:last])
        return leads if closes else trails
    return leads or trails or Availability.FREE
