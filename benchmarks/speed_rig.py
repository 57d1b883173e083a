"""What the speed benchmarks share: a loopback server in its own process, and the command line."""

import multiprocessing
import os
import sys
import time
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.server import FakeServer
from support.stand_in import stand_in

MINDDIAL = str(Path(sys.executable).with_name("minddial"))
# The stand-in server needs no key, so it gets none.
os.environ.pop("OPENAI_API_KEY", None)


class Remote:
    def __init__(self, pipe):
        self._pipe = pipe
        self.url = pipe.recv()

    def tally(self):
        """Since the last tally: calls, seconds from the first to the last answer, most at once."""
        self._pipe.send("tally")
        return self._pipe.recv()


@contextmanager
def slow_server(delay, turns):
    """It answers every call after `delay` seconds, and its games last `turns`."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_serve, args=(theirs, delay, turns), daemon=True)
    process.start()
    try:
        yield Remote(ours)
    finally:
        process.kill()
        process.join()


def _serve(pipe, delay, turns):
    arrivals, answer = [], stand_in(turns)

    def handler(body):
        arrivals.append(time.perf_counter())
        server.requests.clear()
        server.headers.clear()
        return answer(body)

    with FakeServer(handler, delay=delay) as server:
        pipe.send(server.url)
        while pipe.recv():
            seconds = arrivals[-1] + delay - arrivals[0] if arrivals else 0
            pipe.send((len(arrivals), seconds, server.most_in_flight))
            arrivals.clear()
            server.most_in_flight = 0


def prompts_of(game):
    return [event.prompt for event in game.events if event.kind == "called"]
