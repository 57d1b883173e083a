"""The public corpora, which are not part of the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("MINDDIAL_TEST_DATA", ROOT.parent / "shared" / "data"))


def corpus(name):
    """The path of a corpus file. The calling test is skipped where it is absent."""
    path = DATA / name
    if not path.exists():
        pytest.skip(f"needs the public file {name}: set MINDDIAL_TEST_DATA to its data folder")
    return path
