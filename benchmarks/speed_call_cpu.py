"""CPU time for a model call, in this checkout against an older one, in the same run.

    python benchmarks/speed_call_cpu.py --against 3aac84a [--rounds 5] [--games 64]

`--against` is a git revision, or the folder of a checkout. Its dependencies must be installed; the
`test` extra has those of version 0.1.0. Each round plays the same MutualFriend games with both, in
fresh processes, with 64 calls in flight to a loopback server in a process of its own. The figure is
all the CPU time of `evaluate`, with prompts, cache and records, divided by the number of calls.
Imports are left out, by playing one game first.
"""

import argparse
import io
import statistics
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from scipy import stats
from speed_rig import slow_server

ROOT = Path(__file__).resolve().parents[1]
DELAY, IN_FLIGHT, TURNS = 0.2, 64, 4
PLAY = """
import sys, time, types
from pathlib import Path
checkout, url, games, in_flight = sys.argv[1:]
sys.modules["minddial"] = package = types.ModuleType("minddial")
package.__path__ = [checkout]
import minddial.orchestration as lab
assert Path(lab.__file__).is_relative_to(checkout), lab.__file__

options = {"agent": f"openai:stand-in,base_url={url}", "concurrency": int(in_flight)}
lab.evaluate("mutualfriend", games=1, out="first", **options)
start = time.process_time()
lab.evaluate("mutualfriend", games=int(games), out="run", **options)
seconds = time.process_time() - start
events = [event for game in lab.Run(Path("run")).games() for event in game.events]
assert not any(event.kind == "refused" for event in events), "The stand-in misread a prompt."
print(seconds / sum(event.kind == "called" for event in events))
"""


def checkout_of(against, folder):
    if Path(against).is_dir():
        return Path(against).resolve()
    archive = subprocess.run(["git", "archive", against], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"{against} is neither a folder nor a git revision.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return Path(folder).resolve()


def seconds_a_call(checkout, server, games):
    command = [sys.executable, "-c", PLAY, checkout, server.url, str(games), str(IN_FLIGHT)]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{checkout} failed:\n{done.stderr[-2000:]}")
    return float(done.stdout.split()[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", required=True, help="a git revision or a checkout's folder")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--games", type=int, default=64)
    args = parser.parse_args()
    if args.rounds < 2:
        parser.error("An interval needs at least 2 rounds.")
    ratios = []
    with slow_server(DELAY, TURNS) as server, tempfile.TemporaryDirectory() as folder:
        older = checkout_of(args.against, folder)
        for _ in range(args.rounds):
            then, now = (seconds_a_call(one, server, args.games) for one in (older, ROOT))
            print(f"{1000 * now:.2f} ms a call now, {1000 * then:.2f} ms then", flush=True)
            ratios.append(now / then)
    mean = statistics.fmean(ratios)
    low, high = stats.t.interval(0.95, len(ratios) - 1, mean, stats.sem(ratios))
    print(f"Ratio: {mean:.2f}, 95% interval {low:.2f} to {high:.2f} (target: at most 0.6)")


if __name__ == "__main__":
    main()
