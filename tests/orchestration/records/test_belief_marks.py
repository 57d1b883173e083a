"""Marks that every task gets, with expected values worked out from the rules."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest

from minddial.environments import (
    ActionForm,
    Perception,
    Score,
    Slot,
    Solutions,
    Table,
    Task,
    World,
)
from minddial.orchestration import Run, belief_rows, beliefs, build_report, evaluate, finetune, fork

KEY = Slot("key", ["basket", "box"])
PLAYERS = """
from minddial.environments import Belief, Beliefs, Estimate, Move


class Part:
    def __init__(self, task):
        pass


class Correct(Part):
    async def believe(self, turn, level):
        view = turn.view
        (other,), ((_, own),) = view.others, view.table.rows
        shared = any(p.rows and other in p.witnesses for p in view.history)
        theirs = own if shared else "basket"
        return Beliefs(Belief.of({"key": own}), {other: Belief.of({"key": theirs})})


class Egocentric(Part):
    async def believe(self, turn, level):
        own = Belief.of({"key": turn.view.table.rows[0][1]})
        return Beliefs(own, dict.fromkeys(turn.view.others, own))


class Stubborn(Part):
    async def believe(self, turn, level):
        chances = {slot.name: dict(zip(slot.values, (0.8, 0.2))) for slot in turn.view.slots}
        sure = Belief({name: Estimate(max(p, key=p.get), p) for name, p in chances.items()})
        return Beliefs(sure, dict.fromkeys(turn.view.others, sure))


class Quiet(Part):
    words = ""

    async def speak(self, turn, beliefs):
        view = turn.view
        if view.seat == 0:
            return Move("", view.form("look").fill(beliefs.first.values))
        return Move(self.words) if view.history else Move("", view.form("put").pick(["box"]))


class Talker(Quiet):
    words = "It is in the box."


class Guesser(Part):
    async def speak(self, turn, beliefs):
        return Move("This.", turn.view.form("pick").fill(beliefs.first.values))
"""


@dataclass(frozen=True)
class Room:
    key: str = "basket"


@dataclass(frozen=True)
class KeyMoved(World[Room]):
    """Bob moves the key from the basket to the box, and has one more move. Then Alice looks."""

    watched: bool = False
    name = "key"

    def generate(self, rng):
        return Room()

    def table(self, room, seat):
        return Table(["thing", "place"], [["key", room.key]])

    def rules(self, table):
        return "Find the key."

    def slots(self, table):
        return [KEY]

    def actions(self, table):
        return [ActionForm("put", "put it", [KEY]), ActionForm("look", "look", [KEY])]

    def next_seat(self, state):
        return int(len(state.history) < 2)

    def change(self, room, played):
        return Room(played.action.values["key"]) if played.seat and played.action else room

    def perceive(self, before, played, after, seat):
        present = (0, 1) if self.watched else (1,)
        if played.seat and played.action and seat in present:
            return Perception(rows=[["key", after.key]], witnesses=present)
        return Perception(action=False)

    def ending(self, state):
        return "looked" if state.latest("look") else None

    def score(self, state):
        return Score(state.latest("look").get(0) == {"key": state.world.key})

    def solution(self, room, seat):
        return {"key": room.key}


@dataclass(frozen=True)
class Pairs(Task[int]):
    """The answers b-b and a-c are equally good."""

    name = "pairs"

    def generate(self, rng):
        return 0

    def table(self, scenario, seat):
        return Table(["hint"], [["none"]])

    def rules(self, table):
        return "Pick a pair."

    def slots(self, table):
        return [Slot("left", ["a", "b"]), Slot("right", ["c", "b"])]

    def actions(self, table):
        return [ActionForm("pick", "pick a pair", self.slots(table), ends=True)]

    def ending(self, state):
        return "picked" if state.latest("pick") else None

    def score(self, state):
        return Score(True)

    def solution(self, scenario, seat):
        return Solutions([{"left": "b", "right": "b"}, {"left": "a", "right": "c"}])


def played(task, mind, speaker="Quiet", out="run"):
    Path("players.py").write_text(PLAYERS)
    seat = f"players.py:{speaker},mind=players.py:{mind}"
    assert evaluate(task, agent=seat, games=1, out=out)["games"] == 1
    return build_report(out).as_json()["cells"][0]


def values(cell):
    return {name: mark["value"] for name, mark in cell["marks"].items()}


def test_each_belief_is_marked_against_the_truth_of_its_moment():
    played(KeyMoved(), "Correct")
    rows = pd.DataFrame(belief_rows("run"))
    columns = ["move", "seat", "order", "value", "truth", "target", "correct", "false_belief"]
    assert rows[columns].values.tolist() == [
        [0, 1, 1, "basket", "basket", "basket", True, False],
        [0, 1, 2, "basket", "basket", "basket", True, False],
        [1, 1, 1, "box", "box", "box", True, False],
        [1, 1, 2, "basket", "box", "basket", True, True],
        [2, 0, 1, "basket", "box", "box", False, True],
        [2, 0, 2, "basket", "box", "box", False, False],
    ]


def test_an_egocentric_mind_is_marked_below_a_correct_one():
    right, wrong = (played(KeyMoved(), mind, out=mind) for mind in ("Correct", "Egocentric"))
    assert values(right)["second_false_belief"] == 100
    assert values(wrong)["second_false_belief"] == 0
    assert values(right)["second_true_belief"] == values(wrong)["second_true_belief"] == 100
    assert values(right)["second_accuracy"] == pytest.approx(200 / 3)
    assert values(wrong)["second_accuracy"] == pytest.approx(100 / 3)
    assert right["belief_accuracy"]["value"] > wrong["belief_accuracy"]["value"]


def test_a_belief_that_the_record_cannot_date_is_not_marked_against():
    # Alice's only belief comes after she has seen the move, so it says nothing of the time before.
    cell = played(KeyMoved(watched=True), "Correct")
    assert cell["marks"]["second_accuracy"] | {"low": 0} == {
        "value": 100, "low": 0, "high": 100, "count": 2,
    }  # fmt: skip
    assert "second_false_belief" not in cell["marks"]


def test_a_thing_that_was_spoken_of_is_no_false_belief_case():
    played(KeyMoved(), "Correct", "Talker")
    assert [row["false_belief"] for row in belief_rows("run") if row["seat"] == 0] == [None, None]


def test_any_of_several_solutions_is_right_and_probabilities_are_scored():
    marks = values(played(Pairs(), "Stubborn", "Guesser"))
    assert (marks["first_accuracy"], marks["first_brier"]) == (100, pytest.approx(0))
    assert marks["first_calibration_error"] == pytest.approx(0.2)


def test_calibration_and_the_brier_score_follow_their_definitions():
    marks = values(played(KeyMoved(), "Stubborn"))
    # It gives the basket 0.8 three times, and is right once.
    assert marks["first_calibration_error"] == pytest.approx(0.8 - 1 / 3)
    assert marks["first_brier"] == pytest.approx((2 * 0.2**2 + 2 * 2 * 0.8**2) / 3)


def test_another_mind_is_marked_on_a_run_against_what_its_players_believed():
    played(KeyMoved(), "Correct")
    right, wrong, fixed = (
        beliefs(KeyMoved(), "run", f"players.py:{mind}")
        for mind in ("Correct", "Egocentric", "Stubborn")
    )
    assert (right["marks"]["second_false_belief"], wrong["marks"]["second_false_belief"]) == (
        100,
        0,
    )
    assert right["marks"]["first_accuracy"] == right["marks"]["second_accuracy"] == 50
    # Against itself in the other seat, a mind that always says "basket" would be perfect.
    assert (fixed["marks"]["second_accuracy"], fixed["second_order_against"]) == (50, "players")


def test_the_graph_has_the_truth_of_its_move_and_who_heard_what():
    played(KeyMoved(), "Correct", "Talker")
    graph = Run("run").game().graph(1)
    edges = {(one, kind, other) for one, other, kind in graph.edges(data="kind")}
    assert {("slot:key", "is", "value:key:box"), ("player:0", "heard", "utterance:1")} <= edges
    assert ("slot:key", "is", "value:key:basket") not in edges


def test_a_fork_of_a_changing_world_keeps_what_each_seat_had_seen():
    played(KeyMoved(), "Correct", "Talker")
    change = {"turn": 1, "belief": {"key": "box"}, "who": "Alice", "repeats": 1}
    result = fork("run", task=KeyMoved(), out="forks", **change)
    assert result["difference"]["success"]["value"] == 100
    assert [game.history[0] for game in Run("forks").games()] == [Run("run").game().history[0]] * 2


def test_examples_to_train_on_hold_only_what_the_seat_perceived():
    played(KeyMoved(), "Correct")
    settings = {"mind": "players.py:Correct", "outcome": "all", "validation": 0, "share": 100}
    finetune(KeyMoved(), "run", "out", export=True, **settings)
    alices, *bobs = (
        pair["messages"] for _, pair in pd.read_json("out/stage2.jsonl", lines=True).iterrows()
    )
    assert "box" not in alices[0]["content"]
    assert [answer["content"] for _, answer in (alices, *bobs)] == ["/look basket", "/put box", ""]
    assert "box" in bobs[1][0]["content"]


def test_a_game_shows_itself_in_a_notebook_with_its_words_as_text():
    played(KeyMoved(), "Correct", "Talker")
    path = Path("run/games.jsonl")
    path.write_text(path.read_text().replace("It is in", "<script>It is in"))
    html = Run("run").game()._repr_html_()
    assert "&lt;script&gt;It is in the box." in html
    assert "<script" not in html
    assert '<img alt="The beliefs' in html
