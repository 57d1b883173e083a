"""A set-up's metrics as a table, and progress towards them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Column, Table

from minddial.environments import Metric

from ..scoring import Figure, Summary
from .text import is_plain, printable, safe


def figure_text(figure: Figure, metric: Metric) -> str:
    if figure is None:
        return "n/a"
    if isinstance(figure, list):
        return " / ".join(figure_text(part, metric) for part in figure)
    if metric.kind == "percent":
        return f"{figure:.1f}%"
    return f"{figure:g}" if metric.kind == "max" else f"{figure:.2f}"


def show_summary(console: Console, title: str, summary: Summary) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(safe(title), overflow="fold")
    table.add_column("Result", justify="right", style="bold", no_wrap=True)
    for label in summary.baselines:
        table.add_column(safe(label), justify="right", style="dim", max_width=22)
    table.add_row("Games scored", str(summary.games))
    table.add_row("Errors, not scored", str(summary.errors))
    figures = summary.totals.figures()
    baselines = [totals.figures() for totals in summary.baselines.values()]
    for metric in summary.totals.metrics:
        beside = [
            "" if other.get(metric.name) is None else figure_text(other[metric.name], metric)
            for other in baselines
        ]
        table.add_row(safe(metric.label), figure_text(figures[metric.name], metric), *beside)
    console.print(table)
    if summary.reasons:
        endings = ", ".join(f"{name} {count}" for name, count in summary.reasons.most_common())
        console.print(safe(f"Endings: {endings}", "dim"))


def running_figures(summary: Summary) -> str:
    figures = summary.totals.figures()
    shown = [m for m in summary.totals.metrics if not isinstance(figures[m.name], list)][:2]
    parts = [f"{metric.name} {figure_text(figures[metric.name], metric)}" for metric in shown]
    return "  ".join(parts + [f"errors {summary.errors}"] * bool(summary.errors))


@contextmanager
def progress_bar(
    console: Console, total: int, done: int = 0
) -> Iterator[Callable[[Callable[[], str]], None]]:
    """Gives a function to call for each step, which takes a function for the running figures."""
    columns = (
        BarColumn(bar_width=20),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("left  {task.description}", markup=False, table_column=Column(no_wrap=True)),
    )
    plain, count = is_plain(console), done
    with Progress(*columns, console=console, transient=True, disable=plain) as progress:
        bar = progress.add_task("", total=total, completed=done)

        def advance(figures: Callable[[], str]) -> None:
            nonlocal count
            count += 1
            if not plain:
                progress.update(bar, completed=count, description=printable(figures()))
            elif count < total and count * 10 // total > (count - 1) * 10 // total:
                console.print(safe(f"{count}/{total}  {figures()}"), soft_wrap=True)

        yield advance
