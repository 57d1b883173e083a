"""A person's seat in the browser. What it shows comes from that seat's view alone."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from minddial.environments import Action, Beliefs, Move, Task, View

from ..records.events import Ended, Event, Moved, Outcome, Started, Thinking
from . import screens
from .pages import Click, Screen

# The referee lets a person try for ever, and records every try.
MAX_SLIPS = 100


class BrowserSeat:
    """The `Person` in one seat, and an observer of that seat's game."""

    def __init__(
        self, task: Task[Any], seat: int, max_message: int, idle_seconds: float | None = None
    ) -> None:
        self._task = task
        self._seat = seat
        self._max_message = max_message
        self._idle_seconds = idle_seconds
        self._floor: int | None = None
        self._beliefs = Beliefs()
        self._notice = ""
        self._slips = 0
        self._answer: asyncio.Future[Move | None] | None = None
        self._settled = asyncio.Event()
        self._deadline: asyncio.Timeout | None = None
        self.view: View
        self.left = False
        self.expired = False
        self.outcome: Outcome | None = None

    async def ask(self, view: View, beliefs: Beliefs, notice: str) -> Move | None:
        self._slips += bool(notice)
        self.left = self.left or self._slips > MAX_SLIPS
        if self.left:
            return None
        self._beliefs, self._notice = beliefs, notice
        self._answer = asyncio.get_running_loop().create_future()
        self._settled.set()
        try:
            async with asyncio.timeout(self._idle_seconds) as self._deadline:
                return await self._answer
        except TimeoutError:
            self.expired = True
            return None

    def __call__(self, event: Event) -> None:
        if isinstance(event, Started):
            self.view = event.views[self._seat]
        elif isinstance(event, Moved):
            history = (*self.view.history, event.played.seen_by(self._seat))
            self.view, self._notice = replace(self.view, history=history), ""
        elif isinstance(event, Thinking):
            self._floor = event.seat
            if event.seat != self._seat:
                self._settled.set()
        elif isinstance(event, Ended):
            self.outcome = event.outcome
            self._settled.set()

    async def settled(self) -> None:
        """Waits until the referee has begun, and has dealt with this seat's last answer."""
        await self._settled.wait()

    async def take(self, click: Click) -> None:
        """Hands a move to the referee. One that was made on a stale page is dropped."""
        if not self.asked or click.at != len(self.view.history):
            return
        if len(click.text) > self._max_message:
            self._notice = f"A message may have at most {self._max_message} characters."
            return
        if any(len(value) > max(self._max_message, 500) for value in click.values.values()):
            self._notice = "That entry is too long."
            return
        action = None if click.action is None else Action(click.action, click.values)
        await self._reply(Move(click.text, action))

    async def leave(self) -> None:
        """Tells the referee that the person has gone, now or when it next asks this seat."""
        self.left = True
        if self.asked:
            await self._reply(None)

    def keep_alive(self) -> None:
        """Starts the time limit afresh, because the person has shown that they are there."""
        if self.asked and self._deadline and self._idle_seconds and not self._deadline.expired():
            self._deadline.reschedule(asyncio.get_running_loop().time() + self._idle_seconds)

    @property
    def asked(self) -> bool:
        return self._answer is not None and not self._answer.done()

    async def _reply(self, move: Move | None) -> None:
        assert self._answer is not None
        self._settled.clear()
        self._answer.set_result(move)
        await self.settled()

    def screen(self) -> Screen:
        task, view = self._task, self.view
        worth, demand = task.unit_points(view.table), task.demands(view)
        asked = self.asked
        deadline = self._deadline.when() if asked and self._deadline else None
        legal = [form for form in view.actions if not task.forbids(view, form.name)]
        return Screen(
            name=view.name,
            others=screens.others(view),
            rules=view.rules,
            table=view.table,
            lines=list(screens.dialogue(view, worth)),
            beliefs=screens.own_beliefs(view, self._beliefs),
            turns=f"{view.turns} of {view.max_turns} messages used",
            at=len(view.history),
            status=self._prompt(demand) if asked else self._wait(),
            notice=self._notice,
            asked=asked,
            may_talk=view.may_speak and not demand,
            may_speak=view.may_speak,
            controls=[] if self.outcome else [screens.control(view, form, worth) for form in legal],
            max_message=self._max_message,
            expires_in=deadline and deadline - asyncio.get_running_loop().time(),
        )

    def _prompt(self, demand: str | None) -> str:
        if not self.view.may_speak:
            return "The messages have run out. You have one last move, without words."
        if demand:
            return demand
        if self.view.must_speak:
            return "Your turn. Your last move had no message, so this one needs one."
        return "Your turn." if self.view.history else "Your turn. Write the first message."

    def _wait(self) -> str:
        if self.outcome:
            return "The game is over."
        if self._floor is None or self._floor == self._seat:
            return "One moment…"
        return f"Waiting for {self.view.names[self._floor]}…"


@dataclass(frozen=True)
class BrowserSeats:
    """The one `Person` that a game is given, for several who each have a browser."""

    seats: Mapping[int, BrowserSeat]

    async def ask(self, view: View, beliefs: Beliefs, notice: str) -> Move | None:
        return await self.seats[view.seat].ask(view, beliefs, notice)
