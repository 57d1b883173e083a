"""Seat specs, and users' own agents."""

import pytest

from minddial.agents.seating import Seating
from minddial.environments import InputError
from minddial.orchestration import play
from support.data import ROOT
from support.games import Camp, Friends, events
from support.server import FakeServer, last_message


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("planer", "Did you mean 'planner'"),
        ("planner,levle=first", "Did you mean 'level'"),
        ("planner,level=third", "Choose from: none, first, second, both"),
        ("planner,level=first,level=both", "given twice"),
        ("planner,temperature=1", "would do nothing"),
        ("planner,mind=bays", "Did you mean 'bayes'"),
        ("planner,calls=one", "its own mind"),
        ("openai:", "names no model"),
        ("openai:m,temperature=hot", "must be a number"),
        ("openai:m,voice=openai:n", "Only the planner takes a voice"),
        ("human,level=first", "needs a mind"),
        ("py:no_such_module:agent", "no_such_module"),
    ],
)
def test_a_bad_spec_is_refused_with_its_cause(spec, message):
    with pytest.raises(InputError, match=message):
        Seating(Friends(), spec)


def test_a_key_in_a_spec_is_refused_without_being_repeated():
    with pytest.raises(InputError, match="OPENAI_API_KEY") as refusal:
        Seating(Friends(), "openai:m,api_key=sk-verysecret123")
    assert "verysecret" not in str(refusal.value)


def test_a_model_is_its_own_mind_unless_another_is_named():
    assert Seating(Friends(), "openai:m").models["mind"].name == "m"
    spec = (
        "openai:m,temperature=1,mind=openai:n,mind.temperature=0,mind.base_url=http://127.0.0.1:1"
    )
    speaker, mind = Seating(Friends(), spec).models.values()
    assert (speaker.name, speaker.temperature, speaker.base_url) == ("m", 1, None)
    assert (mind.name, mind.temperature, mind.base_url) == ("n", 0, "http://127.0.0.1:1")


def test_a_stock_assistant_agent_plays_with_slash_commands(monkeypatch):
    replies = ["/propose water=4 firewood=0 food=0", "Fair? /propose water=3 firewood=1 food=0"]
    with FakeServer(replies) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        game = play(Camp(), [f"py:{ROOT / 'examples' / 'assistant_seat.py'}:assistant"])
    assert "We hike far." in last_message(server.requests[0])
    assert "of only 3" in last_message(server.requests[1])
    assert "Hungry twins" not in str(server.requests)
    assert game.history[0].utterance == "Fair?"
    assert game.outcome.score.points == (19, 23)
    assert len(events(game, "called", 0)) == 2


def test_an_agent_that_crashes_is_an_error_and_never_a_score(tmp_path):
    (tmp_path / "broken.py").write_text(
        "from autogen_agentchat.agents import UserProxyAgent\n"
        "def make(view):\n"
        "    return UserProxyAgent('crash', input_func=lambda prompt: 1 / 0)\n"
    )
    outcome = play(Camp(), ["py:broken.py:make"]).outcome
    assert (outcome.status, outcome.score) == ("error", None)
    assert "py:broken.py:make" in outcome.detail
