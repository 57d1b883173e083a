"""A report's plots. Series differ in marker and dashes as well as in colour."""

import math
from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import TYPE_CHECKING, Any

from minddial.environments import Level

from ..display.text import printable
from .cell_results import ACCURACY, SUCCESS, CellResults, Column
from .comparisons import mindless_twins

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^Dv<>PX*h"
_DASHES = ("-", "--", "-.", ":")
_DEALS = {
    "optimal": ("Pareto-optimal deal", "o", _COLOURS[0]),
    "wasteful": ("Deal below its frontier", "X", _COLOURS[1]),
    "none": ("No deal", "s", "#555555"),
}


def draw_plots(tasks: Mapping[str, Sequence[CellResults]]) -> Mapping[str, "Figure"]:
    """Draws each plot that the cells have data for, under a name that suits a file."""
    drawings = {
        "success-by-level": _success_by_level,
        "success-by-accuracy": _success_by_accuracy,
        "agreement-by-turn": _agreement_by_turn,
        "deals": _deals,
    }
    figures = {}
    for title, cells in tasks.items():
        stem = "-".join("".join(c if c.isalnum() else " " for c in title).split())
        for name, draw in drawings.items():
            if figure := draw(title, [cell for cell in cells if cell.summary.games]):
                figures[f"{stem}-{name}"] = figure
    return figures


def _success_by_level(title: str, cells: Sequence[CellResults]) -> "Figure | None":
    levels = [level.value for level in Level]
    series = _level_series([cell for cell in cells if cell.level in levels])
    if not series:
        return None
    figure, (axes,) = _figure(f"{title}: success by level")
    for number, members in enumerate(series):
        shift = (number - (len(series) - 1) / 2) * min(0.08, 0.6 / len(series))
        places = [levels.index(str(cell.level)) + shift for cell in members]
        values, bars = _estimates(members, Column(SUCCESS))
        style = _style(number, linestyle="none")
        axes.errorbar(places, values, bars, capsize=3, label=_series_name(members), **style)
    axes.set_xticks(range(len(levels)), levels)
    axes.set(xlim=(-0.5, len(levels) - 0.5), ylim=(-3, 103))
    axes.set(xlabel="Beliefs that the speaker is given", ylabel="Success (%), with 95% interval")
    return _with_legend(figure)


def _success_by_accuracy(title: str, cells: Sequence[CellResults]) -> "Figure | None":
    minded = [cell for cell in cells if cell.estimate(Column(ACCURACY))[0] is not None]
    if not minded:
        return None
    figure, (axes,) = _figure(f"{title}: success against the mind's accuracy")
    for cell in minded:
        (x, across), (y, up) = (_estimates([cell], Column(m)) for m in (ACCURACY, SUCCESS))
        style = _style(cells.index(cell), linestyle="none")
        axes.errorbar(x, y, up, across, elinewidth=0.8, label=_words(cell.name), **style)
    twins = dict.fromkeys(twin for cell in minded for twin in mindless_twins(cell, cells))
    for number, twin in enumerate(twins):
        (success,), _ = _estimates([twin], Column(SUCCESS))
        dashes = _DASHES[(number + 1) % len(_DASHES)]
        axes.axhline(success, color="grey", linestyle=dashes, label=_words(twin.name))
    axes.set(xlim=(-3, 103), ylim=(-3, 103), ylabel="Success (%), with 95% interval")
    axes.set_xlabel("Belief slots that name the solution (%), over all turns")
    return _with_legend(figure)


def _agreement_by_turn(title: str, cells: Sequence[CellResults]) -> "Figure | None":
    panels = {
        "First-order beliefs agree": [cell.agreement.percentages() for cell in cells],
        "Second-order belief is the partner's": [cell.reading.percentages() for cell in cells],
    }
    panels = {name: curves for name, curves in panels.items() if any(curves)}
    if not panels:
        return None
    figure, all_axes = _figure(f"{title}: belief agreement by turn", len(panels))
    longest = max(len(curve) for curves in panels.values() for curve in curves)
    for axes, (name, curves) in zip(all_axes, panels.items(), strict=True):
        for number, (cell, curve) in enumerate(zip(cells, curves, strict=True)):
            if curve:
                values = curve + curve[-1:] * (longest - len(curve))
                style = _style(number, markevery=math.ceil(longest / 20), markersize=5)
                axes.plot(range(1, longest + 1), values, label=_words(cell.name), **style)
        axes.locator_params(axis="x", integer=True)
        axes.set(title=name, ylim=(-3, 103), xlabel="Turn (an ended game keeps its last value)")
    all_axes[0].set_ylabel("Slots (%)")
    return _with_legend(figure)


def _deals(title: str, cells: Sequence[CellResults]) -> "Figure | None":
    dealing = [cell for cell in cells if cell.deals]
    if not dealing:
        return None
    figure, all_axes = _figure(f"{title}: deals against the Pareto frontier", len(dealing))
    for axes, cell in zip(all_axes, dealing, strict=True):
        for frontier in sorted(cell.frontiers):
            xs, ys = zip(*frontier, strict=True)
            axes.plot(xs, ys, color="#bbbbbb", linewidth=0.7, label="Scenarios' frontiers")
        for kind, (label, marker, colour) in _DEALS.items():
            if deals := sorted((x, y, n) for (x, y, k), n in cell.deals.items() if k == kind):
                xs, ys, counts = zip(*deals, strict=True)
                areas = [12 + 300 * count / cell.summary.games for count in counts]
                axes.scatter(xs, ys, areas, colour, marker=marker, alpha=0.7, label=label, zorder=3)
        axes.set_title(_words(cell.name), fontsize="medium")
        axes.set(xlabel="Player 1's points", ylabel="Player 2's points")
    return _with_legend(figure, "Larger marks are more games")


def _level_series(cells: Sequence[CellResults]) -> list[list[CellResults]]:
    """Cells that differ in their level alone. Several minds may share one cell at `none`."""
    series: dict[str, list[CellResults]] = {}
    for cell in cells:
        first, *partners = cell.players
        # A cell of like players may be a point of self-play, or one against a fixed partner.
        for partner in [partners, *["self"] * cell.is_self_play]:
            if cell.level != Level.NONE:
                key = repr((cell.conditions, first | {"level": ""}, partner))
                twins = [
                    twin
                    for twin in mindless_twins(cell, cells)
                    if (twin.is_self_play if partner == "self" else twin.players[1:] == partners)
                ]
                series.setdefault(key, twins[:1]).append(cell)
    lines = [line for line in series.values() if len(line) > 1]
    return lines + [[cell] for cell in cells if not any(cell in line for line in lines)]


def _series_name(members: Sequence[CellResults]) -> str:
    last = members[-1]
    name = last.name.replace(f"_{last.level}", "")
    if name == last.name:
        return _words(", ".join(cell.name for cell in members))
    _, against, partner = members[0].name.partition("_vs-")
    return _words(name if against in name else name + against + partner)


def _estimates(
    cells: Sequence[CellResults], column: Column
) -> tuple[list[float], list[list[float]]]:
    """The values, and how far each one's bar reaches down and up."""
    values, down, up = [], [], []
    for cell in cells:
        value, limits = cell.estimate(column)
        values.append(value := value or 0.0)
        low, high = limits or (value, value)
        down.append(max(value - low, 0.0))
        up.append(max(high - value, 0.0))
    return values, [down, up]


def _figure(title: str, panels: int = 1) -> tuple["Figure", list["Axes"]]:
    # Without pyplot there is no global state, and no need of a display.
    from matplotlib.figure import Figure

    columns = panels if panels <= 3 else 2 if panels == 4 else 3 if panels <= 9 else 4
    rows = math.ceil(panels / columns)
    size = (7.0, 4.2) if panels == 1 else (3.7 * columns, 3.3 * rows + 0.4)
    figure = Figure(size, layout="constrained")
    figure.suptitle(_words(title, 70))
    all_axes: list[Axes] = []
    for number in range(1, panels + 1):
        first = all_axes[0] if all_axes else None
        axes = figure.add_subplot(rows, columns, number, sharex=first, sharey=first)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
        all_axes.append(axes)
    return figure, all_axes


def _with_legend(figure: "Figure", title: str | None = None) -> "Figure":
    handles: dict[str, Artist] = {}
    for axes in figure.axes:
        found, labels = axes.get_legend_handles_labels()
        handles |= dict(zip(labels, found, strict=True))
    columns = max(1, int(figure.get_figwidth() * 11 // (max(map(len, handles)) + 8)))
    figure.set_figheight(figure.get_figheight() + 0.25 * math.ceil(len(handles) / columns))
    figure.legend(
        list(handles.values()),
        list(handles),
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        title=title,
    )
    return figure


def _style(number: int, **more: object) -> dict[str, Any]:
    return {
        "color": _COLOURS[number % len(_COLOURS)],
        "marker": _MARKERS[number % len(_MARKERS)],
        "linestyle": _DASHES[number % len(_DASHES)],
        **more,
    }


def _words(text: str, width: int = 44) -> str:
    """Matplotlib reads dollar signs as mathematics, and hides a label that starts with `_`."""
    words = fill(printable(text), width).replace("$", r"\$")
    return f" {words}" if words.startswith("_") else words
