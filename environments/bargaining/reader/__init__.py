"""The border between reading and inference: what one utterance is evidence of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Protocol

from ... import Played, View
from ..task.splits import Values
from .offers import Offer, read_offer
from .questions import QuestionKind
from .remarks import Importance, Remarks, read_remarks
from .words import Goods


class SpokenLine(NamedTuple):
    """An utterance of the public dialogue."""

    seat: int
    text: str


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
    """What the rules make of the last line, as a reply to the one before it."""
    return _parse(goods, tuple(lines[-2:]))


def earlier_remarks(goods: Goods, lines: Sequence[SpokenLine]) -> list[Remarks]:
    """What the speaker of the last line said before it."""
    own = (at for at, line in enumerate(lines[:-1]) if line.seat == lines[-1].seat)
    return [parse(goods, lines[: at + 1])[1] for at in own]


@lru_cache(maxsize=4096)
def _parse(goods: Goods, lines: tuple[SpokenLine, ...]) -> tuple[Offer, Remarks]:
    topic = asked = None
    if len(lines) > 1:
        before = read_remarks(goods, lines[-2].text)
        named = before.asked_about or before.items
        topic = named[0] if len(set(named)) == 1 else None
        if lines[-2].seat != lines[-1].seat:
            places = (QuestionKind.MOST, QuestionKind.LEAST, QuestionKind.SECOND)
            asked = next((place for place in places if place in before.questions), None)
    text = lines[-1].text
    remarks = read_remarks(goods, text, asked)
    if asked and remarks.echoes and not remarks.items:
        # "Me too" takes over whatever the other has just said of itself.
        echoed = (c._replace(span=(0, len(text))) for c in before.claims if c.stance.is_exact)
        remarks = replace(remarks, claims=tuple(echoed))
    return read_offer(goods, text, topic), remarks


def ruled_evidence(
    goods: Goods, lines: Sequence[SpokenLine], values: Mapping[Values, float]
) -> Evidence:
    """`values`, with the offer and the quotes that the rules find in the last line."""
    offer, remarks = parse(goods, lines)
    shares, quotes = [], []
    for item, (term, count) in enumerate(zip(offer, goods.stock.counts, strict=True)):
        chances = {count - term.share: term.flipped} if term and term.flipped else {}
        if term:
            chances[term.share] = chances.get(term.share, 0.0) + term.sure
        shares.append(chances)
        spans = [claim.span for claim in remarks.claims if claim.item == item]
        span = term.span if term and (term.sure > 0.5 or not spans) else next(iter(spans), (0, 0))
        quotes.append(lines[-1].text[slice(*span)])
    return Evidence(values, tuple(shares), tuple(quotes))


def stated(offer: Offer, sure: float = 0.6) -> tuple[int | None, ...]:
    """The speaker's share of each item, where the words leave little doubt."""
    return tuple(term.share if term and term.sure > sure else None for term in offer)


def lines_in(history: Sequence[Played]) -> tuple[SpokenLine, ...]:
    return tuple(
        SpokenLine(played.seat, played.utterance) for played in history if played.utterance
    )


class Meaning(NamedTuple):
    """What an utterance commits its speaker to. Greetings and reasons are no part of it."""

    shares: tuple[int | None, ...]
    ranks: frozenset[tuple[int, Importance]]
    points: frozenset[tuple[int, int]]
    questions: frozenset[QuestionKind]
    agrees: bool


@dataclass(frozen=True)
class MeaningReader:
    """Tells whether two wordings say the same."""

    goods: Callable[[View], Goods]

    def meaning(self, view: View, utterance: str) -> Meaning:
        offer, remarks = parse(self.goods(view), [SpokenLine(view.seat, utterance)])
        shares = stated(offer)
        ranks = {(c.item, c.stance) for c in remarks.claims if c.stance.is_exact}
        unranked = set(range(len(shares))) - {item for item, _ in ranks}
        missing = {Importance.MOST, Importance.SECOND, Importance.LEAST} - {
            stance for _, stance in ranks
        }
        if len(unranked) == len(missing) == 1:
            # Two places in a ranking of three give the third away.
            ranks.add((unranked.pop(), missing.pop()))
        points = {(c.item, c.points) for c in remarks.claims if c.points is not None}
        asks = remarks.questions & {QuestionKind.MOST, QuestionKind.LEAST, QuestionKind.OFFER}
        return Meaning(shares, frozenset(ranks), frozenset(points), asks, remarks.agrees)
