"""Reads an utterance of a negotiation: its offer, what its speaker values, and its yes or no."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Protocol

from ... import Claim, Played, View
from ...english import Answer
from ..task.splits import Values
from .claims import from_claims, to_claims
from .offers import Offer, Partial, read_offer
from .preferences import PLACES, Importance
from .questions import QuestionKind
from .references import last_split, read_against, refers_back
from .remarks import Remarks, echoes, read_remarks
from .words import Goods, phrases, span_of

_RECALLED = 40
"""How many lines back an offer can refer."""


class SpokenLine(NamedTuple):
    """An utterance of the public dialogue."""

    seat: int
    text: str
    claims: tuple[Claim, ...] | None = None
    """What a model has read in it, which then stands in for the rules' reading."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """What one utterance shows about its speaker."""

    values: Mapping[Values, float]
    """The log-likelihood of the words, up to a constant, for each set of values that the speaker
    might hold. It counts only what is new, as the inference adds these up. A missing one is 0."""
    shares: tuple[Mapping[int, float], ...]
    """For each item, the chance that the words give the speaker so many. What these lack of 1 is
    the chance that they leave the item open."""
    quotes: tuple[str, ...] = ()
    """For each item, the words that bear on it. Where there are none, the utterance is quoted."""


class EvidenceReader(Protocol):
    """Reads priorities and offers. Any such reader can feed `BargainTracker`."""

    def read(self, goods: Goods, lines: Sequence[SpokenLine]) -> Evidence:
        """The evidence in the last of `lines`. The others are its context."""
        ...


def parse(goods: Goods, lines: Sequence[SpokenLine]) -> tuple[Offer, Remarks]:
    """The offer and the remarks in the last line, as a reply to the lines before it."""
    line = lines[-1]
    if line.claims is not None:
        return from_claims(goods, line.text, line.claims)
    return _parse(goods, tuple(lines[-_RECALLED if refers_back(goods, line.text) else -2 :]))


def earlier_remarks(goods: Goods, lines: Sequence[SpokenLine]) -> list[Remarks]:
    """What the speaker of the last line said before it."""
    own = (at for at, line in enumerate(lines[:-1]) if line.seat == lines[-1].seat)
    return [parse(goods, lines[: at + 1])[1] for at in own]


@lru_cache(maxsize=4096)
def _parse(goods: Goods, lines: tuple[SpokenLine, ...]) -> tuple[Offer, Remarks]:
    text, topic, asked, before = lines[-1].text, None, None, Remarks()
    if len(lines) > 1:
        before = parse(goods, lines[-2:-1])[1]
        named = before.asked_about or before.items
        topic = named[0] if len(set(named)) == 1 else None
    replies = len(lines) > 1 and lines[-2].seat != lines[-1].seat
    if replies:
        places = (QuestionKind.MOST, QuestionKind.LEAST, QuestionKind.SECOND)
        asked = next((place for place in places if place in before.questions), None)
    if refers_back(goods, text):
        offer = read_against(goods, text, topic, _earlier_offers(goods, lines))
    else:
        offer = read_offer(goods, text, topic)
    shared = frozenset(item for item, share in enumerate(stated(offer)) if share is not None)
    remarks = read_remarks(goods, text, asked, shared, replies and before.checks)
    if replies and remarks.echoes and not remarks.items:
        remarks = _echoing(goods, text, remarks, before)
    return offer, remarks


def _echoing(goods: Goods, text: str, remarks: Remarks, before: Remarks) -> Remarks:
    """Takes "me too" for what the other has just said of itself, and not for a yes to its offer."""
    said = [phrase for phrase in phrases(goods, text) if echoes(phrase)]
    echoed = [one for one in before.claims if not one.implied and one.stance.is_exact]
    echoed = echoed or list(before.claims)
    if not said or len({one.item for one in echoed}) != 1:
        return remarks
    span = span_of(said[0].words)
    claims = [one._replace(span=span, points=None, sure=min(one.sure, 0.8)) for one in echoed]
    others = [one for one in remarks.claims if one.item != echoed[0].item and one.implied]
    others = [one for one in others if not one.stance.is_exact]
    reply = Answer() if remarks.answer.yes else remarks.answer
    return replace(remarks, claims=(*claims, *others), answer=reply)


def _earlier_offers(goods: Goods, lines: Sequence[SpokenLine]) -> list[tuple[bool, Partial]]:
    """For each offer before the last line, whether its speaker made it, and that one's shares."""
    found = []
    for at, line in enumerate(lines[:-1]):
        shares, own = stated(parse(goods, lines[: at + 1])[0], 0.5), line.seat == lines[-1].seat
        if any(share is not None for share in shares):
            pairs = zip(shares, goods.stock.counts, strict=True)
            found.append((own, tuple(n if own or n is None else all_ - n for n, all_ in pairs)))
    return found


def ruled_evidence(
    goods: Goods, lines: Sequence[SpokenLine], values: Mapping[Values, float]
) -> Evidence:
    """`values`, with the offer and the quotes that the rules find in the last line."""
    offer, remarks = parse(goods, lines)
    shares = []
    for term, count in zip(offer, goods.stock.counts, strict=True):
        chances = {count - term.share: term.flipped} if term and term.flipped else {}
        if term:
            chances[term.share] = chances.get(term.share, 0.0) + term.sure
        shares.append(chances)
    quotes = (_quote(goods, lines[-1].text, offer, remarks, item) for item in range(len(offer)))
    return Evidence(values, tuple(shares), tuple(quotes))


def _quote(goods: Goods, text: str, offer: Offer, remarks: Remarks, item: int) -> str:
    """The words that bear most on an item: those about it, or else those that move all items."""
    term, firm = offer[item], [term.span for term in offer if term and term.sure > 0.5]
    claims = sorted(remarks.claims, key=lambda claim: (claim.implied, not claim.stance.is_exact))
    spans = [term.span] if term and term.sure > 0.5 else []
    spans += [claim.span for claim in claims if claim.item == item] + firm
    if not spans and (remarks.agrees or remarks.refuses or (remarks.leans and not claims)):
        return remarks.answer.words
    spans += [claim.span for claim in claims]
    said = phrases(goods, text)
    spans += [
        span_of(one.words) for one in sorted(said, key=lambda p: item not in p.items) if one.items
    ]
    hints = (*goods.needs, *goods.sources)
    spans += [span_of(one.words) for one in said if any(hint.search(one.text) for hint in hints)]
    return text[slice(*spans[0])] if spans else remarks.answer.words


def stated(offer: Offer, sure: float = 0.6) -> Partial:
    """The speaker's share of each item, where the words leave little doubt."""
    return tuple(term.share if term and term.sure > sure else None for term in offer)


def lines_in(history: Sequence[Played]) -> tuple[SpokenLine, ...]:
    """The utterances among some moves."""
    return tuple(SpokenLine(p.seat, p.utterance, p.claims) for p in history if p.utterance)


class Meaning(NamedTuple):
    """What an utterance commits its speaker to. Greetings and reasons are no part of it."""

    shares: tuple[int | None, ...]
    ranks: frozenset[tuple[int, Importance]]
    points: frozenset[tuple[int, int]]
    questions: frozenset[QuestionKind]
    agrees: bool


@dataclass(frozen=True)
class BargainReader:
    """A negotiation's `Reader` and `ClaimReader`."""

    goods: Callable[[View], Goods]

    def claims(self, view: View, move: int) -> tuple[Claim, ...]:
        """The claims in `view.history[move]`. Shares are its speaker's first."""
        played, goods = view.history[move], self.goods(view)
        if played.claims is not None or not played.utterance:
            return played.claims or ()
        lines = lines_in(view.history[: move + 1])[-_RECALLED:]
        last = last_split(len(goods.names), _earlier_offers(goods, lines))
        return tuple(dict.fromkeys(to_claims(goods, played.utterance, *parse(goods, lines), last)))

    def meaning(self, view: View, utterance: str) -> Meaning:
        """What an utterance commits its speaker to, however it is worded."""
        offer, remarks = parse(self.goods(view), [SpokenLine(view.seat, utterance)])
        shares = stated(offer)
        ranks = {(c.item, c.stance) for c in remarks.claims if c.stance.is_exact}
        unranked = set(range(len(shares))) - {item for item, _ in ranks}
        missing = set(PLACES) - {stance for _, stance in ranks}
        if len(unranked) == len(missing) == 1:
            # Two places in a ranking of three give the third away.
            ranks.add((unranked.pop(), missing.pop()))
        points = {(c.item, c.points) for c in remarks.claims if c.points is not None}
        asks = remarks.questions & {QuestionKind.MOST, QuestionKind.LEAST, QuestionKind.OFFER}
        return Meaning(shares, frozenset(ranks), frozenset(points), asks, remarks.agrees)
