"""The reader, tracker and planner that any task gets. A task may subclass them to add hooks."""

from .evidence import Heard
from .planner import GeneralPlanner
from .reader import GeneralReader, reader_of
from .tracker import GeneralTracker

__all__ = ["GeneralPlanner", "GeneralReader", "GeneralTracker", "Heard", "reader_of"]
