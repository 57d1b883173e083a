"""A person's seat in the browser. What it shows comes from that seat's view alone."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from minddial.environments import Action, Beliefs, Move, Played, Task, View, World

from ..display.grid import as_grid
from ..records.events import Ended, Event, Moved, Outcome, Started
from . import forms, screens
from .pages import Click, Screen

# The referee lets a person try for ever, and records every try.
MAX_SLIPS = 100


class BrowserSeat:
    """The `Person` in one seat, and an observer of that seat's game.

    In a world that changes, a seat must not learn that it missed a move. So its screen never says
    whose turn it is, and no request is answered sooner or later because of another seat's move.
    """

    def __init__(
        self, task: Task[Any], seat: int, max_message: int, idle_seconds: float | None = None
    ) -> None:
        self._task = task
        self._seat = seat
        self._max_message = max_message
        self._idle_seconds = idle_seconds
        self._opening: View
        self._opener = 0
        self._history: list[Played] = []
        """The referee's history. Only the part in `view` may ever be shown or counted."""
        self._unseen_turn = False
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
        self._unseen_turn = True
        self._settled.set()
        try:
            async with asyncio.timeout(self._idle_seconds) as self._deadline:
                return await self._answer
        except TimeoutError:
            self.expired = True
            return None

    def __call__(self, event: Event) -> None:
        if isinstance(event, Started):
            self.view = self._opening = event.views[self._seat]
            self._opener = event.setup.opener
            if self.view.changing or self._opener != self._seat:
                self._settled.set()
        elif isinstance(event, Moved):
            self._history.append(played := event.played)
            self.view = self._opening.after(self._history)
            if played.seat == self._seat:
                self._notice = ""
                if not self._moves_again(played):
                    self._settled.set()
        elif isinstance(event, Ended):
            self.outcome = event.outcome
            self._settled.set()

    async def settled(self) -> None:
        """Waits until the referee has begun, and has dealt with this seat's last answer."""
        await self._settled.wait()

    async def take(self, click: Click) -> None:
        """Hands a move to the referee. One that was made on a stale page is dropped."""
        if not self.asked or click.at != self._position():
            return
        if len(click.text) > self._max_message:
            self._notice = f"A message may have at most {self._max_message} characters."
            return
        if any(len(value) > max(self._max_message, 500) for value in click.values.values()):
            self._notice = "That entry is too long."
            return
        action = None if click.action is None else Action(click.action, click.values)
        await self._reply(Move(click.text, action, tuple(click.to)))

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
        task, view, asked = self._task, self.view, self.asked
        if isinstance(task, World):
            view = replace(view, silenced=task.silences(view) or "")
        if self._unseen_turn:
            # Counted from the referee's question, the time left would tell how long others took.
            self._unseen_turn = False
            self.keep_alive()
        deadline = self._deadline.when() if asked and self._deadline else None
        demand = task.demands(view)
        picked_in_table = any(form.rows == view.table.rows for form in view.actions if form.rows)
        grid = None if picked_in_table else as_grid(view.table, view.slots)
        legal = [form for form in view.actions if not task.forbids(view, form.name)]
        return Screen(
            name=view.name,
            others=screens.others(view),
            rules=view.rules,
            table=grid or view.table,
            lines=list(screens.dialogue(view, task.unit_points(view.table))),
            beliefs=screens.own_beliefs(view, self._beliefs),
            turns=f"{view.turns} of {view.max_turns} messages used",
            at=self._position(),
            status=screens.prompt(view, demand) if asked else self._waiting_for(),
            notice=self._notice,
            asked=asked,
            may_talk=view.may_speak and not demand,
            may_speak=view.may_speak,
            pass_label="" if self.outcome else screens.pass_label(view, demand),
            listeners={seat: view.names[seat] for seat in view.others if view.whispers},
            max_words=view.max_words,
            controls=[] if self.outcome else [forms.control(task, view, form) for form in legal],
            max_message=self._max_message,
            expires_in=deadline and round(deadline - asyncio.get_running_loop().time(), 1),
        )

    def _position(self) -> int:
        """The seat's history, with its own choice in a round that others have yet to finish."""
        unresolved = takewhile(lambda played: played.pending, reversed(self._history))
        return len(self.view.history) + any(played.seat == self._seat for played in unresolved)

    def _moves_again(self, played: Played) -> bool:
        """Whether the seat kept the floor by its own action, which it can tell from the rules."""
        keeping = {form.name for form in self.view.actions if form.keeps_floor}
        in_round = played.pending or any(earlier.pending for earlier in self._history[-2:-1])
        return bool(played.action and played.action.name in keeping and not in_round)

    def _waiting_for(self) -> str:
        view = self.view
        if self.outcome:
            return "The game is over."
        if view.changing:
            return "Waiting for your turn…"
        floor = (self._opener + len(view.history)) % len(view.names)
        return "One moment…" if floor == self._seat else f"Waiting for {view.names[floor]}…"


@dataclass(frozen=True)
class BrowserSeats:
    """The one `Person` that a game is given, for several who each have a browser."""

    seats: Mapping[int, BrowserSeat]

    async def ask(self, view: View, beliefs: Beliefs, notice: str) -> Move | None:
        return await self.seats[view.seat].ask(view, beliefs, notice)
