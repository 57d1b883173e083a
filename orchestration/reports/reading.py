"""Reading runs for a report. Each cell of each run stays a row of its own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from minddial.environments import InputError

from ..records.run import MANIFEST, Run, StoredCell
from .cell_results import CellResults

Runs = Run | str | Path | Iterable[Run | str | Path]


def open_runs(runs: Runs) -> list[Run]:
    """Each run once, however often it is named."""
    given = runs if isinstance(runs, Iterable) and not isinstance(runs, str) else [runs]
    opened = (run if isinstance(run, Run) else Run(run) for run in given)
    if distinct := {run.folder.resolve(): run for run in opened}:
        return list(distinct.values())
    raise InputError("No run was given. Give a folder that eval wrote.")


def empty_results(runs: Sequence[Run]) -> list[CellResults]:
    """The results of each cell, before any game is added."""
    folders = Counter(run.folder.resolve().name for run in runs)
    all_cells = []
    for run in runs:
        short = run.folder.resolve().name
        folder = short if folders[short] == 1 else str(run.folder)
        for stored in run.manifest.cells.values():
            name = _name(stored)
            if len(runs) > 1:
                name = folder if len(run.manifest.cells) == 1 else f"{folder}/{name}"
            all_cells.append(CellResults(stored, str(run.folder), name))
    return all_cells


def fill(all_cells: Sequence[CellResults], run: Run) -> None:
    cells = {cell.stored.cell.label: cell for cell in all_cells if cell.run == str(run.folder)}
    for game in run.games():
        if game.setup.cell not in cells:
            raise InputError(
                f"The game {game.id} in {run.folder} belongs to no cell of its {MANIFEST}. If it "
                "was copied from another run, delete its line and report on both folders."
            )
        cells[game.setup.cell].add(game)
    for game in run.unfinished():
        # A cell that never finished a game may have been dropped, as after a mistyped model.
        if game.setup.cell in cells:
            cells[game.setup.cell].add(game)


def by_task(all_cells: Sequence[CellResults]) -> dict[str, list[CellResults]]:
    """Cells that were scored by the same rules, under a title."""
    groups: dict[tuple[object, ...], list[CellResults]] = {}
    for cell in all_cells:
        rules = (cell.stored.settings.get(name) for name in ("task version", "task code"))
        groups.setdefault((cell.task, *rules), []).append(cell)
    variants = Counter(task for task, *_ in groups)
    return {
        f"{task}"
        + f" (version {version}{f', code {code}' * bool(code)})" * (variants[task] > 1): cells
        for (task, version, code), cells in groups.items()
    }


def _name(stored: StoredCell) -> str:
    label, task = stored.cell.label, stored.settings.get("task")
    if label != task:
        return label.removeprefix(f"{task}_")
    seats = stored.cell.seats
    return seats[0] if len(set(seats)) == 1 else " v ".join(seats)
