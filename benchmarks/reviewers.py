"""Reviewer matching: the planner in self-play, and the mind on people's words.

    python benchmarks/reviewers.py optimization.jsonl [--games N] [--levels both first none]

The planner plays the file's scenarios. CPU a turn is that of the whole run, referee and records
included. For the mind, each seat follows a recorded game up to its first proposal, and the matching
that it then believes in is scored. The two seats of a game count as one observation.
"""

import argparse
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from timed_games import figure, timed_games

from minddial.environments import Level, load_task
from minddial.environments.reviewers.grading import believed_share

READER_GAMES = 30
"""The English reader was developed on the first games. The tracker's grades used all 89."""


def believed_shares(task, dialogue, listening):
    talk = tuple(takewhile(lambda played: not played.action, dialogue.history)) * listening
    state, tracker = task.recorded(replace(dialogue, history=talk)), task.tracker()
    beliefs = [tracker.beliefs(task.view(state, seat), Level.FIRST).first for seat in range(2)]
    return sum(believed_share(dialogue.scenario, belief.values) for belief in beliefs) / 2


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--games", type=int)
    parser.add_argument("--levels", nargs="*", default=["both", "first"])
    args = parser.parse_args()
    task = load_task("reviewers")
    for level in args.levels:
        seats = [f"planner,level={level}"]
        games, cpu = timed_games("reviewers", seats, data=args.corpus, games=args.games)
        share = figure([game.outcome.score.measures["share"] for game in games], bounds=())
        turns = [game.outcome.turns for game in games]
        print(
            f"level={level}, {len(games)} games: share {share}, at most {max(turns)} turns, {cpu}"
        )
    dialogues = task.dialogues(args.corpus)[: args.games]
    for label, listening in ("after people's words", True), ("with no words", False):
        shares = [believed_shares(task, dialogue, listening) for dialogue in dialogues]
        print(f"The believed matching {label}: share {figure(shares, bounds=())}")
        if len(shares) > READER_GAMES + 1:
            print(f"  from game {READER_GAMES} on: {figure(shares[READER_GAMES:], bounds=())}")


if __name__ == "__main__":
    main()
