"""The `planner` speaker of a negotiation: share and ask priorities, trade, and close."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from .. import Action, Beliefs, Move, View
from .outlook import Outlook
from .reading import EvidenceReader
from .remarks import Question
from .situation import Situation, situation, whole
from .splits import Counts
from .trading import EVEN, Trader
from .wording import Wording


@dataclass(frozen=True)
class BargainPlanner:
    outlook: Callable[[View], Outlook]
    reader: EvidenceReader
    closing: str
    """The action that puts a split on record: a proposal to answer, or a hidden selection."""

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        now = situation(view, beliefs, self.outlook(view), self.reader)
        turn = _Turn(now, rng, self.closing, view.form(self.closing).hidden)
        if now.proposal is not None:
            move = turn.answer(now.proposal, final=view.form("reject").ends)
        else:
            move = turn.talk() if view.may_speak else turn.act_in_silence()
        return move if view.may_speak else Move(action=move.action)


class _Turn:
    def __init__(self, now: Situation, rng: Random, closing: str, hidden: bool) -> None:
        self.now = now
        self.rng = rng
        self.closing = closing
        self.hidden = hidden
        self.trader = Trader(now)
        self.words = Wording(now.outlook, rng)
        self.say = self.words.say

    def answer(self, proposal: Counts, final: bool) -> Move:
        trader = self.trader
        if trader.accepts(proposal, final):
            glad = trader.worth(proposal) >= trader.points(EVEN)
            return self._move(self.say("accept" if glad else "accept sadly"), Action("accept"))
        cheated = trader.breaks_word(proposal)
        if final:
            words = self.say("betrayed" if cheated else "reject")
        elif cheated:
            words = self.say("remind", self.now.expected)
        else:
            words = f"{self.say('reject')} {self.say('offer', trader.counter())}"
        return self._move(words, Action("reject"))

    def act_in_silence(self) -> Move:
        """The last move. Only a split that the partner knows of has a chance."""
        now, trader = self.now, self.trader
        known = (now.unanswered, whole(now.offered), whole(trader.asked), now.expected)
        worthwhile = (s for s in known if s and trader.worth(s) > now.outlook.fallback)
        share = next(worthwhile, trader.counter()) if self.hidden else trader.last_offer()
        return Move(action=self._close(share))

    def talk(self) -> Move:
        now, trader = self.now, self.trader
        if deal := self._agreed():
            return self._move(self.say("close", deal), self._close(deal))
        if any(n is not None for n in now.offered):
            return self._respond()
        if trader.last_chance:
            return self._last_offer()
        if (
            now.remarks.agrees
            and now.turns >= 2
            and not now.remarks.items
            and not now.expected
            and not any(n is not None for n in now.theirs)
        ):
            # With no belief, this seat cannot tell what the partner has said yes to.
            return self._move(self.say("ask split" if self.hidden else "ask proposal"))
        if self._should_ask():
            return self._move(self.say("ask most" if now.turns < 2 else "ask again"))
        if now.rejected or now.remarks.refuses:
            return self._move(f"{self.say('concede')} {self.say('offer', trader.counter())}")
        return self._move(
            self.say("offer", trader.opening() if now.turns < 4 else trader.counter())
        )

    def _agreed(self) -> Counts | None:
        """The split that the partner has just said yes to, if this seat stands by it."""
        now, trader = self.now, self.trader
        if now.unanswered:
            return now.unanswered
        if not now.remarks.agrees or now.rejected:
            return None
        own = now.expected if now.settled else None
        if own and all(n in (None, m) for n, m in zip(now.offered, own, strict=True)):
            return own if trader.worth(own) >= min(trader.aim, trader.points(1 / 3)) else None
        theirs = whole(trader.asked)
        unchanged = theirs == whole(now.theirs) and not any(n is not None for n in now.offered)
        return theirs if theirs and unchanged and trader.content_with(theirs) else None

    def _respond(self) -> Move:
        """The reply to an offer in words."""
        now, trader = self.now, self.trader
        share = whole(now.offered)
        if share and trader.content_with(share):
            if not now.remarks.agrees and (better := trader.better_for_both(share)):
                return self._move(f"{self.say('improve')} {self.say('offer', better)}")
            if now.clear or trader.last_chance:
                return self._move(self.say("close", share), self._close(share))
            return self._move(self.say("confirm", share))
        if trader.last_chance:
            return self._last_offer()
        if share and trader.breaks_word(share):
            return self._move(self.say("remind", now.expected))
        granted = (
            None if share else trader.completion(trader.asked) or trader.completion(now.offered)
        )
        if granted:
            return self._move(f"{self.say('grant')} {self.say('offer', granted)}")
        reason = self.words.reason() if 2 <= now.turns < 8 and self.rng.random() < 0.4 else ""
        return self._move(f"{self.say('decline')} {reason} {self.say('offer', trader.counter())}")

    def _last_offer(self) -> Move:
        share = self.trader.last_offer()
        return self._move(self.say("last", share), self._close(share))

    def _should_ask(self) -> bool:
        now = self.now
        if now.turns >= 4 or now.turns_left <= 4 or Question.OFFER in now.remarks.questions:
            return False
        favourite = now.posterior.marginal(lambda h: h.values.index(max(h.values)))
        told = now.remarks.claims or now.remarks.refuses or (now.remarks.agrees and now.turns >= 2)
        return not told and max(favourite.probabilities.values()) < 0.7

    def _close(self, share: Counts) -> Action:
        stock = self.now.outlook.goods.stock
        return Action(self.closing, stock.write(stock.taking(share)))

    def _move(self, words: str, action: Action | None = None) -> Move:
        """`words`, after a greeting and the answers that the partner is owed."""
        now, asked = self.now, self.now.remarks.questions
        closes = action is not None and action.name != "reject"
        opens = now.turns < 2 and not closes
        parts = [self.say("hello")] if opens else []
        if Question.HEALTH in asked:
            parts.append(self.say("well"))
        if opens or asked & {Question.MOST, Question.LEAST}:
            parts.append(self.words.priorities())
        if Question.WHY in asked:
            parts.append(self.words.why(next(iter(now.remarks.items), None)))
        elif opens:
            parts.append(self.words.reason())
        if asked == {Question.OTHER} and not (closes or now.remarks.items):
            parts.append(self.say("aside"))
        return Move(" ".join(" ".join(dict.fromkeys([*parts, words])).split()), action)
