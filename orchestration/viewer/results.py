"""The tables and plots of the page's Results, as plain data for its script."""

import base64
import re
from dataclasses import asdict, replace
from io import BytesIO

from ..records.fork_origin import ForkOrigin
from ..records.run import Run
from ..records.timeline import Timeline
from ..reports import ReportTable, build_report
from ..reports.forks import ForkComparison
from ..reports.tables import NUMBER
from ..study.folder import is_study
from ..study.report import StudyReport
from .content import Data, original_sentence

_COUNTS = ["Cell", "Games", "Errors"]
"""The columns with which a table of results by cell begins."""


def results_content(run: Run, origin: ForkOrigin | None) -> Data:
    tables, plots = [], []
    if origin:
        tables = [_fork_table(run, origin)]
    elif is_study(run.folder):
        tables = list(StudyReport(run.folder).tables)
    elif next(run.results(), None):
        report = build_report([run])
        tables = list(report.tables)
        for name, figure in report.plots().items():
            image = BytesIO()
            figure.savefig(image, format="svg", metadata={"Date": None})
            source = f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
            title = figure.get_suptitle() or next((axes.get_title() for axes in figure.axes), "")
            plots.append({"name": name, "title": title or name, "source": source})
    return {"tables": [with_best_cells(table) for table in tables], "plots": plots}


def with_best_cells(table: ReportTable) -> Data:
    """The table, with the rows of the cells that lead on the first metric that sets any apart."""
    columns, counts = table.columns, len(_COUNTS)
    # A baseline's row has no count of errors.
    cells = {at: row for at, row in enumerate(table.rows) if columns[:counts] == _COUNTS and row[2]}
    for column in range(counts, len(columns)):
        found = ((at, re.match(rf"({NUMBER}) \[", row[column])) for at, row in cells.items())
        figures = {at: float(match[1]) for at, match in found if match}
        if columns[column] != "Turns" and len(set(figures.values())) > 1:
            best = [at for at, figure in figures.items() if figure == max(figures.values())]
            note = f"★ marks the highest “{columns[column]}”. Its lead may be due to chance."
            return {**asdict(table), "best": best, "notes": [*table.notes, note]}
    return {**asdict(table), "best": []}


def _fork_table(run: Run, origin: ForkOrigin) -> ReportTable:
    table = ForkComparison(run, origin).table()
    if (game := next(run.games(), None)) is None:
        return table
    title = table.title.replace(origin.change, Timeline(game).named_shares(origin.change))
    original = original_sentence(run.manifest.cells[game.setup.cell].original, game)
    return replace(table, title=title, notes=[f"The original game: {original}", *table.notes])
