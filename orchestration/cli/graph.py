"""`minddial graph`."""

from argparse import Namespace
from pathlib import Path

from minddial.environments import InputError

from ..graph_export import FORMATS, export
from ..writing import write_output
from .arguments import Commands, Result, add_stored_game, command, positive


def add(commands: Commands) -> None:
    parser = command(commands, "graph", "export the belief graph of a turn", run)
    add_stored_game(parser)
    add = parser.add_argument
    add("--turn", type=positive, metavar="N", help="the utterance (default: the last move)")
    add("--format", type=str.lower, choices=FORMATS, help="default: from --out, or else json")
    add("--out", type=Path, metavar="FILE", help="write to a file instead of standard output")


def run(args: Namespace) -> Result:
    from ..runs import Run

    suffix = args.out.suffix.lower().lstrip(".") if args.out else "json"
    form = args.format or {"gv": "dot", "xml": "graphml"}.get(suffix, suffix)
    if form not in FORMATS:
        raise InputError(f"Cannot tell a format from {args.out}. Add --format {'|'.join(FORMATS)}.")
    stored = Run(args.folder)
    data = stored.game(args.game).graph_data(args.turn)
    if args.out:
        write_output(args.out, export(data, form) + "\n")
    elif not args.json:
        print(export(data, form))
    return data
