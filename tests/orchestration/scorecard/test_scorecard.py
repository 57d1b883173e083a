"""`minddial eval tom`."""

import json
import shutil
from pathlib import Path
from random import Random

import pytest

from minddial.environments import InputError, MindDialError, load_task
from minddial.environments.registry import BUILT_IN
from minddial.environments.saving import dump_scenario
from minddial.orchestration import Run, belief_rows, evaluate, fork, play
from minddial.orchestration.scorecard.report import Scorecard
from minddial.orchestration.scorecard.suite import shipped_suite, stored_suite
from support.data import ROOT
from support.games import call, events, model_at, question_in, whole_prompt
from support.server import Fail, FakeServer

# One scenario of each task, played by baseline. Its belief graphs were left out to save room.
SAMPLE = ROOT / "tests" / "samples" / "scorecard-v1.tar.xz"


@pytest.fixture
def sample():
    shutil.unpack_archive(SAMPLE, "sample", filter="data")
    return Path("sample")


@pytest.fixture(scope="module")
def planner(tmp_path_factory):
    return evaluate("tom", games=2, out=tmp_path_factory.mktemp("tom"), workers=1)


def chatter(body):
    """A model that talks, and never forms a belief or an action that can be read."""
    return "Hello there." if question_in(body) == "utterance" else "perhaps|perhaps"


def test_the_suite_has_every_built_in_task_and_its_version_pins_the_scenarios(sample):
    suite = shipped_suite()
    assert suite.tasks.keys() == set(BUILT_IN)
    assert suite == stored_suite(sample), "Raise the suite's version, and add a new sample."
    for game in Run(sample).games():
        task = load_task(game.setup.task)
        scenario = dump_scenario(task, task.generate(Random(f"{suite.seed}/0")))
        assert (task.version, scenario) == (game.setup.task_version, game.scenario)


def test_the_planner_as_the_agent_equals_its_reference_and_follows_an_edit(planner):
    card = planner["scorecard"]
    assert (planner["games"], planner["errors"], card["missing"]) == (2 * (7 * 4 + 3 * 2), 0, 0)
    for figures in (card["overall"], *card["tasks"].values()):
        assert figures["outcome"]["agent"] == figures["outcome"]["planner"]
        assert figures["marks"] == figures["planner_marks"]
    house = card["tasks"]["house"]
    assert house["marks"]["second_false_belief"]["value"] == 100
    assert house["gains"]["edited_belief"]["value"] == 100
    assert house["outcome"]["no_talk"]["value"] == 0


def test_outcomes_are_the_agents_own_in_either_seat_and_tasks_weigh_the_same(planner):
    games = [g for g in Run(planner["run"]).games() if g.setup.cell == "casino_agent"]
    assert [game.setup.rotation for game in games] == [0, 1]
    points = sum(game.outcome.score.points[game.setup.rotation] for game in games) / 2
    card = planner["scorecard"]
    figures = {name: task["outcome"]["agent"]["value"] for name, task in card["tasks"].items()}
    assert figures["casino"] == pytest.approx(points)
    figures["casino"] *= 100 / 36
    figures["dealornodeal"] *= 100 / 10
    assert card["overall"]["outcome"]["agent"]["value"] == pytest.approx(sum(figures.values()) / 7)


def test_the_oracle_is_right_in_both_orders_and_kept_apart(planner):
    oracle = Path(planner["run"], "oracle")
    marked = [r for r in belief_rows(oracle) if r["player"] == 1 and r["correct"] is not None]
    assert {row["order"] for row in marked} == {1, 2}
    assert [row for row in marked if not row["correct"]] == []
    assert all("mind=oracle" in g.setup.seats[g.setup.rotation] for g in Run(oracle).games())
    assert not any("oracle" in game.setup.cell for game in Run(planner["run"]).games())
    with pytest.raises(InputError, match="oracle"):
        play("house", "planner,mind=oracle")
    with pytest.raises(InputError, match="oracle"):
        fork(oracle, turn=1)


def test_a_prompted_seat_is_estimated_stopped_by_its_budget_and_resumed():
    with FakeServer(chatter) as server:
        settings = {"agent": model_at(server), "games": 1}
        forecast = evaluate("tom", dry_run=True, **settings)
        assert (forecast["games"], server.requests) == (34, [])
        assert not Path("runs").exists()
        assert forecast["cells"]["house_edited"]["expected"]["calls"] > 0
        with pytest.raises(MindDialError, match="budget"):
            evaluate("tom", budget_tokens=300, **settings)
        result = evaluate("tom", **settings)
        calls = len(server.requests)
        assert evaluate("tom", **settings)["scorecard"] == result["scorecard"]
        assert len(server.requests) == calls
    assert (result["games"], result["run"]) == (34, "runs/tom-scripted")
    assert result["scorecard"]["overall"]["gains"]["edited_belief"]["value"] == 0
    assert any("agent forfeited" in warning for warning in result["scorecard"]["warnings"])
    runs = (Run(Path(result["run"], part)) for part in ("", "oracle", "forks"))
    assert calls == sum(len(events(game, "called")) for run in runs for game in run.games())
    # The partner's calendar decides the best time, so only the oracle's prompts can name it.
    game = Run(Path(result["run"], "oracle")).game("meeting_oracle-0")
    (best,) = game.outcome.solution[0].values()
    assert events(game, "believed", 0)[0].beliefs.first.values == game.outcome.solution[0]
    assert best in events(game, "called", 0)[0].prompt
    assert "belief" not in events(game, "called", 0)[0].question


def test_a_model_whose_dialogues_outgrow_its_context_still_gets_a_whole_card():
    def small(body):
        if whole_prompt(body).count("Hello there.") >= 2:
            return Fail(400, "prompt is too long")
        return {"finished": "no", "decision": "wait"}.get(question_in(body)) or chatter(body)

    with FakeServer(small) as server:
        result = evaluate("tom", agent=model_at(server, "level=first"), games=1)
    assert (result["games"], result["scorecard"]["missing"]) == (34, 0)
    assert result["cells"]["mutualfriend_edited"]["reasons"] == {"context_overflow": 1}


@pytest.mark.parametrize(
    ("spec", "conditions"),
    [
        ("planner,level=none", {"agent", "planner", "oracle"}),
        ("openai:m,calls=one", {"agent", "no-beliefs", "planner"}),
        (
            "planner,mind=openai:m,temperature=0",
            {"agent", "no-beliefs", "planner", "oracle", "unedited", "edited"},
        ),
    ],
)
def test_a_test_that_an_agent_cannot_take_is_left_out(spec, conditions):
    cells = evaluate("tom", agent=spec, games=1, dry_run=True)["cells"]
    assert {label.partition("_")[2] for label in cells} == conditions


def test_a_stored_scorecard_fits_one_screen_and_owns_up_to_missing_games(sample, capsys):
    lines = repr(Scorecard(sample)).splitlines()
    assert lines[0] == "Scorecard tom, version 1: baseline"
    assert len(lines) <= 39
    assert "casino: results" in call(capsys, "report", sample, "--full").out
    games = sample / "oracle" / "games.jsonl"
    games.write_text("".join(games.read_text().splitlines(keepends=True)[1:]))
    result = call(capsys, "report", sample, "--json")
    assert (result.status, result.json["missing"]) == (1, 1)
    assert result.json["overall"]["outcome"]["oracle"] is None


def test_nothing_can_change_the_suite_or_mix_two_of_them(sample, capsys):
    for words in (["--seed", 0], ["--max-turns", 4], ["--seat", "planner"]):
        result = call(capsys, "eval", "tom", *words)
        assert (result.status, f"takes no {words[0]}" in result.err) == (2, True)
    path = sample / "suite.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 0}))
    with pytest.raises(InputError, match="another suite"):
        evaluate("tom", agent="baseline", out=sample)
