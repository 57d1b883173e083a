"""Every seat's latest beliefs, side by side. Only the referee and its observers have this view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from minddial.environments import Belief, Beliefs, Estimate, Played, Quote, Slot, View
from minddial.environments.history import perceived_moves
from minddial.environments.sightings import last_sightings
from minddial.environments.slots import fold

from .events import Believed, Event, Match, Moved, Started, Truth

Key = tuple[int, int]
"""Names a belief: who holds it, and whom it is about. A first-order belief is about its holder."""

IMPOSED = Quote(-1, "")
"""The cause of an estimate that a fork has set, which no words explain."""


@dataclass(frozen=True, slots=True)
class Change:
    key: Key
    slot: str
    before: str | None
    after: str | None
    because: tuple[Quote, ...] = ()
    """The mind's quotes from moves that it has perceived since it last held `before`. If it has
    none, this is the last utterance that it heard in that time, without words. Each `move` is a
    place in the referee's history."""
    cause: Literal["words", "imposed", "lapsed", "seen", "opening"] = "words"
    """Or else: a fork set the new value, or had set the old one; or, in a changing world, the seat
    has just seen the value, or had it in its opening table."""


class CurrentBeliefs:
    def __init__(self, views: Sequence[View]) -> None:
        self.views = tuple(views)
        self.history: list[Played] = []
        self.truth_before: Truth = ()
        """The truth before the last move."""
        self.truth: Truth = ()
        self.beliefs: dict[Key, Belief] = {}
        self.changes: list[Change] = []
        """What the latest beliefs changed."""
        self.causes: dict[tuple[Key, str], Change] = {}
        """The last change of each slot of each belief."""
        self._last: dict[tuple[Key, str], tuple[int, bool]] = {}
        """For each slot, how many moves its last estimate knew of, and whether a fork set it."""

    def __call__(self, event: Event) -> None:
        if isinstance(event, Believed):
            self.believe(event.seat, event.beliefs)
        elif isinstance(event, Moved):
            self.history.append(event.played)
            self.truth_before, self.truth = self.truth, event.truth or self.truth
        elif isinstance(event, Started):
            self.truth_before = self.truth = event.truth

    def view(self, seat: int) -> View:
        """The seat's view now, but for which actions are legal."""
        return self.views[seat].after(self.history)

    def believe(self, seat: int, beliefs: Beliefs) -> None:
        self.changes = []
        places = [place for place, _ in perceived_moves(self.history, seat)]
        for about, belief in by_subject(seat, beliefs).items():
            self.beliefs[seat, about] = belief
            for slot, estimate in belief.slots.items():
                last = self.causes.get(((seat, about), slot))
                before = last.after if last else None
                since, was_imposed = self._last.get(((seat, about), slot), (0, False))
                imposed = IMPOSED in estimate.because
                self._last[(seat, about), slot] = len(places), imposed
                if estimate.value != before:
                    change = Change((seat, about), slot, before, estimate.value)
                    if imposed or was_imposed:
                        change = replace(change, cause="imposed" if imposed else "lapsed")
                    else:
                        change = self._explained(change, estimate, places, since)
                    self.changes.append(change)
                    self.causes[change.key, slot] = change

    def outdated(self) -> dict[tuple[Key, str], str]:
        """Where a seat has seen otherwise since it last thought, the value that it saw."""
        return {
            (key, slot): seen.value
            for key, belief in self.beliefs.items()
            if self.views[key[0]].changing
            for slot, seen in last_sightings(self.view(key[0]), key[1]).items()
            if slot in belief.slots and seen.move >= self._last[key, slot][0]
            if not same(seen.value, belief.slots[slot].value)
        }

    def matches(self) -> tuple[Match, ...]:
        """For each second-order belief that can be checked, whether it is right."""
        found = []
        for seat, about in self.beliefs:
            if seat != about:
                pairs = self.paired((seat, about), (about, about))
                if slots := {name: same(guess, truth) for name, guess, truth in pairs}:
                    found.append(Match(seat, about, slots, all(slots.values())))
        return tuple(found)

    def paired(self, one: Key, other: Key) -> Iterator[tuple[str, str | None, str | None]]:
        """The slots that two beliefs share, with both values as the first one's holder writes."""
        if one not in self.beliefs or other not in self.beliefs:
            return
        ours, theirs = self.beliefs[one].slots, self.beliefs[other].slots
        for slot in self.views[one[0]].slots:
            if slot.name in ours and slot.name in theirs:
                value = theirs[slot.name].value
                yield slot.name, ours[slot.name].value, as_seen(slot, value, other[0], one[0])

    def _explained(
        self, change: Change, estimate: Estimate, places: Sequence[int], since: int
    ) -> Change:
        """The change with its cause. The seat's moves before `since` were known already.

        A mind numbers the moves that its seat perceived, and `places` are those in `history`.
        """
        seat, about = change.key
        new = {n: self.history[places[n]].seen_by(seat) for n in range(since, len(places))}
        quotes = [
            quote
            for quote in estimate.because
            if quote.move in new and _stands_in(quote.words, new[quote.move].utterance)
        ]
        if self.views[seat].changing:
            seen = last_sightings(self.view(seat), about).get(change.slot)
            if seen and seen.value == change.after:
                if seen.move >= max((quote.move for quote in quotes), default=since):
                    return replace(change, cause="seen")
                if seen.move < 0 and change.before is None and not quotes:
                    return replace(change, cause="opening")
        heard = [Quote(n, "") for n, p in new.items() if p.utterance and p.seat != seat]
        because = (Quote(places[quote.move], quote.words) for quote in quotes or heard[-1:])
        return replace(change, because=tuple(because))


def _stands_in(words: str, utterance: str) -> bool:
    return bool(utterance) and words.lower() in utterance.lower()


def by_subject(seat: int, beliefs: Beliefs) -> dict[int, Belief]:
    """A seat's beliefs of both orders, by the seat that each is about."""
    return ({seat: beliefs.first} if beliefs.first else {}) | dict(beliefs.second)


def as_seen(slot: Slot, value: str | None, writer: int, reader: int) -> str | None:
    """A value that one seat wrote, as another would write it."""
    return value if value is None or writer == reader else slot.mirror(value)


@lru_cache(maxsize=1024)  # Each move compares the same few values many times over.
def same(one: str | None, other: str | None) -> bool:
    return one == other or (one is not None and other is not None and fold(one) == fold(other))
