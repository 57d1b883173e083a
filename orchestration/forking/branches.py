"""The two branches of a fork: the game played on unchanged, and with the change."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from minddial.agents.prompting.transcript import action_words
from minddial.agents.speakers.human import Person
from minddial.environments import InputError, Task

from ..game.defaults import Defaults
from ..game.loaded_cell import LoadedCell
from ..game.referee import ReadyGame
from ..records.events import Moved, Setup, Stored
from ..records.fork_origin import CHANGED, UNCHANGED, ForkOrigin
from ..records.game import Game
from ..records.run import Run, StoredCell
from ..records.settings import PLAYER_VERSION, change_in, differing
from .belief_edit import BeliefEdit, EditedMind
from .point import ForkPoint
from .request import ForkRequest


@dataclass(frozen=True)
class Branch:
    label: str
    point: ForkPoint
    loaded: LoadedCell
    past: Sequence[Stored]
    change: str = ""
    edit: BeliefEdit | None = None

    @property
    def people(self) -> frozenset[int]:
        return self.loaded.people(self.point.game.setup)

    @property
    def origin(self) -> ForkOrigin:
        point, sets_belief = self.point, self.edit is not None
        return ForkOrigin(
            point.game.id, point.digest, point.turn, point.move, self.change, sets_belief
        )

    def setups(self, repeats: int) -> list[Setup]:
        """A person plays once, since the end of a game gives its secrets away.

        The repeats are numbered on from the original's, so that none redraws its luck. Both
        branches use the same numbers, so built-in players differ by the change alone.
        """
        original, numbers = self.point.game.setup, range(1, (1 if self.people else repeats) + 1)
        seats = tuple(
            str(self.loaded.seating(original, s).spec) for s in range(len(original.seats))
        )
        return [
            replace(original, id=f"{self.label}-r{n}", cell=self.label, seats=seats, repeat=n)
            for n in (original.repeat + number for number in numbers)
        ]

    def ready_game(self, setup: Setup, person: Person | None = None) -> ReadyGame:
        players = []
        for view in self.point.start.openings:
            seating = self.loaded.seating(setup, view.seat)
            if self.edit and self.edit.view.seat == view.seat:
                mind = seating.mind()
                assert mind is not None
                players.append(seating.player(view, person, EditedMind(mind, self.edit)))
            else:
                players.append(seating.player(view, person))
        return ReadyGame(self.loaded.task, setup, self.point.start, players, self.people, self.past)

    def stored(self, origin: ForkOrigin, repeats: int) -> StoredCell:
        """The settings name the fork, so that no other fork's games can join its folder."""
        stored = self.loaded.stored()
        cell = replace(stored.cell, label=self.label)
        settings = {**stored.settings, **origin.as_settings()}
        games, original = len(self.setups(repeats)), self.point.game.outcome
        return replace(stored, cell=cell, settings=settings, games=games, original=original)


def branches(run: Run, game: Game, request: ForkRequest, task: Task[Any] | None) -> list[Branch]:
    """The unchanged branch, and then the changed one if a change was asked for."""
    if (stored := run.manifest.cells.get(game.setup.cell)) is None:
        raise InputError(f"{run.folder} does not say how {game.id} was set up. Restore run.json.")
    # The record holds the scenario, so the corpus that it came from is not needed.
    cell = replace(stored.cell, data=None, repeats=1)
    defaults = Defaults.of(run.folder)
    loaded = LoadedCell(cell, task, defaults)
    point = ForkPoint(game, request.turn, loaded.task)
    unchanged = Branch(UNCHANGED, point, loaded, point.past)
    changed, seat = replace(unchanged, label=CHANGED), point.seat_of(request.who)
    view = game.views[seat]
    if request.belief:
        about = seat if request.about is None else point.seat_of(request.about)
        moves = math.inf if request.hold == "all" else request.hold or 1
        edit = BeliefEdit.read(game, (seat, about), request.belief, moves)
        edit.require_heard_by(loaded.seating(game.setup, seat))
        return [unchanged, replace(changed, change=str(edit), edit=edit)]
    if request.say is not None:
        past = point.with_words(request.say)
        assert isinstance(past[-1], Moved)
        played = past[-1].played
        change = f"{view.name} says “{played.utterance}”"
        change += f" and acts. {action_words(view, played)}" if played.action else ""
        # The original words are kept too, so that the branches differ by the words alone.
        unchanged = replace(unchanged, past=point.with_utterance())
        return [unchanged, replace(changed, change=change, past=past)]
    if request.seat is not None:
        specs = list(cell.seats)
        specs[(seat - game.setup.rotation) % len(specs)] = request.seat
        other = LoadedCell(replace(cell, seats=tuple(specs)), task, defaults)
        change = f"{other.seating(game.setup, seat).spec} takes {view.name}’s seat"
        return [unchanged, replace(changed, change=change, loaded=other)]
    return [unchanged]


def drift(run: Run, unchanged: Branch) -> list[str]:
    """What is no longer as the original game had it: a server, some code or weights."""
    stored = run.manifest.cells[unchanged.point.game.setup.cell]
    then, now = stored.settings, unchanged.loaded.settings()
    names = [n for n in differing(then, now) if n.startswith(("seat ", "task ", "option "))]
    changes = [change_in(name, then, now) for name in names if not name.endswith(PLAYER_VERSION)]
    if len(changes) < len(names) or stored.earlier_games:
        changes.append("the built-in player has changed, and both branches use today's")
    return changes
