"""`check_task`: seeded games that test whether a task keeps the contract."""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ValidationError

from minddial.agents.models.pool import ModelPool
from minddial.environments import InputError, MindDialError, Move, Task, World, load_task
from minddial.environments.checker import declarations, perception, privacy, rules, truth
from minddial.environments.checker.games import Failure, SampleGame, Unchecked, at, contrast, play
from minddial.environments.checker.processes import OtherProcesses
from minddial.environments.registry import require_declared
from minddial.environments.saving import load_scenario

from .game.blocking import run_blocking
from .game.loaded_cell import LoadedCell
from .game.referee import referee_game
from .records.cell import Cell
from .records.game import GAME, Game

DEFAULT_GAMES = 20
MAX_GAMES = 10_000
_RECORDED_GAMES = 3


@dataclass(frozen=True, slots=True)
class Check:
    """The result of one check. A failure has the seed and the turn at which it first showed."""

    name: str
    status: Literal["passed", "failed", "unchecked"]
    detail: str = ""
    seed: int | None = None
    turn: int | None = None
    """The utterances made so far."""

    def __str__(self) -> str:
        place = f" at seed {self.seed}, turn {self.turn}" if self.status == "failed" else ""
        return f"{self.name}: {self.status}{place}. {self.detail}".strip()


def check_task(
    task: str | os.PathLike[str] | Task[Any], games: int = DEFAULT_GAMES, seed: int = 0
) -> list[Check]:
    """Checks a task, given as a name, a path or an object. Call it from a test.

    A failure raises `AssertionError`, and a check that the task gives no means for is a warning.
    """
    __tracebackhide__ = True
    loaded = task if isinstance(task, Task) else load_task(os.fspath(task))
    checks = run_checks(loaded, games, seed)
    if failures := [str(check) for check in checks if check.status == "failed"]:
        raise AssertionError("\n".join([f"The task '{loaded.name}' fails its checks.", *failures]))
    for check in checks:
        if check.status == "unchecked":
            warnings.warn(str(check), stacklevel=2)
    return checks


def run_checks(task: Task[Any], games: int = DEFAULT_GAMES, seed: int = 0) -> list[Check]:
    """Every check, on the games of `seed` and the seeds after it."""
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"The number of games must be from 1 to {MAX_GAMES:,}, not {games}.")
    require_declared(task)
    seeds = range(seed, seed + games)
    processes = OtherProcesses(task, seeds)
    checks: dict[str, Callable[[Task[Any], SampleGame], None]] = {
        "games end": rules.endings,
        "declarations": declarations.spelling,
        "turn limit": rules.turn_limit,
        "scores": rules.scores,
        "determinism": rules.determinism,
        "other processes": lambda task, sample: processes.check(sample.seed),
        "illegal moves": rules.illegal,
        "saved scenarios": rules.saving,
        "saved records": _records,
        "solution": truth.solution,
        "private secrets": privacy.secrets,
    }
    if isinstance(task, World):
        checks["missed moves"] = perception.missed_moves
    else:
        checks["hidden actions"] = privacy.hidden_actions
    samples = []
    for number in seeds:
        try:
            samples.append(play(task, number))
        except Failure as failure:
            first, *rest = checks
            skipped = [Check(name, "unchecked", "It needs games that end.") for name in rest]
            return [Check(first, "failed", str(failure), number, failure.turn), *skipped]
    return [
        _run(name, check, task, samples[:_RECORDED_GAMES] if check is _records else samples)
        for name, check in checks.items()
    ]


def _run(
    name: str,
    check: Callable[[Task[Any], SampleGame], None],
    task: Task[Any],
    samples: Sequence[SampleGame],
) -> Check:
    gaps = []
    for sample in samples:
        try:
            with at(0):
                check(task, sample)
        except Failure as failure:
            return Check(name, "failed", str(failure), sample.seed, failure.turn)
        except Unchecked as gap:
            gaps.append(str(gap))
    # Some scenarios leave a seat only one possible secret, and the other scenarios make up for it.
    everywhere = len(gaps) == len(samples) or (gaps and check is not privacy.secrets)
    return Check(name, "unchecked", gaps[0]) if everywhere else Check(name, "passed")


def _records(task: Task[Any], sample: SampleGame) -> None:
    """A refereed game of baseline players is saved, loaded, and played again from its record."""
    game = _refereed(task, sample.seed)
    turns = game.outcome.turns
    if game.outcome.status != "finished":
        raise Failure(game.outcome.detail, turns)
    saved = GAME.dump_json(game, warnings=False)
    try:
        loaded = GAME.validate_json(saved)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        detail = f"{place} is {problem['input']!r}. {problem['msg']}"
        raise Failure(f"The saved game does not load: {detail}.", turns) from error
    state = task.start(load_scenario(task, loaded.scenario), opener=loaded.setup.opener)
    for played in loaded.history:
        with at(state.turns):
            state = task.step(state, Move(played.utterance, played.action, played.to))
    pairs = [
        (game.views, loaded.views),
        (game.views, state.openings),
        (game.history, state.history),
    ]
    for before, after in pairs:
        if before != after:
            raise Failure(f"Saving changed the game: {contrast(before, after)}.", turns)


def _refereed(task: Task[Any], seed: int) -> Game:
    try:
        loaded = LoadedCell(Cell(task.name, agent="baseline,mind=mentions", seed=seed), task)
        ready = loaded.ready_game(loaded.setup(0))
        return run_blocking(referee_game(ready, ModelPool()))
    except MindDialError as error:
        raise Failure(str(error)) from error
