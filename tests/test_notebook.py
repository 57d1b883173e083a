"""The example notebook runs in a real kernel, and its results display themselves."""

import nbformat
import pytest
from nbclient import NotebookClient

from support.data import ROOT


@pytest.mark.slow
def test_the_tour_shows_a_game_a_report_and_beliefs(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, startup_timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    game, report, rows, accuracy = (output["data"] for output in outputs)
    assert "They found 8 of their 8 things." in game["text/html"]
    assert "<img" in game["text/html"]
    assert "house: differences from planner" in report["text/markdown"]
    assert "<th>truth</th>" in rows["text/html"]
    assert "<th>order</th>" in accuracy["text/html"]
