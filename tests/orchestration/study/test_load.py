import sys

import pytest

from support.data import ROOT
from support.games import spawn

LOAD = ROOT / "benchmarks" / "study_load.py"


@pytest.mark.slow
def test_twenty_scripts_lose_and_cross_nothing_when_the_server_is_killed():
    result = spawn(LOAD, "--participants", 20, program=sys.executable)
    assert result.status == 0, result.err
    found = result.json
    assert (found["kills"], found["games_stored"], found["games_rated"]) == (1, 40, 40)
    assert found["games_resumed"] > 0
    assert found["games_crossed"] == found["ratings_lost"] == found["screens_that_forgot"] == 0
