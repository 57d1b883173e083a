"""Beliefs in a world where each slot has a row of its own.

A thing is taken to be where it was last seen or said to be. How often that is still so is measured
on random games of the task.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from ... import contract
from ...beliefs import Belief, Estimate, Quote
from ...sightings import last_sightings
from ...slots import Slot
from ...task import State, Task
from ...view import View
from ..evidence import Heard, heard_by, hears

_WEAKEST = 0.5
"""A claim that was read with less confidence does not move a belief."""
_PSEUDO_COUNT = 3

Kind = tuple[object, ...]


@dataclass(frozen=True, slots=True)
class _Latest:
    """The last thing that a seat learned about a slot."""

    value: str | None
    move: int
    told: Heard | None = None


class LastSeen:
    def __init__(self, task: Task[Any], states: Iterable[State[Any]]) -> None:
        self._cases: Counter[Kind] = Counter()
        self._right: Counter[Kind] = Counter()
        self._private: set[tuple[int, int, str]] = set()
        """A seat, another seat, and a slot whose opening row the second does not always share."""
        for state in states:
            if not state.history:
                first = [last_sightings(view, view.seat) for view in state.openings]
                for seat, other in permutations(range(task.seats), 2):
                    apart = first[seat].items() - first[other].items()
                    self._private |= {(seat, other, name) for name, _ in apart}
            view = task.view(state, state.seat)
            truth = contract.solution(task.solution(state.world, view.seat)) or {}
            for about in range(task.seats):
                held = last_sightings(task.view(state, about), about)
                real = truth if about == view.seat else {name: s.value for name, s in held.items()}
                for name, seen in last_sightings(view, about).items():
                    for kind in _kinds(view, about, name, seen.move):
                        self._cases[kind] += 1
                        self._right[kind] += real.get(name) == seen.value

    def belief(self, view: View, heard: Sequence[Heard], about: int) -> Belief:
        """What this seat believes, or thinks that the seat `about` believes."""
        latest = {
            name: _Latest(one.value, one.move)
            for name, one in last_sightings(view, about).items()
            if one.move >= 0 or (view.seat, about, name) not in self._private
        }
        for one in heard:
            # A seat's words tell us what it believes, but its own words teach it nothing.
            own = about == view.seat
            counts = one.seat != about if own else hears(view.history[one.move], about)
            for slot in view.slots if counts and one.claim.confidence >= _WEAKEST else ():
                last, value = latest.get(slot.name), value_claimed(slot, one)
                if value is None or (last and last.move >= one.move and not last.told):
                    continue
                if one.claim.kind not in ("lacks", "refuses"):
                    if one.seat == about or not _is_old_news(view, heard, one, slot, last):
                        latest[slot.name] = _Latest(value, one.move, one)
                elif last and last.value == value:
                    latest[slot.name] = _Latest(None, one.move, one)
        return Belief(
            {s.name: self._estimate(view, about, s, latest.get(s.name)) for s in view.slots}
        )

    def _estimate(self, view: View, about: int, slot: Slot, latest: _Latest | None) -> Estimate:
        if latest is None:
            return Estimate()
        told = latest.told
        if told or latest.move >= 0:
            because = (Quote(latest.move, told.claim.words if told else ""),)
        if latest.value is None:
            return Estimate(because=because)
        chance = 0.5
        for kind in _kinds(view, about, slot.name, latest.move):
            chance = (self._right[kind] + _PSEUDO_COUNT * chance) / (
                self._cases[kind] + _PSEUDO_COUNT
            )
        if told:
            chance = min(told.claim.confidence, 0.99)
        others = [value for value in slot.values if value != latest.value]
        rest = (1 - chance) / len(others) if others and about == view.seat else 0
        probabilities = {latest.value: round(chance, 4)} | {
            v: round(rest, 4) for v in others if rest >= 5e-5
        }
        return Estimate(latest.value, probabilities, because if latest.move >= 0 else ())


def value_claimed(slot: Slot, heard: Heard) -> str | None:
    """The value of a slot that a claim names, be it as a row or as a proposal."""
    claim = heard.claim
    if claim.kind in ("proposes", "accepts", "refuses"):
        return claim.values.get(slot.name)
    if claim.kind not in ("has", "lacks") or slot.name not in claim.values.values():
        return None
    return next((value for value in claim.values.values() if value in slot.values), None)


def _is_old_news(
    view: View, heard: Sequence[Heard], new: Heard, slot: Slot, last: _Latest | None
) -> bool:
    """The speaker says what it last saw, and has not been told that the thing has moved since."""
    theirs = last_sightings(view, new.seat).get(slot.name)
    if not (last and theirs and theirs.value == value_claimed(slot, new)):
        return False
    since = [one for one in heard_by(view, heard, new.seat) if last.move <= one.move < new.move]
    return theirs.move < last.move and all(value_claimed(slot, h) != last.value for h in since)


def _kinds(view: View, about: int, name: str, move: int) -> list[Kind]:
    """Ever narrower kinds of case, each of which refines the estimate of the one before."""
    uses = tuple(
        any(name == slot.name or name in slot.values for slot in form.slots)
        for form in view.actions
    )
    made = sum(played.seat == view.seat and not played.event for played in view.history)
    parts = (about == view.seat, move < 0), (view.seat, uses), min(made, 6)
    return [parts[:size] for size in range(1, len(parts) + 1)]
