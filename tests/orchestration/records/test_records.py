"""What is recorded of a game, and that stored runs open."""

import asyncio
import json
import shutil

import pytest

from minddial.environments import InputError
from minddial.orchestration import Run, evaluate, play
from support.data import ROOT
from support.games import Camp, Friends, call, events, model_at, script
from support.server import FakeServer

SAMPLE = ROOT / "tests" / "samples" / "run-v1"


def edges(graph, kind):
    """Each edge of a kind, as its two labels and its slot."""
    label = graph.nodes(data="label")
    return {
        (label[one], label[other], data.get("slot"))
        for one, other, data in graph.edges(data=True)
        if data["kind"] == kind
    }


@pytest.fixture
def game():
    """Alice believes Jane and thinks that Bob believes Tom. Bob believes Quentin, and reads her."""
    alices = script(
        first_belief="Surfing|Jane|unknown",
        second_belief="Surfing|Tom|unknown",
        utterance="Any surfers?",
        finished="unknown",
    )
    bobs = script(
        first_belief="Surfing|Quentin|unknown",
        second_belief="Surfing|Jane|unknown",
        finished="unknown",
    )
    with FakeServer(alices) as alice, FakeServer(bobs) as bob:
        return play(Friends(), [model_at(alice), model_at(bob)], max_turns=2, out="run")


def test_a_stored_game_is_the_game_that_was_played(game):
    stored = Run("run").game()
    assert (stored.setup, stored.views, stored.history) == (game.setup, game.views, game.history)
    assert stored.events == game.events
    assert stored.scenario["tables"][1][0] == ["Falconry", "Zebedee", "Indoor"]


def test_the_graph_holds_both_orders_with_agreement_conflict_and_cause(game):
    graph = game.graph(2)
    assert edges(graph, "believes") >= {
        ("Alice believes", "Jane", "name"),
        ("Alice thinks Bob believes", "Tom", "name"),
        ("Bob believes", "Quentin", "name"),
    }
    assert ("Bob believes", "location", "location") in edges(graph, "unknown")
    assert ("Bob thinks Alice believes", "Alice believes", "name") in edges(graph, "agrees")
    assert ("Alice thinks Bob believes", "Bob believes", "name") in edges(graph, "conflicts")
    assert ("Any surfers?", "Bob believes", "hobby") in edges(graph, "changed")


def test_each_move_records_whether_a_picture_of_the_other_was_right(game):
    matches = {match.seat: match for match in events(game, "moved")[1].matches}
    assert matches[0].slots == {"hobby": True, "name": False, "location": True}
    assert (matches[0].matched, matches[1].matched) == (False, True)


def test_shares_are_compared_from_one_side():
    mine, yours = "water:3/0, firewood:1/2, food:0/3", "water:0/3, firewood:2/1, food:3/0"
    handlers = [script(first_belief=s, second_belief=s, finished="no") for s in (mine, yours)]
    with FakeServer(handlers[0]) as alice, FakeServer(handlers[1]) as bob:
        game = play(Camp(), [model_at(alice), model_at(bob)], max_turns=2)
    assert [match.matched for match in events(game, "moved")[1].matches] == [True, True]
    assert not edges(game.graph(2), "conflicts")


def test_a_turn_that_the_game_lacks_is_refused(game):
    with pytest.raises(InputError, match="from 1 to 2"):
        game.graph(3)


def test_games_are_played_inside_a_running_event_loop():
    async def notebook_cell():
        return play(Friends()), evaluate("casino", games=2)

    game, result = asyncio.run(notebook_cell())
    assert game.outcome.score.success
    assert result["games"] == 2


def test_a_run_of_format_1_opens_whole(capsys):
    folder = shutil.copytree(SAMPLE, "old")
    game = Run(folder).game()
    assert {event.kind for event in game.events} == {"called", "believed", "refused", "moved"}
    assert game.outcome.score.points == (19, 23)
    assert ("Alice believes", "3/0", "water") in edges(game.graph(1), "believes")
    assert "Shall we trade?" in call(capsys, "replay", folder).out


def test_a_newer_format_is_refused():
    folder = shutil.copytree(SAMPLE, "new")
    line = json.loads((SAMPLE / "games.jsonl").read_text()) | {"format": 2}
    (Run(folder).folder / "games.jsonl").write_text(json.dumps(line) + "\n")
    with pytest.raises(InputError, match=r"format 2.*Upgrade"):
        Run(folder).game()
