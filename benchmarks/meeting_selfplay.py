"""Meeting: the built-in players at each level, beside the best play without talk.

    python benchmarks/meeting_selfplay.py [--seats 3] [--games 500] [--levels both none]
    python benchmarks/meeting_selfplay.py --long

--long compares the CPU time of games of 100 and 1,000 turns, in which nobody ever selects.

Without talk, a strategy maps a seat's calendar to a time. The search starts from several rules of
thumb and from random rankings, lets each seat in turn move to its best reply on training scenarios,
and scores the winner on the scenarios that the built-in players get.

No search can beat the ceiling. A seat selects a given time in at most 60% of its calendars, so by
Hölder's inequality n seats with independent calendars coincide with a chance of at most
0.6^n + 0.4^n. Dividing by the share of draws that the generator keeps bounds the success rate.
"""

import argparse
import re
import time
from random import Random

import numpy as np

from minddial.environments import Level, Move, load_task

SAMPLES = 20_000
PLAIN_TIME = re.compile(r"\b(?:Mon|Tue|Wed|Thu|Fri) \d+[ap]m\b")


def interval(values, scale=100):
    values = np.asarray(values, dtype=float) * scale
    return f"{values.mean():.1f} ± {1.96 * values.std(ddof=1) / len(values) ** 0.5:.1f}"


def play(task, scenario, level, rng):
    state = task.start(scenario)
    while not state.reason:
        view = task.view(state, state.seat)
        move = task.strategy().move(view, task.tracker().beliefs(view, level), rng)
        state = task.step(state, move)
    return state


def long_game_seconds(task, turns, seed):
    rng, began = Random(seed), time.process_time()
    state = task.start(task.generate(rng), turns)
    while state.turns < turns:
        view = task.view(state, state.seat)
        move = task.strategy().move(view, task.tracker().beliefs(view, Level.BOTH), rng)
        state = task.step(state, Move(move.utterance))
    return time.process_time() - began


def shares(calendars):
    """By game and time, the share of the best score."""
    totals = calendars.sum(axis=1) * calendars.all(axis=1)
    return totals / totals.max(axis=1, keepdims=True)


def selections(calendars, rankings):
    """By game and seat, the free time that is highest in `rankings[seat, time, points]`."""
    _, seats, times = calendars.shape
    ranks = rankings[np.arange(seats)[:, None], np.arange(times), calendars]
    return np.where(calendars > 0, ranks, -np.inf).argmax(axis=2)


def silent_shares(calendars, rankings):
    chosen = selections(calendars, rankings)
    met = (chosen == chosen[:, :1]).all(axis=1)
    return met * shares(calendars)[np.arange(len(chosen)), chosen[:, 0]]


def best_reply(calendars, rankings, seat):
    """Ranks each time and rating by what selecting it earns against the other seats' rankings."""
    others = np.delete(selections(calendars, rankings), seat, axis=1)
    gains = shares(calendars) * (others[:, :, None] == np.arange(20)).all(axis=1)
    holds = calendars[:, seat, :, None] == np.arange(4)
    return (gains[:, :, None] * holds).sum(axis=0) / holds.sum(axis=0)


def search(calendars):
    rng, seats = np.random.default_rng(0), calendars.shape[1]
    order, points = -np.arange(20.0)[:, None], np.arange(4.0)
    starts = [order + weight * points for weight in (0, 0.6, 1.1, 3, 30)]
    starts += [order + 30 * (points >= least) for least in (2, 3)]
    starts += [rng.random((20, 4)) for _ in range(4)]
    found = []
    for start in starts:
        rankings = np.stack([start] * seats)
        for seat in [*range(seats)] * 3:
            found.append((silent_shares(calendars, rankings).mean(), rankings.copy()))
            rankings[seat] = best_reply(calendars, rankings, seat) + 1e-9 * order
    return max(found, key=lambda pair: pair[0])[1]


def ceiling(calendars):
    """Shuffling each calendar afresh gives the draws before the generator's condition."""
    draws = np.random.default_rng(0).permuted(calendars, axis=2)
    kept, seats = (draws.all(axis=1).sum(axis=1) >= 2).mean(), calendars.shape[1]
    return (0.6**seats + 0.4**seats) / kept


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seats", type=int, default=3)
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--levels", type=Level, nargs="+", default=list(Level))
    parser.add_argument("--long", action="store_true")
    arguments = parser.parse_args()
    task = load_task("meeting", {"seats": arguments.seats})
    if arguments.long:
        long_game_seconds(task, 100, "warm-up")
        pairs = [[long_game_seconds(task, n, f"{n}/{s}") for n in (100, 1000)] for s in range(5)]
        print(f"1,000 turns take {interval([b / a for a, b in pairs], 1)} times as long as 100")
        return
    scenarios = [task.generate(Random(f"test {game}")) for game in range(arguments.games)]
    print(f"{task.seats} seats, {len(scenarios)} games, means with 95% intervals\n")
    print("| Players | Share of the best | Agreed | Best time | Turns | Most times named |")
    print("|---|---|---|---|---|---|")
    for level in arguments.levels:
        states = [play(task, one, level, Random(game)) for game, one in enumerate(scenarios)]
        share = np.array([task.score(state).measures["share"] for state in states])
        named = max(len(set(PLAIN_TIME.findall(p.utterance))) for s in states for p in s.history)
        turns = interval([state.turns for state in states], scale=1)
        figures = " | ".join(map(interval, (share, share > 0, share == 1)))
        print(f"| `planner,level={level}` | {figures} | {turns} | {named} |", flush=True)
    rng = Random("training")
    training = np.array([task.generate(rng) for _ in range(SAMPLES)])
    share = silent_shares(np.array(scenarios), search(training))
    figures = " | ".join(map(interval, (share, share > 0, share == 1)))
    print(f"| No talk, the best strategy found | {figures} | 0 | 0 |")
    print(f"| No talk, the ceiling for any strategy | ≤ {100 * ceiling(training):.0f} | | | | |")


if __name__ == "__main__":
    main()
