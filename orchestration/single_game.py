"""Playing one game into a run, for both `minddial play` and the function `play`."""

import sys
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from typing import Literal

from .display.text import make_console, printable
from .game.arguments import CellArguments
from .game.blocking import run_blocking
from .game.defaults import Defaults
from .game.loaded_cell import LoadedCell
from .records.events import Observer
from .records.game import Game, Recorder
from .records.store import Store
from .running.playing import next_setup, play_one, store_for
from .terminal.live import watching
from .terminal.plain import waits_on
from .terminal.seat import TerminalSeat

Shown = Literal["game", "waits", "nothing"]


def play_game(
    arguments: CellArguments,
    out: str | Path | None,
    shown: Shown,
    address: tuple[str | None, int | None] | None = None,
    speed: float = 1.0,
    concurrency: int = 8,
    return_if_interrupted: bool = False,
) -> tuple[Game, Path]:
    """Returns the game's record, and the folder of the run that now holds it.

    With an `address`, which is a host and a port, people play in the browser. Otherwise they play
    in the terminal, and `shown` says what the terminal shows of a game without a person.
    """
    recorder, cell, task = Recorder(), arguments.cell(), arguments.task_object
    defaults = Defaults.of(out)
    with ExitStack() as stack:
        if address:
            from .web.game import play_in_browser, with_person
            from .web.server import listening

            loaded = with_person(cell, task, defaults, arguments.objects)
            listener = stack.enter_context(listening(*address))
            store = stack.enter_context(store_for([loaded], out))
            job = play_in_browser(loaded, store, listener, [recorder], concurrency)
        else:
            loaded = LoadedCell(cell, task, defaults, arguments.objects)
            store = stack.enter_context(store_for([loaded], out))
            job = _in_terminal(loaded, store, recorder, shown, speed, concurrency)
        for note in loaded.notes if shown != "nothing" else ():
            print(printable(note), file=sys.stderr)
        try:
            return run_blocking(job), store.folder
        except KeyboardInterrupt:
            if return_if_interrupted and recorder.game:
                return recorder.game, store.folder
            raise


async def _in_terminal(
    loaded: LoadedCell,
    store: Store,
    recorder: Observer,
    shown: Shown,
    speed: float,
    concurrency: int,
) -> Game:
    console, setup, person = make_console(), next_setup(loaded, store), None
    observers = [recorder]
    async with AsyncExitStack() as stack:
        if people := loaded.people(setup):
            observers.append(person := TerminalSeat(console, people))
        elif shown == "waits":
            observers.append(waits_on(console))
        elif shown == "game":
            observers.append(await stack.enter_async_context(watching(console, speed)))
        ready, streams = loaded.ready_game(setup, person), shown == "game" and console.is_terminal
        return await play_one(ready, store, observers, streams, concurrency)
