"""Tells which side would get each amount in a sentence."""

import re
from dataclasses import dataclass, field, replace

from ...english import word_class
from .amounts import Amount
from .words import Sentence, plain


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_GETS = _set("get take have keep accept settle claim call welcome")
_WANTS = _set(
    "need want like prefer use love request ask asking hoping looking dibs increase raise bump"
)
_GIVES = _set(
    "give offer spare trade part sacrifice provide share forgo forego concede relinquish without "
    "exchange lose surrender leave hand allow let send grant throw toss add"
)
_DISCUSSES = _set("value rank rate revisit reconsider discuss")
_MODALS = _set("can could will would may to if let about should must shall rather just then and")
_BEFORE_NOUNS = _set("a an the my your this that final last best new counter fair good")
_APPRAISED = re.compile(
    r"(?:(?:and|,) (?:the )?@ )*(?:worth|matter|mean|have no|do not|give you|\d+ points|were|was|"
    r"is (?!all|mine|yours|for|fine|good|ok))"
)
_EACH_GETS = re.compile(r"\b(?:each|both) (?:get|take|have|keep)$")
_FLOOR = re.compile(r"\b(?:not|no) (?:\w+ ){0,3}(?:under|below|(?:less|fewer|lower) than)$")
_BIDS = re.compile(r"(?:,|\bso|\bplease|\b(?:to|for) me)(?: just)?$")
"""What stands before a "take" that is said to the listener."""
_THEIR_PEOPLE = re.compile(
    r"(?:^|, |\byour )(?!i |me |you |and |then |so |maybe )\w+ (?:can|may|should)$"
)
"""In "granny can have the logs", somebody other than the speaker gets them."""
_NAMES_ONLY = re.compile(r"there is\b|it is the @$")
_DISMISSED = ("instead of", "rather than", "more than", "less than", "because of")


@dataclass(slots=True)
class Lot:
    """A run of amounts that go to one side."""

    mine: bool | None = None
    sure: float = 0.0
    """How likely it is that the side is right."""
    meant: float = 1.0
    """How likely it is that this is an offer at all: "I can't spare 2" is not."""
    start: int | None = None
    verb: str = ""
    """The word of giving or trading that opened it, if one did."""
    excepted_from: "Lot | None" = None
    """The "everything" of "everything but the hat", where that names no side."""
    amounts: list[Amount] = field(default_factory=list)


class Scan:
    """One pass over a sentence, which keeps track of who would get the next amount."""

    def __init__(self, sentence: Sentence, found: list[Amount], counts: tuple[int, ...]) -> None:
        self.counts = counts
        self.sentence = sentence
        self.words = [word.text for word in sentence]
        self.found = found
        self.done: list[Lot] = []
        self.lot = Lot()
        self.subject: bool | None = None
        self.subject_at: int | None = None
        self.dismissed = False

    def lots(self) -> list[Lot]:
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
        self.lot = Lot(mine, sure, meant, start, "" if self.lot.amounts else self.lot.verb)

    def _amount(self, amount: Amount) -> None:
        before = " ".join(self.words[max(amount.start - 2, 0) : amount.start])
        lead = " ".join(self.words[: amount.start])
        if amount.item is not None and (_EACH_GETS.search(lead) or _FLOOR.search(lead)):
            # Equal shares of an odd number leave the split open.
            if 2 * amount.count == self.counts[amount.item] or _FLOOR.search(lead):
                self._open(True, 0.9)
                self.lot.amounts.append(amount)
            return
        if self.dismissed or self.sentence[amount.start].denied or before in _DISMISSED:
            return
        if amount.sure < 1 and _APPRAISED.match(" ".join(self.words[amount.end :])):
            return
        if amount.paired and self.lot.sure <= 0.8 and not self.lot.amounts:
            self._open(True, 0.9, self.lot.meant)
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
        if tail in (["to", "my"], ["to", "your"], ["on", "my"], ["on", "your"]) and "side" in ahead:
            self._give_to(tail[1] == "my")
            return at + skip + 3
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
            self.lot.excepted_from = lot if lot.mine is None else None
            return at + skip + 1
        return at

    def _give_to(self, mine: bool) -> None:
        lot = self.lot
        if whole := lot.excepted_from:
            whole.mine, whole.sure, mine = mine, 0.97, not mine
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
        if word in ("i", "me", "you") or (word == "my" and after in _GETS):
            self._person(at, word != "you", before)
        elif word in _DISCUSSES or _NAMES_ONLY.match(" ".join(self.words[at:])):
            self.dismissed = True
        elif word in word_class("contrasts", "conditions", "reasons"):
            self.dismissed = False
            if word == "but" and self.lot.amounts and self.lot.mine is False:
                self._open(None, 0.0)
        elif word in ("he", "she") and after in _GETS and "my" not in self.words:
            self._person(at, False, before)
        elif (before, word) == ("agree", "on") or (word == "welcome" and after != "to"):
            self.dismissed = True
        elif word in ("exchange", "return", "trade") and before == "in":
            self._swap(after == "for")
            return at + 1 + (after == "for")
        elif word == "for" and after not in ("me", "you") and self._amount_at(at + 1):
            self._swap(bool(self.lot.amounts))
        elif word in ("share", "side", "half") and before in ("my", "your"):
            self._open(before == "my", 0.95, start=at - 1)
        elif word in _GIVES and before not in _BEFORE_NOUNS:
            asks = self.subject is None and word in ("throw", "toss", "add", "spare")
            self._open(self.subject is False or asks, 0.93, start=start)
            self.lot.verb = word
        elif word in _GETS | _WANTS and not (word == "like" and before in ("sounds", "something")):
            self._verb(at, word, start)
        elif word in ("each", "both") and after in _GETS:
            self.dismissed = True
        elif word in ("split", "each"):
            self._open(None, 0.0, 0.7)
        return at + 1

    def _person(self, at: int, mine: bool, before: str) -> None:
        gets = not _GETS.isdisjoint(self.words[at + 1 : at + 2])
        if before in _GIVES or (before in ("for", "to") and not self.lot.amounts):
            self._open(mine, 0.98 if before in _GIVES else 0.9, start=self.lot.start)
        elif before in ("from", "of", "with", "thanks") and not (before == "with" and gets):
            return
        else:
            self.dismissed = False
            self._open(mine, 0.8, 0.9, at)
        self.subject = mine
        self.subject_at = at if self.lot.start is None else self.lot.start

    def _verb(self, at: int, word: str, start: int) -> None:
        bids = _BIDS.search(" ".join(self.words[:at]))
        bids = bids if word in ("take", "keep") else None
        if (bids and not self.lot.amounts) or _THEIR_PEOPLE.search(" ".join(self.words[:at])):
            self._open(False, 0.8, start=at)
            return
        if self.subject is None or word in ("increase", "raise", "bump"):
            # "Take the hats" is said to the listener, and "need the hats" of oneself.
            yours = self.words[at + 1 : at + 2] == ["your"]
            own = word in _WANTS or at > 1 or self.sentence[at].gerund
            self._open(own and not yours, 0.8, start=start)
            return
        wishful = _MODALS.isdisjoint(self.words[max(at - 3, 0) : at])
        owns = word == "have" and self.subject and wishful and not self.done
        asks = word in _WANTS and not self.subject
        self._open(self.subject, 0.97, 0.4 if owns else 0.6 if asks else 1.0, start)

    def _swap(self, trades: bool) -> None:
        last = self.lot if self.lot.amounts else self.done[-1] if self.done else None
        if trades and last:
            if last is self.lot and last.sure <= 0.8 and self.subject is not False:
                # Whoever offers "3 logs for 3 waters" gives the first and gets the second.
                last.mine, last.sure = False, 0.8
            self._open(None if last.mine is None else not last.mine, last.sure, last.meant)

    def _amount_at(self, at: int) -> bool:
        return any(amount.start in (at, at + 1) for amount in self.found)


def _ends_phrase(words: list[str]) -> bool:
    return not words or words[0] in (",", "and", "?", "@") or words[0].isdecimal()


_LINKS = _set(
    "is all will would be go goes going can package packages pack packs packets bundles left over"
)
