"""Tasks, and the types that cross the border between a task and its players."""

from . import curriculum
from .beliefs import Belief, Beliefs, Estimate, Level, Quote, Reader, Strategy, Tracker
from .corpus import Dialogue, Download, Mention
from .errors import IllegalMove, InputError, MindDialError
from .files import read_json, read_text
from .inference import Posterior
from .moves import Action, ActionForm, Move, Played
from .registry import load_task
from .scores import Measure, Metric, Published, Score
from .slots import Slot, fold
from .task import State, Task
from .view import Table, View

__all__ = [
    "Action",
    "ActionForm",
    "Belief",
    "Beliefs",
    "Dialogue",
    "Download",
    "Estimate",
    "IllegalMove",
    "InputError",
    "Level",
    "Measure",
    "Mention",
    "Metric",
    "MindDialError",
    "Move",
    "Played",
    "Posterior",
    "Published",
    "Quote",
    "Reader",
    "Score",
    "Slot",
    "State",
    "Strategy",
    "Table",
    "Task",
    "Tracker",
    "View",
    "curriculum",
    "fold",
    "load_task",
    "read_json",
    "read_text",
]
