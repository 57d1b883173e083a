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


class Feature(NamedTuple):
    """Points to one of the encoder's scores for an example, and gives the weight it counts with."""

    passage: int
    subject: int
    label: int
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class MultipleChoice:
    """A question with one right option. An option's log-odds are its features plus its prior."""

    options: Sequence[Sequence[Feature]]
    answer: int
    weight: float = 1.0
    priors: Sequence[float] = ()


@dataclass(frozen=True, slots=True)
class EncoderExample:
    """The passages of one dialogue, and the choices that the encoder should get right."""

    passages: Sequence[Passage]
    choices: Sequence[MultipleChoice]


class Curriculum(Protocol[ScenarioT]):
    """A task's side of the `encoder:` mind."""

    subjects: tuple[str, ...]
    labels: tuple[str, ...]

    def example(self, dialogue: Dialogue[ScenarioT], rng: Random | None) -> EncoderExample:
        """Makes a training example of a dialogue. With `rng` it may vary from epoch to epoch."""
        ...

    def tracker(self, scorer: Scorer) -> Tracker:
        """The task's inference, reading with a trained encoder."""
        ...
