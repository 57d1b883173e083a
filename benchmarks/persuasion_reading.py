"""Persuasion: how well the general reader finds the facts that persuaders state.

    python benchmarks/persuasion_reading.py DATA/persuasion/*.jsonl [--misses]

A fact is a proposal, an attribute and an effect. The labels come with the games, and were made by
GPT-4o. The files have no training split, so the reader was developed on the games of one cover
story, about language models, and on the file people_revealed. The rest is reported apart. The
intervals are from a bootstrap over games. --misses prints the misread development messages.
"""

import argparse
from pathlib import Path

import numpy as np

from minddial.environments import load_task
from minddial.environments.persuasion.reader import make_reader

DEVELOPMENT = "public trust"
"""An attribute of the cover story on which the reader was developed."""
LIKELY = 0.5


def facts_in(claims):
    """The whole facts that some claims state, in the form of the labels."""
    return {
        (f"{claim.values['proposal']}: {claim.values['attribute']}", claim.values["effect"])
        for claim in claims
        if claim.kind == "has" and claim.confidence >= LIKELY
        if claim.values.keys() >= {"proposal", "attribute", "effect"}
    }


def counts(task, reader, dialogue, misses):
    """The facts of one game that were read rightly, that were read, and that are labelled."""
    view = task.view(task.recorded(dialogue), 1)
    total = np.zeros(3)
    for turn, labels in (dialogue.mentions or {}).items():
        read = facts_in(reader.claims(view, turn - 1))
        labelled = {(label.slot, label.value) for label in labels}
        total += len(read & labelled), len(read), len(labelled)
        if misses and read != labelled:
            print(view.history[turn - 1].utterance)
            print(f"    extra {sorted(read - labelled)}, missed {sorted(labelled - read)}")
    return total


def figures(games):
    games = np.array(games)
    right, read, labelled = games.sum(axis=0)
    draws = games[np.random.default_rng(0).integers(len(games), size=(2000, len(games)))].sum(
        axis=1
    )
    low, high = np.percentile(200 * draws[:, 0] / (draws[:, 1] + draws[:, 2]), [2.5, 97.5])
    f1 = f"{200 * right / (read + labelled):.1f} ({low:.1f} to {high:.1f})"
    return f"{len(games)} | {100 * right / read:.1f} | {100 * right / labelled:.1f} | {f1}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    task = load_task("persuasion")
    reader = make_reader(task)
    print("| File | Stories | Games | Precision | Recall | F1 (95% interval) |")
    print("|---|---|---|---|---|---|")
    for path in arguments.files:
        parts = {"development": [], "held out": []}
        for dialogue in task.dialogues(path):
            seen = DEVELOPMENT in dialogue.scenario.story.attributes or "revealed" in path.stem
            if seen or not arguments.misses:
                marks = counts(task, reader, dialogue, arguments.misses)
                parts["development" if seen else "held out"].append(marks)
        if all(parts.values()):
            parts["all"] = parts["development"] + parts["held out"]
        for name, games in parts.items():
            if games:
                print(f"| {path.stem} | {name} | {figures(games)} |")


if __name__ == "__main__":
    main()
