"""Model-free games use the other cores, and come out as they do on one."""

import os
import sys
import threading
from pathlib import Path

import pytest

from minddial.environments import InputError
from minddial.environments.casino.task import Casino
from minddial.orchestration import Run, evaluate
from minddial.orchestration.running import processes
from support.games import call, spawn

# The command's own games wait until a worker has begun a few, so both are sure to play.
TASK = """
import os, time
from pathlib import Path
from minddial.environments.casino.task import Casino

class Watched(Casino):
    def generate(self, rng):
        with open("pids", "a") as file:
            print(os.getpid(), file=file)
        pids = Path("pids").read_text().split()
        others = [pid for pid in pids if pid != pids[0]]
        if str(os.getpid()) != pids[0]:
            print("A worker prints.")
            {on_worker}
        elif len(others) < 5 and not Path("alone").exists():
            time.sleep(0.25)
        return super().generate(rng)
"""
SCRIPT = """
from minddial.orchestration import evaluate
print("The script runs.")
print(evaluate(Watched(), agent="baseline", games=120, max_turns=2, workers=2, out="run")["games"])
"""
OPTIONS = {"agent": "baseline", "games": 120, "max_turns": 2}


def stored(folder):
    return Path(folder, "games.jsonl").read_bytes()


def pids():
    return set(map(int, Path("pids").read_text().split()))


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 2)


def test_a_long_run_gets_a_worker_and_the_same_file_even_if_it_dies(two_cores):
    Path("watched.py").write_text(TASK.format(on_worker="len(others) > 4 and os._exit(9)"))
    shared = evaluate("watched.py", out="shared", **OPTIONS)
    (worker,) = pids() - {os.getpid()}
    Path("alone").touch()
    alone = evaluate("watched.py", out="alone-run", workers=1, **OPTIONS)
    assert stored("shared") == stored("alone-run")
    assert shared | {"run": ""} == alone | {"run": ""}
    assert [result.setup.index for result in Run("shared").results()] == list(range(120))
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_script_without_a_main_guard_runs_once_and_sends_its_own_class():
    Path("script.py").write_text(TASK.format(on_worker="pass") + SCRIPT)
    done = spawn("script.py", program=sys.executable)
    assert done.out.splitlines() == ["The script runs.", "120"], done.err
    assert len(pids()) == 2


def test_a_handful_of_games_starts_no_process(two_cores, monkeypatch):
    started = []
    monkeypatch.setattr(processes, "_Worker", lambda: started.append(True))
    assert evaluate("casino", agent="baseline", games=4)["games"] == 4
    assert not started


def test_a_task_that_cannot_be_sent_still_runs():
    lock = threading.Lock()

    class Locked(Casino):
        def generate(self, rng):
            with lock:
                return super().generate(rng)

    assert evaluate(Locked(), agent="baseline", games=4, workers=2)["games"] == 4


def test_a_worker_that_lacks_a_patch_made_here_plays_nothing(capsys, two_cores, monkeypatch):
    generate, seen = Casino.generate, []

    def patched(self, rng):
        seen.append(capsys.readouterr().err)
        if "differently" not in "".join(seen):
            threading.Event().wait(0.25)
        rng.random()
        return generate(self, rng)

    monkeypatch.setattr(Casino, "generate", patched)
    words = ["eval", "casino", "--agent", "baseline", "--games", 120, "--max-turns", 2]
    assert call(capsys, *words).status == 0
    assert "it played a game differently" in "".join(seen)
    assert len(seen) > 120


def test_local_workers_are_refused_for_a_model():
    with pytest.raises(InputError, match="--engine ray"):
        evaluate("casino", agent="openai:m,base_url=http://127.0.0.1:9/v1", workers=2)
