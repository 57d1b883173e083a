"""A study's results: the paper's table, paired tests, and a CSV with a line for each game."""

import csv
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from io import StringIO
from pathlib import Path
from typing import Any

from minddial.environments.errors import unknown_name

from ..events import Outcome
from ..reports.formats import inert, render, table_json
from ..reports.statistics import Difference, holm
from ..reports.tables import ReportTable
from ..runs import Run
from .design import COLUMNS
from .estimates import Estimate, Scale, estimate, paired
from .folder import Entry, Participant, StoredStudy, read_participants, read_study
from .games import EXPIRED

_OUTCOMES = {"success": Scale.PERCENT, "points": Scale.OPEN, "turns": Scale.OPEN}
_STATUSES = {
    "rated": "Rated",
    "unrated": "Finished, not rated",
    "playing": "Under way",
    EXPIRED: "Expired",
    "abandoned": "Abandoned",
    "error": "Errors",
}


@dataclass(frozen=True)
class Row:
    participant: Participant
    entry: Entry
    status: str
    figures: Mapping[str, float]


@dataclass(frozen=True)
class Contrast:
    condition: str
    baseline: str
    measure: str
    difference: Difference
    adjusted_p: float | None


class StudyReport:
    def __init__(self, folder: str | Path, baseline: str | None = None) -> None:
        run = Run(folder)
        self._study: StoredStudy = read_study(run.folder)
        self._participants = read_participants(run.folder)
        conditions = self._study.conditions
        if baseline is not None and baseline not in conditions:
            raise unknown_name("baseline", baseline, conditions)
        outcomes = {game.id: game.outcome for game in (*run.headings(), *run.unfinished())}
        self._rows = [
            _row(participant, entry, outcomes.get(entry.id))
            for participant in self._participants
            for entry in participant.games
        ]
        self._scales = dict.fromkeys(self._study.questions, Scale.RATING) | _OUTCOMES
        if not any("points" in row.figures for row in self._rows):
            del self._scales["points"]
        self._estimates = {
            condition: {
                name: estimate(self._values(condition, name), scale)
                for name, scale in self._scales.items()
            }
            for condition in conditions
        }
        self._contrasts = self._compare(baseline or conditions[0])
        self.tables = [self._results(), *self._differences(), self._attendance()]

    def __repr__(self) -> str:
        return render(self.tables, "text")

    def as_json(self) -> dict[str, Any]:
        return {
            "participants": len(self._participants),
            "completed": sum(participant.completed for participant in self._participants),
            "conditions": {
                condition: {name: figure and asdict(figure) for name, figure in figures.items()}
                for condition, figures in self._estimates.items()
            },
            "differences": [
                {
                    "condition": one.condition,
                    "baseline": one.baseline,
                    "measure": one.measure,
                    "value": one.difference.value,
                    "interval": one.difference.interval,
                    "participants": one.difference.scenarios,
                    "p": one.difference.p,
                    "adjusted_p": one.adjusted_p,
                }
                for one in self._contrasts
            ],
            "tables": [table_json(table) for table in self.tables],
        }

    def as_csv(self) -> str:
        """A line for each game that was begun."""
        text, questions = StringIO(), list(self._study.questions)
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(inert, [*COLUMNS, *questions]))
        for row in self._rows:
            who, entry = row.participant, row.entry
            figures = {**row.figures}
            if "success" in figures:
                figures["success"] /= 100
            words = [who.id, who.code * who.completed, int(who.completed), entry.position]
            words += [entry.condition, entry.id, row.status]
            words += [
                f"{figures[n]:.12g}" if n in figures else "" for n in (*_OUTCOMES, *questions)
            ]
            writer.writerow(inert(str(word)) for word in words)
        return text.getvalue()

    def _values(self, condition: str, name: str) -> dict[str, float]:
        """By participant, each of whom finishes at most one game of a condition."""
        rows = (row for row in self._rows if row.entry.condition == condition)
        return {row.participant.id: row.figures[name] for row in rows if name in row.figures}

    def _compare(self, baseline: str) -> list[Contrast]:
        found = [
            (condition, baseline, name, gap)
            for condition in self._study.conditions
            for name, scale in self._scales.items()
            if condition != baseline
            and (gap := paired(self._values(condition, name), self._values(baseline, name), scale))
        ]
        adjusted = iter(holm([gap.p for *_, gap in found if gap.p is not None]))
        return [Contrast(*one, None if one[3].p is None else next(adjusted)) for one in found]

    def _label(self, name: str) -> str:
        labels = {"success": "Success (%)", "points": "Participant's points"}
        return labels.get(name, name[0].upper() + name[1:])

    def _results(self) -> ReportTable:
        rows = [
            [self._label(name), *(_written(figures[name]) for figures in self._estimates.values())]
            for name in self._scales
        ]
        note = "Means over participants, with 95% intervals. Ratings run from 0 to 10."
        return ReportTable(self._study.title, ["Measure", *self._estimates], rows, [note])

    def _differences(self) -> Sequence[ReportTable]:
        if not self._contrasts:
            return []
        rows = [
            [
                one.condition,
                self._label(one.measure),
                _written(one.difference, "+"),
                str(one.difference.scenarios),
                *(_p(p) for p in (one.difference.p, one.adjusted_p)),
            ]
            for one in self._contrasts
        ]
        title = f"Differences from {self._contrasts[0].baseline}, within participants"
        columns = ["Condition", "Measure", "Difference", "Pairs", "p", "Holm p"]
        note = (
            "Two-sided paired t-tests. Success, and a difference that is the same for everybody, "
            "are tested within their bounds, as runs are. Holm's p allows for the whole table."
        )
        return [ReportTable(title, columns, rows, [note], keys=2)]

    def _attendance(self) -> ReportTable:
        counts = Counter((row.entry.condition, row.status) for row in self._rows)
        conditions = self._study.conditions
        rows = [
            [label, *(str(counts[condition, status]) for condition in conditions)]
            for status, label in _STATUSES.items()
            if status in ("rated", "error") or any(counts[c, status] for c in conditions)
        ]
        completed = sum(participant.completed for participant in self._participants)
        note = f"{len(self._participants)} joined, and {completed} reached the end."
        return ReportTable("Games", ["Status", *conditions], rows, [note])


def _row(participant: Participant, entry: Entry, outcome: Outcome | None) -> Row:
    figures: dict[str, float] = dict(entry.ratings or {})
    if outcome and outcome.score:
        figures |= {"success": 100 * outcome.score.success, "turns": outcome.turns}
        figures |= {"points": outcome.score.points[0]} if outcome.score.points else {}
    if entry.ratings:
        status = "rated"
    elif outcome is None:
        status = "playing" if entry.ratings is None else "error"
    elif outcome.score:
        status = "unrated"
    else:
        status = EXPIRED if outcome.reason == EXPIRED else outcome.status
    return Row(participant, entry, status, figures)


def _written(figure: Estimate | Difference | None, sign: str = "") -> str:
    if figure is None:
        return "n/a"
    value = f"{figure.value:{sign}z.2f}"
    if figure.interval is None:
        return value
    return f"{value} [{figure.interval[0]:z.2f}, {figure.interval[1]:z.2f}]"


def _p(p: float | None) -> str:
    return "n/a" if p is None else f"{p:.2g}"
