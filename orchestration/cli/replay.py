"""`minddial replay`."""

import sys
from argparse import Namespace

from .arguments import Commands, Result, add_speed, add_stored_game, command


def add(commands: Commands) -> None:
    parser = command(commands, "replay", "step through a stored game", run)
    add_stored_game(parser)
    add_speed(parser)
    parser.set_defaults(speed=None)
    parser.epilog = "The arrow keys step forwards and back. With --speed the game plays by itself."


def run(args: Namespace) -> Result:
    import asyncio
    from contextlib import suppress

    from ..display.text import make_console
    from ..records.game import GAME
    from ..records.run import Run
    from ..terminal.live import watching

    game, console = Run(args.folder).game(args.game), make_console()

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
