"""`minddial eval`."""

import shlex
from argparse import Namespace
from typing import TYPE_CHECKING

from minddial.environments import InputError, MindDialError

from .arguments import (
    Commands,
    Result,
    Unfinished,
    add_cell,
    amount,
    command,
    positive,
    task_options,
)
from .prices import add_prices

if TYPE_CHECKING:
    from ..experiments.conduct import Resources, Sitting
    from ..experiments.experiment import Experiment


def add(commands: Commands) -> None:
    parser = command(commands, "eval", "play many games, or those that a run still lacks", run)
    add_cell(parser)
    parser.description = (
        "Play many games, or those that a run still lacks.\n\n"
        "In place of TASK, give FILE.toml for a grid of set-ups. A grid's run goes to\n"
        "runs/FILE, so the same command resumes it. --agent replaces its speakers."
    )
    add = parser.add_argument
    add("--games", type=positive, metavar="N", help="how many (default 100, or all of --data)")
    add("--dry-run", action="store_true", help="estimate calls, tokens and cost; play nothing")
    add("--budget-tokens", type=positive, metavar="N", help="stop once this many are spent")
    add("--budget-money", type=amount, metavar="X", help="stop once this is spent, at --price")
    add_prices(parser)
    add("--engine", type=str.lower, choices=("local", "ray"), default="local", help="default local")
    add("--workers", type=positive, metavar="N", help="Ray's workers (default 2)")


def run(args: Namespace) -> Result:
    from minddial.agents.models.budget import Budget

    from ..experiments.conduct import Resources, sitting_of
    from ..experiments.experiment import Arguments, prepare

    resources = Resources(args.concurrency, args.engine, args.workers)
    arguments = Arguments(
        args.task,
        args.seat,
        args.agent,
        games=args.games,
        seed=args.seed,
        max_turns=args.max_turns,
        data=args.data,
        options=task_options(args),
        out=args.out,
        budget=Budget(args.budget_tokens, args.budget_money, dict(args.price)),
    )
    experiment = prepare(arguments)
    if args.dry_run:
        return _dry_run(experiment, args.json)
    with sitting_of(experiment) as sitting:
        stopped = _play(sitting, resources)
    if not args.json and (sitting.games or not stopped):
        _show(sitting, in_full=not stopped)
    evaluation = sitting.evaluation
    if not stopped and not evaluation.errors:
        return sitting.as_json()
    problem = stopped or f"{evaluation.errors} games ended in an error. {evaluation.last_error}"
    if sitting.games or sitting.spent.calls:
        flag = "" if experiment.folder else f" with --out {shlex.quote(str(sitting.folder))}"
        problem += f" {sitting.games} of {evaluation.total} games are kept"
        problem += f": run it again{flag} to go on." if flag or "again" not in stopped else "."
    raise Unfinished(problem, sitting.as_json())


def _dry_run(experiment: "Experiment", quiet: bool) -> Result:
    import asyncio

    from ..experiments.estimate import estimate
    from ..reports.formats import show
    from ..terminal.text import make_console

    forecast = asyncio.run(estimate(experiment))
    if not quiet:
        show(make_console(), [forecast.table()])
    return forecast.as_json()


def _play(sitting: "Sitting", resources: "Resources") -> str:
    """Why it stopped early, if it did."""
    import asyncio

    from ..terminal.plain import waits_on
    from ..terminal.results import progress_bar, running_lines
    from ..terminal.text import make_console

    notes, evaluation = make_console(stderr=True), sitting.evaluation

    def figures() -> str:
        return running_lines(sitting.summaries, sitting.spent, sitting.experiment.is_priced)

    try:
        with progress_bar(notes, evaluation.total, evaluation.resumed) as advance:
            asyncio.run(sitting.play(resources, [waits_on(notes)], lambda game: advance(figures)))
    except KeyboardInterrupt:
        return "Interrupted."
    except InputError:
        raise
    except MindDialError as error:
        return str(error)
    return ""


def _show(sitting: "Sitting", in_full: bool) -> None:
    from ..terminal.results import show_summary, spending
    from ..terminal.text import make_console, safe

    console, experiment = make_console(), sitting.experiment
    if not experiment.is_grid:
        (arena,), (summary,) = experiment.arenas, sitting.summaries.values()
        show_summary(console, f"{arena.task.name}: {' v '.join(arena.cell.seats)}", summary)
    elif in_full:
        from ..reports import build_report
        from ..reports.formats import show
        from ..reports.results import results

        tasks = build_report(sitting.folder).tasks
        show(console, [results(title, cells) for title, cells in tasks.items()])
        console.print()
    lines = [f"Saved in {sitting.folder}"]
    if sitting.spent.calls:
        lines.insert(0, f"Spent just now: {spending(sitting.spent, experiment.is_priced)}")
    folder = shlex.quote(str(sitting.folder))
    lines.append(f"All tables and plots: minddial report {folder} --plots plots")
    console.print(*(safe(line, "dim") for line in lines), sep="\n", soft_wrap=True)
