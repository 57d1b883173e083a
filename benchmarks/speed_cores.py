"""Model-free `eval` with no option, on two cores against one.

    python benchmarks/speed_cores.py [--task mutualfriend] [--games 1000] [--rounds 3]

Each side runs the whole command, start-up included, held to its cores by the system. The two take
turns, and their `games.jsonl` must be the same bytes. It needs Linux and an otherwise idle machine.
"""

import argparse
import hashlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scipy import stats


def run(cores, task, games):
    """The seconds that the command takes, and a digest of its games."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(sys.executable).with_name("minddial")
        start = time.perf_counter()
        subprocess.run(
            [program, "eval", task, "--games", str(games), "--out", folder, "--json"],
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
            capture_output=True,
            check=True,
        )
        seconds = time.perf_counter() - start
        return seconds, hashlib.sha256(Path(folder, "games.jsonl").read_bytes()).digest()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--task", default="mutualfriend")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2 or args.rounds < 2:
        parser.error("This needs two cores, and at least two rounds.")
    ratios = []
    for _ in range(args.rounds):
        (one, alone), (two, shared) = (run(cores[:n], args.task, args.games) for n in (1, 2))
        assert alone == shared, "The games differ."
        print(f"One core {one:.1f} s, two cores {two:.1f} s")
        ratios.append(one / two)
    margin = stats.t.ppf(0.975, len(ratios) - 1) * stats.sem(ratios)
    print(f"Ratio {statistics.mean(ratios):.2f} ± {margin:.2f}, with the same games")


if __name__ == "__main__":
    main()
