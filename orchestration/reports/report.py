"""A report: runs read once, game by game, and the tables that come of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..runs import Run
from .tables import ReportTable
from .tally import Tally


@dataclass(frozen=True)
class Report:
    tables: Sequence[ReportTable]


def build_report(runs: Iterable[Run | str | Path], baseline: str | None = None) -> Report:
    tables = []
    for given in runs:
        run = given if isinstance(given, Run) else Run(given)
        cells = {k: Tally(v, str(run.folder), k) for k, v in run.manifest.cells.items()}
        for game in run.games():
            cells[game.setup.cell].add(game)
        rows = [(cell.name, str(cell.summary.games)) for cell in cells.values()]
        tables.append(ReportTable(str(run.folder), ("Cell", "Games"), rows))
    return Report(tables)
