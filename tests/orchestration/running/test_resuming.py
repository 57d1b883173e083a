"""The same command adds what a run lacks, and no other command mixes its games in."""

import shutil
from itertools import count
from pathlib import Path

import pytest

from minddial.agents.prompting.prompts import GENERAL
from minddial.orchestration import Run
from support.games import call, question_in
from support.runs import CALLS, Metered, evaluation, ids, lines
from support.server import Fail, FakeServer

TASK = """
from minddial.environments.mutualfriend.task import MutualFriend

class Mine(MutualFriend):
    name = "mine"
    version = 1
"""


def files(folder="run"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_with_5_games_stored_and_20_asked_for_15_are_added(capsys):
    with FakeServer(model := Metered()) as server:
        call(capsys, *evaluation(server, 5))
        stored = Path("run/games.jsonl").read_bytes()
        Path("run/cache.sqlite").unlink()
        more = call(capsys, *evaluation(server, 20, concurrency=4))
        fewer = call(capsys, *evaluation(server, 3))
    assert (more.json["games"], fewer.json["games"]) == (20, 3)
    assert Path("run/games.jsonl").read_bytes().startswith(stored)
    assert ids() == sorted(f"mutualfriend-{index}" for index in range(20))
    assert model.answered == 20 * CALLS


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (("stand-in", "other"), "speaker was openai:stand-in and is now openai:other"),
        (("/v1", "/v1,temperature=0.5"), "temperature was not set and is now 0.5"),
        (("/v1", "/v1,level=first"), "level was both and is now first"),
        (("/v1", "/v1,calls=one"), "calls was not set and is now one"),
        (("/v1", "/other/v1"), "base_url was"),
        (("--json", "--seed=1"), "seed was 0 and is now 1"),
        (("--json", "--max-turns=9"), "max turns was 20 and is now 9"),
        (("mutualfriend", "casino"), "task was mutualfriend and is now casino"),
    ],
)
def test_a_changed_setting_is_refused_by_name(capsys, change, named):
    with FakeServer(model := Metered()) as server:
        call(capsys, *evaluation(server, 1))
        before = files()
        refused = call(capsys, *(word.replace(*change) for word in evaluation(server, 2)))
    assert refused.status == 2
    assert named in refused.err
    assert (files(), model.answered) == (before, CALLS)


@pytest.mark.parametrize(
    ("path", "change", "named"),
    [
        ("prompts/utterance.jinja", ("short", "long"), "prompts was"),
        ("task.py", ("version = 1", "version = 2"), "task version was 1 and is now 2"),
        ("task.py", ("version = 1", "version = 1\n    extra = 0"), "task code was"),
    ],
)
def test_an_edited_prompt_or_task_is_refused_by_name(capsys, path, change, named):
    Path("task.py").write_text(TASK)
    Path("prompts").mkdir()
    shutil.copy(GENERAL / "utterance.jinja", "prompts")
    with FakeServer(Metered()) as server:
        options = {"task": "task.py", "keys": ",prompts=prompts"}
        assert call(capsys, *evaluation(server, 1, **options)).status == 0
        Path(path).write_text(Path(path).read_text().replace(*change))
        refused = call(capsys, *evaluation(server, 2, **options))
    assert refused.status == 2
    assert named in refused.err
    assert ids() == ["mine-0"]


def test_patience_may_change_between_starts(capsys):
    with FakeServer(Metered()) as server:
        call(capsys, *evaluation(server, 1))
        again = call(capsys, *evaluation(server, 2, keys=",timeout=900,retries=1", concurrency=5))
    assert (again.status, again.json["games"]) == (0, 2)


def test_a_mistyped_model_can_be_put_right_while_it_has_no_game(capsys):
    with FakeServer(Fail(404, "The model does not exist", "model_not_found")) as server:
        mistyped = [word.replace("stand-in", "stand-ni") for word in evaluation(server, 2)]
        assert "has no model 'stand-ni'" in call(capsys, *mistyped).err
        server.handler = Metered()
        mended = call(capsys, *evaluation(server, 2))
    assert (mended.status, mended.json["games"], mended.json["errors"]) == (0, 2, 0)


def test_a_finished_run_replays_with_the_server_gone(capsys):
    with FakeServer(Metered()) as server:
        live = call(capsys, *evaluation(server, 3)).json
    records = lines()
    replay = call(capsys, "replay", "run")
    assert replay.status == 0
    assert Run("run").game().history[0].utterance in replay.out
    Path("run/games.jsonl").unlink()
    again = call(capsys, *evaluation(server, 3)).json
    assert lines() == records
    assert (again.pop("spent")["calls"], live.pop("spent")["calls"]) == (0, 3 * CALLS)
    assert again == live


def test_three_repeats_at_temperature_1_are_three_calls(capsys):
    numbers, model = count(), Metered()

    def sampled(body):
        return f"How about {next(numbers)}?" if question_in(body) == "utterance" else model(body)

    Path("grid.toml").write_text(
        'tasks = ["mutualfriend"]\nspeakers = ["openai:stand-in,temperature=1"]\n'
        "games = 1\nrepeats = 3\n"
    )
    with FakeServer(sampled) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_BASE_URL", server.url)
        result = call(capsys, "eval", "grid.toml", "--out", "run", "--concurrency", 1, "--json")
    assert result.status == 0, result.err
    games = list(Run("run").games())
    assert len({game.events[0].prompt for game in games}) == 1
    assert len({game.history[0].utterance for game in games}) == 3
    assert len(server.requests) == 3 * CALLS


@pytest.mark.parametrize("task", ["mutualfriend", "casino"])
def test_seed_7_gives_the_same_games_one_at_a_time_or_eight(capsys, task):
    words = ["eval", task, "--games", 8, "--json", "--seed"]
    one = call(capsys, *words, 7, "--concurrency", 1, "--out", "one").json
    eight = call(capsys, *words, 7, "--concurrency", 8, "--out", "eight").json
    assert lines("one") == lines("eight")
    assert one | {"run": ""} == eight | {"run": ""}
    assert len({str(game.scenario) for game in Run("one").games()}) > 1
