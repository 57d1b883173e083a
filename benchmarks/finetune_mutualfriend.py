"""Do beliefs help a fine-tuned MutualFriend speaker?

    python benchmarks/finetune_mutualfriend.py TEACHER_RUN RUN_WITH_BELIEFS RUN_WITHOUT

The two runs are self-play on the same scenarios. It refuses any that the teacher played.
"""

import argparse
import json

import numpy as np
from scipy import stats

from minddial.orchestration import Run
from minddial.orchestration.records.statistics import difference, mean_sample


def outcomes(run):
    """By scenario."""
    return {json.dumps(game.scenario, sort_keys=True): game.outcome for game in Run(run).games()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("teacher", "with_beliefs", "without"):
        parser.add_argument(name)
    args = parser.parse_args()
    arms = {"with beliefs": outcomes(args.with_beliefs), "without": outcomes(args.without)}
    scenarios = sorted(arms["with beliefs"])
    if scenarios != sorted(arms["without"]):
        parser.error("The two runs have different scenarios. Give both one --seed and --games.")
    if seen := outcomes(args.teacher).keys() & set(scenarios):
        parser.error(f"The teacher played {len(seen)} of these scenarios. Choose another --seed.")

    print(f"| {len(scenarios)} scenarios | C (95% Wilson interval) | T | C_T | max_new_values |")
    print("|---|---|---|---|---|")
    samples = []
    for name, arm in arms.items():
        ends = [arm[scenario] for scenario in scenarios]
        wins = np.array([100.0 * end.score.success for end in ends])
        low, high = stats.binomtest(int((wins > 0).sum()), len(wins)).proportion_ci(method="wilson")
        turns = np.mean([end.turns for end in ends])
        told = max(end.score.measures["max_new_values"] for end in ends)
        print(
            f"| {name} | {wins.mean():.1f} ({100 * low:.1f}–{100 * high:.1f}) | {turns:.2f} "
            f"| {wins.mean() / turns:.2f} | {told:g} |"
        )
        samples.append(mean_sample(np.arange(len(wins)), wins, percent=True))
    gap = difference(*samples)
    low, high = gap.interval
    print(f"\nPaired difference in C: {gap.value:+.1f} (95% interval {low:+.1f} to {high:+.1f})")


if __name__ == "__main__":
    main()
