"""The live view: the dialogue scrolls by, above a panel for each player's mind."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.rule import Rule
from rich.text import Text

from minddial.environments import View
from minddial.environments.sightings import last_sightings

from ..display.text import is_plain, safe, seat_style
from ..display.transcript import TranscriptLine, event_lines, transcript_table
from ..records.current_beliefs import CurrentBeliefs
from ..records.events import Believed, Ended, Event, Moved, Observer, Partial, Started, Thinking
from . import panels
from .plain import PlainScreen, title
from .world_panel import WorldPanel

_DIALOGUE_LINES = 9
_FEWEST_DIALOGUE_LINES = 5
_FRAME_LINES = 7
"""What the world's panel takes apart from its rows: borders, headings and the legend."""
_SECONDS_A_CHARACTER = 0.022
_NARROWEST_TABLE = 40


class LiveView:
    """Turns events into dialogue lines, which are printed once, and panels, which are redrawn."""

    def __init__(self, console: Console, started: Started, pin_tables: bool = True) -> None:
        self._console = console
        self._started = started
        self._names = started.views[0].names
        self._board = CurrentBeliefs(started.views)
        self._floor: int | None = None
        self._arriving = ""
        self._board(started)
        self._ended: Ended | None = None
        self._tables = side_by_side_tables(console, started.views, started.setup.seats)
        self._changing = started.views[0].changing
        # Where the screen is tall enough, the tables stay in sight with the beliefs.
        slots = len(started.views[0].slots)
        minds = len(self._names) * (2 + min(slots, 6)) // (2 if console.width >= 120 else 1)
        minds = slots + _FRAME_LINES if self._changing else minds
        fits = len(console.render_lines(self._tables)) + minds + _DIALOGUE_LINES <= console.height
        self._pinned = pin_tables and fits
        # A table of where things were seen would only repeat the world's panel.
        self._repeats = self._changing and all(map(_only_sightings, started.views))

    def opening(self) -> RenderableType:
        views = self._started.views
        rules = views[0].rules
        if any(view.rules != rules for view in views):
            rules = f"{views[0].name} is told: {rules}"
        heading = Rule(safe(title(self._started), "bold"), style="dim")
        return Group(
            heading, safe(rules, "dim"), "" if self._pinned or self._repeats else self._tables
        )

    def advance(self, event: Event) -> RenderableType | None:
        """Takes in an event, and gives the lines that it adds to the dialogue."""
        self._board(event)
        if isinstance(event, Thinking | Believed):
            self._floor = event.seat
        elif isinstance(event, Ended):
            self._floor, self._ended = None, event
        lines = event_lines(self._board, event)
        if lines or isinstance(event, Partial):
            self._arriving = event.text if isinstance(event, Partial) else ""
        return transcript_table(lines, self._names) if lines else None

    def after(self, events: Iterable[Event]) -> RenderableType:
        """The dialogue of these events at once, then the minds, and the outcome if there is one."""
        parts = [*filter(None, map(self.advance, events)), self.minds()]
        if self._ended:
            parts.append(panels.outcome_panel(self._ended.outcome, self._names))
        return Group(*parts)

    def minds(self, live: bool = False) -> RenderableType:
        """The panels. While they are `live`, they are cut down to leave room for the dialogue."""
        shown, width, specs = [], self._console.width, self._started.setup.seats
        views = [self._board.view(view.seat) for view in self._board.views]
        room = self._console.height - _FEWEST_DIALOGUE_LINES
        if self._changing:
            pinned = self._pinned and not self._repeats
            tables = [side_by_side_tables(self._console, views, specs)] if pinned else []
            world = WorldPanel(
                self._board, self._floor, max(room - _FRAME_LINES, 3) if live else None
            )
            return Group(self._speaking(), *tables, world)
        for view, spec in zip(views, specs, strict=True):
            parts: list[RenderableType] = [panels.private_table(view)] if self._pinned else []
            if panels.has_beliefs(self._board, view.seat):
                parts += [Rule(style="dim")] * self._pinned
                parts.append(panels.beliefs(self._board, view.seat))
            else:
                parts.append(Text("no beliefs so far", "dim"))
            shown.append(panels.seat_panel(view, spec, *parts, active=view.seat == self._floor))
        crowded = len(shown) > 2 and len(self._board.views[0].slots) == 1
        grid = panels.arranged(shown, width, _NARROWEST_TABLE if crowded else 60)
        if live and len(self._console.render_lines(grid)) > room:
            grid = shown[self._floor or 0]
        return Group(self._speaking(), grid, Text(panels.LEGEND, "dim", no_wrap=True))

    def _speaking(self) -> RenderableType:
        if self._floor is None or not self._arriving:
            return ""
        speaker = safe(self._names[self._floor], f"bold {seat_style(self._floor)}")
        line = TranscriptLine(safe(f"{self._arriving[-400:]}▌"), speaker)
        return transcript_table([line], self._names)


def _only_sightings(view: View) -> bool:
    return len(view.table.columns) == 2 and len(last_sightings(view, view.seat)) == len(
        view.table.rows
    )


def side_by_side_tables(
    console: Console, views: Sequence[View], specs: Sequence[str]
) -> RenderableType:
    tables = [panels.private_table(view) for view in views]
    widest = max(console.measure(table).maximum for table in tables) + 4
    shown = [
        panels.seat_panel(view, f"{spec} · private table", table)
        for view, spec, table in zip(views, specs, tables, strict=True)
    ]
    return panels.arranged(shown, console.width, min(max(widest, _NARROWEST_TABLE), 60))


@asynccontextmanager
async def watching(console: Console, speed: float = 1.0) -> AsyncIterator[Observer]:
    """Gives an observer that shows one game at reading pace, or with `speed` 0 at once.

    The game does not wait for the screen. Leaving the block waits until all has been shown.
    """
    if is_plain(console):
        yield PlainScreen(console)
        return
    queue: asyncio.Queue[Event | None] = asyncio.Queue()
    show = asyncio.create_task(_show(console, queue, speed))
    try:
        yield queue.put_nowait
    except asyncio.CancelledError:
        show.cancel()
        raise
    finally:
        queue.put_nowait(None)
        await show


async def _show(console: Console, queue: asyncio.Queue[Event | None], speed: float) -> None:
    started = await queue.get()
    if not isinstance(started, Started):
        return
    live_view = LiveView(console, started)
    console.print(live_view.opening())
    with Live(
        live_view.minds(live=True), console=console, auto_refresh=False, transient=True
    ) as live:
        live.refresh()
        await _pause(2.0, speed)
        streamed = False
        while event := await queue.get():
            lines = live_view.advance(event)
            if isinstance(event, Partial):
                streamed = True
                if not queue.empty():
                    continue
            if lines:
                console.print(lines)
            live.update(live_view.minds(live=True), refresh=True)
            if isinstance(event, Moved):
                reading = 0 if streamed else len(event.played.utterance) * _SECONDS_A_CHARACTER
                unspoken = 1.2 if event.played.perceived and event.played.action else 0
                await _pause(0.6 + min(reading + unspoken, 3.0), speed)
                streamed = False
            elif lines:
                await _pause(0.6, speed)
    console.print(live_view.after([]))


async def _pause(seconds: float, speed: float) -> None:
    if speed:
        await asyncio.sleep(seconds / speed)
