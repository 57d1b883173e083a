"""`minddial eval`."""

import shlex
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from minddial.environments import InputError, MindDialError

from .arguments import (
    Commands,
    Result,
    Unfinished,
    add_cell,
    add_prices,
    amount,
    cell_arguments,
    command,
    positive,
)

if TYPE_CHECKING:
    from ..experiments.experiment import Experiment
    from ..running.evaluation import Evaluation, Resources


def add(commands: Commands) -> None:
    parser = command(commands, "eval", "play many games, or those that a run still lacks", run)
    add_cell(parser)
    parser.description = (
        "Play many games, or those that a run still lacks.\n\n"
        "In place of TASK, give FILE.toml for a grid of set-ups. A grid's run goes to\n"
        "runs/FILE, so the same command resumes it. --agent replaces its speakers.\n"
        "The paper's two grids run by name: levels, and minds-by-speakers.\n\n"
        "`minddial eval tom --agent SPEC` gives one scorecard over all built-in tasks."
    )
    add = parser.add_argument
    add("--games", type=positive, metavar="N", help="how many (default 100, or all of --data)")
    add("--dry-run", action="store_true", help="estimate calls, tokens and cost; play nothing")
    add("--budget-tokens", type=positive, metavar="N", help="stop once this many are spent")
    add("--budget-money", type=amount, metavar="X", help="stop once this is spent, at --price")
    add_prices(parser)
    add("--engine", type=str.lower, choices=("local", "ray"), default="local", help="default local")
    add(
        "--workers",
        type=positive,
        metavar="N",
        help="processes that play (default: the cores; 2 on Ray)",
    )


def run(args: Namespace) -> Result:
    from minddial.agents.models.budget import Budget

    from ..display.text import printable
    from ..experiments.experiment import prepare
    from ..running.evaluation import Resources
    from ..scorecard.experiment import prepare_scorecard
    from ..scorecard.suite import names_the_suite

    resources = Resources(args.concurrency, args.engine, args.workers)
    budget = Budget(args.budget_tokens, args.budget_money, dict(args.price))
    arguments = cell_arguments(args)
    is_suite = names_the_suite(arguments.task)
    load = prepare_scorecard if is_suite else prepare
    experiment = load(arguments, args.games, args.out, budget)
    for note in experiment.notes:
        print(printable(note), file=sys.stderr)
    if args.dry_run:
        return _dry_run(experiment, args.json)
    with experiment.open(resources) as evaluation:
        stopped = _play(evaluation, resources, experiment.is_priced)
    result, counts = experiment.result(evaluation), evaluation.counts()
    if not args.json and (evaluation.scored or not stopped):
        _show(experiment, evaluation, in_full=not stopped, is_suite=is_suite)
    if not stopped and counts["games"] == counts["asked"]:
        return result
    problem = str(stopped or evaluation.last_error)
    if not stopped:
        problem = f"{counts['errors']} games ended in an error. {problem}"
    problem += (
        " {games} of {asked} games are kept (errors: {errors}, abandoned: {abandoned})"
    ).format(**counts)
    flag = "" if experiment.folder else f" with --out {shlex.quote(str(evaluation.folder))}"
    has_something = evaluation.scored or evaluation.pool.spent.calls
    goes_on = has_something and (flag or "again" not in str(stopped))
    problem += f": run it again{flag} to go on." if goes_on else "."
    raise Unfinished(problem, result, 2 if isinstance(stopped, InputError) else 1)


def _dry_run(experiment: "Experiment", quiet: bool) -> Result:
    from ..display.text import make_console
    from ..experiments.dry_run import estimate
    from ..game.blocking import run_blocking
    from ..reports.formats import show

    forecast = run_blocking(estimate(experiment))
    if not quiet:
        show(make_console(), [forecast.table()])
    return forecast.as_json()


def _play(evaluation: "Evaluation", resources: "Resources", priced: bool) -> MindDialError | None:
    """Plays under a progress bar, and returns what stopped it early, if anything."""
    from ..display.text import make_console
    from ..game.blocking import run_blocking
    from ..terminal.plain import waits_on
    from ..terminal.results import progress_bar, running_lines

    notes = make_console(stderr=True)

    def figures() -> str:
        return running_lines(evaluation.summaries, evaluation.pool.spent, priced)

    try:
        with progress_bar(notes, evaluation.total, evaluation.resumed) as advance:
            run_blocking(
                evaluation.play(resources, [waits_on(notes)], lambda game: advance(figures))
            )
    except KeyboardInterrupt:
        return MindDialError("Interrupted.")
    except MindDialError as error:
        return error
    return None


def _show(
    experiment: "Experiment", evaluation: "Evaluation", in_full: bool, is_suite: bool
) -> None:
    from ..display.text import make_console, safe
    from ..reports.tables import WARNING
    from ..terminal.results import show_summary, spending

    console = make_console()
    if not experiment.is_grid:
        (loaded,), (summary,) = experiment.cells, evaluation.summaries.values()
        show_summary(console, f"{loaded.task.name}: {' v '.join(loaded.cell.seats)}", summary)
    elif in_full and is_suite:
        from ..reports.formats import show
        from ..scorecard.report import Scorecard

        show(console, Scorecard(evaluation.folder).tables)
    elif in_full:
        from ..reports import build_report
        from ..reports.formats import show
        from ..reports.results import results

        tasks = build_report(evaluation.folder).tasks
        show(console, [results(title, cells) for title, cells in tasks.items()])
        console.print()
    warnings = [] if is_suite else experiment.warnings(evaluation)
    if (counts := evaluation.counts())["abandoned"]:
        warnings.append(
            "{abandoned} of {asked} games were abandoned, and are not scored.".format(**counts)
        )
    for warning in warnings:
        console.print(safe(WARNING + warning, "yellow"), soft_wrap=True)
    lines = [f"Saved in {evaluation.folder}"]
    if evaluation.pool.spent.calls:
        lines.insert(0, f"Spent just now: {spending(evaluation.pool.spent, experiment.is_priced)}")
    folder = shlex.quote(str(evaluation.folder))
    if not is_suite:
        lines.append(f"All tables and plots: minddial report {folder} --plots plots")
    console.print(*(safe(line, "dim") for line in lines), sep="\n", soft_wrap=True)
