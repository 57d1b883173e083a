"""What the reader makes of an utterance, and what it reads one against."""

from dataclasses import dataclass

from .cues import Stance


@dataclass(frozen=True, slots=True)
class TimeRemark:
    """What an utterance says about one time."""

    time: str
    stance: Stance
    words: str
    exact: bool = True
    """The time was singled out, and not swept in with its day or with "the rest"."""
    confidence: float = 1.0
    to: tuple[int, ...] = ()
    """The seats that a question is put to by name."""


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    """A question that names no time, such as "when are you free?"."""

    wants: Stance
    """`BEST` for the listener's good times, `BUSY` for its busy ones, `CHOOSES` for its pick."""
    words: str
    to: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class MeetingReading:
    """All that was understood of an utterance."""

    remarks: tuple[TimeRemark, ...] = ()
    questions: tuple[OpenQuestion, ...] = ()


@dataclass(frozen=True, slots=True)
class MeetingContext:
    """What an utterance is read against."""

    seat: int
    names: tuple[str, ...]
    topic: tuple[TimeRemark, ...] = ()
    """The last proposal, question or ratings, which a short answer is about."""
    own: tuple[str, ...] = ()
    """The times that the speaker named last."""
    wanted: Stance | None = None
    """What the speaker has been asked for in an open question."""
    raised: tuple[tuple[int, tuple[str, ...]], ...] = ()
    """Each recent move's seat and the times that it put forward, the latest move first."""

    @property
    def times(self) -> tuple[str, ...]:
        """The times of the topic."""
        return tuple(dict.fromkeys(remark.time for remark in self.topic))

    @property
    def aired(self) -> tuple[str, ...]:
        """All the times that were put forward lately."""
        return tuple(dict.fromkeys(time for _, times in self.raised for time in times))

    @property
    def proposed(self) -> bool:
        """Whether the topic is a proposal."""
        return any(remark.stance is Stance.CHOOSES for remark in self.topic)
