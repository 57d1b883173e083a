import io
import json
import sys

import pytest

from minddial.orchestration.cli import main


@pytest.fixture
def minddial(capsys, monkeypatch):
    """Runs a command with --json, checks its exit status, and gives the object."""

    def run(*words, status=0, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        found = main([*map(str, words), "--json"])
        out, err = capsys.readouterr()
        assert found == status, err
        return json.loads(out)

    return run
