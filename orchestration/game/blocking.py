"""Running a job to its end from plain code or a notebook, and stopping it on Ctrl-C."""

import asyncio
import signal
import sys
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from types import FrameType
from typing import Any, TypeVar

from minddial.environments import MindDialError

T = TypeVar("T")
_SECONDS_BEFORE_A_HINT = 0.5


class _CtrlC:
    """What the first press must reach at once.

    asyncio cancels only the main task, and the news takes several rounds of the event loop to
    reach the others. In each round, every game could call a plug-in that blocks.
    """

    def __init__(self) -> None:
        self.pressed = False
        self.tasks: set[asyncio.Task[Any]] = set()

    def cancel_tasks(self) -> None:
        for task in list(self.tasks):
            task.cancel()


_CTRL_C: ContextVar[_CtrlC | None] = ContextVar("ctrl_c", default=None)


def ctrl_c_was_pressed() -> bool:
    ctrl_c = _CTRL_C.get()
    return ctrl_c is not None and ctrl_c.pressed


def cancel_on_ctrl_c(task: "asyncio.Task[T]") -> "asyncio.Task[T]":
    """Has the first Ctrl-C cancel a task that runs other people's code, before it takes a step."""
    if ctrl_c := _CTRL_C.get():
        ctrl_c.tasks.add(task)
        task.add_done_callback(ctrl_c.tasks.discard)
        if ctrl_c.pressed:
            task.cancel()
    return task


def run_blocking(job: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, but it also works inside a notebook's running event loop.

    The first Ctrl-C cancels the job. The second breaks off a plug-in that blocks.
    """
    try:
        asyncio.get_running_loop()
        run = _in_thread
    except RuntimeError:
        run = _here
    try:
        return run(job)
    except asyncio.CancelledError:
        raise MindDialError(
            "The job was cancelled from inside. A plug-in must cancel only tasks that it started."
        ) from None


def _here(job: Coroutine[Any, Any, T]) -> T:
    ctrl_c = _CtrlC()
    words = "Stopping. If this takes long, press Ctrl-C again."
    hint = threading.Timer(_SECONDS_BEFORE_A_HINT, print, [words], {"file": sys.stderr})
    before = signal.getsignal(signal.SIGINT)

    async def main() -> T:
        _CTRL_C.set(ctrl_c)
        asyncios = signal.getsignal(signal.SIGINT)
        if asyncios is before or not callable(asyncios):
            return await job  # Ctrl-C is ignored, or is somebody else's to handle.

        def on_press(number: int, frame: FrameType | None) -> None:
            if not ctrl_c.pressed:
                ctrl_c.pressed = True
                ctrl_c.cancel_tasks()
                hint.start()
            asyncios(number, frame)

        signal.signal(signal.SIGINT, on_press)
        try:
            return await job
        finally:
            signal.signal(signal.SIGINT, asyncios)

    try:
        return asyncio.run(main())
    finally:
        hint.cancel()


def _in_thread(job: Coroutine[Any, Any, T]) -> T:
    ctrl_c, loop = _CtrlC(), asyncio.new_event_loop()

    async def main() -> T:
        _CTRL_C.set(ctrl_c)
        return await job

    task = loop.create_task(main())

    def run() -> T:
        with asyncio.Runner(loop_factory=lambda: loop):
            return loop.run_until_complete(task)

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(run).result()
        except KeyboardInterrupt:
            ctrl_c.pressed = True
            with suppress(RuntimeError):  # It has just finished.
                loop.call_soon_threadsafe(ctrl_c.cancel_tasks)
                loop.call_soon_threadsafe(task.cancel)
            raise
