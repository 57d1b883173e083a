"""Reading all but the offer: what a speaker says it values, what it asks, and its yes or no."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .questions import ASKING, QuestionKind, read_questions
from .words import Goods, Sentence, Span, any_of, plain, sentences, span_of


class Importance(StrEnum):
    """How much a speaker says that an item matters to it."""

    MOST = "most"
    SECOND = "second"
    LEAST = "least"
    NOTHING = "nothing"
    WANTED = "wanted"
    UNWANTED = "unwanted"

    @property
    def is_exact(self) -> bool:
        """It fixes the item's place, or its worth."""
        return self not in (Importance.WANTED, Importance.UNWANTED)


class Preference(NamedTuple):
    item: int
    stance: Importance
    span: Span
    points: int | None = None
    """What the speaker says that one of them is worth."""


@dataclass(frozen=True, slots=True)
class Remarks:
    claims: tuple[Preference, ...]
    questions: frozenset[QuestionKind]
    asked_about: tuple[int, ...]
    """The items that the questions name."""
    items: tuple[int, ...]
    """Every item named, in order."""
    agrees: bool
    refuses: bool
    echoes: bool
    """The speaker says "me too"."""
    corrects: bool
    """The speaker takes back what it said of its values."""
    troubled: bool
    """The speaker tells of some hardship."""
    overdraws: bool
    """The words ask for more of an item than there is."""

    @property
    def objects(self) -> bool:
        """The speaker turns something down, or challenges it."""
        return self.refuses or QuestionKind.WHY in self.questions


_NOT = r"(?:not|never|no|hardly|barely)(?: \w+){0,3}?"
_VITAL = any_of(
    rf"{_NOT} (?:without|give|spare|part|enough|lose|budge)",
    "have no @",
    "short on",
    "too (?:little|few) @",
)
_STANCES = {
    Importance.NOTHING: any_of(
        "worthless|useless|no (?:value|use|points|good)|0 (?:value|points?)",
        "(?:worth|mean|means) (?:nothing|0)",
        "not worth anything",
    ),
    Importance.LEAST: any_of(
        "(?<!at )least|lowest|last(?! (?:night|time|year|week|minute|me|@|the))",
        "(?:low|third|bottom) (?:priority|on my|item|choice)|lastly",
        "(?:is|@) (?:low(?! on)|third)",
    ),
    Importance.UNWANTED: any_of(
        rf"{_NOT} (?:need|want|care|important|priority|use|matter|matters|interested|"
        r"concern\w*|worried|fussed|bothered|necessary|big|much|value|like)",
        r"(?:have|got|brought|packed)(?: \w+){0,2} (?:plenty|enough|lots|a lot|tons)",
        r"without|less important|(?:good|fine|ok|set|covered) (?:on|for)|plenty of|"
        r"whatever|meh",
    ),
    Importance.SECOND: any_of("second|next|medium|middle|mid|after that|(?:number|#) 2"),
    Importance.MOST: any_of(
        r"most(?! of)|mostly|top|highest|high|main|mainly|biggest|greatest",
        r"primary|first(?! (?:time|of|trip))|(?:number|#|no) 1|priority",
        "above all|best",
    ),
    Importance.WANTED: any_of(
        "need|want|prefer|important|like|love|use|interested|essential|crucial",
        "must|value|valuable|vital|care|matters?|desperate\\w*|looking for|low on",
        r"(?:more|extra|additional|some|any) @|@ please",
    ),
}
_ANSWERS = {
    QuestionKind.MOST: Importance.MOST,
    QuestionKind.LEAST: Importance.LEAST,
    QuestionKind.SECOND: Importance.SECOND,
}
_POINTS = re.compile(r"(?:worth|valued at|give me) (\d+)(?! @| of)|(\d+) (?:points?|pts)")
_THAN = any_of("over|than|>|then|followed by|before")
_BREAKS = frozenset((",", "but", "while", "though", "although", "however", "because", "so", "if"))
_GOOD = r"(?:good|great|fair|fine|perfect|reasonable|acceptable|ok|right|correct|awesome|doable)"
_REFUSES = any_of(
    rf"not(?: \w+){{0,3}}? (?:{_GOOD}|work|works|agree|accept|deal|happy|do (?:that|it|this)|"
    r"enough|go for|happening|like (?:that|it|this)|think so|possible|give|interested)",
    r"^(?:(?:um+|hm+|oh|lol|sorry|well|uh) (?:, )?)*no(?! (?:problem|worries|@|prob|i mean))",
    r"no (?:deal|way|thanks|can do)|unfair|unacceptable|not what i",
    r"too (?:much|little|low|many)(?= @| for| of| ,| to| i|$)",
    r"(?<!not )greedy|ridiculous|reject|kidding|rip off|do better|i refuse|i decline",
    r"i (?:will )?pass",
    r"not like the|leaves? me (?:with )?(?:\w+ )?(?:nothing|short|little)|not a chance|forget it",
    r"(?:i|to) (?:\w+ ){0,2}walk(?: away|$)|evenly|equally|50/50|i want more|i need more$",
)
_AGREES = any_of(
    r"^(?:\w+ (?:, )?){0,2}?(?:ok|yes|sure|fine|deal|agreed|done|perfect|great|cool|awesome|"
    r"absolutely|correct|exactly|excellent|sold|bet|sweet)",
    rf"(?:sounds?|seems?|looks?|that is|that would be|it is|this is)(?: \w+){{0,3}}? "
    rf"(?:{_GOOD}|deal|plan)",
    rf"works|(?:that|this|it) (?:\w+ )?work|i (?:\w+ ){{0,2}}(?:agree|accept)|have a deal|"
    rf"i (?:can|could|will) (?:do|take|live with|work with) (?:that|it|this)|lets do (?:it|that)|"
    rf"(?:{_GOOD}|happy) (?:with|by) (?:that|me|it|this)|fair enough|(?:good|fair) deal|go ahead|"
    r"^(?:\w+ )?(?:whatever|anything)(?: you \w+(?: \w+ \w+)?| is \w+| \w+)?(?= ,|$)|up to you|"
    r"as you (?:wish|like|say)|you (?:pick|choose|decide)$",
    r"(?:happy|fine|ok) with (?:any\w*|whatever)",
    r"i (?:do not mind|give in)|go for it|send it|no problem|"
    r"why not$|submit|you got (?:it|a deal)|^(?:fair|good)$",
)
_CLOSING = any_of("(?:i have a|got a|is it a) deal|^deal|submit|finali[sz]e|shake on it|lock it in")
_HEDGES = any_of("but|if|might|may|maybe|unless|almost|close")
_HOW_ABOUT_YOU = re.compile(r"\b(?:good|well|fine|great)\b.*(?:about|and|,) you\b")
_ECHOES = any_of("me too|same|as well|also|too$|too ,|so do i|mine too|likewise|i both")
_TROUBLES = any_of(
    r"sick|injur\w+|diabet\w+|hypoglyc\w+|disease|medical|surgery|hospital|stolen|robbed|starving"
)
_CORRECTS = any_of("i meant|my (?:bad|mistake)|oops|whoops|typo|scratch that|i lied|misread|^wait")


@lru_cache(maxsize=4096)
def read_remarks(goods: Goods, utterance: str, asked: QuestionKind | None = None) -> Remarks:
    """What an utterance says. `asked` is the question that a bare "food" would answer."""
    parts = sentences(goods, utterance)
    texts = [plain(sentence) for sentence in parts]
    told = [text for text in texts if not text.endswith("?") or "," in text]
    refuses = any(_REFUSES.search(text) for text in told)
    claims = tuple(_claims(parts, asked))
    asking = [read_questions(part) for part in parts]
    questions = frozenset(kind for kinds, _ in asking for kind in kinds)
    if "@" not in "".join(texts) and _HOW_ABOUT_YOU.search(" ".join(texts)):
        questions = questions - {QuestionKind.MOST} | {QuestionKind.HEALTH}
    return Remarks(
        claims=claims,
        questions=questions,
        asked_about=tuple(item for _, items in asking for item in items),
        items=tuple(word.item for part in parts for word in part if word.item is not None),
        agrees=not refuses and any(_agrees(text) for text in texts),
        refuses=refuses,
        echoes=any(_ECHOES.search(text) for text in told),
        corrects=bool(claims) and any(_CORRECTS.search(text) for text in told),
        troubled=any(_TROUBLES.search(text) for text in told),
        overdraws=any(
            word.item is not None
            and before.text.isdecimal()
            and int(before.text) > goods.stock.counts[word.item]
            for part in parts
            for before, word in pairwise(part)
        ),
    )


def _agrees(text: str) -> bool:
    if _HEDGES.search(text):
        return False
    if text.endswith("?") or ASKING.search(text):
        # "Ok, how about ...?" is no yes, but "shall we submit?" is.
        return bool(_CLOSING.search(text)) and "@" not in text
    return bool(_AGREES.search(text))


def clauses(sentence: Sentence) -> list[Sentence]:
    """The parts of a sentence that each say one thing. A list of items stays together."""
    found: list[Sentence] = []
    start = 0
    for at, word in enumerate(sentence):
        ahead = plain(sentence[at + 1 : at + 5])
        anew = word.text == "and" and re.match(
            r"i |you |my |(?:the )?@ (?:is|the|least|last|second|next|comes|matters?|not)\b", ahead
        )
        subject = word.text == "i" and any(w.item is not None for w in sentence[start : at - 1])
        listing = word.text == "," and re.match(r"(?:and )?@(?: ,| and @|$)|then|followed", ahead)
        if (word.text in _BREAKS or anew or subject) and not listing and at > start:
            found.append(sentence[start:at])
            start = at + (word.text == ",")
    return [clause for clause in (*found, sentence[start:]) if clause]


def _claims(parts: tuple[Sentence, ...], asked: QuestionKind | None) -> Iterator[Preference]:
    last: list[int] = []
    for sentence in parts:
        pieces = clauses(sentence)
        for clause in pieces:
            text = plain(clause)
            items = list(dict.fromkeys(word.item for word in clause if word.item is not None))
            refers = len(last) == 1 and re.search(r"\b(?:it|that|they|them|those) \w", text)
            about, last = items or (last if refers else []), items or last
            if not about or _about_listener(text, asks=clause[-1].text == "?"):
                continue
            bare = len(clause) <= 2 * len(items) + 2 and not re.search(r"\d|all", text)
            yield from _stances(clause, about, asked if bare else None)


def _about_listener(text: str, asks: bool) -> bool:
    mine, yours = re.search(r"\b(?:i|my|me|mine)\b", text), re.search(r"\b(?:you|your)\b", text)
    return ((bool(yours) or asks) and not mine) or bool(re.search(r"\byou (?:need|want)\b", text))


def _stances(
    clause: Sentence, items: list[int], asked: QuestionKind | None
) -> Iterator[Preference]:
    text, span = plain(clause), span_of(clause)
    stance = next((stance for stance, pattern in _STANCES.items() if pattern.search(text)), None)
    if _VITAL.search(text):
        stance = Importance.WANTED
    places = [at for at, word in enumerate(clause) if word.item is not None]
    ordered = len(items) > 1 and any(_THAN.search(plain(clause[a:b])) for a, b in pairwise(places))
    worth = _POINTS.search(text)
    if ordered and not re.search(r"\d|\ball\b|you", text.replace("# 1", "")):
        order = items[::-1] if " less " in text else items
        ranks = (Importance.MOST, Importance.SECOND, Importance.LEAST)
        if len(items) == 2 and re.search(r"\b(?:over|than)\b", text):
            ranks = (Importance.WANTED, Importance.UNWANTED, Importance.UNWANTED)
        yield from (Preference(item, rank, span) for item, rank in zip(order, ranks, strict=False))
    elif worth and len(items) == 1 and (points := int(worth[1] or worth[2])):
        yield Preference(items[0], stance or Importance.WANTED, span, points)
    elif stance is Importance.MOST and len(items) > 1:
        yield from (Preference(item, Importance.WANTED, span) for item in items)
    elif stance is Importance.LEAST and len(items) > 1:
        yield from (Preference(item, Importance.UNWANTED, span) for item in items)
    elif asked and len(items) == 1 and stance in (None, Importance.WANTED):
        yield Preference(items[0], Importance.MOST if stance else _ANSWERS[asked], span)
    elif stance or asked or len(clause) == 1:
        fallback = Importance.UNWANTED if asked is QuestionKind.LEAST else Importance.WANTED
        yield from (Preference(item, stance or fallback, span) for item in items)
