"""Typed beliefs, and the protocols of a task's own reader, tracker and strategy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random
from typing import Protocol, runtime_checkable

from .claims import Claim
from .moves import Move
from .view import View


class Level(StrEnum):
    """Which beliefs a speaker is given."""

    NONE = "none"
    FIRST = "first"
    SECOND = "second"
    BOTH = "both"

    @property
    def has_first(self) -> bool:
        return self in (Level.FIRST, Level.BOTH)

    @property
    def has_second(self) -> bool:
        return self in (Level.SECOND, Level.BOTH)


@dataclass(frozen=True, slots=True)
class Quote:
    """Words that caused a belief: `words` stand in the utterance of `view.history[move]`."""

    move: int
    words: str


@dataclass(frozen=True, slots=True)
class Estimate:
    """What is believed of one slot. A `value` of None is unknown."""

    value: str | None = None
    probabilities: Mapping[str, float] = field(default_factory=dict)
    """By value, where the mind has them. They may add up to less than 1."""
    because: tuple[Quote, ...] = ()
    """The words that last moved this estimate, where the mind can tell."""


@dataclass(frozen=True, slots=True)
class Belief:
    """One belief about the solution. Shares are the holding seat's first, in both orders."""

    slots: Mapping[str, Estimate] = field(default_factory=dict)
    unreadable: bool = False
    """The mind's answer made no sense. There are then no slots, which is not to say unknown."""

    @classmethod
    def of(cls, values: Mapping[str, str | None]) -> "Belief":
        """A belief with values alone."""
        return cls({name: Estimate(value) for name, value in values.items()})

    @property
    def values(self) -> dict[str, str | None]:
        return {name: estimate.value for name, estimate in self.slots.items()}


@dataclass(frozen=True, slots=True)
class Beliefs:
    """What a mind hands its speaker. An order that the level leaves out is absent."""

    first: Belief | None = None
    second: Mapping[int, Belief] = field(default_factory=dict)
    """What this seat thinks that each other seat believes."""
    posteriors: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Named distributions that span the slots, like `priorities`: {"food>water>firewood": 0.4}."""


class Reader(Protocol):
    """Turns words into a task's own kind of evidence."""

    def meaning(self, view: View, utterance: str) -> object:
        """What `utterance` would convey if this seat said it next. Paraphrases compare equal."""
        ...


@runtime_checkable
class ClaimReader(Protocol):
    """A reader that can also say what it read as claims, which truthfulness is measured by."""

    def claims(self, view: View, move: int) -> tuple[Claim, ...]:
        """The claims in the utterance of `view.history[move]`, given the moves before it."""
        ...


class Tracker(Protocol):
    """A task's model-free inference: the `bayes` mind.

    It is a function of the view alone and keeps nothing between calls, so that it can start at
    any point of any dialogue, recorded ones too, where seats speak in no fixed order.
    """

    def beliefs(self, view: View, level: Level) -> Beliefs:
        """The beliefs that `level` asks for, and no others."""
        ...


class Strategy(Protocol):
    """A task's model-free choice of move: the `planner` speaker.

    It keeps nothing between calls. Its beliefs may come from any mind, so they may be absent,
    unreadable, wrong or without probabilities. All chance comes from `rng`.
    """

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        """A legal move."""
        ...
