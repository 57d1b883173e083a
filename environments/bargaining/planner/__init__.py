"""The `planner` speaker of a negotiation: share and ask priorities, trade, and close."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from ... import Action, Beliefs, Move, View
from ...english import SmallTalk
from ..reader import EvidenceReader
from ..reader.questions import QuestionKind
from ..task.splits import Counts
from ..tracker.knowledge import SeatKnowledge
from .replies import Replies
from .situation import Situation, fits, situation, whole
from .trading import EVEN, Trader
from .wording import Wording


@dataclass(frozen=True)
class BargainPlanner:
    knowledge: Callable[[View], SeatKnowledge]
    reader: EvidenceReader
    closing: str
    """The action that puts a split on record: a proposal to answer, or a hidden selection."""

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        now = situation(view, beliefs, self.knowledge(view), self.reader)
        hidden = view.form(self.closing).hidden
        turn = _Turn(now, rng, self.closing, hidden, final=hidden or view.form("reject").ends)
        if now.proposal is not None:
            move = turn.answer(now.proposal)
        else:
            move = turn.talk() if view.may_speak else turn.act_in_silence()
        return move if view.may_speak else replace(move, utterance="")


class _Turn:
    def __init__(
        self, now: Situation, rng: Random, closing: str, hidden: bool, final: bool
    ) -> None:
        self.now = now
        self.closing = closing
        self.hidden = hidden
        self.final = final
        """A split that is put on record and not taken ends the game."""
        self.trader = Trader(now)
        self.words = Wording(now.knowledge, rng, now.own.said)
        self.owed = Replies(now, self.words)
        self.say = self.words.say

    def answer(self, proposal: Counts) -> Move:
        """The reply to a formal proposal."""
        trader = self.trader
        cheated = trader.breaks_word(proposal)
        if trader.accepts(proposal, self.final):
            glad = trader.worth(proposal) >= trader.points(EVEN)
            kind = "accept changed" if cheated else "accept" if glad else "accept sadly"
            return self._move(self.say(kind), action=Action("accept"))
        if self.final:
            return self._move(
                self.say("betrayed" if cheated else "reject"), action=Action("reject")
            )
        if cheated:
            return self._move(self.say("remind", self.now.expected), action=Action("reject"))
        words = self.say("reject"), self._argument(proposal), self._offer(trader.counter())
        return self._move(*words, action=Action("reject"))

    def act_in_silence(self) -> Move:
        """The last move. Only a split that the partner knows of has a chance."""
        now, trader = self.now, self.trader
        known = (self._agreed(), whole(now.offered), now.own.standing, whole(trader.asked))
        worthwhile = (s for s in known if s and trader.worth(s) > now.knowledge.fallback)
        share = next(worthwhile, None) if self.hidden else self._agreed()
        return Move(action=self._record(share or trader.last_offer()))

    def talk(self) -> Move:
        now, trader, standing = self.now, self.trader, self.now.own.standing
        if deal := self._agreed():
            waits = self.hidden and now.own.entered and deal == standing
            return self._close("waiting" if waits else "close", deal)
        if any(n is not None for n in now.offered):
            return self._respond()
        if trader.last_chance:
            leans = now.remarks.leans and standing
            return self._close("last", leans or trader.last_offer())
        willing = now.remarks.leans or now.remarks.agrees
        if standing and willing and not (now.wishes or now.rejected):
            return self._move(self.say("check yes", standing))
        if question := self._question():
            return self._move(*question)
        if not now.own.offers:
            return self._move(
                self.owed.tell(now.knowledge.ranking[0]), self._offer(trader.opening())
            )
        if standing and not (
            trader.turned_down or (now.remarks.claims and trader.wastes(standing))
        ):
            return self._unanswered(standing)
        moves = trader.counter() != standing
        return self._counter(self.say("concede" if moves else "firm") if trader.turned_down else "")

    def _agreed(self) -> Counts | None:
        """The split that the partner has just said yes to, if this seat stands by it."""
        now, trader, standing = self.now, self.trader, self.now.own.standing
        if now.unseen and standing:
            return standing
        if not now.remarks.agrees or now.remarks.objects or now.rejected:
            return None
        # "Sure. I need more food" is no yes to an offer that leaves the food to this seat.
        if standing and fits(now.offered, standing):
            return None if now.misfits else standing
        theirs = whole(now.theirs)
        repeats = theirs and not any(n is not None for n in now.offered) and not now.remarks.items
        return theirs if theirs and repeats and trader.content_with(theirs) else None

    def _respond(self) -> Move:
        """The reply to an offer in words."""
        now, trader = self.now, self.trader
        share, standing = whole(now.offered), now.own.standing
        if standing and fits(now.offered, standing) and not (trader.last_chance or now.wishes):
            # To repeat an offer, or to ask about it, is not to accept it.
            if now.remarks.answer.yes:
                return self._move(self.say("check yes", standing))
            return self._move(self.say("affirm" if share else "covered", standing))
        if share and trader.content_with(share):
            if not now.remarks.agrees and (better := trader.better_for_both(share)):
                return self._move(self.say("improve"), self._offer(better))
            # A partner who seems to give more than was asked may well have been misread.
            yields = standing and trader.worth(share) > trader.worth(standing)
            if (now.clear and not (yields or trader.too_good(share))) or trader.last_chance:
                return self._close("close", share)
            return self._move(self.say("confirm", share))
        if trader.last_chance:
            return self._close("last", trader.last_offer())
        # An offer that was too good to be true was a slip, and nobody is held to it.
        slip = now.expected and trader.too_good(now.expected)
        if share and trader.breaks_word(share) and not slip:
            return self._move(self.say("remind", now.expected))
        if not share and (
            granted := trader.completion(trader.asked) or trader.completion(now.offered)
        ):
            if granted == standing and now.wishes:
                return self._counter(
                    self.say("firm" if trader.counter() == standing else "concede")
                )
            if granted == standing:
                return self._move(self.say("covered", granted))
            return self._move(self.say("grant"), self.say("offer", granted))
        wanted = tuple(now.changes.get(item) for item in range(len(now.offered)))
        if now.changes and (granted := trader.completion(wanted)) and granted != standing:
            return self._move(self.say("meet"), self.say("offer", granted))
        return self._counter(self.say("decline"), self._argument(now.offered))

    def _question(self) -> tuple[str, ...]:
        """Asks for the partner's top item and then its lowest, and gives as much in return."""
        now, ranking = self.now, self.now.knowledge.ranking
        hurried = QuestionKind.OFFER in now.remarks.questions or now.remarks.refuses
        if now.own.offers or now.turns_left <= 6 or hurried:
            return ()
        favourite = now.posterior.marginal(lambda h: h.values.index(max(h.values)))
        if max(favourite.probabilities.values()) < 0.7 and not self.owed.heard_top:
            asked = QuestionKind.MOST in now.own.asked and (now.turns > 3 or now.remarks.claims)
            again = asked or QuestionKind.LEAST in now.own.asked
            return () if again else (self.owed.tell(ranking[0]), self.say("ask most"))
        if (
            max(now.posterior.probabilities.values()) < 0.7
            and QuestionKind.LEAST not in now.own.asked
        ):
            news = ranking[-1] if ranking[0] in now.own.told else ranking[0]
            told = self.owed.heard_lowest or self.words.has_said("noted")
            return () if told else (self.owed.tell(news), self.say("ask least"))
        return ()

    def _unanswered(self, standing: Counts) -> Move:
        """The partner has talked past this seat's offer. That earns it no concession."""
        now = self.now
        remarks = now.remarks
        if remarks.questions or now.own.entered or set(remarks.chat) - {SmallTalk.GREETING}:
            return self._move(self.say("hold", standing))
        if remarks.answer.yes is not None and self.final:
            return self._move(self.say("check yes", standing), self.say("or else"))
        if not remarks.claims and (remarks.items or re.search(r"\d", now.heard)):
            return self._move(self.say("lost"), self.say("hold", standing), self.say("ask offer"))
        if not self.final:
            return self._close("submit", standing)
        if not remarks.claims and now.heard:
            # Words that are not understood may have been a yes.
            return self._move(self.say("check yes", standing))
        repeats = now.own.offers.count(standing)
        return self._move(self.say("hold", standing), self.say("ask offer") if repeats > 1 else "")

    def _counter(self, *preface: str) -> Move:
        share = self.trader.counter()
        # Where a rejection costs nothing, a proposal finds out what the partner would really take.
        tests = not self.final and len(self.now.own.offers) >= 2 and not self.now.rejected
        return self._move(
            *preface, self._offer(share), action=self._record(share) if tests else None
        )

    def _argument(self, offered: tuple[int | None, ...]) -> str:
        """Why this seat wants more of the dearest item that an offer keeps it short of."""
        counts, ranking = self.now.knowledge.goods.stock.counts, self.now.knowledge.ranking
        for item in ranking[:-1]:
            share = offered[item]
            if share is not None and 2 * share < counts[item]:
                return self.owed.tell(item) or self.words.reason(item)
        return ""

    def _offer(self, share: Counts) -> str:
        return self.say("hold" if share == self.now.own.standing else "offer", share)

    def _close(self, kind: str, share: Counts) -> Move:
        return self._move(self.say(kind, share), action=self._record(share))

    def _record(self, share: Counts) -> Action:
        stock = self.now.knowledge.goods.stock
        return Action(self.closing, stock.write(stock.taking(share)))

    def _move(self, *words: str, action: Action | None = None) -> Move:
        parts = (*self.owed.opening(brief=action is not None), *words)
        return Move(" ".join(dict.fromkeys(filter(None, parts))), action)
