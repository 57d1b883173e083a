"""The one place that reads the files that users hand us, however they were saved."""

import codecs
import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .errors import InputError

MAX_BYTES = 256 * 2**20
MAX_NESTING = 64
_BRACKETS = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[\]{}]', re.DOTALL)


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """A text file with plain line ends. UTF-8, UTF-16 with a BOM and Windows-1252 all read."""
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
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if wide else ("utf-8-sig", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{path} is not text. Unpack it if it is an archive, or save it as UTF-8.")


def read_json(path: Path) -> Any:
    """The value in a JSON file."""
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path} is empty. Give a file that holds JSON.")
    return _parse_json(text, path, first_line=1)


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """The line number and value of each line of a JSON Lines file that is not blank."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if line.strip():
            yield number, _parse_json(line, path, first_line=number)


def read_toml(path: Path) -> dict[str, Any]:
    """The table in a TOML file of at most 1 MiB."""
    try:
        return tomllib.loads(read_text(path, max_bytes=2**20))
    except RecursionError:
        raise InputError(f"{path} is nested too deeply. Flatten it.") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Mend that line.") from None


def _parse_json(text: str, path: Path, first_line: int) -> Any:
    depth = 0
    for match in _BRACKETS.finditer(text):
        depth += (match[0] in "[{") - (match[0] in "]}")
        if depth > MAX_NESTING:
            raise InputError(f"{path} is nested over {MAX_NESTING} levels deep. Check the file.")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path} is not valid JSON at line {error.lineno + first_line - 1}, column "
            f"{error.colno}: {error.msg}. Mend it there, or get the file again if it is cut short."
        ) from None
    except ValueError:
        raise InputError(f"{path} holds a number that is far too long. Check the file.") from None
