"""What a task's scenarios and games are like, worked out once from its public rules."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any, Literal

from ...playouts import random_game
from ...sightings import last_sightings
from ...table import Table
from ...task import State, Task
from ...world import World
from ..evidence import Heard
from ..per_task import per_task
from .last_seen import LastSeen
from .pool import Fit, Imagined, ScenarioPool
from .search import ScenarioSearch

_EXAMPLES = 40
_RANDOM_STATES = 1200
_RANDOM_GAMES = 200


class ScenarioSpace:
    """It holds nothing of any real game, so every seat of a task may use the same one."""

    def __init__(self, task: Task[Any]) -> None:
        self.task = task

    @cached_property
    def examples(self) -> list[Imagined]:
        rng = Random("example scenarios")
        return [Imagined.of(self.task, self.task.generate(rng)) for _ in range(_EXAMPLES)]

    @cached_property
    def shared_solution(self) -> bool:
        """Whether all seats look for the same answer."""
        return all(one == world.solutions[0] for world in self.examples for one in world.solutions)

    @cached_property
    def search(self) -> ScenarioSearch:
        return ScenarioSearch(self.task)

    @cached_property
    def pool(self) -> ScenarioPool:
        return ScenarioPool(self.task, self.search.choices_for_each)

    @cached_property
    def last_seen(self) -> LastSeen:
        return LastSeen(self.task, (state for state in self._random_states if not state.reason))

    @cached_property
    def method(self) -> Literal["scenarios", "last seen", "playthroughs"]:
        """How beliefs are worked out, which depends on what changes in the task's games."""
        task = self.task
        if not isinstance(task, World):
            return "scenarios"
        states = self._random_states[:300]
        parts = [p for s in states for played in s.history[-1:] for p in played.perceived if p]
        moving = any(task.solution(s.world, 0) != task.solution(s.scenario, 0) for s in states)
        if moving:
            views = [task.view(state, seat) for state in states for seat in range(task.seats)]
            slots = {slot.name for view in views for slot in view.slots}
            sighted = {name for view in views for name in last_sightings(view, view.seat)}
            if slots <= sighted and any(part.rows for part in parts):
                return "last seen"
        informative = any(part.knowledge for part in parts) or (
            any(part.note for part in parts) and self.pool.complete
        )
        return "playthroughs" if moving or informative else "scenarios"

    def fit(self, table: Table, seat: int, evidence: Sequence[Heard]) -> Fit:
        """The scenarios that would give `seat` this table, weighed by the evidence."""
        if not self.pool.complete:
            return self.search.fit(table, seat, evidence)
        fit = self.pool.fit(table, seat, evidence)
        if fit.misfits or not fit.worlds:  # The real scenario may be one of the few that it lacks.
            found = self.search.fit(table, seat, evidence)
            if found.worlds and (not fit.worlds or len(found.misfits) < len(fit.misfits)):
                return found
        return fit

    @cached_property
    def _random_states(self) -> list[State[Any]]:
        rng, states = Random("random games"), list[State[Any]]()
        for _ in range(_RANDOM_GAMES):
            if len(states) < _RANDOM_STATES:
                states += random_game(self.task, rng)
        return states


space_of = per_task(ScenarioSpace)
