"""The driver's end of one worker, from its start to its death."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import ray
from ray.exceptions import OutOfMemoryError, RayActorError, RayError

from minddial.agents.models.pool import ModelPool
from minddial.agents.models.protocol import Listener, Reply, Request
from minddial.environments import InputError, MindDialError

from ...records.events import Observer, Setup, Waiting
from ...records.game import Game
from ...records.secrets import without_keys
from ..assignment import Assignment
from .worker import ModelCall, Worker

# Games wait inside the actor for answers that come through it, so it must never run out of room.
_MOST_OPEN_METHODS = 1_000_000


class WorkerDied(MindDialError):
    """Its games can be played again."""


class Link:
    def __init__(
        self,
        assignment: Assignment,
        share: Mapping[str, float],
        pool: ModelPool,
        observer: Observer,
    ) -> None:
        self._pool = pool
        self._observer = observer
        options = {"max_concurrency": _MOST_OPEN_METHODS, "scheduling_strategy": "SPREAD"}
        self._actor = ray.remote(Worker).options(**options, **share).remote()
        self._calls: set[asyncio.Task[None]] = set()
        self.ready = asyncio.create_task(self._prepare(assignment))
        self._listening = asyncio.create_task(self._listen())

    @property
    def is_dead(self) -> bool:
        return self._listening.done()

    async def play(self, setup: Setup) -> tuple[list[Game], MindDialError | None]:
        try:
            await asyncio.shield(self.ready)
            games, fatal = await _result(self._actor.play.remote(setup))
        except WorkerDied:
            # Calls in flight are paid for. Once they are cached, the next try gets them free.
            await asyncio.wait([self._listening])
            if self._calls:
                await asyncio.wait(self._calls)
            raise
        return games, fatal

    async def close(self) -> None:
        tasks = [self.ready, self._listening, *self._calls]
        for task in tasks:
            task.cancel()
        ray.kill(self._actor)
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _prepare(self, assignment: Assignment) -> None:
        if problem := await _result(self._actor.prepare.remote(assignment)):
            raise InputError(
                f"A worker cannot set up the games. {problem} Every machine needs the same "
                "MindDial, plug-ins and files, at the same paths."
            )

    async def _listen(self) -> None:
        try:
            while True:
                for item in await _result(self._actor.collect.remote()):
                    if isinstance(item, Waiting):
                        self._observer(item)
                    else:
                        call = asyncio.create_task(self._serve(item))
                        self._calls.add(call)
                        call.add_done_callback(self._calls.discard)
        finally:
            # With nobody listening, its games would wait for ever.
            ray.kill(self._actor)

    async def _serve(self, ask: ModelCall) -> None:
        there = _OnWorker(self._actor, ask.number)
        outcome: Reply | Exception
        try:
            is_local = ask.spec.backend == "hf"
            model = self._pool.hosted(ask.spec, there) if is_local else self._pool.model(ask.spec)
            outcome = await model.complete(ask.request, there)
        except WorkerDied:
            # A worker that was only out of reach must not record this as its game's error.
            ray.kill(self._actor)
            return
        except Exception as error:
            outcome = error
        self._actor.answer.remote(ask.number, outcome)


@dataclass(frozen=True)
class _OnWorker:
    """One call's local model and its listener, both of which are on the worker."""

    actor: Any
    number: int
    streams = False

    async def complete(self, request: Request, listener: Listener) -> Reply:
        outcome: Reply | MindDialError = await _result(self.actor.generate.remote(self.number))
        if isinstance(outcome, MindDialError):
            raise outcome
        return outcome

    async def close(self) -> None:
        """The model lives as long as its worker."""

    def partial(self, text: str) -> None:
        """Nobody watches a game on a cluster word by word."""

    def waiting(self, notice: str) -> None:
        self.actor.notify.remote(self.number, notice)


async def _result(reference: Any) -> Any:
    try:
        return await reference
    except RayError as error:
        lines = [line.strip() for line in str(error).splitlines() if line.strip()]
        cause = without_keys(lines[-1] if lines else type(error).__name__)[:300].rstrip(".")
        if isinstance(error, OutOfMemoryError):
            raise WorkerDied("Ray ended a worker because its machine ran out of memory.") from None
        if isinstance(error, RayActorError):
            raise WorkerDied(f"A Ray worker died ({cause}).") from None
        raise MindDialError(f"A Ray worker failed ({cause}). Try the local engine.") from None
