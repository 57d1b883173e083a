"""`play --web`: one game, with a link of its own for each person in it."""

import asyncio
import secrets
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from minddial.agents.models.pool import ModelPool
from minddial.agents.models.protocol import Models
from minddial.agents.objects import PlayerObjects
from minddial.environments import InputError, Task

from ..display.transcript import outcome_lines
from ..game.defaults import Defaults
from ..game.loaded_cell import LoadedCell
from ..game.referee import referee_game
from ..records.cell import Cell
from ..records.events import Ended, Event, Observer, Outcome, Setup, Waiting
from ..records.game import Game
from ..records.run import CACHE
from ..records.store import Store
from ..running.playing import next_setup
from .log import tell
from .pages import UNKNOWN_LINK, Click, Page, SiteOptions
from .screens import verdict
from .seat import BrowserSeat, BrowserSeats
from .server import serving

MAX_MESSAGE = 1000
# A browser asks seldom for news while its tab is in the background.
_LINGER_SECONDS = 70
# Long enough for a second tab of the same seat, since a page in front asks every second.
_LAST_LOOK_SECONDS = 1.5


def with_person(
    cell: Cell,
    task: Task[Any] | None = None,
    defaults: Defaults | None = None,
    objects: PlayerObjects | None = None,
) -> LoadedCell:
    """Loads the cell, with a person in the first free seat unless one is seated already."""
    loaded = LoadedCell(cell, task, defaults, objects)
    if any(seating.is_person for seating in loaded.seatings):
        return loaded
    if len(cell.seats) == loaded.task.seats:
        raise InputError("Every seat is taken, and none by a person. Make one --seat human.")
    return LoadedCell(replace(cell, seats=(*cell.seats, "human")), task, defaults, objects)


class SingleGame:
    """The `Site` of one game. It makes a seat and a key for each person in the game."""

    def __init__(self, loaded: LoadedCell, setup: Setup, max_message: int = MAX_MESSAGE) -> None:
        self.options = SiteOptions(f"MindDial: {loaded.task.name}", "game")
        people = sorted(loaded.people(setup))
        self._seats = {n: BrowserSeat(loaded.task, n, max_message) for n in people}
        self._ready = loaded.ready_game(setup, BrowserSeats(self._seats))
        self.names = self._ready.state.openings[0].names
        self.keys = {secrets.token_hex(16): n for n in people}
        self._visited = False
        self._unaware = set(people)
        self._all_aware = asyncio.Event()
        self._record: Game | None = None
        self._job: asyncio.Task[Game]

    async def play(
        self,
        pool: Models,
        observers: Sequence[Observer] = (),
        keep: Callable[[Game], None] = lambda game: None,
    ) -> Game:
        """Referees the game, and hands its record to `keep` however it ends."""

        watchers: list[Observer] = [*observers, *self._seats.values()]

        def relay(event: Event) -> None:
            if isinstance(event, Ended):
                event = Ended(self._with_leaver(event.outcome))
            for observer in watchers:
                observer(event)

        def record(game: Game) -> None:
            self._record = replace(game, outcome=self._with_leaver(game.outcome))
            keep(self._record)

        self._job = asyncio.create_task(referee_game(self._ready, pool, [relay], record))
        try:
            await self._job
        except asyncio.CancelledError:
            if _interrupted():
                raise
        assert self._record is not None
        return self._record

    async def answer(self, click: Click) -> Page:
        if (number := self.keys.get(click.key)) is None:
            return UNKNOWN_LINK
        seat, self._visited = self._seats[number], True
        await seat.settled()
        if click.do == "move":
            await seat.take(click)
        elif click.do == "leave" and not (seat.outcome or seat.left):
            await seat.leave()
            # Once talk is over, leaving only passes the last move, and the game is still scored.
            if not seat.outcome and (seat.view.may_speak or seat.view.changing):
                self._job.cancel()
                await asyncio.wait([self._job])
        if seat.outcome is None:
            return Page("playing", screen=seat.screen(), may_leave=not seat.left)
        self._unaware.discard(number)
        if not self._unaware:
            self._all_aware.set()
        heading, sentences = verdict(seat.view, seat.outcome)
        for label, sentence in outcome_lines(seat.outcome, seat.view.names)[1:]:
            sentences = [*sentences, sentence if label == "Result" else f"{label}: {sentence}"]
        return Page("done", heading, sentences, screen=seat.screen())

    async def linger(self) -> None:
        """Waits until the open pages have fetched the result. Ctrl-C cuts the wait short."""
        if not _interrupted():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._all_aware.wait(), _LINGER_SECONDS)
        if self._visited:
            await asyncio.sleep(_LAST_LOOK_SECONDS)

    def _with_leaver(self, outcome: Outcome) -> Outcome:
        """The referee blames the seat with the floor for a stop, but any person may have left."""
        if outcome.status != "abandoned":
            return outcome
        return replace(outcome, seat=next((n for n, s in self._seats.items() if s.left), None))


async def play_in_browser(
    loaded: LoadedCell,
    store: Store,
    listener: socket.socket,
    observers: Sequence[Observer] = (),
    concurrency: int = 8,
) -> Game:
    """Prints a link for each person, and serves the game until they have seen its result."""
    site = SingleGame(loaded, next_setup(loaded, store))
    async with (
        serving(site, listener) as address,
        ModelPool(concurrency, store.folder / CACHE) as pool,
    ):
        alone = len(site.keys) == 1
        print("Open this link to play:" if alone else "Give each player their own link:")
        for key, seat in site.keys.items():
            print(f"  {site.names[seat]}: {address}#{key}")
        print("Ctrl-C stops the game.", flush=True)
        try:
            return await site.play(pool, [*observers, _tell_waits], store.keep)
        finally:
            await site.linger()


def _interrupted() -> bool:
    task = asyncio.current_task()
    return bool(task and task.cancelling())


def _tell_waits(event: Event) -> None:
    if isinstance(event, Waiting):
        tell(event.notice)
