"""The scorecard itself: three small tables that fit one screen."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..reports.formats import render, table_json
from ..reports.player_marks import READ, TRUTHFULNESS
from ..reports.tables import WARNING, ReportTable, figure_entry
from .figures import FOLLOWS, NO_TALK, OUTCOME, Estimated, Figures, in_units
from .suite import AGENT, EDITED, NO_BELIEFS, ORACLE, PLANNER, UNEDITED, label_of

_MARKS = {
    "first_accuracy": "First-order beliefs",
    "second_accuracy": "Second-order beliefs",
    "first_false_belief": "Own false beliefs",
    "second_false_belief": "Partner's false beliefs",
    TRUTHFULNESS: "Statements about its table",
    READ: "(Utterances we could read)",
}
_CONTROLS = ("first_true_belief", "second_true_belief")
_CONDITIONS = (AGENT, NO_BELIEFS, ORACLE, PLANNER, NO_TALK)


class Scorecard:
    """The report on a folder that `minddial eval tom` wrote. It runs no task and no model."""

    def __init__(self, folder: str | Path) -> None:
        self._figures = figures = Figures(Path(folder).expanduser())
        self._suite = figures.suite
        own = [cell for label, cell in figures.cells.items() if label.endswith(f"_{AGENT}")]
        self._agent = own[0].cell.seats[0] if own else ""
        self._size = max((cell.games or 0 for cell in own), default=0)
        self._thinks = any(cell.settings.get("seat 1 level") != "none" for cell in own)
        self._scored = sum(summary.games for summary in figures.summaries.values())
        self.missing = sum(
            max((cell.games or 0) - figures.summaries[label].games, 0)
            for label, cell in figures.cells.items()
        )
        self.complete = not self.missing
        self.tables = [self._outcomes(), self._marks(), self._effects()]

    def as_json(self) -> dict[str, Any]:
        """What `report --json` prints, and `eval --json` has under `scorecard`."""
        suite = self._suite
        return {
            "suite": {"name": suite.name, "version": suite.version, "games": suite.games},
            "agent": self._agent,
            "games": self._scored,
            "missing": self.missing,
            "warnings": list(self._warnings()),
            "overall": self._json_of(None),
            "tasks": {
                task: {"measure": entry.measure, "people": self._people(task)} | self._json_of(task)
                for task, entry in suite.tasks.items()
            },
            "tables": [table_json(table) for table in self.tables],
        }

    def __repr__(self) -> str:
        return render(self.tables, "text")

    def _json_of(self, task: str | None) -> dict[str, Any]:
        estimate, kinds = self._figures.estimate, (*_MARKS, *_CONTROLS)
        groups = {
            "outcome": {c.replace("-", "_"): self._outcome(c, task) for c in _CONDITIONS},
            "marks": {kind: estimate(AGENT, kind, task) for kind in kinds},
            "planner_marks": {kind: estimate(PLANNER, kind, task) for kind in kinds},
            "gains": self._gains(task),
        }
        return {
            group: {name: figure and asdict(figure) for name, figure in figures.items()}
            for group, figures in groups.items()
        }

    def _outcome(self, condition: str, task: str | None) -> Estimated | None:
        figure = self._figures.estimate(self._stored_as(condition), OUTCOME, task)
        return in_units(figure, self._suite.tasks[task]) if task else figure

    def _stored_as(self, condition: str) -> str:
        """An agent that has no mind is its own control."""
        return AGENT if condition == NO_BELIEFS and not self._thinks else condition

    def _gains(self, task: str | None) -> dict[str, Estimated | None]:
        gain = self._figures.gain
        gains = {
            "own_beliefs": gain(AGENT, NO_BELIEFS, OUTCOME, task),
            "oracle": gain(ORACLE, self._stored_as(NO_BELIEFS), OUTCOME, task),
        }
        if task:
            gains = {name: in_units(one, self._suite.tasks[task]) for name, one in gains.items()}
        return gains | {"edited_belief": gain(EDITED, UNEDITED, FOLLOWS, task)}

    def _people(self, task: str) -> float | None:
        entry = self._suite.tasks[task]
        return entry.people and (100 * entry.people if entry.best == 1 else entry.people)

    def _outcomes(self) -> ReportTable:
        rows, suite = [], self._suite
        for task, entry in [*suite.tasks.items(), (None, None)]:
            agent, *others = (self._outcome(condition, task) for condition in _CONDITIONS)
            *players, no_talk = (figure and figure.value for figure in others)
            values = [*players, self._people(task) if task else None, no_talk]
            texts = ["" if value is None else f"{value:.1f}" for value in values]
            name = f"{task} {entry.label}" if entry else "Overall, of 100"
            rows.append([name, _entry(agent), *texts])
        notes = [WARNING + text for text in self._warnings()]
        notes.append(
            "Won and share are in %, and pts are its own. ORACLE has the referee's "
            "answers for beliefs. People played each other. Brackets are 95% intervals."
        )
        columns = ["With the planner", "Agent", "No beliefs", "ORACLE", "Planner", "People"]
        title = f"Scorecard {suite.name}, version {suite.version}: {self._agent}"
        return ReportTable(title, [*columns, "No talk"], rows, notes)

    def _marks(self) -> ReportTable:
        rows = []
        for kind, label in _MARKS.items():
            agent, planner = (self._figures.estimate(who, kind) for who in (AGENT, PLANNER))
            rows.append([label, _entry(agent), _entry(planner), str(agent.games if agent else 0)])
        return ReportTable(
            "Beliefs and truthfulness", ["% right", "Agent", "Planner", "Games"], rows
        )

    def _effects(self) -> ReportTable:
        labels = (
            "Own beliefs v none: overall",
            "ORACLE v none: overall",
            "Edited v unedited: % follow it",
        )
        rows = [
            [label, _entry(gain, sign="+"), str(gain.games if gain else 0)]
            for label, gain in zip(labels, self._gains(None).values(), strict=True)
        ]
        note = "This is play with one rule-based partner. It says little of play with people."
        return ReportTable(
            "What beliefs change", ["By scenario", "Difference", "Pairs"], rows, [note]
        )

    def _warnings(self) -> Iterator[str]:
        if self.missing:
            yield f"{self.missing} games are missing."
        if self._size != self._suite.games:
            yield f"The suite has {self._suite.games} scenarios a task. This run has {self._size}."
        if any(cell.earlier_games for cell in self._figures.cells.values()):
            yield "Some games had another version of the planner. Start a new folder with --out."
        summaries = self._figures.summaries
        for condition in (AGENT, NO_BELIEFS, ORACLE):
            cells = [summaries[label_of(task, condition)] for task in self._suite.tasks]
            reasons = sum((cell.forfeits.get(0, Counter()) for cell in cells), Counter[str]())
            games = sum(cell.games for cell in cells)
            if 10 * reasons.total() >= games > 0:
                cause = max(sorted(reasons), key=reasons.__getitem__)
                yield f"{condition} forfeited {reasons.total()} of {games} games, mostly {cause}."


def _entry(figure: Estimated | None, sign: str = "") -> str:
    if figure is None:
        return "n/a"
    limits = None if figure.low is None or figure.high is None else (figure.low, figure.high)
    return figure_entry(figure.value, limits, 1, sign)
