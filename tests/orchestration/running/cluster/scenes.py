"""The checks that need a real Ray. `test_ray.py` runs each in a process with no way out."""

import os
import signal
import sys
from pathlib import Path

from minddial.environments.mutualfriend.task import MutualFriend
from minddial.orchestration import evaluate
from support.games import spawn
from support.runs import CALLS, Metered, evaluation, lines, running, wait_for
from support.server import FakeServer

TASK = '''
import asyncio
import os
from pathlib import Path

from minddial.agents.models import local
from minddial.agents.models.protocol import Reply
from minddial.environments.mutualfriend.task import MutualFriend


def note(name):
    with Path(name).open("a") as file:
        print(os.getpid(), file=file)


class Noted(MutualFriend):
    """Says which process plays each move."""

    name = "noted"

    def ending(self, state):
        note("players")
        return super().ending(state)


class Weightless:
    """Says which process loads a local model, without the wait for torch."""

    def __init__(self, spec):
        note("loads")

    async def complete(self, request, listener):
        # Instant answers would let one worker spend the budget while the other is still importing.
        if len(Path("loads").read_text().split()) < 2:
            await asyncio.sleep(2)
        return Reply("unknown", input_tokens=10, output_tokens=5)

    async def close(self):
        pass


local.open_model = Weightless
'''
ON_RAY = ("--engine", "ray", "--workers", "2")


def noted(name):
    pids = [int(word) for word in Path(name).read_text().split()]
    Path(name).unlink()
    return pids


def a_killed_worker_changes_no_record_and_no_call_is_paid_twice():
    Path("task.py").write_text(TASK)
    with FakeServer(Metered()) as server:
        seat = f"openai:stand-in,base_url={server.url}"
        evaluate("task.py", agent=seat, games=12, out="local")
        noted("players")
        model = server.handler = Metered(5 * CALLS)
        with running(evaluation(server, 12, *ON_RAY, task="task.py", concurrency=4)) as driver:
            wait_for(lambda: model.held == 4, driver)
            workers = set(noted("players"))
            assert len(workers) == 2 and driver.pid not in workers, workers
            os.kill(min(workers), signal.SIGKILL)
            model.allowed = float("inf")
            _, err = driver.communicate()
    assert driver.returncode == 0, err
    assert "A worker died" in err, err
    assert len(set(noted("players")) - workers) == 1
    assert lines() == lines("local")
    assert model.answered == 12 * CALLS, model.answered


def a_joined_cluster_keeps_to_one_budget_and_loads_one_model_on_each_worker():
    import ray

    cluster = ray.init("local", num_cpus=1, include_dashboard=False, _node_ip_address="127.0.0.1")
    Path("task.py").write_text(TASK)
    joining = {"RAY_ADDRESS": cluster.address_info["gcs_address"]}
    words = [
        "eval",
        "task.py",
        "--agent",
        "hf:weightless",
        "--games",
        8,
        "--max-turns",
        2,
        "--json",
    ]
    more = ["--concurrency", 4, "--budget-tokens", 15 * 60, "--out", "run"]
    stopped = spawn(*words, *more, *ON_RAY, env=joining)
    assert (stopped.status, stopped.json["errors"]) == (1, 0), stopped.err
    assert "budget of 900 tokens is spent" in stopped.err
    paid = stopped.json["spent"]["calls"]
    assert 60 <= paid <= 64, paid
    loads, workers = sorted(map(int, Path("loads").read_text().split())), set(noted("players"))
    assert loads == sorted(workers) and len(workers) == 2, (loads, workers)

    # The local engine goes on from the cluster's cache.
    settings = {"agent": "hf:weightless", "games": 8, "max_turns": 2}
    rest, whole = (evaluate("task.py", **settings, out=out) for out in ("run", "local"))
    assert paid + rest["spent"]["calls"] == whole["spent"]["calls"]
    assert lines() == lines("local")

    # The cluster is still up, and takes a task that has no file, as from a notebook.
    class Brief(MutualFriend):
        name = "brief"

    evaluate(Brief(), games=2, out="there", engine="ray", workers=1)
    evaluate(Brief(), games=2, out="here")
    assert lines("there") == lines("here")
    assert ray.is_initialized()
    ray.shutdown()


def unroutable_attempts():
    """How often anything in this network namespace has looked for an address outside it."""
    rows = [row.split() for row in Path("/proc/net/snmp").read_text().splitlines()]
    return int(dict(zip(rows[0], rows[1], strict=True))["OutNoRoutes"])


if __name__ == "__main__":
    scene, network = sys.argv[1:]
    globals()[scene]()
    assert network == "shared" or unroutable_attempts() == 0
