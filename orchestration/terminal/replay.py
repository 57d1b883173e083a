"""The screen of `minddial replay`, which steps through a stored game with the keyboard."""

from functools import lru_cache

from prompt_toolkit import ANSI, Application
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from rich.console import Console

from ..records.events import Moved, Started
from ..records.game import Game
from .live import LiveView

_FAR = 10**9  # More steps, or lines, than any game has.
_MOVES = {
    ("right", "l", "n", " ", "enter"): 1,
    ("left", "h", "p", "backspace"): -1,
    ("home", "g"): -_FAR,
    ("end", "G"): _FAR,
}
_SCROLLS = {("up", "k"): 1, ("down", "j"): -1, ("pageup",): 10, ("pagedown",): -10}


class ReplayScreen:
    """Step 0 shows the tables, and each further step one more move. The last has the outcome."""

    def __init__(self, console: Console, game: Game) -> None:
        self._console = console
        self._events = list(game.stream())
        moves = [at + 1 for at, event in enumerate(self._events) if isinstance(event, Moved)]
        self._ends = [1, *moves[:-1], len(self._events)]
        self._step = 0
        self._scroll = _FAR
        """How many lines lie below the screen."""
        self._lines = lru_cache(16)(self._render)

    def run(self) -> None:
        keys = KeyBindings()
        for table, act in ((_MOVES, self._move), (_SCROLLS, self._scroll_by)):
            for names, amount in table.items():
                for name in names:
                    keys.add(name)(lambda event, act=act, amount=amount: act(amount))
        for name in ("q", "c-c", "c-d"):
            keys.add(name)(lambda event: event.app.exit())
        keys.add("c-l")(lambda event: event.app.renderer.clear())
        page = Window(FormattedTextControl(self._page), always_hide_cursor=True)
        foot = Window(FormattedTextControl(self._foot), height=1, style="reverse")
        Application[None](Layout(HSplit([page, foot])), key_bindings=keys, full_screen=True).run()

    def _move(self, steps: int) -> None:
        self._step = min(max(self._step + steps, 0), len(self._ends) - 1)
        self._scroll = 0 if self._step else _FAR

    def _scroll_by(self, lines: int) -> None:
        self._scroll = max(self._scroll + lines, 0)

    def _page(self) -> ANSI:
        lines, room = self._lines(self._step, self._console.size), max(self._console.height - 1, 1)
        self._scroll = min(self._scroll, max(len(lines) - room, 0))
        return ANSI("\n".join(lines[: len(lines) - self._scroll][-room:]))

    def _foot(self) -> str:
        shown = self._events[: self._ends[self._step]]
        turn = max((event.turn for event in shown if isinstance(event, Moved)), default=0)
        place = f"move {self._step} of {len(self._ends) - 1} · turn {turn}"
        return f" {place}   ← → step   Home End   ↑ ↓ scroll   q quit"

    def _render(self, step: int, size: tuple[int, int]) -> list[str]:
        """`size` only keys the cache, so that a resized window is drawn afresh."""
        console, (started, *events) = self._console, self._events[: self._ends[step]]
        assert isinstance(started, Started)
        live_view = LiveView(console, started)
        with console.capture() as capture:
            console.print(live_view.opening(), live_view.after(events))
        return capture.get().rstrip("\n").split("\n")
