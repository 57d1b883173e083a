"""A player learns only what its seat may know."""

import json
import logging
from dataclasses import dataclass

import pytest

from minddial.environments.casino.scenario import Camper, Campsite
from minddial.environments.mutualfriend.scenarios import Scenario
from minddial.orchestration import play
from support.games import ALICES, CAMPERS, FRIEND, Camp, Friends, events, model_at, script
from support.server import FakeServer


@dataclass(frozen=True)
class OtherFriends(Friends):
    """Bob knows other people, and fewer, and the mutual friend is another of Alice's."""

    def generate(self, rng):
        bobs = (ALICES[1], ("Origami", "Ursula", "Outdoor"))
        return Scenario(("hobby", "name", "location"), (ALICES, bobs))


@dataclass(frozen=True)
class OtherCamp(Camp):
    def generate(self, rng):
        return Campsite((CAMPERS[0], Camper(("water", "food", "firewood"), ("A.", "B.", "C."))))


def sent_to_alice(task, keys, seed, **bobs_answers):
    """Every byte of Alice's requests, while Bob says the same things whatever he knows."""
    alices = script(
        finished=["Chess|Nobody|Indoor", "unknown"] if isinstance(task, Friends) else "no",
        decision="reject",
        turn=json.dumps({"utterance": "Hi", "action": "wait"}),
        voice="Hello",
    )
    bobs = script(utterance="I like chess, and I need food.", decision="reject", **bobs_answers)
    with FakeServer(alices) as alice, FakeServer(bobs) as bob:
        if "voice" in keys:
            seat = f"planner,voice=openai:scripted,base_url={alice.url}"
        else:
            seat = model_at(alice, *keys)
        play(task, [seat, model_at(bob)], max_turns=4, seed=seed)
    assert len(alice.requests) >= 2
    headers = [{k: v for k, v in sent.items() if k != "host"} for sent in alice.headers]
    # The two belief questions travel together, and arrive in either order.
    return sorted(map(json.dumps, [*alice.requests, *headers]))


SEATS = [(), ("mind=bayes",), ("calls=one",), ("voice",)]


@pytest.mark.parametrize("keys", SEATS)
def test_bobs_table_beliefs_and_selection_change_nothing_that_alice_is_sent(keys):
    one = sent_to_alice(Friends(), keys, 1, finished=["unknown", "|".join(FRIEND)])
    other = sent_to_alice(
        OtherFriends(),
        keys,
        2,
        first_belief="Origami|Ursula|Outdoor",
        finished=["unknown", "Chess|Nobody|Indoor", "Origami|Ursula|Outdoor"],
    )
    assert one == other


@pytest.mark.parametrize("keys", SEATS)
def test_bobs_priorities_change_nothing_that_alice_is_sent(keys):
    one = sent_to_alice(Camp(), keys, 1, finished="no")
    assert one == sent_to_alice(OtherCamp(), keys, 2, finished="no")


def test_what_bob_says_does_change_what_alice_is_sent():
    split = "water:0/3, firewood:1/2, food:3/0"
    quiet = sent_to_alice(Camp(), (), 1, finished="no")
    assert quiet != sent_to_alice(Camp(), (), 1, finished="yes", action=split)


def test_a_value_that_only_bob_has_is_in_none_of_alices_prompts_or_errors():
    alices = script(finished=["Falconry|Nobody|Indoor", "|".join(FRIEND)])
    bobs = script(
        first_belief="Falconry|Zebedee|Indoor",
        utterance="<think>Zebedee</think>Hi",
        finished=["Falconry|Zebedee|Outdoor", "Falconry|Zebedee|Indoor"],
    )
    with FakeServer(alices) as alice, FakeServer(bobs) as bob:
        game = play(Friends(), [model_at(alice), model_at(bob)])
    assert "Zebedee" in str(events(game, "refused", 1))
    assert events(game, "refused", 0)
    assert "Zebedee" not in str([alice.requests, events(game, "refused", 0), game.views[0]])


def test_the_runtimes_log_holds_no_secret(caplog):
    with caplog.at_level(logging.DEBUG):
        play(Friends())
    assert any(record.name.startswith("autogen") for record in caplog.records)
    assert "Zebedee" not in caplog.text
