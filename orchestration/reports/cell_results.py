"""The results of one cell. Games are added one at a time, and a few numbers are kept of each."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Literal

import numpy as np
from pydantic_core import to_json

from minddial.agents.models.budget import Spent
from minddial.environments import Metric, Score
from minddial.environments.scores import Measure

from ..records.belief_marks import marked_beliefs
from ..records.events import Called, Moved
from ..records.game import Game
from ..records.run import StoredCell
from ..records.statistics import Keys, Sample, interval, mean_sample, ratio_sample
from ..records.totals import Figure, Summary, by_player
from .agreement import Curve, agreement_by_turn
from .answers import AnswerCounts
from .player_marks import PlayerMarks
from .spending import priced_as, usage

# The spaces keep these two apart from any measure of a task's.
SUCCESS = Metric("game succeeded", "Success", "percent")
ACCURACY = Metric("belief accuracy", "Beliefs right", "percent")
_MOST_FRONTIERS = 24

Kind = Literal["optimal", "wasteful", "none"]


@dataclass(frozen=True)
class Column:
    """A metric, or one player's part of a metric that is by seat."""

    metric: Metric
    player: int | None = None

    @property
    def name(self) -> str:
        return self.metric.name + ("" if self.player is None else f"_{self.player + 1}")

    @property
    def label(self) -> str:
        player = "" if self.player is None else f", player {self.player + 1}"
        label = self.metric.label + player
        if self.metric.kind != "percent":
            return label
        return f"{label[:-1]}, %)" if label.endswith(")") else f"{label} (%)"

    def pick(self, figure: Figure) -> float | None:
        if not isinstance(figure, list):
            return figure if self.player is None else None
        return None if self.player is None or self.player >= len(figure) else figure[self.player]


class CellResults:
    def __init__(self, stored: StoredCell, run: str, name: str) -> None:
        self.stored = stored
        self.run = run
        self.name = name
        """What its rows are called."""
        settings = stored.settings
        self.task = str(settings.get("task", stored.cell.task))
        self.level = settings.get("seat 1 level")
        self.conditions = {k: v for k, v in settings.items() if not k.startswith("seat ")}
        """The settings that are no player's."""
        self.players = [
            {k.removeprefix(seat): v for k, v in settings.items() if k.startswith(seat)}
            for seat in (f"seat {number + 1} " for number in range(len(stored.cell.seats)))
        ]
        self.is_self_play = all(player == self.players[0] for player in self.players)
        self.summary = Summary.of([replace(metric, on_failure=None) for metric in stored.metrics])
        # Kept apart, so that a metric is the same column in every cell.
        self._on_failure = {metric.name: metric.on_failure for metric in stored.metrics}
        self._on_failure["turns"] = stored.cell.max_turns
        self.abandoned = 0
        self.last_error = ""
        self.failures: Counter[str] = Counter()
        self.answers = [AnswerCounts() for _ in self.players]
        """By player."""
        self.marks = [PlayerMarks() for _ in self.players[: 1 if self.is_self_play else None]]
        """By player. Players who are all alike share one."""
        self.spent: defaultdict[str, Spent] = defaultdict(Spent)
        """By the name that a model's price has."""
        self.served = defaultdict[tuple[int, str], Counter[tuple[str, str]]](Counter)
        """By player and the model that it asked for: the calls that each model and build served."""
        self.dropped: Counter[str] = Counter()
        self.agreement, self.reading = Curve(), Curve()
        self.deals: Counter[tuple[float, float, Kind]] = Counter()
        self.frontiers: set[tuple[tuple[float, ...], ...]] = set()
        self._scenarios = array("q")
        self._repeats = array("q")
        self._values: dict[tuple[str, int | None], array[float]] = {}

    @property
    def scenarios(self) -> Keys:
        return np.unique(np.array(self._scenarios))

    @property
    def missing(self) -> int:
        """The games that were asked for, and are neither scored, in error nor abandoned."""
        counted = self.summary.games + self.summary.errors + self.abandoned
        return max((self.stored.games or 0) - counted, 0)

    def warnings(self) -> Iterator[str]:
        """What a reader must know before trusting this cell's figures."""
        if self.missing:
            yield f"{self.missing} of the {self.stored.games} games asked for are missing."
        yield from self.summary.forfeit_warnings(self.stored.cell.seats)
        yield from self.stored.version_warnings()
        for player, answers in enumerate(self.answers, start=1):
            if 10 * answers.unreadable_beliefs >= answers.beliefs > 0:
                yield (
                    f"Player {player} went without {answers.unreadable_beliefs} of its "
                    f"{answers.beliefs} beliefs, since its mind's answers were unreadable."
                )
        yield from sorted(set(self._changes_of_model()))
        for part, calls in sorted(self.dropped.items()):
            yield f"{calls} calls went without the {part.replace('_', ' ')}, which was refused."

    def _changes_of_model(self) -> Iterator[str]:
        for (_, name), served in self.served.items():
            models, builds = ({one[part] for one in served} - {""} for part in (0, 1))
            if len(models) > 1 or len(builds) > 1:
                listed = ", ".join(sorted({" ".join(filter(None, one)) for one in served})[:6])
                yield f"The model that was served as {name} changed during the run: {listed}."

    @property
    def columns(self) -> list[Column]:
        return [
            Column(metric, player)
            for metric in self.summary.totals.metrics
            for player in self._players_with(metric.of or (metric.name,))
        ]

    def add(self, game: Game) -> None:
        setup, outcome, score = game.setup, game.outcome, game.outcome.score
        self.summary.add(outcome, setup.rotation)
        if score is None:
            self.abandoned += outcome.status == "abandoned"
            self.last_error = outcome.detail if outcome.status == "error" else self.last_error
            return
        if not score.success:
            self.failures[outcome.reason] += 1
        studied = range(len(game.views)) if self.is_self_play else [setup.rotation]
        agreement, reading = agreement_by_turn(game, studied)
        self.agreement.add(agreement)
        self.reading.add(reading)
        marked, accuracy = list(marked_beliefs(game)), None
        # Where the world changes, a right second-order belief may well differ from the truth.
        verdicts = (
            m.correct if game.views[0].changing else m.is_truth for m in marked if m.seat in studied
        )
        if known := [verdict for verdict in verdicts if verdict is not None]:
            accuracy = sum(known) / len(known)
        measures = by_player(score.measures, setup.rotation)
        scenario = self._keep(
            game, measures | {SUCCESS.name: score.success, ACCURACY.name: accuracy}
        )
        for seat in range(len(game.views)):
            player = 0 if self.is_self_play else (seat - setup.rotation) % len(self.marks)
            self.marks[player].add(scenario, game, seat, marked)
        for event in game.events:
            if isinstance(event, Called):
                self._count_call(event, (event.seat - setup.rotation) % len(self.answers))
            else:
                seat = event.played.seat if isinstance(event, Moved) else event.seat
                self.answers[(seat - setup.rotation) % len(self.answers)].add(event)
        if len(score.points) == 2 and score.frontier:
            self._count_deal(score, -1 if setup.rotation else 1)

    def estimate(self, column: Column) -> tuple[float | None, tuple[float, float] | None]:
        """The figure, exactly as `eval` gives it, and its 95% interval."""
        figures, sample = self.summary.totals.figures(), self.sample(column)
        if column.metric in self.summary.totals.metrics:
            return column.pick(figures[column.metric.name]), interval(sample) if sample else None
        return (sample.value, interval(sample)) if sample else (None, None)

    def sample(self, column: Column) -> Sample | None:
        """What the column's interval is made from, if it can have one."""
        metric = column.metric
        if metric.kind == "ratio":
            metrics = {one.name: one for one in self.summary.totals.metrics}
            parts = (metrics.get(name, Metric(name, name)) for name in metric.of)
            above, below = (
                self.sample(Column(part, column.player)) or self.sample(Column(part))
                for part in parts
            )
            return ratio_sample(above, below)
        if metric.kind == "max" or (metric.name, column.player) not in self._values:
            return None
        # The order in which games finished must not reach even the last digit.
        order = np.lexsort((self._repeats, self._scenarios))
        scale = 100 if metric.kind == "percent" else 1
        values = scale * np.array(self._values[metric.name, column.player])[order]
        failed = self._on_failure.get(metric.name)
        possible = [] if failed is None else [scale * failed]
        return mean_sample(np.array(self._scenarios)[order], values, possible, scale == 100)

    def _players_with(self, measures: Collection[str]) -> list[int | None]:
        """Only None, unless one of the measures is by seat."""
        players = {p for name, p in self._values if name in measures and p is not None}
        return [*sorted(players)] or [None]

    def _keep(self, game: Game, measures: Mapping[str, Measure]) -> int:
        """Stores the game's measures, and returns the key of its scenario."""
        # Games pair up by what their scenario holds, so another seed or file can never pass for it.
        digest = blake2b(to_json([game.setup.index, game.scenario]), digest_size=8).digest()
        row = flat(measures)
        for key in row:
            if key not in self._values:
                self._values[key] = array("d", [math.nan]) * len(self._scenarios)
        for key, values in self._values.items():
            values.append(row.get(key, math.nan))
        self._scenarios.append(int.from_bytes(digest, signed=True))
        self._repeats.append(game.setup.repeat)
        return self._scenarios[-1]

    def _count_call(self, call: Called, player: int) -> None:
        name = priced_as(call.model)
        self.spent[name] += usage(call)
        self.dropped.update(call.dropped)
        if not call.detail:  # A server that turns a call down names no model.
            self.served[player, name][call.served_model or name, call.fingerprint] += 1

    def _count_deal(self, score: Score, order: int) -> None:
        # Rounding bounds the number of places, for a task whose points are not whole.
        first, second = (float(f"{points:.3g}") for points in score.points[::order])
        optimal = tuple(score.points) in map(tuple, score.frontier)
        kind: Kind = "none" if not score.success else "optimal" if optimal else "wasteful"
        self.deals[first, second, kind] += 1
        if len(self.frontiers) < _MOST_FRONTIERS:
            self.frontiers.add(tuple(sorted(tuple(point[::order]) for point in score.frontier)))


def flat(measures: Mapping[str, Measure]) -> dict[tuple[str, int | None], float]:
    """Each number by its measure, and its player if it has one."""
    numbers: dict[tuple[str, int | None], float] = {}
    for name, value in measures.items():
        if isinstance(value, tuple | list):
            numbers |= {(name, player): part for player, part in enumerate(value)}
        elif value is not None:
            numbers[name, None] = value
    return numbers
