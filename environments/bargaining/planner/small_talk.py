"""What the planner owes its partner before it gets to business: a greeting, and answers."""

from collections.abc import Iterator

from ..reader.questions import QuestionKind
from ..reader.remarks import Importance
from .situation import Situation
from .wording import Wording


class SmallTalk:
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
        tops = [claim.item for claim in remarks.claims if claim.stance is Importance.MOST]
        self.heard_top = tops[-1:]
        self.heard_lowest = any(
            c.stance in (Importance.LEAST, Importance.NOTHING) for c in remarks.claims
        )

    def tell(self, item: int) -> str:
        """What an item means to this seat, unless it has said so or is about to."""
        return "" if item in self.now.own.told or item in self.asked_about else self._about(item)

    def opening(self, brief: bool) -> Iterator[str]:
        """The first sentences of the move. A `brief` one has only the answers."""
        now, say, asked = self.now, self.words.say, self.now.remarks.questions
        if not now.own.said:
            yield say("hello")
        if QuestionKind.HEALTH in asked:
            yield say("well")
        if QuestionKind.IDENTITY in asked:
            yield say("program")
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
