"""Deal or No Deal: the planner's self-play, beside people and their dialogues.

python benchmarks/dealornodeal.py DATA/dealornodeal/selfplay.txt DATA/dealornodeal/test.txt
"""

import argparse
from pathlib import Path

from casino_games import marks_of, mean, rate, ratio, self_play, table

from minddial.environments import Level, load_task


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("selfplay", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--games", type=int, help="take only the first so many of each file")
    parser.add_argument("--levels", nargs="+", type=Level, default=list(Level))
    args = parser.parse_args()
    task = load_task("dealornodeal")
    self_play(task, task.scenarios(args.selfplay)[: args.games], args.levels)

    dialogues = task.dialogues(args.test)[: args.games]
    scores = [task.score(task.recorded(dialogue)) for dialogue in dialogues]
    marks = marks_of(task, task.tracker(), dialogues)
    people = (
        "people",
        rate([score.measures["agreed"] for score in scores]),
        rate([score.measures["pareto"] for score in scores]),
        mean([score.points[0] for score in scores if score.success]),
        ratio([one["deal_reading"] for one in marks if one]),
    )
    header = "Agreed", "Pareto", "Own points in a deal", "Deals that bayes reads"
    table((f"{len(dialogues)} lines", *header), [people])


if __name__ == "__main__":
    main()
