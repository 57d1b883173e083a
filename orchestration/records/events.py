"""The one stream of events that every screen and store consumes, live or in a replay."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from minddial.environments import Beliefs, Move, Played, Score, View
from minddial.environments.stored import IF_SET, UNLESS_NONE

# A node-link graph. It is typed loosely because checking every node would dominate a turn's cost.
GraphData = Mapping[str, object]
Truth = tuple[tuple[Mapping[str, str], ...], ...]
"""For each seat, the equally good solutions as it would write them. A task may declare none."""


@dataclass(frozen=True, slots=True)
class Setup:
    """Which game this is, and who plays it. No player ever sees it."""

    id: str
    cell: str
    """The label of its set-up within the run."""
    task: str
    task_version: int
    seats: tuple[str, ...]
    """The spec in each seat."""
    seed: int = 0
    index: int = 0
    """Its scenario's number, which is the same in every cell."""
    repeat: int = 0
    opener: int = 0
    rotation: int = 0
    """The cell's first player sits in this seat, and the others follow."""


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Literal["finished", "error", "abandoned"]
    """Only a finished game has a score."""
    reason: str
    turns: int
    detail: str = ""
    seat: int | None = None
    """The seat that forfeited, failed or left."""
    score: Score | None = None
    solution: tuple[Mapping[str, str] | None, ...] = ()
    """The truth, as each seat would write it, where the task states it."""


@dataclass(frozen=True, slots=True)
class Match:
    """Whether `seat`'s picture of what `about` believes is what `about` last believed."""

    seat: int
    about: int
    slots: Mapping[str, bool]
    matched: bool


@dataclass(frozen=True, slots=True)
class CheckedClaim:
    """One thing that an utterance was read as saying, checked against its speaker's table."""

    kind: str
    values: Mapping[str, str] = field(default_factory=dict, metadata=IF_SET)
    words: str = ""
    true: bool | None = field(default=None, metadata=UNLESS_NONE)
    """None for what states no fact about that table, like a question."""


@dataclass(frozen=True, slots=True)
class Started:
    setup: Setup
    scenario: JsonValue
    views: tuple[View, ...]
    truth: Truth = ()


@dataclass(frozen=True, slots=True)
class Thinking:
    """A seat has the floor. Not stored."""

    seat: int


@dataclass(frozen=True, slots=True)
class Partial:
    """An utterance as far as it has arrived. Not stored."""

    seat: int
    text: str


@dataclass(frozen=True, slots=True)
class Waiting:
    """Why a seat's model is taking long. Not stored."""

    seat: int
    notice: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Called:
    """One exchange with a model: the exact prompt, and the raw reply."""

    kind: Literal["called"] = "called"
    seat: int
    question: str
    model: str
    prompt: str
    reply: str
    finish: str = "stop"
    reasoning: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_input_tokens: int = field(default=0, metadata={"exclude_if": operator.not_})
    served_model: str = field(default="", metadata={"exclude_if": operator.not_})
    """The model that the server says answered, if that is not the one that was asked for."""
    fingerprint: str = field(default="", metadata={"exclude_if": operator.not_})
    """A server's `system_fingerprint`, or the commit of a model from the Hugging Face Hub."""
    dropped: tuple[str, ...] = field(default=(), metadata={"exclude_if": operator.not_})
    """What the call went without because the model does not take it: schema, system_role."""
    detail: str = field(default="", metadata={"exclude_if": operator.not_})
    """The server's own words for an overflow or a filtered prompt."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Believed:
    kind: Literal["believed"] = "believed"
    seat: int
    beliefs: Beliefs


@dataclass(frozen=True, slots=True, kw_only=True)
class Counted:
    kind: Literal["counted"] = "counted"
    seat: int
    name: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Refused:
    """A try that was no legal move. Only its own seat is told."""

    kind: Literal["refused"] = "refused"
    seat: int
    reason: str
    explanation: str
    move: Move | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Moved:
    kind: Literal["moved"] = "moved"
    played: Played
    turn: int
    """The utterances so far, with this one."""
    matches: tuple[Match, ...] = ()
    graph: GraphData = field(default_factory=dict)
    """The belief graph as the move was made."""
    truth: Truth = field(default=(), metadata=IF_SET)
    """The truth after this move, if the move changed it."""
    claims: tuple[CheckedClaim, ...] | None = field(default=None, metadata=UNLESS_NONE)
    """What the utterance was read as saying. None if there was none, or nothing read it."""


@dataclass(frozen=True, slots=True)
class Ended:
    outcome: Outcome


Stored = Annotated[Called | Believed | Counted | Refused | Moved, Field(discriminator="kind")]
Event = Started | Thinking | Partial | Waiting | Stored | Ended
Observer = Callable[[Event], None]
