"""MutualFriend: the planner at each level, against itself and against the simulated typist.

    python benchmarks/mutualfriend_play.py DATA [--games 1000] [--split tuning] [--partner typist]

Self-play draws scenarios from the official vocabulary. Games with the typist draw them from the
values that the split has spellings for, and the two swap seats from game to game. The `bayes` mind
is then marked on the typist's games at level `both`, by labels that no reader had a part in.
Every level gets the same scenarios, and the splits get different ones.
"""

import argparse
import json
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from math import log, sqrt
from pathlib import Path
from random import Random
from statistics import fmean, stdev

from typist import Lexicon, Typist, labels

from minddial.environments import Dialogue, Level, load_task

Z = 1.96
BINS = (0, 2, 10, 25, 50, 75, 90, 100)


def mean(values, digits=1):
    """A mean and its 95% interval."""
    return f"{fmean(values):.{digits}f} ± {Z * stdev(values) / sqrt(len(values)):.{digits}f}"


def rate(outcomes):
    """A percentage and its 95% Wilson interval, which still means something at 100%."""
    n, p = len(outcomes), fmean(outcomes)
    centre, scale = p + Z * Z / (2 * n), 100 / (1 + Z * Z / n)
    half = Z * sqrt(p * (1 - p) / n + Z * Z / (4 * n * n))
    return f"{100 * p:.1f} ({scale * (centre - half):.1f}–{scale * (centre + half):.1f})"


def ratio(marks, digits):
    """A ratio of sums, with a 95% interval that takes whole dialogues as the samples."""
    total = sum(below for _, below in marks)
    value = sum(above for above, _ in marks) / total
    error = sqrt(sum((above - value * below) ** 2 for above, below in marks)) / total
    return f"{value:.{digits}f} ± {Z * error:.{digits}f}"


def play(task, seed, level, lexicon=None):
    """A finished game, and the typist who sat in it if there is a lexicon."""
    rng = Random(seed)
    state = task.start(task.generate(rng))
    typist, typist_seat = lexicon and Typist(lexicon), rng.randrange(2)
    while not state.reason:
        view = task.view(state, state.seat)
        if typist and state.seat == typist_seat:
            move = typist.move(view, None, rng)
        else:
            move = task.strategy().move(view, task.tracker().beliefs(view, level), rng)
        state = task.step(state, move)
    return state, typist


def beliefs_by_turn(task, state):
    for end, played in enumerate(state.history, start=1):
        if played.utterance:
            then = replace(state, history=state.history[:end])
            yield [task.tracker().beliefs(task.view(then, seat), Level.BOTH) for seat in range(2)]


def graded(task, state, typist):
    """A game's marks, and for each row after each turn its stated chance and whether it is true."""
    beliefs, friend = list(beliefs_by_turn(task, state)), "|".join(state.scenario.friend)
    dialogue = Dialogue(0, state.scenario, state.history, labels(typist, state))
    posteriors = [held.posteriors["rows"] for seats in beliefs for held in seats]
    forecasts = [(p, row == friend) for rows in posteriors for row, p in rows.items()]
    return task.grade(dialogue, beliefs), forecasts


def print_marks(marks):
    print("\n| Mark of the bayes mind, both seats | Value | Dialogues |\n|---|---|---|")
    for name in max(marks, key=len):
        pairs = [mark[name] for mark in marks if name in mark]
        print(f"| {name} | {ratio(pairs, 2 if 'loss' in name else 1)} | {len(pairs)} |")


def print_calibration(games):
    print("\n| Stated chance of a row, % | Mean | True, % | Forecasts |\n|---|---|---|---|")
    for low, high in pairwise(BINS):
        within = [[(p, true) for p, true in game if low < 100 * p <= high] for game in games]
        if stated := [100 * p for game in within for p, _ in game]:
            true = ratio([(100 * sum(t for _, t in game), len(game)) for game in within], 1)
            print(f"| {low}–{high} | {fmean(stated):.1f} | {true} | {len(stated)} |")


def typist_task(folder, split):
    lexicon = Lexicon(folder / "mentions.tsv", folder / "schema.json", split=split)
    with tempfile.TemporaryDirectory() as scratch:
        schema = Path(scratch, "schema.json")
        schema.write_text(json.dumps(lexicon.typed_schema()))
        return load_task("mutualfriend", {"schema": schema}), lexicon


def ablation(title, task, seeds, lexicon=None):
    """Prints a row for each level, and returns the games of the last, `both`."""
    for level in Level:
        started = time.process_time()
        games = [play(task, seed, level, lexicon) for seed in seeds]
        cost = 1000 * (time.process_time() - started) / len(games)
        scores = [task.score(state) for state, _ in games]
        wins, turns = [score.success for score in scores], [state.turns for state, _ in games]
        per_turn = ratio([(100 * won, n) for won, n in zip(wins, turns, strict=True)], 1)
        most = max(score.measures["max_new_values"] for score in scores)
        print(
            f"| {title} | {level} | {rate(wins)} | {mean(turns, 2)} | {per_turn} | {most} "
            f"| {cost:.0f} |",
            flush=True,
        )
    return games


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds mutualfriend/")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--split", choices=("held_out", "tuning"), default="held_out")
    parser.add_argument("--partner", choices=("planner", "typist"), help="default: both in turn")
    arguments = parser.parse_args()
    folder = arguments.data / "mutualfriend"
    seeds = [f"{arguments.split}/{number}" for number in range(arguments.games)]
    print("| Partner | Level | C | T | C_T | max_new_values | CPU ms a game |")
    print("|---|---|---|---|---|---|---|")
    if arguments.partner != "typist":
        ablation("planner", load_task("mutualfriend", {"schema": folder / "schema.json"}), seeds)
    if arguments.partner == "planner":
        return
    task, lexicon = typist_task(folder, arguments.split)
    results = [graded(task, *game) for game in ablation("typist", task, seeds, lexicon)]
    print_marks([marks for marks, _ in results])
    uniform = [log(len(task.generate(Random(seed)).tables[0])) for seed in seeds]
    print(f"| log-loss of a uniform guess | {mean(uniform, 2)} | {len(seeds)} |")
    print_calibration([forecasts for _, forecasts in results])


if __name__ == "__main__":
    main()
