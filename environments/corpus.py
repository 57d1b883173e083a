"""Recorded dialogues, and where the official files are."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from .history import Played

ScenarioT = TypeVar("ScenarioT")


@dataclass(frozen=True, slots=True)
class Mention:
    """A label: an utterance mentions a value, or denies it."""

    slot: str
    value: str
    denied: bool = False


@dataclass(frozen=True)
class Dialogue(Generic[ScenarioT]):
    """A game from a corpus. Its moves need not follow the referee's order or limits."""

    id: str | int
    """The corpus's own id."""
    scenario: ScenarioT
    history: tuple[Played, ...]
    mentions: Mapping[int, tuple[Mention, ...]] | None = None
    """Labels by turn (1 is the first utterance), if the dialogue has any."""


@dataclass(frozen=True, slots=True)
class Download:
    """An official file, for `minddial data fetch`."""

    name: str
    url: str
    sha256: str | None
    """None if it is not known. The file is then kept if the task can read it, with a warning."""
    member: str = ""
    """If the download is a zip archive, the file in it that is wanted. It is unpacked beside it."""
