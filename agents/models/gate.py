"""When a call may go out: the pool's gate, and each server's throttle."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from time import monotonic

from .budget import Budget, Spent
from .protocol import BudgetSpent, Listener, StopRun


class Gate:
    """Holds a pool to its concurrency and its budget."""

    def __init__(self, concurrency: int, budget: Budget) -> None:
        self.concurrency = concurrency
        self.budget = budget
        self.spent = Spent()
        self.in_flight = 0
        self.closed_because: str | None = None
        self._places = asyncio.Semaphore(concurrency)
        self._idle = asyncio.Event()
        self._idle.set()

    @asynccontextmanager
    async def admit(self) -> AsyncIterator[None]:
        async with self._places:
            if self._reason_to_stop():
                # Whoever hears of the stop may cancel calls that are already paid for.
                await self._idle.wait()
                raise (StopRun if self.closed_because else BudgetSpent)(self._reason_to_stop())
            self.in_flight += 1
            self._idle.clear()
            try:
                yield
            finally:
                self.in_flight -= 1
                if not self.in_flight:
                    self._idle.set()

    def _reason_to_stop(self) -> str | None:
        return self.closed_because or self.budget.exhausted_by(self.spent)


class Throttle:
    """A limit on one server's calls in flight, which rate limits halve and answers restore."""

    def __init__(self, ceiling: int) -> None:
        self._ceiling = ceiling
        self._limit = float(ceiling)
        self._busy = 0
        self._cuts = 0
        self._paused_until = 0.0
        self._queue: deque[asyncio.Future[None]] = deque()
        self._pacing = asyncio.Lock()
        self._next_start = 0.0

    @asynccontextmanager
    async def admit(self, listener: Listener) -> AsyncIterator[int]:
        """Waits for a place. Gives the ticket that `slow_down` and `make_room` take."""
        while True:
            await self._take_place()
            ticket = self._cuts
            try:
                while (pause := self._paused_until - monotonic()) > 0:
                    if pause >= 1:
                        listener.waiting(f"Waiting {pause:.0f} s for a rate limit to pass.")
                    await asyncio.sleep(pause)
                # A place that was taken before the limit fell is no longer good.
                if ticket == self._cuts:
                    yield ticket
                    return
            finally:
                self._busy -= 1
                self._hand_out()

    def paced(
        self, per_minute: float | None, admission: AbstractAsyncContextManager[None]
    ) -> AbstractAsyncContextManager[None]:
        """Wraps `admission` so that calls pass it evenly spaced, at most `per_minute` a minute."""
        return admission if per_minute is None else self._spaced(60 / per_minute, admission)

    @asynccontextmanager
    async def _spaced(
        self, seconds: float, admission: AbstractAsyncContextManager[None]
    ) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            # The lock is held until the call is admitted, or calls could bunch up behind it.
            async with self._pacing:
                await asyncio.sleep(max(0.0, self._next_start - monotonic()))
                await stack.enter_async_context(admission)
                self._next_start = monotonic() + seconds
            yield

    def make_room(self, ticket: int) -> bool:
        """Lowers the limit after a shared context filled up, and tells if other calls shared it.

        The context will not grow, so the limit never again reaches the number that filled it.
        """
        if ticket != self._cuts:
            return True
        self._cuts += 1
        self._limit = max(1.0, self._busy / 2)
        if self._busy > 1:
            self._ceiling = min(self._ceiling, self._busy - 1)
        return self._busy > 1

    def slow_down(self, ticket: int, pause: float) -> None:
        """Halves the limit after a rate limit, once for all the calls that went out together."""
        self._paused_until = max(self._paused_until, monotonic() + pause)
        if ticket == self._cuts:
            self._cuts += 1
            self._limit = max(1.0, self._limit / 2)

    def speed_up(self) -> None:
        """Raises the limit after an answer, by a quarter with each round of calls."""
        self._limit = min(self._ceiling, self._limit + 0.25)
        self._hand_out()

    async def _take_place(self) -> None:
        place = asyncio.get_running_loop().create_future()
        self._queue.append(place)
        self._hand_out()
        try:
            await place
        except asyncio.CancelledError:
            if not place.cancelled():
                self._busy -= 1
                self._hand_out()
            raise

    def _hand_out(self) -> None:
        while self._queue and self._busy < int(self._limit):
            place = self._queue.popleft()
            if not place.cancelled():
                self._busy += 1
                place.set_result(None)
