"""Tables as a LaTeX document, from which each can be lifted into a paper."""

import unicodedata
from collections.abc import Iterator, Sequence
from textwrap import wrap

from .tables import Block, ReportTable, blocks

_WIDTH = 105
_LINES = 48
_SPECIAL = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    # At the start of a row, these two would be read as arguments of the line break before it.
    "[": "{[}",
    "*": "{*}",
    "]": "{]}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "×": r"$\times$",
    "±": r"$\pm$",
    "ß": r"\ss{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))


def document(tables: Sequence[ReportTable]) -> str:
    lines = [
        r"\documentclass{article}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{booktabs}",
        r"\begin{document}",
    ]
    floats = (lines for table in tables for lines in _floats(table))
    for number, one in enumerate(floats, start=1):
        # LaTeX can hold back only so many tables.
        lines += ["", *one] + [r"\clearpage"] * (number % 12 == 0)
    return "\n".join([*lines, "", r"\end{document}", ""])


def _floats(table: ReportTable) -> Iterator[list[str]]:
    parts = [(block, rows) for block in blocks(table, _WIDTH) for rows in _pages(block)]
    for number, (block, rows) in enumerate(parts, start=1):
        title = table.title + (f" ({number} of {len(parts)})" if len(parts) > 1 else "")
        layout = "".join("l" if n < table.keys else "r" for n in range(len(block.columns)))
        notes = table.notes if number == len(parts) else ()
        yield [
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"\caption{{{escape(title)}}}",
            rf"\begin{{tabular}}{{{layout}}}",
            r"\toprule",
            _row(block.columns, block.widths, layout, "b"),
            r"\midrule",
            *(_row(row, block.widths, layout, "t") for row in rows),
            r"\bottomrule",
            r"\end{tabular}",
            *(rf"\par\smallskip{{\footnotesize\raggedright {escape(note)}\par}}" for note in notes),
            r"\end{table}",
        ]


def _pages(block: Block) -> list[list[Sequence[str]]]:
    pages: list[list[Sequence[str]]] = [[]]
    used = 0
    for row in block.rows:
        height = max(len(_lines(*pair)) for pair in zip(row, block.widths, strict=True))
        if used + height > _LINES:
            pages, used = [*pages, []], 0
        pages[-1].append(row)
        used += height
    return pages


def _lines(entry: str, width: int) -> list[str]:
    parts = (wrap(part, width, break_on_hyphens=False) for part in entry.split("\n"))
    return [line for lines in parts for line in lines]


def _row(entries: Sequence[str], widths: Sequence[int], layout: str, anchor: str) -> str:
    cells = []
    for entry, width, side in zip(entries, widths, layout, strict=True):
        lines = [escape(line) for line in _lines(entry, width)]
        text = r"\\".join(lines)
        stack = rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
        cells.append(stack if len(lines) > 1 else text)
    return " & ".join(cells) + r" \\"


def escape(text: str) -> str:
    """Plain ASCII that pdfLaTeX sets as `text`. A character that it lacks is named by its code."""
    characters = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(
        _character(c, characters[max(n - 1, 0) : n + 2]) for n, c in enumerate(characters)
    )


def _character(character: str, context: str) -> str:
    if character == "-":
        before, _, after = context.rpartition("-")
        return "$-$" if after.isdigit() and before in ("", " ", "[") else "-"
    if character in _SPECIAL:
        return _SPECIAL[character]
    if " " <= character <= "~":
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"(U+{ord(character):04X})"
