"""`fork`, for Python and for the command line."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from minddial.environments import InputError, Task

from ..game.blocking import run_blocking
from ..records.events import Outcome
from ..records.run import Run
from ..records.store import new_folder, open_store
from ..reports import ReportTable
from ..reports.forks import ForkComparison
from ..running.batch import require_concurrency
from .branches import branches, drift
from .playing import play_forks
from .request import ForkRequest


@dataclass(frozen=True)
class Forked:
    folder: Path
    original: Outcome
    comparison: ForkComparison
    warnings: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        outcome = self.original
        success = outcome.score.success if outcome.score else None
        original = {"success": success, "reason": outcome.reason, "turns": outcome.turns}
        own = {"run": str(self.folder), "original": original, "warnings": list(self.warnings)}
        return {**self.comparison.as_json(), **own}

    def table(self) -> ReportTable:
        table, outcome = self.comparison.table(), self.original
        verdict = "succeeded" if outcome.score and outcome.score.success else "failed"
        verdict = verdict if outcome.score else "broke off"
        original = f"The original {verdict} after {outcome.turns} turns, and is not counted here."
        return replace(table, notes=[original, *self.warnings, *table.notes])


def fork(
    run: Run | str | Path,
    game: str | int | None = None,
    *,
    turn: int,
    belief: Mapping[str, str | None] | None = None,
    say: str | None = None,
    seat: str | None = None,
    who: str | None = None,
    about: str | None = None,
    hold: int | Literal["all"] | None = None,
    repeats: int = 10,
    concurrency: int = 8,
    out: str | Path | None = None,
    task: Task[Any] | None = None,
) -> dict[str, Any]:
    """Plays a stored game on from one turn, with and without a change, and compares the two.

    It returns what `fork --json` prints. It loads the task and the players that the run names,
    and so runs their code.

    Args:
        run, game: The run, and the game's id or scenario number. The default is its first game.
        turn: The first utterance to play again, counted from 1.
        belief, say, seat: The one change: slot values to believe, other words for that turn, or
            the spec of another player.
        who: The player whose belief or seat changes. By default it is the one who has the floor.
        about: The other player that the belief is about, if it is of the second order.
        hold: How many moves the belief lasts, or "all". The default is one.
        repeats: How many times to play each branch.
        concurrency: The most games at a time.
        out: The folder for the new run.
        task: The task object, if the run was made with one.

    Example:
        >>> fork("runs/demo", turn=3, say="Nobody I know surfs.")["difference"]
    """
    request = ForkRequest(turn, repeats, belief or {}, say, seat, who, about, hold)
    stored = run if isinstance(run, Run) else Run(run)
    return fork_game(stored, game, request, concurrency, out, task).as_json()


def fork_game(
    run: Run,
    game: str | int | None,
    request: ForkRequest,
    concurrency: int,
    out: str | Path | None,
    task: Task[Any] | None = None,
    progress: bool = False,
) -> Forked:
    require_concurrency(concurrency)
    folder = None if out is None else Path(out).expanduser()
    if folder and folder.resolve() == run.folder.resolve():
        raise InputError(f"{folder} is the original run, which stays as it is. Choose another.")
    original = run.game(game)
    sides = branches(run, original, request, task)
    for side in sides:
        side.loaded.check_models()
    origin = sides[-1].origin
    folder = folder or new_folder(f"fork-{original.id}")
    cells = {side.label: side.stored(origin, request.repeats) for side in sides}
    with open_store(folder, cells) as store:
        try:
            run_blocking(play_forks(sides, request.repeats, store, concurrency, progress))
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"The forks that had finished are saved in {folder}.")
            raise
    warnings = tuple(f"Unlike the original game: {text}." for text in drift(run, sides[0]))
    return Forked(folder, original.outcome, ForkComparison(Run(folder), origin), warnings)
