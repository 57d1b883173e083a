"""Playing games, and working with stored runs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import beliefs, evaluate, play, score
    from .checking import check_task
    from .finetuning.api import finetune
    from .finetuning.encoder import finetune_encoder
    from .forking.api import fork
    from .records.game import Game
    from .records.run import Run
    from .reports import build_report, game_rows
    from .study.api import run_study
    from .study.report import StudyReport
    from .viewer.page import view

# Imported on first use, so that the command line starts without the heavy libraries.
_HOMES = {
    "Game": ".records.game",
    "Run": ".records.run",
    "StudyReport": ".study.report",
    "beliefs": ".api",
    "build_report": ".reports",
    "check_task": ".checking",
    "evaluate": ".api",
    "finetune": ".finetuning.api",
    "game_rows": ".reports",
    "finetune_encoder": ".finetuning.encoder",
    "fork": ".forking.api",
    "play": ".api",
    "run_study": ".study.api",
    "score": ".api",
    "view": ".viewer.page",
}
__all__ = [
    "Game",
    "Run",
    "StudyReport",
    "beliefs",
    "build_report",
    "check_task",
    "evaluate",
    "finetune",
    "finetune_encoder",
    "fork",
    "game_rows",
    "play",
    "run_study",
    "score",
    "view",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
