"""The seat actor, its runtime, and the sealed envelopes in which actors' messages travel."""

import asyncio
from contextlib import nullcontext
from typing import Any, Generic, TypeVar

from autogen_core import BaseAgent, MessageContext, SingleThreadedAgentRuntime

from minddial.agents.player import Player
from minddial.agents.turn import Left, Turn
from minddial.environments import Move

T = TypeVar("T")


class Sealed(Generic[T]):
    """The runtime logs whole payloads at INFO level. It cannot see into this."""

    __slots__ = ("content",)

    def __init__(self, content: T) -> None:
        self.content = content


class Runtime(SingleThreadedAgentRuntime):
    """AutoGen's runtime without its tracing, which is slow and has only sealed payloads to show.

    The names that it replaces are private, and are those of the pinned release.
    """

    def __init__(self) -> None:
        super().__init__()
        self._tracer_helper = _NoTracing()  # type: ignore[assignment]

    async def _create_otel_attributes(self, *args: object, **options: object) -> dict[str, str]:
        return {}

    def _try_serialize(self, message: object) -> str:
        return "sealed"


class _NoTracing:
    def trace_block(self, *args: object, **options: object) -> nullcontext[None]:
        return nullcontext()


class SeatActor(BaseAgent):
    """Hands turns to one player. It answers with the move, or with what went wrong."""

    def __init__(self, player: Player) -> None:
        super().__init__(f"The seat of {player.name}")
        self._player = player
        self._working: asyncio.Task[Any] | None = None
        self._interrupted = False

    async def on_message_impl(
        self, message: Sealed[Turn], ctx: MessageContext
    ) -> Sealed[Move | Exception]:
        if self._interrupted:
            return Sealed(Left())
        self._working = asyncio.current_task()
        try:
            return Sealed(await self._player.move(message.content))
        except (asyncio.CancelledError, KeyboardInterrupt):
            return Sealed(Left())
        except SystemExit as stop:
            return Sealed(RuntimeError(f"The player called exit({stop.code!r})."))
        except Exception as problem:
            return Sealed(problem)
        finally:
            self._working = None

    def interrupt(self) -> None:
        """Stops from the inside: cancelling `send_message` would leave the runtime hanging."""
        self._interrupted = True
        if self._working:
            self._working.cancel()
