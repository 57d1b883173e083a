"""The slash commands of people and of users' own agents."""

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
