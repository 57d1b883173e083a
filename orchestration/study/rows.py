"""A study's games, each with its participant, its outcome and its ratings; and their CSV."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import StringIO

from ..records.events import Outcome
from ..records.run import Run
from ..reports.formats import inert
from .folder import EXPIRED, AssignedGame, Participant

COLUMNS = (
    *("participant", "code", "completed", "position", "condition", "game", "status"),
    *("success", "points", "turns"),
)
"""The columns of the CSV, which are followed by one for each question."""
RECRUIT = "recruit"
"""The last column, in a study whose link names its participants."""


@dataclass(frozen=True)
class GameRow:
    participant: Participant
    entry: AssignedGame
    status: str
    figures: Mapping[str, float]


def read_rows(run: Run, participants: Sequence[Participant]) -> list[GameRow]:
    """One for each game that was begun."""
    outcomes = {game.id: game.outcome for game in (*run.results(), *run.unfinished())}
    return [_row(who, entry, outcomes.get(entry.id)) for who in participants for entry in who.games]


def as_csv(rows: Sequence[GameRow], questions: Sequence[str]) -> str:
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    recruited = any(row.participant.recruit for row in rows)
    writer.writerow(map(inert, [*COLUMNS, *questions, *[RECRUIT] * recruited]))
    for row in rows:
        who, entry, figures = row.participant, row.entry, {**row.figures}
        if "success" in figures:
            figures["success"] /= 100
        words = [who.id, who.code * who.completed, int(who.completed), entry.position]
        words += [entry.condition, entry.id, row.status]
        names = ("success", "points", "turns", *questions)
        words += [f"{figures[name]:.12g}" if name in figures else "" for name in names]
        writer.writerow(inert(str(word)) for word in words + [who.recruit] * recruited)
    return text.getvalue()


def _row(participant: Participant, entry: AssignedGame, outcome: Outcome | None) -> GameRow:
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
    return GameRow(participant, entry, status, figures)
