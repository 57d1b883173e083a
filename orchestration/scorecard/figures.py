"""A scorecard's figures, from its stored runs alone."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from minddial.environments.scores import Measure

from ..records.belief_marks import marked_beliefs
from ..records.belief_scores import belief_scores
from ..records.game import Game
from ..records.run import MANIFEST, Run, StoredCell
from ..records.statistics import Sample, difference, interval, mean_sample
from ..records.totals import Summary
from ..reports.player_marks import statement_scores
from . import suite as names
from .answers import entered_values, imposed_values
from .suite import SuiteTask, stored_suite

OUTCOME, FOLLOWS = "outcome", "follows"
NO_TALK = "no-talk"


@dataclass(frozen=True)
class Estimated:
    value: float
    low: float | None
    high: float | None
    games: int


class Figures:
    """For each condition, kind of figure, task and scenario, one value from 0 to 100."""

    def __init__(self, folder: Path) -> None:
        self.suite = stored_suite(folder)
        self.cells: dict[str, StoredCell] = {}
        self.summaries = defaultdict[str, Summary](lambda: Summary.of(()))
        self._values = defaultdict[tuple[str, str], dict[tuple[str, int], float]](dict)
        self._entered: dict[tuple[str, str, int], Mapping[str, str]] = {}
        self._imposed: dict[tuple[str, int], Mapping[str, str | None]] = {}
        inner = (folder / name for name in (names.ORACLE_FOLDER, names.FORKS_FOLDER))
        for run in map(Run, [folder, *(one for one in inner if (one / MANIFEST).is_file())]):
            self.cells |= run.manifest.cells
            for game in run.games():
                self._add(game)
        for (condition, task, index), entered in self._entered.items():
            has_pair = all(
                (c, task, index) in self._entered for c in (names.UNEDITED, names.EDITED)
            )
            if has_pair and (imposed := self._imposed[task, index]):
                self._values[condition, FOLLOWS][task, index] = 100 * (entered == imposed)

    def estimate(self, condition: str, kind: str, task: str | None = None) -> Estimated | None:
        """The mean over the games of one task, or of all."""
        if (sample := self._sample(condition, kind, task)) is None:
            return None
        low, high = interval(sample) or (None, None)
        return Estimated(sample.value, low, high, len(sample.scenarios))

    def gain(
        self, condition: str, over: str, kind: str, task: str | None = None
    ) -> Estimated | None:
        """One condition minus another, paired by scenario."""
        one, other = (self._sample(name, kind, task) for name in (condition, over))
        if not (one and other and (gap := difference(one, other))):
            return None
        low, high = gap.interval or (None, None)
        return Estimated(gap.value, low, high, gap.scenarios)

    def _sample(self, condition: str, kind: str, task: str | None) -> Sample | None:
        values, tasks = self._values[condition, kind], list(self.suite.tasks)
        keys = sorted(key for key in values if task in (None, key[0]))
        if task is None and kind == OUTCOME:
            # Tasks differ in difficulty, so an unfinished run must not weigh them unequally.
            keys = [key for key in keys if all((name, key[1]) in values for name in tasks)]
        scenarios = np.array([index * len(tasks) + tasks.index(name) for name, index in keys], int)
        return mean_sample(scenarios, np.array([values[key] for key in keys], float), percent=True)

    def _add(self, game: Game) -> None:
        setup, score = game.setup, game.outcome.score
        task, _, condition = setup.cell.partition("_")
        if score is None or task not in self.suite.tasks:
            return
        entry, seat, key = self.suite.tasks[task], setup.rotation, (task, setup.index)
        self.summaries[setup.cell].add(game.outcome, seat)
        if condition in (names.UNEDITED, names.EDITED):
            self._entered[condition, *key] = entered_values(game)
            if condition == names.EDITED:
                self._imposed[key] = imposed_values(game)
            return
        self._values[condition, OUTCOME][key] = _scaled(score.measures, entry, seat)
        if condition == names.PLANNER:
            self._values[NO_TALK, OUTCOME][key] = _without_talk(game, entry)
        if condition in (names.AGENT, names.PLANNER):
            marks = belief_scores(mark for mark in marked_beliefs(game) if mark.seat == seat)
            for kind, (above, below) in (marks | statement_scores(game, seat)).items():
                if below:
                    self._values[condition, kind][key] = above / below


def in_units(figure: Estimated | None, entry: SuiteTask) -> Estimated | None:
    """An outcome in the task's own points. Wins and shares stay percentages."""
    if figure is None or entry.best in (1, 100):
        return figure
    value, low, high = (n and n * entry.best / 100 for n in (figure.value, figure.low, figure.high))
    return replace(figure, value=value or 0.0, low=low, high=high)


def _scaled(measures: Mapping[str, Measure], entry: SuiteTask, seat: int) -> float:
    value = measures[entry.measure]
    number = value[seat] if isinstance(value, Sequence) else value
    return math.nan if number is None else 100 * number / entry.best


def _without_talk(game: Game, entry: SuiteTask) -> float:
    if entry.no_talk is None:
        return 100 / math.prod(len(view.table.rows) for view in game.views)
    baselines = game.outcome.score.baselines if game.outcome.score else {}
    found = (one for label, one in baselines.items() if label.startswith(entry.no_talk))
    return next((_scaled(one, entry, game.setup.rotation) for one in found), math.nan)
