"""What to say and when to select.

A player first answers what it was asked, and asks back about what it did not understand. Then it
rates the times that matter: those that it believes in, and those that others believe in. Once it is
sure enough, or everybody believes the same, it proposes a time. It selects as it agrees, unless its
selection could end the game while somebody still holds another time.

Apart from its beliefs, it has only its own past words, each seat's last choice, and what was said
since its last move. An order of belief that it is not given is worked out from that round alone.
"""

from collections.abc import Mapping
from random import Random

from ... import Action, Belief, Beliefs, Move, View
from ...english import SURE, small_talk
from ..reader.cues import Stance
from ..reader.talk import blank_calendars, follow, updated
from ..tracker import imagined_chances, own_chances
from ..week import SLOT, TIMES, read_calendar
from .wording import CHAT, ask_back, word

MOST_NAMED = 3
_SURE = 0.7
"""It proposes a time that is this likely to be the best."""
_SHARED = 0.6
"""It proposes a time that is this likely, if everybody believes in it."""
_CONTENT = 0.5
"""It accepts a time that is this likely to be the best, relative to its own favourite."""
_WORTH_SAYING = 0.02
_SAID_FREE = 0.05
"""A seat that is no likelier than this to be busy has said that it is free."""


class MeetingPlanner:
    """The `planner` speaker of the meeting task."""

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        """A legal move, which names at most three times."""
        return _Deliberation(view, beliefs).move(rng)


class _Deliberation:
    """One seat's deliberation over one move."""

    def __init__(self, view: View, beliefs: Beliefs) -> None:
        self.view, self.beliefs, self.talk = view, beliefs, follow(view)
        self.own = read_calendar(view.table)
        self.recent = self.talk.since_last_move_of(view.seat)
        self.others = [said for said in self.recent if said.seat != view.seat]
        self.heard = [(said.seat, r) for said in self.others for r in said.reading.remarks]
        self.told = {time for seat, time in self.talk.rated if seat == view.seat}
        self.refused = {
            r.time for _, r in self.heard if r.stance is Stance.BUSY and r.confidence > 0.5
        }
        self.rounds = (view.max_turns - view.turns) / len(view.names) if view.max_turns else 99
        own_actions = (p.action for p in reversed(view.history) if p.action and p.seat == view.seat)
        self.selected = next((action.values[SLOT] for action in own_actions), None)
        self.first, self.second = self._chances()
        free = [time for time in TIMES if self.own[time]]
        self.possible = [time for time in free if time not in self.refused] or free
        self.favourite = max(self.possible, key=lambda t: (self.first[t], self.own[t]))

    def move(self, rng: Random) -> Move:
        view, choice = self.view, self._choice()
        if not view.may_speak:
            return Move(action=Action("select", {SLOT: choice or self.favourite}))
        asked = self._asked(choice)
        weight = {
            t: self.first[t] + self.second[t] for t in TIMES if t not in self.told | self.refused
        }
        news = [t for t in sorted(weight, key=lambda t: -weight[t]) if weight[t] > _WORTH_SAYING]
        question = self._question(choice)
        if not (choice or asked or news or question):
            choice = self.favourite
        kinds = small_talk(self.others[-1].text) if self.others else ()
        chat = [CHAT[kind] for kind in kinds if kind in CHAT][:1]
        if question or not choice:
            times = list(dict.fromkeys(asked if question else [*asked, *news]))
            ratings = {time: self.own[time] for time in times[: MOST_NAMED - bool(question)]}
            return Move(" ".join(filter(None, [*chat, word(ratings, rng), question])))
        rated = [time for time in asked if time != choice][: MOST_NAMED - 1]
        rated += [choice] * (choice in asked or choice not in self.told)
        act = self._act(choice)
        selects = act in ("agree", "select") or self.selected not in (None, choice)
        words = word({time: self.own[time] for time in rated}, rng, (act, choice))
        return Move(" ".join([*chat, words]), Action("select", {SLOT: choice}) if selects else None)

    def _chances(self) -> tuple[Mapping[str, float], Mapping[str, float]]:
        """Each time's chance in this seat's eyes, and the highest in any other seat's."""
        view = self.view
        calendars = updated(blank_calendars(len(view.names)), self.recent)
        first = _spread(self.beliefs.first) or dict(
            zip(TIMES, own_chances(view, calendars), strict=True)
        )
        seconds = [
            _spread(self.beliefs.second[seat])
            if seat in self.beliefs.second
            else dict(zip(TIMES, imagined_chances(seat, calendars).mean(axis=0), strict=True))
            for seat in view.others
        ]
        return (
            {time: first.get(time, 0.0) for time in TIMES},
            {time: max(spread.get(time, 0.0) for spread in seconds) for time in TIMES},
        )

    def _choice(self) -> str | None:
        """The time to propose or to agree to now, if any."""
        first, favourite = self.first, self.favourite
        offers = [said.choice for said in self.recent if said.choice in self.possible]
        if offers and (offer := offers[-1]):
            # It gives way to those who want a time although it has just had its say on it. If it
            # is certain that another time is better, it must have proposed that one first.
            answered = self.recent[0].seat == self.view.seat and any(
                remark.time == offer for remark in self.recent[0].reading.remarks
            )
            objected = self.talk.choices.get(self.view.seat) not in (None, offer)
            answered &= first[offer] > 0 or objected
            insisted = answered and any(said.choice == offer for said in self.others)
            if first[offer] >= _CONTENT * first[favourite] or self.rounds <= 2 or insisted:
                return offer
        theirs = [
            self.beliefs.second.get(seat, Belief()).values.get(SLOT) for seat in self.view.others
        ]
        shared = set(theirs) == {favourite} and first[favourite] >= _SHARED
        wanted = Stance.CHOOSES in self._open_questions()
        if first[favourite] >= _SURE or shared or wanted or self.rounds <= 2 or self.selected:
            return favourite
        return None

    def _open_questions(self) -> list[Stance]:
        seat = self.view.seat
        return [
            q.wants for s in self.others for q in s.reading.questions if seat in (q.to or (seat,))
        ]

    def _asked(self, choice: str | None) -> list[str]:
        """The times that this seat owes an answer on, the most pressing first."""
        seat, own = self.view.seat, self.own
        asks = [r for _, r in self.heard if r.stance is Stance.ASKS and seat in (r.to or (seat,))]
        # A time that is put forward without a rating wants an answer too.
        unrated = (Stance.UNCLEAR, Stance.FREE, Stance.LIKES)
        asks += [
            r for _, r in self.heard if r.stance in unrated and r.exact and r.time not in self.told
        ]
        asks.sort(key=lambda remark: (not remark.to, not remark.exact))
        # Where there are too many to name, a clash matters most, and of a whole day the best.
        exact = sorted((r.time for r in asks if r.exact), key=lambda time: bool(own[time]))
        swept = sorted((r.time for r in asks if not r.exact), key=lambda time: -own[time])
        passed_over = [said.choice for said in self.others if said.choice not in (None, choice)]
        times = [*exact, *filter(None, passed_over), *swept]
        untold = sorted(
            TIMES, key=lambda time: (time in self.told | self.refused, -self.first[time])
        )
        for wants in self._open_questions():
            if wants is Stance.BUSY:
                times += [time for time in untold if not own[time]]
            elif wants is Stance.BEST:
                times += [time for time in untold if own[time] >= 2]
        return list(dict.fromkeys(times))

    def _question(self, choice: str | None) -> str:
        """What to ask back, where a seat's words left a doubt that matters."""
        names = self.view.names
        if self.rounds <= 2:
            return ""
        for index, (seat, remark) in enumerate(self.heard):
            unclear = remark.stance is Stance.UNCLEAR
            # It asks only if that seat has named no choice, and about a day only if that was all.
            theirs = {r.stance for other, r in self.heard if other == seat}
            alone = theirs == {Stance.UNCLEAR} and remark.time == self._best_of(remark.words)
            unclear &= (remark.exact or alone) and Stance.CHOOSES not in theirs
            # Nor does it ask whether a seat is free when the seat has already said so.
            unclear &= self.talk.calendars[seat, TIMES.index(remark.time), 0] > _SAID_FREE
            matters = remark.exact or remark.time == self._best_of(remark.words)
            unclear |= remark.stance is Stance.BUSY and remark.confidence <= 0.5 and matters
            half_agreed = remark.stance is Stance.CHOOSES and remark.confidence < SURE
            raised = any(r.time == remark.time and seat in r.to for _, r in self.heard[index + 1 :])
            if (unclear or half_agreed) and remark.time in self.possible and not raised:
                return ask_back(names[seat], remark.time, half_agreed)
        # A seat that has passed this seat's proposal over is asked once, by name.
        own = self.recent[0] if self.recent and self.recent[0].seat == self.view.seat else None
        if choice and own and own.choice == choice and not any(r.to for r in own.reading.remarks):
            for said in self.others:
                if said.text and not said.reading.remarks and said.seat not in self.talk.choices:
                    return ask_back(names[said.seat], choice, True)
        return ""

    def _best_of(self, words: str) -> str | None:
        """This seat's favourite among the times that some words sweep over."""
        times = [r.time for _, r in self.heard if r.words == words and r.time in self.possible]
        return max(times, key=lambda time: self.first[time], default=None)

    def _act(self, choice: str) -> str:
        """How to choose a time: one of the keys of `wording.CHOICES`."""
        view, talk = self.view, self.talk
        theirs = {seat: time for seat, time in talk.choices.items() if seat != view.seat}
        repeats = talk.choices.get(view.seat) == choice
        rivals = set(theirs.values()) - {choice}
        if choice not in theirs.values():
            if repeats and not rivals and (self.selected or self._let_pass(choice)):
                return "select"
            return "counter" if any(said.choice for said in self.others) else "propose"
        # A seat that has only ever proposed has not selected, so this selection cannot be the last.
        not_last = self.selected or len(theirs) == len(view.others) or set(theirs) - talk.joined
        if self.selected or (not rivals and (not_last or repeats)):
            return "select" if repeats else "agree"
        return "await"

    def _let_pass(self, choice: str) -> bool:
        """Whether the others have raised no rival since this seat's proposal."""
        return all(r.time == choice or r.stance is Stance.BUSY for _, r in self.heard)


def _spread(belief: Belief | None) -> Mapping[str, float]:
    estimate = belief.slots.get(SLOT) if belief else None
    if estimate is None:
        return {}
    # A bare value, as a language model gives, is worth talking about but not yet proposing.
    return estimate.probabilities or ({estimate.value: 0.45} if estimate.value else {})
