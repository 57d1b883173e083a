"""What the negotiation benchmarks share: a plain game loop, and tables with intervals."""

from dataclasses import replace
from random import Random

import numpy as np
from scipy import stats

from minddial.environments import Level


def planner(task, level=Level.BOTH):
    """The built-in player, as a function of its view."""
    tracker, strategy = task.tracker(), task.strategy()
    return lambda view, rng: strategy.move(view, tracker.beliefs(view, level), rng)


def play(task, scenario, players, seed):
    """The last state of one game. The seats take turns at opening."""
    state = task.start(scenario, opener=seed % 2)
    rngs = [Random(f"{seed}/{seat}") for seat in range(2)]
    while not state.reason:
        seat = state.seat
        state = task.step(state, players[seat](task.view(state, seat), rngs[seat]))
    return state


def marks_of(task, tracker, dialogues):
    """For each recorded dialogue, the marks that `minddial beliefs` would give the tracker."""
    marks = []
    for dialogue in dialogues:
        state, history = task.recorded(dialogue), dialogue.history
        said = [history[:end] for end, played in enumerate(history, 1) if played.utterance]
        views = [[task.view(replace(state, history=past), s) for s in (0, 1)] for past in said]
        beliefs = [[tracker.beliefs(view, Level.BOTH) for view in both] for both in views]
        marks.append(task.grade(dialogue, beliefs))
    return marks


def mean(values, scale=1, digits=2):
    """A mean and its 95% bootstrap interval, which resamples the values."""
    return ratio([(value, 1) for value in values if value is not None], scale, digits)


def ratio(pairs, scale=1, digits=1):
    """A ratio of sums and its 95% bootstrap interval, which resamples the pairs."""
    pairs = np.array(pairs, dtype=float)
    draws = np.random.default_rng(0).integers(len(pairs), size=(1000, len(pairs)))
    tops, bottoms = pairs[:, 0], pairs[:, 1]
    low, high = np.percentile(scale * tops[draws].sum(1) / bottoms[draws].sum(1), [2.5, 97.5])
    return f"{scale * tops.sum() / bottoms.sum():.{digits}f} ({low:.{digits}f}–{high:.{digits}f})"


def rate(values):
    """A percentage and its 95% Wilson interval. Expected rates are bootstrapped instead."""
    if not all(isinstance(value, bool) for value in values):
        return mean(values, 100, 1)
    low, high = stats.binomtest(sum(values), len(values)).proportion_ci(method="wilson")
    return f"{100 * np.mean(values):.1f} ({100 * low:.1f}–{100 * high:.1f})"


def table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    print()


def self_play(task, scenarios, levels=tuple(Level)):
    """Prints the levels, with the rows for play without talk beside them."""

    def row(label, games, turns):
        agreed, pareto, total, nash = (
            [game[name] for game in games] for name in ("agreed", "pareto", "sum_all", "nash_share")
        )
        return label, rate(agreed), rate(pareto), mean(total), mean(nash, 100, 1), turns

    rows = []
    for level in levels:
        players = [planner(task, level)] * 2
        ends = [play(task, scenario, players, seed) for seed, scenario in enumerate(scenarios)]
        scores = [task.score(end) for end in ends]
        turns = mean([end.turns for end in ends], digits=1)
        rows.append(row(f"planner, level {level}", [score.measures for score in scores], turns))
    rows += [row(name, [s.baselines[name] for s in scores], 0) for name in scores[0].baselines]
    table((f"{len(scenarios)} scenarios", "Agreed", "Pareto", "Sum", "Nash share", "Turns"), rows)
