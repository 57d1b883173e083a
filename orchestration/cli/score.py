"""`minddial score`."""

from argparse import Namespace

from minddial.environments import load_task

from .arguments import Commands, Result, add_task, command, task_options


def add(commands: Commands) -> None:
    parser = command(commands, "score", "score a corpus of recorded human dialogues", run)
    add_task(parser)
    parser.add_argument("file", metavar="FILE", help="a corpus file in the task's official format")


def run(args: Namespace) -> Result:
    from ..corpora.dialogues import score_corpus
    from ..display.text import make_console
    from ..terminal.results import show_summary

    task = load_task(args.task, task_options(args))
    summary = score_corpus(task, args.file)
    if not args.json:
        show_summary(make_console(), f"{task.name}: recorded", summary)
    return summary.as_json()
