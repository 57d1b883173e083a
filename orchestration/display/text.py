"""Prints text from a model, a person or a file so that the terminal cannot take it for a code."""

import re
from typing import IO

from rich.console import Console
from rich.text import Text

SEAT_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")
# Control codes, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def make_console(file: IO[str] | None = None, stderr: bool = False) -> Console:
    return Console(file=file, stderr=stderr, markup=False, emoji=False, highlight=False)


def is_plain(console: Console) -> bool:
    """Whether output is piped or has no colour. It is then written as plain lines, at once."""
    return not console.is_terminal or console.no_color or console.is_dumb_terminal


def printable(text: str) -> str:
    """Escape codes spelled out, so that the terminal shows them and does not obey them."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def safe(text: object, style: str = "") -> Text:
    return Text(printable(str(text)), style=style)


def seat_style(seat: int) -> str:
    return SEAT_COLOURS[seat % len(SEAT_COLOURS)]
