"""How often the report's 95% intervals hold the truth, and its tests raise a false alarm.

    python benchmarks/interval_coverage.py [--runs 1000]

Each case draws runs from a distribution whose true figure is known. Beside ours stands the usual
interval: Student's t over games, with a ratio's error by the delta method.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import stats

from minddial.orchestration.records.statistics import (
    Numbers,
    Sample,
    difference,
    holm,
    interval,
    mean_sample,
    ratio_sample,
)

TURN_LIMIT, NO_DEAL = 20, 10
# The sums of both campers' points in a deal, and about how often each comes.
SUMS, SUM_CHANCES = np.array([32.0, 36, 38, 40, 42]), np.array([0.1, 0.4, 0.2, 0.15, 0.15])

Rng = np.random.Generator


@dataclass(frozen=True)
class Drawn:
    sample: Sample | None
    by_game: Numbers
    """Values whose mean is the figure, for the usual interval."""


@dataclass(frozen=True)
class Case:
    truth: float
    draw: Callable[[Rng], Drawn]


def wins(rng: Rng, rate: float, scenarios: int, repeats: int = 1, spread: float = 0) -> Drawn:
    """`spread` is the correlation between two games on one scenario."""
    chances = np.full(scenarios, rate)
    if spread == 1:
        chances = (rng.random(scenarios) < rate).astype(float)
    elif spread:
        chances = rng.beta(rate * (1 / spread - 1), (1 - rate) * (1 / spread - 1), scenarios)
    keys = np.repeat(np.arange(scenarios), repeats)
    values = 100.0 * (rng.random(len(keys)) < chances[keys])
    return Drawn(mean_sample(keys, values, percent=True), values)


def sums(rng: Rng, agreed: float, games: int, only_deals: bool = False) -> Drawn:
    values = rng.choice(SUMS, games, p=SUM_CHANCES)
    values[rng.random(games) >= agreed] = np.nan if only_deals else NO_DEAL
    sample = mean_sample(np.arange(games), values, [] if only_deals else [NO_DEAL])
    return Drawn(sample, values[~np.isnan(values)])


def per_turn(rng: Rng, rate: float, games: int) -> Drawn:
    """A won game takes 7 turns on average, and a lost one all 20."""
    keys, won = np.arange(games), 100.0 * (rng.random(games) < rate)
    turns = np.where(won > 0, 2.0 + rng.binomial(10, 0.5, games), TURN_LIMIT)
    above, below = mean_sample(keys, won, percent=True), mean_sample(keys, turns, [TURN_LIMIT])
    value = won.sum() / turns.sum()
    return Drawn(ratio_sample(above, below), value + (won - value * turns) / turns.mean())


def won(rate: float, scenarios: int, repeats: int = 1, spread: float = 0) -> Case:
    return Case(100 * rate, lambda rng: wins(rng, rate, scenarios, repeats, spread))


def summed(agreed: float, games: int, only_deals: bool = False) -> Case:
    deal = float(SUMS @ SUM_CHANCES)
    truth = deal if only_deals else agreed * deal + (1 - agreed) * NO_DEAL
    return Case(truth, lambda rng: sums(rng, agreed, games, only_deals))


def ratio(rate: float, games: int) -> Case:
    truth = 100 * rate / (7 * rate + TURN_LIMIT * (1 - rate))
    return Case(truth, lambda rng: per_turn(rng, rate, games))


# A figure, or two whose difference is wanted.
CASES: dict[str, tuple[Case, Case | None]] = {
    "50% won, 100 games": (won(0.5, 100), None),
    "98% won, 50 games": (won(0.98, 50), None),
    "1% won, 100 games": (won(0.01, 100), None),
    "70% won, 5 games": (won(0.7, 5), None),
    "70% won, 30 scenarios, 5 identical repeats": (won(0.7, 30, 5, 1), None),
    "70% won, 30 scenarios, 5 related repeats": (won(0.7, 30, 5, 0.4), None),
    "sum, 96% agreed, 50 games": (summed(0.96, 50), None),
    "sum, 70% agreed, 10 games": (summed(0.7, 10), None),
    "sum, 90% agreed, 500 games": (summed(0.9, 500), None),
    "sum over deals, 24% agreed, 50 games": (summed(0.24, 50, only_deals=True), None),
    "success per turn, 75% won, 100 games": (ratio(0.75, 100), None),
    "success per turn, 95% won, 20 games": (ratio(0.95, 20), None),
    "success per turn, 10% won, 20 games": (ratio(0.1, 20), None),
    "difference, 60% and 50% won, 50 games": (won(0.6, 50), won(0.5, 50)),
    "difference in sum, 100% and 96% agreed, 50 games": (summed(1, 50), summed(0.96, 50)),
    "difference in success per turn, 50 games": (ratio(0.95, 50), ratio(0.6, 50)),
}


@dataclass
class Coverage:
    """Of the runs that were given an interval."""

    given: int = 0
    held: int = 0
    width: float = 0

    def add(self, limits: tuple[float, float] | None, truth: float) -> None:
        if limits:
            self.given += 1
            self.held += limits[0] <= truth <= limits[1]
            self.width += limits[1] - limits[0]


def usual(values: Numbers) -> tuple[float, float] | None:
    if len(values) < 2:
        return None
    reach = stats.t.ppf(0.975, len(values) - 1) * values.std(ddof=1) / np.sqrt(len(values))
    return float(values.mean() - reach), float(values.mean() + reach)


def coverage(case: Case, runs: int, minus: Case | None = None) -> tuple[Coverage, Coverage]:
    rng, ours, theirs = np.random.default_rng(0), Coverage(), Coverage()
    for _ in range(runs):
        one = case.draw(rng)
        if minus is None:
            ours.add(interval(one.sample) if one.sample else None, case.truth)
            theirs.add(usual(one.by_game), case.truth)
            continue
        other, truth = minus.draw(rng), case.truth - minus.truth
        gap = difference(one.sample, other.sample) if one.sample and other.sample else None
        ours.add(gap.interval if gap else None, truth)
        theirs.add(usual(one.by_game - other.by_game), truth)
    return ours, theirs


def alarms(runs: int, games: int, gain: float = 0) -> tuple[int, int]:
    """In how many runs any of nine tests has p < 0.05: ours, and uncorrected paired t tests.

    Three cells are compared with a baseline on three metrics. The first wins `gain` more often.
    """
    rng, ours, theirs = np.random.default_rng(0), 0, 0

    def cell(gain: float) -> list[Drawn]:
        rate = 0.6 + gain
        return [wins(rng, rate, games), sums(rng, 0.9, games), per_turn(rng, rate, games)]

    for _ in range(runs):
        baseline, ps, plain = cell(0), [], []
        for drawn in (cell(gain), cell(0), cell(0)):
            for one, other in zip(drawn, baseline, strict=True):
                assert one.sample and other.sample
                if (gap := difference(one.sample, other.sample)) and gap.p is not None:
                    ps.append(gap.p)
                low, high = usual(one.by_game - other.by_game) or (0, 0)
                plain.append(not low <= 0 <= high)
        ours += min(holm(ps)) < 0.05
        theirs += any(plain)
    return ours, theirs


def share(count: int, runs: int) -> str:
    low, high = stats.binomtest(count, runs).proportion_ci()
    return f"{100 * count / runs:.1f} [{100 * low:.1f}, {100 * high:.1f}]"


def lines(runs: int) -> Iterator[str]:
    yield "| Case | Covered (%) | Usual interval (%) | Width against it |\n|---|---|---|---|"
    for name, (case, minus) in CASES.items():
        ours, theirs = coverage(case, runs, minus)
        width = (ours.width / ours.given) / (theirs.width / theirs.given)
        covered = f"{share(ours.held, ours.given)} | {100 * theirs.held / theirs.given:.1f}"
        yield f"| {name} | {covered} | {width:.2f}× |"
    yield "\n| Nine tests | Runs with any p < 0.05 (%) | Uncorrected t tests (%) |\n|---|---|---|"
    for games, gain in ((20, 0), (100, 0), (500, 0), (100, 0.25), (500, 0.1)):
        ours_found, theirs_found = alarms(runs, games, gain)
        name = f"a true gain of {100 * gain:.0f} points" if gain else "no true difference"
        found = f"{share(ours_found, runs)} | {100 * theirs_found / runs:.1f}"
        yield f"| {name}, {games} games | {found} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="simulated runs for each case")
    for line in lines(parser.parse_args().runs):
        print(line, flush=True)
