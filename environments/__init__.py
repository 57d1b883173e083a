"""Tasks, and the types that cross the border between a task and its players."""

from . import curriculum
from .beliefs import Belief, Beliefs, Estimate, Level, Quote, Reader, Strategy, Tracker
from .claims import Claim
from .corpus import Dialogue, Download, Mention
from .errors import IllegalMove, InputError, MindDialError
from .files import read_json, read_json_lines, read_text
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

__all__ = [
    "Action",
    "ActionForm",
    "Belief",
    "Beliefs",
    "Claim",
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
    "fold",
    "load_task",
    "read_json",
    "read_json_lines",
    "read_text",
]
