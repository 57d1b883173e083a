"""A game as plain, unpaced lines, for pipes and terminals without colour."""

import math
from time import monotonic

from rich.console import Console

from minddial.agents.prompting.transcript import belief_words
from minddial.environments import View

from ..display.false_beliefs import is_false
from ..display.text import printable, safe
from ..display.transcript import TranscriptLine, event_lines, outcome_lines, print_lines
from ..records.current_beliefs import CurrentBeliefs, same
from ..records.events import Believed, Ended, Event, Observer, Started, Waiting
from ..records.graph import belief_label
from .panels import picks_rows

_MOST_UNNAMED = 5
"""With more slots than this, a belief names each one."""


def title(started: Started) -> str:
    setup = started.setup
    return f"{setup.task} · game {setup.id} · seed {setup.seed}"


def table_lines(view: View) -> list[str]:
    if not picks_rows(view):
        return [f"  {' | '.join(row)}" for row in (view.table.columns, *view.table.rows)]
    rows = [f"{number:>3}  {' | '.join(row)}" for number, row in enumerate(view.table.rows, 1)]
    return [f"  #  {' | '.join(view.table.columns)}", *rows]


def write(console: Console, *lines: str, wrap: bool = False) -> None:
    """Prints lines whole, or with `wrap` breaks them between words if a terminal shows them."""
    console.print(printable("\n".join(lines)), soft_wrap=not (wrap and console.is_terminal))


class PlainScreen:
    """An observer that prints every seat's table, beliefs and moves."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._board = CurrentBeliefs(())

    def __call__(self, event: Event) -> None:
        console = self._console
        if isinstance(event, Started):
            self._board = CurrentBeliefs(event.views)
            write(console, title(event))
            for view, spec in zip(event.views, event.setup.seats, strict=True):
                write(console, "", f"{view.name} ({spec}) knows:", *table_lines(view))
            write(console, "")
        self._board(event)
        names = self._board.views[0].names
        print_lines(console, event_lines(self._board, event), names)
        if isinstance(event, Believed):
            print_lines(console, self._beliefs(event.seat), names)
        elif isinstance(event, Ended):
            lines = outcome_lines(event.outcome, names)
            write(console, "", *(f"{heading}: {sentence}" for heading, sentence in lines))

    def _beliefs(self, seat: int) -> list[TranscriptLine]:
        board, lines = self._board, []
        view = board.view(seat)
        changed = {change.key for change in board.changes}
        # A changing world has many moves that leave a belief as it was.
        for key, belief in board.beliefs.items():
            if key[0] != seat or (view.changing and key not in changed and not belief.unreadable):
                continue
            values = belief.values.items()
            words = belief_words(view, belief) or "unreadable"
            if len(values) > _MOST_UNNAMED:
                words = ", ".join(f"{slot} = {value or 'unknown'}" for slot, value in values)
            pairs = board.paired(key, (seat, seat))
            remark, slots = "differs", [name for name, one, other in pairs if not same(one, other)]
            if view.changing and key[1] == seat and board.truth:
                remark, slots = "false", [n for n, v in values if is_false(board.truth[seat], n, v)]
            words += f" ({remark} on {', '.join(slots)})" if slots else ""
            lines.append(TranscriptLine(safe(f"{belief_label(view.names, key)}: {words}")))
        return lines


def waits_on(console: Console) -> Observer:
    """An observer that shows only why models take long, with no more than a line a second."""
    last = -math.inf

    def observe(event: Event) -> None:
        nonlocal last
        if isinstance(event, Waiting) and monotonic() - last >= 1:
            last = monotonic()
            console.print(safe(f"… {event.notice}", "yellow"), soft_wrap=True)

    return observe
