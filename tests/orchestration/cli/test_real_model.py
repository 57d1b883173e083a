"""A real small model plays real scenarios. It plays badly: these tests prove the plumbing."""

from pathlib import Path

import pytest

from minddial.orchestration import play
from support.data import DATA
from support.games import events
from support.real_server import MODEL, real_server

pytestmark = pytest.mark.slow
FILES = {"casino": "casino/casino_test.json", "mutualfriend": "mutualfriend/test_first5.json"}


@pytest.fixture(scope="module")
def server_url():
    with real_server() as url:
        yield url


def played_by(spec, task):
    """On the official scenarios where they are at hand, and otherwise on generated ones."""
    data = Path(DATA, FILES[task])
    game = play(task, agent=spec, data=data if data.exists() else None, max_turns=2)
    assert game.outcome.status == "finished"
    calls = events(game, "called")
    assert {call.model for call in calls} == {spec.partition(",")[0]}
    assert all(call.input_tokens > 100 and call.output_tokens > 0 for call in calls)
    for played in game.history:
        assert any(played.utterance[:10] in " ".join(call.reply.split()) for call in calls)
    return game


@pytest.mark.parametrize("task", FILES)
def test_a_local_model_finishes_a_game_with_readable_beliefs(task):
    game = played_by(f"hf:{MODEL},temperature=0", task)
    assert game.outcome.turns >= 1
    assert len(events(game, "believed")) >= len(game.history)
    for event in events(game, "believed"):
        assert not any(b.unreadable for b in (event.beliefs.first, *event.beliefs.second.values()))


@pytest.mark.parametrize("task", FILES)
def test_a_model_on_a_real_server_finishes_a_game(server_url, task):
    game = played_by(f"openai:{MODEL},base_url={server_url},max_tokens=32,level=first", task)
    assert events(game, "believed")
