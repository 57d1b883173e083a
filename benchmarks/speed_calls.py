"""Calls a second on a loopback server that takes 500 ms, against the ideal and Inspect AI.

    python -m venv inspect && inspect/bin/pip install inspect-ai openai
    python benchmarks/speed_calls.py --inspect inspect/bin/python [--games 256]

`minddial eval` plays MutualFriend games of 4 turns and 16 calls, with its cache and records on.
Inspect then sends the very same prompts, as independent samples with no scorer and no display.
Each has 64 calls in flight. The server, in its own process, times each from the first request to
the last answer, so that neither pays for starting Python.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path

from speed_rig import MINDDIAL, prompts_of, slow_server

from minddial.orchestration import Run

DELAY, IN_FLIGHT, TURNS = 0.5, 64, 4
INSPECT = """
import json, sys
from inspect_ai import Task, __version__, eval
from inspect_ai.dataset import Sample

samples = [Sample(input=prompt) for prompt in json.load(open("prompts.json"))]
[log] = eval(
    Task(dataset=samples), model="openai-api/loopback/stand-in", model_base_url=sys.argv[1],
    max_connections=int(sys.argv[2]), display="none", log_dir="logs",
)
assert log.status == "success", log.error
print(__version__)
"""


def measure(name, command, folder, server, calls):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    variables = os.environ | {"LOOPBACK_API_KEY": "none", "XDG_DATA_HOME": folder}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{name} failed:\n{done.stderr[-2000:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    made, seconds, most = server.tally()
    assert made == calls and most <= IN_FLIGHT, (made, most)
    rate = made / seconds
    print(
        f"{name.format(done.stdout.strip()):20} {made} calls, at most {most} at once: {rate:.1f} a "
        f"second, {100 * rate * DELAY / IN_FLIGHT:.1f}% of the ideal; "
        f"{1000 * cpu / made:.1f} ms of CPU a call, with start-up"
    )
    return rate


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--inspect", type=Path, help="a Python that has inspect-ai and openai")
    parser.add_argument("--games", type=int, default=256)
    args = parser.parse_args()
    calls = args.games * TURNS * 4
    with slow_server(DELAY, TURNS) as server, tempfile.TemporaryDirectory() as folder:
        command = [MINDDIAL, "eval", "mutualfriend", "--out", "run", "--games", str(args.games)]
        command += ["--agent", f"openai:stand-in,base_url={server.url}"]
        ours = measure("MindDial", [*command, f"--concurrency={IN_FLIGHT}"], folder, server, calls)
        print(f"Against the ideal: {ours * DELAY / IN_FLIGHT:.3f} (target: at least 0.85)")
        if args.inspect:
            prompts = [p for game in Run(Path(folder, "run")).games() for p in prompts_of(game)]
            Path(folder, "prompts.json").write_text(json.dumps(prompts))
            command = [args.inspect.absolute(), "-c", INSPECT, server.url, str(IN_FLIGHT)]
            theirs = measure("Inspect AI {}", command, folder, server, calls)
            print(f"Against Inspect AI: {ours / theirs:.3f} (target: at least 1)")


if __name__ == "__main__":
    main()
