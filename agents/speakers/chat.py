"""`py:` seats: any AgentChat agent, which talks in text and acts with slash commands."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any, Literal

from autogen_agentchat.base import ChatAgent
from autogen_agentchat.messages import TextMessage
from autogen_core import CancellationToken
from autogen_core.models import ChatCompletionClient, CreateResult

from minddial.environments import Beliefs, Move, View

from ..models.protocol import Reply
from ..parsing.commands import command_help, numbered, read_move
from ..parsing.replies import answer_in, utterance_in
from ..prompting import transcript
from ..prompting.prompts import Prompts
from ..turn import Turn

_FINISHES: dict[str, Literal["length", "refusal"]] = {
    "length": "length",
    "content_filter": "refusal",
}


class ChatSpeaker:
    """Sends the agent what is new since its last move, and reads its reply as a typed message."""

    def __init__(self, agent: ChatAgent, prompts: Prompts) -> None:
        self._agent = agent
        self._prompts = prompts
        self._told: View | None = None

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        prompt = chat_prompt(self._prompts, turn, beliefs, self._told)
        self._told = turn.view
        reply = await _reply_of(self._agent, prompt)
        turn.channel.answered(f"py:{self._agent.name}", prompt, reply)
        return chat_move(turn.view, reply)


def chat_prompt(
    prompts: Prompts, turn: Turn, beliefs: Beliefs, told: View | None, waiting: str = ""
) -> str:
    """What is new since the view `told`, or the whole game so far if that is None.

    It ends by asking for a move, or else with `waiting`, which says why none is wanted.
    """
    view = turn.view
    messages = prompts.messages(
        "chat",
        turn,
        beliefs,
        opening=told is None,
        told=told or view,
        news=transcript.lines(view, len(told.history) if told else 0),
        commands=command_help(view),
        numbered=any(map(numbered, view.actions)),
        waiting=waiting,
    )
    return "\n\n".join(message.content for message in messages)


def chat_move(view: View, reply: Reply) -> Move:
    """The move in a reply of words and a command. Raises `IllegalMove` if there is none."""
    move = read_move(view, answer_in(reply))
    words = move.utterance and utterance_in(move.utterance, view.name, view.names)
    return replace(move, utterance=words)


async def _reply_of(agent: Any, prompt: str) -> Reply:
    client = getattr(agent, "_model_client", None)
    watched = _WatchedClient(client) if isinstance(client, ChatCompletionClient) else None
    message = TextMessage(source="referee", content=prompt)
    try:
        if watched:
            agent._model_client = watched
        answer = (await agent.on_messages([message], CancellationToken())).chat_message
    finally:
        if watched:
            agent._model_client = client
    usage, result = answer.models_usage, watched.last if watched else None
    return Reply(
        answer.to_text(),
        _FINISHES.get(result.finish_reason, "stop") if result else "stop",
        (result.thought or "") if result else "",
        usage.prompt_tokens if usage else None,
        usage.completion_tokens if usage else None,
    )


class _WatchedClient:
    """Keeps a model client's last result, because AgentChat does not pass on why a reply ended."""

    def __init__(self, client: ChatCompletionClient) -> None:
        self._client = client
        self.last: CreateResult | None = None

    def __getattr__(self, name: str) -> object:
        return getattr(self._client, name)

    async def create(self, *args: Any, **kwargs: Any) -> CreateResult:
        self.last = await self._client.create(*args, **kwargs)
        return self.last

    async def create_stream(self, *args: Any, **kwargs: Any) -> AsyncIterator[str | CreateResult]:
        async for piece in self._client.create_stream(*args, **kwargs):
            if isinstance(piece, CreateResult):
                self.last = piece
            yield piece
