"""`minddial beliefs`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from minddial.environments import InputError, load_task

from ..writing import write_output
from .arguments import Commands, Result, add_concurrency, add_task, command, positive, task_options


def add(commands: Commands) -> None:
    parser = command(commands, "beliefs", "run a mind over recorded dialogues, and mark it", run)
    add_task(parser)
    add = parser.add_argument
    add("file", metavar="FILE", help="a corpus file, or a run's folder")
    add("--mind", default="bayes", help="like bayes (the default), or openai:MODEL,temperature=0")
    add("--labels", type=Path, metavar="FILE", help="what each utterance mentions and denies")
    add("--games", type=positive, metavar="N", help="take only the first N dialogues")
    add("--out", type=Path, metavar="FILE.jsonl", help="write each seat's beliefs at each turn")
    add_concurrency(parser)


def run(args: Namespace) -> Result:
    import asyncio
    from contextlib import aclosing

    from minddial.agents.models.pool import ModelPool

    from ..corpora import read_dialogues
    from ..labels import with_labels
    from ..terminal.plain import waits_on
    from ..terminal.results import progress_bar
    from ..terminal.text import make_console
    from ..tracking import Marks, mind_seating, track

    task = load_task(args.task, task_options(args))
    seating, dialogues = mind_seating(task, args.mind), read_dialogues(task, args.file)
    if args.labels:
        dialogues = with_labels(task, dialogues, args.labels)
    dialogues = dialogues[: args.games]
    inputs = [Path(path).resolve() for path in (args.file, args.labels) if path]
    if args.out and {args.out.resolve(), args.out.resolve().parent} & set(inputs):
        raise InputError(f"--out {args.out} would write over the input. Choose another place.")
    # Replies are kept beside the output, so that a broken-off job is not paid for twice.
    cache = args.out.with_suffix(".cache.sqlite") if args.out and seating.models else None
    marks, notes = Marks(task), make_console(stderr=True)

    lines: list[str] = []

    async def follow() -> None:
        async with ModelPool(args.concurrency, cache) as pool:
            results = track(task, dialogues, seating, pool, args.concurrency, waits_on(notes))
            with progress_bar(notes, len(dialogues)) as advance:
                async with aclosing(results):
                    async for tracked in results:
                        marks.add(tracked)
                        lines.extend(f"{json.dumps(line)}\n" for line in tracked.lines())
                        advance(lambda: "dialogues")

    asyncio.run(follow())
    if args.out:
        write_output(args.out, "".join(lines))
    result = marks.as_json()
    if not args.json:
        _show(result, labelled=bool(args.labels))
    return result


def _show(result: dict[str, Any], labelled: bool) -> None:
    from rich import box
    from rich.table import Table

    from ..terminal.text import make_console, safe

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(f"{result['dialogues']} dialogues, {result['turns']} turns")
    table.add_column("Mark", justify="right", style="bold")
    table.add_column("95% interval", justify="right", style="dim")
    for name, mark in result["marks"].items():
        interval = " to ".join(f"{end:.3g}" for end in result["intervals"].get(name, ()))
        table.add_row(safe(name), "n/a" if mark is None else f"{mark:.3g}", interval)
    console = make_console()
    console.print(table)
    if not labelled:
        console.print("Marks that need labelled mentions appear only with --labels.", style="dim")
