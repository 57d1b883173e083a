"""`minddial task list`, `new` and `check`."""

from argparse import Namespace
from dataclasses import asdict, dataclass, field
from itertools import groupby
from pathlib import Path

from minddial.environments import MindDialError, load_task, plugins
from minddial.environments.registry import BUILT_IN, option_names, task_names

from .arguments import Commands, Result, Unfinished, add_task, command, positive, task_options

_STYLES = {"passed": "green", "failed": "bold red", "unchecked": "yellow"}


def add(commands: Commands) -> None:
    parser = commands.add_parser("task", help="list the tasks, start a new one, or check one")
    verbs = parser.add_subparsers(required=True, metavar="list|new|check")
    command(verbs, "list", "show the built-in and installed tasks", run_list)
    new = command(verbs, "new", "write a small working task, and its test", run_new)
    new.add_argument("name", metavar="NAME", help="writes NAME.py and test_NAME.py here")
    check = command(verbs, "check", "play seeded games, and look for faults and leaks", run_check)
    add_task(check)
    check.add_argument("--games", type=positive, metavar="N", help="how many (default 20)")
    check.add_argument("--seed", type=int, default=0, metavar="N", help="the first game's seed")


@dataclass(frozen=True)
class _Entry:
    name: str
    source: str
    seats: int | None = None
    summary: str = ""
    options: list[str] = field(default_factory=list)
    error: str | None = None


def run_list(args: Namespace) -> Result:
    from rich.table import Table

    from ..display.text import make_console, safe

    points = plugins.installed("tasks")
    packages = {name: p.dist.name if p.dist else p.value for name, p in points.items()}
    entries = [_entry(n, "built in" if n in BUILT_IN else packages[n]) for n in task_names()]
    entries += [
        _Entry(name, package, error=f"The built-in '{name}' hides this plug-in. Rename it.")
        for name, package in packages.items()
        if name in BUILT_IN
    ]
    table = Table(box=None, pad_edge=False)
    for title in ("Task", "Seats", "From", "About"):
        table.add_column(title, overflow="fold")
    for entry in entries:
        options = f"\nOptions: {', '.join(entry.options)}" if entry.options else ""
        about = safe(entry.error, "red") if entry.error else safe(entry.summary + options)
        table.add_row(safe(entry.name, "bold"), safe(entry.seats or ""), safe(entry.source), about)
    if not args.json:
        make_console().print(table)
    return {"tasks": [asdict(entry) for entry in entries]}


def _entry(name: str, source: str) -> _Entry:
    try:
        task = load_task(name)
    except MindDialError as error:
        return _Entry(name, source, error=str(error))
    summary = (type(task).__doc__ or "").strip().partition("\n")[0]
    # A dataclass without a docstring is given its signature as one.
    summary = "" if summary.startswith(f"{type(task).__name__}(") else summary
    return _Entry(name, source, task.seats, summary, option_names(task))


def run_new(args: Namespace) -> Result:
    from minddial.environments.scaffold import write_task

    task, test = write_task(args.name, Path())
    if not args.json:
        print(f"Wrote {task} and {test}. Try:")
        print(f"  minddial play {task} --seat human\n  minddial task check {task}\n  pytest {test}")
    return {"task": str(task), "test": str(test)}


def run_check(args: Namespace) -> Result:
    from rich.table import Table

    from minddial.environments.checker.players import player_notes

    from ..checking import DEFAULT_GAMES, run_checks
    from ..display.text import make_console, safe

    task, games = load_task(args.task, task_options(args)), args.games or DEFAULT_GAMES
    checks = run_checks(task, games, args.seed)
    failed = [check.name for check in checks if check.status == "failed"]
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for _, alike in groupby(checks, key=lambda check: check.detail or check.name):
        check, *rest = alike
        names = ", ".join(one.name for one in (check, *rest))
        grid.add_row(safe(check.status, _STYLES[check.status]), safe(names))
        if check.detail:
            place = f"Seed {check.seed}, turn {check.turn}: " if check.status == "failed" else ""
            grid.add_row("", safe(place + check.detail, "dim" if not place else ""))
    passed = sum(check.status == "passed" for check in checks)
    notes = [] if failed else list(player_notes(task, range(args.seed, args.seed + games)))
    if not args.json:
        console = make_console()
        console.print(grid)
        console.print(safe(f"\n{task.name}: {passed} of {len(checks)} checks passed."))
        for note in notes:
            console.print(safe(note))
    result = {"task": task.name, "games": games, "passed": not failed, "players": notes}
    result["checks"] = [asdict(check) for check in checks]
    if failed:
        raise Unfinished(f"The task '{task.name}' failed: {', '.join(failed)}.", result)
    return result
