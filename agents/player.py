"""A player: an AgentChat agent that believes, through an inner agent, and then speaks."""

from collections.abc import Sequence
from dataclasses import replace

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseChatMessage, BaseTextChatMessage
from autogen_core import CancellationToken
from pydantic import Field, InstanceOf

from minddial.environments import Beliefs, Level, Move

from .minds.reading import ModelReader
from .turn import Mind, Speaker, Turn


async def believe(mind: Mind, turn: Turn, level: Level) -> Beliefs:
    """Asks a mind for its beliefs, and drops the orders that `level` leaves out.

    Every call of a mind goes through here, so an ablation holds even if a mind ignores the level.
    """
    beliefs = await mind.believe(turn, level)
    return replace(
        beliefs,
        first=beliefs.first if level.has_first else None,
        second=beliefs.second if level.has_second else {},
    )


# The payloads are left out of dumps and reprs, which AutoGen writes to its logs.
class TurnMessage(BaseTextChatMessage):
    content: str = "It is your turn."
    turn: InstanceOf[Turn] = Field(exclude=True, repr=False)


class BeliefsMessage(BaseTextChatMessage):
    content: str = "These are my beliefs."
    beliefs: InstanceOf[Beliefs] = Field(exclude=True, repr=False)


class MoveMessage(BaseTextChatMessage):
    move: InstanceOf[Move] = Field(exclude=True, repr=False)


class MindAgent(BaseChatAgent):
    """The inner agent, which tracks beliefs. It talks to its own player and to nobody else."""

    def __init__(self, name: str, mind: Mind, level: Level) -> None:
        super().__init__(name, "Estimates what its player believes, and what the others believe.")
        self._mind = mind
        self._level = level

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (BeliefsMessage,)

    async def on_messages(
        self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken
    ) -> Response:
        beliefs = await believe(self._mind, _turn_in(messages), self._level)
        return Response(chat_message=BeliefsMessage(source=self.name, beliefs=beliefs))

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        """There is nothing to forget: every turn brings the whole view."""


class Player(BaseChatAgent):
    """Sits in one seat of one game."""

    def __init__(
        self,
        name: str,
        mind: Mind | None,
        level: Level,
        speaker: Speaker,
        reader: ModelReader | None = None,
    ) -> None:
        super().__init__(name, "Plays a dialogue game, with a theory of mind.")
        thinks = mind is not None and level is not Level.NONE
        self._mind = MindAgent(f"{name}_mind", mind, level) if mind and thinks else None
        self._speaker = speaker
        self._reader = reader
        self._beliefs = Beliefs()

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (MoveMessage,)

    async def on_messages(
        self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken
    ) -> Response:
        """The two steps of a turn. A second try at a move keeps the beliefs of the first."""
        turn = _turn_in(messages)
        if self._reader:
            turn = await self._reader.read(turn)
            messages = [TurnMessage(source=messages[-1].source, turn=turn)]
        if self._mind and not turn.objection:
            answer = (await self._mind.on_messages(messages, cancellation_token)).chat_message
            assert isinstance(answer, BeliefsMessage)
            self._beliefs = answer.beliefs
            turn.channel.believed(self._beliefs)
        move = await self._speaker.speak(turn, self._beliefs)
        message = MoveMessage(source=self.name, content=move.utterance, move=move)
        return Response(chat_message=message)

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        self._beliefs = Beliefs()

    async def move(self, turn: Turn) -> Move:
        """Hand the player a turn, and take its move."""
        message = TurnMessage(source="referee", turn=turn)
        answer = (await self.on_messages([message], CancellationToken())).chat_message
        assert isinstance(answer, MoveMessage)
        return answer.move


def _turn_in(messages: Sequence[BaseChatMessage]) -> Turn:
    if not messages or not isinstance(messages[-1], TurnMessage):
        raise ValueError("A MindDial player needs a TurnMessage: seat it through a referee.")
    return messages[-1].turn
