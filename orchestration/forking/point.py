"""The point at which a stored game is taken up again."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from minddial.agents.parsing.commands import read_move
from minddial.environments import IllegalMove, InputError, Move, State, Task
from minddial.environments.errors import unknown_name
from minddial.environments.saving import load_scenario

from ..records.events import Believed, Moved, Stored
from ..records.game import HISTORY, Game


class ForkPoint:
    """Just before the move that made utterance `turn`, or else just after the last utterance."""

    def __init__(self, game: Game, turn: int, task: Task[Any]) -> None:
        self.game, self.turn, self.task = game, turn, task
        moves = {at: event for at, event in enumerate(game.events) if isinstance(event, Moved)}
        spoken = [at for at, move in moves.items() if move.played.utterance]
        ended_in_words = game.outcome.status == "finished" and game.outcome.seat is None
        ended_in_words &= bool(spoken) and spoken[-1] == max(moves)
        last = len(spoken) + (not ended_in_words)
        if not 1 <= turn <= last:
            raise InputError(f"The game {game.id} has no turn {turn}. Choose from 1 to {last}.")
        self._spoken_at = spoken[turn - 1] if turn <= len(spoken) else None
        end = max(spoken, default=-1) + 1 if self._spoken_at is None else self._spoken_at
        self.past = game.events[: max((at + 1 for at in moves if at < end), default=0)]
        self.start, self.state = self._replayed()

    @property
    def move(self) -> int:
        """How many moves are kept."""
        return len(self.state.history)

    @property
    def digest(self) -> str:
        """Tells this game from one of the same id in another run."""
        history = HISTORY.dump_python(self.game.history)
        return hashlib.sha256(to_json([self.game.scenario, history])).hexdigest()[:16]

    def seat_of(self, name: str | None) -> int:
        """The seat of the player with this name; by default, the one that has the floor."""
        names = self.game.views[0].names
        if name is None:
            return self.state.seat
        if name.strip().capitalize() not in names:
            raise unknown_name("player", name, names)
        return names.index(name.strip().capitalize())

    def with_utterance(self) -> Sequence[Stored]:
        """The past with the turn's own move too."""
        return self.game.events[: self._utterance()[0] + 1]

    def with_words(self, text: str) -> Sequence[Stored]:
        """The past and the turn's move with other words. It keeps its action unless given one."""
        at, moved = self._utterance()
        try:
            move = read_move(self.task.view(self.state, self.state.seat), text)
            move = Move(
                move.utterance, move.action or moved.played.action, move.to or moved.played.to
            )
            played = self.task.step(self.state, move).history[-1]
        except IllegalMove as illegal:
            raise InputError(f"That is no legal move at turn {self.turn}. {illegal}") from None
        # The mind's work stands. The speaker's calls made words that are no longer said.
        events = self.game.events
        believed = (n + 1 for n in range(len(self.past), at) if isinstance(events[n], Believed))
        return (*events[: max(believed, default=len(self.past))], replace(moved, played=played))

    def _utterance(self) -> tuple[int, Moved]:
        if self._spoken_at is None:
            raise InputError(f"Nobody spoke at turn {self.turn}. Choose an earlier turn.")
        moved = self.game.events[self._spoken_at]
        assert isinstance(moved, Moved)
        return self._spoken_at, moved

    def _replayed(self) -> tuple[State[Any], State[Any]]:
        game, task = self.game, self.task
        changed = InputError(
            f"The task '{task.name}' is not as it was when {game.id} was played, so the game "
            f"cannot be taken up again. Restore the task (version {game.setup.task_version})."
        )
        if (task.name, task.version) != (game.setup.task, game.setup.task_version):
            raise changed
        try:
            scenario = load_scenario(task, game.scenario)
            start = state = task.start(scenario, game.views[0].max_turns, game.setup.opener)
            kept = tuple(event.played for event in self.past if isinstance(event, Moved))
            for played in kept:
                state = task.step(state, Move(played.utterance, played.action, played.to))
        except (IllegalMove, ValidationError):
            raise changed from None
        if start.openings != game.views or state.history != kept or state.reason:
            raise changed
        return start, state
