"""A person in a seat: through a pipe, and at a real terminal."""

import io
import os
import signal
import subprocess

import pexpect
import pytest

from minddial.orchestration import Run, play
from support.games import MINDDIAL, Camp, Friends, events, model_at, script
from support.server import FakeServer


@pytest.fixture
def typing(monkeypatch):
    def feed(*lines):
        keys = io.StringIO("".join(f"{line}\n" for line in lines))
        monkeypatch.setattr("sys.stdin", keys)
        return keys

    return feed


def test_slips_and_help_cost_no_turn(typing, capsys):
    typing("/slect 1", "/select 9", "/select 0", "", "/help", "/accept", "Jane? /select 1")
    with FakeServer(script(finished="Surfing|Jane|Outdoor")) as server:
        game = play(Friends(), ["human", model_at(server)])
    assert game.outcome.score.success
    assert [played.utterance for played in game.history] == ["Jane?", "Hi"]
    assert "Did you mean /select?" in capsys.readouterr().out


def test_a_person_may_try_an_illegal_move_any_number_of_times(typing):
    typing(*["/accept"] * 5, "/walk")
    game = play(Camp(), ["human"])
    assert len(events(game, "refused", 0)) == 5
    assert game.outcome.reason == "walked_away"


def test_nothing_more_is_asked_once_the_agent_accepts(typing):
    keys = typing("/propose water=3 firewood=0 food=0", "never read")
    assert play(Camp(), ["human"]).outcome.score.points == (15, 27)
    assert keys.read() == "never read\n"


def test_the_other_seats_secrets_stay_hidden_until_the_game_ends(typing, capsys):
    typing("Hello", "/select 1")
    handler = script(first_belief="Falconry|Zebedee|Indoor", finished="Falconry|Zebedee|Indoor")
    with FakeServer(handler) as server:
        play(Friends(), ["human", model_at(server)])
    during, after = capsys.readouterr().out.split("The game is over")
    assert "Chess | Tom | Indoor" in during
    assert "Zebedee" not in during
    assert "Bob believes: Falconry|Zebedee|Indoor" in after


def test_the_end_of_input_keeps_the_game_so_far_unscored(typing):
    typing("Hello")
    play(Camp(), ["human"], out="run")
    (game,) = Run("run").unfinished()
    assert (game.outcome.status, game.outcome.score) == ("abandoned", None)
    assert game.history[0].utterance == "Hello"
    assert not list(Run("run").games())


def test_ctrl_c_ends_a_piped_game_whose_input_is_still_open():
    words = [MINDDIAL, "play", "casino", "--seat", "human", "--out", "run"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(words, text=True, **pipes) as process:
        print("Hello", file=process.stdin, flush=True)
        next(line for line in process.stdout if "Bob:" in line)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
        assert process.stderr.read() == ""
    assert Run("run").game().outcome.turns == 2


def terminal(*words):
    env = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    env |= {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1"}
    words = ["play", *words, "--seat", "human", "--out", "run"]
    return pexpect.spawn(
        MINDDIAL, words, env=env, encoding="utf-8", timeout=90, dimensions=(40, 80)
    )


def test_a_person_wins_at_a_real_terminal():
    seen = play("mutualfriend")
    mine, theirs = (view.table.rows for view in seen.views)
    number, friend = next((n, row) for n, row in enumerate(mine, 1) if row in theirs)
    with terminal("mutualfriend") as screen:
        screen.expect("your private table")
        screen.expect("Alice>")
        screen.sendline(f"do u have {', '.join(friend).lower()}?")
        screen.expect("2 of 20 turns used")
        screen.expect("Alice>")
        screen.sendline(f"great /select {number}")
        screen.expect("Success")
        screen.expect(pexpect.EOF)
    assert screen.exitstatus == 0


@pytest.mark.parametrize("key", ["c", "d"])
def test_ctrl_c_or_ctrl_d_at_a_real_terminal_saves_and_exits(key):
    with terminal("casino") as screen:
        screen.expect("Alice>")
        screen.sendline("Hello")
        screen.expect("2 of 20 turns used")
        screen.expect("Alice>")
        screen.sendcontrol(key)
        screen.expect(pexpect.EOF)
    assert screen.exitstatus == 0
    assert "Traceback" not in screen.before
    assert Run("run").game().outcome.status == "abandoned"
