"""What a player may ask of a language model, whatever runs it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from minddial.environments import MindDialError


class ModelError(MindDialError):
    """The plumbing failed, after every retry. The game is an error, and is never scored."""


class StopRun(ModelError):
    """No further call can succeed: a bad key, an unknown model, spent quota or a spent budget."""


class BudgetSpent(StopRun):
    """The stop that the user asked for. The games that it breaks off are no errors."""


@dataclass(frozen=True, slots=True)
class ModelSpec:
    """A model and its sampling settings. It never holds a key, so it is safe to store."""

    backend: Literal["openai", "hf"]
    name: str
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    """The name of the variable that holds the key, if not OPENAI_API_KEY."""
    timeout: float | None = None
    retries: int | None = None
    device: str | None = None
    dtype: str | None = None


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Request:
    """One call. Messages alternate, from the user's to the user's."""

    messages: tuple[Message, ...]
    key: str
    """Names the game, seat, move, question and attempt. It keys the cache and seeds local
    sampling, and is never sent to a model."""
    max_tokens: int = 128
    """Room for a plain answer, for local models. A server gets only the spec's own limit,
    because a reasoning model needs far more."""
    pattern: str | None = None
    """A regular expression that local models' whole answers are held to."""
    schema: Mapping[str, object] | None = None
    """A strict JSON schema for the answer. A server may ignore it, so always validate."""
    raw: bool = False
    """The one message is the whole input, with no chat template: for fine-tuned local models."""


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's answer as it came. `text` may still hold think tags."""

    text: str
    finish: Literal["stop", "length", "refusal", "overflow"] = "stop"
    reasoning: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached: bool = False


class Listener(Protocol):
    """Hears how a call is going."""

    @property
    def streams(self) -> bool:
        """Whether anybody wants `partial`."""
        ...

    def partial(self, text: str) -> None:
        """The whole answer so far. It starts afresh after a retry."""

    def waiting(self, notice: str) -> None:
        """Why there is a pause, such as a retry or a model that is loading."""


class Model(Protocol):
    async def complete(self, request: Request, listener: Listener) -> Reply:
        """The reply. Raises `ModelError` if the plumbing fails."""
        ...

    async def close(self) -> None:
        """Release connections and threads."""


class Models(Protocol):
    """Where a game gets its models: a pool, or a worker's line to the driver's pool."""

    def model(self, spec: ModelSpec) -> Model: ...
