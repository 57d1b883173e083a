"""A person in a seat: through a pipe, and at a real terminal."""

import io
import os
import re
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


def test_at_a_real_terminal_the_rules_come_once_and_the_partners_words_come_last():
    with terminal("casino") as screen:
        shown = ""
        for line in ("/acept", "Hello", "I need water."):
            screen.expect("Alice>")
            shown += screen.before
            screen.sendline(line)
        screen.expect("4 of 20 turns used.*Type to talk")
        screen.expect("Alice>")
        last_line = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", screen.before).split()[-1]
        screen.sendline("/quit")
        screen.expect(pexpect.EOF)
    game = Run("run").game()
    assert shown.count(game.views[0].rules[:30]) == 1
    assert game.history[-1].utterance.endswith(last_line)


@pytest.mark.parametrize("slip", ["/slect 1", "/select 9", "/select 1 /select 2", "/select"])
def test_a_refused_command_keeps_the_words_typed_with_it(typing, slip):
    typing(f"Jane, 50/50 /{slip[1:]}", "/help", "/select 8", "/select 1")
    game = play(Friends(), ["human", "baseline"])
    assert game.history[0].utterance == "Jane, 50/50"
    assert game.history[0].action.values["name"] == "Jane"


def test_words_are_kept_when_the_referee_refuses_until_others_replace_them(typing):
    typing("Deal /accept", "/propose water=3 firewood=0 food=0")
    assert play(Camp(), ["human"]).history[0].utterance == "Deal"
    typing("Deal /accept", "Sorry /walk")
    assert play(Camp(), ["human"]).history[0].utterance == "Sorry"
    typing("Deal /accept", "", "/walk")
    assert play(Camp(), ["human"]).history[0].utterance == ""


class Hinting(Friends):
    def feedback(self, state):
        return f"Hint for seat {state.history[-1].seat}."


def test_two_people_on_one_pipe_each_see_their_own_feedback(typing, capsys):
    typing("Mine /select 1", "Hm", "Well?", "Hm again")
    play(Hinting(), ["human", "human"])
    screens = re.split(r"(\w+), your table:", capsys.readouterr().out)[1:]
    told = [name for name, text in zip(screens[::2], screens[1::2], strict=True) if "Hint" in text]
    assert told == ["Alice"]
