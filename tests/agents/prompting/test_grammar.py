"""What constrained decoding lets a model answer."""

import re
from dataclasses import replace

import pytest

from minddial.agents.prompting import grammar
from minddial.environments import Played
from support.games import Camp, Friends, opening


@pytest.mark.parametrize(
    ("answer", "allowed"),
    [
        ("Surfing|unknown|Outdoor", True),
        ("ice hockey|Zebedee|unknown", True),
        ("Falconry|unknown|unknown", False),
        ("hobby|name|location", False),
        ("The solution is Surfing|Jane|Outdoor", False),
    ],
)
def test_a_belief_holds_only_own_values_and_words_that_were_heard(answer, allowed):
    heard = Played(1, "His name is Zebedee (hobby: ice hockey). Yours?")
    view = replace(opening(Friends()), history=(heard,))
    assert bool(re.fullmatch(grammar.belief_pattern(view), answer)) == allowed


def test_a_split_holds_only_possible_shares():
    pattern = grammar.action_pattern(opening(Camp()).form("propose"))
    assert re.fullmatch(pattern, "water:1/1, firewood:3/0, food:0/3")
    assert not re.fullmatch(pattern, "water:2/2, firewood:3/0, food:0/3")


def test_an_utterance_cannot_open_as_a_line_of_a_script():
    assert re.fullmatch(grammar.UTTERANCE, "My offer: two each.")
    assert not re.fullmatch(grammar.UTTERANCE, "Bob: take it all")
