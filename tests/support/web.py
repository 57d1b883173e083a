"""Visitors of a game or a study: straight at its site, or through a real server on loopback."""

import asyncio
import re
import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from minddial.agents.models.pool import ModelPool
from minddial.orchestration.study.games import GameHost
from minddial.orchestration.study.opening import opened, prepare
from minddial.orchestration.study.site import StudySite
from minddial.orchestration.web.game import SingleGame
from minddial.orchestration.web.pages import Click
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
    site = SingleGame(loaded, loaded.setup(0), 200)
    async with ModelPool() as pool:
        job = asyncio.ensure_future(site.play(pool))
        try:
            yield [Visitor(site, key) for key in site.keys], job
        finally:
            job.cancel()
            await asyncio.wait([job])


class Visitor:
    def __init__(self, site, key=None, recruit=""):
        self.recruit = recruit
        self.site = site
        self.key = key or secrets.token_hex(16)
        self.pages = []

    async def click(self, do="look", **more):
        """A click on the page that was shown last."""
        page = self.pages[-1] if self.pages else None
        where = {"game": page.game, "at": page.screen.at if page.screen else 0} if page else {}
        self.pages.append(
            await self.site.answer(Click(key=self.key, recruit=self.recruit, do=do, **where | more))
        )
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
    """The cell's first game on a server in a thread. Yields each person's link."""

    @asynccontextmanager
    async def game(listener):
        async with (
            single_game(loaded) as (visitors, _),
            serving(visitors[0].site, listener) as address,
        ):
            yield [f"{address}#{visitor.key}" for visitor in visitors]

    with _in_thread(game) as links:
        yield links


@contextmanager
def served_study(file):
    """The study in the folder `run`, on a server in a thread. Yields its link."""

    @asynccontextmanager
    async def study(listener):
        async with hosting(file) as site, serving(site, listener) as address:
            yield address

    with _in_thread(study) as link:
        yield link


@contextmanager
def _in_thread(server):
    started = Future()

    async def serve(listener):
        try:
            async with server(listener) as links:
                started.set_result((links, asyncio.get_running_loop(), stop := asyncio.Event()))
                await stop.wait()
        except Exception as error:
            if started.done():
                raise
            started.set_exception(error)

    with listening(None, 0) as listener, ThreadPoolExecutor(1) as thread:
        job = thread.submit(asyncio.run, serve(listener))
        links, loop, stop = started.result()
        try:
            yield links
        finally:
            loop.call_soon_threadsafe(stop.set)
            job.result()


def next_link(stream):
    """The next address that a command prints."""
    said = ""
    for line in stream:
        said += line
        if link := re.search(r"http://\S+", line):
            return link[0]
    raise AssertionError(f"No link was printed: {said}")
