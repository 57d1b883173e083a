"""`play --web`: one game, with a link of its own for each person in it."""

import asyncio
import secrets
import socket
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from minddial.environments import InputError, Task

from ..game.defaults import Defaults
from ..game.loaded_cell import LoadedCell
from ..records.cell import Cell
from ..records.events import Event, Observer, Waiting
from ..records.game import Game
from ..records.store import Store
from ..running.playing import next_setup, play_one
from .log import tell
from .pages import UNKNOWN_LINK, Click, Page
from .screens import verdict
from .seat import BrowserSeat, BrowserSeats
from .server import serving

MAX_MESSAGE = 1000
# A browser asks seldom for news while its tab is in the background.
_LINGER_SECONDS = 70


def with_person(
    cell: Cell, task: Task[Any] | None = None, defaults: Defaults | None = None
) -> LoadedCell:
    """Loads the cell, with a person in the first free seat unless one is seated already."""
    loaded = LoadedCell(cell, task, defaults)
    if any(seating.is_person for seating in loaded.seatings):
        return loaded
    if len(cell.seats) == loaded.task.seats:
        raise InputError("Every seat is taken, and none by a person. Make one --seat human.")
    return LoadedCell(replace(cell, seats=(*cell.seats, "human")), task, defaults)


class SingleGame:
    """The `Site` of one game. `seats` maps the key in each link to its seat."""

    keys = "link"

    def __init__(self, title: str, seats: Mapping[str, BrowserSeat]) -> None:
        self.title = title
        self._seats = seats
        self._unaware = set(seats)
        self.seen = asyncio.Event()
        """Everybody has been sent the result."""

    async def answer(self, click: Click) -> Page:
        if (seat := self._seats.get(click.key)) is None:
            return UNKNOWN_LINK
        await seat.settled()
        if click.do in ("move", "leave"):
            await seat.take(click)
        if seat.outcome is None:
            return Page("playing", screen=seat.screen(), may_leave=True)
        self._unaware.discard(click.key)
        if not self._unaware:
            self.seen.set()
        heading, sentences = verdict(seat.view, seat.outcome)
        if score := seat.outcome.score:
            sentences = [*sentences, *filter(None, [score.summary, score.best])]
        return Page("done", heading, sentences, screen=seat.screen())


async def play_in_browser(
    loaded: LoadedCell,
    store: Store,
    listener: socket.socket,
    observers: Sequence[Observer] = (),
    concurrency: int = 8,
) -> Game:
    setup = next_setup(loaded, store)
    seats = {n: BrowserSeat(loaded.task, n, MAX_MESSAGE) for n in sorted(loaded.people(setup))}
    keys = {n: secrets.token_hex(16) for n in seats}
    ready = loaded.ready_game(setup, BrowserSeats(seats))
    site = SingleGame(f"MindDial: {loaded.task.name}", {keys[n]: seat for n, seat in seats.items()})
    async with serving(site, listener) as address:
        alone = len(seats) == 1
        print("Open this link to play:" if alone else "Give each player their own link:")
        for n, key in keys.items():
            print(f"  {ready.state.openings[n].name}: {address}#{key}")
        print("Ctrl-C stops the game.", flush=True)
        watchers: list[Observer] = [*observers, *seats.values(), _tell_waits]
        try:
            return await play_one(ready, store, watchers, concurrency=concurrency)
        finally:
            this = asyncio.current_task()
            if this and not this.cancelling():
                with suppress(TimeoutError):
                    await asyncio.wait_for(site.seen.wait(), _LINGER_SECONDS)


def _tell_waits(event: Event) -> None:
    if isinstance(event, Waiting):
        tell(event.notice)
