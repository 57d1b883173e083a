"""The record of one game, which is one line of a run's `games.jsonl`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pydantic import JsonValue, TypeAdapter

from minddial.environments import InputError, Played, View
from minddial.environments.stored import IF_SET

from .events import (
    Believed,
    Called,
    Counted,
    Ended,
    Event,
    GraphData,
    Moved,
    Outcome,
    Refused,
    Setup,
    Started,
    Stored,
    Truth,
)
from .graph_export import to_networkx

if TYPE_CHECKING:
    import networkx as nx

FORMAT = 1


@dataclass(frozen=True, slots=True)
class GameResult:
    """The part of a record that adding up a run needs. It is much quicker to read."""

    format: int
    id: str
    setup: Setup
    outcome: Outcome


@dataclass(frozen=True, slots=True, repr=False)
class Game(GameResult):
    """Everything about one game. It opens without its task or its models.

    Example:
        >>> game = Run("runs/demo").game()
        >>> [played.utterance for played in game.history]
        >>> game.graph(turn=2).number_of_nodes()
    """

    scenario: JsonValue
    views: tuple[View, ...]
    """Each seat's view before the first move."""
    events: tuple[Stored, ...]
    truth: Truth = field(default=(), metadata=IF_SET)
    """The truth before the first move, where `outcome.solution` does not say it all."""

    def __repr__(self) -> str:
        return f"<Game {self.id}: {self.outcome.reason} after {self.outcome.turns} turns>"

    def _repr_html_(self) -> str:
        from ..display.notebook import game_html

        title = f"{self.id}: {' v '.join(self.setup.seats)}"
        return game_html(title, self.views, self.stream(), self.svg() if self.history else "")

    @property
    def opening_truth(self) -> Truth:
        return self.truth or tuple((one,) if one else () for one in self.outcome.solution)

    @property
    def history(self) -> tuple[Played, ...]:
        return tuple(event.played for event in self.events if isinstance(event, Moved))

    def graph(self, turn: int | None = None) -> "nx.MultiDiGraph[str]":
        """The belief graph as utterance `turn` (from 1) was made; by default, at the last move."""
        return to_networkx(self.graph_data(turn))

    def svg(self, turn: int | None = None) -> str:
        """That graph as a picture."""
        from ..display.picture import Picture
        from .timeline import Timeline

        timeline = Timeline(self)
        return Picture(timeline).svg(timeline.at_turn(turn))

    def graph_data(self, turn: int | None = None) -> GraphData:
        moves = [event for event in self.events if isinstance(event, Moved)]
        if turn is not None:
            moves = [move for move in moves if move.turn == turn and move.played.utterance]
        if not moves:
            turns = self.outcome.turns
            choice = f"Choose from 1 to {turns}." if turns else "Choose another game."
            missing = "no move" if turn is None else f"no turn {turn}"
            raise InputError(f"The game {self.id} has {missing}. {choice}")
        return moves[-1].graph

    def stream(self) -> Iterator[Event]:
        """The game's events, as its observers had them live."""
        yield Started(self.setup, self.scenario, self.views, self.opening_truth)
        yield from self.events
        yield Ended(self.outcome)


# These leave out the fields that a game does not use, so a new field changes no stored digest.
VIEW = TypeAdapter(View)
HISTORY = TypeAdapter(tuple[Played, ...])
GAME = TypeAdapter(Game)
GAME_RESULT = TypeAdapter(GameResult)


class Recorder:
    """The observer that makes the record."""

    def __init__(self) -> None:
        self._started: Started | None = None
        self._events: list[Stored] = []
        self.game: Game | None = None

    def __call__(self, event: Event) -> None:
        if isinstance(event, Moved | Believed | Called | Counted | Refused):
            self._events.append(event)
        elif isinstance(event, Started):
            self._started = event
        elif isinstance(event, Ended) and (start := self._started):
            setup, events = start.setup, tuple(self._events)
            needed = start.views[0].changing or any(len(answers) > 1 for answers in start.truth)
            parts = start.scenario, start.views, events, start.truth if needed else ()
            self.game = Game(FORMAT, setup.id, setup, event.outcome, *parts)
