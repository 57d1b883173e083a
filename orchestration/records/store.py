"""Writing a run so that no finished game is lost or doubled, whatever kills the process."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from minddial.environments import InputError, MindDialError
from minddial.environments.files import atomic_write, first_problem, sync_folder

from .events import Called
from .game import GAME, Game, GameResult
from .run import (
    GAMES,
    MANIFEST,
    MANIFEST_FORMAT,
    MANIFEST_TYPE,
    MAX_LINE_BYTES,
    UNFINISHED,
    Run,
    RunManifest,
    StoredCell,
    is_torn,
    last_line,
)
from .settings import differing, require_same

_LEFT_OUT = "(The prompts of this game are left out, since they would make its record too long.)"


def new_folder(name: str) -> Path:
    """A fresh folder under `runs/`, for a run that was given none."""
    stem = f"{''.join(c if c.isalnum() else '-' for c in name)}-{datetime.now():%Y%m%d-%H%M%S}"
    for number in count(1):
        folder = Path("runs", stem if number == 1 else f"{stem}-{number}")
        with _writing(folder):
            folder.parent.mkdir(exist_ok=True)
            with suppress(FileExistsError):
                folder.mkdir()
                break
    return folder


@contextmanager
def open_store(folder: Path, cells: Mapping[str, StoredCell]) -> Iterator["Store"]:
    """Begins or resumes a run, and keeps every other process out of it meanwhile."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder for the run.")
    lock = FileLock(folder / ".lock", blocking=False)
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"Another process is writing to {folder}. Wait for it, or choose another folder."
            ) from None
    try:
        with _writing(folder):
            _record_cells(folder, cells)
            for name in (GAMES, UNFINISHED):
                _mend_tail(folder / name)
            (folder / GAMES).touch()
            sync_folder(folder)
        yield Store(folder)
    finally:
        lock.release()


@dataclass(frozen=True, slots=True)
class EncodedGame(GameResult):
    """A game as its line in the run, which is much cheaper to send between processes."""

    line: bytes


def encode(game: Game | EncodedGame) -> EncodedGame:
    if isinstance(game, EncodedGame):
        return game
    return EncodedGame(game.format, game.id, game.setup, game.outcome, _readable_line(game))


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.run = Run(folder)

    def keep(self, game: Game | EncodedGame) -> None:
        """Returns once the game is on the disk."""
        path = self.folder / (GAMES if game.outcome.status == "finished" else UNFINISHED)
        line = memoryview(encode(game).line)
        with _writing(self.folder), path.open("ab", buffering=0) as file:
            start = file.tell()
            try:
                while line:
                    line = line[file.write(line) :]
                os.fsync(file.fileno())
            except BaseException:
                # Half a line would swallow the next game that is written after it.
                file.truncate(start)
                raise


def _record_cells(folder: Path, cells: Mapping[str, StoredCell]) -> None:
    games = folder / GAMES
    played = games.exists() and games.stat().st_size > 0
    if (folder / MANIFEST).exists():
        stored = Run(folder).manifest
    elif played:
        raise InputError(f"{folder} has games but no {MANIFEST}. Choose another folder.")
    else:
        stored = RunManifest(MANIFEST_FORMAT, version("minddial"), {})
    kept = stored.cells if played else {}
    if kept and not kept.keys() & cells.keys():
        _refuse_changes(folder, next(iter(kept.values())), next(iter(cells.values())))
    changed = [
        label
        for label, cell in cells.items()
        if label in stored.cells and differing(stored.cells[label].settings, cell.settings)
    ]
    # Counting the games reads the whole run, so it is left out when the same command goes on.
    moved_on = changed or any(
        label not in cells or (cell.games or 0) > (cells[label].games or 0)
        for label, cell in kept.items()
    )
    scored = Counter(result.setup.cell for result in Run(folder).results()) if moved_on else {}
    # A cell with no finished game has nothing to mix with, so a mistyped model can be put right.
    for label in changed:
        if label in scored:
            _refuse_changes(folder, stored.cells[label], cells[label])
    merged = {label: cell for label, cell in kept.items() if label in scored or label in cells}
    for label, cell in cells.items():
        asked = cell.games and max(cell.games, scored.get(label, 0))
        earlier = kept[label].earlier_games if label in kept else 0
        earlier = scored.get(label, 0) if label in changed else earlier
        merged[label] = replace(cell, games=asked, earlier_games=earlier)
    manifest = RunManifest(MANIFEST_FORMAT, stored.minddial, merged)
    if manifest != stored:
        with atomic_write(folder / MANIFEST) as draft:
            draft.write_bytes(MANIFEST_TYPE.dump_json(manifest, indent=2) + b"\n")


def _refuse_changes(folder: Path, stored: StoredCell, asked: StoredCell) -> None:
    require_same(folder, f"games of {stored.cell.label}", stored.settings, asked.settings)


def _mend_tail(path: Path) -> None:
    """Drops a torn last line, and ends a whole one that lacks only its line break."""
    if not path.exists() or not (last := last_line(path)):
        return
    with path.open("r+b") as file:
        end = file.seek(0, os.SEEK_END)
        if is_torn(last):
            file.truncate(end - len(last))
        else:
            file.write(b"\n")


def _readable_line(game: Game) -> bytes:
    """The game's line, which is known to read back. One that is too long loses its prompts."""
    try:
        line = GAME.dump_json(game, warnings=False)
        if len(line) + 1 >= MAX_LINE_BYTES:
            events = (
                replace(event, prompt=_LEFT_OUT) if isinstance(event, Called) else event
                for event in game.events
            )
            line = GAME.dump_json(replace(game, events=tuple(events)))
        if len(line) + 1 >= MAX_LINE_BYTES:
            raise MindDialError(f"The game {game.id} is too long to store. Lower --max-turns.")
        GAME.validate_json(line)
    except ValueError as error:
        problem = first_problem(error) if isinstance(error, ValidationError) else error
        raise MindDialError(
            f"The game {game.id} cannot be stored ({problem}). Its task or one of its players "
            "gave a value of the wrong type, or a number that is not finite. Mend that code."
        ) from None
    return line + b"\n"


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MindDialError(
            f"Cannot write to {folder}: {error.strerror}. Games already there are safe. "
            "Make room or choose another folder with --out, and run the command again."
        ) from None
