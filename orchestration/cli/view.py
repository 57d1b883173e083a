"""`minddial view`."""

from argparse import Namespace
from pathlib import Path

from .arguments import Commands, Result, add_stored_game, command, positive


def add(commands: Commands) -> None:
    parser = command(commands, "view", "inspect a run in the browser, on one offline page", run)
    add_stored_game(parser)
    add = parser.add_argument
    add("--out", type=Path, metavar="FILE.html", help="write the page here, and do not open it")
    add("--games", type=positive, metavar="N", help="the most games to include (default 1000)")


def run(args: Namespace) -> Result:
    from ..display.text import printable
    from ..viewer.page import view

    result = view(args.folder, args.out, game=args.game, games=args.games)
    if not args.json:
        total = result["games"] + result["left_out"]
        games = f"{result['games']:,} of {total:,}" if result["left_out"] else f"{total:,}"
        print(printable(f"Wrote {result['page']}, with {games} game{'s' * (total != 1)}."))
        if result["left_out"]:
            print("Its tables and plots cover them all. --games N includes more; --game ID, one.")
        if not args.out and not result["opened"]:
            print("No browser could be started. Open that file in one.")
    return result
