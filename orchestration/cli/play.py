"""`minddial play`, and the demo."""

import shlex
from argparse import SUPPRESS, Namespace
from random import SystemRandom

from minddial.environments import InputError
from minddial.environments.registry import BUILT_IN, DEMO

from .arguments import (
    Commands,
    Parser,
    Result,
    Unfinished,
    add_cell,
    add_speed,
    cell_arguments,
    command,
)
from .study import add_address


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
    from pydantic_core import to_jsonable_python

    from ..display.text import make_console, safe
    from ..single_game import play_game

    if not args.web and (args.host or args.port is not None):
        raise InputError("--host and --port are for the browser. Add --web.")
    if args.seed is None and not args.out:
        # A fresh game each time, unless it joins a run, whose seed must stay the same.
        args.seed = SystemRandom().randrange(1_000_000)
    game, folder = play_game(
        cell_arguments(args),
        args.out,
        "waits" if args.json else "game",
        (args.host, args.port) if args.web else None,
        args.speed,
        args.concurrency,
        return_if_interrupted=True,
    )
    replay = shlex.join(["minddial", "replay", str(folder), "--game", game.id])
    if not args.json:
        make_console().print(safe(f"Saved. To see it again: {replay}", "dim"), soft_wrap=True)
    outcome = to_jsonable_python(game.outcome)
    result = {"id": game.id, "seed": game.setup.seed, "run": str(folder), **outcome}
    if game.outcome.status == "error":
        raise Unfinished(game.outcome.detail, result)
    return result
