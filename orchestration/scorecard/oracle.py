"""The oracle: correct beliefs, handed to one seat from the referee's side.

It breaks the rule that a player learns only what its seat may know. So no seat spec, grid or stored
cell can name it. Only the scorecard makes one, and its games are stored apart as `mind=oracle`.
"""

from dataclasses import replace
from typing import Any

from pydantic import JsonValue

from minddial.agents.speakers.human import Person
from minddial.agents.specs import SeatSpec
from minddial.agents.turn import Turn
from minddial.environments import Belief, Beliefs, Estimate, Level, Move, State, Task, View
from minddial.environments.general.defaults import tracker_of

from ..game.loaded_cell import LoadedCell
from ..game.outcome import truth_of
from ..game.referee import ReadyGame
from ..records.cell import Cell
from ..records.current_beliefs import as_seen
from ..records.events import Event, Moved, Setup
from .suite import ORACLE


class OracleMind:
    """Believes the truth of the moment, and knows what each planner really believes."""

    def __init__(self, task: Task[Any], state: State[Any]) -> None:
        self._task, self._state = task, state

    def watch(self, event: Event) -> None:
        if isinstance(event, Moved):
            move = Move(event.played.utterance, event.played.action, event.played.to)
            self._state = self._task.step(self._state, move)

    async def believe(self, turn: Turn, level: Level) -> Beliefs:
        view = turn.view
        truth = truth_of(self._task, self._state)[view.seat][0]
        first = Belief({name: Estimate(value, {value: 1.0}) for name, value in truth.items()})
        return Beliefs(first, {seat: self._belief_of(seat, view) for seat in view.others})

    def _belief_of(self, seat: int, view: View) -> Belief:
        tracker = tracker_of(self._task)
        assert tracker is not None
        state = self._state
        # A seat believes before it speaks, and that belief is what the marks count as real.
        if not view.changing and state.history and state.history[-1].seat == seat:
            state = replace(state, history=state.history[:-1])
        real = tracker.beliefs(self._task.view(state, seat), Level.FIRST).first or Belief()
        slots = {}
        for slot in view.slots:
            one = real.slots.get(slot.name, Estimate())
            chances = {slot.mirror(value): chance for value, chance in one.probabilities.items()}
            slots[slot.name] = Estimate(as_seen(slot, one.value, seat, view.seat), chances)
        return Belief(slots)


class OracleCell(LoadedCell):
    """A cell whose first player has the oracle in place of its own mind."""

    def __init__(self, cell: Cell, *loaded: Any) -> None:
        super().__init__(cell, *loaded)
        spec = self.seatings[0].spec
        marked = str(SeatSpec(spec.speaker, {**spec.keys, "mind": ORACLE}))
        self.cell = replace(self.cell, seats=(marked, *self.cell.seats[1:]))

    @property
    def has_only_built_in_players(self) -> bool:
        """False, so that its games stay in this process. A worker could not rebuild the oracle."""
        return False

    def settings(self) -> dict[str, JsonValue]:
        return super().settings() | {"seat 1 mind": ORACLE}

    def ready_game(self, setup: Setup, person: Person | None = None) -> ReadyGame:
        ready, seat = super().ready_game(setup), setup.rotation
        oracle, players = OracleMind(self.task, ready.state), list(ready.players)
        players[seat] = self.seatings[0].player(ready.state.openings[seat], mind=oracle)
        return replace(ready, players=players, watchers=(oracle.watch,))
