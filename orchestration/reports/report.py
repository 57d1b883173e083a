"""A report: runs read once, game by game, and the tables that come of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from minddial.agents.models.budget import Budget

from . import diagnostics, results
from .answers import AnswerCounts
from .cell_results import ACCURACY, CellResults, Column
from .comparisons import Comparison, compare, pairs, require_known
from .figures import draw_plots
from .formats import render, table_json
from .reading import Runs, by_task, empty_results, fill, open_runs
from .spending import Prices, cost
from .tables import ReportTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Report:
    tables: Sequence[ReportTable]
    tasks: Mapping[str, Sequence[CellResults]]
    """The cells under each task's title."""
    comparisons: Sequence[Comparison]
    prices: Prices
    warnings: Sequence[str] = ()
    complete: bool = True
    """No game that was asked for is missing."""

    def __repr__(self) -> str:
        return render(self.tables, "text")

    def _repr_markdown_(self) -> str:
        return render(self.tables, "markdown")

    def render(self, format: str = "text") -> str:
        """The tables as text, markdown, csv or latex."""
        return render(self.tables, format)

    def plots(self) -> Mapping[str, "Figure"]:
        """The Matplotlib figures that `report --plots` writes, by name."""
        return draw_plots(self.tasks)

    def as_json(self) -> dict[str, Any]:
        """The object that `report --json` prints: the figures unrounded, and the tables."""
        cells = [cell for cells in self.tasks.values() for cell in cells]
        return {
            "games": sum(cell.summary.games for cell in cells),
            "errors": sum(cell.summary.errors for cell in cells),
            "missing": sum(cell.missing for cell in cells),
            "warnings": list(self.warnings),
            "cells": [_cell_json(cell, self.prices) for cell in cells],
            "differences": [_comparison_json(one) for one in self.comparisons],
            "tables": [table_json(table) for table in self.tables],
        }


def build_report(runs: Runs, baseline: str | None = None, prices: Prices | None = None) -> Report:
    """Reads one run or several, and returns their report. It runs no task and no model.

    Args:
        runs: A run's folder or a `Run`, or a list of them.
        baseline: The cell to compare the others with. By default each cell is compared with
            the same players at level `none`.
        prices: For each model's name, the price of a million input and a million output tokens,
            and optionally of a million input tokens that the server had cached.

    Example:
        >>> print(build_report("runs/levels").render("markdown"))
    """
    prices = Budget(prices=prices or {}).prices
    opened = open_runs(runs)
    all_cells = empty_results(opened)
    require_known(baseline, all_cells)
    for run in opened:
        fill(all_cells, run)
    tasks = by_task(all_cells)
    tables: list[ReportTable] = []
    comparisons: list[Comparison] = []
    damage = {str(run.folder): text for run in opened if (text := run.damage())}
    warnings: list[str] = []
    for title, cells in tasks.items():
        broken = [f"{damage[run]}." for run in dict.fromkeys(c.run for c in cells) if run in damage]
        warnings += broken + results.warnings(cells)
        paired = pairs(cells, baseline)
        compared = compare(paired)
        comparisons += compared
        tables += [
            results.results(title, cells, broken),
            *results.differences(title, paired, compared),
            *results.published(title, cells),
            *_diagnostics(title, cells, prices),
        ]
    # A torn line is of no account once every game that was asked for is there.
    complete = not any(
        cell.missing if cell.stored.games else cell.run in damage for cell in all_cells
    )
    return Report(tables, tasks, comparisons, prices, list(dict.fromkeys(warnings)), complete)


def _diagnostics(title: str, cells: Sequence[CellResults], prices: Prices) -> Iterator[ReportTable]:
    yield from diagnostics.marks(title, cells)
    yield from diagnostics.agreement(title, cells)
    yield from diagnostics.failures(title, cells)
    yield from diagnostics.answers(title, cells)
    yield from diagnostics.usage(title, cells, prices)


def _cell_json(cell: CellResults, prices: Prices) -> dict[str, object]:
    spent, summary = diagnostics.total(cell), cell.summary.as_json()
    accuracy = Column(ACCURACY)
    marks = [{name: asdict(mark) for name, mark in one.marks().items()} for one in cell.marks]
    return {
        "run": cell.run,
        "cell": cell.stored.cell.label,
        "task": cell.task,
        "seats": list(cell.stored.cell.seats),
        "games": cell.summary.games,
        "scenarios": len(cell.scenarios),
        "errors": cell.summary.errors,
        "abandoned": cell.abandoned,
        "missing": cell.missing,
        "metrics": {column.name: _estimate_json(cell, column) for column in cell.columns},
        "baselines": summary.get("baselines", {}),
        "failures": dict(sorted(cell.failures.items())),
        "belief_accuracy": _estimate_json(cell, accuracy),
        "marks": marks[0],
        **sum(cell.answers, AnswerCounts()).as_json(),
        "players": [
            {
                **answers.as_json(),
                "forfeits": dict(sorted(cell.summary.forfeits.get(n, {}).items())),
                "marks": marks[n % len(marks)],
            }
            for n, answers in enumerate(cell.answers)
        ],
        "calls": spent.calls,
        "input_tokens": spent.input_tokens,
        "cached_input_tokens": spent.cached_input_tokens,
        "output_tokens": spent.output_tokens,
        "cost": cost(cell.spent, prices),
    }


def _estimate_json(cell: CellResults, column: Column) -> dict[str, float | None]:
    value, limits = cell.estimate(column)
    low, high = limits or (None, None)
    return {"value": value, "low": low, "high": high}


def _comparison_json(one: Comparison) -> dict[str, object]:
    low, high = one.difference.interval or (None, None)
    return {
        "run": one.cell.run,
        "cell": one.cell.stored.cell.label,
        "baseline_run": one.baseline.run,
        "baseline": one.baseline.stored.cell.label,
        "metric": one.column.name,
        "value": one.difference.value,
        "low": low,
        "high": high,
        "scenarios": one.difference.scenarios,
        "p": one.difference.p,
        "adjusted_p": one.adjusted_p,
    }
