"""`minddial eval`."""

from argparse import Namespace

from minddial.environments import InputError, MindDialError

from .arguments import Commands, Result, Unfinished, add_cell, cell_from, command, positive


def add(commands: Commands) -> None:
    parser = command(commands, "eval", "play many games, or those that a run still lacks", run)
    add_cell(parser)
    parser.add_argument(
        "--games", type=positive, metavar="N", help="how many (default 100, or all of --data)"
    )


def run(args: Namespace) -> Result:
    import asyncio

    from minddial.agents.models.pool import ModelPool

    from ..arena import Arena
    from ..evaluation import Evaluation, local_engine
    from ..playing import store_for
    from ..runs import CACHE
    from ..terminal.plain import waits_on
    from ..terminal.results import progress_bar, running_figures, show_summary
    from ..terminal.text import make_console, safe

    arena = Arena(cell_from(args))
    arena.count(args.games)
    if arena.people(arena.setup(0)):
        raise InputError("eval has no seat for a person. Use `minddial play`, or a study.")
    notes, stopped = make_console(stderr=True), ""

    async def play() -> None:
        async with ModelPool(args.concurrency, store.folder / CACHE) as pool:
            with progress_bar(notes, evaluation.total, evaluation.resumed) as advance:
                await evaluation.play(
                    local_engine(pool, [waits_on(notes)]),
                    args.concurrency,
                    lambda game: advance(lambda: running_figures(summary)),
                )

    with store_for([arena], args.out) as store:
        evaluation = Evaluation([arena], args.games, store)
        summary = evaluation.summaries[arena.cell.label]
        try:
            asyncio.run(play())
        except KeyboardInterrupt:
            stopped = "Interrupted."
        except InputError:
            raise
        except MindDialError as error:
            stopped = str(error)
    result = summary.as_json() | {"run": str(store.folder)}
    if not args.json and (summary.games or not stopped):
        console = make_console()
        show_summary(console, f"{arena.task.name}: {' v '.join(arena.cell.seats)}", summary)
        console.print(safe(f"Saved in {store.folder}", "dim"), soft_wrap=True)
    if stopped or summary.errors:
        problem = stopped or f"{summary.errors} games ended in an error. {evaluation.last_error}"
        again = f"{summary.games} games are kept: run it again with --out {store.folder} to go on."
        raise Unfinished(f"{problem} {again}" if summary.games else problem, result)
    return result
