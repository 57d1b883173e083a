"""The files and commands of the tutorial and the references, as the pages give them."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from minddial.orchestration import Run
from support.data import ROOT
from support.games import whole_prompt
from support.server import FakeServer, last_message

SUSPECTS = {"butler", "chef", "doctor", "gardener", "maid", "pilot", "tutor"}


@pytest.fixture(autouse=True)
def forget_the_imported_task():
    yield
    sys.modules.pop("whodunit", None)


def follow(page):
    """Saves the page's files, and gives its commands, each with the lines piped into it."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    files = re.findall(r"`(\w+\.py)`[^`]*:\n\n```python\n(.*?)```", text, re.DOTALL)
    assert len(files) == text.count("```python")
    for name, code in files:
        Path(name).write_text(code, encoding="utf-8")
    commands = {}
    for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines():
        before, _, words = line.rpartition("minddial ")
        typed = shlex.split(before)[1].replace("\\n", "\n") if before else ""
        commands[line] = shlex.split(words), typed
    return commands


def only_game(result):
    (game,) = Run(result["run"]).games()
    return game


def test_the_tutorials_task_is_the_example_and_has_at_most_60_lines():
    follow("tutorial.md")
    code = Path("whodunit.py").read_text()
    assert code == (ROOT / "examples" / "whodunit.py").read_text()
    formatted = subprocess.run(
        [sys.executable, "-m", "ruff", "format", "--isolated", "--no-cache", "-"],
        input=code,
        capture_output=True,
        text=True,
        check=True,
    )
    assert max(len(code.splitlines()), len(formatted.stdout.splitlines())) <= 60


def test_the_tutorials_world_is_the_example_and_the_examples_are_short():
    follow("tutorial.md")
    code = Path("key_and_basket.py").read_text()
    assert code == (ROOT / "examples" / "key_and_basket.py").read_text()
    assert len(code.splitlines()) <= 50
    assert len((ROOT / "examples" / "committee.py").read_text().splitlines()) <= 70


def test_the_tutorial_goes_as_it_says(minddial):
    results = {
        line: minddial(*words, typed=typed)
        for line, (words, typed) in follow("tutorial.md").items()
        if "hf:" not in line
    }

    def result(part):
        (found,) = (result for line, result in results.items() if part in line)
        return found

    person = only_game(result("printf"))
    assert person.history[0].utterance == "Who has an alibi?"
    assert person.history[2].action.values == {"thief": "pilot"}
    assert person.outcome.score.success
    assert {check["status"] for check in result("check whodunit")["checks"]} == {"passed"}
    for run in "out runs/first", "out runs/bayes", "out runs/picnic":
        assert result(run)["success"] == 100
    assert result("without-beliefs")["success"] < 50
    assert result("out runs/egocentric")["success"] < 100
    wrong, right = (cell["marks"] for cell in result("report runs/egocentric")["cells"])
    assert wrong["second_accuracy"]["value"] < right["second_accuracy"]["value"]
    assert "thinks" in Path("beliefs.svg").read_text(encoding="utf-8")


def test_the_tutorials_planted_leak_is_found(minddial):
    follow("tutorial.md")
    file = Path("whodunit.py")
    file.write_text(file.read_text().replace("alibis[seat]", "alibis[0] + case.alibis[1]"))
    checks = minddial("task", "check", file, "--games", 1, "--seed", 7, status=1)["checks"]
    (failed,) = (check for check in checks if check["status"] == "failed")
    assert (failed["name"], failed["seed"], failed["turn"]) == ("private secrets", 7, 0)
    assert "Bob can tell from the table" in failed["detail"]


@pytest.mark.parametrize(
    ("level", "questions"), [("none", 0), ("first", 1), ("second", 1), ("both", 2)]
)
def test_a_task_without_prompts_is_prompted_at_every_level(minddial, level, questions):
    follow("tutorial.md")

    def answer(body):
        return "yes" if "Answer yes" in last_message(body) else "maid"

    with FakeServer(answer) as server:
        spec = f"openai:any,base_url={server.url},level={level}"
        result = minddial("play", "whodunit.py", "--agent", spec, "--seed", 1)
    game = only_game(result)
    assert [played.action.values for played in game.history] == [{"thief": "maid"}] * 2
    # Each seat also speaks, says that it is ready, and accuses.
    assert len(server.requests) == 2 * (questions + 3)
    assert all(game.views[0].rules in whole_prompt(body) for body in server.requests)


@pytest.mark.slow
def test_a_real_model_plays_the_tutorials_task_with_readable_beliefs(minddial):
    (words,) = (words for line, (words, _) in follow("tutorial.md").items() if "hf:" in line)
    game = only_game(minddial(*words))
    assert game.outcome.status == "finished"
    assert game.history[0].utterance
    beliefs = next(event.beliefs for event in game.events if hasattr(event, "beliefs"))
    for belief in beliefs.first, beliefs.second[1]:
        assert belief.values["thief"] in {*SUSPECTS, None}


def test_the_reference_goes_as_it_says(minddial):
    *_, evaluated, played = (minddial(*words) for words, _ in follow("tasks.md").values())
    assert (evaluated["games"], len(evaluated["gain"])) == (10, 2)
    game = only_game(played)
    assert game.outcome.score.summary == f"Sold for {game.scenario[0]}."
    with pytest.warns(UserWarning, match="solution: unchecked"):
        runpy.run_path("test_haggle.py")["test_haggle_keeps_the_contract"]()


def test_the_meeting_pages_commands_run(minddial):
    four, _, evaluated = (minddial(*words) for words, _ in follow("meeting.md").values())
    assert len(only_game(four).views) == 4
    assert (evaluated["games"], evaluated["errors"]) == (5, 0)
