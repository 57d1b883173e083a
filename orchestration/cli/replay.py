"""`minddial replay`."""

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from .arguments import Commands, Result, add_speed, add_stored_game, command

if TYPE_CHECKING:
    from ..records.game import Game


def add(commands: Commands) -> None:
    parser = command(commands, "replay", "step through a stored game", run)
    add_stored_game(parser)
    add_speed(parser)
    parser.set_defaults(speed=None)
    parser.epilog = "The arrow keys step forwards and back. With --speed the game plays by itself."


def chosen_game(args: Namespace) -> "Game":
    """The game that `--game` names. If several fit, it says on standard error which it took."""
    from ..display.text import printable
    from ..records.run import Run

    stored = Run(args.folder)
    game = stored.game(args.game)
    fitting = (one.id for one in stored.results() if args.game in (None, str(one.setup.index)))
    others = (id for id in fitting if id != game.id)
    cells = stored.manifest.cells.values()
    ambiguous = (
        args.game is None or len(cells) > 1 or any(c.cell.repeats > 1 or c.original for c in cells)
    )
    if ambiguous and args.game != game.id and (other := next(others, None)):
        note = f"Took the game {game.id}. Others fit too: choose one by its id, like --game {other}"
        print(printable(note), file=sys.stderr)
    return game


def run(args: Namespace) -> Result:
    import asyncio
    from contextlib import suppress

    from ..display.text import make_console
    from ..records.game import GAME
    from ..terminal.live import watching

    game, console = chosen_game(args), make_console()

    async def show() -> None:
        async with watching(console, 1.0 if args.speed is None else args.speed) as screen:
            for event in game.stream():
                screen(event)

    if args.json:
        record: Result = GAME.dump_python(game, mode="json")
        return record
    has_keys = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    with suppress(KeyboardInterrupt, EOFError):
        if has_keys and args.speed is None and not console.is_dumb_terminal:
            from ..terminal.replay import ReplayScreen

            ReplayScreen(console, game).run()
        else:
            asyncio.run(show())
    return {}
