"""Reading the files that users give us, and writing files that are never left half done."""

import json
import os
import shutil
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from pydantic import TypeAdapter, ValidationError

from .errors import InputError

T = TypeVar("T")
MAX_BYTES = 256 * 2**20
_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "cp1252")
_RENAME_WAITS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


def read_text(path: str | Path, max_bytes: int = MAX_BYTES) -> str:
    """Returns the text of a file, with every line ended by a plain line feed.

    Args:
        path: A file in UTF-8, Windows-1252, or UTF-16 with a byte order mark.
        max_bytes: A larger file raises `InputError`, as does one that is missing or not text.

    Example:
        names = read_text("names.txt").splitlines()
    """
    from bs4 import UnicodeDammit  # It is slow to import, and most commands read no file.

    path = Path(path)
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > max_bytes
            data = b"" if too_large else file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Give the path of a file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if too_large or len(data) > max_bytes:
        raise InputError(f"{path} is over the limit of {max_bytes / 2**20:g} MiB. Split it.")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup or ""
    guessed = decoded.contains_replacement_characters or decoded.original_encoding not in _ENCODINGS
    if "\0" in text or (text and guessed):
        raise InputError(f"{path} is not text. Unpack it if it is an archive, or save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: str | Path) -> Any:
    """Returns the value in a JSON file, or raises an `InputError` that names the faulty line.

    Args:
        path: A file that `read_text` can read.

    Example:
        scenarios = read_json("scenarios.json")
    """
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path} is empty. Give a file that holds JSON.")
    return _parse_json(text, path, first_line=1)


def read_json_lines(path: str | Path, kind: Any = Any) -> Iterator[tuple[int, Any]]:
    """Yields the number and the value of each line of a JSON Lines file that is not blank.

    Args:
        path: A file that `read_text` can read. It may also hold one indented list of the values.
        kind: A type that pydantic can check, such as a dataclass. Each value is made into one.
            A line that does not fit raises an `InputError` that names the line and the field.

    Example:
        rolls = [roll for _, roll in read_json_lines("rolls.jsonl", list[int])]
    """
    from pydantic import TypeAdapter, ValidationError

    adapter = TypeAdapter(kind)
    text = read_text(path)
    lines = [(n, line) for n, line in enumerate(text.split("\n"), start=1) if line.strip()]
    if lines and lines[0][1].strip() == "[":
        unit, values = "item", list(enumerate(_parse_json(text, path, first_line=1), start=1))
    else:
        unit, values = "line", [(n, _parse_json(line, path, first_line=n)) for n, line in lines]
    for number, value in values:
        try:
            yield number, adapter.validate_python(value)
        except ValidationError as error:
            raise InputError(
                f"{path}, {unit} {number}, is not in the expected format ({first_problem(error)}). "
                "Mend it, or check that this is the right file."
            ) from None


def read_toml(path: Path) -> dict[str, Any]:
    """The table in a TOML file of at most 1 MiB."""
    try:
        return tomllib.loads(read_text(path, max_bytes=2**20))
    except RecursionError:
        raise InputError(f"{path} is nested too deeply. Flatten it.") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Mend that line.") from None


def read_versioned(path: Path, kind: type[T], newest: int, key: str = "format") -> T:
    """Reads a JSON file that MindDial stored, which gives its format's version under `key`."""
    data = read_json(path)
    require_known_format(data.get(key) if isinstance(data, dict) else None, newest, path)
    try:
        return TypeAdapter(kind).validate_python(data)
    except ValidationError as error:
        raise InputError(f"{path} is damaged at {first_problem(error)}. Restore it.") from None


def require_known_format(version: object, newest: int, place: str | Path) -> None:
    if isinstance(version, int) and version > newest:
        raise InputError(f"{place} has format {version}, from a newer MindDial. Upgrade to use it.")


def first_problem(error: ValidationError) -> str:
    """Where a value first fails to fit its type, and how."""
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or 'the top'}: {first['msg']}"


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yields a temporary path, and renames the file or folder written there to `path`.

    If the block fails or the power is cut, `path` is either as it was or complete.
    """
    draft = path.with_name(f".{path.name[:60]}.{uuid4().hex[:8]}.part")
    try:
        yield draft
        if draft.is_file():
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
        for wait in _RENAME_WAITS:  # Windows refuses the rename while a reader has `path` open.
            with suppress(PermissionError):
                draft.replace(path)
                break
            time.sleep(wait)
        else:
            draft.replace(path)
        sync_folder(path.parent)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            draft.unlink()


def sync_folder(folder: Path) -> None:
    """Makes a folder's new file names survive a power cut, on systems that allow it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _parse_json(text: str, path: str | Path, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path} is not valid JSON at line {error.lineno + first_line - 1}, column "
            f"{error.colno}: {error.msg}. Mend it there, or get the file again if it is cut short."
        ) from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply. Check the file.") from None
    except ValueError:
        raise InputError(f"{path} holds a number that is far too long. Check the file.") from None
