"""The human proxy. Where the person is, at a terminal or in a browser, is not its concern."""

from typing import Protocol

from autogen_agentchat.agents import UserProxyAgent
from autogen_core import CancellationToken

from minddial.environments import Beliefs, IllegalMove, Move, View

from ..parsing.commands import command_help, read_move
from ..turn import Left, Turn

_OWN_COMMANDS = {"help": "show the rules and the commands", "quit": "leave the game"}


class Person(Protocol):
    async def ask(self, view: View, beliefs: Beliefs, notice: str) -> str | Move | None:
        """Show the seat's view, its own mind's beliefs and a notice, and wait for an answer.

        That is a typed line, a move made with controls, or None if the person has gone.
        """
        ...


def help_text(view: View) -> str:
    entries = [*command_help(view), *((f"/{name}", text) for name, text in _OWN_COMMANDS.items())]
    return "\n".join(
        [
            view.rules,
            "Type anything to say it. To act, type a command, alone or after your words:",
            *(f"  {usage}: {detail}" for usage, detail in entries),
        ]
    )


class HumanSpeaker:
    """`human`. A slip of the keyboard costs neither a turn nor a try."""

    def __init__(self, name: str, person: Person) -> None:
        self._name = name
        self._person = person

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        view, notice = turn.view, turn.objection
        while (line := await self._line(view, beliefs, notice)) is not None:
            if isinstance(line, Move):
                return line
            command = line.strip().lower()
            if command in ("/quit", "/exit"):
                raise Left
            if command in ("/help", "/?", "/"):
                notice = help_text(view)
            elif not command:
                notice = ""
            else:
                try:
                    return read_move(view, line, also=list(_OWN_COMMANDS))
                except IllegalMove as slip:
                    notice = str(slip)
        if view.may_speak or view.changing:
            raise Left
        return Move()  # Nothing but a last, optional move was left, so the game can be scored.

    async def _line(self, view: View, beliefs: Beliefs, notice: str) -> str | Move | None:
        answer: str | Move | None = None

        # The proxy's own input function blocks Ctrl-C, and it hides any exception from ours.
        async def read(prompt: str, token: CancellationToken | None) -> str:
            nonlocal answer
            answer = await self._person.ask(view, beliefs, notice)
            return answer.utterance if isinstance(answer, Move) else answer or ""

        proxy = UserProxyAgent(self._name, input_func=read)
        line = (await proxy.on_messages([], CancellationToken())).chat_message.to_text()
        return line if isinstance(answer, str) else answer
