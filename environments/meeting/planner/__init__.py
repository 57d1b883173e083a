"""What to say and when to select.

A player rates the times that matter: those that it believes in, so that others learn of them, and
those that others believe in, so that they can be put right. Once it is sure enough, it proposes a
time. It selects only after nobody has objected, because the last selection ends the game.

Apart from its beliefs, it has only its own past words and what was said since its last move. An
order of belief that it is not given is worked out from that last round alone.
"""

from collections.abc import Mapping, Sequence
from random import Random

from ... import Action, Belief, Beliefs, Level, Move, View
from ..reader import TimeStatement, read
from ..reader.cues import RATED, Availability
from ..tracker import infer
from ..week import SLOT, TIMES, read_calendar
from .wording import word

MOST_NAMED = 3
_SURE = 0.7
"""It proposes a time that is this likely to be the best."""
_CONTENT = 0.5
"""It accepts a time that is this likely to be the best, relative to its own favourite."""
_WORTH_SAYING = 0.02


class MeetingPlanner:
    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        own = read_calendar(view.table)
        moves = [index for index, played in enumerate(view.history) if played.seat == view.seat]
        recent = read(view, since=moves[-1] if moves else 0)
        heard = [report for report in recent if report.seat != view.seat]
        told = {r.time for r in read(view) if r.seat == view.seat and r.stance in RATED}
        first, second = _chances(view, beliefs, recent)

        refused = {report.time for report in heard if report.stance is Availability.BUSY}
        free = [time for time in TIMES if own[time]]
        possible = [time for time in free if time not in refused] or free
        favourite = max(possible, key=lambda time: (first[time], own[time]))
        choices = {r.seat: r.time for r in recent if r.stance is Availability.CHOOSES}
        offer = next((time for time in reversed(choices.values()) if time in possible), None)
        rounds = (view.max_turns - view.turns) / len(view.names) if view.max_turns else 99
        selected = any(view.history[index].action for index in moves)

        choice = None
        if offer and (
            first[offer] >= _CONTENT * first[favourite]
            or rounds <= 2
            or _insisted_on(offer, recent, view.seat)
        ):
            choice = offer
        elif first[favourite] >= _SURE or rounds <= 2 or selected:
            choice = favourite
        if not view.may_speak:
            return Move(action=Action("select", {SLOT: choice or favourite}))

        asked = {r.time for r in heard if r.stance is Availability.ASKS and r.exact}
        asked |= {time for seat, time in choices.items() if seat != view.seat and time != choice}
        weight = {
            time: first[time] + second[time] if time not in told | refused else 0.0
            for time in TIMES
        }
        ranked = sorted(TIMES, key=lambda time: (time not in asked, -weight[time]))
        topics = [time for time in ranked if time in asked or weight[time] > _WORTH_SAYING]
        if not topics:
            choice = choice or favourite
        if choice is None:
            return Move(word({time: own[time] for time in topics[:MOST_NAMED]}, rng))

        settled = _unopposed(view, choice, choices, heard)
        action = Action("select", {SLOT: choice}) if settled or selected else None
        if settled and choices.get(view.seat) == choice and not (selected or asked):
            return Move(action=action) if not view.must_speak else _confirm(choice, rng)
        rated = [time for time in topics if time in asked and time != choice][: MOST_NAMED - 1]
        ratings = {time: own[time] for time in rated + [choice] * (choice not in told)}
        act = "select" if action else "agree" if choice in choices.values() else "propose"
        return Move(word(ratings, rng, (act, choice)), action)


def _confirm(time: str, rng: Random) -> Move:
    return Move(word({}, rng, ("select", time)), Action("select", {SLOT: time}))


def _chances(
    view: View, beliefs: Beliefs, recent: Sequence[TimeStatement]
) -> tuple[Mapping[str, float], Mapping[str, float]]:
    """Each time's chance in this seat's eyes, and the highest in any other seat's."""
    given = [beliefs.first, *(beliefs.second.get(seat) for seat in view.others)]
    spreads = [_spread(belief) for belief in given]
    if not all(spreads):
        guess = infer(view, recent, Level.BOTH)
        guesses = map(_spread, [guess.first, *guess.second.values()])
        spreads = [spread or other for spread, other in zip(spreads, guesses, strict=True)]
    first = {time: spreads[0].get(time, 0.0) for time in TIMES}
    return first, {time: max(spread.get(time, 0.0) for spread in spreads[1:]) for time in TIMES}


def _spread(belief: Belief | None) -> Mapping[str, float]:
    estimate = belief.slots.get(SLOT) if belief else None
    if estimate is None:
        return {}
    # A bare value, as a language model gives, is worth talking about but not yet proposing.
    return estimate.probabilities or ({estimate.value: 0.5} if estimate.value else {})


def _insisted_on(time: str, recent: Sequence[TimeStatement], seat: int) -> bool:
    """Whether this seat has just had its say on `time`, and somebody wants it all the same."""
    about = [report for report in recent if report.time == time]
    return any(report.seat == seat for report in about) and any(
        report.seat != seat and report.stance is Availability.CHOOSES for report in about
    )


def _unopposed(
    view: View, time: str, choices: Mapping[int, str], heard: Sequence[TimeStatement]
) -> bool:
    """Whether every other seat has chosen `time`, or let this seat's choice of it pass."""
    if all(choices.get(seat) == time for seat in view.others):
        return True
    return choices.get(view.seat) == time and all(
        report.time == time
        or report.stance is Availability.BUSY
        or choices.get(report.seat) == time
        for report in heard
    )
