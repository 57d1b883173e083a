"""The commands as Python functions. They block until done, and work inside a notebook."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from minddial.agents.models.pool import Budget
from minddial.environments import InputError, MindDialError, Task, load_task
from minddial.environments.registry import require_declared

from .corpora.dialogues import score_corpus
from .corpora.marking import Marking
from .display.text import make_console
from .experiments.experiment import Arguments, prepare
from .experiments.runner import Resources, open_runner
from .game.blocking import run_blocking
from .game.loaded_cell import LoadedCell
from .records.cell import Cell
from .records.game import Game
from .running.playing import next_setup, play_one, store_for
from .terminal.live import watching
from .terminal.seat import TerminalSeat
from .web.game import play_in_browser, with_person
from .web.server import listening

AnyTask = str | Path | Task[Any]


def play(
    task: AnyTask,
    seats: Sequence[str] = (),
    *,
    agent: str | None = None,
    seed: int = 0,
    max_turns: int | None = None,
    data: str | Path | None = None,
    options: Mapping[str, object] | None = None,
    out: str | Path | None = None,
    show: bool = False,
    web: bool = False,
    host: str | None = None,
    port: int | None = None,
) -> Game:
    """Plays one game, stores it in `out` (by default under `runs/`), and returns its record."""
    if web:
        loaded = with_person(*_cell(task, seats, agent, seed, max_turns, data, options))
        with listening(host, port) as listener, store_for([loaded], out) as store:
            return run_blocking(play_in_browser(loaded, store, listener))
    loaded = LoadedCell(*_cell(task, seats, agent, seed, max_turns, data, options))

    async def job() -> Game:
        with store_for([loaded], out) as store:
            setup = next_setup(loaded, store)
            if people := loaded.people(setup):
                seat = TerminalSeat(make_console(), people)
                return await play_one(loaded.ready_game(setup, seat), store, [seat])
            if not show:
                return await play_one(loaded.ready_game(setup), store)
            async with watching(make_console()) as screen:
                return await play_one(loaded.ready_game(setup), store, [screen], streams=True)

    return run_blocking(job())


def evaluate(
    task: AnyTask,
    seats: Sequence[str] = (),
    *,
    agent: str | None = None,
    games: int | None = None,
    seed: int | None = None,
    max_turns: int | None = None,
    data: str | Path | None = None,
    options: Mapping[str, object] | None = None,
    concurrency: int = 8,
    out: str | Path | None = None,
    dry_run: bool = False,
    budget_tokens: int | None = None,
    budget_money: float | None = None,
    prices: Mapping[str, tuple[float, float]] | None = None,
    engine: str = "local",
    workers: int | None = None,
) -> dict[str, Any]:
    """Plays many games, or those that `out` lacks, and returns what `eval --json` prints.

    `task` may be a grid's TOML file. What stops a run early, such as a spent budget, is raised.
    """
    resources = Resources(concurrency, engine, workers)
    budget = Budget(budget_tokens, budget_money, prices or {})
    specs = (seats,) if isinstance(seats, str) else seats
    experiment = prepare(
        Arguments(task, specs, agent, games, seed, max_turns, data, options or {}, out, budget)
    )
    if dry_run:
        from .experiments.dry_run import estimate  # It brings SciPy, which is slow to import.

        return run_blocking(estimate(experiment)).as_json()

    async def job() -> dict[str, Any]:
        with open_runner(experiment) as runner:
            try:
                await runner.play(resources)
            except MindDialError as error:
                error.add_note(f"{runner.games} games are kept. Go on with out='{runner.folder}'.")
                raise
            return runner.as_json()

    return run_blocking(job())


def score(
    task: AnyTask, corpus: str | Path, *, options: Mapping[str, object] | None = None
) -> dict[str, Any]:
    """The task's metrics for a file of recorded dialogues: what `score --json` prints."""
    return score_corpus(_task(task, options), corpus).as_json()


def beliefs(
    task: AnyTask,
    corpus: str | Path,
    mind: str | None = None,
    *,
    labels: str | Path | None = None,
    games: int | None = None,
    options: Mapping[str, object] | None = None,
    concurrency: int = 8,
    out: str | Path | None = None,
) -> dict[str, Any]:
    """Runs a mind over recorded dialogues: what `beliefs --json` prints, with its `lines`."""
    marking = Marking(_task(task, options), corpus, mind, labels, games, out)
    return run_blocking(marking.run(concurrency)) | {"lines": marking.lines}


def _task(task: AnyTask, options: Mapping[str, object] | None) -> Task[Any]:
    return _given(task, options) or load_task(str(task), options)


def _given(task: AnyTask, options: Mapping[str, object] | None) -> Task[Any] | None:
    if not isinstance(task, Task):
        return None
    if options:
        raise InputError("A task object has its options already. Pass them to its class instead.")
    require_declared(task)
    return task


def _cell(
    task: AnyTask,
    seats: Sequence[str],
    agent: str | None,
    seed: int,
    max_turns: int | None,
    data: str | Path | None,
    options: Mapping[str, Any] | None,
) -> tuple[Cell, Task[Any] | None]:
    given = _given(task, options)
    cell = Cell(
        task=given.name if given else str(task),
        seats=(seats,) if isinstance(seats, str) else tuple(seats),
        agent=agent,
        options=options or {},
        max_turns=max_turns,
        seed=seed,
        data=None if data is None else str(data),
    )
    return cell, given
