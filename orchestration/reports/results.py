"""The tables of how well the players did: ours, the differences, and the published figures."""

from collections.abc import Iterator, Sequence

from minddial.environments import Metric

from ..records.totals import Figure
from .cell_results import CellResults, Column
from .comparisons import Comparison
from .tables import WARNING, ReportTable, figure_entry

_FEW = 20


def entry(cell: CellResults, column: Column) -> str:
    return written(column.metric, *cell.estimate(column))


def written(
    metric: Metric, value: float | None, limits: tuple[float, float] | None = None, sign: str = ""
) -> str:
    if metric.kind == "max" and value is not None:
        return f"{value:g}"
    return figure_entry(value, limits, 1 if metric.kind == "percent" else 2, sign)


def warnings(cells: Sequence[CellResults]) -> list[str]:
    return [f"{cell.name}: {text}" for cell in cells for text in cell.warnings()]


def results(title: str, cells: Sequence[CellResults], damage: Sequence[str] = ()) -> ReportTable:
    columns = _columns(cells)
    rows = [
        [cell.name, str(cell.summary.games), str(cell.summary.errors)]
        + [entry(cell, column) for column in columns]
        for cell in cells
    ]
    baselines = list(_baselines(cells, columns))
    notes = [WARNING + text for text in (*damage, *warnings(cells))]
    notes.append("Brackets are 95% intervals over scenarios. Errors are not scored.")
    if baselines:
        notes.append("Rows with no error count are the task's baselines on the same scenarios.")
    notes += _cautions(cells)
    headings = ["Cell", "Games", "Errors", *(column.label for column in columns)]
    return ReportTable(f"{title}: results", headings, rows + baselines, notes)


def differences(
    title: str, paired: Sequence[tuple[CellResults, CellResults]], comparisons: Sequence[Comparison]
) -> Iterator[ReportTable]:
    tests = sum(one.adjusted_p is not None for one in comparisons)
    for baseline in dict.fromkeys(baseline for _, baseline in paired):
        own = [one for one in comparisons if one.baseline is baseline]
        compared = {one.cell for one in own}
        notes = [
            f"Each cell minus {baseline.name}, on the n scenarios that count for both. Each 95% "
            f"interval stands alone; p is Holm-adjusted for all {tests} tests of {title}."
        ] * bool(own)
        if apart := [c.name for c, base in paired if base is baseline and c not in compared]:
            notes.append(f"No scored scenario is shared with: {', '.join(apart)}.")
        yield ReportTable(
            f"{title}: differences from {baseline.name}",
            ["Cell", "Metric", "Difference", "p", "n"],
            [_difference_row(one) for one in own],
            notes,
            keys=2,
        )


def published(title: str, cells: Sequence[CellResults]) -> Iterator[ReportTable]:
    levels = {None, *(cell.level for cell in cells)}
    theirs = [one for one in cells[0].stored.published if one.level in levels]
    named = {name for one in theirs for name in one.figures}
    columns = [c for c in _columns(cells) if c.metric.name in named and c.player is None]
    if not columns:
        return
    sources = list(dict.fromkeys(one.source for one in theirs))
    rows = [
        [f"Ours: {cell.name}", str(cell.level or ""), *(entry(cell, column) for column in columns)]
        for cell in cells
    ]
    rows += [[name, "", *entries] for name, _, _, *entries in _baselines(cells, columns)]
    for one in theirs:
        figures = (one.figures.get(column.metric.name) for column in columns)
        entries = ["" if figure is None else f"{figure:g}" for figure in figures]
        rows.append([f"{one.label} ({sources.index(one.source) + 1})", one.level or "", *entries])
    notes = [
        " ".join(f"({n}) {source}." for n, source in enumerate(sources, start=1)),
        "This is no controlled comparison. The published figures come without intervals, from "
        "other players, prompts and scenarios, and in places other rules. A gap does not show "
        "that one method is better.",
    ]
    headings = ["Player", "Level", *(column.label for column in columns)]
    yield ReportTable(f"{title}: beside published figures", headings, rows, notes, keys=2)


def _columns(cells: Sequence[CellResults]) -> list[Column]:
    """A cell without games cannot know which metrics are by seat, so the others decide."""
    columns = list(dict.fromkeys(column for cell in cells for column in cell.columns))
    metrics = list(dict.fromkeys(column.metric for column in columns))
    by_seat = {column.metric for column in columns if column.player is not None}
    kept = (c for c in columns if c.player is not None or c.metric not in by_seat)
    return sorted(kept, key=lambda column: metrics.index(column.metric))


def _baselines(cells: Sequence[CellResults], columns: Sequence[Column]) -> Iterator[list[str]]:
    """A baseline has one row, unless the cells' scenarios gave it different figures."""
    for label in dict.fromkeys(label for cell in cells for label in cell.summary.baselines):
        rows: dict[tuple[str, ...], list[str]] = {}
        for cell in cells:
            if totals := cell.summary.baselines.get(label):
                figures = totals.figures()
                texts = (_baseline_entry(figures.get(c.metric.name), c) for c in columns)
                rows.setdefault((str(cell.summary.games), "", *texts), []).append(cell.name)
        for row, names in rows.items():
            yield [label if len(rows) == 1 else f"{label} (for {', '.join(names)})", *row]


def _baseline_entry(figure: Figure, column: Column) -> str:
    value = column.pick(figure)
    return "" if value is None else written(column.metric, value)


def _cautions(cells: Sequence[CellResults]) -> Iterator[str]:
    for name in dict.fromkeys(name for cell in cells for name in cell.conditions):
        values: dict[str, list[str]] = {}
        for cell in cells:
            values.setdefault(str(cell.conditions.get(name, "not set")), []).append(cell.name)
        if len(values) > 1:
            parts = (f"{value} for {', '.join(names)}" for value, names in values.items())
            yield f"The rows differ in {name}: {'; '.join(parts)}."
    if any(len(cell.scenarios) < cell.summary.games for cell in cells):
        yield "Games on the same scenario count as one observation."
    if len({cell.scenarios.tobytes() for cell in cells}) > 1:
        yield "The cells have not all scored the same scenarios."
    if any(0 < len(cell.scenarios) < _FEW for cell in cells):
        yield f"With under {_FEW} scenarios, only the intervals of percentages can be relied on."


def _difference_row(one: Comparison) -> list[str]:
    gap, column, p = one.difference, one.column, one.adjusted_p
    text = written(column.metric, gap.value, gap.interval, "+")
    chance = "n/a" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"
    return [one.cell.name, column.label, text, chance, str(gap.scenarios)]
