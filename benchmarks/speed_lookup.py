"""The CPU time to open the last of 2,000 stored games, against the first.

    python benchmarks/speed_lookup.py [--games 2000]

Twenty MutualFriend games are played, and copied under new ids to fill the run. The last is a
copy of the first. Each ratio is the median of paired tries, with the range of the middle 90%.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from minddial.orchestration import Run, evaluate
from minddial.orchestration.records.game import GAME

MINDDIAL = str(Path(sys.executable).with_name("minddial"))


def fill(folder, count):
    evaluate("mutualfriend", games=20, out=folder)
    games = list(Run(folder).games())
    with Path(folder, "games.jsonl").open("wb") as file:
        for index in range(count):
            game, name = (
                games[index % len(games) if index < count - 1 else 0],
                f"mutualfriend-{index}",
            )
            copy = replace(game, id=name, setup=replace(game.setup, id=name, index=index))
            file.write(GAME.dump_json(copy) + b"\n")


def in_python(folder, name):
    start = time.process_time()
    assert Run(folder).game(name).id == name
    return time.process_time() - start


def by_command(folder, name):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([MINDDIAL, "replay", folder, "--game", name], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=2000)
    count = parser.parse_args().games
    names = "mutualfriend-0", f"mutualfriend-{count - 1}"
    with tempfile.TemporaryDirectory() as folder:
        fill(folder, count)
        for label, measure, tries in (("Run.game", in_python, 40), ("replay", by_command, 5)):
            times = np.array([[measure(folder, name) for name in names] for _ in range(tries)])
            first, last = 1000 * np.median(times, axis=0)
            low, ratio, high = np.percentile(times[:, 1] / times[:, 0], [5, 50, 95])
            print(f"{label:9} first {first:.1f} ms, last {last:.1f} ms,", end=" ")
            print(f"ratio {ratio:.2f} [{low:.2f}, {high:.2f}] (at most 2)")


if __name__ == "__main__":
    main()
