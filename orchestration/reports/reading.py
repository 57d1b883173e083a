"""Reading runs into tallies. Every cell of every run stays a row of its own: nothing is pooled."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from minddial.environments import InputError

from ..records.run import MANIFEST, Run, StoredCell
from .tally import Tally

Runs = Run | str | Path | Iterable[Run | str | Path]


def open_runs(runs: Runs) -> list[Run]:
    """Each run once, however often it is named."""
    given = [runs] if isinstance(runs, Run | str | Path) else runs
    opened = (run if isinstance(run, Run) else Run(run) for run in given)
    if distinct := {run.folder.resolve(): run for run in opened}:
        return list(distinct.values())
    raise InputError("No run was given. Give a folder that eval wrote.")


def read_tallies(runs: Sequence[Run]) -> list[Tally]:
    """A tally for each cell, still empty."""
    folders = Counter(run.folder.resolve().name for run in runs)
    tallies = []
    for run in runs:
        short = run.folder.resolve().name
        folder = short if folders[short] == 1 else str(run.folder)
        for stored in run.manifest.cells.values():
            name = _name(stored)
            if len(runs) > 1:
                name = folder if len(run.manifest.cells) == 1 else f"{folder}/{name}"
            tallies.append(Tally(stored, str(run.folder), name))
    return tallies


def fill(tallies: Sequence[Tally], run: Run) -> None:
    cells = {tally.stored.cell.label: tally for tally in tallies if tally.run == str(run.folder)}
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


def by_task(tallies: Sequence[Tally]) -> dict[str, list[Tally]]:
    """Cells that were scored by the same rules, under a title."""
    groups: dict[tuple[object, ...], list[Tally]] = {}
    for tally in tallies:
        rules = (tally.stored.settings.get(name) for name in ("task version", "task code"))
        groups.setdefault((tally.task, *rules), []).append(tally)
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
