"""Writing a file that a user asked for."""

from pathlib import Path
from tempfile import TemporaryFile

from minddial.environments import InputError, MindDialError
from minddial.environments.files import atomic_write

_RUN_FILES = ("run.json", "games.jsonl", "unfinished.jsonl", "cache.sqlite")


def write_output(path: Path, content: str | bytes) -> None:
    """The file appears whole or not at all, and never replaces a part of a run."""
    _require_free(path)
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe, which must not be replaced.
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as draft:
            draft.write_bytes(data)
    except OSError as error:
        raise _unwritable(path, error) from None


def require_writable(path: Path) -> None:
    """Raises before a long job what `write_output` would raise after it."""
    _require_free(path)
    if path.is_file() or not path.exists():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=path.parent).close()
        except OSError as error:
            raise _unwritable(path, error) from None


def _require_free(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if _is_part_of_a_run(path.resolve()):
        raise InputError(f"{path} is part of a run. Choose another name.")


def _unwritable(path: Path, error: OSError) -> MindDialError:
    blocked = isinstance(error, FileExistsError | NotADirectoryError)
    cause = "a part of that path is a file, not a folder" if blocked else error.strerror
    return MindDialError(f"Cannot write {path}: {cause}. Choose another.")


def _is_part_of_a_run(path: Path) -> bool:
    if path.parent.name == "participants":
        return path.suffix == ".json" and (path.parent.parent / "study.json").exists()
    if path.name in ("study.json", "suite.json"):
        return path.with_name("run.json").exists()
    return path.name in _RUN_FILES and path.exists()
