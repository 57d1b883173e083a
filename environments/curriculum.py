"""What a task can teach a text encoder to read, so that the encoder can feed its inference."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, Protocol, TypeVar

from .beliefs import Tracker
from .corpus import Dialogue

ScenarioT = TypeVar("ScenarioT")


class Passage(NamedTuple):
    """Text for an encoder, which gives it a score for each subject and label."""

    text: str
    spans: tuple[tuple[tuple[int, int], ...], ...]
    """For each subject, where the words that name it start and end in `text`."""


Scorer = Callable[[Passage], Sequence[Sequence[float]]]
"""A trained encoder: the scores of a passage, by subject and then by label."""


class Clue(NamedTuple):
    """One score of a lesson's passages, by its three indices, and what it is multiplied by."""

    passage: int
    subject: int
    label: int
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Quiz:
    """A choice. An option's log-odds are the sum of its clues and of its `priors` entry."""

    options: Sequence[Sequence[Clue]]
    answer: int
    weight: float = 1.0
    priors: Sequence[float] = ()


@dataclass(frozen=True, slots=True)
class Lesson:
    """What one dialogue teaches."""

    passages: Sequence[Passage]
    quizzes: Sequence[Quiz]


class Curriculum(Protocol[ScenarioT]):
    """A task's side of the `encoder:` mind."""

    subjects: tuple[str, ...]
    labels: tuple[str, ...]

    def lesson(self, dialogue: Dialogue[ScenarioT], rng: Random | None) -> Lesson:
        """The lesson in a dialogue. With `rng` it may be varied, afresh for each epoch."""
        ...

    def tracker(self, scorer: Scorer) -> Tracker:
        """The task's inference, reading with a trained encoder."""
        ...
