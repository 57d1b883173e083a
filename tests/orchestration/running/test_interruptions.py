"""A run that is killed, interrupted or out of disk loses no game, and pays for no call twice."""

import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support.games import MINDDIAL, call, spawn
from support.runs import CALLS, Metered, evaluation, ids, lines, running, wait_for
from support.server import FakeServer, Hang


def hears_ctrl_c():
    """A test run in the background would hand down its deafness to SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_a_kill_a_torn_line_and_a_ctrl_c_lose_nothing_and_cost_nothing(capsys):
    with FakeServer(Metered()) as server:
        call(capsys, *evaluation(server, 10, out="clean"))
        model = server.handler = Metered(3 * CALLS + 5, then=Hang())
        server.requests.clear()

        with running(evaluation(server, 10)) as first:
            wait_for(lambda: len(server.requests) > model.allowed, first)
            second = call(capsys, *evaluation(server, 10))
            assert second.status == 2
            assert "Another process is writing to run" in second.err
        assert first.returncode == -signal.SIGKILL
        assert lines() == lines("clean")[:3]
        with Path("run/games.jsonl").open("ab") as file:
            file.write(lines("clean")[3][:5000])

        model.allowed = 6 * CALLS + 2
        with running(evaluation(server, 10), preexec_fn=hears_ctrl_c) as third:
            wait_for(lambda: len(server.requests) > model.allowed + 1, third)
            third.send_signal(signal.SIGINT)
            out, err = third.communicate()
        assert third.returncode == 1
        assert "Interrupted" in err and "Traceback" not in err
        assert (json.loads(out)["games"], json.loads(out)["errors"]) == (6, 0)
        assert lines() == lines("clean")[:6]

        model.allowed = float("inf")
        last = call(capsys, *evaluation(server, 10))
    assert (last.status, last.json["games"]) == (0, 10)
    assert lines() == lines("clean")
    assert model.answered == 10 * CALLS


@pytest.mark.parametrize(
    "tear",
    [
        lambda line: line[:1],
        lambda line: line[:-1],
        lambda line: line[:100] + "é".encode()[:1],
        lambda line: b"\0" * 3 * 2**20,
        lambda line: line,
    ],
    ids=["one byte", "all but one", "inside a letter", "zeros of a power cut", "no line break"],
)
def test_a_torn_last_line_is_played_again_and_only_that(capsys, tear):
    words = ["eval", "casino", "--agent", "baseline", "--games", 3, "--out", "run", "--json"]
    whole = call(capsys, *words).json
    *first, last = before = lines()
    Path("run/games.jsonl").write_bytes(b"\n".join([*first, tear(last)]))
    assert call(capsys, *words).json == whole
    assert lines() == before


def test_a_file_that_cannot_grow_keeps_whole_games_and_the_run_goes_on_later(capsys):
    resource = pytest.importorskip("resource")
    words = ["eval", "casino", "--agent", "baseline", "--games", "10", "--json", "--out"]
    call(capsys, *words, "clean")
    room = Path("clean/games.jsonl").stat().st_size // 2

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with running([*words, "run"], preexec_fn=limit) as process:
        out, err = process.communicate()
    assert process.returncode == 1
    assert "Cannot write to run" in err and "Traceback" not in err
    assert 0 < json.loads(out)["games"] == len(ids()) < 10
    assert call(capsys, *words, "run").status == 0
    assert lines() == lines("clean")


def test_a_full_disk_stops_the_calls_and_keeps_what_was_paid_for(capsys):
    Path("small").mkdir()
    mount = "mount -t tmpfs -o size=600k tmpfs small"
    inside = ["--map-root-user", "--mount", "sh", "-c"]
    if not shutil.which("unshare") or subprocess.run(["unshare", *inside, mount]).returncode:
        pytest.skip("No small file system can be mounted here.")
    script = f'{mount} && "$@"; status=$?; cp -r small run; exit $status'
    with FakeServer(model := Metered()) as server:
        words = evaluation(server, 30, out="small")
        full = spawn(*inside, script, "sh", MINDDIAL, *words, program="unshare")
        assert full.status == 1
        assert "room" in full.err and "Traceback" not in full.err
        assert 0 < full.json["games"] == len(ids()) < 30
        assert call(capsys, *evaluation(server, 30)).status == 0
    assert ids() == sorted(f"mutualfriend-{index}" for index in range(30))
    # Only the replies that were under way when the disk filled up could not be kept.
    assert 30 * CALLS <= model.answered <= 30 * CALLS + 2
