"""An example plug-in. Each player rolls a die in secret, and all must call the total.

pip install examples/plugin
minddial play dice --agent frank,mind=adder
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import product
from random import Random

from minddial.agents import Turn
from minddial.environments import (
    Action,
    ActionForm,
    Belief,
    Beliefs,
    Level,
    Move,
    Posterior,
    Score,
    Slot,
    State,
    Table,
    Task,
    View,
)

FACES = range(1, 7)
Rolls = tuple[int, ...]


class Dice(Task[Rolls]):
    """Call the total of everybody's secret dice."""

    name = "dice"
    seats = 3
    max_turns = 9

    def generate(self, rng: Random) -> Rolls:
        return tuple(rng.choices(FACES, k=self.seats))

    def table(self, scenario: Rolls, seat: int) -> Table:
        return Table(["your die"], [[str(scenario[seat])]])

    def rules(self, table: Table) -> str:
        return "Each of you has rolled a die in secret. You win if you all call the total."

    def slots(self, table: Table) -> list[Slot]:
        return [Slot("total", [str(total) for total in range(self.seats, 6 * self.seats + 1)])]

    def actions(self, table: Table) -> list[ActionForm]:
        return [ActionForm("call", "call the total", self.slots(table), hidden=True)]

    def ending(self, state: State[Rolls]) -> str | None:
        return "called" if len(state.latest("call")) == self.seats else None

    def score(self, state: State[Rolls]) -> Score:
        truth = self.solution(state.scenario, 0)
        calls = list(state.latest("call").values())
        return Score(calls == [truth] * self.seats, best=f"The total is {truth['total']}.")

    def solution(self, scenario: Rolls, seat: int) -> dict[str, str]:
        return {"total": str(sum(scenario))}

    def redraw(self, scenario: Rolls, seat: int, rng: Random) -> Rolls:
        return (*scenario[:seat], rng.choice(FACES), *scenario[seat + 1 :])


@dataclass
class Adder:
    """A mind. It is made from the task, anew for each seat of each game."""

    task: Task[Rolls]

    async def believe(self, turn: Turn, level: Level) -> Beliefs:
        view = turn.view
        told = {
            played.seat: int(match[1])
            for played in view.history
            if (match := re.search(r"\b(?:rolled|have|got)(?: an?)? ([1-6])\b", played.utterance))
        }
        own = {view.seat: int(view.table.rows[0][0])}
        first = _total(view, (told | own).items()) if level.has_first else None
        # Another seat knows its own die too, but we know only what it has told us.
        second = {seat: _total(view, told.items()) for seat in view.others if level.has_second}
        return Beliefs(first, second)


def _total(view: View, known: Collection[tuple[int, int]]) -> Belief:
    rolls = Posterior.uniform(product(FACES, repeat=len(view.names)))
    possible = rolls.update(lambda dice: all(dice[seat] == face for seat, face in known))
    return Belief({"total": possible.marginal(sum).estimate()})


@dataclass
class Frank:
    """A speaker. It tells its roll, and calls the total as soon as its mind has one."""

    task: Task[Rolls]

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        view = turn.view
        total = beliefs.first.values.get("total") if beliefs.first else None
        words = f"I rolled a {view.table.rows[0][0]}." if view.may_speak else ""
        return Move(words, Action("call", {"total": total}) if total else None)
