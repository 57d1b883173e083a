"""A player as an ordinary AgentChat agent, for a team with no MindDial referee."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseChatMessage, TextMessage
from autogen_core import CancellationToken
from pydantic import TypeAdapter, ValidationError

from minddial.environments import (
    Beliefs,
    IllegalMove,
    InputError,
    MindDialError,
    Move,
    Played,
    Table,
    Task,
    View,
    World,
    load_task,
)
from minddial.environments.contract import brief
from minddial.environments.task import checked_move, current_view, opening_view

from .models.pool import ModelPool
from .models.protocol import ModelSpec, Reply
from .objects import AnySeat, PlayerObjects
from .parsing.messages import PASS, read_message, write_message
from .seating import Seating, default_speaker
from .turn import Question, Turn, Unusable

_TRIES = 3
_TASK_SOURCE = "user"
"""AgentChat gives this source to the text that starts a team."""


@dataclass(frozen=True)
class _Saved:
    seat: int
    table: Table
    history: tuple[Played, ...]
    beliefs: Beliefs


_SAVED = TypeAdapter(_Saved)


class ChatPlayer(BaseChatAgent):
    """A MindDial player that takes part in any AgentChat team, through text messages alone.

    A message holds the player's words, and then any public action as a command such as `/accept`.
    It reads the others' messages the same way, and trusts them to keep the rules. Its beliefs and
    its hidden actions are never sent. Read them from `beliefs` and `moves`.

    Args:
        task: A task's name, the path of its `.py` file, or a task object.
        table: This player's own table, as `task.table(scenario, seat)` gives it.
        seat: Its seat, counted from 0.
        spec: Who plays, as for a seat of `play`. By default it is the built-in player.
        names: The agents' names, in the order of their seats. The default is Alice, Bob, Carol…

    Example:
        >>> players = [ChatPlayer(task, task.table(scenario, seat), seat) for seat in range(2)]
        >>> await RoundRobinGroupChat(players, max_turns=4).run()
        >>> players[0].beliefs.first.values
    """

    _history: list[Played]

    def __init__(
        self,
        task: str | Path | Task[Any],
        table: Table,
        seat: int = 0,
        spec: AnySeat | None = None,
        names: Sequence[str] | None = None,
    ) -> None:
        self._task = task = task if isinstance(task, Task) else load_task(str(task))
        self._opening = _opening(task, table, seat, names)
        super().__init__(self._opening.name, f"Plays the dialogue game {task.name}.")
        objects = PlayerObjects()
        text = default_speaker(task) if spec is None else objects.seat_spec(spec)
        self._seating = Seating(task, text, objects=objects)
        self._seating.check_models()
        self._pool: ModelPool | None = None
        self._begin((), Beliefs())

    @property
    def beliefs(self) -> Beliefs:
        """What the player believed at its last move."""
        return self._beliefs

    @property
    def moves(self) -> tuple[Move, ...]:
        """The player's own moves so far, hidden actions included. `task.step` takes them."""
        own = (played for played in self._history if played.seat == self._opening.seat)
        return tuple(Move(played.utterance, played.action) for played in own)

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (TextMessage,)

    async def on_messages(
        self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken
    ) -> Response:
        """Hears the messages that are new since its last move, and makes the next one."""
        history, text = list(self._history), PASS
        for message in messages:
            if (seat := self._seat_of(message.source)) is not None:
                history.append(read_message(self._opening, seat, message.to_text()))
        if not any(p.action and self._opening.form(p.action.name).ends for p in history):
            moving = asyncio.ensure_future(self._move(history))
            history.append(await cancellation_token.link_future(moving))
            text = write_message(self._opening, history[-1])
        # Nothing is kept of a turn that fails, since a team then sends its messages again.
        self._history = history
        return Response(chat_message=TextMessage(source=self.name, content=text))

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        """Forgets the dialogue and the beliefs. The table stays."""
        self._begin((), Beliefs())

    async def save_state(self) -> Mapping[str, Any]:
        """The game so far, ready for JSON. It holds this player's secrets."""
        view = self._opening
        saved = _Saved(view.seat, view.table, tuple(self._history), self._beliefs)
        state: dict[str, Any] = _SAVED.dump_python(saved, mode="json")
        return state

    async def load_state(self, state: Mapping[str, Any]) -> None:
        """Goes on from what `save_state` gave, for a player with the same seat and table."""
        try:
            saved = _SAVED.validate_python(state)
        except ValidationError:
            raise InputError("That is no state that a ChatPlayer's save_state() gave.") from None
        if (saved.seat, saved.table) != (self._opening.seat, self._opening.table):
            raise InputError(f"That state has another seat or table. Give {self.name} its own.")
        self._begin(saved.history, saved.beliefs)

    async def close(self) -> None:
        """Releases the player's models."""
        pool, self._pool = self._pool, None
        if pool:
            await pool.close()

    def _begin(self, history: Sequence[Played], beliefs: Beliefs) -> None:
        self._history = list(history)
        self._beliefs = beliefs
        self._player = self._seating.player(self._opening)

    def _seat_of(self, source: str) -> int | None:
        """None for the team's task, and for this player's own messages, which it knows."""
        view = self._opening
        if source in view.names:
            return None if source == view.name else view.names.index(source)
        if source == _TASK_SOURCE:
            return None
        if len(view.others) > 1:
            raise InputError(f"'{source}' has no seat in this game. List the agents in names=.")
        return view.others[0]

    async def _move(self, history: Sequence[Played]) -> Played:
        view, objection = current_view(self._task, self._opening, history), ""
        if isinstance(self._task, World):
            view = replace(view, silenced=self._task.silences(view) or "")
        pool = self._pool = self._pool or ModelPool()
        try:
            for attempt in range(_TRIES):
                channel = _Channel(pool, f"{view.seat}/{len(view.history)}/{attempt}")
                try:
                    move = await self._player.move(Turn(view, channel, objection))
                    return _checked(self._task, view, move)
                except IllegalMove as problem:
                    objection = str(problem) or "That is not a legal move."
                    fault = problem.fault if isinstance(problem, Unusable) else "illegal_move"
                    if fault == "context_overflow":
                        raise MindDialError(
                            f"The dialogue does not fit the context of {self.name}'s model. Give "
                            "it a longer one, or end the team sooner."
                        ) from None
                finally:
                    self._beliefs = channel.beliefs or self._beliefs
        finally:
            # A connection must not outlive its event loop. Weights are too slow to load again.
            if all(model.backend != "hf" for model in self._seating.models.values()):
                await self.close()
        # AutoGen logs an error and passes it round the team, and the objection may quote a secret.
        raise MindDialError(
            f"{self.name} made no legal move in {_TRIES} tries ({fault}). To see its replies, "
            "give the same spec to `minddial play`."
        )


def _opening(task: Task[Any], table: Table, seat: int, names: Sequence[str] | None) -> View:
    if not isinstance(table, Table):
        raise InputError(f"{brief(table)} is not a Table. Give task.table(scenario, seat).")
    if seat not in range(task.seats):
        raise InputError(f"'{task.name}' has the seats 0 to {task.seats - 1}, not {brief(seat)}.")
    view = opening_view(task, table, seat, task.max_turns)
    if names is not None:
        if isinstance(names, str) or not len(names) == len(set(names)) == task.seats:
            raise InputError(f"names must list {task.seats} different names, one for each seat.")
        if not all(isinstance(name, str) and name.isidentifier() for name in names):
            raise InputError("AgentChat takes only names of letters, digits and _, like Ada_2.")
        view = replace(view, names=tuple(names))
    if not isinstance(task, World):
        return view
    if (type(task).change, type(task).perceive) != (World.change, World.perceive):
        raise InputError(
            f"In '{task.name}' a referee must tell each player what it perceives, and a team has "
            "none. Seat your agents with play() instead."
        )
    return replace(view, changing=True, max_words=task.max_words)


def _checked(task: Task[Any], view: View, move: Move) -> Played:
    played = checked_move(task, view, move)
    if read_message(view, view.seat, played.utterance) != Played(view.seat, played.utterance):
        raise IllegalMove("The others would take that for a command. Say it without a slash.")
    words = played.utterance
    if words and isinstance(task, World) and (objection := task.objects_to_words(view, words)):
        raise IllegalMove(objection)
    return played


class _Channel:
    """Sends model calls and keeps the beliefs. There is no record to write."""

    streams = False

    def __init__(self, pool: ModelPool, key: str) -> None:
        self._pool, self._key = pool, key
        self.beliefs: Beliefs | None = None

    async def ask(self, model: ModelSpec, question: Question) -> Reply:
        return await self._pool.model(model).complete(question.request(self._key), self)

    def believed(self, beliefs: Beliefs) -> None:
        self.beliefs = beliefs

    def answered(self, by: str, prompt: str, reply: Reply) -> None: ...

    def count(self, name: str) -> None: ...

    def partial(self, text: str) -> None: ...

    def waiting(self, notice: str) -> None: ...
