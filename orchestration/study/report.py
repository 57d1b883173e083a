"""A study's results: the paper's table, with paired tests."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from minddial.environments.errors import unknown_name

from ..records.run import Run
from ..records.statistics import Difference, holm
from ..reports.cell_results import Column
from ..reports.formats import render, table_json
from ..reports.tables import WARNING, ReportTable, figure_entry
from .estimates import ConditionMean, Scale, estimate, paired
from .folder import EXPIRED, StoredStudy, read_participants, read_study
from .rows import as_csv, read_rows, task_measures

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
class Contrast:
    condition: str
    baseline: str
    measure: str
    difference: Difference
    adjusted_p: float | None


class StudyReport:
    """The results of a human study: mean ratings and outcomes, and paired tests between conditions.

    Printing it gives the tables of `minddial report`.

    Args:
        folder: The study's folder. The study may still be running.
        baseline: The condition that the others are compared with. The default is the first.

    Example:
        >>> report = StudyReport("runs/casino", baseline="without-mind")
        >>> report.as_json()["conditions"]["with-mind"]["skilful"]["value"]
        7.0
        >>> Path("ratings.csv").write_text(report.as_csv())
    """

    def __init__(self, folder: str | Path, baseline: str | None = None) -> None:
        run = Run(folder)
        self._study: StoredStudy = read_study(run.folder)
        self._participants = read_participants(run.folder)
        conditions = self._study.conditions
        if baseline is not None and baseline not in conditions:
            raise unknown_name("baseline", baseline, conditions)
        self._warnings = [
            f"{WARNING}{condition}: {text}"
            for condition, cell in run.manifest.cells.items()
            for text in cell.version_warnings()
        ]
        self._measures = task_measures(run, self._study.questions)
        self._rows = read_rows(run, self._participants, self._measures)
        self._scales = dict.fromkeys(self._study.questions, Scale.RATING) | _OUTCOMES
        if not any("points" in row.figures for row in self._rows):
            del self._scales["points"]
        # The task's measures are tested as a family of their own, so that a task with many of
        # them does not weaken the tests of the ratings.
        families = [list(self._scales), list(self._measures)]
        for name, metric in self._measures.items():
            self._scales[name] = Scale.PERCENT if metric.kind == "percent" else Scale.OPEN
        self._estimates = {
            condition: {
                name: estimate(self._values(condition, name), scale)
                for name, scale in self._scales.items()
            }
            for condition in conditions
        }
        main, own = (self._compare(baseline or conditions[0], names) for names in families)
        self._contrasts = main + own
        self.tables = [
            self._results(),
            *self._differences(main, "Differences"),
            *self._differences(own, "The task's measures: differences"),
            self._attendance(),
        ]

    def __repr__(self) -> str:
        return render(self.tables, "text")

    def as_json(self) -> dict[str, Any]:
        """Returns what `minddial report --json` prints."""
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
        """Returns a CSV text with a line for each game that was begun."""
        return as_csv(self._rows, list(self._study.questions), self._measures)

    def _values(self, condition: str, name: str) -> dict[str, float]:
        """By participant, each of whom finishes at most one game of a condition."""
        rows = (row for row in self._rows if row.entry.condition == condition)
        return {row.participant.id: row.figures[name] for row in rows if name in row.figures}

    def _compare(self, baseline: str, names: Sequence[str]) -> list[Contrast]:
        found = [
            (condition, baseline, name, gap)
            for condition in self._study.conditions
            for name, scale in self._scales.items()
            if condition != baseline
            and name in names
            and (gap := paired(self._values(condition, name), self._values(baseline, name), scale))
        ]
        adjusted = iter(holm([gap.p for *_, gap in found if gap.p is not None]))
        return [Contrast(*one, None if one[3].p is None else next(adjusted)) for one in found]

    def _label(self, name: str) -> str:
        if metric := self._measures.get(name):
            return Column(metric).label
        labels = {"success": "Success (%)", "points": "Participant's points"}
        return labels.get(name, name[0].upper() + name[1:])

    def _results(self) -> ReportTable:
        rows = [
            [self._label(name), *(_written(figures[name]) for figures in self._estimates.values())]
            for name in self._scales
        ]
        note = "Means over participants, with 95% intervals. Ratings run from 0 to 10."
        note += " Where seats score apart, a figure is the participant's." * (
            "points" in self._scales
        )
        notes = [*self._warnings, note]
        return ReportTable(self._study.title, ["Measure", *self._estimates], rows, notes)

    def _differences(self, contrasts: Sequence[Contrast], title: str) -> Sequence[ReportTable]:
        if not contrasts:
            return []
        rows = [
            [
                one.condition,
                self._label(one.measure),
                _written(one.difference, "+"),
                str(one.difference.scenarios),
                *(_p(p) for p in (one.difference.p, one.adjusted_p)),
            ]
            for one in contrasts
        ]
        title += f" from {contrasts[0].baseline}, within participants"
        columns = ["Condition", "Measure", "Difference", "Pairs", "p", "Holm p"]
        note = (
            "Two-sided paired t-tests. Percentages, and a difference that is the same for "
            "everybody, are tested within their bounds, as runs are. Holm's p allows for the "
            "whole table."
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
        note = f"{len(self._participants)} joined, and {completed} completed the study."
        return ReportTable("Games", ["Status", *conditions], rows, [note])


def _written(figure: ConditionMean | Difference | None, sign: str = "") -> str:
    return figure_entry(figure.value, figure.interval, 2, sign) if figure else "n/a"


def _p(p: float | None) -> str:
    return "n/a" if p is None else f"{p:.2g}"
