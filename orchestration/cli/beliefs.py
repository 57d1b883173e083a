"""`minddial beliefs`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from minddial.environments import load_task

from .arguments import Commands, Result, add_concurrency, add_task, command, positive, task_options


def add(commands: Commands) -> None:
    parser = command(commands, "beliefs", "run a mind over recorded dialogues, and mark it", run)
    add_task(parser)
    add = parser.add_argument
    add("file", metavar="FILE", help="a corpus file, or a run's folder")
    add("--mind", help="like openai:MODEL,temperature=0 (default: bayes, or else mentions)")
    add("--labels", type=Path, metavar="FILE", help="JSON lines of mentions, for precision and F1")
    add("--games", type=positive, metavar="N", help="take only the first N dialogues")
    add("--out", type=Path, metavar="FILE.jsonl", help="write each seat's beliefs at each turn")
    add_concurrency(parser)


def run(args: Namespace) -> Result:
    from ..corpora.marking import BeliefsJob
    from ..display.text import make_console
    from ..game.blocking import run_blocking
    from ..terminal.plain import waits_on
    from ..terminal.results import progress_bar

    task = load_task(args.task, task_options(args))
    marking = BeliefsJob(task, args.file, args.mind, args.labels, args.games, args.out)
    notes = make_console(stderr=True)
    with progress_bar(notes, len(marking.dialogues)) as advance:
        job = marking.run(args.concurrency, waits_on(notes), lambda: advance(lambda: "dialogues"))
        try:
            result = run_blocking(job)
        except KeyboardInterrupt as interrupt:
            kept = f"The model's replies are kept in {marking.cache}, for the same command to use."
            interrupt.add_note(kept if marking.cache else "Nothing was saved.")
            raise
    if not args.json:
        _show(result)
    return result


def _show(result: dict[str, Any]) -> None:
    from ..display.text import make_console
    from ..reports.formats import show
    from ..reports.tables import ReportTable

    rows = []
    for name, mark in result["marks"].items():
        interval = " to ".join(f"{end:.3g}" for end in result["intervals"].get(name, ()))
        rows.append([name, "n/a" if mark is None else f"{mark:.3g}", interval])
    notes = ["Accuracies are in percent. docs/beliefs.md defines each mark."]
    if list(result["marks"]) == ["unreadable"]:
        notes = ["These beliefs cannot be marked. --out FILE.jsonl writes them."]
    elif "second_accuracy" in result["marks"] and result["second_order_against"] == "mind":
        notes.append(
            "No player's beliefs are on record, so the second order is marked against what this "
            "same mind believes in the other seat."
        )
    title = f"{result['dialogues']} dialogues, {result['turns']} turns"
    show(make_console(), [ReportTable(title, ["Mark", "Value", "95% interval"], rows, notes)])
