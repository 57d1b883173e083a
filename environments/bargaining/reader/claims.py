"""Translates between this reader's findings and the `Claim`s that every task shares."""

from collections.abc import Iterator, Sequence

from ... import Claim
from ...english import Answer
from .offers import Offer, OfferedShare, Partial
from .preferences import PLACES, Importance, Preference
from .questions import QuestionKind
from .remarks import Remarks
from .words import Goods, Span

_GRADES = {
    Importance.MOST: 1.0,
    Importance.WANTED: 0.75,
    Importance.SECOND: 0.5,
    Importance.UNWANTED: 0.25,
    Importance.LEAST: 0.0,
    Importance.NOTHING: 0.0,
}
_ASKED = (QuestionKind.MOST, QuestionKind.SECOND, QuestionKind.LEAST)


def to_claims(
    goods: Goods, text: str, offer: Offer, remarks: Remarks, last: Partial
) -> Iterator[Claim]:
    """What the rules read in `text`. `last` is the speaker's share in the split before it."""
    yield from (_statement(goods, text, preference) for preference in remarks.claims)
    yield from _questions(goods, text, remarks)
    terms = [term if term and term.sure > 0.5 else None for term in offer]
    shares = tuple(term and term.share for term in terms)
    repeats = all(share in (None, old) for share, old in zip(shares, last, strict=True))
    reply = remarks.answer
    answers = (reply.refuses or (reply.yes and repeats)) and last.count(None) < len(last)
    if answers:
        values, sure = _slots(goods, last), reply.confidence
        yield Claim(
            "accepts" if reply.yes else "refuses", values, confidence=sure, words=reply.words
        )
    if (named := [term for term in terms if term]) and not (answers and repeats):
        words = text[min(term.span[0] for term in named) : max(term.span[1] for term in named)]
        sure = min(term.sure for term in named)
        yield Claim("proposes", _slots(goods, shares), confidence=sure, words=words)


def _statement(goods: Goods, text: str, said: Preference) -> Claim:
    """A place or a number of points can be checked against the table. A mere wish cannot."""
    row, words = {"item": goods.stock.items[said.item]}, text[slice(*said.span)]
    if said.points is not None:
        row["points"] = str(said.points)
    elif goods.ranks and said.stance in PLACES:
        row["priority"] = goods.ranks[PLACES.index(said.stance)][0]
    elif said.stance is Importance.NOTHING and not goods.ranks:
        row["points"] = "0"
    else:
        grade = _GRADES[said.stance]
        return Claim("rates", row, ("points",), grade=grade, confidence=said.sure, words=words)
    return Claim("has", row, confidence=said.sure, words=words)


def _questions(goods: Goods, text: str, remarks: Remarks) -> Iterator[Claim]:
    asked = remarks.questions
    for kind, (place, _) in zip(_ASKED, goods.ranks, strict=False):
        if kind in asked:
            yield Claim("asks", {"priority": place}, ("item",), words=text)
    if QuestionKind.RANKING in asked or (not goods.ranks and asked.intersection(_ASKED)):
        yield Claim("asks", columns=("points",), words=text)
    for item in remarks.asked_about if QuestionKind.ITEM in asked else ():
        yield Claim("asks", {"item": goods.stock.items[item]}, ("points",), words=text)
    if QuestionKind.OFFER in asked:
        yield Claim("asks", columns=goods.stock.items, words=text)


def _slots(goods: Goods, shares: Partial) -> dict[str, str]:
    rows = zip(goods.stock.items, goods.stock.counts, shares, strict=True)
    return {item: f"{n}/{count - n}" for item, count, n in rows if n is not None}


def from_claims(goods: Goods, text: str, claims: Sequence[Claim]) -> tuple[Offer, Remarks]:
    """The offer and the remarks in claims that a model has read from `text`."""
    items = goods.stock.items
    terms: list[OfferedShare | None] = [None] * len(items)
    preferences, questions, asked_about, reply = [], set(), [], Answer()
    for claim in claims:
        start = max(text.find(claim.words), 0)
        span = start, start + len(claim.words)
        item = items.index(name) if (name := claim.values.get("item")) in items else None
        if claim.kind in ("proposes", "accepts"):
            for at, count in enumerate(goods.stock.counts):
                own = claim.values.get(items[at], "").partition("/")[0]
                if own.isdecimal() and int(own) <= count:
                    terms[at] = OfferedShare(int(own), claim.confidence, 0.0, span)
        if claim.kind in ("accepts", "refuses") and reply.yes is not False:
            reply = Answer(claim.kind == "accepts", claim.confidence, claim.words)
        elif claim.kind == "asks":
            questions.add(_question(goods, claim, item))
            asked_about += [] if item is None else [item]
        elif item is not None and (preference := _preference(goods, claim, item, span)):
            preferences.append(preference)
    named = [one.item for one in preferences] + [at for at, term in enumerate(terms) if term]
    return tuple(terms), Remarks(
        claims=tuple(preferences),
        questions=frozenset(questions),
        asked_about=tuple(asked_about),
        items=(*named, *asked_about),
        answer=reply,
        corrects=any(claim.kind == "retracts" for claim in claims),
    )


def _place(goods: Goods, claim: Claim) -> int | None:
    """The place in the ranking that a claim names, by its name or by its points."""
    said = claim.values.get("priority"), claim.values.get("points")
    return next((at for at, (a, b) in enumerate(goods.ranks) if a in said or str(b) in said), None)


def _question(goods: Goods, claim: Claim, item: int | None) -> QuestionKind:
    if item is not None:
        return QuestionKind.ITEM
    if (place := _place(goods, claim)) is not None:
        return _ASKED[place]
    about_split = set(claim.columns) & set(goods.stock.items)
    return QuestionKind.OFFER if about_split else QuestionKind.RANKING


def _preference(goods: Goods, claim: Claim, item: int, span: Span) -> Preference | None:
    place, points, worth = _place(goods, claim), claim.values.get("points", ""), None
    if claim.kind == "rates" and claim.grade is not None and "points" in claim.columns:
        grade = claim.grade
        stance = min(_GRADES, key=lambda stance: abs(_GRADES[stance] - grade))
    elif claim.kind == "lacks" and place in (0, 2):
        stance = Importance.WANTED if place else Importance.UNWANTED
    elif claim.kind == "has" and place is not None:
        stance = PLACES[place]
    elif claim.kind == "has" and points.isdecimal() and not goods.ranks:
        worth = int(points) or None
        stance = Importance.WANTED if worth else Importance.NOTHING
    else:
        return None
    return Preference(item, stance, span, worth, claim.confidence)
