"""Reads an offer: who would get each amount that an utterance names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from ...english import word_class
from .amounts import Amount, amounts
from .words import Goods, Sentence, Span, plain, sentences


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_GETS = _set("get take have keep accept settle claim")
_WANTS = _set("need want like prefer use love request ask asking hoping looking")
_GIVES = _set(
    "give offer spare trade part sacrifice provide share forgo forego concede relinquish without "
    "exchange lose surrender leave hand allow let send grant throw toss add"
)
_MODALS = _set("can could will would may to if let about should must shall rather just then and")
_BEFORE_NOUNS = _set("a an the my your this that final last best new counter fair good")
_APPRAISED = re.compile(
    r"(?:(?:and|,) (?:the )?@ )*(?:worth|matter|mean|have no|do not|"
    r"is (?!all|mine|yours|for|fine|good|ok))"
)
_DISMISSED = ("instead of", "rather than", "more than", "less than", "because of")


class OfferedShare(NamedTuple):
    """What an offer says of one item."""

    share: int
    """What the speaker would get."""
    sure: float
    flipped: float
    """The chance that the words mean that share for the listener instead."""
    span: Span
    implied: bool = False
    """The item is not named, but is left out of a list of what one side gets."""
    changed: bool = False
    """The words give it as a change to an earlier split."""


Offer = tuple[OfferedShare | None, ...]
"""A term for each item, or None where the utterance leaves it open."""
Partial = tuple[int | None, ...]
"""One seat's share of each item, or None where that is open."""


@dataclass(slots=True)
class _Lot:
    """A run of amounts that go to one side."""

    mine: bool | None = None
    sure: float = 0.0
    """How likely it is that the side is right."""
    meant: float = 1.0
    """How likely it is that this is an offer at all: "I can't spare 2" is not."""
    start: int | None = None
    verb: str = ""
    """The word of giving or trading that opened it, if one did."""
    amounts: list[Amount] = field(default_factory=list)


@lru_cache(maxsize=4096)
def read_offer(
    goods: Goods,
    utterance: str,
    topic: int | None = None,
    last: Partial = (),
    counters: bool = False,
) -> Offer:
    """The offer in an utterance.

    Args:
        goods: What is being split.
        utterance: The words to read.
        topic: The item that the line before was about.
        last: The speaker's share in the last split, which "one more" adds to.
        counters: That split was the listener's.
    """
    counts = goods.stock.counts
    terms: list[OfferedShare | None] = [None] * len(counts)
    rest: tuple[bool, float, Span] | None = None
    listed: dict[bool, dict[int, int]] = {True: {}, False: {}}
    for sentence in sentences(goods, utterance):
        found = amounts(goods, sentence, topic)
        lots = _Scan(sentence, found).lots()
        ones = sum(amount.count == 1 for amount in found) == len(found) == 2 == len(lots)
        trades = ones and bool(re.search(r"\btrade\b", plain(sentence)))
        for lot in _sided(lots, counts):
            first = lot.amounts[0].start if lot.start is None else lot.start
            span = sentence[first].span[0], sentence[lot.amounts[-1].end - 1].span[1]
            for amount in lot.amounts:
                sure = amount.sure * lot.meant
                if amount.item is None:
                    mine = bool(lot.mine) == bool(amount.count)
                    rest = (mine, lot.sure, span) if sure > 0.5 else rest
                elif (
                    last
                    and (
                        moved := _moved(
                            amount, lot, last, counts, trades, counters and len(found) == 1
                        )
                    )
                    is not None
                ):
                    term = OfferedShare(moved, 0.78, 0.0, span, changed=True)
                    terms[amount.item] = _merged(terms[amount.item], term)
                elif sure:
                    share = amount.count if lot.mine else counts[amount.item] - amount.count
                    term = OfferedShare(share, sure * lot.sure, sure * (1 - lot.sure), span)
                    terms[amount.item] = _merged(terms[amount.item], term)
                    if sure > 0.5:
                        listed[bool(lot.mine)][amount.item] = amount.count
        topic = next((word.item for word in reversed(sentence) if word.item is not None), topic)
    for item, count in enumerate(counts):
        known = terms[item]
        if rest and (known is None or known.sure < 0.4):
            mine, sure, span = rest
            terms[item] = OfferedShare(count if mine else 0, 0.95 * sure, 1 - sure, span)
    return _with_implied(terms, listed, counts)


def _moved(
    amount: Amount, lot: _Lot, last: Partial, counts: tuple[int, ...], trades: bool, asks: bool
) -> int | None:
    """The speaker's new share, if the amount is a change to its last one and not a total.

    `trades` says that one thing is swapped for one other. `asks` says that the amount is all that
    the speaker names in reply to the listener's offer.
    """
    if amount.item is None or (old := last[amount.item]) is None or not amount.sure:
        return None
    held = old if lot.mine else counts[amount.item] - old
    # Nobody asks to be given what they have just been offered.
    again = asks and lot.mine and lot.verb and held >= amount.count == 1
    step = amount.step or int(trades or bool(again))
    if not step or (amount.count > max(held, 1) and amount.sure == 1):
        return None
    share = old + amount.count * (step if lot.mine else -step)
    # To ask for one more than there is leaves the share as it was.
    return share if 0 <= share <= counts[amount.item] else old if amount.step and asks else None


def _merged(old: OfferedShare | None, new: OfferedShare) -> OfferedShare:
    """Two statements of one share confirm each other. Of two that differ, the later wins."""
    if old is None:
        return new
    if old.share == new.share:
        sure = min(1 - (1 - old.sure) * (1 - new.sure), 0.99)
        return OfferedShare(new.share, sure, min(old.flipped * new.flipped, 1 - sure), old.span)
    if new.sure < old.sure - 0.15:
        return old
    return new._replace(sure=min(new.sure, 0.75)) if old.sure > 0.8 else new


def _with_implied(
    terms: list[OfferedShare | None], listed: dict[bool, dict[int, int]], counts: tuple[int, ...]
) -> Offer:
    """Whoever is given a list that amounts to a fair share is given nothing else."""
    for mine, lot in listed.items():
        stated = [term for item in lot if (term := terms[item])]
        theirs = listed[not mine].keys() - lot.keys()
        if len(lot) < 2 or sum(lot.values()) < 0.4 * sum(counts) or theirs:
            continue
        sure = 0.7 * min(term.sure for term in stated)
        for item, count in enumerate(counts):
            if terms[item] is None:
                terms[item] = OfferedShare(
                    0 if mine else count, sure, 0.0, stated[0].span, implied=True
                )
    return tuple(terms)


def _sided(lots: list[_Lot], counts: tuple[int, ...]) -> Iterator[_Lot]:
    """The lots, each with a side. One that names none is the opposite of its neighbour's."""
    for index, lot in enumerate(lots):
        if lot.mine is None:
            named = [other for other in lots[max(index - 1, 0) : index + 2] if other.sure]
            if named:
                # "No water for me, just 3 food" goes on about the same side.
                goes_on = not any(amount.count for amount in named[0].amounts)
                lot.mine, lot.sure = named[0].mine == goes_on, min(named[0].sure, 0.8)
            else:
                lot.mine, lot.sure = True, 0.7
                if not any(amount.sure > 0.9 for amount in lot.amounts):
                    lot.meant *= 0.4
        yield lot


class _Scan:
    """One pass over a sentence, which keeps track of who would get the next amount."""

    def __init__(self, sentence: Sentence, found: list[Amount]) -> None:
        self.sentence = sentence
        self.words = [word.text for word in sentence]
        self.found = found
        self.done: list[_Lot] = []
        self.lot = _Lot()
        self.subject: bool | None = None
        self.subject_at: int | None = None
        self.dismissed = False

    def lots(self) -> list[_Lot]:
        at = 0
        while at < len(self.words):
            here = [amount for amount in self.found if amount.start == at]
            for amount in here:
                self._amount(amount)
            at = self._after(here[0].end) if here else self._word(at)
        self._open(None, 0.0)
        return self.done

    def _open(
        self, mine: bool | None, sure: float, meant: float = 1.0, start: int | None = None
    ) -> None:
        if self.lot.amounts:
            self.done.append(self.lot)
        self.lot = _Lot(mine, sure, meant, start, "" if self.lot.amounts else self.lot.verb)

    def _amount(self, amount: Amount) -> None:
        before = " ".join(self.words[max(amount.start - 2, 0) : amount.start])
        if self.dismissed or self.sentence[amount.start].denied or before in _DISMISSED:
            return
        if amount.sure < 1 and _APPRAISED.match(" ".join(self.words[amount.end :])):
            return
        if amount.paired and self.lot.mine is None and not self.lot.amounts:
            self._open(True, 0.85, self.lot.meant)
        lot = self.lot
        twice = [a for a in lot.amounts if a.item == amount.item and a.sure > 0.5 < amount.sure]
        remainder = amount.item is None and amount.count and lot.amounts
        if (twice and not before.endswith("or")) or remainder:
            self._open(None, 0.0, lot.meant)
        self.lot.amounts.append(amount)

    def _after(self, at: int) -> int:
        """Reads what follows an amount: "for me", "is yours", or "for" something in return."""
        ahead = plain(self.sentence[at : at + 5]).split()
        skip = 0
        while skip < len(ahead) and ahead[skip] in _LINKS:
            skip += 1
        tail = ahead[skip : skip + 2]
        lot = self.lot
        if not lot.amounts or not tail:
            return at
        if tail[0] in ("mine", "yours"):
            self._give_to(tail[0] == "mine")
            return at + skip + 1
        if tail in (["for", "me"], ["to", "me"], ["for", "you"], ["to", "you"]):
            follows = self.words[at + skip + 2 : at + skip + 3]
            if not (follows and follows[0] in _GETS | _GIVES | {"to"}):
                self._give_to(tail[1] == "me")
                return at + skip + 2
        if lot.mine is None and tail[0] in ("me", "you") and _ends_phrase(tail[1:]):
            self._give_to(tail[0] == "me")
            return at + skip + 1
        if lot.amounts[-1].item is None and tail[0] in ("but", "except", "besides", "minus"):
            self._open(None if lot.mine is None else not lot.mine, lot.sure, lot.meant)
            return at + skip + 1
        return at

    def _give_to(self, mine: bool) -> None:
        lot = self.lot
        if lot.mine == (not mine) and lot.sure > 0.9 and len(lot.amounts) > 1:
            # "I take 2 food and 1 water for you": the first verb keeps all but the last amount.
            last = lot.amounts.pop()
            self._open(mine, 0.8, lot.meant)
            self.lot.amounts.append(last)
        else:
            lot.mine, lot.sure, lot.meant = mine, 0.97, 1.0
            lot.amounts = [replace(a, sure=0.8) if 0.5 < a.sure < 0.8 else a for a in lot.amounts]
        self._open(None, 0.0)

    def _word(self, at: int) -> int:
        word = self.words[at]
        before = self.words[at - 1] if at else ""
        after = self.words[at + 1] if at + 1 < len(self.words) else ""
        start = at if self.subject_at is None else self.subject_at
        if word in ("i", "me", "you"):
            self._person(at, word != "you", before)
        elif (before, word) == ("there", "is"):
            self.dismissed = True
        elif word in word_class("contrasts", "conditions", "reasons"):
            self.dismissed = False
        elif word in ("exchange", "return", "trade") and before == "in":
            self._swap(after == "for")
            return at + 1 + (after == "for")
        elif word == "for" and after not in ("me", "you") and self._amount_at(at + 1):
            self._swap(bool(self.lot.amounts))
        elif word in ("share", "side", "half") and before in ("my", "your"):
            self._open(before == "my", 0.95, start=at - 1)
        elif word in _GIVES and before not in _BEFORE_NOUNS:
            asks = self.subject is None and word in ("throw", "toss", "add")
            self._open(self.subject is False or asks, 0.93, start=start)
            self.lot.verb = word
        elif word in _GETS | _WANTS and not (word == "like" and before in ("sounds", "something")):
            self._verb(at, word, start)
        elif word in ("each", "both") and after in _GETS:
            self.dismissed = True  # Equal shares of an odd number leave the split open.
        elif word in ("split", "each"):
            self._open(None, 0.0, 0.7)
        return at + 1

    def _person(self, at: int, mine: bool, before: str) -> None:
        if before in _GIVES or (before in ("for", "to") and not self.lot.amounts):
            self._open(mine, 0.98 if before in _GIVES else 0.9, start=self.lot.start)
        elif before in ("from", "of", "with", "thanks"):
            return
        else:
            self.dismissed = False
            self._open(mine, 0.8, 0.9, at)
        self.subject = mine
        self.subject_at = at if self.lot.start is None else self.lot.start

    def _verb(self, at: int, word: str, start: int) -> None:
        if self.subject is None:
            # "Take the hats" is said to the listener, and "need the hats" of oneself.
            self._open(word in _WANTS or at > 1, 0.8, start=start)
            return
        if word in ("take", "keep") and self.words[at - 1] == "," and not self.lot.amounts:
            self._open(False, 0.8, start=at)
            return
        wishful = _MODALS.isdisjoint(self.words[max(at - 3, 0) : at])
        owns = word == "have" and self.subject and wishful and not self.done
        asks = word in _WANTS and not self.subject
        self._open(self.subject, 0.97, 0.4 if owns else 0.6 if asks else 1.0, start)

    def _swap(self, trades: bool) -> None:
        last = self.lot if self.lot.amounts else self.done[-1] if self.done else None
        if trades and last:
            self._open(None if last.mine is None else not last.mine, last.sure, last.meant)

    def _amount_at(self, at: int) -> bool:
        return any(amount.start in (at, at + 1) for amount in self.found)


def _ends_phrase(words: list[str]) -> bool:
    return not words or words[0] in (",", "and", "?", "@") or words[0].isdecimal()


_LINKS = _set(
    "is all will would be go goes going can package packages pack packs packets bundles left"
)
