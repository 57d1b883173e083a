"""A worker: the Ray actor that plays games and holds the local models.

Every model call goes by way of the driver, which has the run's one cache, budget and limit on
concurrency. Ray offers no way to call a driver, so the driver keeps asking the worker for
its new calls and notices.
"""

import asyncio
from dataclasses import dataclass
from itertools import count

from minddial.agents.models.pool import ModelPool
from minddial.agents.models.protocol import Listener, Model, ModelSpec, Reply, Request
from minddial.environments import MindDialError

from ...game.loaded_cell import LoadedCell
from ...game.referee import referee_game
from ...records.events import Event, Setup, Waiting
from ...records.game import Game
from ..assignment import Assignment
from ..batch import MAX_CONCURRENCY


@dataclass(frozen=True, slots=True)
class ModelCall:
    """A model call that a game is waiting for."""

    number: int
    spec: ModelSpec
    request: Request


@dataclass(frozen=True, slots=True)
class _Open:
    ask: ModelCall
    listener: Listener
    reply: "asyncio.Future[Reply]"


class Worker:
    """Its methods return our errors, since Ray would wrap a raised one in a traceback."""

    def __init__(self) -> None:
        self._cells: dict[str, LoadedCell] = {}
        self._local_models = ModelPool(MAX_CONCURRENCY)
        self.outbox: asyncio.Queue[ModelCall | Waiting] = asyncio.Queue()
        self.open: dict[int, _Open] = {}
        self.numbers = count()

    async def prepare(self, assignment: Assignment) -> MindDialError | None:
        try:
            self._cells = assignment.cells()
        except MindDialError as error:
            return error
        return None

    async def play(self, setup: Setup) -> tuple[list[Game], MindDialError | None]:
        """The game's record, if it has one, and the error that must stop the run, if any."""
        kept: list[Game] = []
        try:
            ready = self._cells[setup.cell].ready_game(setup)
            await referee_game(ready, self, [self._pass_on], kept.append)
        except MindDialError as error:
            return kept, error
        return kept, None

    async def collect(self) -> list[ModelCall | Waiting]:
        """All that the driver has yet to hear, as soon as there is anything."""
        first = await self.outbox.get()
        return [first, *(self.outbox.get_nowait() for _ in range(self.outbox.qsize()))]

    async def generate(self, number: int) -> Reply | MindDialError:
        """Runs a call on this worker's own copy of a local model."""
        call = self.open[number]
        try:
            model = self._local_models.model(call.ask.spec)
            return await model.complete(call.ask.request, call.listener)
        except MindDialError as error:
            return error

    async def notify(self, number: int, notice: str) -> None:
        if call := self.open.get(number):
            call.listener.waiting(notice)

    async def answer(self, number: int, outcome: Reply | Exception) -> None:
        call = self.open.pop(number)
        if call.reply.cancelled():
            return
        if isinstance(outcome, Exception):
            call.reply.set_exception(outcome)
        else:
            call.reply.set_result(outcome)

    def model(self, spec: ModelSpec) -> Model:
        return _Relayed(self, spec)

    def _pass_on(self, event: Event) -> None:
        if isinstance(event, Waiting):
            self.outbox.put_nowait(event)


@dataclass(frozen=True)
class _Relayed:
    worker: Worker
    spec: ModelSpec

    async def complete(self, request: Request, listener: Listener) -> Reply:
        worker = self.worker
        ask = ModelCall(next(worker.numbers), self.spec, request)
        call = worker.open[ask.number] = _Open(ask, listener, asyncio.Future())
        worker.outbox.put_nowait(ask)
        return await call.reply

    async def close(self) -> None:
        """There is nothing to release."""
