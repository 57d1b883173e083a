"""The progress bar of a run, and the table of its results."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from time import monotonic

from rich import box
from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from minddial.agents.models.budget import Spent
from minddial.environments import Metric

from ..display.text import is_plain, safe
from ..records.totals import Figure, Summary

_MOST_CELLS_SHOWN = 16
_REDRAW_SECONDS = 0.2
_LINE_SECONDS = 60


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


def running_lines(summaries: Mapping[str, Summary], spent: Spent, priced: bool) -> str:
    """The figures so far, to show beside the bar. A grid gets a further line for each cell."""
    used = [spending(spent, priced, calls=False)] * bool(spent.calls)
    if len(summaries) == 1:
        return "  ".join([*map(running_figures, summaries.values()), *used])
    errors = sum(summary.errors for summary in summaries.values())
    lines = ["  ".join(used + [f"errors {errors}"] * bool(errors))]
    shown = list(summaries.items())[:_MOST_CELLS_SHOWN]
    width = max(len(label) for label, _ in shown)
    lines += [f"{label:{width}} {one.games:>4}  {running_figures(one)}" for label, one in shown]
    if hidden := len(summaries) - len(shown):
        lines.append(f"and {hidden} more cells")
    return "\n".join(lines)


def spending(spent: Spent, priced: bool, calls: bool = True) -> str:
    parts = [f"{spent.calls:,} calls"] * calls + [f"{spent.tokens:,} tokens"]
    return ", ".join(parts + [f"cost {spent.money:,.{2 if spent.money >= 1 else 4}f}"] * priced)


@contextmanager
def progress_bar(
    console: Console, total: int, done: int = 0
) -> Iterator[Callable[[Callable[[], str]], None]]:
    """Gives `advance(figures)`, to call after each game. `figures()` is the text by the bar."""
    plain, count, began = is_plain(console), done, monotonic()
    shown = began if plain else -math.inf
    live = Live(_bar(count, total, f"{count}/{total}"), console=console, transient=True)

    def advance(figures: Callable[[], str]) -> None:
        nonlocal count, shown
        count, now = count + 1, monotonic()
        due = now - shown >= (_LINE_SECONDS if plain else _REDRAW_SECONDS)
        tenth = count * 10 // total > (count - 1) * 10 // total
        if count >= total or not (due or tenth):
            return
        # The pace is the mean since the start, because slow games end in bursts.
        shown, left = now, (now - began) / (count - done) * (total - count)
        text = f"{count}/{total}  {timedelta(seconds=round(left))} left  {figures()}"
        if plain:
            console.print(
                *(safe(line.rstrip()) for line in text.split("\n")), sep="\n", soft_wrap=True
            )
        else:
            live.update(_bar(count, total, text))

    with nullcontext() if plain else live:
        yield advance


def _bar(count: int, total: int, text: str) -> Group:
    first, *rest = (safe(line) for line in text.split("\n"))
    for line in (first, *rest):
        line.no_wrap, line.overflow = True, "ellipsis"
    top = Table.grid(padding=(0, 1))
    top.add_row(ProgressBar(total, count, width=12), first)
    return Group(top, *rest)
