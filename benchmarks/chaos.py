"""1,000 games with 20% of calls failing and 20 kills, against a clean run.

    python benchmarks/chaos.py [--games 1000] [--kills 20] [--seed 0]

A failing call is, with equal chances, a 429, a 5xx, an answer cut off by a dropped connection, or a
hang. Each kill is a SIGKILL: three in four come just after a randomly drawn call, and the rest at
a random moment of the start, while the run is being reopened. The same command is then run again.
Retries do not wait, and a hang times out quickly. The exit status is 1 if any game differs.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from speed_rig import MINDDIAL, FakeServer, stand_in

# isort: split
from support.server import Cut, Fail, Hang

TURNS, IN_FLIGHT, FAILING = 4, 16, 0.2


class Weather:
    def __init__(self, rng):
        self.failing = 0
        self.counts = Counter()
        self._rng = rng
        self._answer = stand_in(TURNS)

    def __call__(self, body):
        answer = self._answer(body)
        faults = {
            "429": Fail(429, "Rate limit reached", retry_after=1),
            "5xx": Fail(self._rng.choice([500, 502, 503, 504])),
            "cut": Cut(answer),
            "hang": Hang(self._rng.choice([None, answer])),
        }
        kind = self._rng.choice(list(faults)) if self._rng.random() < self.failing else "answered"
        self.counts[kind] += 1
        return faults.get(kind, answer)


def start(server, folder, games, timeout):
    command = [MINDDIAL, "eval", "mutualfriend", "--games", str(games), "--out", folder]
    command += ["--agent", f"openai:stand-in,timeout={timeout}", f"--concurrency={IN_FLIGHT}"]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(command, env=os.environ | server.env, stdout=quiet, stderr=quiet)


def lines_in(folder):
    path = Path(folder, "games.jsonl")
    lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    return [line for line in lines if line.endswith(b"\n")]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=2.0, help="seconds until a call is a hang")
    args = parser.parse_args()
    rng, weather = Random(args.seed), Weather(Random(f"weather {args.seed}"))
    calls = args.games * TURNS * 4
    with FakeServer(weather) as server, tempfile.TemporaryDirectory() as scratch:
        clean, stormy = f"{scratch}/clean", f"{scratch}/stormy"
        assert start(server, clean, args.games, args.timeout).wait() == 0
        weather.counts.clear()
        weather.failing = FAILING
        kills, lost, kept = 0, 0, set()
        for moment in sorted(rng.sample(range(1, int(0.98 * calls)), args.kills)):
            process = start(server, stormy, args.games, args.timeout)
            if rng.random() < 0.25:
                time.sleep(rng.uniform(0, 2))
            else:
                moment = max(moment, weather.counts["answered"] + 1)
                while weather.counts["answered"] < moment and process.poll() is None:
                    time.sleep(0.005)
                time.sleep(rng.uniform(0, 0.02))
            process.kill()
            kills += process.wait() < 0
            before, kept = kept, set(lines_in(stormy))
            lost += len(before - kept)
        statuses = []
        while 0 not in statuses and len(statuses) < 5:
            statuses.append(start(server, stormy, args.games, args.timeout).wait())
        wanted, got = lines_in(clean), lines_in(stormy)
    counts, same = weather.counts, len(set(wanted) & set(got))
    answered = counts.pop("answered")
    failed, doubled = counts.total(), len(got) - len(set(got))
    print(f"{failed} of {failed + answered} calls failed: {dict(sorted(counts.items()))}")
    print(f"{kills} kills, then runs that exited with {statuses}")
    print(f"{answered} answers for {calls} calls: {answered / calls:.3f} of the least possible")
    print(
        f"{same} of {args.games} games are the same, byte for byte; {lost} lost, {doubled} doubled"
    )
    raise SystemExit(sorted(wanted) != sorted(got) or lost > 0 or kills != args.kills)


if __name__ == "__main__":
    main()
