"""What passes between the event loop and an engine's thread."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from ..protocol import ModelSpec, Reply, Request


@dataclass(eq=False)
class PendingCall:
    request: Request
    spec: ModelSpec
    partial: Callable[[str], object] | None = None
    reply: Future[Reply] = field(default_factory=Future)
    abandoned: bool = False
    """Nobody waits for the reply any longer."""

    def __post_init__(self) -> None:
        # From now on only the engine settles the future, so it cannot race with a cancellation.
        self.reply.set_running_or_notify_cancel()
