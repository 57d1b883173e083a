import os

import pexpect
import pytest

from minddial.environments import Move
from support.games import MINDDIAL, Friends, call
from support.stories import believing, stored, told


@pytest.fixture
def run(tmp_path):
    steps = [
        Move("Aardvark \x1b[2J"),
        believing(1, {"hobby": "Falconry"}),
        Move("Zebra"),
        Move("Q"),
    ]
    return stored(tmp_path / "run", Friends(), [told(Friends(), steps)])


def test_a_piped_replay_is_plain_lines(run, capsys):
    printed = call(capsys, "replay", run).out
    assert "  2  Bob: Zebra\n" in printed
    assert "\x1b" not in printed


def test_the_arrow_keys_step_forwards_and_back(run):
    env = os.environ | {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1"}
    child = pexpect.spawn(
        MINDDIAL, ["replay", str(run)], env=env, encoding="utf-8", timeout=300, dimensions=(50, 100)
    )

    def screen_after(keys, move):
        """Ctrl-L draws the whole screen again, and the status line comes last."""
        child.send(keys + "\x0c")
        child.expect(rf"move {move} of 3")
        return child.before

    try:
        child.expect("move 0 of 3")
        forwards = screen_after("\x1b[C\x1b[C", 2)
        assert "Zebra" in forwards
        back = screen_after("\x1b[D", 1)
        assert "Zebra" not in back
        assert r"Aardvark \x1b[2J" in back
        assert "Failure after 3 turns" in screen_after("\x1b[F\x1b[C", 3)
        child.send("q")
        child.expect(pexpect.EOF)
    finally:
        child.close()
    assert child.exitstatus == 0
