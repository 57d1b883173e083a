"""The planner's words. They are short and plain, and its own reader understands them all."""

import re
from random import Random

from .offers import read_offer
from .outlook import Outlook
from .remarks import Stance, read_remarks
from .splits import Counts

_PHRASES = {
    "hello": ("Hi!", "Hello!", "Hi there!", "Hey there!"),
    "well": ("I'm well, thanks.", "Doing well, thank you."),
    "aside": ("Hard to say.", "I couldn't tell you."),
    "ask most": (
        "What do you need most?",
        "What matters most to you?",
        "Which do you need most?",
        "What is your top priority?",
    ),
    "ask again": ("So what do you need most?", "Tell me, which matters most to you?"),
    "ask split": ("Good. Which split do you have in mind, item by item?",),
    "ask proposal": ("Good. Send it as a formal proposal?", "Glad to hear it. Will you submit it?"),
    "offer": ("How about {}?", "What if {}?", "Say {}?", "I suggest {}."),
    "decline": ("That is too little for me.", "Sorry, I can't do that.", "That won't work for me."),
    "concede": ("I hear you.", "Let me try again.", "Let's find a middle way.", "I understand."),
    "grant": ("We can work from that.", "I can make room for that."),
    "improve": ("We can both gain here.", "I see a way to help us both."),
    "confirm": ("So {}?", "Just to check, {}?", "To be clear, {}?"),
    "close": ("Deal! {}.", "Agreed. {}.", "That works for me. {}.", "Sounds good. {}."),
    "last": ("Time is short. {}.", "Here is my last offer. {}."),
    "remind": ("That is not what we agreed. We said {}.", "No, we agreed that {}."),
    "accept": ("Deal, thank you!", "Agreed. Enjoy!", "That works for me. Thanks!"),
    "accept sadly": ("I hoped for more, but I accept.", "All right, I accept."),
    "reject": ("Sorry, that is too little for me.", "No, that leaves me too little."),
    "betrayed": ("Sorry, that is not what we agreed.",),
    "ranks": (
        "I need {most} most and {least} least.",
        "{most} matters most to me, and {least} least.",
        "My top priority is {most}, and my lowest is {least}.",
        "I need {most} most, then {second}, then {least}.",
    ),
}
_LONGEST_REASON = 110


class Wording:
    def __init__(self, outlook: Outlook, rng: Random) -> None:
        self.outlook = outlook
        self.goods = outlook.goods
        self.rng = rng
        self.ranking = sorted(range(len(outlook.values)), key=lambda item: -outlook.values[item])

    def say(self, kind: str, share: Counts | None = None) -> str:
        """One of the phrases of a kind, about the split that gives this seat `share`."""
        phrase = self.rng.choice(_PHRASES[kind])
        if share is None:
            return phrase
        own, other = map(self._list, self.goods.stock.taking(share))
        verb = self.rng.choice(("get", "take"))
        return phrase.format(f"I {verb} {own}, and you {verb} {other}")

    def priorities(self) -> str:
        """What this seat values: in order where it has reasons, and otherwise in points."""
        items = self.goods.stock.items
        if self.outlook.reasons:
            most, second, least = (items[item] for item in self.ranking)
            return _capital(self.say("ranks").format(most=most, second=second, least=least))
        worths = [
            f"{'the' if self.goods.stock.counts[item] == 1 else 'each'} {self.goods.names[item][0]}"
            f" is worth {self.outlook.values[item] or 'nothing'}"
            for item in self.ranking
        ]
        return f"To me {', '.join(worths)}."

    def reason(self, item: int | None = None) -> str:
        """Why an item matters as it does, the top one by default. Nothing if that is hard to say."""
        item = self.ranking[0] if item is None else item
        if not self.outlook.reasons:
            return ""
        # A reason from a corpus is a stranger's free text. It must not read as an offer, a reply
        # or a ranking that this seat does not hold.
        text = re.split(r"(?<=[.!?])\s", self.outlook.reasons[item].strip())[0].rstrip(".!?,; ")
        remarks = read_remarks(self.goods, text)
        keen = item != self.ranking[-1]
        misleads = (
            any(term and term.sure > 0.35 for term in read_offer(self.goods, text))
            or set(remarks.items) - {item}
            or any(
                c.stance is not (Stance.WANTED if keen else Stance.UNWANTED) for c in remarks.claims
            )
        )
        if misleads or remarks.agrees or remarks.refuses or remarks.questions:
            return ""
        return _capital(text) + "." if 10 < len(text) <= _LONGEST_REASON else ""

    def why(self, item: int | None) -> str:
        """The answer to a question why, which is never left without one."""
        item = self.ranking[0] if item is None else item
        if not self.outlook.reasons:
            return self.priorities()
        how = ("is what I am shortest of", "would come in handy", "is no great worry")
        plain = f"{self.goods.stock.items[item]} {how[self.ranking.index(item)]}."
        return self.reason(item) or _capital(plain)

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
