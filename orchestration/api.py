"""The commands as Python functions. They block until done, and work inside a notebook."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from minddial.agents.models.budget import Budget
from minddial.agents.objects import AnyMind, AnySeat
from minddial.environments import MindDialError

from .corpora.dialogues import score_corpus
from .corpora.marking import BeliefsJob
from .experiments.experiment import prepare
from .game.arguments import AnyTask, CellArguments, require_types, task_from
from .game.blocking import run_blocking
from .records.game import Game
from .running.evaluation import Resources
from .scorecard.experiment import prepare_scorecard
from .scorecard.suite import names_the_suite
from .single_game import play_game


def play(
    task: AnyTask,
    seats: AnySeat | Sequence[AnySeat] = (),
    *,
    agent: AnySeat | None = None,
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
    """Plays one game, stores it in a run, and returns its record.

    Args:
        task: A task's name, the path of its `.py` file, or a task object.
        seats: The players, who fill the seats in order. Each is a spec such as
            `"planner,level=first"`; a speaker, mind or AgentChat agent, as an object or a class;
            or a dict such as `{"speaker": "planner", "mind": MyMind, "level": "first"}`.
            Each seat gets its own copy of an object.
        agent: The player for the seats that are left. By default it is the built-in one.
        seed: Chooses the scenario.
        max_turns: The most utterances in the game, in place of the task's own limit.
        data: A corpus file to take the scenario from.
        options: The task's options, by name.
        out: The run's folder. By default a new one is made under `runs/`.
        show: Whether to show the game in the terminal as it is played.
        web: Whether to seat a person in the browser. `host` and `port` say where it is served.

    Example:
        >>> game = play("casino", ["planner", "baseline"], seed=3)
        >>> print(game.outcome.score.summary)
    """
    arguments = CellArguments(task, seats, agent, seed, max_turns, data, options)
    require_types(out=out, host=host, port=port)
    address = (host, port) if web else None
    return play_game(arguments, out, "game" if show else "nothing", address)[0]


def evaluate(
    task: AnyTask | Mapping[str, Any],
    seats: AnySeat | Sequence[AnySeat] = (),
    *,
    agent: AnySeat | None = None,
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
    prices: Mapping[str, Sequence[float]] | None = None,
    engine: str = "local",
    workers: int | None = None,
) -> dict[str, Any]:
    """Plays many games, or those that `out` lacks, and returns what `eval --json` prints.

    Args:
        task: As for `play`, or a grid: its TOML file, a dict with the same keys, or the name
            of one that comes with MindDial. `"tom"` is the scorecard for `agent`.
        seats, agent, seed, max_turns, data, options: As for `play`.
        games: The number of scenarios for each cell. By default it is 100, or all of `data`.
        concurrency: The most model calls in flight, and the most games at a time.
        out: The run's folder. By default it is a new one under `runs/`, or `runs/GRID`.
        dry_run: Whether to estimate the calls, tokens and cost, and play nothing.
        budget_tokens, budget_money: The run stops once this much is spent.
        prices: For each model's name, the price of a million input and of a million output tokens.
            A third number prices input that the server had cached.
        engine: `"local"`, or `"ray"` for a Ray cluster.
        workers: The number of processes that play. By default built-in players use this
            machine's cores, and Ray starts two workers.

    Raises:
        MindDialError: The run stopped early, say because its budget was spent. Its finished games
            are kept, and the same call with `out` goes on from there.

    Example:
        >>> result = evaluate("mutualfriend", agent="planner,level=first", games=20)
        >>> print(result["success"], result["run"])
    """
    require_types(games=games, out=out, concurrency=concurrency, engine=engine, workers=workers)
    require_types(budget_tokens=budget_tokens, budget_money=budget_money, prices=prices)
    resources = Resources(concurrency, engine, workers)
    arguments = CellArguments(task, seats, agent, seed, max_turns, data, options)
    budget = Budget(budget_tokens, budget_money, prices or {})
    load = prepare_scorecard if names_the_suite(task) else prepare
    experiment = load(arguments, games, out, budget)
    if dry_run:
        from .experiments.dry_run import estimate  # It brings SciPy, which is slow to import.

        return run_blocking(estimate(experiment)).as_json()
    with experiment.open(resources) as evaluation:
        try:
            run_blocking(evaluation.play(resources))
        except MindDialError as error:
            kept, folder = evaluation.scored, evaluation.folder
            error.add_note(f"{kept} games are kept. Go on with out='{folder}'.")
            raise
    return experiment.result(evaluation)


def score(
    task: AnyTask, corpus: str | Path, *, options: Mapping[str, object] | None = None
) -> dict[str, Any]:
    """Scores recorded dialogues by the task's rules, and returns what `score --json` prints.

    Args:
        task, options: As for `play`.
        corpus: A corpus file of that task.

    Example:
        >>> score("casino", "data/casino/casino_test.json")["games"]
    """
    require_types(corpus=corpus)
    return score_corpus(task_from(task, options), corpus).as_json()


def beliefs(
    task: AnyTask,
    corpus: str | Path,
    mind: AnyMind | None = None,
    *,
    labels: str | Path | None = None,
    games: int | None = None,
    options: Mapping[str, object] | None = None,
    concurrency: int = 8,
    out: str | Path | None = None,
) -> dict[str, Any]:
    """Runs a mind over recorded dialogues, and returns what `beliefs --json` prints.

    The result also has `lines`, which holds each seat's beliefs after each utterance.

    Args:
        task, options: As for `play`.
        corpus: A corpus file of that task, or a run's folder.
        mind: A mind with its model's settings, such as `"openai:MODEL,temperature=0"`. It may also
            be an object or a class. By default it is the task's built-in mind.
        labels: A file of belief labels to mark the mind against.
        games: The number of dialogues to read. By default it reads them all.
        concurrency: The most model calls in flight.
        out: A file to write the lines to, as JSON Lines.

    Example:
        >>> beliefs("casino", "data/casino/casino_test.json", "bayes")["marks"]
    """
    require_types(corpus=corpus, labels=labels, games=games, concurrency=concurrency, out=out)
    marking = BeliefsJob(task_from(task, options), corpus, mind, labels, games, out)
    return run_blocking(marking.run(concurrency)) | {"lines": marking.lines}
