"""Does a fine-tuned MutualFriend speaker win, tell the truth, and answer questions?

    python benchmarks/finetune_mutualfriend.py RUN [CONTROL_RUN] --teacher TEACHER_RUN ...

The runs are self-play on the same scenarios. It refuses any that a teacher played.
A question is answered if the next move truly says that its seat has or lacks values that were
asked about, and states nothing false.
"""

import argparse
import json
from itertools import pairwise
from statistics import fmean

from minddial.orchestration import Run
from minddial.orchestration.records.events import Moved
from minddial.orchestration.records.statistics import difference, interval, pooled_sample


def games_of(run):
    """By scenario."""
    return {json.dumps(game.scenario, sort_keys=True): game for game in Run(run).games()}


def claims_by_move(game):
    return [event.claims or () for event in game.events if isinstance(event, Moved)]


def won(game):
    return [game.outcome.score.success]


def true_statements(game):
    return [c.true for claims in claims_by_move(game) for c in claims if c.true is not None]


def answered_questions(game):
    answered = []
    for said, reply in pairwise(claims_by_move(game)):
        if asked := {cell for c in said if c.kind == "asks" for cell in c.values.items()}:
            to_the_point = any(c.true and asked & set(c.values.items()) for c in reply)
            answered.append(to_the_point and not any(c.true is False for c in reply))
    return answered


def percentage(games, verdicts_of):
    verdicts = map(verdicts_of, games)
    return pooled_sample([(100 * sum(each), len(each)) for each in verdicts], percent=True)


def written(sample):
    return "{:.1f} ({:.1f}–{:.1f})".format(sample.value, *interval(sample)) if sample else "n/a"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("runs", nargs="+")
    parser.add_argument("--teacher", nargs="+", required=True)
    args = parser.parse_args()
    arms = {run: games_of(run) for run in args.runs}
    scenarios = sorted(arms[args.runs[0]])
    if any(sorted(arm) != scenarios for arm in arms.values()):
        parser.error("The runs have different scenarios. Give them one --seed and --games.")
    if seen := {scenario for run in args.teacher for scenario in games_of(run)} & set(scenarios):
        parser.error(f"A teacher played {len(seen)} of these scenarios. Choose another --seed.")

    print(f"{len(scenarios)} scenarios, with 95% intervals\n")
    print("| Run | C | True statements | Questions answered | T | max_new_values |")
    print("|---|---|---|---|---|---|")
    wins = []
    for run, arm in arms.items():
        games = [arm[scenario] for scenario in scenarios]
        rates = [percentage(games, f) for f in (won, true_statements, answered_questions)]
        turns = fmean(game.outcome.turns for game in games)
        told = max(game.outcome.score.measures["max_new_values"] for game in games)
        print(f"| {run} | {' | '.join(map(written, rates))} | {turns:.2f} | {told:g} |")
        wins.append(rates[0])
    for run, control in zip(args.runs[1:], wins[1:], strict=True):
        gap = difference(wins[0], control)
        low, high = gap.interval
        print(f"\nPaired difference in C from {run}: {gap.value:+.1f} ({low:+.1f} to {high:+.1f})")


if __name__ == "__main__":
    main()
