"""Every seat's latest beliefs, side by side. Only the referee and its observers have this view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from minddial.environments import Belief, Beliefs, Estimate, Played, Quote, Slot, View
from minddial.environments.slots import fold

from .events import Believed, Event, Match, Moved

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
    because: tuple[Quote, ...]
    """The mind's quotes from moves made since it last held `before`. If it has none, this is the
    last utterance that its seat heard in that time, without words."""
    by_fork: Literal["", "set", "lapsed"] = ""
    """A fork set the new value, or had set the old one. No words are then the cause."""


class CurrentBeliefs:
    def __init__(self, views: Sequence[View]) -> None:
        self.views = tuple(views)
        self.history: list[Played] = []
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

    def believe(self, seat: int, beliefs: Beliefs) -> None:
        held = {seat: beliefs.first} if beliefs.first else {}
        self.changes = []
        for about, belief in (held | dict(beliefs.second)).items():
            self.beliefs[seat, about] = belief
            for slot, estimate in belief.slots.items():
                last = self.causes.get(((seat, about), slot))
                before = last.after if last else None
                since, was_imposed = self._last.get(((seat, about), slot), (0, False))
                imposed = IMPOSED in estimate.because
                self._last[(seat, about), slot] = len(self.history), imposed
                if estimate.value != before:
                    change = Change((seat, about), slot, before, estimate.value, ())
                    if imposed or was_imposed:
                        change = replace(change, by_fork="set" if imposed else "lapsed")
                    else:
                        change = replace(change, because=self._quotes(seat, estimate, since))
                    self.changes.append(change)
                    self.causes[change.key, slot] = change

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

    def _quotes(self, seat: int, estimate: Estimate, since: int) -> tuple[Quote, ...]:
        """Words from before move `since` were known already, so they caused no change now."""
        new = dict(enumerate(self.history[since:], since))
        if quotes := tuple(
            quote
            for quote in estimate.because
            if quote.move in new and quote.words.lower() in new[quote.move].utterance.lower()
        ):
            return quotes
        heard = [move for move, played in new.items() if played.utterance and played.seat != seat]
        return tuple(Quote(move, "") for move in heard[-1:])


def as_seen(slot: Slot, value: str | None, writer: int, reader: int) -> str | None:
    """A value that one seat wrote, as another would write it."""
    return value if value is None or writer == reader else slot.mirror(value)


@lru_cache(maxsize=1024)  # Each move compares the same few values many times over.
def same(one: str | None, other: str | None) -> bool:
    return one == other or (one is not None and other is not None and fold(one) == fold(other))
