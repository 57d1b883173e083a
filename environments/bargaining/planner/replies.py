"""What the planner owes its partner before it gets to business: a greeting, and answers."""

from collections.abc import Iterator

from ...english import SmallTalk
from ..reader.preferences import Importance
from ..reader.questions import QuestionKind
from .situation import Situation, whole
from .wording import Wording

_REPLIES = {
    SmallTalk.HOW_ARE_YOU: "well",
    SmallTalk.WHO_ARE_YOU: "program",
    SmallTalk.ARE_YOU_THERE: "here",
    SmallTalk.HOW_TO_PLAY: "help",
    SmallTalk.PAUSE: "patience",
}


class Replies:
    """The sentences that answer the partner's last words."""

    def __init__(self, now: Situation, words: Wording) -> None:
        self.now = now
        self.words = words
        remarks, ranking = now.remarks, now.knowledge.ranking
        places = {QuestionKind.MOST: ranking[:1], QuestionKind.SECOND: ranking[1:2]}
        places |= {QuestionKind.LEAST: ranking[-1:], QuestionKind.RANKING: ranking}
        places[QuestionKind.ITEM] = remarks.asked_about
        self.asked_about = [
            i for kind, items in places.items() if kind in remarks.questions for i in items
        ]
        self.heard_top = self._heard((Importance.MOST,), Importance.WANTED)
        self.heard_lowest = self._heard((Importance.LEAST, Importance.NOTHING), Importance.UNWANTED)

    def _heard(self, exact: tuple[Importance, ...], vague: Importance) -> list[int]:
        """The item that the partner has just put at one end of its ranking, in whatever words."""
        claims = self.now.remarks.claims
        if placed := [claim.item for claim in claims if claim.stance in exact]:
            return placed[-1:]
        # A reason that is given beside a place in the ranking is about that place.
        if any(claim.stance.is_exact and not claim.implied for claim in claims):
            claims = tuple(claim for claim in claims if not claim.implied)
        items = {c.item for c in claims if c.stance is vague and c.points is None}
        return list(items) if len(items) == 1 else []

    def tell(self, item: int) -> str:
        """What an item means to this seat, unless it has said so or is about to."""
        return "" if item in self.now.own.told or item in self.asked_about else self._about(item)

    def opening(self, brief: bool) -> Iterator[str]:
        """The first sentences of the move. A `brief` one has only the answers."""
        now, say, asked = self.now, self.words.say, self.now.remarks.questions
        if not now.own.said:
            yield say("hello")
        # "Hang on, is that your best?" asks for no time.
        busy = asked or now.remarks.items or now.remarks.answer.yes is not None
        chats = set(now.remarks.chat) - ({SmallTalk.PAUSE} if busy else set())
        yield from (say(kind) for chat, kind in _REPLIES.items() if chat in chats)
        if QuestionKind.CLOSING in asked:
            yield say("help")
        if QuestionKind.OWN_GAIN in asked:
            yield say("own gain")
        if QuestionKind.STOCK in asked:
            yield self.words.stock()
        if QuestionKind.GAIN in asked and (share := whole(now.offered) or now.own.standing):
            yield say("gain", str(now.knowledge.worth(share)))
        if asked == {QuestionKind.OTHER} and not (
            brief or now.remarks.items or now.remarks.refuses
        ):
            yield say("aside")
        if now.remarks.overdraws:
            yield say("overdrawn")
        if not brief:
            yield self._reaction()
        items = list(dict.fromkeys(self.asked_about))
        yield from map(self._about if len(items) == 1 else self.words.stance, items)
        if QuestionKind.WHY in asked:
            item = next(iter(now.remarks.asked_about), None)
            item = self._last_told() if item is None else item
            if items != [item] or not self.words.reason(item):
                yield self.words.why(item)

    def _about(self, item: int) -> str:
        return f"{self.words.stance(item)} {self.words.reason(item)}".strip()

    def _last_told(self) -> int:
        """The item that a bare "why?" is about."""
        now, ranking = self.now, self.now.knowledge.ranking
        just_told = ranking[-1] in now.own.told and not now.own.offers
        return ranking[-1] if just_told else ranking[0]

    def _reaction(self) -> str:
        now, say = self.now, self.words.say
        if now.remarks.troubled:
            return say("sympathy")
        if now.own.offers or any(n is not None for n in now.offered):
            return ""
        if self.heard_top:
            remark = say("rivals" if self.heard_top[0] == now.knowledge.ranking[0] else "allies")
            return "" if remark in now.heard else remark
        return say("noted") if self.heard_lowest else ""
