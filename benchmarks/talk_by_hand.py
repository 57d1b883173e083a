"""Play many games against the planner by hand, to count the utterances that it misreads.

    python benchmarks/talk_by_hand.py games.json new house:1 meeting:4:1 casino:2
    python benchmarks/talk_by_hand.py games.json say < lines.txt
    python benchmarks/talk_by_hand.py games.json show [GAME ...]
    python benchmarks/talk_by_hand.py games.json read [GAME ...]

`new` takes TASK:SEED, or TASK:SEED:SEAT for a seat other than the first, and prints your table. It
prints a task's rules with its first game. `say` reads lines such as `3 any Bobs? /select 2`, which
begin with a game's number, and prints the replies. `show` prints whole games. `read` prints what
the next seat read in each of your utterances and how its beliefs changed, for labelling afterwards.
Those beliefs give secrets away, so finish a game before you read it.

talk_by_hand.tsv holds the measured utterances, which are model-played and model-labelled.

understood  What mattered was read rightly, and any question was answered or declined.
asked_back  The planner checked, or said that it had not followed, and concluded nothing wrong.
misread     It drew a wrong fact, offer, yes or no.
ignored     It passed over a fact, offer or question that mattered.
"""

import argparse
import json
import re
import sys
from dataclasses import asdict
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random

from minddial.agents.parsing.commands import command_help, read_move
from minddial.agents.prompting import transcript
from minddial.environments import Action, IllegalMove, Level, Move, load_task
from minddial.environments.general import GeneralReader
from minddial.environments.general.defaults import strategy_of, tracker_of


@cache
def parts(name):
    task = load_task(name)
    return task, tracker_of(task), strategy_of(task)


def states(game):
    """The state before each stored move, and the state after the last."""
    task = parts(game["task"])[0]
    state = task.start(task.generate(Random(f"{game['seed']}/0")))
    yield state
    for move in game["moves"]:
        action = move["action"] and Action(**move["action"])
        yield (state := task.step(state, Move(move["utterance"], action, tuple(move["to"]))))


def advance(game, line=None):
    """Plays your line, if there is one, and then the planners until it is your turn again."""
    task, tracker, strategy = parts(game["task"])
    *_, state = states(game)
    before = task.view(state, game["seat"])
    while not state.reason and (line is not None or state.seat != game["seat"]):
        view = task.view(state, state.seat)
        if line is None:
            rng = Random(repr((view.table, view.seat, len(view.history), "", 0)))
            move = strategy.move(view, tracker.beliefs(view, Level.BOTH), rng)
        else:
            move, line = read_move(view, line), None
        state = task.step(state, move)
        game["moves"].append(asdict(move))
    print_news(game, state, before)


def print_news(game, state, before=None):
    task = parts(game["task"])[0]
    view = task.view(state, game["seat"])
    for line in transcript.lines(view, len(before.history) if before else 0):
        if not (before and line.startswith(f"{view.name}:")):
            print(" ", line)
    if not before or view.table != before.table:
        print_table(view)
    if state.reason:
        print(f"  OVER ({state.reason}): {task.score(state).summary}")


def print_table(view):
    print(f"  You are {view.name}.", " | ".join(view.table.columns))
    for number, row in enumerate(view.table.rows, 1):
        print(f"  {number:3}", " | ".join(row))


def new(games, specs):
    for spec in specs:
        name, seed, seat = re.fullmatch(r"(.+?):(\d+)(?::(\d+))?", spec).groups("0")
        game = {"task": name, "seed": int(seed), "seat": int(seat), "moves": []}
        view = next(states(game)).openings[game["seat"]]
        told = any(other["rules"] == view.rules for other in games)
        games.append(game | {"rules": view.rules})
        print(f"#{len(games)} {name}")
        if not told:
            print(view.rules, *(f"{usage}: {text}" for usage, text in command_help(view)), sep="\n")
        print_table(view)
        advance(games[-1])


def say(games, lines):
    for number, line in (line.split(maxsplit=1) for line in lines if line.strip()):
        print(f"#{number}")
        try:
            advance(games[int(number) - 1], line.strip())
        except IllegalMove as refusal:
            print("  REFUSED:", refusal)


def print_readings(game):
    task, tracker, _ = parts(game["task"])
    reader, listener = task.reader() or GeneralReader(task), (game["seat"] + 1) % task.seats
    played = list(states(game))
    for before, after in pairwise(played):
        if not (utterance := after.history[-1].utterance):
            continue
        print(f"  {after.openings[before.seat].name}: {utterance}")
        if before.seat == game["seat"]:
            print("    read:", reader.meaning(task.view(before, before.seat), utterance))
            old, now = (
                tracker.beliefs(task.view(state, listener), Level.FIRST).first.values
                for state in (before, after)
            )
            print("    believes:", {slot: v for slot, v in now.items() if v != old.get(slot)})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("command", choices=["new", "say", "show", "read"])
    parser.add_argument("games", nargs="*")
    args = parser.parse_args()
    games = json.loads(args.file.read_text()) if args.file.exists() else []
    if args.command in ("new", "say"):
        new(games, args.games) if args.command == "new" else say(games, sys.stdin)
        args.file.write_text(json.dumps(games))
        return
    for number in map(int, args.games or range(1, len(games) + 1)):
        game = games[number - 1]
        print(f"#{number} {game['task']}")
        print_readings(game) if args.command == "read" else print_news(game, [*states(game)][-1])


if __name__ == "__main__":
    main()
