"""A person's seat at the terminal. Until the game is over it draws only from that seat's view."""

from dataclasses import replace

from rich.console import Console, Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from minddial.agents.parsing.commands import usage
from minddial.agents.speakers.human import help_text
from minddial.environments import Beliefs, View

from ..display.text import is_plain, safe
from ..display.transcript import (
    dialogue_lines,
    move_lines,
    outcome_lines,
    print_lines,
    transcript_table,
)
from ..records.current_beliefs import CurrentBeliefs
from ..records.events import Ended, Event, Moved, Started, Thinking, Waiting
from . import panels
from .keyboard import Keyboard
from .live import LiveView, side_by_side_tables
from .plain import PlainScreen, table_lines, write

_FEWEST_DIALOGUE_LINES = 4


class TerminalSeat:
    """The `Person` for every human seat of a game, and the game's observer."""

    def __init__(self, console: Console, people: frozenset[int]) -> None:
        self._console = console
        self._people = people
        self._keyboard = Keyboard(console)
        self._redraws = self._keyboard.interactive and not is_plain(console)
        self._events: list[Event] = []
        self._views: dict[int, View] = {}
        self._last_asked: int | None = None

    async def ask(self, view: View, beliefs: Beliefs, notice: str) -> str | None:
        newcomer, self._last_asked = self._last_asked != view.seat, view.seat
        if self._redraws:
            if newcomer and len(self._people) > 1:
                self._console.clear()
                handover = f"{view.name}'s move. Press Enter when the others look away. "
                if await self._keyboard.line(handover) is None:
                    return None
            self._draw(view, beliefs, notice, _status(view))
        else:
            if newcomer or self._keyboard.interactive:
                write(self._console, f"{view.name}, your table:", *table_lines(view))
            if notice or view.must_act or not view.may_speak:
                write(self._console, notice or _status(view))
        return await self._keyboard.line(f"{view.name}> ")

    def __call__(self, event: Event) -> None:
        self._events.append(event)
        console = self._console
        if isinstance(event, Started):
            self._views = {seat: event.views[seat] for seat in sorted(self._people)}
            if not self._redraws:
                view = next(iter(self._views.values()))
                you = " and ".join(own.name for own in self._views.values())
                write(console, f"You are {you}. The limit is {view.max_turns} turns.")
                write(console, help_text(view), "")
        elif isinstance(event, Moved):
            for seat, view in self._views.items():
                history = (*view.history, event.played.seen_by(seat))
                self._views[seat] = replace(view, history=history)
            if not self._redraws:
                # People who share a screen are shown only what is public.
                alone = next(iter(self._people)) if len(self._people) == 1 else -1
                view = next(iter(self._views.values()))
                print_lines(
                    console, move_lines(view, event.played.seen_by(alone), event.turn), view.names
                )
        elif isinstance(event, Thinking) and self._redraws and len(self._people) == 1:
            (view,) = self._views.values()
            if event.seat != view.seat:
                self._draw(view, Beliefs(), "", f"Waiting for {view.names[event.seat]}…")
        elif isinstance(event, Waiting):
            console.print(safe(f"… {event.notice}", "yellow"))
        elif isinstance(event, Ended):
            self._close(event)

    def _draw(self, view: View, beliefs: Beliefs, notice: str, status: str) -> None:
        console = self._console
        parts: list[RenderableType] = [panels.private_table(view)]
        if beliefs.first or beliefs.second:
            own = CurrentBeliefs([view] * len(view.names))
            own.believe(view.seat, beliefs)
            own.changes.clear()
            parts += [Rule(style="dim"), panels.beliefs(own, view.seat)]
        heading = f"You are {view.name} · {view.turns} of {view.max_turns} turns used"
        foot = Group(
            panels.seat_panel(view, "your private table", *parts, active=True),
            *([safe(notice, "yellow")] if notice else []),
            safe(status, "dim"),
        )
        talk = Group(
            safe(view.rules, "dim"), "", transcript_table(list(dialogue_lines(view)), view.names)
        )
        lines = console.render_lines(talk, pad=False, new_lines=True)
        room = console.height - len(console.render_lines(foot, pad=False)) - 3
        if any(played.seat == view.seat for played in view.history):
            lines = lines[-max(room, _FEWEST_DIALOGUE_LINES) :]
        console.clear()
        console.print(Rule(safe(heading, "bold"), style="dim"))
        console.print(
            Text.assemble(*((s.text, s.style or "") for line in lines for s in line)), end=""
        )
        console.print(foot)

    def _close(self, ended: Ended) -> None:
        console, started = self._console, self._events[0]
        assert isinstance(started, Started)
        names = started.views[0].names
        if ended.outcome.status != "finished":
            # It may be played again, so the secrets stay secret.
            write(console, "", *(sentence for _, sentence in outcome_lines(ended.outcome, names)))
        elif self._redraws:
            console.clear()
            console.print(side_by_side_tables(console, started))
            console.print(LiveView(console, started, pin_tables=False).after(self._events))
        else:
            write(console, "", "The game is over. Here it is again, with nothing hidden.", "")
            screen = PlainScreen(console)
            for event in self._events:
                screen(event)


def _status(view: View) -> str:
    commands = [usage(view.form(name)) for name in view.legal]
    if not view.may_speak:
        return f"The turns have run out. One last move: {'  '.join([*commands, '/pass'])}"
    lead = "You must answer:" if view.must_act else "Type to talk, or:"
    return f"{lead} {'  '.join([*commands, '/help', '/quit'])}"
