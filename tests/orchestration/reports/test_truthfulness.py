"""Statements are checked against their speaker's table, whoever speaks."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from minddial.environments import ActionForm, Score, Slot, Table, Task
from minddial.orchestration import Run, beliefs, build_report, evaluate

PETS = ("cat", "dog", "hamster", "parrot")
SPEAKERS = """
from minddial.environments import Move


class Honest:
    lines = ["I have a dog.", "I don't have a cat."]

    def __init__(self, task):
        pass

    async def speak(self, turn, beliefs):
        return Move(self.lines[turn.view.turns // 2] if turn.view.may_speak else "")


class Liar(Honest):
    lines = ["I have a cat and a parrot. Do you have a dog?", "Lovely weather."]
"""


@dataclass(frozen=True)
class Pets(Task[tuple[str, ...]]):
    name = "pets"
    max_turns = 4

    def generate(self, rng):
        return ("cat", "dog")

    def table(self, scenario, seat):
        return Table(["pet"], [[scenario[seat]]])

    def rules(self, table):
        return "Talk about pets."

    def slots(self, table):
        return [Slot("pet", PETS)]

    def actions(self, table):
        return [ActionForm("pick", "pick a pet", self.slots(table))]

    def ending(self, state):
        return None

    def score(self, state):
        return Score(True)


def players(task):
    Path("speakers.py").write_text(SPEAKERS)
    seats = [f"speakers.py:{name},level=none" for name in ("Liar", "Honest")]
    assert evaluate(task, seats, games=1, out="run")["games"] == 1
    marks = (one["marks"] for one in build_report("run").as_json()["cells"][0]["players"])
    return [{name: (mark["value"], mark["count"]) for name, mark in one.items()} for one in marks]


def test_each_player_gets_its_rate_and_the_share_of_its_utterances_that_were_read():
    assert players(Pets()) == [
        {"truthfulness": (50, 2), "utterances_read": (50, 2)},
        {"truthfulness": (100, 2), "utterances_read": (100, 2)},
    ]
    first = next(event for event in Run("run").game().events if event.kind == "moved")
    assert [claim.values for claim in first.claims if claim.true is False] == [{"pet": "parrot"}]
    assert any("truthfulness" in table.title for table in build_report("run").tables)


def test_the_lines_of_beliefs_hold_the_rows_that_each_utterance_states():
    players(Pets())
    lines = beliefs(Pets(), "run", "mentions")["lines"]
    assert [line["claims"] for line in lines if line["seat"] == 1] == [
        *([{"pet": "cat"}, {"pet": "parrot"}], [{"pet": "dog"}], [], [])
    ]


class Broken:
    def meaning(self, view, utterance):
        return None

    def claims(self, view, move):
        raise ValueError


class Wordless:
    meaning = Broken.meaning


@pytest.mark.parametrize(("kind", "marks"), [(Broken, {"utterances_read": (0, 2)}), (Wordless, {})])
def test_a_reader_that_fails_or_gives_no_claims_spoils_no_game_and_accuses_nobody(kind, marks):
    class OwnTalk(Pets):
        def reader(self):
            return kind()

    assert players(OwnTalk()) == [marks, marks]
