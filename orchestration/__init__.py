"""Playing games, and working with stored runs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import beliefs as beliefs
    from .api import evaluate as evaluate
    from .api import play as play
    from .api import score as score
    from .checking import check_task as check_task
    from .finetuning.api import finetune as finetune
    from .finetuning.encoder import finetune_encoder as finetune_encoder
    from .forking.api import fork as fork
    from .records.game import Game as Game
    from .records.run import Run as Run
    from .reports import belief_rows as belief_rows
    from .reports import build_report as build_report
    from .reports import game_rows as game_rows
    from .rl import aec_env as aec_env
    from .rl import preference_pairs as preference_pairs
    from .study.api import run_study as run_study
    from .study.report import StudyReport as StudyReport
    from .viewer.page import view as view

# Imported on first use, so that the command line starts without the heavy libraries.
_HOMES = {
    "Game": ".records.game",
    "Run": ".records.run",
    "StudyReport": ".study.report",
    "aec_env": ".rl",
    "belief_rows": ".reports",
    "beliefs": ".api",
    "build_report": ".reports",
    "check_task": ".checking",
    "evaluate": ".api",
    "finetune": ".finetuning.api",
    "game_rows": ".reports",
    "finetune_encoder": ".finetuning.encoder",
    "fork": ".forking.api",
    "play": ".api",
    "preference_pairs": ".rl",
    "run_study": ".study.api",
    "score": ".api",
    "view": ".viewer.page",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
