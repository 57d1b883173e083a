"""`minddial data fetch`."""

from argparse import Namespace
from pathlib import Path

from minddial.environments import InputError, load_task
from minddial.environments.registry import BUILT_IN

from .arguments import Commands, Result, command


def add(commands: Commands) -> None:
    parser = commands.add_parser("data", help="download the official corpora")
    verbs = parser.add_subparsers(required=True, metavar="fetch")
    add = command(verbs, "fetch", "download official files, and check them", run).add_argument
    add("tasks", nargs="*", metavar="TASK", help="default: every built-in task that has a corpus")
    add("--out", type=Path, metavar="DIR", help="default: the user's cache folder")
    add("--mirror", metavar="URL", help="take each file from URL/NAME instead")


def run(args: Namespace) -> Result:
    from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TextColumn

    from ..corpora.fetch import cache_folder, fetch
    from ..display.text import make_console, printable

    tasks = [load_task(name) for name in args.tasks or BUILT_IN]
    for task in tasks if args.tasks else ():
        if not task.downloads:
            raise InputError(f"The task '{task.name}' has no official files. Leave it out.")
    name_column = TextColumn("{task.description}", markup=False)
    bars: dict[str, TaskID] = {}
    files: list[Path] = []
    notes = make_console(stderr=True)
    with Progress(name_column, BarColumn(), DownloadColumn(), console=notes) as progress:

        def advance(name: str, done: int, total: int | None) -> None:
            if name not in bars:
                bars[name] = progress.add_task(printable(name))
            progress.update(bars[name], completed=done, total=total)

        for task in tasks:
            folder = (args.out or cache_folder()) / task.name
            files += fetch(task.downloads, folder, args.mirror, advance, task.dialogues)
            if unchecked := [one.name for one in task.downloads if one.sha256 is None]:
                notes.print(
                    printable(
                        f"No checksum is known for {', '.join(unchecked)}, "
                        "so only the format was checked."
                    ),
                    markup=False,
                )
            bars.clear()
    if not args.json:
        print(*files, sep="\n")
    return {"files": [str(path) for path in files]}
