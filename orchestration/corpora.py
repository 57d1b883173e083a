"""Recorded dialogues: reading them, from a corpus file or a run, and scoring them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from minddial.environments import Dialogue, InputError, Task
from minddial.environments.saving import load_scenario

from .runs import GAMES, Run
from .scoring import Summary, finished


def read_dialogues(task: Task[Any], path: str | Path) -> Sequence[Dialogue[Any]]:
    path = Path(path).expanduser()
    if path.is_dir() or path.name == GAMES:
        games = (game for game in Run(path).games() if game.setup.task == task.name)
        dialogues: Sequence[Dialogue[Any]] = [
            Dialogue(game.id, load_scenario(task, game.scenario), game.history) for game in games
        ]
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
    return Summary.of(task.metrics, (finished(task, state, "recorded") for state in states))
