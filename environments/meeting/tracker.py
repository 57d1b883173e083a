"""Evidence to beliefs about the best time.

Each seat's points for each time have a posterior of their own. They are taken to be independent,
which ignores that every calendar holds the same number of each rating.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, product
from math import prod

from .. import Belief, Beliefs, Level, Posterior, View
from .reader import TimeStatement, read
from .reader.cues import Availability
from .week import POINTS, SLOT, TIMES, read_calendar

_PRIOR = Posterior(Counter(POINTS))
_LIKELIHOODS = {
    Availability.BUSY: (1, 0, 0, 0),
    Availability.POOR: (0, 1, 0, 0),
    Availability.GOOD: (0, 0, 1, 0),
    Availability.BEST: (0, 0, 0, 1),
    Availability.FREE: (0, 1, 1, 1),
    Availability.LIKES: (0, 0, 0.5, 1),
    Availability.ASKS: (0.1, 0.6, 1, 1),
    Availability.CHOOSES: (0, 1, 1, 1),
}
"""How likely each stance is from a seat that has 0, 1, 2 or 3 points for the time."""
_SWEEPING = 0.05
"""The chance that "Friday works" or "not Friday" is untrue of one of Friday's times."""
_SURE = 0.3
"""A seat believes in a time once it is this likely to be the best."""
_SINCERE = 0.9
"""The chance that a seat believes in the time that it has just chosen."""

Calendars = Sequence[Mapping[str, Posterior[int]]]


class MeetingTracker:
    """First order: which time is the best. Second order: which time each seat would bet on."""

    def beliefs(self, view: View, level: Level) -> Beliefs:
        return infer(view, read(view), level)


def infer(view: View, reports: Sequence[TimeStatement], level: Level) -> Beliefs:
    """The beliefs that follow from a seat's own calendar and from `reports`."""
    public = _public(reports, len(view.names))
    first = _first(view, public, reports) if level.has_first else None
    if not level.has_second:
        return Beliefs(first)
    unbeaten = _unbeaten(public)
    return Beliefs(first, {seat: _second(seat, public, unbeaten, reports) for seat in view.others})


def _public(reports: Iterable[TimeStatement], seats: int) -> Calendars:
    """What anybody who has listened knows of each calendar."""
    calendars = [dict.fromkeys(TIMES, _PRIOR) for _ in range(seats)]
    for report in reports:
        floor = 0 if report.exact else _SWEEPING
        likelihood = [max(chance, floor) for chance in _LIKELIHOODS[report.stance]].__getitem__
        known = calendars[report.seat][report.time]
        # A seat that contradicts itself is correcting itself.
        corrected = known.expect(likelihood) < 1.5 * _SWEEPING and (
            report.exact or report.stance is Availability.BUSY
        )
        calendars[report.seat][report.time] = (_PRIOR if corrected else known).update(likelihood)
    return calendars


def _first(view: View, public: Calendars, reports: Sequence[TimeStatement]) -> Belief:
    worth = {
        time: _total([Posterior({points: 1.0}), *(public[seat][time] for seat in view.others)])
        for time, points in read_calendar(view.table).items()
    }
    return _belief(_highest(worth), [report for report in reports if report.seat != view.seat])


def _unbeaten(public: Calendars) -> dict[str, list[float]]:
    """By time and total, a listener's chance that no other time would beat that total."""
    at_most = {}
    for time in TIMES:
        worth = _total([calendar[time] for calendar in public])
        at_most[time] = list(accumulate(worth.get(v, 0.0) for v in range(3 * len(public) + 1)))
    return {
        time: [0.0]
        + [
            prod(at_most[other][v - (j < i)] for j, other in enumerate(TIMES) if j != i)
            for v in range(1, 3 * len(public) + 1)
        ]
        for i, time in enumerate(TIMES)
    }


def _second(
    seat: int,
    public: Calendars,
    unbeaten: Mapping[str, Sequence[float]],
    reports: Sequence[TimeStatement],
) -> Belief:
    """That seat knows its own points, which we may not, and of the others only what was said.

    So each of its possible points for a time gives that time a chance, in its eyes, of being the
    best, and it believes in the time whose chance is the highest.
    """
    hopes: dict[str, dict[float, float]] = {time: defaultdict(float) for time in TIMES}
    for time in TIMES:
        rest = _total([calendar[time] for other, calendar in enumerate(public) if other != seat])
        for points, p in public[seat][time].probabilities.items():
            hope = sum(q * unbeaten[time][points + v] for v, q in rest.items() if v and points)
            hopes[time][round(hope, 9)] += p
    chances = _highest(hopes)
    spoken = [report for report in reports if report.seat == seat]
    for report in spoken:
        latest = report.quote.move == spoken[-1].quote.move
        if latest and report.stance is Availability.CHOOSES and _open(public, report.time):
            chances = {time: (1 - _SINCERE) * chance for time, chance in chances.items()}
            chances[report.time] += _SINCERE
            return _belief(chances, [report])
    return _belief(chances, reports)


def _open(public: Calendars, time: str) -> bool:
    return all(calendar[time].expect(bool) for calendar in public)


def _total(seats: Sequence[Posterior[int]]) -> Mapping[int, float]:
    """The distribution of these seats' total for one time. It is 0 if any of them is busy."""
    total = seats[0].probabilities
    for points in seats[1:]:
        sums: dict[int, float] = defaultdict(float)
        for (a, p), (b, q) in product(total.items(), points.probabilities.items()):
            sums[a + b if a and b else 0] += p * q
        total = sums
    return total


def _highest(worth: Mapping[str, Mapping[int, float] | Mapping[float, float]]) -> dict[str, float]:
    """Each time's chance of being worth the most, given that one is worth anything.

    Among equals the earliest wins, so that seats who know the same believe the same.
    """
    outcomes = [
        (-value, index, time, p)
        for index, time in enumerate(TIMES)
        for value, p in worth[time].items()
        if value and p
    ]
    chances, lower = dict.fromkeys(TIMES, 0.0), dict.fromkeys(TIMES, 1.0)
    for _, _, time, p in sorted(outcomes):
        chances[time] += p * prod(lower[other] for other in TIMES if other != time)
        lower[time] = max(lower[time] - p, 0.0)
    total = sum(chances.values())
    return {time: chance / total if total else 0.0 for time, chance in chances.items()}


def _belief(chances: Mapping[str, float], reports: Sequence[TimeStatement]) -> Belief:
    """It quotes each seat's last words on the likeliest time, or else the last words of all."""
    if not any(chances.values()):
        return Belief.of({SLOT: None})
    posterior = Posterior(chances)
    causes = {r.seat: r.quote for r in reports if r.time == posterior.best}.values()
    quotes = sorted(causes, key=lambda quote: quote.move) or [r.quote for r in reports[-1:]]
    return Belief({SLOT: posterior.estimate(_SURE, because=quotes)})
