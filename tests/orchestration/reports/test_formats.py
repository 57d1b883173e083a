import csv
import json
import shutil
import subprocess
from io import StringIO
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from minddial.environments import InputError
from minddial.orchestration.reports import ReportTable, render

AWKWARD = [
    "=1+1",
    " @SUM(A1)",
    "-2+3",
    "a;=cmd",
    "[bold]x[/bold] \x1b[2J",
    "<script>alert(1)</script>",
    "![x](y.png) a|b *c*",
    "[1] \\input{x} 100% $_&#^~{",
    "*é 中 🙂\nmore",
]
TABLE = ReportTable(
    AWKWARD[7], ["Name", AWKWARD[0]], [[text, "-1.50 [-2.00, 0.25]"] for text in AWKWARD], AWKWARD
)
WIDE = ReportTable(
    "Wide",
    ["Name", *(f"Metric number {n}" for n in range(12))],
    [["x" * 100, *(f"{n}.25 [{n}.00, {n}.50]" for n in range(12))]] * 30,
)


def test_a_spreadsheet_gets_numbers_as_numbers_and_no_formula():
    heading, *rows = csv.reader(StringIO(render([TABLE], "csv")))
    assert {len(row) for row in rows} == {len(heading)}
    assert rows[0][1:] == ["'=1+1", "'=1+1", "-1.50", "-2.00", "0.25"]
    pieces = [piece.strip() for row in rows for entry in row[:3] for piece in entry.split(";")]
    assert not [piece for piece in pieces if piece.startswith(("=", "+", "-", "@"))]


def test_markdown_stays_a_table_of_text():
    html = MarkdownIt().enable("table").render(render([TABLE], "markdown"))
    assert html.count("<td") == 2 * len(AWKWARD)
    assert "![x](y.png) a|b *c*" in html
    assert not [tag for tag in ("<script", "<img", "<a ", "<em") if tag in html]


def test_the_terminal_obeys_nothing_and_loses_no_figure_at_80_columns():
    text = render([TABLE, WIDE], "text")
    assert "\x1b" not in text
    assert "[bold]x[/bold]" in text
    assert max(map(len, text.splitlines())) <= 80
    assert all(text.count(f" [{n}.00, {n}.50]") == 30 for n in range(12))


def test_json_keeps_every_text_as_it_is():
    (table,) = json.loads(render([TABLE], "json"))["tables"]
    assert table["notes"] == AWKWARD


def test_latex_is_escaped():
    text = render([TABLE], "latex")
    assert text.isascii()
    assert r"\textbackslash{}input\{x\} 100\% \$\_\&\#\textasciicircum{}\textasciitilde{}\{" in text
    assert "$-$1.50 {[}$-$2.00, 0.25{]}" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles():
    Path("report.tex").write_text(render([TABLE, WIDE, ReportTable("Empty", ["A"], [])], "latex"))
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report.tex"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert "too large" not in done.stdout


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="Did you mean 'markdown'"):
        render([TABLE], "markdwn")
