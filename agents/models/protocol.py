"""What a player may ask of a language model, whatever runs it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from minddial.environments import MindDialError

Backend = Literal["openai", "hf", "autogen"]
Finish = Literal["stop", "length", "refusal", "overflow"]


class ModelError(MindDialError):
    """A call failed, and nothing shows that the model was at fault. The game is never scored."""


class StopRun(ModelError):
    """No further call can succeed: a bad key, a wrong setting, spent quota or a spent budget."""


class BudgetSpent(StopRun):
    """The budget that the user set is spent. The games that this breaks off are not errors."""


@dataclass(frozen=True, slots=True)
class ModelSpec:
    """A model and its settings, which docs/models.md describes.

    `base_url` and `headers` may hold secrets, so store only what `stored_settings` returns.
    Settings that take JSON hold it as text, which keeps a spec hashable.
    """

    backend: Backend
    name: str
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    timeout: float | None = None
    retries: int | None = None
    device: str | None = None
    dtype: str | None = None
    reasoning_effort: str | None = None
    seed: int | None = None
    stream: bool | None = None
    stop: str | None = None
    headers: str | None = field(default=None, repr=False)
    extra_body: str | None = None
    requests_per_minute: float | None = None
    system_role: bool | None = None
    revision: str | None = None
    thinking: bool | None = None
    device_map: str | None = None
    quantization_config: str | None = None
    client: str | None = None
    """For an AutoGen client: the file, factory or registered name that gives it."""
    client_digest: str | None = None
    """For an AutoGen client: a hash of its configuration, without secrets."""


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Request:
    """One call. Each back end puts the messages into an order of roles that its model takes."""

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
    """A model's answer as it came. `text` may still hold reasoning and control markers."""

    text: str
    finish: Finish = "stop"
    reasoning: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached: bool = False
    """The reply came from our response cache."""
    cached_input_tokens: int = 0
    """How many of the input tokens the server read from its own cache, often at a lower price."""
    served_model: str = ""
    """The model that the server says answered, if that is not the name that we asked for."""
    fingerprint: str = ""
    """A server's `system_fingerprint`, or the commit of a model from the Hugging Face Hub."""
    dropped: tuple[str, ...] = ()
    """What the call went without because the model does not take it: schema, system_role."""
    detail: str = ""
    """The server's own words for an overflow or a filtered prompt."""


class Listener(Protocol):
    """Is told how a call is going."""

    @property
    def streams(self) -> bool:
        """Whether anybody wants `partial`."""
        ...

    def partial(self, text: str) -> None:
        """Takes the whole answer so far, which starts afresh after a retry."""

    def waiting(self, notice: str) -> None:
        """Takes the reason for a pause, such as a retry or a model that is loading."""


class Model(Protocol):
    async def complete(self, request: Request, listener: Listener) -> Reply:
        """Returns the model's reply, or raises `ModelError` if none can be had."""
        ...

    async def close(self) -> None:
        """Releases connections and threads."""


class Models(Protocol):
    """Where a game gets its models: a pool, or a worker that passes calls on to a pool."""

    def model(self, spec: ModelSpec) -> Model: ...
