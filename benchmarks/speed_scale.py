"""Time and peak memory of 10,000 built-in games against 1,000, playing and reporting.

    python benchmarks/speed_scale.py [--task mutualfriend] [--games 1000]

Each size is one `minddial eval` and one `minddial report`, in processes of their own. The larger
run needs about 1 GB of disk, in the temporary folder.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

from speed_rig import MINDDIAL


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __add__(self, other):
        return Cost(self[0] + other[0], self[1] + other[1], max(self[2], other[2]))


def cost_of(*words):
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([MINDDIAL, *words, "--json"], stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        output.seek(0)
        result = json.load(output)
    assert status == 0, result
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit), result


def play_and_report(task, games):
    with tempfile.TemporaryDirectory() as folder:
        playing, result = cost_of(
            "eval", task, "--games", str(games), "--workers", "1", "--out", folder
        )
        assert (result["games"], result["errors"]) == (games, 0)
        reporting, _ = cost_of("report", folder)
    return {"playing": playing, "reporting": reporting, "both": playing + reporting}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--task", default="mutualfriend")
    parser.add_argument("--games", type=int, default=1000, help="the smaller size")
    args = parser.parse_args()
    small, large = (play_and_report(args.task, size * args.games) for size in (1, 10))
    print(f"{10 * args.games:,} games against {args.games:,} (targets: time 11, memory 1.3)")
    for stage in small:
        cells = zip(("wall s", "CPU s", "peak MB"), large[stage], small[stage], strict=True)
        print(
            f"{stage:10}", *(f"{n} {a:.1f} / {b:.1f} = {a / b:.2f}" for n, a, b in cells), sep="   "
        )


if __name__ == "__main__":
    main()
