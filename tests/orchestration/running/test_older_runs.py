"""A run outlasts a change to the built-in players, and never mixes their games in silence."""

import re
from pathlib import Path

import pytest

from minddial.environments import InputError
from minddial.environments.casino.task import Casino
from minddial.orchestration import Run, build_report, evaluate, fork
from minddial.orchestration.game import defaults
from support.data import ROOT
from support.games import call, model_at
from support.runs import lines
from support.server import FakeServer
from support.stand_in import stand_in

RELEASED = f"prompts={ROOT / 'agents' / 'prompting' / 'templates_v1'}"


@pytest.fixture
def improve(monkeypatch):
    return lambda: monkeypatch.setattr(Casino, "player_version", Casino.player_version + 1)


@pytest.mark.parametrize("seat", ["planner,level=none", "baseline,mind=bayes"])
def test_a_run_goes_on_with_a_changed_player_and_always_says_so(improve, seat):
    assert "warnings" not in evaluate("casino", agent=seat, games=2, out="run")
    old = lines("run")
    improve()
    assert "both branches use today's" in fork("run", 0, turn=1, repeats=1)["warnings"][0]
    assert evaluate("casino", agent=seat, games=3, out="run", dry_run=True)["games"] == 1
    for games in (2, 3, 4):
        result = evaluate("casino", agent=seat, games=games, out="run")
        assert result["games"] == games and "played the first 2 " in result["warnings"][0]
    assert all(line in lines("run") for line in old)
    assert "played the first 2 " in build_report("run").warnings[0]
    assert "both branches use today's" in fork("run", 0, turn=1, repeats=1)["warnings"][0]
    with pytest.raises(InputError, match="seed was 0 and is now 1"):
        evaluate("casino", agent=seat, games=4, seed=1, out="run")


@pytest.mark.parametrize("seat", ["baseline,mind=mentions", "baseline,level=none"])
def test_seats_that_use_neither_planner_nor_bayes_go_on(improve, seat):
    evaluate("casino", agent=seat, games=1, out="run")
    improve()
    result = evaluate("casino", agent=seat, games=2, out="run")
    assert result["games"] == 2 and "warnings" not in result


def test_a_run_goes_on_with_the_prompts_of_the_first_release(capsys):
    with FakeServer(stand_in(2)) as server:
        for folder, games in (("whole", 2), ("run", 1)):
            evaluate("mutualfriend", agent=model_at(server, RELEASED), games=games, out=folder)
        for path in Path().glob("*/*.json*"):
            path.write_text(re.sub(r',prompts=[^"]*', "", path.read_text()))
        words = ["eval", "mutualfriend", "--agent", model_at(server), "--games", 2]
        assert "prompts that it began with" in call(capsys, *words, "--out", "run").err
        assert fork("run", turn=1, repeats=1)["warnings"] == []
    assert lines("run") == lines("whole")


def test_a_cell_that_asks_for_older_prompts_does_not_pass_them_on():
    with FakeServer(stand_in(2)) as server:
        speakers = {"old": model_at(server, RELEASED), "new": model_at(server)}
        for names in (["old"], ["old", "new"]):
            chosen = {name: speakers[name] for name in names}
            evaluate({"tasks": "mutualfriend", "speakers": chosen}, games=1, out="run")
    old, new = (cell.settings["seat 1 prompts"] for cell in Run("run").manifest.cells.values())
    assert old != new


def as_if_by_default(folder):
    """The manifest of a time when `baseline` and `mentions` were the defaults."""
    path = Path(folder, "run.json")
    path.write_text(
        re.sub(r'"agent": "\w*"', '"agent": null', path.read_text().replace(",mind=mentions", ""))
    )


def test_a_run_keeps_the_default_players_that_it_began_with(grid):
    grid("")
    options = {"task": "project/digits.py", "out": "run"}
    evaluate(agent="baseline,mind=mentions", games=1, **options)
    as_if_by_default("run")
    assert [evaluate(games=games, **options)["games"] for games in (2, 3)] == [2, 3]
    (stored,) = Run("run").manifest.cells.values()
    assert stored.cell.seats == ("baseline", "baseline")
    assert stored.settings["seat 1 mind"] == "mentions"


def test_a_grid_keeps_the_default_players_that_it_began_with(grid):
    evaluate(grid('tasks = "digits.py"\nspeakers = "baseline,mind=mentions"'), games=1, out="run")
    as_if_by_default("run")
    cells = evaluate(grid('tasks = "digits.py"'), games=2, out="run")["cells"]
    assert {label: cell["games"] for label, cell in cells.items()} == {
        "digits_baseline_mentions_both": 2
    }


def test_a_speaker_that_was_asked_for_is_not_taken_for_a_default(grid, monkeypatch):
    grid("")
    monkeypatch.setattr(defaults, "default_speaker", lambda task: "project/digits.py:Picker")
    evaluate("project/digits.py", agent="baseline", games=1, out="run")
    with pytest.raises(InputError, match="speaker was baseline and is now"):
        evaluate("project/digits.py", games=2, out="run")


@pytest.mark.parametrize("command", ["play", "eval"])
def test_a_task_without_a_planner_says_why_baseline_plays_it(capsys, grid, command):
    grid("")
    task = Path("project/digits.py")
    source = task.read_text().replace("def solution", "def unused")
    task.write_text(source.replace("state.scenario * won, 1", "won, won"))
    words = [command, task, "--json", *["--games", 1] * (command == "eval")]
    assert "has no planner, so baseline plays it. It has no solution" in call(capsys, *words).err
    assert "planner" not in call(capsys, *words, "--agent", "baseline").err
