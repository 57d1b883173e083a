"""`minddial replay`."""

from argparse import Namespace

from .arguments import Commands, Result, add_speed, add_stored_game, command


def add(commands: Commands) -> None:
    parser = command(commands, "replay", "show a stored game again", run)
    add_stored_game(parser)
    add_speed(parser)


def run(args: Namespace) -> Result:
    import asyncio
    from contextlib import suppress

    from ..records import GAME
    from ..runs import Run
    from ..terminal.live import watching
    from ..terminal.text import make_console

    game = Run(args.folder).game(args.game)

    async def show() -> None:
        async with watching(make_console(), args.speed) as screen:
            for event in game.stream():
                screen(event)

    if not args.json:
        with suppress(KeyboardInterrupt):
            asyncio.run(show())
    record: Result = GAME.dump_python(game, mode="json")
    return record
