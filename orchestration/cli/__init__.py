"""The command line.

Each command is a module with `add(commands)`, which declares it, and a `run(args)` that returns
the object for `--json`. A command imports what it needs inside `run`, so that `--help` is instant.
"""

import json
import os
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, redirect_stdout
from importlib import import_module
from importlib.metadata import version

from minddial.environments import InputError, MindDialError

from .arguments import Parser, Unfinished

COMMANDS = (
    "play",
    "evaluate",
    "report",
    "score",
    "beliefs",
    "replay",
    "graph",
    "view",
    "fork",
    "study",
    "task",
    "finetune",
    "data",
)


def main(argv: Sequence[str] | None = None) -> int:
    """Exits with 0 for a finished job, 2 for bad usage or input, 1 for a job that broke off."""
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    wants_json = "--json" in words
    try:
        result, status = _run(words, wants_json)
        if wants_json:
            print(json.dumps(result, allow_nan=False))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    if argv is None and status and sum(not t.daemon for t in threading.enumerate()) > 1:
        # Python would wait for a thread in which a plug-in still blocks.
        os._exit(status)
    return status


def _run(words: list[str], wants_json: bool) -> tuple[Mapping[str, object], int]:
    try:
        args, strays = _parser().parse_known_args(words)
        if strays:
            # Left to argparse, the message would point to the top level's help.
            args.parser.error(f"unrecognized arguments: {' '.join(strays)}")
        args.json = wants_json
        # Whatever a plug-in or a library prints must not end up inside the JSON.
        with redirect_stdout(sys.stderr) if wants_json else nullcontext():
            return args.run(args), 0
    except BrokenPipeError:
        raise
    except KeyboardInterrupt as interrupt:
        # Only the command knows whether anything was saved, and it says so in a note.
        notes = getattr(interrupt, "__notes__", [])
        return _failed(MindDialError(" ".join(["Interrupted.", *notes])))
    except Exception as error:
        if os.environ.get("MINDDIAL_DEBUG"):
            raise
        if isinstance(error, MindDialError):
            return _failed(error)
        from minddial.environments.plugins import describe_fault

        from ..records.secrets import without_keys

        fault = without_keys(describe_fault(error))
        return _failed(MindDialError(f"{fault}. Set MINDDIAL_DEBUG=1 to see where it came from."))


def _failed(error: MindDialError) -> tuple[Mapping[str, object], int]:
    from ..display.text import printable

    print(f"minddial: {printable(str(error))}", file=sys.stderr)
    if isinstance(error, Unfinished):
        return {**error.result, "error": str(error)}, error.status
    return {"error": str(error)}, 2 if isinstance(error, InputError) else 1


def _parser() -> Parser:
    parser = Parser(
        prog="minddial",
        description="A laboratory for dialogue agents with a theory of mind. "
        "With no command, it plays a demo game.",
    )
    parser.add_argument("--version", action="version", version=f"minddial {version('minddial')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    modules = {name: import_module(f".{name}", __name__) for name in COMMANDS}
    for module in modules.values():
        module.add(commands)
    modules["play"].add_demo(parser)
    return parser
