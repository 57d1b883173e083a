"""Persuasion: `reader=MODEL` beside the rule reader, on a random sample of persuaders' messages.

    python benchmarks/persuasion_model_reader.py DATA/persuasion/people_hidden.jsonl \
        --reader hf:HuggingFaceTB/SmolLM2-1.7B-Instruct --cache replies.sqlite

Both read the same messages from the target's seat. The labels come with the games, and were made
by GPT-4o. The intervals are from a bootstrap over messages. A stopped run goes on from its cache.
"""

import argparse
import asyncio
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from persuasion_reading import facts_in, figures

from minddial.agents.models.pool import ModelPool
from minddial.agents.seating import Seating
from minddial.agents.turn import Turn
from minddial.environments import load_task
from minddial.environments.persuasion.scenario import PERSUADER, TARGET
from minddial.orchestration.game.channel import SeatChannel


async def model_claims(seating, pool, key, view, observer):
    """The model's claims for the last message of a view. It is asked about no other."""
    *earlier, last = view.history
    view = replace(view, history=(*(replace(played, claims=()) for played in earlier), last))
    channel = SeatChannel(view, key, pool, observer)
    turn = await seating.mind().reader.read(Turn(view, channel))
    return turn.view.history[-1].claims


async def measure(arguments):
    task = load_task("persuasion")
    seating, rules = Seating(task, f"baseline,reader={arguments.reader}"), task.reader()
    messages = [
        (dialogue, move)
        for dialogue in task.dialogues(arguments.file)
        for move, played in enumerate(dialogue.history)
        if played.seat == PERSUADER and played.utterance
    ]
    counts, events = {"rules": [], arguments.reader: []}, []

    async def read(pool, dialogue, move):
        view = task.view(task.recorded(dialogue), TARGET)
        view = replace(view, history=view.history[: move + 1])
        labelled = {(label.slot, label.value) for label in dialogue.mentions.get(move + 1, ())}
        by_model = await model_claims(seating, pool, f"{dialogue.id}/{move}", view, events.append)
        for name, claims in (("rules", rules.claims(view, move)), (arguments.reader, by_model)):
            found = facts_in(claims)
            counts[name].append((len(found & labelled), len(found), len(labelled)))

    async with ModelPool(4, arguments.cache) as pool:
        sample = Random(0).sample(messages, arguments.messages)
        await asyncio.gather(*(read(pool, dialogue, move) for dialogue, move in sample))
    print("| Reader | Messages | Precision | Recall | F1 (95% interval) |\n|---|---|---|---|---|")
    for name, rows in counts.items():
        print(f"| {name} | {figures(sorted(rows))} |")
    lost = sum(getattr(event, "name", "") == "unreadable_claims" for event in events)
    print(f"\n{np.sum(counts['rules'], axis=0)[2]} labelled facts; {lost} replies made no sense.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--reader", required=True, help="a model, with any settings")
    parser.add_argument("--messages", type=int, default=30)
    parser.add_argument("--cache", type=Path)
    asyncio.run(measure(parser.parse_args()))


if __name__ == "__main__":
    main()
