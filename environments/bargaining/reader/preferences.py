"""Reads how much a speaker says that each item matters to it."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from ...english import any_of
from .amounts import PRICED
from .complaints import complains
from .questions import QuestionKind
from .words import Goods, Phrase, Span, phrases, plain, sentences, span_of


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


PLACES = (Importance.MOST, Importance.SECOND, Importance.LEAST)
SLIGHT = (Importance.NOTHING, Importance.LEAST, Importance.UNWANTED)


class Preference(NamedTuple):
    """What some words say of one item's worth to their speaker."""

    item: int
    stance: Importance
    span: Span
    points: int | None = None
    """What the speaker says that one of them is worth."""
    sure: float = 0.9
    """How likely it is that the speaker meant exactly this."""
    implied: bool = False
    """The item is not named, as food is not in "we're starving"."""


_LOOSE = 0.6
_LACKS = any_of(
    r"have no(?! need| use| interest)|out of @",
    "(?:short|low|light) on|too (?:little|few)|(?:ran|run|running|is|am) (?:out|low)",
    "ate|eaten|soaked|forgot|lost|broke|broken|stolen|spoiled|leaked|ruined|dried up",
    "raided|stole|died|got into|left (?:\\w+ ){0,3}(?:at home|behind)|(?:got|have) to",
)
_KEEPS = any_of(
    "without|give|spare|part|enough|lose|budge|compromise|have(?! (?:much |a |any )?(?:use|need))"
)
_OWNS = r"(?:have|got|brought|packed|bought)(?: \w+){0,2}"
_PLENTY = any_of(
    rf"{_OWNS} (?:plenty|enough|lots|a lot|tons?|loads|heaps)",
    rf"{_OWNS} (?:too|so) (?:many|much)|already (?:have|got)",
    r"(?:good|fine|ok|set|covered|sorted|stocked|stocked up) (?:on|for)|plenty of|full of",
    r"(?:well|fully) (?:stocked|supplied)|drowning in|surplus|abundan\w+|is (?:covered|sorted)",
)
_NEARBY = any_of(r"near\w*|next to|right by|by (?:my|the)|close|around|brought|packed|have|got|can")
_MATTERS = any_of(
    r"need|want|care|important|priority|use|matters?|interested|concern\w*|worried|fussed|bothered",
    "necessary|big|much|value|like|require\\w*|essential|crucial|critical|fan|top|highest|issue",
)
_MINE = re.compile(r"^mine is (?:the )?@$")
_STANCES = {
    Importance.NOTHING: any_of(
        "worthless|useless|no (?:value|use|points|good)|0 (?:value|points|use|need)",
        "not (?:have|hold|carry) any value",
        "(?:worth|mean|means|do) (?:nothing|0)(?! @)|not worth anything",
    ),
    Importance.LEAST: any_of(
        "my worst",
        "(?<!at )least|lowest|last(?! (?:night|time|year|week|minute|me|@|the|offer))",
        "(?:low|third|bottom) (?:priority|on my|of my|item|choice)|lastly",
        "(?:is|@) (?:my |a (?:distant )?)?(?:low(?! on)|third(?! of)|bottom)|^low$",
    ),
    Importance.UNWANTED: any_of(
        "without|less (?:important|critical|essential|of a)|lower priority|whatever|meh|flexible",
        "trash|garbage|junk|irrelevant|unimportant|negligible|indifferent|expendable",
        "(?:little|minimal) (?:use|value|interest|important|consequence|concern|benefit|need)",
        "take or leave|care less",
        "(?:can|could) (?:most )?(?:easily )?(?:spare|skip)(?= (?:the )?@|$)",
        _PLENTY.pattern,
    ),
    Importance.SECOND: any_of(
        "(?<!a )second|next(?! to)|medium|(?<!down the )middle|mid|after that",
        "(?:number|#) 2|@ follows",
    ),
    Importance.MOST: any_of(
        r"most(?! of)|mostly|top|highest|high|main|mainly|biggest|greatest|more than anything",
        r"primary|first(?! (?:time|of|trip|offer))|(?:number|#|no) 1|priority|above all|best",
        "the big 1",
        _MINE.pattern,
    ),
    Importance.WANTED: any_of(
        "need|want|prefer|important|like|love|use|interested|essential|crucial|critical|key",
        r"must|value|valuable|vital|care|matters?|desperate\w*|looking for|dying for|all about",
        r"(?:more|extra|additional|some|any) @|@ please|dibs|short(?:est)? (?:of|on)|lifeline",
    ),
}
_OUTRIGHT = any_of(
    "most|least|top|highest|lowest|main|(?:number|#) [12]|worthless|nothing|0",
    "(?:high|medium|low|first|second|third|last) priority|comes? (?:first|second|last)",
    "is (?:my )?(?:high|medium|low|second|last)",
)
_ANSWERS = {
    QuestionKind.MOST: Importance.MOST,
    QuestionKind.LEAST: Importance.LEAST,
    QuestionKind.SECOND: Importance.SECOND,
}
_POINTS = re.compile(
    r"(?:worth|valued? (?:\S+ ){0,2}at) (?:only |just )?(\d+)(?! @| of)|"
    r"(?<!of my )(?<!\d)(\d+) points\b|@ is (\d+)(?= of my)|"
    r"@ is (\d+)(?= each| apiece)|@ (?:is )?a (\d+)(?= for me| to me)"
    r"|(?:^|(?<=@ is ))(\d+)(?= a pop| apiece| each$)"
)
_SPARES = any_of(
    r"(?:not mind|happy|glad|willing|fine|ok|easy|easily|afford)(?: to| with)? "
    r"(?:part(?:ing)? with|give (?:up|away)|let(?:ting)? go|spare|forgo|concede|sacrific\w+|los\w+)"
)
_PRICE_LIST = any_of(
    r"@ (?:(?:is|:|at|worth|only|just|each) )*(?P<after>\d+|nothing)(?! @| of)",
    r"(?P<before>\d+|nothing) (?:points )?(?:each )?(?:for|per) (?:the |each |a )?@",
)
_GOES_ON = re.compile(
    r"\b(?:it|that|they|them|those|which) (?:is|matter)|^is "
    r"|^(?:at )?\d+ (?:points(?! is)|a pop|each|apiece)"
    r"|^(?:my )?(?:high|medium|low|top|second|lowest|highest)(?: priority)?$"
    r"|^i (?:\w+ ){1,4}(?:spare|without|about|part with|give up|need most|need least)$"
)
_THAN = any_of("over|than|>|then|followed by|before")


def read_preferences(goods: Goods, utterance: str, asked: QuestionKind | None) -> list[Preference]:
    """The preferences in an utterance. `asked` is the question that it replies to, if any."""
    said = phrases(goods, utterance)
    listed = _price_list(goods, utterance) or _ranked_list(said)
    found = list(_stated(goods, said, asked))
    found = [one for one in found if all(one.item != other.item for other in listed)] + listed
    # In "Firewood, on the other hand, I can spare" the bare word is no wish.
    spared = {one.item for one in found if one.stance is not Importance.WANTED}
    found = [
        one
        for one in found
        if one.stance is not Importance.WANTED
        or one.item not in spared
        or " " in utterance[slice(*one.span)]
    ]
    told = {preference.item for preference in found}
    hints = {hint.item: hint for phrase in said for hint in _implied(goods, phrase)}
    found += [hint for item, hint in hints.items() if item not in told]
    if asked not in (QuestionKind.MOST, QuestionKind.LEAST):
        return found
    # Asked for its top item, a speaker who wants just one thing has named it.
    vague = Importance.WANTED if asked is QuestionKind.MOST else Importance.UNWANTED
    named = {one.item for one in found if one.stance in (vague, _ANSWERS[asked])}
    return [
        one._replace(stance=_ANSWERS[asked], sure=_LOOSE)
        if one.stance is vague and len(named) == 1 and one.points is None
        else one
        for one in found
    ]


def _price_list(goods: Goods, utterance: str) -> list[Preference]:
    """Reads "my values: books 0, hats 2, balls 3", where one word shows that all are prices."""
    found, text = [], " ".join(map(plain, sentences(goods, utterance)))
    words = [word for sentence in sentences(goods, utterance) for word in sentence]
    for match in _PRICE_LIST.finditer(text) if PRICED.search(text) and not goods.ranks else ():
        start = text.count(" ", 0, match.start())
        part = tuple(words[start : start + match[0].count(" ") + 1])
        item = next(word.item for word in part if word.item is not None)
        price = int((match["after"] or match["before"]).replace("nothing", "0"))
        stance = Importance.WANTED if price else Importance.NOTHING
        found.append(Preference(item, stance, span_of(part), price or None))
    of_listener = re.search(r"\b(?:to|for) you\b|\byour value (?::|is @)", text)
    return found if len({one.item for one in found}) == len(found) > 1 and not of_listener else []


def _ranked_list(said: Sequence[Phrase]) -> list[Preference]:
    """Reads "my priorities in order: food, wood, water", with or without numbers before them."""
    for at, phrase in enumerate(said):
        if re.search(r"\b(?:order|rank\w*|priority is :|priority :)", phrase.text):
            later = [one for one in said[at:] if one.items][:3]
            items = list(dict.fromkeys(item for one in later for item in one.items))[:3]
            plain_list = not any(stance_in(one) for one in later if one is not phrase)
            if len(items) == 3 and plain_list and not phrase.clause.question:
                span = phrase.words[0].span[0], later[-1].words[-1].span[1]
                return [Preference(i, place, span) for i, place in zip(items, PLACES, strict=True)]
    return []


def _stated(
    goods: Goods, said: Sequence[Phrase], asked: QuestionKind | None
) -> Iterator[Preference]:
    last: tuple[int, ...] = ()
    place = None
    for phrase in said:
        text, items = phrase.text, phrase.items
        refers = (len(last) == 1 or text.endswith("each")) and _GOES_ON.search(text)
        about, last = items or (last if refers else ()), items or last
        if items and complains(phrase):
            yield from (Preference(i, Importance.WANTED, span_of(phrase.words)) for i in items)
            continue
        if not about or _about_listener(phrase) or "would have" in text:
            continue
        if (
            place
            and len(items) == 1
            and re.fullmatch(r"(?:and )?(?:then|followed by)(?: by)? @", text)
        ):
            found = [Preference(items[0], place, span_of(phrase.words), sure=_LOOSE)]
        else:
            # The first clause that names an item answers the question, however it is padded.
            longest = 2 * len(items) + (4 if phrase is next(p for p in said if p.items) else 2)
            bare = len(phrase.words) <= longest and not re.search(
                r"(?<!the )\b\d\b|all|^much", text
            )
            found = list(_stances(goods, phrase, about, asked if bare and not place else None))
        after = dict(pairwise(PLACES))
        place = after.get(found[-1].stance) if found else None
        doubt = _LOOSE if phrase.clause.supposes or not items else phrase.clause.certainty
        yield from (one._replace(sure=min(one.sure, doubt)) for one in found)


def _about_listener(phrase: Phrase) -> bool:
    text = re.sub(
        r"^.*\b(?:know|understand|agree|see|hear|guess|assume|you said) ", "", phrase.text
    )
    mine, yours = re.search(r"\b(?:i|my|me|mine)\b", text), re.search(r"\b(?:you|yours?)\b", text)
    theirs = re.search(
        r"\byou (?:\w+ )?(?:need|want|value|prefer|care)\b|\byour (?:\w+ )?priority", text
    )
    theirs = theirs or re.match(r"i hope\b.* your?\b", phrase.text)
    return ((bool(yours) or bool(phrase.clause.question)) and not mine) or bool(theirs)


def _denies(phrase: Phrase) -> bool:
    return any(phrase.clause.plain[at] != "without" for at in phrase.clause.negations)


def stance_in(phrase: Phrase) -> Importance | None:
    """How much a clause says that its items matter, if it does."""
    text = phrase.text
    stance = next((stance for stance, pattern in _STANCES.items() if pattern.search(text)), None)
    if stance is Importance.NOTHING:
        return stance
    spares = _SPARES.search(text) and not re.search(r"\d|exchange|return|@ for", text)
    if spares and (not _denies(phrase) or "not mind" in text):
        return Importance.UNWANTED
    if _LACKS.search(text) and not (stance and stance.is_exact):
        return Importance.WANTED
    if not _denies(phrase) or "care less" in text:
        return stance
    denied = plain(tuple(word for word in phrase.words if word.denied)) or text
    if stance is Importance.LEAST and not _STANCES[stance].search(denied):
        return stance
    if re.match(r"(?:definitely |certainly )?not @", text):
        return Importance.UNWANTED
    if _KEEPS.search(denied):
        return Importance.WANTED
    return (
        Importance.UNWANTED if _MATTERS.search(denied) and stance is not Importance.LEAST else None
    )


def _stances(
    goods: Goods, phrase: Phrase, items: Sequence[int], asked: QuestionKind | None
) -> Iterator[Preference]:
    text, span, stance = phrase.text, span_of(phrase.words), stance_in(phrase)
    places = [at for at, word in enumerate(phrase.words) if word.item is not None]
    ordered = any(_THAN.search(plain(phrase.words[a:b])) for a, b in pairwise(places))
    if ordered and len(items) > 1 and not re.search(r"\d|\ball\b|you", text.replace("# 1", "")):
        order = items[::-1] if " less " in text else items
        compares = len(items) == 2 and re.search(r"\b(?:over|than)\b", text)
        ranks = (Importance.WANTED, Importance.UNWANTED) if compares else PLACES
        sure = 0.9 if len(items) == 3 else _LOOSE
        yield from (Preference(i, r, span, sure=sure) for i, r in zip(order, ranks, strict=False))
    elif priced := list(_prices(goods, phrase, items, stance)):
        yield from priced
    elif stance in (Importance.MOST, Importance.SECOND) and len(items) > 1:
        yield from (Preference(item, Importance.WANTED, span) for item in items)
    elif stance is Importance.LEAST and len(items) > 1:
        yield from (Preference(item, Importance.UNWANTED, span) for item in items)
    elif asked and len(items) == 1 and (not stance or _MINE.search(text)) and not _denies(phrase):
        yield Preference(items[0], _ANSWERS[asked], span, sure=0.8)
    elif stance or ((asked or len(phrase.words) == 1) and not _denies(phrase)):
        fallback = Importance.UNWANTED if asked is QuestionKind.LEAST else Importance.WANTED
        sure = 0.9 if _OUTRIGHT.search(text) and not re.search(r"1 of|\ba high", text) else _LOOSE
        yield from (Preference(item, stance or fallback, span, sure=sure) for item in items)


def _prices(
    goods: Goods, phrase: Phrase, items: Sequence[int], stance: Importance | None
) -> Iterator[Preference]:
    """The points that a clause gives its items: one number for all, or one for each."""
    text, span = phrase.text, span_of(phrase.words)
    numbers = [int(match[match.lastindex or 0]) for match in _POINTS.finditer(text)]
    numbers *= len(items) if len(numbers) == 1 and "each" in text else 1
    if len(numbers) != len(items) or _denies(phrase) or re.search(r"[1-9] @|\bget\b.* @", text):
        return
    for item, points in zip(items, numbers, strict=True):
        by_points = dict(zip((worth for _, worth in goods.ranks), PLACES, strict=False))
        place = by_points.get(points, stance or Importance.WANTED) if points else Importance.NOTHING
        # "The hats are worth 6" may be said of each, or of the lot.
        whole = any(word.plural for word in phrase.words) and not re.search("each|apiece|per", text)
        sure = _LOOSE if whole and points and points % goods.stock.counts[item] == 0 else 0.9
        yield Preference(item, place, span, points or None, sure)


def _implied(goods: Goods, phrase: Phrase) -> Iterator[Preference]:
    """Reads "we're starving" and "there's a spring by our tent", which name no item."""
    if phrase.items or phrase.clause.question or _about_listener(phrase):
        return
    text, denies = phrase.text, _denies(phrase)
    for item, (need, source) in enumerate(zip(goods.needs, goods.sources, strict=True)):
        if need.search(text):
            spared = denies and not re.search("can not|no way|nothing", text)
            stance: Importance | None = Importance.UNWANTED if spared else Importance.WANTED
        elif source.search(text):
            stance = stance_in(phrase) or (Importance.WANTED if denies else None)
            stance = stance or (Importance.UNWANTED if _NEARBY.search(text) else None)
        else:
            continue
        if stance and not stance.is_exact:
            yield Preference(item, stance, span_of(phrase.words), sure=_LOOSE, implied=True)
