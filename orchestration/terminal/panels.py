"""A seat's table, its beliefs and the outcome, drawn for a terminal with colour."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from minddial.agents.parsing.commands import numbered
from minddial.environments import View

from ..display.beliefs import is_outweighed, why_not_likeliest
from ..display.text import safe, seat_style
from ..display.transcript import outcome_lines
from ..records.current_beliefs import CurrentBeliefs, Key, same
from ..records.events import Outcome

_LONGEST_LIST, _WIDEST_GRID, _GRID_CELL, _GRID_NAME = 12, 10, 5, 18
LEGEND = "* just changed   = agree   ≠ conflict   ? unknown   ✓ ✗ what they really believe"


def private_table(view: View) -> Table:
    """The seat's table. Rows that it has perceived since its own last move stand out."""
    news = {row for played in view.history[since_own_move(view) :] for row in played.rows}
    numbers = picks_rows(view)
    if not (numbers or news) and _is_sparse_grid(view):
        return _grid(view)
    table = Table(box=None, header_style="dim", pad_edge=False)
    if numbers:
        table.add_column("#", justify="right", style="dim")
    for place, column in enumerate(view.table.columns):
        # A long heading wraps before any cell does.
        texts = [*column.split(), *(row[place] for row in view.table.rows)]
        widest = max((safe(text).cell_len for text in texts), default=1)
        table.add_column(safe(column), overflow="fold", max_width=widest)
    for number, row in enumerate(view.table.rows, start=1):
        table.add_row(
            *[str(number)][:numbers], *map(safe, row), style="bold yellow" * (row in news)
        )
    return table


def _is_sparse_grid(view: View) -> bool:
    """Whether a long table gives a number for pairs of keys, and so reads better as a grid."""
    rows = view.table.rows
    if len(view.table.columns) != 3 or len(rows) <= _LONGEST_LIST:
        return False
    is_keyed = len({row[:2] for row in rows}) == len(rows)
    across = len({row[1] for row in rows})
    return is_keyed and across <= _WIDEST_GRID and all(len(row[2]) <= _GRID_CELL for row in rows)


def _grid(view: View) -> Table:
    down, across, cell = view.table.columns
    values = {(row[0], row[1]): row[2] for row in view.table.rows}
    headings = list(dict.fromkeys(view.table.column(across)))
    table = Table(box=None, header_style="dim", pad_edge=False, padding=(0, 1, 0, 0))
    table.add_column(safe(f"{cell}, by {down} and {across}"), overflow="fold", max_width=_GRID_NAME)
    for heading in headings:
        table.add_column(safe(heading), justify="right", overflow="fold")
    for key in sorted(set(view.table.column(down))):
        cells = (values.get((key, heading)) for heading in headings)
        table.add_row(safe(key), *(Text("·", "dim") if c is None else safe(c) for c in cells))
    return table


def since_own_move(view: View) -> int:
    """The place in the view's history of the seat's own last move, or 0 if it has made none."""
    own = (
        n for n, played in enumerate(view.history) if played.seat == view.seat and not played.event
    )
    return max(own, default=0)


def picks_rows(view: View) -> bool:
    """Whether an action takes a row of the seat's table by its number."""
    return any(numbered(form) and form.rows == view.table.rows for form in view.actions)


def has_beliefs(board: CurrentBeliefs, seat: int) -> bool:
    return any(holder == seat for holder, _ in board.beliefs)


def beliefs(board: CurrentBeliefs, seat: int) -> RenderableType:
    """Own belief beside the picture of each other seat's, laid out whichever way is narrower."""
    view = board.view(seat)
    keys = [(seat, about) for about in (seat, *view.others) if (seat, about) in board.beliefs]
    other = "thinks {} believes" if len(view.others) == 1 else "for {}"
    labels = ["believes" if a == seat else other.format(view.names[a]) for _, a in keys]
    slots = [slot.name for slot in view.slots]
    cells = [[_cell(board, key, slot) for slot in slots] for key in keys]
    table = Table(box=None, header_style="dim", pad_edge=False, expand=True)
    by_slot = len(keys) <= max(len(slots), 2)
    table.add_column(style="dim", overflow="fold")
    for heading in labels if by_slot else slots:
        table.add_column(safe(f"  {heading}"), overflow="fold", ratio=1)
    rows = zip(*cells, strict=True) if by_slot else cells
    for label, row in zip(slots if by_slot else labels, rows, strict=False):
        table.add_row(safe(label), *row)
    return Group(table, *likelier_notes(board, seat))


def likelier_notes(board: CurrentBeliefs, seat: int) -> list[Text]:
    """A footnote for each value that the seat holds although another is likelier."""
    view = board.view(seat)
    notes = (
        f"† {slot.name}: {why}"
        for key, belief in board.beliefs.items()
        for slot in view.slots
        if key[0] == seat and (held := belief.slots.get(slot.name))
        if (why := why_not_likeliest(slot, held.value, held.probabilities, view.history))
    )
    return [safe(note, "dim") for note in dict.fromkeys(notes)]


def seat_panel(view: View, subtitle: str, *parts: RenderableType, active: bool = False) -> Panel:
    style = seat_style(view.seat)
    return Panel(
        Group(*parts),
        title=Text.assemble(safe(view.name, f"bold {style}"), safe(f" · {subtitle}", "dim")),
        title_align="left",
        border_style=style if active else f"dim {style}",
        box=box.HEAVY if active else box.ROUNDED,
    )


def arranged(panels: Sequence[RenderableType], width: int, narrowest: int = 60) -> RenderableType:
    """Two abreast where there is room, and otherwise one above another."""
    if width < 2 * narrowest:
        return Group(*panels)
    grid = Table.grid(expand=True)
    grid.add_column(ratio=1)
    grid.add_column(ratio=1)
    for start in range(0, len(panels), 2):
        grid.add_row(*panels[start : start + 2])
    return grid


def outcome_panel(outcome: Outcome, names: Sequence[str]) -> Panel:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    for heading, sentence in outcome_lines(outcome, names):
        grid.add_row(heading, safe(sentence))
    won = outcome.score is not None and outcome.score.success
    return Panel(grid, border_style="green" if won else "yellow")


def _cell(board: CurrentBeliefs, key: Key, slot: str) -> Text:
    seat, about = key
    estimate = board.beliefs[key].slots.get(slot)
    if estimate is None:
        return Text("  unreadable" if board.beliefs[key].unreadable else "", "red")
    changed = any(change.key == key and change.slot == slot for change in board.changes)
    own = {name: value for name, _, value in board.paired(key, (seat, seat))}.get(slot)
    cell = Text("  ")
    if seat != about and own is not None and estimate.value is not None:
        cell = Text("= ", "green") if same(own, estimate.value) else Text("≠ ", "bold red")
    if estimate.value is None:
        cell = Text.assemble(cell, ("?", "bold" if changed else "dim"))
    else:
        cell = Text.assemble(cell, safe(estimate.value, "bold" if changed else ""))
        if estimate.value in estimate.probabilities:
            cell.append(f" {estimate.probabilities[estimate.value]:.0%}", "dim")
    if is_outweighed(estimate.value, estimate.probabilities):
        cell.append("†", "dim")
    if changed:
        cell.append("*", "bold yellow")
    for name, guess, truth in board.paired(key, (about, about)) if seat != about else ():
        if name == slot and guess is not None:
            cell.append(*((" ✓", "green") if same(guess, truth) else (" ✗", "red")))
    return cell
