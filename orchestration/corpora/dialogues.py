"""Recorded dialogues: reading them, from a corpus file or a run, and scoring them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from minddial.environments import Dialogue, IllegalMove, InputError, Move, Task
from minddial.environments.saving import load_scenario

from ..game.outcome import finished
from ..records.game import Game
from ..records.run import GAMES, MANIFEST, Run
from ..records.totals import Summary


def is_run(path: Path) -> bool:
    return path.is_dir() or path.name in (GAMES, MANIFEST)


def played_dialogues(task: Task[Any], run: Run) -> Iterator[tuple[Game, Dialogue[Any]]]:
    """The run's finished games of this task, each with the dialogue that it makes."""
    tasks: set[str] = set()
    for game in run.games():
        tasks.add(game.setup.task)
        if game.setup.task == task.name:
            yield game, _dialogue(task, run, game)
    if tasks and task.name not in tasks:
        raise InputError(
            f"{run.folder} holds games of {', '.join(sorted(tasks))}, and none of '{task.name}'. "
            "Give another run, or name that task."
        )


def read_dialogues(
    task: Task[Any], path: str | Path, on_game: Callable[[Game], None] = lambda game: None
) -> Sequence[Dialogue[Any]]:
    """The dialogues of a corpus file, or of a run, whose records `on_game` is also given."""
    path = Path(path).expanduser()
    if is_run(path):
        run, dialogues = Run(path), []
        for game, dialogue in played_dialogues(task, run):
            dialogues.append(_fitting(task, run, game, dialogue))
            on_game(game)
    else:
        dialogues = list(task.dialogues(path))
    if not dialogues:
        raise InputError(f"{path} holds no dialogue of '{task.name}'. Give a corpus file of it.")
    return dialogues


def score_corpus(task: Task[Any], path: str | Path) -> Summary:
    """By the rules that people played under: no turn limit, and no fixed order of speakers."""
    if is_run(Path(path)):
        raise InputError(f"{path} is no corpus file. For a run, use: minddial report {path}")
    states = (task.recorded(dialogue) for dialogue in read_dialogues(task, path))
    summary = Summary.of(task.metrics, (finished(task, state, "recorded") for state in states))
    summary.reasons.clear()
    return summary


def _dialogue(task: Task[Any], run: Run, game: Game) -> Dialogue[Any]:
    """Refuses a game of another version of the task, unless the rules still give the same game."""
    try:
        scenario = load_scenario(task, game.scenario)
    except ValidationError:
        raise InputError(
            f"The scenario of {game.id} in {run.folder} does not fit '{task.name}'. Give the "
            "task that the run was played with."
        ) from None
    if game.setup.task_version != task.version and not _plays_alike(task, scenario, game):
        raise InputError(
            f"{run.folder} was played on version {game.setup.task_version} of '{task.name}', and "
            f"{game.id} goes otherwise in version {task.version}. Play the run again."
        )
    return Dialogue(game.id, scenario, game.history)


def _plays_alike(task: Task[Any], scenario: object, game: Game) -> bool:
    """Whether the same moves give the same views, ending, score and solution as they did."""
    outcome = game.outcome
    state = task.start(scenario, game.views[0].max_turns, game.setup.opener)
    try:
        for played in game.history:
            state = task.step(state, Move(played.utterance, played.action, played.to))
    except IllegalMove:
        return False
    ending = outcome.reason if outcome.seat is None else None
    if (state.openings, state.history, state.reason) != (game.views, game.history, ending):
        return False
    again = finished(task, state, outcome.reason, outcome.seat)
    then, now = (one.score.measures.items() if one.score else set() for one in (outcome, again))
    return outcome.solution == again.solution and then <= now


def _fitting(task: Task[Any], run: Run, game: Game, dialogue: Dialogue[Any]) -> Dialogue[Any]:
    """Refuses a game whose seats or slots this task would not have, as with other options."""
    if len(game.views) == task.seats:
        openings = task.recorded(dialogue).openings
        if [view.slots for view in openings] == [view.slots for view in game.views]:
            return dialogue
    options = run.manifest.cells[game.setup.cell].cell.options
    flags = "".join(f" --option {k}={v}" for k, v in options.items() if v is not None)
    raise InputError(
        f"The game {game.id} had other seats or slots than '{task.name}' has here. "
        f"Give the task as it was played{flags and ':'}{flags}."
    )
