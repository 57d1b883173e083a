"""CPU time of one MutualFriend game of 1,000 turns, against one of 100.

    python benchmarks/speed_long_game.py [--rounds 5]

The time is that of the whole `play` function, with its record. The planner and its `bayes` mind
play against a partner who refuses every friend, asks about its own, and never selects. Each game
has a scenario of its own, so that no game finds its lines already read.
"""

import argparse
import tempfile
import time

from mutualfriend_play import mean

from minddial.environments import Move
from minddial.orchestration import play


class Stubborn:
    def __init__(self, task):
        pass

    async def speak(self, turn, beliefs):
        view = turn.view
        row = view.table.rows[len(view.history) // 2 % len(view.table.rows)]
        return Move(f"No. Do you know anyone with {row[0]}?" if view.may_speak else "")


def seconds(turns, seed):
    seats = ["planner", f"{__file__}:Stubborn,level=none"]
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        game = play("mutualfriend", seats=seats, seed=seed, max_turns=turns, out=folder)
        spent = time.process_time() - start
    assert game.outcome.turns == turns, game.outcome
    return spent


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    seconds(100, 0)
    pairs = [(seconds(100, 2 * n + 1), seconds(1000, 2 * n + 2)) for n in range(rounds)]
    short, long = zip(*pairs, strict=True)
    print(f"100 turns {mean(short, 2)} s, 1,000 turns {mean(long, 2)} s")
    print(f"Ratio {mean([b / a for a, b in pairs])} (target: at most 12)")


if __name__ == "__main__":
    main()
