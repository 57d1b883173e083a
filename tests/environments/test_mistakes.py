"""An author's slips are named by any command, with no traceback and no score."""

import re
from pathlib import Path

import numpy as np
import pytest

from minddial.environments import IllegalMove, Score, Slot
from minddial.orchestration import Run
from support.data import ROOT

SOUND = (ROOT / "examples" / "whodunit.py").read_text()
WIN = "accused == [culprit, culprit]"


def edited(old, new):
    assert old in SOUND
    Path("mine.py").write_text(SOUND.replace(old, new, 1))
    return "mine.py"


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("Whodunit(Task):", "Whodunit(Task)", 2, r"SyntaxError.*mine.py, line \d+"),
        ("Whodunit(Task)", "Whodunit", 2, "defines no Task"),
        ('name = "whodunit"', "", 2, "has no name"),
        ("def score(", "def scores(", 2, r"lacks these methods: score\(self, state\)"),
        ("rules(self, table)", "rules(self)", 2, r"must be the method rules\(self, table\)"),
        ("max_turns = 6", "objects = ['hat']", 2, "`objects` must be the method"),
        ("max_turns = 6", "seats = 1", 2, "seats = 1"),
        ("max_turns = 6", "metrics = ['wins']", 2, "list of Metric"),
        ("(SUSPECTS, 7)", "(SUSPECTS, 8)", 1, r"Sample larger.*mine.py, line 21"),
        ("[[suspect] for", "[suspect for", 1, r"A table takes lists.*mine.py, line 25"),
        ('Table(["has an alibi"], ', "list(", 2, r"table\(\) returned .* must return a Table"),
        ("return (\n", "(\n", 2, r"rules\(\) returned None"),
        ('[Slot("thief", SUSPECTS)]', 'Slot("thief", SUSPECTS)', 2, "a list of Slot"),
        ('"thief", SUSPECTS)', '"thief", "chef")', 1, "not one string"),
        ("SUSPECTS)]\n", "SUSPECTS)] * 2\n", 2, "Two slots are called 'thief'"),
        ('ActionForm("accuse"', 'ActionForm("point at"', 2, "cannot be called 'point at'"),
        ('ActionForm("accuse"', 'ActionForm("quit"', 2, "cannot be called 'quit'"),
        ('"name the thief", ', "", 2, "declared wrongly"),
        ('return "accused" if', "return True if", 2, r"ending\(\) returned True"),
        ('latest("accuse")', 'latest("acuse")', 2, "Did you mean 'accuse'"),
        ("return Score(", "return dict(won=", 2, "must return a Score"),
        (WIN, "[one == culprit for one in accused]", 1, "success is True or False"),
        (WIN, '"lost"', 1, "success is True or False"),
        ('{"thief": case.culprit}', "case.culprit", 2, r"solution\(\) returned"),
        (
            "@dataclass(frozen=True)\nclass Case:",
            "class Case:\n    def __init__(s, *a): s.culprit, s.alibis = a",
            2,
            "cannot be saved. Make it a frozen dataclass",
        ),
    ],
)
def test_a_slip_in_a_task_is_named(minddial, old, new, status, message):
    result = minddial("eval", edited(old, new), "--games", 1, status=status)
    assert re.search(message, result["error"]), result["error"]
    assert not result.get("games")


def test_a_file_as_windows_saves_it_loads(minddial):
    Path("My Task.PY").write_text(SOUND, encoding="utf-8-sig", newline="\r\n")
    assert minddial("eval", "My Task.PY", "--games", 1)["games"] == 1


def test_a_forgotten_suffix_gets_a_hint(minddial):
    edited("", "")
    assert "write mine.py" in minddial("play", "mine", status=2)["error"]


def test_a_numeric_solution_is_stored_as_the_text_that_beliefs_hold(minddial):
    result = minddial("play", edited('{"thief": case.culprit}', '{"thief": 7}'))
    (game,) = Run(result["run"]).games()
    assert game.outcome.solution == ({"thief": "7"},) * 2


def test_lists_and_numpy_numbers_become_what_a_record_holds():
    score = Score(np.True_, measures={"n": np.int64(2), "each": np.array([1, 2])}, points=[3, 4])
    assert repr(score) == repr(Score(True, measures={"n": 2, "each": (1, 2)}, points=(3, 4)))


def test_a_long_run_of_numbers_is_not_spelled_out():
    with pytest.raises(IllegalMove, match="the whole numbers from 1 to 100"):
        Slot("price", range(1, 101)).read("400")
    assert Slot("price", range(0, 100, 5)).listing.startswith("0, 5, 10")


@pytest.mark.parametrize(
    ("spec", "method", "message"),
    [
        ("my.py:Mine", "speak(self, turn, beliefs): return 'Hi'", "returned 'Hi'. It must"),
        ("my.py:Mine", "speak(self, turn, beliefs): return Move(None)", "It must return Move"),
        ("my.py:Mine", "say(self): pass", r"no method speak\(self, turn, beliefs\)"),
        ("baseline,mind=my.py:Mine", "believe(self, turn, level): return {}", "return Beliefs"),
        (
            "baseline,mind=my.py:Mine",
            "believe(self, turn, level): return Beliefs(Belief.of({'culprit': 'chef'}))",
            "for the slots thief",
        ),
        (
            "baseline,mind=my.py:Mine",
            "believe(self, turn, level): return Beliefs(None, {turn.view.seat: Belief()})",
            "another seat's number",
        ),
    ],
)
def test_a_slip_in_a_mind_or_a_speaker_is_named(minddial, spec, method, message):
    head = "from minddial.environments import *\nclass Mine:\n    def __init__(self, task): pass\n"
    Path("my.py").write_text(f"{head}    def {method}\n")
    error = minddial("play", edited("", ""), "--agent", spec, status=2)["error"]
    assert "'my.py:Mine'" in error
    assert re.search(message, error), error
