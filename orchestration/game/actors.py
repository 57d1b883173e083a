"""The AutoGen actor for a seat, and the wrapper that keeps its messages out of AutoGen's log."""

import asyncio
from typing import Any, Generic, TypeVar

from autogen_core import BaseAgent, MessageContext

from minddial.agents.player import Player
from minddial.agents.turn import Left, Turn
from minddial.environments import Move

T = TypeVar("T")


class Opaque(Generic[T]):
    """AutoGen logs every message, so we wrap each one in an object that it cannot print."""

    __slots__ = ("content",)

    def __init__(self, content: T) -> None:
        self.content = content


class SeatActor(BaseAgent):
    """Hands turns to one player. It answers with the move, or with what went wrong."""

    def __init__(self, player: Player) -> None:
        super().__init__(f"The seat of {player.name}")
        self._player = player
        self._working: asyncio.Task[Any] | None = None
        self._interrupted = False

    async def on_message_impl(
        self, message: Opaque[Turn], ctx: MessageContext
    ) -> Opaque[Move | Exception]:
        if self._interrupted:
            return Opaque(Left())
        self._working = asyncio.current_task()
        try:
            return Opaque(await self._player.move(message.content))
        except (asyncio.CancelledError, KeyboardInterrupt):
            return Opaque(Left())
        except SystemExit as stop:
            return Opaque(RuntimeError(f"The player called exit({stop.code!r})."))
        except Exception as problem:
            return Opaque(problem)
        finally:
            self._working = None

    def interrupt(self) -> None:
        """Stops from the inside: cancelling `send_message` would leave the runtime hanging."""
        self._interrupted = True
        if self._working:
            self._working.cancel()
