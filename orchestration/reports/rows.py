"""Runs as flat rows, for a data frame."""

from collections.abc import Iterator
from pathlib import Path

from minddial.agents.models.budget import Spent

from ..records.belief_marks import marked_beliefs
from ..records.events import Called
from ..records.game import Game
from ..records.run import Run
from ..records.totals import by_player
from .cell_results import flat
from .reading import open_runs
from .spending import usage


def game_rows(*runs: Run | str | Path) -> Iterator[dict[str, object]]:
    """Yields a flat row for each scored game, with its set-up and its measures.

    Args:
        runs: Run folders or `Run` objects.

    Example:
        >>> pandas.DataFrame(game_rows("runs/levels")).groupby("level").success.mean()
    """
    for run in open_runs(runs):
        for game in run.games():
            yield _row(run, game)


def belief_rows(*runs: Run | str | Path) -> Iterator[dict[str, object]]:
    """Yields a row for each slot of each belief that was held in a scored game.

    A row says who held the belief and when, its `order` (1 or 2), its `value` and `probability`,
    the `truth` of that moment, the `target` that it is marked against, and whether it is `correct`.

    Args:
        runs: Run folders or `Run` objects.

    Example:
        >>> pandas.DataFrame(belief_rows("runs/levels")).groupby(["order", "turn"]).correct.mean()
    """
    for run in open_runs(runs):
        for game in run.games():
            setup = game.setup
            for mark in marked_beliefs(game):
                value, first = mark.estimate.value, mark.seat == mark.about
                yield {
                    "run": str(run.folder),
                    "cell": setup.cell,
                    "id": game.id,
                    "scenario": setup.index,
                    "turn": mark.turn,
                    "move": mark.move,
                    "seat": mark.seat,
                    "player": (mark.seat - setup.rotation) % len(game.views) + 1,
                    "order": 1 if first else 2,
                    "about": mark.about,
                    "slot": mark.slot,
                    "value": value,
                    "probability": mark.estimate.probabilities.get(value or ""),
                    "unreadable": mark.unreadable,
                    "truth": mark.truth,
                    "target": mark.truth if first else next(iter(mark.right), None),
                    "correct": mark.correct,
                    "seen": mark.seen,
                    "false_belief": mark.false_belief,
                }


def _row(run: Run, game: Game) -> dict[str, object]:
    setup, score = game.setup, game.outcome.score
    stored = run.manifest.cells.get(setup.cell)
    settings = stored.settings if stored else {}
    spent = sum((usage(event) for event in game.events if isinstance(event, Called)), Spent())
    row: dict[str, object] = {
        "run": str(run.folder),
        "cell": setup.cell,
        "id": game.id,
        "task": setup.task,
        **{name: settings.get(f"seat 1 {name}") for name in ("speaker", "mind", "level")},
        "partner": setup.seats[(setup.rotation + 1) % len(setup.seats)],
        "seed": setup.seed,
        "scenario": setup.index,
        "repeat": setup.repeat,
        "seat": setup.rotation,
        "opener": setup.opener,
        "reason": game.outcome.reason,
        "calls": spent.calls,
        "input_tokens": spent.input_tokens,
        "output_tokens": spent.output_tokens,
    }
    measures = flat(by_player(score.measures, setup.rotation)) if score else {}
    for (name, player), value in measures.items():
        name += "" if player is None else f"_{player + 1}"
        row[f"measure_{name}" if name in row else name] = value
    return row
