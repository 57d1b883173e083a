"""The suite: which scenarios a scorecard plays, and what it measures in each task."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from pydantic import TypeAdapter

from minddial.environments import InputError
from minddial.environments.files import atomic_write, read_toml, read_versioned
from minddial.environments.registry import task_names

NAME = "tom"
SUITE_FILE = "suite.json"
FORMAT = 1

AGENT, NO_BELIEFS, PLANNER, ORACLE = "agent", "no-beliefs", "planner", "oracle"
UNEDITED, EDITED = "unedited", "edited"
ORACLE_FOLDER, FORKS_FOLDER = "oracle", "forks"
"""These games are runs of their own inside the scorecard's, so that whatever reads a run, such
as fine-tuning, never takes their beliefs for a player's own."""


@dataclass(frozen=True)
class SuiteTask:
    measure: str
    label: str
    best: float
    people: float | None = None
    no_talk: str | None = None
    """Without one, no talk means that each seat guesses a row of its table."""
    forked: bool = False


@dataclass(frozen=True)
class Suite:
    format: int
    name: str
    version: int
    seed: int
    games: int
    tasks: Mapping[str, SuiteTask]


_SUITE = TypeAdapter(Suite)


def label_of(task: str, condition: str) -> str:
    return f"{task}_{condition}"


def names_the_suite(given: object) -> bool:
    """Whether `eval` was given the suite in place of a task. An installed task keeps its name."""
    is_name = isinstance(given, str | PathLike) and str(given).lower() == NAME
    return is_name and NAME not in task_names()


def shipped_suite() -> Suite:
    return _SUITE.validate_python(read_toml(Path(__file__).with_name(f"{NAME}.toml")))


def is_scorecard(folder: str | Path) -> bool:
    return (Path(folder).expanduser() / SUITE_FILE).is_file()


def stored_suite(folder: Path) -> Suite:
    return read_versioned(folder / SUITE_FILE, Suite, FORMAT)


def require_same_suite(folder: Path, suite: Suite) -> None:
    if is_scorecard(folder) and (stored := stored_suite(folder)) != suite:
        raise InputError(
            f"{folder} holds a scorecard of another suite ({stored.name}, version "
            f"{stored.version}). It still opens in report. Choose another folder with --out."
        )


def store_suite(folder: Path, suite: Suite) -> None:
    if not is_scorecard(folder):
        with atomic_write(folder / SUITE_FILE) as draft:
            draft.write_bytes(_SUITE.dump_json(suite, indent=2) + b"\n")
