"""Evaluations on the stand-in model, and what they leave on the disk."""

import asyncio
import json
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from .games import MINDDIAL
from .stand_in import stand_in

CALLS = 8
"""In each game of `Metered`: two turns of four questions."""


class Metered:
    """A `FakeServer` handler that answers `allowed` calls, and then does as `then` says.

    By default it then holds every call back, until more are allowed.
    """

    def __init__(self, allowed=float("inf"), then=None):
        self.allowed = allowed
        self.then = then
        self.answered = 0
        self.held = 0
        self._answer = stand_in(turns=2)

    async def __call__(self, body):
        if self.answered >= self.allowed:
            if self.then is not None:
                return self.then(body) if callable(self.then) else self.then
            self.held += 1
            while self.answered >= self.allowed:
                await asyncio.sleep(0.01)
        self.answered += 1
        return self._answer(body)


def evaluation(server, games, *more, out="run", keys="", task="mutualfriend", concurrency=1):
    """The words of a `minddial eval`."""
    seat = f"openai:stand-in,base_url={server.url}{keys}"
    words = ["eval", task, "--agent", seat, "--games", games, "--concurrency", concurrency]
    return [str(word) for word in (*words, "--out", out, "--json", *more)]


def lines(folder="run"):
    """The records as they are stored, in an order that does not depend on timing."""
    return sorted(Path(folder, "games.jsonl").read_bytes().splitlines())


def ids(folder="run"):
    return sorted(json.loads(line)["id"] for line in lines(folder))


@contextmanager
def running(words, **options):
    """The command line in a process of its own, which does not outlive the block."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([MINDDIAL, *words], **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition, process=None):
    deadline = time.monotonic() + 600
    while not condition():
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
