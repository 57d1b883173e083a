"""Tasks, and the types that cross the border between a task and its players."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import curriculum
from .beliefs import Belief, Beliefs, Estimate, Level, Quote, Reader, Strategy, Tracker
from .claims import Claim
from .corpus import Dialogue, Download, Mention
from .errors import IllegalMove, InputError, MindDialError
from .files import read_json, read_json_lines, read_text
from .following import Follower
from .history import Played
from .inference import Posterior
from .moves import Action, ActionForm, Move
from .registry import load_task
from .scores import Measure, Metric, Published, Score
from .slots import Slot, fold
from .solutions import Solutions
from .table import Table
from .task import State, Task
from .view import View
from .world import Perception, World

if TYPE_CHECKING:
    from . import english
    from .general import GeneralPlanner, GeneralReader, GeneralTracker, Heard

# Imported on first use, so that the command line starts without NumPy and the word lists.
_GENERAL = ("GeneralPlanner", "GeneralReader", "GeneralTracker", "Heard")
__all__ = [
    "Action",
    "ActionForm",
    "Belief",
    "Beliefs",
    "Claim",
    "Dialogue",
    "Download",
    "Estimate",
    "Follower",
    "GeneralPlanner",
    "GeneralReader",
    "GeneralTracker",
    "Heard",
    "IllegalMove",
    "InputError",
    "Level",
    "Measure",
    "Mention",
    "Metric",
    "MindDialError",
    "Move",
    "Perception",
    "Played",
    "Posterior",
    "Published",
    "Quote",
    "Reader",
    "Score",
    "Slot",
    "Solutions",
    "State",
    "Strategy",
    "Table",
    "Task",
    "Tracker",
    "View",
    "World",
    "curriculum",
    "english",
    "fold",
    "load_task",
    "read_json",
    "read_json_lines",
    "read_text",
]


def __getattr__(name: str) -> object:
    if name == "english":
        return import_module(".english", __name__)
    if name not in _GENERAL:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".general", __name__), name)
