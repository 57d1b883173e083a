"""The planner on CaSiNo: self-play at the four levels, and play against scripted partners.

python benchmarks/casino_play.py DATA/casino/casino_test.json
"""

import argparse
from pathlib import Path

from casino_games import mean, planner, play, rate, self_play, table
from casino_partners import PARTNERS

from minddial.environments import Level, load_task

FLOOR = 12


def against(task, scenarios, partner, level):
    """The last states of the games in which the planner has seat 0."""
    players = planner(task, level), partner
    return [play(task, scenario, players, seed) for seed, scenario in enumerate(scenarios)]


def gave_in_early(task, end):
    """Whether the planner took a deal under its floor while there were turns left."""
    score = task.score(end)
    return score.success and score.points[0] < FLOOR and end.turns < task.max_turns


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenarios", type=Path)
    parser.add_argument("--games", type=int, help="take only the first so many scenarios")
    args = parser.parse_args()
    scenarios = load_task("casino").scenarios(args.scenarios)[: args.games]
    self_play(load_task("casino"), scenarios)

    task, rows = load_task("casino", {"talk_after_rejection": True}), []
    for name, partner in PARTNERS.items():
        ends = against(task, scenarios, partner, Level.BOTH)
        scores = [task.score(end) for end in ends]
        mindless = [task.score(end) for end in against(task, scenarios, partner, Level.NONE)]
        rows.append(
            (
                name,
                *(mean([score.points[seat] for score in scores]) for seat in (0, 1)),
                rate([score.success for score in scores]),
                sum(gave_in_early(task, end) for end in ends),
                mean([score.points[0] for score in mindless]),
            )
        )
    early = f"Deals under {FLOOR} with turns left"
    table(("Partner", "Planner", "Partner's points", "Agreed", early, "Planner at none"), rows)


if __name__ == "__main__":
    main()
