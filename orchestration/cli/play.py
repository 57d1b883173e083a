"""`minddial play`, and the demo."""

import shlex
from argparse import SUPPRESS, Namespace
from random import SystemRandom
from typing import TYPE_CHECKING

from minddial.environments import InputError
from minddial.environments.registry import BUILT_IN, DEMO

from .arguments import Commands, Parser, Result, Unfinished, add_cell, add_speed, cell_from, command
from .study import add_address

if TYPE_CHECKING:
    from rich.console import Console

    from ..game.loaded_cell import LoadedCell
    from ..records.events import Observer
    from ..records.store import Store


def add(commands: Commands) -> None:
    parser = command(commands, "play", "play one game, live", run)
    add_cell(parser)
    add_speed(parser)
    parser.add_argument("--web", action="store_true", help="take a seat in the browser")
    add_address(parser)


def add_demo(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help=SUPPRESS)
    parser.set_defaults(run=demo, parser=parser)


def demo(args: Namespace) -> Result:
    from ..display.text import make_console

    parser = Parser()
    add(parser.add_subparsers())
    result = run(parser.parse_args(["play", DEMO, *["--json"] * args.json]))
    other = next(name for name in BUILT_IN if name != DEMO)
    hints = {
        f"play {DEMO} --seat human": "take a seat yourself",
        f"play {other}": "watch another task",
        f"play {other} --seat openai:MODEL": "seat a language model",
        f"eval {DEMO} --games 100": "score many games",
        "--help": "see all commands",
    }
    lines = (f"  minddial {words:<36}{purpose}" for words, purpose in hints.items())
    if not args.json:
        make_console().print("\nTry next:", *lines, sep="\n", soft_wrap=True)
    return result


def run(args: Namespace) -> Result:
    import asyncio
    from contextlib import suppress

    from pydantic_core import to_jsonable_python

    from ..display.text import make_console, safe
    from ..game.loaded_cell import LoadedCell
    from ..records.game import Recorder
    from ..running.playing import store_for

    # A fresh game each time, unless it joins a run, whose seed must stay the same.
    cell = cell_from(args, 0 if args.out else SystemRandom().randrange(1_000_000))
    console, recorder = make_console(), Recorder()
    if args.web:
        from ..web.game import play_in_browser, with_person
        from ..web.server import listening

        loaded = with_person(cell)
        with (
            listening(args.host, args.port) as listener,
            store_for([loaded], args.out) as store,
            suppress(KeyboardInterrupt),
        ):
            asyncio.run(play_in_browser(loaded, store, listener, [recorder], args.concurrency))
    elif args.host or args.port is not None:
        raise InputError("--host and --port are for the browser. Add --web.")
    else:
        loaded = LoadedCell(cell)
        with store_for([loaded], args.out) as store, suppress(KeyboardInterrupt):
            asyncio.run(_play(args, loaded, store, console, recorder))
    if (game := recorder.game) is None:
        raise KeyboardInterrupt
    replay = shlex.join(["minddial", "replay", str(store.folder), "--game", game.id])
    if not args.json:
        console.print(safe(f"Saved. To see it again: {replay}", "dim"), soft_wrap=True)
    outcome = to_jsonable_python(game.outcome)
    result = {"id": game.id, "seed": game.setup.seed, "run": str(store.folder), **outcome}
    if game.outcome.status == "error":
        raise Unfinished(game.outcome.detail, result)
    return result


async def _play(
    args: Namespace, loaded: "LoadedCell", store: "Store", console: "Console", recorder: "Observer"
) -> None:
    from contextlib import AsyncExitStack

    from ..running.playing import next_setup, play_one
    from ..terminal.live import watching
    from ..terminal.plain import waits_on
    from ..terminal.seat import TerminalSeat

    setup, person = next_setup(loaded, store), None
    async with AsyncExitStack() as stack:
        screen: Observer
        if people := loaded.people(setup):
            screen = person = TerminalSeat(console, people)
        elif args.json:
            screen = waits_on(console)
        else:
            screen = await stack.enter_async_context(watching(console, args.speed))
        streams = console.is_terminal and not args.json
        ready = loaded.ready_game(setup, person)
        await play_one(ready, store, [recorder, screen], streams, args.concurrency)
