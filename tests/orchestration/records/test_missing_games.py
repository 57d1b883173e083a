"""A run that lacks games says so, and holds nothing that cannot be read."""

import json
import shutil
from pathlib import Path
from random import Random

import pytest

from minddial.environments import InputError, MindDialError
from minddial.orchestration import Run, build_report, evaluate, play
from minddial.orchestration.records import run as run_module
from minddial.orchestration.records import store
from support.data import ROOT
from support.games import Friends, call, events, model_at, script
from support.server import FakeServer, Say

GAMES = Path("runs/grid/games.jsonl")


@pytest.mark.parametrize(("kept", "extra"), [(7, 0), (7, 50), (0, 0), (None, 0)])
def test_a_report_counts_the_games_that_a_copy_lost(digits, capsys, kept, extra):
    evaluate(digits())
    lines = GAMES.read_bytes().splitlines(keepends=True)
    GAMES.unlink()
    if kept is not None:
        GAMES.write_bytes(b"".join(lines[:kept]) + lines[kept][:extra])
    result = call(capsys, "report", GAMES.parent, "--json")
    assert (result.status, result.json["missing"]) == (1, 20 - (kept or 0))
    assert "of the 10 games asked for are missing" in call(capsys, "report", GAMES.parent).out
    evaluate(digits())
    assert call(capsys, "report", GAMES.parent).status == 0


def test_asking_for_fewer_games_forgets_none_that_were_played(digits):
    evaluate(digits())
    evaluate(digits(), games=2)
    GAMES.write_bytes(b"".join(GAMES.read_bytes().splitlines(keepends=True)[:-1]))
    assert build_report(GAMES.parent).as_json()["missing"] == 1


def test_a_run_of_the_first_release_that_is_cut_short_is_not_called_complete(capsys):
    path = shutil.copytree(ROOT / "tests" / "samples" / "run-v1", Path("old")) / "games.jsonl"
    assert call(capsys, "report", "old").status == 0
    path.write_bytes(path.read_bytes()[:-99])
    result = call(capsys, "report", "old", "--json")
    assert (result.status, "middle of a game" in result.json["warnings"][0]) == (1, True)


def test_forfeits_are_named_beside_the_results_with_their_player_and_cause():
    with FakeServer(script(utterance="")) as server:
        evaluate(Friends(), ["planner", model_at(server, "level=none")], games=2, out="run")
    report = build_report("run")
    assert "Player 2 (openai:scripted" in report.tables[0].notes[0]
    assert "forfeited 2 of 2 games, most often by empty" in report.tables[0].notes[0]
    assert [one["forfeits"] for one in report.as_json()["cells"][0]["players"]] == [
        {},
        {"empty": 2},
    ]


def test_a_player_whose_beliefs_were_cut_off_is_named_beside_the_results():
    with FakeServer(script(first_belief=Say("", "length"), finished="unknown")) as server:
        play(Friends(), ["planner", model_at(server)], max_turns=2, out="run")
    (warning,) = build_report("run").warnings
    assert "Player 2 went without 2 of its 4 beliefs" in warning


def test_a_served_model_that_changed_is_named_and_cached_input_has_its_own_price():
    with FakeServer(script(finished="unknown")) as server:
        play(Friends(), agent=model_at(server, "level=none"), max_turns=2, out="run")
    assert build_report("run").warnings == []
    game = json.loads(Path("run/games.jsonl").read_text())
    calls = [event for event in game["events"] if event["kind"] == "called"]
    for number, one in enumerate(calls):
        one |= {"served_model": f"m-{bool(number)}", "cached_input_tokens": 9}
    Path("run/games.jsonl").write_text(json.dumps(game) + "\n")
    report = build_report("run", prices={"scripted": (1e6, 0, 1e5)})
    assert "changed during the run: m-False, m-True" in report.warnings[0]
    assert report.as_json()["cells"][0]["cost"] == pytest.approx(len(calls) * (1 + 0.9))


def test_a_game_that_is_too_long_keeps_its_score_and_loses_its_prompts(monkeypatch):
    with FakeServer(script(finished="unknown")) as server:
        whole = play(Friends(), agent=model_at(server), max_turns=4, out="whole")
        for module in (run_module, store):
            monkeypatch.setattr(module, "MAX_LINE_BYTES", Path("whole/games.jsonl").stat().st_size)
        play(Friends(), agent=model_at(server), max_turns=4, out="run")
    stored = Run("run").game()
    assert (stored.history, stored.outcome) == (whole.history, whole.outcome)
    assert all("left out" in one.prompt for one in events(stored, "called"))


def test_a_record_that_would_not_read_back_is_not_written():
    class Odd(Friends):
        def score(self, state):
            return type(super().score(state))(True, points=(float("nan"), 1))

    with pytest.raises(MindDialError, match=r"cannot be stored.*points"):
        evaluate(Odd(), games=1, out="run")
    assert list(Run("run").games()) == []


@pytest.mark.parametrize("shuffled", [False, True])
def test_any_game_of_a_long_run_is_found_by_its_id_or_number(digits, shuffled):
    evaluate(digits(), games=1)
    game, order = json.loads(GAMES.read_text().splitlines()[0]), list(range(300))
    if shuffled:
        Random(0).shuffle(order)
    copies = (game | {"id": f"a-{n}", "setup": game["setup"] | {"index": n}} for n in order)
    GAMES.write_text("".join(json.dumps(copy) + "\n" for copy in copies))
    run = Run(GAMES.parent)
    for n in range(0, 300, 13):
        assert run.game(f"a-{n}").id == run.game(n).id == f"a-{n}"
    with pytest.raises(InputError, match="has no game 'b-7'"):
        run.game("b-7")
