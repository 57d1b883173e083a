"""The general reader, with the words that are particular to reviewer matching."""

from typing import Any

from .. import GeneralReader, Task
from .scenario import PAPERS, REVIEWERS

_SYNONYMS = {name: name.split() for name in REVIEWERS} | {"affinity": ["score", "expertise"]}
# DialOp's players saw colours, from red for the lowest to dark green for the highest.
_COLOURS = {
    "dark green": 1.0,
    "bright green": 1.0,
    "green": 0.75,
    "light green": 0.6,
    "mid green": 0.75,
    "medium green": 0.75,
    "gray": 0.5,
    "dark red": 0.0,
    "grey": 0.5,
    "red": 0.15,
    "pink": 0.25,
}


def make_reader(task: Task[Any]) -> GeneralReader:
    values = {"reviewer": REVIEWERS, "paper": PAPERS}
    return GeneralReader(task, synonyms=_SYNONYMS, values=values, grades=_COLOURS)
