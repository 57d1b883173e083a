"""Marking beliefs for any task, from a record alone.

A first-order belief is marked against the truth of its moment, and a second-order belief against
what the other seat really believed then.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from minddial.environments import Belief, Beliefs, Estimate, Played, Slot, View
from minddial.environments.sightings import last_sightings, value_in

from .current_beliefs import as_seen, by_subject, same
from .events import Believed, Moved, Truth
from .game import Game

Held = tuple[int, int, Beliefs]
"""How many moves had been made, a seat, and the beliefs that it held then."""


@dataclass(frozen=True, slots=True)
class MarkedBelief:
    """One slot of one belief, with what it is marked against. Values are as `seat` writes them."""

    move: int
    """How many moves had been made."""
    turn: int
    """How many utterances had been made."""
    seat: int
    about: int
    slot: str
    estimate: Estimate
    unreadable: bool
    truth: str | None
    """The slot's true value at that moment, in the solution that is closest to the belief."""
    right: tuple[str | None, ...]
    """The values that count as right. With none, the belief cannot be marked."""
    is_truth: bool | None
    """Whether it names the truth, which is not what a second-order belief is for."""
    correct: bool | None
    seen: str | None = None
    """What perception alone says that `about` believes, unless an utterance may have changed it."""
    false_belief: bool | None = None
    """Whether `seen` is out of date: by the truth, or for the second order by what `seat` saw."""

    @property
    def order(self) -> str:
        return "first" if self.seat == self.about else "second"


def closest(
    answers: Sequence[Mapping[str, str]], values: Mapping[str, str | None]
) -> Mapping[str, str]:
    """Of equally good answers, the one that shares the most slots with a belief."""
    return max(
        answers, key=lambda answer: sum(same(values.get(n), answer[n]) for n in answer), default={}
    )


def held_in(game: Game) -> list[Held]:
    """The beliefs that the players of a game held."""
    held, moves = list[Held](), 0
    for event in game.events:
        moves += isinstance(event, Moved)
        if isinstance(event, Believed):
            held.append((moves, event.seat, event.beliefs))
    return held


def marked_beliefs(game: Game) -> Iterator[MarkedBelief]:
    """Every slot of every belief that the players of a game held."""
    changes = (event.truth for event in game.events if isinstance(event, Moved))
    truths = list(accumulate(changes, lambda old, new: new or old, initial=game.opening_truth))
    held = held_in(game)
    return Marker(game.views, game.history, truths, held).mark(held)


class Marker:
    """Marks the beliefs of one dialogue.

    `truths[n]` is the truth after n moves, and `real` holds what the seats really believed.
    """

    def __init__(
        self,
        openings: Sequence[View],
        history: Sequence[Played],
        truths: Sequence[Truth],
        real: Sequence[Held],
    ) -> None:
        self._openings, self._history, self._truths = openings, history, truths
        self._turns = list(accumulate((bool(p.utterance) for p in history), initial=0))
        self._real = [{n: b.first for n, s, b in real if s == v.seat and b.first} for v in openings]
        self._times = [sorted(by_move) for by_move in self._real]

    def mark(self, held: Sequence[Held]) -> Iterator[MarkedBelief]:
        for move, seat, beliefs in held:
            view = self._openings[seat]
            view = view.after(self._history[:move]) if view.changing else view
            for about, belief in by_subject(seat, beliefs).items():
                yield from self._slots(move, view, about, belief)

    def _slots(self, move: int, view: View, about: int, belief: Belief) -> Iterator[MarkedBelief]:
        answers = self._truths[move][view.seat] if self._truths[move] else ()
        answer = closest(answers, belief.values)
        cases = self._false_belief_cases(view, about, answers) if view.changing else {}
        for slot in view.slots:
            estimate, truth = belief.slots.get(slot.name, Estimate()), answer.get(slot.name)
            is_truth = None if truth is None else same(estimate.value, truth)
            right: tuple[str | None, ...] = tuple(a[slot.name] for a in answers if slot.name in a)
            correct = is_truth
            if about != view.seat:
                real = self._really_believed(about, slot, move)
                right, correct = tuple(as_seen(slot, v, about, view.seat) for v in real), None
                # Two unknowns are left out, or a mind that never believed anything would be right.
                if right and (right[0] or estimate.value):
                    correct = same(estimate.value, right[0])
            seen, false_belief = cases.get(slot.name, (None, None))
            yield MarkedBelief(
                move=move,
                turn=self._turns[move],
                seat=view.seat,
                about=about,
                slot=slot.name,
                estimate=estimate,
                unreadable=belief.unreadable,
                truth=truth,
                right=right,
                is_truth=is_truth,
                correct=correct,
                seen=seen,
                false_belief=false_belief,
            )

    def _really_believed(self, seat: int, slot: Slot, move: int) -> tuple[str | None, ...]:
        """The one value that `seat` held after `move` moves, or nothing if the record cannot tell.

        A seat's beliefs are recorded only when it is to move. Its last or its next ones will do if
        it has learned nothing of this slot in between, or if the two agree.
        """
        times, values = self._times[seat], []
        after = bisect_right(times, move)
        for time in times[max(after - 1, 0) : after + 1]:
            if (estimate := self._real[seat][time].slots.get(slot.name)) is None:
                continue
            between = range(min(time, move), max(time, move))
            if not any(self._informs(place, seat, slot, max(time, move)) for place in between):
                return (estimate.value,)
            values.append(estimate.value)
        return (values[0],) if len(values) == 2 and same(*values) else ()

    def _informs(self, place: int, seat: int, slot: Slot, end: int) -> bool:
        """Whether a move can have changed what `seat` believed of `slot` after `end` moves."""
        if all(played.pending for played in self._history[place:end]):
            return False
        entry, opening = self._history[place].seen_by(seat), self._openings[seat]
        if entry.utterance and entry.seat != seat:
            return True
        if opening.changing and any(row[0] == slot.name for row in opening.table.rows):
            return any(row[0] == slot.name for row in entry.rows)
        return bool(entry.feedback or entry.rows or (entry.action and entry.seat != seat))

    def _false_belief_cases(
        self, view: View, about: int, answers: Sequence[Mapping[str, str]]
    ) -> dict[str, tuple[str, bool]]:
        """By slot, the value that perception settles for `about`, and whether it is out of date."""
        own, theirs = last_sightings(view, view.seat), last_sightings(view, about)
        cases = {}
        for slot in view.slots:
            if (seen := theirs.get(slot.name)) is None:
                continue
            since = view.history[max(seen.move, 0) :]
            if any(_in_doubt(played, slot, view.slots) for played in since):
                continue
            if about == view.seat:
                if truths := [answer[slot.name] for answer in answers if slot.name in answer]:
                    cases[slot.name] = seen.value, not any(same(seen.value, t) for t in truths)
                continue
            opening = self._openings[about].table.rows
            if seen.move >= 0 or any(value_in(slot, row) == seen.value for row in opening):
                cases[slot.name] = seen.value, seen.value != own[slot.name].value
        return cases


def _in_doubt(played: Played, slot: Slot, slots: Sequence[Slot]) -> bool:
    """Whether a move spoke of the slot, perhaps as "it", or showed its last value to be gone."""
    if any(row[0] == slot.name and value_in(slot, row) is None for row in played.rows):
        return True
    words = _stems(played.utterance)
    if named := [one.name for one in slots if _stems(one.name) & words]:
        return slot.name in named
    return any(_stems(value) & words for value in slot.values)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.casefold())}
