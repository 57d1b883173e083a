"""The scorecard must rank planner, planner,level=first and baseline in that order.

    python benchmarks/scorecard_ranking.py [--out FOLDER]

With --out, the three scorecards are kept there, and a second start resumes them.
"""

import argparse
import tempfile
from itertools import pairwise
from pathlib import Path

from minddial.orchestration import evaluate

AGENTS = ("planner", "planner,level=first", "baseline")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path)
    parser.add_argument("--workers", type=int)
    args, scores = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        for agent in AGENTS:
            folder = Path(args.out or scratch, agent)
            card = evaluate("tom", agent=agent, out=folder, workers=args.workers)["scorecard"]
            assert not card["missing"]
            score = card["overall"]["outcome"]["agent"]
            scores.append(score["value"])
            print("{:20} {value:.1f} [{low:.1f}, {high:.1f}]".format(agent, **score), flush=True)
    in_order = all(better > worse for better, worse in pairwise(scores))
    print("They rank in that order." if in_order else "They do NOT rank in that order.")


if __name__ == "__main__":
    main()
