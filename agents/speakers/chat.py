"""`py:` seats: any AgentChat agent, which talks in text and acts with slash commands."""

from autogen_agentchat.base import ChatAgent
from autogen_agentchat.messages import TextMessage
from autogen_core import CancellationToken

from minddial.environments import Beliefs, Move

from ..models.protocol import Reply
from ..parsing.commands import command_help, numbered, read_move
from ..parsing.replies import answer_in, utterance_in
from ..prompting import transcript
from ..prompting.prompts import Prompts
from ..turn import Turn


class ChatSpeaker:
    def __init__(self, agent: ChatAgent, prompts: Prompts) -> None:
        self._agent = agent
        self._prompts = prompts
        self._told: int | None = None

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        view = turn.view
        prompt = self._prompts.render(
            "chat",
            turn,
            beliefs,
            opening=self._told is None,
            news=transcript.lines(view, self._told or 0),
            commands=command_help(view),
            numbered=any(map(numbered, view.actions)),
        )
        self._told = len(view.history)
        message = TextMessage(source="referee", content=prompt)
        answer = (await self._agent.on_messages([message], CancellationToken())).chat_message
        usage = answer.models_usage
        reply = Reply(
            answer.to_text(),
            input_tokens=usage.prompt_tokens if usage else None,
            output_tokens=usage.completion_tokens if usage else None,
        )
        turn.channel.answered(f"py:{self._agent.name}", prompt, reply)
        move = read_move(view, answer_in(reply))
        words = move.utterance and utterance_in(move.utterance, view.name, view.names)
        return Move(words, move.action)
