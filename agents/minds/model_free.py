"""Minds that need no model."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from minddial.environments import Belief, Beliefs, Estimate, Level, Quote, Slot, Tracker, View
from minddial.environments.sightings import last_sightings

from ..turn import Turn

# A value is neither the tail nor the head of a longer number, like 0.5, 1,000 or 5:30.
_NO_TAIL = r"(?!(?<=\d[.:])\d|(?<=\d,)\d{3}(?!\d))"
_NO_HEAD = r"(?!(?<=\d)(?:[.:]\d|,\d{3}(?!\d)))"


@dataclass(frozen=True)
class TrackingMind:
    """`bayes`: the task's own inference."""

    tracker: Tracker

    async def believe(self, turn: Turn, level: Level) -> Beliefs:
        return self.tracker.beliefs(turn.view, level)


class MentionsMind:
    """`mentions`: a floor for any task. A seat is taken to believe the value that it named last.

    For its own seat it takes the value that anybody named last. It does not notice denials. In a
    changing world, what the seat has seen since then replaces that value.
    """

    async def believe(self, turn: Turn, level: Level) -> Beliefs:
        view = turn.view
        first = _last_named(view, range(len(view.names))) if level.has_first else None
        if first and view.changing:
            first = _with_sightings(view, first)
        others = view.others if level.has_second else ()
        return Beliefs(first, {seat: _last_named(view, [seat]) for seat in others})


def _with_sightings(view: View, named: Belief) -> Belief:
    slots = dict(named.slots)
    for name, seen in last_sightings(view, view.seat).items():
        if all(quote.move <= seen.move for quote in slots[name].because):
            slots[name] = Estimate(seen.value)
    return Belief(slots)


def _last_named(view: View, speakers: Iterable[int]) -> Belief:
    seats = set(speakers)
    return Belief({slot.name: _last_value(view, slot, seats) for slot in view.slots})


def _last_value(view: View, slot: Slot, seats: set[int]) -> Estimate:
    values = "|".join(map(re.escape, sorted(slot.values, key=len, reverse=True)))
    # A bare "2/1" could be a share of anything.
    label = "" if slot.total is None else rf"{re.escape(slot.name)}\W{{0,2}}"
    pattern = re.compile(rf"(?<!\w){_NO_TAIL}{label}({values})(?!\w){_NO_HEAD}", re.IGNORECASE)
    for index, played in reversed(list(enumerate(view.history))):
        named = pattern.findall(played.utterance) if values and played.seat in seats else []
        if named and view.changing and _is_about_another_slot(view, slot, played.utterance):
            continue
        if named and (value := slot.find(named[-1])):
            own = value if played.seat == view.seat else slot.mirror(value)
            return Estimate(own, because=(Quote(index, named[-1]),))
    return Estimate()


def _is_about_another_slot(view: View, slot: Slot, utterance: str) -> bool:
    """Whether the words name only other slots, as "the ball is in the box" does for the key."""
    named = [
        other.name
        for other in view.slots
        if re.search(rf"(?<!\w){re.escape(other.name)}(?!\w)", utterance, re.IGNORECASE)
    ]
    return bool(named) and slot.name not in named
