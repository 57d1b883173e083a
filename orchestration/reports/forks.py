"""Changed forks beside unchanged ones. It reads the stored run alone, and loads no task."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from minddial.environments import Metric, Score

from ..records.events import Counted, Moved
from ..records.fork_origin import CHANGED, COUNTED_AS, UNCHANGED, ForkOrigin
from ..records.game import HISTORY, Game
from ..records.run import Run, StoredCell
from ..records.statistics import Sample, difference, interval, mean_sample
from ..records.totals import Summary
from . import ReportTable
from .tables import figure_entry


@dataclass(frozen=True)
class _Figure:
    value: float
    interval: tuple[float, float] | None


def _entry(figure: _Figure | None, digits: int, sign: str = "") -> str:
    return figure_entry(figure.value, figure.interval, digits, sign) if figure else "n/a"


@dataclass(frozen=True)
class _Row:
    name: str
    label: str
    metric: Metric
    seat: int | None = None


class _Side:
    """The games of one branch."""

    def __init__(self, stored: StoredCell, origin: ForkOrigin) -> None:
        self.summary = Summary.of(stored.metrics)
        self.names: Sequence[str] = ()
        self.plays: dict[int, int] = {}
        """By repeat, a hash of its moves."""
        self.imposed = 0
        self.last_error = ""
        self._stored, self._origin = stored, origin
        self._scores: dict[int, Score] = {}

    def add(self, game: Game) -> None:
        self.summary.add(game.outcome)
        if game.outcome.score is None:
            self.last_error = game.outcome.detail or self.last_error
            return
        self.names = game.views[0].names
        self.plays[game.setup.repeat] = hash((HISTORY.dump_json(game.history), game.outcome.reason))
        self._scores[game.setup.repeat] = game.outcome.score
        moves = 0
        for event in game.events:
            moves += isinstance(event, Moved)
            if (
                moves >= self._origin.move
                and isinstance(event, Counted)
                and event.name == COUNTED_AS
            ):
                self.imposed += 1
                break

    @property
    def distinct(self) -> int:
        return len(set(self.plays.values()))

    @property
    def deterministic(self) -> bool:
        return len(self.plays) > 1 and self.distinct == 1

    def rows(self) -> Iterator[_Row]:
        figures = self.summary.totals.figures()
        for metric in self.summary.totals.metrics:
            if metric.kind not in ("mean", "percent") or figures[metric.name] is None:
                continue
            label = metric.label + " (%)" * (metric.kind == "percent")
            if isinstance(figures[metric.name], list):
                for seat, name in enumerate(self.names):
                    yield _Row(f"{metric.name}:{name}", f"{label}, {name}", metric, seat)
            else:
                yield _Row(metric.name, label, metric)

    def sample(self, row: _Row) -> Sample | None:
        """The scenario is the same in every fork, so the repeat is the unit of independence."""
        metric, repeats, values = row.metric, sorted(self._scores), []
        for repeat in repeats:
            value = self._scores[repeat].measures.get(metric.name)
            if isinstance(value, tuple):
                value = value[row.seat or 0]
            values.append(math.nan if value is None else value)
        scale = 100.0 if metric.kind == "percent" else 1.0
        failed = self._stored.cell.max_turns if metric.name == "turns" else metric.on_failure
        possible = [] if failed is None else [scale * failed]
        return mean_sample(np.array(repeats), scale * np.array(values), possible, scale == 100)

    def figure(self, row: _Row) -> _Figure | None:
        if (sample := self.sample(row)) is None:
            return None
        return _Figure(sample.value, interval(sample) if self.distinct > 1 else None)


class ForkComparison:
    def __init__(self, run: Run, origin: ForkOrigin) -> None:
        self._origin = origin
        self._sides = {label: _Side(cell, origin) for label, cell in run.manifest.cells.items()}
        for games in (run.games(), run.unfinished()):
            for game in games:
                # A branch that never finished a game may have been dropped.
                if side := self._sides.get(game.setup.cell):
                    side.add(game)
        self._rows = {row.name: row for side in self._sides.values() for row in side.rows()}

    @property
    def last_error(self) -> str:
        return max(side.last_error for side in self._sides.values())

    def as_json(self) -> dict[str, JsonValue]:
        origin, rows = self._origin, self._rows.items()
        result = {"game": origin.game, "turn": origin.turn, "change": origin.change or None}
        sides = {
            label: {
                "games": side.summary.games,
                "errors": side.summary.errors,
                "distinct": side.distinct,
                "deterministic": side.deterministic,
                "reasons": dict(sorted(side.summary.reasons.items())),
                "figures": {name: side.figure(row) for name, row in rows},
            }
            for label, side in self._sides.items()
        }
        gaps = {name: self._gap(row) for name, row in rows} if CHANGED in sides else None
        rest = {"difference": gaps, "notes": list(self._notes())}
        data: dict[str, JsonValue] = to_jsonable_python({**result, CHANGED: None, **sides, **rest})
        return data

    def table(self) -> ReportTable:
        origin, sides = self._origin, self._sides.values()
        columns = ["", *map(str.capitalize, self._sides), *["Difference"] * (len(sides) > 1)]
        rows = [
            ["Games scored", *(str(side.summary.games) for side in sides), ""],
            ["Distinct games", *(str(side.distinct) for side in sides), ""],
        ]
        if any(side.summary.errors for side in sides):
            rows.append(["Errors, not scored", *(str(side.summary.errors) for side in sides), ""])
        for row in self._rows.values():
            figures = [side.figure(row) for side in sides]
            # A second decimal only where one would say too little: three columns must fit a screen.
            is_small = all(abs(figure.value) <= 1 for figure in figures if figure)
            digits = 2 if is_small and row.metric.kind == "mean" else 1
            entries = [_entry(figure, digits) for figure in figures]
            rows.append([row.label, *entries, _entry(self._gap(row), digits, "+")])
        title = f"{origin.game} from turn {origin.turn}: {origin.change or 'nothing is changed'}"
        notes = [*self._notes(), "Brackets hold 95% intervals, for this game from this turn alone."]
        return ReportTable(title, columns, [row[: len(columns)] for row in rows], notes)

    def _gap(self, row: _Row) -> _Figure | None:
        if CHANGED not in self._sides:
            return None
        changed, unchanged = self._sides[CHANGED], self._sides[UNCHANGED]
        one, other = changed.sample(row), unchanged.sample(row)
        if not one or not other:
            return None
        varies = max(changed.distinct, unchanged.distinct) > 1
        # The interval is of pairs, so it fits the difference shown only if every game has its pair.
        paired = len(one.scenarios) > 1 and np.array_equal(one.scenarios, other.scenarios)
        gap = difference(one, other) if varies and paired else None
        return _Figure(one.value - other.value, gap.interval if gap else None)

    def _notes(self) -> Iterator[str]:
        for label, side in self._sides.items():
            if side.deterministic:
                yield (
                    f"All {len(side.plays)} {label} forks were the same game, move for move: the "
                    "players behaved deterministically from this turn. That is one observation, "
                    "so it has no interval."
                )
            elif len(side.plays) == 1:
                yield f"There is one {label} fork, so it has no interval."
        if (changed := self._sides.get(CHANGED)) is None or not changed.plays:
            return
        unchanged = self._sides[UNCHANGED].plays
        if same := sum(unchanged.get(repeat) == play for repeat, play in changed.plays.items()):
            yield f"The change altered no move in {same} of {len(changed.plays)} forks."
        if self._origin.sets_belief and (missed := len(changed.plays) - changed.imposed):
            yield f"{missed} changed forks ended before the belief's holder had a move."
