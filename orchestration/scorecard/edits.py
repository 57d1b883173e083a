"""Forks that test whether an agent acts on its belief.

Each of its games is taken up just before its last action. In one fork nothing changes. In the
other, it believes to the end in a wrong answer that it could enter.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from pydantic import JsonValue

from minddial.agents.speakers.human import Person
from minddial.environments import Action
from minddial.environments.playouts import random_action

from ..forking.belief_edit import BeliefEdit
from ..forking.branches import Branch
from ..forking.point import ForkPoint
from ..game.loaded_cell import LoadedCell
from ..game.referee import ReadyGame
from ..records.events import Called, Setup
from ..records.game import Game
from ..records.run import Run
from .answers import entered_values, last_answer
from .suite import EDITED, UNEDITED, label_of

_DRAWS = 100


class ForkCell(LoadedCell):
    """One fork of each game that the cell `original` has in `folder`."""

    def __init__(self, original: LoadedCell, folder: Path, edited: bool) -> None:
        label = label_of(original.task.name, EDITED if edited else UNEDITED)
        seats = tuple(seating.spec.text() for seating in original.seatings)
        cell = replace(original.cell, seats=seats, label=label)
        super().__init__(cell, original.task, original.defaults, original.objects)
        self._original, self._folder, self._edited = original, folder, edited

    @property
    def has_only_built_in_players(self) -> bool:
        """False, so that its games stay in this process. A worker would play them afresh."""
        return False

    def settings(self) -> dict[str, JsonValue]:
        return super().settings() | {"forks of": self._original.cell.label, "edited": self._edited}

    def setups(self, games: int | None) -> Iterator[Setup]:
        """A game that is missing has no fork yet."""
        played = {result.id for result in Run(self._folder).results()}
        return (s for s in super().setups(games) if self._original.setup(s.index).id in played)

    def ready_game(self, setup: Setup, person: Person | None = None) -> ReadyGame:
        game = Run(self._folder).game(self._original.setup(setup.index).id)
        point, seat = ForkPoint(game, _turn_to_fork(game), self.task), setup.rotation
        edit = None
        if self._edited:
            edit = BeliefEdit(game.views[seat], seat, _wrong_answer(game).values, math.inf, {})
        # The original's calls were paid for there, and must not be counted again.
        past = [event for event in point.past if not isinstance(event, Called)]
        ready = Branch(self.cell.label, point, self, past, edit=edit).ready_game(setup)
        calls = (event for event in game.events if isinstance(event, Called))
        return replace(ready, fitted=frozenset(c.model for c in calls if c.finish != "overflow"))


def _turn_to_fork(game: Game) -> int:
    """The latest turn that is not after the agent's last answer, or the last turn of all."""
    history, place = game.history, last_answer(game)
    if place is None:
        return max(game.outcome.turns, 1)
    before = sum(bool(played.utterance) for played in history[:place])
    # A fork begins at an utterance or after the last one, and a silent answer may precede one.
    is_passed = not history[place].utterance and before < game.outcome.turns
    return max(before, 1) if is_passed else before + 1


def _wrong_answer(game: Game) -> Action:
    """An answer that the agent could enter, and that is neither the truth nor what it entered."""
    seat = game.setup.rotation
    view, rng = game.views[seat], Random(game.setup.index)
    names = {slot.name for slot in view.slots}
    form = next(f for f in view.actions if f.slots and {s.name for s in f.slots} <= names)
    avoided = [game.outcome.solution[seat] or {}, entered_values(game)]
    for _ in range(_DRAWS):
        action = random_action(form, rng)
        if not any(action.values.items() <= other.items() for other in avoided):
            break
    return action
