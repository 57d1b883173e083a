"""Who knows the partner's ranking after a CaSiNo dialogue: `bayes`, or the person who took part?

    python benchmarks/casino_guesses.py DATA/casino/guesses.json DATA/casino/casino_train_750.json
        [DATA/casino/casino_test.json ...]

The training dialogues are scored by five-fold cross-validation, and any other file with the
shipped weights, so no dialogue is scored by weights that were fitted on it. The mind sits in the
person's seat, with that person's table. Intervals resample whole dialogues.
"""

import argparse
import json
from pathlib import Path

from casino_games import ratio, table
from casino_mind import folds

from minddial.environments import Level, load_task


def marks(task, tracker, dialogue, guesses):
    """For each seat: whether the mind is right, the person is, and the person named two items."""
    for seat in (0, 1):
        guess = guesses[str(dialogue.id)][f"mturk_agent_{seat + 1}"]
        ends = tuple(guess[f"partner_{end}_item"].lower() for end in ("highest", "lowest"))
        truth = dialogue.scenario.campers[1 - seat].ranking
        view = task.view(task.recorded(dialogue), seat)
        posterior = tracker.beliefs(view, Level.BOTH).posteriors["priorities"]
        best = [name for name, p in posterior.items() if p == max(posterior.values())]
        yield (">".join(truth) in best) / len(best), ends == truth[::2], ends[0] != ends[1]


def row(label, dialogues):
    """A row of the table, from each dialogue's marks."""

    def percent(value):
        return ratio([(sum(map(value, seats)), len(seats)) for seats in dialogues if seats], 100)

    mind, person = percent(lambda seat: seat[0]), percent(lambda seat: seat[1])
    return label, sum(map(len, dialogues)), mind, person, percent(lambda seat: seat[0] - seat[1])


def report(task, guesses, parts):
    """Prints the table. `parts` gives each file's pairs of a tracker and the dialogues for it."""
    rows, everything = [], []
    for label, pairs in parts.items():
        found = [list(marks(task, mind, one, guesses)) for mind, some in pairs for one in some]
        rows.append(row(label, found))
        everything += found
    rows.append(row("all", everything))
    careful = [[seat for seat in seats if seat[2]] for seats in everything]
    rows.append(row("all, less guesses that name one item twice", careful))
    table(("Whole ranking right", "Guesses", "bayes", "The person", "Difference"), rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("guesses", type=Path)
    parser.add_argument("train", type=Path)
    parser.add_argument("others", type=Path, nargs="*")
    args = parser.parse_args()
    task = load_task("casino")
    parts = {f"{args.train.name}, cross-validated": folds(task, task.dialogues(args.train))}
    parts |= {path.name: [(task.tracker(), task.dialogues(path))] for path in args.others}
    report(task, json.loads(args.guesses.read_text(encoding="utf-8-sig")), parts)


if __name__ == "__main__":
    main()
