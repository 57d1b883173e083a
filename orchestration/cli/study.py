"""`minddial study`."""

import shlex
from argparse import Namespace

from .arguments import Commands, Parser, Result, add_concurrency, command


def add(commands: Commands) -> None:
    parser = command(commands, "study", "run a human study in the browser", run)
    parser.add_argument("file", metavar="FILE.toml", help="the study's file")
    parser.add_argument("--out", metavar="DIR", help="the study's folder (default runs/FILE)")
    add_address(parser)
    add_concurrency(parser)


def add_address(parser: Parser) -> None:
    add = parser.add_argument
    add("--host", metavar="ADDRESS", help="where to listen (default 127.0.0.1, this machine only)")
    add("--port", type=int, metavar="N", help="default 7860; 0 takes any free one")


def run(args: Namespace) -> Result:
    from ..study.api import run_study

    result = run_study(
        args.file, out=args.out, host=args.host, port=args.port, concurrency=args.concurrency
    )
    if not args.json:
        report = shlex.join(["minddial", "report", result["run"]])
        print(
            f"\n{result['participants']} joined, and {result['completed']} finished. See: {report}"
        )
    return result
