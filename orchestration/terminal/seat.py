"""A person's seat at the terminal. Until the game is over it draws only from that seat's view."""

from dataclasses import replace

from rich.console import Console, Group, RenderableType
from rich.rule import Rule
from rich.segment import Segments
from rich.table import Table

from minddial.agents.speakers.human import help_text
from minddial.environments import Beliefs, View

from ..display.text import is_plain, safe
from ..display.transcript import dialogue_lines, outcome_lines, print_lines, transcript_table
from ..records.current_beliefs import CurrentBeliefs
from ..records.events import Ended, Event, Moved, Started, Thinking, Waiting
from . import panels
from .hints import status, with_kept_words, words_to_keep
from .keyboard import Keyboard
from .live import LiveView, side_by_side_tables
from .plain import PlainScreen, table_lines, write

_FEWEST_DIALOGUE_LINES = 6
_HOW_TO_MOVE = "Type words, a command, or words and then a command. /help says more."
_TITLE_WIDTH = 32
_OWN_COMMANDS = ("/help", "/?", "/", "/quit", "/exit")


class TerminalSeat:
    """The `Person` for every human seat of a game, and the game's observer."""

    def __init__(self, console: Console, people: frozenset[int]) -> None:
        self._console = console
        self._people = people
        self._keyboard = Keyboard(console)
        self._redraws = self._keyboard.interactive and not is_plain(console)
        self._openings: tuple[View, ...] = ()
        self._events: list[Event] = []
        self._shown: dict[int, View] = {}
        """The view that each seat's screen showed last."""
        self._told_rules: set[str] = set()
        self._asked: View | None = None
        self._typed = ""
        """The last line for the present move, with any words that were kept for it."""

    async def ask(self, view: View, beliefs: Beliefs, notice: str) -> str | None:
        last, self._asked, kept = self._asked, view, ""
        if last and (last.seat, last.history) == (view.seat, view.history):
            kept = words_to_keep(view, self._typed)
        else:
            if self._redraws and len(self._people) > 1 and (not last or last.seat != view.seat):
                self._console.clear()
                handover = f"{view.name}'s move. Press Enter when the others look away. "
                if await self._keyboard.line(handover) is None:
                    return None
            self._show(view, beliefs)
        if notice:
            self._console.print(safe(notice, "yellow"), soft_wrap=not self._redraws)
        if kept:
            hint = "They go with your next command. An empty line drops them."
            self._console.print(safe(f"Your words are kept: “{kept}”. {hint}", "dim"))
        line = await self._keyboard.line(f"{view.name}> ")
        if line is None or line.strip().lower() in _OWN_COMMANDS:
            self._typed = self._typed if kept else ""
            return line
        self._typed = with_kept_words(kept, line)
        return self._typed

    def __call__(self, event: Event) -> None:
        self._events.append(event)
        if isinstance(event, Started):
            self._openings = event.views
            if len(self._people) == 1:
                self._introduce(event.views[min(self._people)])
        elif isinstance(event, Thinking | Moved) and self._redraws and len(self._people) == 1:
            self._wait(event)
        elif isinstance(event, Waiting) and not self._openings[0].changing:
            self._console.print(safe(f"… {event.notice}", "yellow"))
        elif isinstance(event, Ended):
            self._close(event)

    def _view(self, seat: int) -> View:
        return self._openings[seat].after([e.played for e in self._events if isinstance(e, Moved)])

    def _introduce(self, view: View) -> None:
        """Prints the rules, which /help repeats. People who share a screen may share them too."""
        write(
            self._console, f"You are {view.name}. The limit is {view.max_turns} turns.", wrap=True
        )
        if self._redraws:  # Each screen lists the commands.
            write(self._console, view.rules, _HOW_TO_MOVE, wrap=True)
        elif view.rules not in self._told_rules:
            write(self._console, help_text(view), "", wrap=True)
        self._told_rules.add(view.rules)

    def _wait(self, event: Thinking | Moved) -> None:
        """Shows what has been said while the others take their time."""
        (seat,) = self._people
        view, shown = self._view(seat), self._shown.get(seat)
        if view.changing:
            # Only what the seat perceives may lead to a redrawing, and nobody is named.
            is_own = isinstance(event, Moved) and event.played.seat == seat
            whom = "the others" if shown and (is_own or view.history != shown.history) else ""
        else:
            is_other = isinstance(event, Thinking) and event.seat != seat
            whom = view.names[event.seat] if isinstance(event, Thinking) and is_other else ""
        if whom:
            if shown:
                self._draw(view, Beliefs(), "")
            self._console.print(safe(f"Waiting for {whom}…", "dim"))

    def _show(self, view: View, beliefs: Beliefs) -> None:
        """The table comes first, so that the last words heard stand next to the prompt."""
        console, before = self._console, self._shown.get(view.seat)
        if before is None and len(self._people) > 1:
            self._introduce(view)
        if self._redraws:
            self._draw(view, beliefs, status(view))
            return
        shared = self._keyboard.interactive or len(self._people) > 1
        if shared or before is None or before.table != view.table:
            write(console, f"{view.name}, your table:", *table_lines(view))
        if view.must_act or not view.may_speak or view.changing:
            write(console, status(view))
        print_lines(console, dialogue_lines(view, len(before.history) if before else 0), view.names)
        self._shown[view.seat] = view

    def _draw(self, view: View, beliefs: Beliefs, hint: str) -> None:
        console = self._console
        parts: list[RenderableType] = [panels.private_table(view)]
        if beliefs.first or beliefs.second:
            own = CurrentBeliefs([view] * len(view.names))
            own.believe(view.seat, beliefs)
            own.changes.clear()
            own.history += view.history
            parts += [Rule(style="dim"), panels.beliefs(own, view.seat)]
        table = panels.seat_panel(view, "your private table", *parts, active=True)
        heading = f"You are {view.name} · {view.turns} of {view.max_turns} turns used"
        top: list[RenderableType] = [Rule(safe(heading, "bold"), style="dim")]
        talk: RenderableType = transcript_table(dialogue_lines(view), view.names)
        width = max(console.measure(table).maximum, _TITLE_WIDTH)
        # In a changing world who saw what still matters at the end, so the dialogue is never cut.
        if view.changing and 2 * width <= console.width:
            beside = Table.grid(expand=True)
            beside.add_column(width=width, vertical="bottom")
            beside.add_column(ratio=1, vertical="bottom")
            beside.add_row(table, talk)
            top, talk = [*top, safe(hint, "dim")], beside
        else:
            top += [table, safe(hint, "dim"), ""]
        lines = console.render_lines(talk, pad=False, new_lines=True)
        if view.seat in self._shown:  # The first screen follows the rules, and leaves them there.
            console.clear()
        if not view.changing:
            news = transcript_table(dialogue_lines(view, panels.since_own_move(view)), view.names)
            room = console.height - len(console.render_lines(Group(*top))) - 2
            lines = lines[-max(room, len(console.render_lines(news)), _FEWEST_DIALOGUE_LINES) :]
        console.print(Group(*top), Segments(part for line in lines for part in line), end="")
        self._shown[view.seat] = view

    def _close(self, ended: Ended) -> None:
        console, started = self._console, self._events[0]
        assert isinstance(started, Started)
        names = started.views[0].names
        if ended.outcome.status != "finished":
            # It may be played again, so the secrets stay secret, and so do turns that were missed.
            outcome = replace(ended.outcome, turns=min(self._view(s).turns for s in self._people))
            write(console, "", *(sentence for _, sentence in outcome_lines(outcome, names)))
        elif self._redraws:
            console.clear()
            console.print(side_by_side_tables(console, started.views, started.setup.seats))
            console.print(LiveView(console, started, pin_tables=False).after(self._events))
        else:
            write(console, "", "The game is over. Here it is again, with nothing hidden.", "")
            screen = PlainScreen(console)
            for event in self._events:
                screen(event)
