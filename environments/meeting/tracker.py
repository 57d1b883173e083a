"""From what was said to beliefs about the best time.

Each seat's points for each time have a posterior of their own. They are taken to be independent,
which ignores that every calendar holds the same number of each rating.
"""

from collections.abc import Sequence

import numpy as np

from .. import Belief, Beliefs, Estimate, Level, Quote, View
from .reader.cues import Stance
from .reader.talk import Chances, Talk, follow
from .week import SLOT, TIMES, read_calendar

SURE = 0.3
"""A seat believes in a time once it is this likely to be the best."""
_SINCERE = 0.85
"""How far a seat's own choice of a time outweighs our reckoning of what it believes."""
_IMAGINED = 48
# The same draws serve every turn, so that beliefs move with the evidence alone.
_DRAWS = np.random.default_rng(0).permuted(
    np.tile((np.arange(_IMAGINED)[:, None] + 0.5) / _IMAGINED, len(TIMES)), axis=0
)


class MeetingTracker:
    """First order: which time is the best. Second order: which time each seat believes in."""

    def beliefs(self, view: View, level: Level) -> Beliefs:
        """The beliefs that follow from this seat's calendar and from what was said."""
        talk = follow(view)
        first = _first(view, talk) if level.has_first else None
        others = view.others if level.has_second else ()
        return Beliefs(first, {seat: _second(seat, talk) for seat in others})


def own_chances(view: View, calendars: Chances) -> Chances:
    """Each time's chance of being the best, to the seat whose view this is."""
    points = np.array([[*read_calendar(view.table).values()]])
    chances: Chances = _chances(view.seat, points, calendars)[0]
    return chances


def imagined_chances(seat: int, calendars: Chances) -> Chances:
    """Each time's chance in another seat's eyes, for each of some calendars that it may have."""
    points = (_DRAWS[:, :, None] > calendars[seat].cumsum(axis=1)[:, :-1]).sum(axis=2)
    return _chances(seat, points, calendars)


def _chances(seat: int, points: np.ndarray, calendars: Chances) -> Chances:
    """For each row of a seat's `points`, each time's chance of having the highest total.

    A time at which anybody is busy is worth nothing. Among equals the earliest wins, so that seats
    who know the same believe the same.
    """
    size = 3 * len(calendars) + 1
    rest = np.zeros((len(TIMES), size))
    rest[:, 0] = 1
    for other in np.delete(calendars, seat, axis=0):
        rest = sum(other[:, n, None] * np.roll(rest, n, axis=1) for n in (1, 2, 3))  # type: ignore[assignment]
    by_points = np.stack([np.roll(rest, n, axis=1) * bool(n) for n in range(4)])
    totals = by_points[points, np.arange(len(TIMES))]
    below = np.clip(1 - totals[:, :, ::-1].cumsum(axis=2)[:, :, ::-1], 0, 1)
    ones = np.ones_like(totals[:, :1])
    earlier = np.concatenate([ones, below[:, :-1]], axis=1).cumprod(axis=1)
    later = np.concatenate([ones, (below + totals)[:, :0:-1]], axis=1).cumprod(axis=1)[:, ::-1]
    chances = (totals * earlier * later).sum(axis=2)
    shares: Chances = chances / np.maximum(chances.sum(axis=1, keepdims=True), 1e-12)
    return shares


def _first(view: View, talk: Talk) -> Belief:
    chances, before = own_chances(view, talk.calendars), own_chances(view, talk.earlier)
    return _belief(chances, SURE, _causes(talk, view.others, chances, before))


def _second(seat: int, talk: Talk) -> Belief:
    """The chance of each time is that of the seat's believing in it. It may believe in none."""
    held, before = (_held(seat, calendars) for calendars in (talk.calendars, talk.earlier))
    quotes = _causes(talk, range(len(talk.names)), held, before)
    said = talk.since_last_move_of(seat)[:1]
    if said and said[0].seat == seat and (choice := said[0].choice):
        index = TIMES.index(choice)
        if (talk.calendars[:, index, 0] < 0.9).all():
            chosen = [r for r in said[0].reading.remarks if r.stance is Stance.CHOOSES]
            quote = Quote(said[0].move, chosen[0].words)
            held = (1 - _SINCERE) * held + _SINCERE * np.eye(len(TIMES))[index]
            quotes = [quote] if held.argmax() == index else quotes
    return _belief(held, 1 - held.sum(), quotes)


def _held(seat: int, calendars: Chances) -> Chances:
    chances = imagined_chances(seat, calendars)
    believed = chances.argmax(axis=1)[chances.max(axis=1) > SURE]
    return np.bincount(believed, minlength=len(TIMES)) / _IMAGINED


def _causes(talk: Talk, seats: Sequence[int], now: Chances, before: Chances) -> list[Quote]:
    """These seats' last words on the likeliest time, and those that put an earlier one out."""
    best, fallen = TIMES[now.argmax()], TIMES[before.argmax()]
    quotes = [quote for seat in seats if (quote := talk.quotes.get((seat, best)))]
    against = [quote for seat in seats if (quote := talk.quotes.get((seat, fallen)))]
    latest = max((quote.move for quote in talk.quotes.values()), default=-1)
    quotes += [quote for quote in against if quote.move == latest]
    return sorted(dict.fromkeys(quotes), key=lambda quote: quote.move)


def _belief(chances: Chances, least: float, quotes: Sequence[Quote]) -> Belief:
    """It holds the likeliest time, if that is likelier than `least`."""
    value = TIMES[chances.argmax()] if chances.max() > least else None
    rounded = {t: round(float(p), 4) for t, p in zip(TIMES, chances, strict=True) if p >= 5e-5}
    return Belief({SLOT: Estimate(value, rounded, tuple(quotes))})
