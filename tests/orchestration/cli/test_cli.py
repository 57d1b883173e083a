"""The command line: its output, its exit statuses and its messages."""

import sys

import pytest

from support.data import ROOT, corpus
from support.games import call, model_at, script, spawn
from support.server import Fail, FakeServer, dead_url

HEAVY = ("torch", "transformers", "uvicorn", "ray", "openai", "networkx", "scipy", "matplotlib")


def imported_by(*words):
    result = spawn(*words, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.status == 0
    return result, {line.rpartition("|")[2].strip() for line in result.err.splitlines()}


def test_help_loads_no_heavy_library():
    _, modules = imported_by("--help")
    assert "argparse" in modules
    assert not modules & {*HEAVY, "autogen_core", "autogen_agentchat", "numpy"}


def test_the_demo_plays_without_a_model_and_is_plain_when_piped():
    result, modules = imported_by()
    assert not modules & {"torch", "transformers", "openai"}
    assert "Outcome: " in result.out
    assert "Try next" in result.out
    assert "\x1b" not in result.out


def test_run_py_is_the_same_program():
    result = spawn(ROOT / "run.py", "--version", program=sys.executable)
    assert result.out.startswith("minddial ")


def test_people_are_scored_as_the_method_gives(capsys):
    result = call(capsys, "score", "casino", corpus("casino/casino_test.json"), "--json").json
    assert (result["games"], result["agreed"], result["pareto"]) == (100, 99, 69)
    assert result["sum_all"] == pytest.approx(37.83)


@pytest.mark.parametrize(
    ("task", "file", "games"),
    [
        ("casino", "casino/casino_valid.json", 30),
        ("mutualfriend", "mutualfriend/dev_first5.json", 5),
    ],
)
def test_eval_plays_every_scenario_of_a_corpus_file(capsys, task, file, games):
    result = call(capsys, "eval", task, "--data", corpus(file), "--json")
    assert (result.status, result.json["games"], result.json["errors"]) == (0, games, 0)


def test_a_replay_shows_what_the_live_game_showed(capsys):
    live = call(capsys, "play", "casino", "--out", "run").out
    assert "believes" in live
    assert live.startswith(call(capsys, "replay", "run").out)


def test_a_lost_game_is_a_finished_job_and_shows_its_reason(capsys):
    with FakeServer(script(finished="no")) as server:
        result = call(capsys, "play", "casino", "--agent", model_at(server), "--max-turns", 2)
    assert result.status == 0
    assert "the turn limit was reached" in result.out


@pytest.mark.parametrize("terminal", [False, True])
def test_markup_and_escape_codes_from_a_model_are_shown_as_text(capsys, monkeypatch, terminal):
    if terminal:
        monkeypatch.setenv("TTY_COMPATIBLE", "1")
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.delenv("NO_COLOR", raising=False)
    handler = script(utterance="[/INST] [bold]hi \x1b]0;owned\x07", finished="no")
    with FakeServer(handler) as server:
        words = ["--agent", model_at(server), "--max-turns", 1, "--speed", 0]
        shown = call(capsys, "play", "casino", *words).out
    assert ("╭" in shown) == terminal
    assert r"[/INST] [bold]hi \x1b]0;owned\x07" in shown
    assert "\x1b]0" not in shown


def one_message(result, status, *phrases):
    assert result.status == status
    assert "Traceback" not in result.err
    (message,) = [line for line in result.err.splitlines() if line.startswith("minddial: ")]
    assert all(phrase in message for phrase in phrases), message


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("play casnio", "Did you mean 'casino'"),
        ("play casino --agent openai:gpt-4o", "OPENAI_API_KEY"),
        ("play casino --option talk=yes", "talk_after_rejection"),
        ("play casino --seat planner --seat planner --seat planner", "has 2"),
        ("eval casino --games 0", "whole number from 1 up"),
        ("eval casino --seat human", "minddial play"),
        ("score casino nowhere.json", "no file nowhere.json"),
        ("replay .", "not a run"),
    ],
)
def test_bad_usage_gets_one_message(capsys, words, phrase):
    one_message(call(capsys, *words.split()), 2, phrase)


@pytest.mark.parametrize("task", ["casino", "mutualfriend"])
@pytest.mark.parametrize("content", [b"", b'[{"a": 1', b'[{"a": 1}]', b"7", b"\0\1", b"[" * 9999])
def test_a_broken_data_file_is_named(capsys, tmp_path, task, content):
    (tmp_path / "broken.json").write_bytes(content)
    one_message(call(capsys, "eval", task, "--data", "broken.json"), 2, "broken.json")


def test_a_dead_server_is_named(capsys, no_retry_waits):
    url = dead_url()
    one_message(call(capsys, "play", "casino", "--seat", f"openai:m,base_url={url}"), 1, url)


def test_an_unknown_model_is_named_and_nothing_plays_in_its_place(capsys):
    with FakeServer(Fail(404, "The model does not exist", "model_not_found")) as server:
        result = call(capsys, "eval", "casino", "--seat", model_at(server), "--json")
    one_message(result, 1, "scripted")
    assert result.json["games"] == 0


def test_with_json_an_error_is_an_object_too(capsys):
    assert "casnio" in call(capsys, "play", "casnio", "--json").json["error"]
