"""`minddial graph`."""

from argparse import Namespace
from pathlib import Path

from minddial.environments import InputError

from ..records.graph_export import export
from ..records.writing import write_output
from .arguments import Commands, Result, add_stored_game, command, positive
from .replay import chosen_game

FORMATS = ("json", "svg", "graphml", "dot")


def add(commands: Commands) -> None:
    parser = command(commands, "graph", "draw or export the belief graph of a turn", run)
    add_stored_game(parser)
    add = parser.add_argument
    add("--turn", type=positive, metavar="N", help="the utterance (default: the last move)")
    add("--format", type=str.lower, choices=FORMATS, help="default: from --out, or else json")
    add("--out", type=Path, metavar="FILE", help="write to a file instead of standard output")


def run(args: Namespace) -> Result:
    suffix = args.out.suffix.lower().lstrip(".") if args.out else "json"
    form = args.format or {"gv": "dot", "xml": "graphml"}.get(suffix, suffix)
    if form not in FORMATS:
        raise InputError(
            f"Cannot tell a format from {args.out}. End its name in one of "
            f".{', .'.join(FORMATS)}, or add --format."
        )
    game = chosen_game(args)
    data = game.graph_data(args.turn)
    text = game.svg(args.turn) if form == "svg" else export(data, form)
    if args.out:
        write_output(args.out, text + "\n")
    elif not args.json:
        print(text)
    return data
