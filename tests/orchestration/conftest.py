import json
from pathlib import Path

import pytest

# A scenario is a digit that seat 0 alone sees, and picking it wins.
# So every figure of a run can be worked out by hand.
DIGITS = '''
from dataclasses import dataclass
from pathlib import Path

from minddial.environments import (
    ActionForm, Belief, Beliefs, Metric, Move, Published, Score, Slot, Table, Task, read_json,
)

SLOT = Slot("digit", list("0123456789"))


@dataclass(frozen=True)
class Digits(Task[int]):
    bonus: Path | None = None

    name = "digits"
    max_turns = 4
    metrics = (
        Metric("success", "Won", "percent"),
        Metric("points", "Points"),
        Metric("per_turn", "Won per turn", "ratio", of=("success", "turns")),
    )
    published = (Published("Folklore", "Old tales", {"success": 12.5}),)

    def generate(self, rng):
        return rng.randrange(10)

    def scenarios(self, path):
        return read_json(path)

    def table(self, scenario, seat):
        return Table(("digit",), ((str(scenario) if seat == 0 else "?",),))

    def rules(self, table):
        return "Pick the digit."

    def slots(self, table):
        return [SLOT]

    def actions(self, table):
        return [ActionForm("pick", "pick the digit", [SLOT], ends=True)]

    def ending(self, state):
        return "picked" if state.latest("pick") else None

    def score(self, state):
        won = any(pick["digit"] == str(state.scenario) for pick in state.latest("pick").values())
        return Score(won, measures={"points": (state.scenario * won, 1)})

    def solution(self, scenario, seat):
        return {"digit": str(scenario)}


class Picker:
    """Picks what it believes. With no belief, it picks the even digit at or below its own."""

    def __init__(self, task):
        pass

    async def speak(self, turn, beliefs):
        (own,) = turn.view.table.rows[0]
        if own == "?":
            return Move("Go on.")
        digit = beliefs.first.values["digit"] if beliefs.first else str(int(own) // 2 * 2)
        return Move("This one.", turn.view.form("pick").fill({"digit": digit}))


class Sharp:
    def __init__(self, task):
        pass

    async def believe(self, turn, level):
        (own,) = turn.view.table.rows[0]
        return Beliefs(Belief.of({"digit": None if own == "?" else own}))
'''


@pytest.fixture
def grid(tmp_path):
    """Writes a grid, beside the digits task and its ten scenarios, away from where commands run."""
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "digits.py").write_text(DIGITS)
    (folder / "ten.json").write_text(json.dumps(list(range(10))))

    def write(text, name="grid.toml"):
        (folder / name).write_text(text, encoding="utf-8")
        return Path("project", name)

    return write


@pytest.fixture
def digits(grid):
    """A grid in which `none` wins the five even scenarios, and `first` wins all ten."""

    def write(more="", name="grid.toml"):
        return grid(
            f"""
            tasks = "digits.py"
            data = "ten.json"
            levels = ["none", "first"]
            speakers = {{ picker = "digits.py:Picker" }}
            minds = {{ sharp = "digits.py:Sharp" }}
            {more}
            """,
            name,
        )

    return write
