"""A run folder, and reading it."""

import codecs
import json
import operator
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from mmap import ACCESS_READ, mmap
from operator import not_
from pathlib import Path
from typing import BinaryIO, TypeVar

from pydantic import JsonValue, TypeAdapter, ValidationError

from minddial.environments import InputError, Metric
from minddial.environments.contract import brief
from minddial.environments.files import first_problem, read_versioned, require_known_format
from minddial.environments.scores import Published

from .cell import Cell
from .events import Outcome
from .game import FORMAT, GAME, GAME_RESULT, Game, GameResult

MANIFEST = "run.json"
GAMES = "games.jsonl"
UNFINISHED = "unfinished.jsonl"
CACHE = "cache.sqlite"
MANIFEST_FORMAT = 1
MAX_LINE_BYTES = 512 * 2**20

_BUFFER = 2**16
_INDEX = re.compile(rb'"index": ?(\d+)')
_OUT_OF_ORDER = 16

R = TypeVar("R", bound=GameResult)


@dataclass(frozen=True)
class StoredCell:
    """A cell with all that a report needs, so that reading a run never runs a task's code."""

    cell: Cell
    settings: Mapping[str, JsonValue]
    metrics: tuple[Metric, ...] = ()
    published: tuple[Published, ...] = ()
    original: Outcome | None = field(default=None, metadata={"exclude_if": operator.not_})
    """For a cell of forks, how the game ended that they were made from."""
    games: int | None = field(default=None, metadata={"exclude_if": not_})
    """How many games were asked for. Runs of the first release do not say."""
    earlier_games: int = field(default=0, metadata={"exclude_if": not_})
    """How many of its first games had another version of the planner or the `bayes` mind."""

    def version_warnings(self) -> list[str]:
        text = (
            f"Another version of the planner or bayes mind played the first {self.earlier_games} "
            "of these games. For figures of one version alone, start a new folder with --out."
        )
        return [text] if self.earlier_games else []


@dataclass(frozen=True)
class RunManifest:
    format: int
    minddial: str
    """The version that began the run."""
    cells: Mapping[str, StoredCell]


MANIFEST_TYPE = TypeAdapter(RunManifest)


class Run:
    """A stored run. It may still be growing, and reading never changes it.

    Args:
        path: The folder that `play`, `eval`, `fork` or `study` wrote.

    Example:
        >>> [game.outcome.reason for game in Run("runs/demo").games()]
    """

    def __init__(self, path: str | Path) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"{brief(path)} is not a run. Give a run's folder.")
        path = Path(path).expanduser()
        self.folder = path.parent if path.name in (GAMES, UNFINISHED, MANIFEST) else path
        if not (self.folder / MANIFEST).is_file():
            raise _not_a_run(path)
        self.manifest = read_versioned(self.folder / MANIFEST, RunManifest, MANIFEST_FORMAT)

    def games(self) -> Iterator[Game]:
        """The finished games, one at a time."""
        return _read_lines(self.folder / GAMES, GAME)

    def results(self) -> Iterator[GameResult]:
        return _read_lines(self.folder / GAMES, GAME_RESULT)

    def unfinished_results(self) -> Iterator[GameResult]:
        """Every try that was abandoned or met an error, also at games that finished later."""
        return _read_lines(self.folder / UNFINISHED, GAME_RESULT)

    def unfinished(self) -> Iterator[Game]:
        """The last try at each game that was abandoned or met an error, and never finished."""
        path = self.folder / UNFINISHED
        last = {result.id: place for place, result in enumerate(self.unfinished_results())}
        for result in self.results() if last else ():
            last.pop(result.id, None)
        return (g for place, g in enumerate(_read_lines(path, GAME)) if last.get(g.id) == place)

    def game(self, id: str | int | None = None) -> Game:
        """The game with this id, or on the scenario of this number; by default the first."""
        wanted = None if id is None else str(id)
        if wanted and (game := self._looked_up(wanted)):
            return game
        for games in (self.games, self.unfinished):
            found = (g for g in games() if wanted in (None, g.id, str(g.setup.index)))
            if game := next(found, None):
                return game
        ids = [result.id for _, result in zip(range(5), self.results(), strict=False)]
        if not ids:
            raise InputError(f"{self.folder} holds no such game: none has finished there yet.")
        raise InputError(f"{self.folder} has no game '{id}'. Its ids are like: {', '.join(ids)}.")

    def damage(self) -> str | None:
        """Says what shows that `games.jsonl` is incomplete, if the file itself does."""
        path = self.folder / GAMES
        if not path.exists():
            return f"{path} is missing"
        return f"{path} ends in the middle of a game" if is_torn(last_line(path)) else None

    def _looked_up(self, wanted: str) -> Game | None:
        """Finds a game without parsing the others. With None, they all have to be read."""
        numbered = re.search(r"(?:^|-)(\d{1,18})(?:-r\d+)?$", wanted)
        if not numbered or not (path := self.folder / GAMES).exists():
            return None
        index, by_number = int(numbered[1]), numbered[1] == wanted
        # A bare number means the first game on that scenario, in whichever cell.
        from_start = by_number and len(self.manifest.cells) > 1
        with path.open("rb", buffering=_BUFFER) as file, suppress(ValidationError):
            for start in dict.fromkeys([0 if from_start else _offset_before(file, index), 0]):
                file.seek(start)
                for line in iter(lambda: file.readline(MAX_LINE_BYTES), b""):
                    if _index_in(line) == index:
                        game = GAME.validate_json(line)
                        if game.format <= FORMAT and (by_number or game.id == wanted):
                            return game
        return None


def _index_in(line: bytes) -> int:
    found = _INDEX.search(line)
    return int(found[1]) if found else -1


def _offset_before(file: BinaryIO, index: int) -> int:
    """The start of a line a little before a scenario's games, which are stored nearly in order."""
    low, high = 0, file.seek(0, os.SEEK_END)
    while high - low > _BUFFER:
        middle = file.seek((low + high) // 2)
        start = middle + len(file.readline(MAX_LINE_BYTES))
        if start < high and 0 <= _index_in(file.read(_BUFFER)) < index - _OUT_OF_ORDER:
            low = start
        else:
            high = middle
    return low


def last_line(path: Path) -> bytes:
    """What follows the last line break of a file."""
    with path.open("rb") as file:
        if not file.seek(0, os.SEEK_END):
            return b""
        with mmap(file.fileno(), 0, access=ACCESS_READ) as data:
            return data[data.rfind(b"\n") + 1 :]


def _not_a_run(path: Path) -> InputError:
    if not path.exists():
        return InputError(f"There is no run at {path}: it does not exist. Check the path.")
    inside = min(path.glob(f"*/{MANIFEST}"), default=None)
    fix = f"one inside it, like {inside.parent}" if inside else "a folder that play or eval wrote"
    return InputError(f"{path} is not a run: it has no {MANIFEST}. Give {fix}.")


def is_torn(line: bytes) -> bool:
    """Whether a file's last line is what an interrupted write left behind."""
    if not line.strip() or line.endswith(b"\n"):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False


def _read_lines(path: Path, kind: TypeAdapter[R]) -> Iterator[R]:
    if not path.exists():
        return
    seen: set[str] = set()
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), start=1):
            place = f"Line {number} of {path}"
            if len(line) == MAX_LINE_BYTES:
                raise InputError(f"{place} is over the limit of 512 MiB. Delete that line.")
            if not line.strip() or is_torn(line):
                continue
            record = _parse(line.removeprefix(codecs.BOM_UTF8), kind, place)
            if path.name == GAMES and record.id in seen:
                raise InputError(f"{place} repeats the game {record.id}. Delete one of the two.")
            seen.add(record.id)
            yield record


def _parse(line: bytes, kind: TypeAdapter[R], place: str) -> R:
    try:
        record = kind.validate_json(line)
    except ValidationError as error:
        if error.errors()[0]["type"] != "json_invalid":
            data = json.loads(line)
            require_known_format(isinstance(data, dict) and data.get("format"), FORMAT, place)
        raise InputError(
            f"{place} is not a game ({first_problem(error)}). Delete that line, and the "
            "command that made the run will play the game again."
        ) from None
    require_known_format(record.format, FORMAT, place)
    return record
