"""The referee: the actor that passes the floor, enforces the rules, and alone sees everything."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from autogen_core import AgentId, BaseAgent, MessageContext, SingleThreadedAgentRuntime

from minddial.agents.models.protocol import BudgetSpent, ModelError, Models, StopRun
from minddial.agents.player import Player
from minddial.agents.turn import Left, Turn, Unusable
from minddial.environments import IllegalMove, MindDialError, Move, State, Task, View
from minddial.environments.plugins import describe_fault
from minddial.environments.saving import dump_scenario

from ..records.current_beliefs import CurrentBeliefs
from ..records.events import (
    Called,
    Ended,
    Event,
    Moved,
    Observer,
    Outcome,
    Refused,
    Setup,
    Started,
    Stored,
    Thinking,
)
from ..records.game import Game, Recorder
from ..records.graph import belief_graph
from ..records.secrets import without_keys
from .actors import Opaque, SeatActor
from .channel import SeatChannel
from .outcome import finished, truth_of
from .statements import checked_claims

TRIES = 3
_REFEREE = AgentId("referee", "game")


@dataclass(frozen=True)
class ReadyGame:
    """A game that is ready to be played."""

    task: Task[Any]
    setup: Setup
    state: State[Any]
    """The state before the first move."""
    players: Sequence[Player]
    people: frozenset[int] = frozenset()
    """The seats of people, who may try a move as often as they like."""
    past: Sequence[Stored] = ()
    """Events to play on from, for a fork or a resumed game."""


async def referee_game(
    ready: ReadyGame,
    pool: Models,
    observers: Sequence[Observer] = (),
    keep: Callable[[Game], None] | None = None,
    streams: bool = False,
) -> Game:
    """Plays one game on a runtime of its own, since a runtime never frees its actors.

    `keep` gets the record however the game ends: also when this is cancelled, and before an
    error that would spoil every other game too is raised.
    """
    recorder = Recorder()
    referee = Referee(ready, pool, [recorder, *observers], streams and not ready.people)
    seats = [SeatActor(player) for player in ready.players]
    runtime = SingleThreadedAgentRuntime()
    await runtime.register_agent_instance(referee, _REFEREE)
    for seat, actor in enumerate(seats):
        await runtime.register_agent_instance(actor, AgentId("seat", str(seat)))
    runtime.start()
    game = asyncio.ensure_future(runtime.send_message(Opaque(None), _REFEREE))
    try:
        await asyncio.shield(game)
    except asyncio.CancelledError:
        for actor in seats:
            actor.interrupt()
        while not game.done():  # A second cancellation must not stop the runtime under the game.
            with suppress(asyncio.CancelledError):
                await asyncio.wait([game])
        raise
    finally:
        try:
            if keep and recorder.game:
                keep(recorder.game)
        finally:
            await runtime.stop()
    if referee.fatal:
        raise referee.fatal
    assert recorder.game is not None
    return recorder.game


class Referee(BaseAgent):
    def __init__(
        self, ready: ReadyGame, pool: Models, observers: Sequence[Observer], streams: bool
    ) -> None:
        super().__init__("The referee")
        self._ready = ready
        self._task = ready.task
        self._state = ready.state
        self._pool = pool
        self._observers = observers
        self._streams = streams
        self._beliefs = CurrentBeliefs(ready.state.openings)
        self._seats = [AgentId("seat", str(seat)) for seat in range(len(ready.players))]
        self._fitted = frozenset[str]()
        """The models that have had room for a prompt of this game."""
        self._asked: View | None = None
        """The view of the seat that was last asked for a move."""
        self.fatal: MindDialError | None = None

    async def on_message_impl(self, message: Opaque[None], ctx: MessageContext) -> None:
        try:
            scenario = dump_scenario(self._task, self._state.scenario)
            truth = truth_of(self._task, self._state)
            self._emit(Started(self._ready.setup, scenario, self._state.openings, truth))
            self._catch_up()
            outcome = None
            while outcome is None:
                if self._state.reason:
                    outcome = finished(self._task, self._state, self._state.reason)
                else:
                    outcome = await self._take_move()
        except BrokenPipeError:
            raise
        except KeyboardInterrupt as interrupt:
            outcome = self._broken_off(self._state.seat, interrupt)
        except BaseException as error:
            if (this := asyncio.current_task()) and this.cancelling():
                raise
            cause = without_keys(describe_fault(error))
            fault = MindDialError(f"The task '{self._task.name}' failed. {cause}")
            self.fatal = error if isinstance(error, MindDialError) else fault
            outcome = Outcome("error", "error", self._state.turns, without_keys(str(self.fatal)))
        self._emit(Ended(outcome))

    def _catch_up(self) -> None:
        for event in self._ready.past:
            if isinstance(event, Moved):
                self._play(Move(event.played.utterance, event.played.action, event.played.to))
            else:
                self._emit(event)

    async def _take_move(self) -> Outcome | None:
        """Gets one legal move from the seat with the floor, or else ends the game."""
        seat, objection = self._state.seat, ""
        self._emit(Thinking(seat))
        for attempt in count() if seat in self._ready.people else range(TRIES):
            answer = await self._ask(seat, attempt, objection)
            if isinstance(answer, Move):
                try:
                    self._play(answer)
                    return None
                except IllegalMove as illegal:
                    problem = illegal
            elif isinstance(answer, IllegalMove):
                problem = answer
            else:
                return self._broken_off(seat, answer)
            reason = problem.fault if isinstance(problem, Unusable) else "illegal_move"
            objection = str(problem) or "That is not a legal move."
            move = _storable(answer)
            self._emit(Refused(seat=seat, reason=reason, explanation=objection, move=move))
            if reason == "context_overflow":
                break
        return replace(finished(self._task, self._state, reason, seat), detail=objection)

    async def _ask(self, seat: int, attempt: int, objection: str) -> Move | BaseException | None:
        setup, view = self._ready.setup, self._task.view(self._state, seat)
        self._asked = view
        key = f"{setup.seed}/{setup.id}/{seat}/{len(view.history)}/{attempt}"
        channel = SeatChannel(view, key, self._pool, self._emit, self._streams, self._fitted)
        turn = Turn(view, channel, objection, setup.repeat)
        sent = await self.send_message(Opaque(turn), self._seats[seat])
        channel.flush()
        answer: Move | BaseException | None = sent.content
        return answer

    def _play(self, move: Move) -> None:
        before, current = self._state, self._beliefs
        view = self._asked or self._task.view(before, before.seat)
        state = self._state = self._task.step(before, move)
        played, known = state.history[-1], current.truth
        current.history.append(played)
        if state.world is not before.world:
            current.truth = truth_of(self._task, state)
        moved = Moved(
            played=played,
            turn=state.turns,
            matches=current.matches(),
            graph=belief_graph(current),
            truth=() if current.truth == known else current.truth,
            claims=checked_claims(self._task, view, played) if played.utterance else None,
        )
        self._emit(moved)

    def _broken_off(self, seat: int, cause: BaseException | None) -> Outcome:
        """The unscored end of a game where a seat gave no move. None means that we stopped it."""
        turns, spec = self._state.turns, self._ready.setup.seats[seat]
        is_person = seat in self._ready.people
        if cause is None or (is_person and isinstance(cause, Left | KeyboardInterrupt)):
            return Outcome("abandoned", "abandoned", turns, seat=seat)
        if isinstance(cause, BudgetSpent | KeyboardInterrupt):
            self.fatal = cause if isinstance(cause, BudgetSpent) else MindDialError("Interrupted.")
            return Outcome("abandoned", "abandoned", turns, str(self.fatal), seat)
        if isinstance(cause, MindDialError):
            detail = str(cause)
            if isinstance(cause, StopRun) or not isinstance(cause, ModelError):
                self.fatal = cause
        elif isinstance(cause, asyncio.CancelledError):
            detail = f"The player '{spec}' cancelled its own move, as a time limit would."
        elif isinstance(cause, SystemExit):
            detail = f"The player '{spec}' failed. It called exit({cause.code!r})."
        else:
            detail = f"The player '{spec}' failed. {describe_fault(cause)}"
        return Outcome("error", "error", turns, without_keys(detail), seat)

    def _emit(self, event: Event) -> None:
        if isinstance(event, Called) and event.finish != "overflow":
            self._fitted |= {event.model}
        if not isinstance(event, Moved):
            self._beliefs(event)
        for observer in self._observers:
            observer(event)


def _storable(answer: object) -> Move | None:
    """A refused move, cut down to text that a record can hold."""

    def text(value: object) -> str:
        return str(value)[:1000].encode(errors="replace").decode()

    if not isinstance(answer, Move):
        return None
    action = answer.action and replace(
        answer.action, values={text(k): text(v) for k, v in answer.action.values.items()}
    )
    to = tuple(seat for seat in answer.to if isinstance(seat, int))
    return Move(text(answer.utterance), action, to)
