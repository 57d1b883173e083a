"""The public corpora, which are not part of the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("MINDDIAL_TEST_DATA", ROOT.parent / "shared" / "data"))
MISSING = "needs the corpus file"


def corpus(name):
    """The path of a corpus file.

    Where it is absent the calling test is skipped, or fails if MINDDIAL_REQUIRE_TEST_DATA is set.
    """
    path = DATA / name
    if not path.exists():
        stop = pytest.fail if os.environ.get("MINDDIAL_REQUIRE_TEST_DATA") else pytest.skip
        stop(f"{MISSING} {name}, which is not in {DATA}")
    return path
