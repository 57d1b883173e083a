"""The referee, who passes the floor, enforces the rules, and alone sees everything."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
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
    watchers: Sequence[Observer] = ()
    """Observers that belong to this game alone. Like any observer, they see every secret."""
    fitted: frozenset[str] = frozenset()
    """Models that had room for this game's prompts, in calls that `past` leaves out."""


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
    observers = [recorder, *ready.watchers, *observers]
    referee = Referee(ready, pool, observers, streams and not ready.people)
    seats = [SeatActor(player) for player in ready.players]
    runtime = SingleThreadedAgentRuntime()
    await runtime.register_agent_instance(RefereeActor(referee), _REFEREE)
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


class RefereeActor(BaseAgent):
    """Carries turns from the referee to the seats' actors, and their answers back."""

    def __init__(self, referee: "Referee") -> None:
        super().__init__("The referee")
        self._referee = referee

    async def on_message_impl(self, message: Opaque[None], ctx: MessageContext) -> None:
        referee = self._referee
        try:
            referee.start()
            while referee.outcome is None:
                turn = referee.next_turn()
                sent = await self.send_message(Opaque(turn), AgentId("seat", str(turn.view.seat)))
                referee.rule_on(sent.content)
        except BrokenPipeError:
            raise
        except BaseException as error:
            this = asyncio.current_task()
            if this and this.cancelling() and not isinstance(error, KeyboardInterrupt):
                raise
            referee.fail(error)
        referee.end()


class Referee:
    """Runs one game, a try at a time, and tells its observers what happens.

    Call `start`, then `next_turn` and `rule_on` in turn until there is an `outcome`, then `end`.
    """

    def __init__(
        self, ready: ReadyGame, pool: Models, observers: Sequence[Observer], streams: bool = False
    ) -> None:
        self._ready = ready
        self._task = ready.task
        self._pool = pool
        self._observers = observers
        self._streams = streams
        self._beliefs = CurrentBeliefs(ready.state.openings)
        self._fitted = ready.fitted
        """The models that have had room for a prompt of this game."""
        self._asked: View | None = None
        """The view of the seat that was last asked for a move."""
        self._channel: SeatChannel | None = None
        self._attempt, self._objection = 0, ""
        self.state = ready.state
        self.outcome: Outcome | None = None
        self.fatal: MindDialError | None = None
        """An error that would spoil every other game too."""

    def start(self) -> None:
        scenario = dump_scenario(self._task, self.state.scenario)
        truth = truth_of(self._task, self.state)
        self._emit(Started(self._ready.setup, scenario, self.state.openings, truth))
        for event in self._ready.past:
            if isinstance(event, Moved):
                self._play(Move(event.played.utterance, event.played.action, event.played.to))
            else:
                self._emit(event)
        self._next_move()

    def next_turn(self) -> Turn:
        """The next try of the seat that has the floor."""
        setup, seat = self._ready.setup, self.state.seat
        if not self._attempt:
            self._emit(Thinking(seat))
        view = self._asked = self._task.view(self.state, seat)
        key = f"{setup.seed}/{setup.id}/{seat}/{len(view.history)}/{self._attempt}"
        self._channel = SeatChannel(view, key, self._pool, self._emit, self._streams, self._fitted)
        return Turn(view, self._channel, self._objection, setup.repeat)

    def rule_on(self, answer: Move | BaseException | None) -> None:
        """Plays or refuses the answer to a turn: a move, what the player raised, or None."""
        assert self._channel is not None
        self._channel.flush()
        if isinstance(answer, IllegalMove):
            self._refuse(answer, None)
        elif isinstance(answer, Move):
            try:
                self._play(answer)
            except IllegalMove as illegal:
                self._refuse(illegal, _storable(answer))
            else:
                self._next_move()
        else:
            self.outcome = self._broken_off(self.state.seat, answer)

    def fail(self, error: BaseException) -> None:
        """Ends the game because the task raised `error`, or because Ctrl-C was pressed in it."""
        if isinstance(error, KeyboardInterrupt):
            self.outcome = self._broken_off(self.state.seat, error)
            return
        cause = without_keys(describe_fault(error))
        fault = MindDialError(f"The task '{self._task.name}' failed. {cause}")
        self.fatal = error if isinstance(error, MindDialError) else fault
        self.outcome = Outcome("error", "error", self.state.turns, without_keys(str(self.fatal)))

    def end(self) -> None:
        assert self.outcome is not None
        self._emit(Ended(self.outcome))

    def _next_move(self) -> None:
        self._attempt, self._objection = 0, ""
        if self.state.reason:
            self.outcome = finished(self._task, self.state, self.state.reason)

    def _refuse(self, problem: IllegalMove, move: Move | None) -> None:
        seat = self.state.seat
        reason = problem.fault if isinstance(problem, Unusable) else "illegal_move"
        self._attempt += 1
        self._objection = str(problem) or "That is not a legal move."
        self._emit(Refused(seat=seat, reason=reason, explanation=self._objection, move=move))
        out_of_tries = self._attempt == TRIES and seat not in self._ready.people
        if out_of_tries or reason == "context_overflow":
            forfeit = finished(self._task, self.state, reason, seat)
            self.outcome = replace(forfeit, detail=self._objection)

    def _play(self, move: Move) -> None:
        before, current = self.state, self._beliefs
        view = self._asked or self._task.view(before, before.seat)
        state = self.state = self._task.step(before, move)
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
        turns, spec = self.state.turns, self._ready.setup.seats[seat]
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


def _storable(answer: Move) -> Move:
    """A refused move, cut down to text that a record can hold."""

    def text(value: object) -> str:
        return str(value)[:1000].encode(errors="replace").decode()

    action = answer.action and replace(
        answer.action, values={text(k): text(v) for k, v in answer.action.values.items()}
    )
    to = tuple(seat for seat in answer.to if isinstance(seat, int))
    return Move(text(answer.utterance), action, to)
