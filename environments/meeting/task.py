"""Meeting: two to six players agree on a time, each from a private calendar.

The week has 20 times. Each player is busy at 8 of them, and rates 4 each as poor (1 point), good
(2) and best (3). At least two times are free for everybody. The players talk, and succeed if they
all select the same time. A selection is hidden and may be changed until everybody has made one,
which ends the game. The limit is 7 turns for each seat.

Metrics: `share`, the group's points as a percentage of the most that any time would give, and 0
without a meeting; `success`; `optimal`; `turns`; and `max_times_named`, the most times that one
utterance refers to, where a whole day counts as four.

Option `seats`: 2 to 6, by default 3.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from .. import ActionForm, InputError, Metric, Score, Slot, State, Table, Task
from .planner import MeetingPlanner
from .reader import MeetingReader
from .reader.times import find_times, parse_time
from .tracker import MeetingTracker
from .week import POINTS, SLOT, TIMES, Calendar, read_calendar, totals, write_calendar

Calendars = tuple[Calendar, ...]
TURNS_PER_SEAT = 7
_WRITTEN = "the first three letters of a day, and then the hour"


@dataclass(frozen=True)
class Meeting(Task[Calendars]):
    """Agree on the meeting time that suits everybody best."""

    seats: int = 3

    name = "meeting"
    player_version = 2
    metrics = (
        Metric("share", "Share of the best score", "percent"),
        Metric("success", "Meetings agreed", "percent"),
        Metric("optimal", "Best time found", "percent"),
        Metric("turns", "Turns"),
        Metric("max_times_named", "Most times named in an utterance", "max"),
    )

    def __post_init__(self) -> None:
        if not 2 <= self.seats <= 6:
            raise InputError(f"A meeting cannot have {self.seats} seats. Choose from 2 to 6.")
        object.__setattr__(self, "max_turns", TURNS_PER_SEAT * self.seats)

    def generate(self, rng: Random) -> Calendars:
        while True:
            calendars = tuple(_draw(rng) for _ in range(self.seats))
            if _offers_a_choice(calendars):
                return calendars

    def table(self, scenario: Calendars, seat: int) -> Table:
        return write_calendar(scenario[seat])

    def rules(self, table: Table) -> str:
        return (
            f"The {self.seats} of you must agree on a time to meet. Each has a private calendar, "
            "in which a time is busy, poor (1 point), good (2) or best (3). If you all select the "
            "same time, the group scores everybody's points for it; otherwise it scores nothing. "
            "Find the time with the highest total at which nobody is busy. Name at most three "
            "times in an utterance. Nobody sees your selection, and you may change it until "
            "everybody has selected, which ends the game."
        )

    def slots(self, table: Table) -> Sequence[Slot]:
        question = "Which time has the highest total of points, with nobody busy?"
        return [Slot(SLOT, TIMES, question=question, written=_WRITTEN, parse=parse_time)]

    def actions(self, table: Table) -> Sequence[ActionForm]:
        free = [time for time, points in read_calendar(table).items() if points]
        return [
            ActionForm(
                "select",
                "select the time to meet",
                [Slot(SLOT, free, written=_WRITTEN, parse=parse_time)],
                hidden=True,
            )
        ]

    def ending(self, state: State[Calendars]) -> str | None:
        return "selected" if len(state.latest("select")) == self.seats else None

    def score(self, state: State[Calendars]) -> Score:
        worth, best = totals(state.scenario), self.solution(state.scenario, 0)[SLOT]
        selections = state.latest("select")
        chosen = [selections.get(seat, {}).get(SLOT, "nothing") for seat in range(self.seats)]
        points = worth.get(chosen[0], 0) if len(set(chosen)) == 1 else 0
        picks = ", ".join(f"{v.name} {t}" for v, t in zip(state.openings, chosen, strict=True))
        named = [
            len({time for phrase in find_times(played.utterance) for time in phrase.times})
            for played in state.history
        ]
        earliest = {TIMES[[*map(bool, calendar)].index(True)] for calendar in state.scenario}
        silent = worth[earliest.pop()] if len(earliest) == 1 else 0
        return Score(
            success=points > 0,
            summary=f"They meet on {chosen[0]}, for {points} points."
            if points
            else f"There is no meeting. Selected: {picks}.",
            best=f"The best time is {best}, for {worth[best]} points.",
            measures={
                "share": points / worth[best],
                "optimal": points == worth[best],
                "max_times_named": max(named, default=0),
            },
            baselines={
                "No talk: each selects its earliest free time": {
                    "share": silent / worth[best],
                    "success": silent > 0,
                    "optimal": silent == worth[best],
                }
            },
        )

    def solution(self, scenario: Calendars, seat: int) -> Mapping[str, str]:
        """The earliest of the times with the highest total."""
        return {SLOT: max(TIMES, key=totals(scenario).__getitem__)}

    def redraw(self, scenario: Calendars, seat: int, rng: Random) -> Calendars:
        while True:
            calendars = (*scenario[:seat], _draw(rng), *scenario[seat + 1 :])
            if _offers_a_choice(calendars):
                return calendars

    def reader(self) -> MeetingReader:
        return MeetingReader()

    def tracker(self) -> MeetingTracker:
        return MeetingTracker()

    def strategy(self) -> MeetingPlanner:
        return MeetingPlanner()


def _draw(rng: Random) -> Calendar:
    return tuple(rng.sample(POINTS, len(POINTS)))


def _offers_a_choice(calendars: Calendars) -> bool:
    return sum(map(bool, totals(calendars).values())) >= 2
