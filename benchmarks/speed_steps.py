"""Steps a second of the rules alone, against TextArena's SimpleNegotiation-v0 in the same run.

    pip install --target /tmp/textarena textarena==0.7.4
    PYTHONPATH=/tmp/textarena python benchmarks/speed_steps.py

A step gives the seat with the floor what it may know, and plays its move. Both sides play games of
ten scripted moves that end in a deal, or for MutualFriend in two selections. No player thinks, and
nothing is stored. The second figure also counts drawing each scenario, and scoring each game.
TextArena is no dependency of MindDial, and it may open no connection here.
"""

import argparse
import statistics
import sys
from random import Random
from time import process_time

from minddial.environments import Action, Move, load_task

TALK = "I would like some more of that, if you can spare it."
MOVES = 10
SPLIT = {"water": "2/1", "firewood": "1/2", "food": "2/1"}


def refuse_connections(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise RuntimeError("This benchmark uses no network.")


def closing_moves(state):
    """The last two moves of a game."""
    forms = [view.actions[0] for view in state.openings]
    if forms[0].rows:
        return [Move(TALK, form.pick(form.rows[0])) for form in forms]
    return [Move(TALK, Action("propose", SPLIT)), Move(TALK, Action("accept"))]


def ours(task, games):
    """CPU seconds in the steps, and in all."""
    stepping, began = 0, process_time()
    for number in range(games):
        state = task.start(task.generate(Random(number)))
        moves = [Move(TALK)] * (MOVES - 2) + closing_moves(state)
        start = process_time()
        for move in moves:
            task.view(state, state.seat)
            state = task.step(state, move)
        stepping += process_time() - start
        assert state.reason
        task.score(state)
    return stepping, process_time() - began


def theirs(textarena, games):
    moves = [TALK] * (MOVES - 2) + [f"{TALK} [Offer: 1 Wheat -> 1 Wood]", f"{TALK} [Accept]"]
    stepping, began = 0, process_time()
    for number in range(games):
        env = textarena.make("SimpleNegotiation-v0")
        env.reset(num_players=2, seed=number)
        start = process_time()
        for move in moves:
            env.get_observation()
            env.step(move)
        stepping += process_time() - start
        env.close()
    return stepping, process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=200, help="in each round")
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    sys.addaudithook(refuse_connections)
    import textarena

    for name in ("casino", "mutualfriend"):
        task = load_task(name)
        ours(task, 20), theirs(textarena, 20)
        rounds = [
            (ours(task, args.games), theirs(textarena, args.games)) for _ in range(args.rounds)
        ]
        for part, label in enumerate(("steps alone", "whole games")):
            ratios = sorted(other[part] / own[part] for own, other in rounds)
            rate = MOVES * args.games / statistics.median(own[part] for own, _ in rounds)
            print(
                f"{name}, {label}: {rate:,.0f} steps a second, {statistics.median(ratios):.2f} "
                f"times TextArena's ({ratios[0]:.2f} to {ratios[-1]:.2f} over the rounds)"
            )


if __name__ == "__main__":
    main()
