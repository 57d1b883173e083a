"""Tables as text for a terminal, Markdown, CSV, LaTeX or JSON. In each, their words stay words."""

import csv
import json
import re
from collections.abc import Sequence
from io import StringIO

from rich import box
from rich.console import Console
from rich.table import Table

from minddial.environments.errors import unknown_name

from ..display.text import printable, safe
from . import latex
from .tables import INTERVAL, NUMBER, WARNING, Block, ReportTable, blocks

# A bracket is harmless unless a link's target follows it, and intervals read better bare.
_MARKDOWN = re.compile(r"[\\`*_|<>&~$#]|(?<=\])[(\[:]")


def render(tables: Sequence[ReportTable], format: str = "text") -> str:
    """`format` is text (80 columns), markdown, csv, latex or json."""
    writers = {
        "text": _text,
        "markdown": _markdown,
        "csv": _csv,
        "latex": latex.document,
        "json": _json,
    }
    if format not in writers:
        raise unknown_name("format", format, writers)
    return writers[format](tables)


def show(console: Console, tables: Sequence[ReportTable]) -> None:
    for number, table in enumerate(tables):
        if number:
            console.print()
        console.print(safe(table.title, "bold"))
        for part, block in enumerate(blocks(table, console.width)):
            if part:
                console.print()
            console.print(_drawn(block, table.keys))
        for note in table.notes:
            console.print(safe(note, "yellow" if note.startswith(WARNING) else "dim"))


def table_json(table: ReportTable) -> dict[str, object]:
    return {
        "title": table.title,
        "columns": list(table.columns),
        "rows": [list(row) for row in table.rows],
        "notes": list(table.notes),
    }


def _drawn(block: Block, keys: int) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column, (name, width) in enumerate(zip(block.columns, block.widths, strict=True)):
        drawn.add_column(
            safe(name), justify="left" if column < keys else "right", width=width, overflow="fold"
        )
    above: Sequence[str] = ()
    for row in block.rows:
        entries = [safe(entry) for entry in row]
        for entry in entries[keys:]:
            entry.highlight_regex(r"\[.*\]$", "dim")
        drawn.add_row("" if keys > 1 and row[:1] == above[:1] else entries[0], *entries[1:])
        above = row
    return drawn


def _text(tables: Sequence[ReportTable]) -> str:
    text = StringIO()
    show(Console(file=text, width=80, color_system=None, force_jupyter=False), tables)
    return "".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines())


def _markdown(tables: Sequence[ReportTable]) -> str:
    def words(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", printable(" ".join(text.split())))

    def line(entries: Sequence[str]) -> str:
        return f"| {' | '.join(entries)} |"

    parts = []
    for table in tables:
        rule = ["---" if n < table.keys else "---:" for n in range(len(table.columns))]
        heading, *rows = ([words(entry) for entry in row] for row in [table.columns, *table.rows])
        grid = "\n".join(map(line, [heading, rule, *rows]))
        parts += [f"## {words(table.title)}", grid, *map(words, table.notes)]
    return "\n\n".join(parts) + "\n"


def _csv(tables: Sequence[ReportTable]) -> str:
    """A line for each entry, so that tables of any shape make one sheet that can be pivoted."""
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["table", "row", "column", "value", "low", "high"])
    for table in tables:
        lines = [
            [" / ".join(filter(None, row[: table.keys])), column, *_split(entry)]
            for row in table.rows
            for column, entry in zip(table.columns[table.keys :], row[table.keys :], strict=True)
            if entry
        ]
        lines += [[note, "note", "", "", ""] for note in table.notes]
        writer.writerows(map(inert, [table.title, *line]) for line in lines)
    return text.getvalue()


def _split(entry: str) -> Sequence[str]:
    return match.groups() if (match := INTERVAL.fullmatch(entry)) else (entry, "", "")


def inert(entry: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    if re.fullmatch(NUMBER, entry):
        return entry.removeprefix("+")
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
    return re.sub(r"(^|;)(?=[ \"]*[=+@-])", r"\1'", printable(" ".join(entry.split())))


def _json(tables: Sequence[ReportTable]) -> str:
    return json.dumps({"tables": [table_json(table) for table in tables]}, indent=2) + "\n"
