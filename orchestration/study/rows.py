"""A study's games, each with its participant, its outcome and its ratings; and their CSV."""

import csv
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from io import StringIO

from minddial.environments import Metric

from ..records.events import Outcome
from ..records.run import Run
from ..records.totals import Summary
from ..reports.formats import inert
from .folder import EXPIRED, AssignedGame, Participant

COLUMNS = (
    *("participant", "code", "completed", "position", "condition", "game", "status"),
    *("success", "points", "turns"),
)
"""The columns of the CSV, which are followed by one for each question and task measure."""
RECRUIT = "recruit"
"""The last column, in a study whose link names its participants."""


@dataclass(frozen=True)
class GameRow:
    participant: Participant
    entry: AssignedGame
    status: str
    figures: Mapping[str, float]


def task_measures(run: Run, questions: Collection[str]) -> dict[str, Metric]:
    """The task's own means and percentages, each under a name that no question or column has."""
    declared = next((cell.metrics for cell in run.manifest.cells.values()), ())
    metrics = Summary.of(declared, (result.outcome for result in run.results())).totals.metrics
    taken = {*COLUMNS, RECRUIT, *questions}
    return {
        "task_" * (metric.name in taken) + metric.name: metric
        for metric in metrics
        if metric.kind in ("mean", "percent") and metric.name not in ("success", "turns")
    }


def read_rows(
    run: Run, participants: Sequence[Participant], measures: Mapping[str, Metric]
) -> list[GameRow]:
    """One for each game that was begun."""
    outcomes = {game.id: game.outcome for game in (*run.results(), *run.unfinished())}
    games = ((who, entry) for who in participants for entry in who.games)
    return [_row(who, entry, outcomes.get(entry.id), measures) for who, entry in games]


def as_csv(
    rows: Sequence[GameRow], questions: Sequence[str], measures: Mapping[str, Metric]
) -> str:
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    recruited = any(row.participant.recruit for row in rows)
    writer.writerow(map(inert, [*COLUMNS, *questions, *measures, *[RECRUIT] * recruited]))
    percentages = {"success", *(name for name, one in measures.items() if one.kind == "percent")}
    for row in rows:
        who, entry, figures = row.participant, row.entry, {**row.figures}
        for name in percentages & figures.keys():
            figures[name] /= 100
        words = [who.id, who.code * who.completed, int(who.completed), entry.position]
        words += [entry.condition, entry.id, row.status]
        names = ("success", "points", "turns", *questions, *measures)
        words += [f"{figures[name]:.12g}" if name in figures else "" for name in names]
        writer.writerow(inert(str(word)) for word in words + [who.recruit] * recruited)
    return text.getvalue()


def _row(
    participant: Participant,
    entry: AssignedGame,
    outcome: Outcome | None,
    measures: Mapping[str, Metric],
) -> GameRow:
    figures: dict[str, float] = dict(entry.ratings or {})
    if outcome and outcome.score:
        figures |= {"success": 100 * outcome.score.success, "turns": outcome.turns}
        figures |= {"points": outcome.score.points[0]} if outcome.score.points else {}
        for name, metric in measures.items():
            # The participant has the first seat.
            value = outcome.score.measures.get(metric.name)
            if (own := value[0] if isinstance(value, tuple) else value) is not None:
                figures[name] = own * (100 if metric.kind == "percent" else 1)
    if entry.ratings:
        status = "rated"
    elif outcome is None:
        status = "playing" if entry.ratings is None else "error"
    elif outcome.score:
        status = "unrated"
    else:
        status = EXPIRED if outcome.reason == EXPIRED else outcome.status
    return GameRow(participant, entry, status, figures)
