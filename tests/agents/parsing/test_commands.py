"""The slash commands of people and of users' own agents."""

from dataclasses import replace

import pytest

from minddial.agents.parsing.commands import read_move
from minddial.environments import Action, IllegalMove, Move
from support.games import Camp, Friends, opening

FRIENDS, CAMP = opening(Friends()), opening(Camp())
JANE = Action("select", {"hobby": "Surfing", "name": "Jane", "location": "Outdoor"})
SPLIT = Action("propose", {"water": "3/0", "firewood": "1/2", "food": "0/3"})


@pytest.mark.parametrize(
    ("view", "typed", "move"),
    [
        (FRIENDS, "/select 1", Move("", JANE)),
        (FRIENDS, "  /SELECT surfing|jane|outdoor ", Move("", JANE)),
        (FRIENDS, "/select surfing", Move("", JANE)),
        (FRIENDS, "Got it! /select 1", Move("Got it!", JANE)),
        (CAMP, "/propose water=3 firewood=1 food=0", Move("", SPLIT)),
        (CAMP, "/propose food:0/3, water:3/0, firewood:1/2", Move("", SPLIT)),
        (CAMP, "/propose 3 water, 1 firewood, 0 food", Move("", SPLIT)),
        (CAMP, "/propose 3 1 0", Move("", SPLIT)),
        (CAMP, "/accept thanks", Move("thanks", Action("accept"))),
        (CAMP, "/walk", Move("", Action("walk"))),
        (CAMP, "I want food / water, 2/1 each", Move("I want food / water, 2/1 each")),
    ],
)
def test_a_typed_line_is_a_move(view, typed, move):
    assert read_move(view, typed) == move


@pytest.mark.parametrize(
    ("view", "typed", "advice"),
    [
        (FRIENDS, "/slect 1", "Did you mean /select"),
        (FRIENDS, "ok then /selct 1", "Did you mean /select"),
        (FRIENDS, "/select", "/select ROW"),
        (FRIENDS, "/select 4", "from 1 to 3"),
        (FRIENDS, "/select chess", "2 rows fit"),
        (CAMP, "/propose water=3", "leaves out firewood, food"),
        (CAMP, "/accept /walk", "one command at a time"),
    ],
)
def test_a_mistyped_command_is_explained_and_never_spoken(view, typed, advice):
    with pytest.raises(IllegalMove, match=advice):
        read_move(view, typed)


THREE = replace(CAMP, names=("Alice", "Bob", "Carol"), whispers=True, changing=True)


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("/whisper Bob take the water", Move("take the water", to=(1,))),
        ("/WHISPER to carol: hi", Move("hi", to=(2,))),
        ("/whisper Carol,Bob hi", Move("hi", to=(1, 2))),
        ("/whisper Bob and Carol: hi", Move("hi", to=(1, 2))),
        ("/whisper Bob Carol is bluffing", Move("Carol is bluffing", to=(1,))),
        ("/whisper Bob, Carol is bluffing", Move("Carol is bluffing", to=(1,))),
        ("/whisper Bob fine by me /accept", Move("fine by me", Action("accept"), (1,))),
        ("/whisper Bob fine\n/accept", Move("fine", Action("accept"), (1,))),
    ],
)
def test_a_whisper_goes_only_to_those_who_are_listed(typed, move):
    assert read_move(THREE, typed) == move


@pytest.mark.parametrize(
    ("view", "typed", "advice"),
    [
        (THREE, "/whisper the water is mine", "out of Bob, Carol"),
        (THREE, "/whisper Alice hi", "out of Bob, Carol"),
        (THREE, "/whisper Bob", "needs some words"),
        (THREE, "hello all /whisper Bob secret", "all whispered or all aloud"),
        (THREE, "/whisper Bob a /whisper Carol b", "one whisper at a time"),
        (THREE, "ok /wisper Bob secret", "Did you mean /whisper"),
        (CAMP, "/whisper Bob secret", "no command /whisper"),
    ],
)
def test_a_mistaken_whisper_is_never_spoken(view, typed, advice):
    with pytest.raises(IllegalMove, match=advice):
        read_move(view, typed)
