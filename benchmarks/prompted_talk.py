"""Whether a small chat model talks to its partner: single-message prompts beside chat roles.

    python benchmarks/prompted_talk.py runs/talk

SmolLM2-1.7B-Instruct takes the second seat against the planner, with the `bayes` mind and greedy
decoding, in games of 8 turns. Both sets of prompts play the same scenarios. The model is asked for
an action only where the rules demand one, so that it cannot end a game with its first words. It
takes about an hour of CPU and 18 GB of memory, and goes on where it stopped.

The labels in prompted_talk.tsv are model-labelled, by these rules. An utterance that has no label
is printed, to be labelled in the same way.

addresses  It can be said to the partner as it stands: it answers, asks, offers, agrees or states
           something, right or wrong. It does not speak of the partner in the third person, think
           aloud about what to say, play the referee, or merely repeat the partner's last message.
reads_out  It reports an estimate as such: what the partner believes or guesses, one's own belief
           or guess in the answer form, or the wording of the notes. An offer or a question that
           happens to use the estimated values is no reading out.
"""

import argparse
import csv
from pathlib import Path
from unittest.mock import patch

from minddial.agents.speakers import prompted
from minddial.orchestration import Run, evaluate
from minddial.orchestration.records.statistics import interval, pooled_sample

SEAT = "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct,mind=bayes"
PROMPTS = {
    "single message": f",prompts={Path(__file__).parents[1] / 'agents/prompting/templates_v1'}",
    "chat roles": "",
}
GAMES = {"mutualfriend": 8, "casino": 13}
LABELS = Path(__file__).with_suffix(".tsv")


def only_when_demanded(view, offered=prompted.offered):
    return offered(view) if view.must_act else []


def share(games, labels, column):
    """The percentage of utterances with a label, and its interval with the games as the units."""
    parts = [(100 * sum(int(labels[one][column]) for one in said), len(said)) for said in games]
    total, count = map(sum, zip(*parts, strict=True))
    low, high = interval(pooled_sample(parts, percent=True))
    return f"{total / count:.0f}% ({low:.0f} to {high:.0f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stored", action="store_true", help="play nothing, and only count")
    arguments = parser.parse_args()
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {row["utterance"]: row for row in csv.DictReader(file, delimiter="\t")}
    print("| Task | Prompts | Utterances | Address the partner | Read out the estimates |")
    print("|---|---|---|---|---|")
    for task, count in GAMES.items():
        for name, key in PROMPTS.items():
            out = arguments.folder / f"{task}-{name.replace(' ', '-')}"
            if not arguments.stored:
                with patch.object(prompted, "offered", only_when_demanded):
                    evaluate(task, ["planner", SEAT + key], games=count, max_turns=8, out=out)
            games = [
                said
                for game in Run(out).games()
                if (said := [p.utterance for p in game.history if p.seat == 1 and p.utterance])
            ]
            if missing := sorted({one for said in games for one in said} - labels.keys()):
                print(f"No label in {task}, {name}:", *missing, sep="\n")
                continue
            shares = " | ".join(share(games, labels, c) for c in ("addresses", "reads_out"))
            print(f"| {task} | {name} | {sum(map(len, games))} | {shares} |")


if __name__ == "__main__":
    main()
