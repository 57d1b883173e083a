"""Commands and models' answers take a value in the spellings that talk takes."""

from dataclasses import replace

import pytest

from minddial.agents.parsing.commands import read_move
from minddial.agents.parsing.values import read_belief
from minddial.environments import ActionForm, IllegalMove, Slot
from support.games import FRIEND, Camp, Friends, opening

ROOM = Slot("room", ["living room", "kitchen", "attic"], synonyms={"attic": ["loft"]})
DICE = Slot("total", range(2, 13))


def command(slot, typed):
    view = replace(opening(Camp()), actions=(ActionForm("pick", "pick", [slot]),))
    return read_move(view, f"/pick {typed}").action.values[slot.name]


@pytest.mark.parametrize(
    ("slot", "typed", "value"),
    [
        (ROOM, "kitchn", "kitchen"),
        (ROOM, "in the loft", "attic"),
        (ROOM, "livingroom", "living room"),
        (DICE, "eleven", "11"),
    ],
)
def test_another_spelling_of_a_value_is_that_value(slot, typed, value):
    assert command(slot, typed) == value
    assert read_belief([slot], typed).values == {slot.name: value}


@pytest.mark.parametrize("typed", ["not the kitchn", "kitchn or the loft", "garden"])
def test_a_denied_doubtful_or_unknown_value_is_refused(typed):
    with pytest.raises(IllegalMove):
        command(ROOM, typed)


def test_an_open_slot_keeps_a_new_value_that_resembles_a_known_one():
    slots = [Slot("name", ["Maria"], open=True), Slot("major", ["Marine Biology"], open=True)]
    assert read_belief(slots, "Marie|Biology").values == {"name": "Marie", "major": "Biology"}
    assert read_belief(slots, "maria|marine-biology").values["major"] == "Marine Biology"


@pytest.mark.parametrize("typed", ["surfng jane", "jane surfer", "surfin|Jane|outdoors"])
def test_a_row_is_selected_by_loosely_typed_values(typed):
    assert tuple(read_move(opening(Friends()), f"/select {typed}").action.values.values()) == FRIEND


@pytest.mark.parametrize(
    "typed",
    ["all the water, one wood and no food", "watr=three wood=1 food=none", "3 h2o 1 log 0 food"],
)
def test_shares_may_be_in_words_and_items_under_other_names(typed):
    values = read_move(opening(Camp()), f"/propose {typed}").action.values
    assert values == {"water": "3/0", "firewood": "1/2", "food": "0/3"}
