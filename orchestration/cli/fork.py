"""`minddial fork`."""

import shlex
from argparse import Namespace
from typing import TYPE_CHECKING

from minddial.environments import InputError

from .arguments import (
    Commands,
    Result,
    Unfinished,
    add_concurrency,
    add_stored_game,
    command,
    positive,
)

if TYPE_CHECKING:
    from rich.console import Console

    from ..reports import ReportTable

_EPILOG = """\
Change one thing: a belief, the turn's words, or who sits in a seat. For example:
  minddial fork RUN --game 3 --turn 4 --who Bob --about Alice --belief water=2/1
  minddial fork RUN --game 3 --turn 4 --say "I need the water most."
  minddial fork RUN --game 3 --turn 4 --who Bob --seat human
It loads the task and the players that the run names: fork only runs that you trust.
"""


def add(commands: Commands) -> None:
    parser = command(commands, "fork", "play a stored game on, with one thing changed", run)
    parser.epilog = _EPILOG
    add_stored_game(parser)
    add = parser.add_argument
    add("--turn", type=positive, required=True, metavar="N", help="the first turn to play again")
    add(
        "--belief", action="append", default=[], metavar="SLOT=VALUE", help="set a slot of a belief"
    )
    add("--say", metavar="TEXT", help="replace the turn's words")
    add("--seat", metavar="SPEC", help="seat another player, or `human`")
    add("--who", metavar="NAME", help="whose belief or seat (default: the turn's speaker)")
    add("--about", metavar="NAME", help="set the second-order belief about this player")
    add("--hold", type=_moves, metavar="N|all", help="the moves that a belief lasts (default 1)")
    add("--repeats", type=positive, default=10, metavar="N", help="forks of each kind (default 10)")
    add("--out", metavar="DIR", help="the forks' folder (default: a new one under runs/)")
    add_concurrency(parser)


def run(args: Namespace) -> Result:
    from ..display.text import make_console, safe
    from ..forking.api import fork_game
    from ..forking.request import ForkRequest
    from ..records.run import Run

    belief = _belief(args.belief)
    request = ForkRequest(
        args.turn, args.repeats, belief, args.say, args.seat, args.who, args.about, args.hold
    )
    stored = Run(args.folder)
    forked = fork_game(stored, args.game, request, args.concurrency, args.out, progress=True)
    if not args.json:
        console = make_console()
        _show(console, forked.table())
        view = shlex.join(["minddial", "view", str(forked.folder)])
        console.print(safe(f"Saved. To see the forks: {view}", "dim"), soft_wrap=True)
    if error := forked.comparison.last_error:
        again = f"Run the command with --out {shlex.quote(str(forked.folder))} to try them again."
        raise Unfinished(f"Some forks ended in an error. {again} {error}", forked.as_json())
    return forked.as_json()


def _show(console: "Console", table: "ReportTable") -> None:
    """In one piece, however narrow the screen: the columns are there to be compared."""
    from rich import box
    from rich.table import Table

    from ..display.text import safe

    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for place, name in enumerate(table.columns):
        whole = place > 0 and console.width >= 80
        drawn.add_column(name, justify="right" if place else "left", overflow="fold", no_wrap=whole)
    for row in table.rows:
        drawn.add_row(*map(safe, row))
    console.print(safe(table.title, "bold"), drawn, *map(safe, table.notes), sep="\n")


def _belief(pairs: list[str]) -> dict[str, str]:
    values = {}
    for pair in pairs:
        slot, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or not value:
            raise InputError(f"--belief {pair} has no value. Write SLOT=VALUE, or SLOT=unknown.")
        if slot in values:
            raise InputError(f"The belief gives {slot} twice. Keep one value.")
        values[slot] = value
    return values


def _moves(text: str) -> int | str:
    return "all" if text.strip().lower() == "all" else positive(text)
