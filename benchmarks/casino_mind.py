"""A mind on people's CaSiNo dialogues: the partner's priorities, and the deal to come.

python benchmarks/casino_mind.py DATA/casino/casino_test.json
    [--train DATA/casino/casino_train_750.json] [--encoder DIR]

--train adds five-fold cross-validation, which fits the word weights afresh for each fold.
--encoder adds a folder from `minddial finetune casino --encoder`, with and without the word
weights, and its difference from `bayes` on the same dialogues.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from casino_fit import fit
from casino_games import marks_of, ratio, table

from minddial.agents.minds.encoder.mind import encoder_tracker
from minddial.environments import load_task
from minddial.environments.casino.reader import CampReader

FOLDS = 5
COLUMNS = {
    "priority_exact": ("Exact", 1),
    "priority_confidence": ("Confidence", 1),
    "priority_top": ("Top item", 1),
    "priority_brier": ("Brier", 3),
    "deal_reading": ("Deal reading", 1),
    "deal_agreed": ("Taken as agreed", 1),
    "agreed_submitted": ("Of those, submitted", 1),
}


def row(label, marks):
    cells = (
        ratio([one[name] for one in marks if name in one], digits=digits)
        for name, (_, digits) in COLUMNS.items()
    )
    return label, *cells


def folds(task, dialogues):
    """For each fold, a tracker that was fitted on the other folds, and the fold's dialogues."""
    for fold in range(FOLDS):
        weights = fit([one for at, one in enumerate(dialogues) if at % FOLDS != fold])
        tracker = replace(task.tracker(), reader=CampReader(weights))
        yield tracker, dialogues[fold::FOLDS]


def differences(marks, others):
    return [
        {
            name: (total - other[name][0], weight)
            for name, (total, weight) in one.items()
            if name in other
        }
        for one, other in zip(marks, others, strict=True)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("test", type=Path)
    parser.add_argument("--train", type=Path)
    parser.add_argument("--encoder", metavar="DIR")
    args = parser.parse_args()
    task = load_task("casino")
    dialogues = task.dialogues(args.test)
    deaf = replace(task.tracker(), reader=CampReader({}))
    bayes = marks_of(task, task.tracker(), dialogues)
    rows = [row("the prior alone", marks_of(task, deaf, dialogues)), row("bayes", bayes)]
    if args.encoder:
        tracker, _ = encoder_tracker(task, f"encoder:{args.encoder}")
        pooled = marks_of(task, tracker, dialogues)
        alone = replace(tracker, reader=replace(tracker.reader, weights=(1.0, 0.0)))
        rows.append(row("encoder", pooled))
        rows.append(row("encoder minus bayes", differences(pooled, bayes)))
        rows.append(row("encoder without the word weights", marks_of(task, alone, dialogues)))
    if args.train:
        parts = folds(task, task.dialogues(args.train))
        marks = [one for tracker, some in parts for one in marks_of(task, tracker, some)]
        rows.append(row(f"bayes, {FOLDS}-fold on {len(marks)} training dialogues", marks))
    table((f"{len(dialogues)} dialogues", *(title for title, _ in COLUMNS.values())), rows)


if __name__ == "__main__":
    main()
