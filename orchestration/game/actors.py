"""The AutoGen actor for a seat, and the wrapper that keeps its messages out of AutoGen's log."""

import asyncio
from typing import Generic, TypeVar

from autogen_core import BaseAgent, MessageContext

from minddial.agents.player import Player
from minddial.agents.turn import Turn
from minddial.environments import Move

from .blocking import cancel_on_ctrl_c, ctrl_c_was_pressed

T = TypeVar("T")


class Opaque(Generic[T]):
    """AutoGen logs every message, so we wrap each one in an object that it cannot print."""

    __slots__ = ("content",)

    def __init__(self, content: T) -> None:
        self.content = content


class SeatActor(BaseAgent):
    """Hands turns to one player.

    It answers with the move, with whatever the player raised, or with None once it is interrupted.
    """

    def __init__(self, player: Player) -> None:
        super().__init__(f"The seat of {player.name}")
        self._player = player
        self._working: asyncio.Task[Move | BaseException] | None = None
        self._interrupted = asyncio.Event()

    async def on_message_impl(
        self, message: Opaque[Turn], ctx: MessageContext
    ) -> Opaque[Move | BaseException | None]:
        if self._interrupted.is_set():
            return Opaque(None)
        # The player has a task of its own, so that whatever it cancels, the referee gets an answer.
        working = self._working = cancel_on_ctrl_c(asyncio.create_task(self._move(message.content)))
        await asyncio.wait([working])
        answer = asyncio.CancelledError() if working.cancelled() else working.result()
        if ctrl_c_was_pressed():
            await self._interrupted.wait()
            return Opaque(None)
        stopped = self._interrupted.is_set() and not isinstance(answer, Move)
        return Opaque(None if stopped else answer)

    def interrupt(self) -> None:
        """Stops from the inside. Cancelling `send_message` would leave the runtime hanging."""
        self._interrupted.set()
        if self._working:
            self._working.cancel()

    async def _move(self, turn: Turn) -> Move | BaseException:
        try:
            return await self._player.move(turn)
        except BaseException as problem:
            return problem
