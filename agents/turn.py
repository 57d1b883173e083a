"""What a mind and a speaker are, and all that they are given for one turn."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Literal, Protocol

from minddial.environments import Beliefs, IllegalMove, Level, Move, View

from .models.protocol import Message, ModelSpec, Reply, Request

Fault = Literal["unreadable", "empty", "refusal", "cut_off", "context_overflow"]


class Unusable(IllegalMove):
    """A reply from which no move can be made. `fault` is the recorded reason if tries run out."""

    def __init__(self, fault: Fault, explanation: str) -> None:
        super().__init__(explanation)
        self.fault = fault


class Left(Exception):
    """The person in a seat has gone. The game is kept as far as it went, and never scored."""


@dataclass(frozen=True, slots=True)
class Question:
    """One call to a model. The fields from `max_tokens` to `raw` are those of `Request`."""

    name: str
    """The kind of question, like `first_belief`."""
    prompt: str | tuple[Message, ...]
    """A chat that ends with the user's message, or the text of a single user message."""
    max_tokens: int = 128
    pattern: str | None = None
    schema: Mapping[str, object] | None = None
    raw: bool = False
    spoken: bool = False
    """The answer is an utterance, which a screen may show as it arrives."""

    @property
    def messages(self) -> tuple[Message, ...]:
        """The prompt as it is sent."""
        return (Message("user", self.prompt),) if isinstance(self.prompt, str) else self.prompt

    def request(self, key: str) -> Request:
        """The call for this question. `key` tells it from other calls with the same prompt."""
        return Request(self.messages, key, self.max_tokens, self.pattern, self.schema, self.raw)

    @property
    def text(self) -> str:
        """The prompt as it is recorded. In a chat, each message has its role as a heading."""
        if len(self.messages) == 1:
            return self.messages[0].content
        return "\n\n".join(f"[{message.role}]\n{message.content}" for message in self.messages)


class Channel(Protocol):
    """A seat's line to the outside. It only goes out: nothing of the game can be read from it."""

    async def ask(self, model: ModelSpec, question: Question) -> Reply:
        """Call a model, and record the call."""
        ...

    def answered(self, by: str, prompt: str, reply: Reply) -> None:
        """Record an exchange with an agent that calls its own model."""

    def believed(self, beliefs: Beliefs) -> None:
        """Record the seat's beliefs."""

    def count(self, name: str) -> None:
        """Record that something worth counting happened, like a fallback."""


@dataclass(frozen=True)
class Turn:
    """One try at one move."""

    view: View
    channel: Channel
    objection: str = ""
    """Why the last try at this move was refused, if there was one."""
    repeat: int = 0
    """Which playing of this set-up it is. It is the same for every scenario."""

    @cached_property
    def rng(self) -> Random:
        """Chance that comes from the view alone: the run's seed would give the scenario away."""
        view = self.view
        return Random(repr((view.table, view.seat, len(view.history), self.objection, self.repeat)))


class Mind(Protocol):
    """Step one of a turn. Each seat of each game has its own."""

    async def believe(self, turn: Turn, level: Level) -> Beliefs:
        """The beliefs that `level` asks for."""
        ...


class Speaker(Protocol):
    """Step two of a turn. Each seat of each game has its own."""

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        """The next move. Raising `IllegalMove` costs a try, as an illegal move does."""
        ...
