"""MutualFriend (He et al. 2017): two players find the one friend whom they both know.

Each player has a private table of 5 to 12 friends, described by 3 or 4 attributes. Exactly one
row is in both tables. The players talk, and win together if both select that row.

A selection is hidden from the partner and gets no feedback. It may be changed until the game
ends, which it does once both have selected, or after 20 turns.

Metrics: `success`, the percentage of games won; `turns`; `success_per_turn`; and
`max_new_values`, the most values of a speaker's own table that one utterance was the first to
name. Reading a table aloud wins in two turns, and that last metric shows it.

Option `schema`: the path of the official `schema.json`, to draw scenarios from its vocabulary.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from random import Random

from .. import ActionForm, Beliefs, Dialogue, Metric, Score, Slot, State, Table, Task, fold
from . import scenarios
from .corpus import read_dialogues, read_schema
from .disclosure import max_new_values
from .grading import marks
from .planner import FriendPlanner
from .published import DOWNLOADS, PUBLISHED
from .reader import FriendReader
from .scenarios import Scenario, Vocabulary
from .tracker import FriendTracker


@dataclass(frozen=True)
class MutualFriend(Task[Scenario]):
    """Find the one friend whom both players know."""

    schema: Path | None = None

    name = "mutualfriend"
    player_version = 2
    published = PUBLISHED
    downloads = DOWNLOADS
    metrics = (
        Metric("success", "Games won (C)", "percent"),
        Metric("turns", "Turns (T)"),
        Metric("success_per_turn", "Success per turn (C_T)", "ratio", of=("success", "turns")),
        Metric("max_new_values", "Most new values in an utterance", "max"),
    )

    def __post_init__(self) -> None:
        # A bad schema is refused now, and not in the middle of a run.
        _ = self._vocabulary

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return read_schema(Path(self.schema or Path(__file__).with_name("vocabulary.json")))

    @cached_property
    def _reader(self) -> FriendReader:
        return FriendReader(
            {name: {fold(v): v for v in values} for name, values in self._vocabulary}
        )

    def generate(self, rng: Random) -> Scenario:
        return scenarios.generate(self._vocabulary, rng)

    def table(self, scenario: Scenario, seat: int) -> Table:
        return Table(scenario.columns, scenario.tables[seat])

    def rules(self, table: Table) -> str:
        return (
            "You and your partner each have a private table of friends. Exactly one friend is in "
            "both tables, with the same value in every column. Talk to find that friend, in as "
            "few turns as you can and naming as few values as you can. You win together if you "
            "both select that friend. Your partner cannot see your selection, and you may change "
            "it until the game ends, which it does as soon as you have both selected."
        )

    def slots(self, table: Table) -> Sequence[Slot]:
        question = "Who is the mutual friend?"
        return [self._slot(table, name, open=True, question=question) for name in table.columns]

    def _slot(self, table: Table, name: str, open: bool = False, question: str = "") -> Slot:
        parse = partial(self._reader.value, table, name)
        return Slot(name, table.column(name), open, question=question, parse=parse)

    def actions(self, table: Table) -> Sequence[ActionForm]:
        slots = [self._slot(table, name) for name in table.columns]
        return [ActionForm("select", "select the mutual friend", slots, table.rows, hidden=True)]

    def ending(self, state: State[Scenario]) -> str | None:
        return "selected" if len(state.latest("select")) == self.seats else None

    def score(self, state: State[Scenario]) -> Score:
        friend = self.solution(state.scenario, 0)
        selections = state.latest("select")
        misses = [
            f"{view.name} selected {_written(selections[seat]) if seat in selections else 'nobody'}"
            for seat, view in enumerate(state.openings)
            if selections.get(seat) != friend
        ]
        return Score(
            success=not misses,
            summary=f"{'; '.join(misses)}." if misses else "Both selected the mutual friend.",
            best=f"The mutual friend is {_written(friend)}.",
            measures={"max_new_values": max_new_values(state.scenario.tables, state.history)},
        )

    def solution(self, scenario: Scenario, seat: int) -> Mapping[str, str]:
        return dict(zip(scenario.columns, scenario.friend, strict=True))

    def redraw(self, scenario: Scenario, seat: int, rng: Random) -> Scenario | None:
        return scenarios.redraw(scenario, seat, rng)

    def reader(self) -> FriendReader:
        return self._reader

    def tracker(self) -> FriendTracker:
        return FriendTracker()

    def strategy(self) -> FriendPlanner:
        return FriendPlanner()

    def grade(
        self, dialogue: Dialogue[Scenario], beliefs: Sequence[Sequence[Beliefs]]
    ) -> Mapping[str, tuple[float, float]]:
        return marks(dialogue, beliefs)

    def dialogues(self, path: Path) -> Sequence[Dialogue[Scenario]]:
        return read_dialogues(path)


def _written(row: Mapping[str, str]) -> str:
    return " | ".join(row.values())
