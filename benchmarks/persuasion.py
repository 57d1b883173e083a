"""Persuasion: what the persuader gains from its picture of the target.

    python benchmarks/persuasion.py [--games 300] [--data FILE] [--fit]

The target is always the planner. With the first order alone, the persuader follows a rule of
thumb: each effect is told in the first, second or third message, or never, by how it compares with
the other proposals' effects. `--fit` searches for the best such rule, on scenarios of its own.
The baselines never listen. The best guess does imagine every target that the effects allow.
"""

import argparse
from random import Random

import numpy as np
from timed_games import figure, timed_games

from minddial.environments.persuasion.planner import RULE_OF_THUMB, contrast
from minddial.environments.persuasion.scenario import FACTS, draw_decision


def fit(scenarios=3000, starts=10):
    """Hill climbing from random rules, against a rational target."""
    rng = Random("rules of thumb")
    decisions = [draw_decision(rng) for _ in range(scenarios)]
    kinds = sorted({contrast(d.effects, d.goal, fact) for d in decisions for fact in FACTS})
    kind = np.array(
        [[kinds.index(contrast(d.effects, d.goal, f)) for f in FACTS] for d in decisions]
    )
    seen = np.array([[fact not in d.target.hidden for fact in FACTS] for d in decisions])
    worths = np.array([np.multiply(d.effects, d.target.likes).ravel() for d in decisions])
    goals = np.array([d.goal for d in decisions])

    def wins(rule):
        message, won = np.array(rule)[kind], np.zeros(scenarios, bool)
        for last in 1, 2, 3:
            sums = (
                (worths * (seen | (message > 0) & (message <= last))).reshape(-1, 3, 3).sum(axis=2)
            )
            sole = (sums == sums.max(axis=1, keepdims=True)).sum(axis=1) == 1
            won = np.where(sole, sums.argmax(axis=1) == goals, won)
        return won.mean()

    def climb(rule):
        steps = [[*rule[:at], new, *rule[at + 1 :]] for at in range(len(rule)) for new in range(4)]
        best = max(steps, key=wins)
        return climb(best) if wins(best) > wins(rule) else rule

    rule = max((climb(rng.choices(range(4), k=len(kinds))) for _ in range(starts)), key=wins)
    print(f"The planner's rule: {wins([RULE_OF_THUMB.get(one, 0) for one in kinds]):.1%}")
    print(
        f"The best found: {wins(rule):.1%}",
        {one: at for one, at in zip(kinds, rule, strict=True) if at},
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, help="default: 300, or all of --data")
    parser.add_argument("--data", help="play the scenarios of this corpus file")
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    if args.fit:
        fit()
        return
    won, count = {}, args.games or (None if args.data else 300)
    for level in "both", "first":
        seats = [f"planner,level={level}", "planner"]
        games, cpu = timed_games("persuasion", seats, data=args.data, games=count)
        scores = [game.outcome.score for game in games]
        won[f"level={level}"] = np.array([100 * score.measures["honest_win"] for score in scores])
        print(f"level={level}: {len(games)} games, {cpu}")
    for label in scores[0].baselines:
        won[label] = np.array([100 * score.baselines[label]["success"] for score in scores])
    for label, wins in won.items():
        gain = figure(won["level=both"] - wins, (-100, 100))
        print(
            f"{label}: {figure(wins)}% won" + f"; both orders gain {gain}" * (label != "level=both")
        )


if __name__ == "__main__":
    main()
