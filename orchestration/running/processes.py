"""Playing model-free games on this machine's other cores too.

The process of the command plays games itself, and its workers are only a help. So whatever goes
wrong with a worker, or with sending it a plug-in, the game is played here and nothing is lost.

A worker is a new Python that reads from a pipe. Unlike one from `multiprocessing`, it never
imports the user's script, so a script needs no main guard. It ends when its pipe closes.
"""

import asyncio
import math
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import count
from time import perf_counter
from typing import Any

import cloudpickle

from ..game.blocking import cancel_on_ctrl_c
from ..game.loaded_cell import LoadedCell
from ..records.events import Setup
from ..records.game import Game
from ..records.store import EncodedGame, encode
from . import process_worker
from .assignment import Assignment
from .batch import Keep, PlayGame

# A worker takes a second or two to start, so there must be more than that left for it to do.
SECONDS_FOR_A_WORKER = 3.0
_SECONDS_TO_MEASURE = 0.15
_SECONDS_IN_A_PIPE = 0.05
_MOST_GAMES_IN_A_PIPE = 8
_GAMES_WAITING_FOR_EACH_PROCESS = 16
_PROGRAM = f"import sys; sys.path = sys.argv[1:]; import {process_worker.__name__} as w; w.serve()"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass
class _Job:
    loaded: LoadedCell
    setup: Setup
    records: list[Game | EncodedGame] = field(default_factory=list)
    failure: BaseException | None = None
    done: asyncio.Event = field(default_factory=asyncio.Event)


class ProcessEngine:
    """Plays games in up to `most` processes, and keeps them in the order in which they were asked.

    If it is `eager`, it starts them all at once. Otherwise it starts as many as the pace of the
    first games shows to be worth it. Each must then repeat one of those games exactly, which it
    cannot if, say, a notebook has patched the task in this process.
    """

    def __init__(
        self,
        cells: Sequence[LoadedCell],
        play_here: PlayGame,
        games: int,
        most: int,
        eager: bool,
        notify: Callable[[str], None],
    ) -> None:
        self.games_at_once = most * _GAMES_WAITING_FOR_EACH_PROCESS
        self._cells = cells
        self._play_here = play_here
        self._left = games
        self._most = min(most, games)
        self._eager = eager
        self._notify = notify
        self._jobs: asyncio.Queue[_Job] = asyncio.Queue()
        self._last_kept: asyncio.Event | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._workers = 0

    async def __aenter__(self) -> "ProcessEngine":
        self._tasks.append(cancel_on_ctrl_c(asyncio.create_task(self._work_here())))
        if self._eager:
            self._start_workers(self._most - 1, 2, None)
        return self

    async def __aexit__(self, *error: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)

    async def __call__(self, loaded: LoadedCell, setup: Setup, keep: Keep) -> None:
        job, earlier, kept = _Job(loaded, setup), self._last_kept, asyncio.Event()
        self._last_kept = kept
        self._jobs.put_nowait(job)
        await job.done.wait()
        if earlier:
            await earlier.wait()
        for record in job.records:
            keep(record)
        if job.failure:
            raise job.failure
        self._left -= 1
        kept.set()

    async def _work_here(self) -> None:
        await self._do_here(await self._jobs.get())  # The first game is slow, as it fills caches.
        seconds = 0.0
        for games in count(1):
            job, began = await self._jobs.get(), perf_counter()
            await self._do_here(job)
            seconds += perf_counter() - began
            if seconds >= _SECONDS_TO_MEASURE and job.records and job.records[0].outcome.score:
                pace = seconds / games
                wanted = min(self._most - 1, int(pace * self._left / SECONDS_FOR_A_WORKER))
                ahead = min(1 + math.ceil(_SECONDS_IN_A_PIPE / pace), _MOST_GAMES_IN_A_PIPE)
                self._start_workers(wanted, ahead, job.records[0])

    async def _do_here(self, job: _Job) -> None:
        try:
            await self._play_here(job.loaded, job.setup, job.records.append)
        except BaseException as error:
            job.failure = error
            if isinstance(error, asyncio.CancelledError):
                raise
        finally:
            job.done.set()

    def _start_workers(self, wanted: int, ahead: int, sample: Game | EncodedGame | None) -> None:
        while self._workers < wanted:
            self._workers += 1
            self._tasks.append(asyncio.create_task(self._work_there(ahead, sample)))

    async def _work_there(self, ahead: int, sample: Game | EncodedGame | None) -> None:
        """Starts one worker, and keeps `ahead` games in its pipe so that it never waits for us."""
        try:
            assignment = cloudpickle.dumps(Assignment.of(self._cells, {}))
            with closing(_Worker()) as worker:
                problem = await worker.prepare(assignment)
                if sample and not problem:
                    again = await worker.play(sample.setup)
                    if again is None or again.line != encode(sample).line:
                        problem = "it played a game differently"
                if not problem:
                    async with asyncio.TaskGroup() as group:
                        for _ in range(ahead):
                            group.create_task(self._feed(worker))
                    problem = "it died"
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        self._notify(f"A worker process cannot help ({problem}). The games go on without it.")

    async def _feed(self, worker: "_Worker") -> None:
        while worker.is_alive:
            job = await self._jobs.get()
            if game := await worker.play(job.setup):
                job.records.append(game)
                job.done.set()
            else:
                await self._do_here(job)


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_ONE_THREAD | dict(os.environ),
            # Ctrl-C must reach only the command, which then ends its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._to, self._from = self._process.stdin, self._process.stdout
        # One thread reads the answers, so they come in the order of the questions.
        self._thread = ThreadPoolExecutor(1)
        self.is_alive = True

    async def prepare(self, assignment: bytes) -> str:
        """Returns why the worker cannot set the games up, or nothing if it can."""
        await asyncio.wrap_future(self._thread.submit(process_worker.send, assignment, self._to))
        return str(await self._answer())

    async def play(self, setup: Setup) -> EncodedGame | None:
        try:
            process_worker.send(setup, self._to)
            game: EncodedGame | None = await self._answer()
        except Exception:
            self.is_alive = False
            return None
        return game

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._thread.shutdown(cancel_futures=True)
        for pipe in (self._to, self._from):
            with suppress(OSError):
                pipe.close()

    async def _answer(self) -> Any:
        return await asyncio.wrap_future(self._thread.submit(pickle.load, self._from))
