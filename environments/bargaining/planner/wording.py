"""The planner's words. They are short and plain, and its own reader understands them all."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from random import Random

from ..reader.offers import read_offer
from ..reader.preferences import Importance
from ..reader.remarks import read_remarks
from ..task.splits import Counts
from ..tracker.knowledge import SeatKnowledge

_LONGEST_REASON = 140
_PLACES = ("most", "second", "least")


@cache
def phrases() -> Mapping[str, Sequence[str]]:
    return tomllib.loads(files(__package__).joinpath("phrases.toml").read_text("utf-8"))


class Wording:
    def __init__(self, knowledge: SeatKnowledge, rng: Random, said: Sequence[str] = ()) -> None:
        """`said` holds this seat's earlier utterances, which it would rather not repeat."""
        self.knowledge = knowledge
        self.goods = knowledge.goods
        self.rng = rng
        self.said = " ".join(said).lower()
        self.ranking = knowledge.ranking

    def say(self, kind: str, about: Counts | str | None = None) -> str:
        """The least used phrase of a kind, about the split that gives this seat a share."""
        choices = list(phrases()[kind])
        self.rng.shuffle(choices)
        phrase = min(choices, key=lambda p: self.said.count(max(p.lower().split("{}"), key=len)))
        if isinstance(about, tuple):
            own, other = map(self._list, self.goods.stock.taking(about))
            verb = self.rng.choice(("get", "take"))
            about = f"I {verb} {own}, and you {verb} {other}"
        return _capital(phrase.format(about))

    def has_said(self, kind: str) -> bool:
        """Whether this seat has already used a phrase of a kind."""
        return any(phrase.lower() in self.said for phrase in phrases()[kind])

    def stock(self) -> str:
        """How much there is to split."""
        return self.say("stock", self._list(self.goods.stock.counts).replace("the ", "1 "))

    def stance(self, item: int) -> str:
        """How much an item matters: its place where there are reasons, and otherwise its points."""
        stock, name = self.goods.stock, self.goods.names[item][0]
        place = _PLACES[self.ranking.index(item)]
        if self.knowledge.reasons:
            return self.say(place, stock.items[item])
        points = self.knowledge.values[item]
        one = f"{'the' if stock.counts[item] == 1 else 'each'} {name}"
        worth = f"{points} point{'s' * (points > 1)}" if points else "nothing"
        if points == max(self.knowledge.values) > min(self.knowledge.values):
            return _capital(f"{one} is worth {worth} to me: that is my top priority.")
        return _capital(f"{one} is worth {worth} to me.")

    def reason(self, item: int) -> str:
        """Why an item matters as it does. Nothing if that was said before, or is hard to say."""
        reason = self._reason(item)
        return "" if reason.lower() in self.said else reason

    def why(self, item: int) -> str:
        """The answer to a question why, which is never left without one."""
        if not self.knowledge.reasons:
            return self.stance(item)
        how = ("is what I am shortest of", "would come in handy", "is no great worry")
        plain = f"{self.goods.stock.items[item]} {how[self.ranking.index(item)]}."
        reason = self._reason(item)
        if reason and not self.reason(item):
            return f"As I said: {reason}"
        return reason or _capital(plain)

    def _reason(self, item: int) -> str:
        if not self.knowledge.reasons:
            return ""
        # A reason from a corpus is a stranger's free text. It must not read as an offer, a reply
        # or a ranking that this seat does not hold.
        fitting = Importance.UNWANTED if item == self.ranking[-1] else Importance.WANTED
        for sentence in re.split(r"(?<=[.!?])\s", self.knowledge.reasons[item].strip())[:3]:
            text = sentence.rstrip(".!?,; ")
            remarks = read_remarks(self.goods, text)
            misleads = (
                any(term and term.sure > 0.35 for term in read_offer(self.goods, text, item))
                or any(
                    claim.item != item or claim.stance is not fitting
                    for claim in remarks.claims
                    if not claim.implied
                )
                or remarks.answer.yes
                or remarks.refuses
                or remarks.questions
                or remarks.overdraws
            )
            if not misleads and 10 < len(text) <= _LONGEST_REASON:
                return _capital(text) + "."
        return ""

    def _list(self, share: Counts) -> str:
        stock = self.goods.stock
        parts = []
        for item in sorted(range(len(share)), key=lambda item: -share[item]):
            name = self.goods.names[item][0] if share[item] == 1 else stock.items[item]
            if share[item]:
                parts.append(f"{'the' if stock.counts[item] == 1 else share[item]} {name}")
        *first, last = parts or ["nothing"]
        return f"{', '.join(first)} and {last}" if first else last


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
