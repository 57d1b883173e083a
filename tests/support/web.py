"""Visitors of a game or a study: straight at its site, or through a real server on loopback."""

import asyncio
import re
import secrets
import threading
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

from minddial.agents.models.pool import ModelPool
from minddial.orchestration.game.referee import referee_game
from minddial.orchestration.study.games import GameHost
from minddial.orchestration.study.opening import opened, prepare
from minddial.orchestration.study.site import StudySite
from minddial.orchestration.web.game import SingleGame
from minddial.orchestration.web.pages import Click
from minddial.orchestration.web.seat import BrowserSeat, BrowserSeats
from minddial.orchestration.web.server import listening, serving

CONDITIONS = {"zebra": "planner,level=none", "walrus": "planner"}


def study_file(*lines, task="casino", conditions=CONDITIONS):
    table = [f'"{name}" = "{spec}"' for name, spec in conditions.items()]
    text = [f'task = "{task}"', 'consent = "We keep your ratings."', *lines, "[conditions]", *table]
    path = Path("study.toml")
    path.write_text("\n".join(text) + "\n")
    return path


@asynccontextmanager
async def hosting(file):
    """The study in the folder `run`, without a server. Leaving the block is like Ctrl-C."""
    study = prepare(file, "run")
    with opened(study) as store:
        async with ModelPool() as pool:
            games = GameHost(study, store, pool)
            host = StudySite(study, games)
            try:
                host.resume(store.run)
                yield host
            finally:
                await games.close()


@asynccontextmanager
async def single_game(loaded):
    """A visitor for each person in the cell's first game, and the job that yields its record."""
    setup = loaded.setup(0)
    seats = {n: BrowserSeat(loaded.task, n, 200) for n in sorted(loaded.people(setup))}
    keys = {secrets.token_hex(16): seat for seat in seats.values()}
    site = SingleGame("Test", keys)
    async with ModelPool() as pool:
        ready = loaded.ready_game(setup, BrowserSeats(seats))
        job = asyncio.ensure_future(referee_game(ready, pool, list(seats.values())))
        try:
            yield [Visitor(site, key) for key in keys], job
        finally:
            job.cancel()
            await asyncio.wait([job])


class Visitor:
    def __init__(self, site, key=None):
        self.site = site
        self.key = key or secrets.token_hex(16)
        self.pages = []

    async def click(self, do="look", **more):
        """A click on the page that was shown last."""
        page = self.pages[-1] if self.pages else None
        where = {"game": page.game, "at": page.screen.at if page.screen else 0} if page else {}
        self.pages.append(await self.site.answer(Click(key=self.key, do=do, **where | more)))
        return self.pages[-1]

    async def until(self, ready):
        async with asyncio.timeout(300):
            while not ready(page := await self.click()):
                await asyncio.sleep(0.01)
        return page

    async def turn(self):
        """The page once it is this visitor's move, or the game is over."""
        return await self.until(lambda page: page.stage != "playing" or page.screen.asked)

    async def move(self, text="", action=None, **values):
        await self.turn()
        await self.click("move", text=text, action=action, values=values)
        return await self.turn()

    async def join_and_begin(self):
        await self.click("join")
        return await self.click("begin")

    async def walk_and_rate(self, *ratings):
        await self.click("begin")
        await self.move(action="walk")
        return await self.click("rate", ratings=list(ratings or (5, 5, 5)))


@contextmanager
def served(loaded):
    """The loaded's first game on a server in a thread. Yields each person's link."""
    ready, state = threading.Event(), {}

    async def serve(listener):
        async with (
            single_game(loaded) as (visitors, _),
            serving(visitors[0].site, listener) as address,
        ):
            state["links"] = [f"{address}#{visitor.key}" for visitor in visitors]
            state["stop"] = (asyncio.get_running_loop(), asyncio.current_task().cancel)
            ready.set()
            await asyncio.Event().wait()

    def run(listener):
        try:
            with suppress(asyncio.CancelledError):
                asyncio.run(serve(listener))
        finally:
            ready.set()

    with listening(None, 0) as listener:
        thread = threading.Thread(target=run, args=(listener,))
        thread.start()
        ready.wait()
        try:
            yield state["links"]
        finally:
            if "stop" in state:
                state["stop"][0].call_soon_threadsafe(state["stop"][1])
            thread.join()


def next_link(stream):
    """The next address that a command prints."""
    said = ""
    for line in stream:
        said += line
        if link := re.search(r"http://\S+", line):
            return link[0]
    raise AssertionError(f"No link was printed: {said}")
