"""Recorded dialogues: reading them, from a corpus file or a run, and scoring them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from minddial.environments import Dialogue, InputError, Task
from minddial.environments.saving import load_scenario

from ..game.outcome import finished
from ..records.game import Game
from ..records.run import GAMES, Run
from ..records.totals import Summary


def read_dialogues(task: Task[Any], path: str | Path) -> Sequence[Dialogue[Any]]:
    path = Path(path).expanduser()
    if path.is_dir() or path.name == GAMES:
        run = Run(path)
        games = (game for game in run.games() if game.setup.task == task.name)
        dialogues: Sequence[Dialogue[Any]] = [_dialogue(task, run, game) for game in games]
    else:
        dialogues = task.dialogues(path)
    if not dialogues:
        raise InputError(f"{path} holds no dialogue of '{task.name}'. Give a corpus file of it.")
    return dialogues


def score_corpus(task: Task[Any], path: str | Path) -> Summary:
    """By the rules that people played under: no turn limit, and no fixed order of speakers."""
    if Path(path).is_dir() or Path(path).name == GAMES:
        raise InputError(f"{path} is no corpus file. For a run, use: minddial report {path}")
    states = (task.recorded(dialogue) for dialogue in read_dialogues(task, path))
    summary = Summary.of(task.metrics, (finished(task, state, "recorded") for state in states))
    summary.reasons.clear()
    return summary


def _dialogue(task: Task[Any], run: Run, game: Game) -> Dialogue[Any]:
    """Refuses a game whose seats or slots this task would not have, as with other options."""
    dialogue = Dialogue(game.id, load_scenario(task, game.scenario), game.history)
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
