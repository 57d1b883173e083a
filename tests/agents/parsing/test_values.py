"""Values and choices, as models really write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minddial.agents.parsing.choices import read_choice
from minddial.agents.parsing.values import read_action, read_belief
from minddial.agents.turn import Unusable
from minddial.environments import IllegalMove, Slot
from support.games import Camp, Friends, opening

FRIENDS, CAMP = opening(Friends()), opening(Camp())
WHOLE = ("Surfing", "Jane", "Outdoor")


@pytest.mark.parametrize(
    ("reply", "values"),
    [
        ("**Surfing** | jane | OUTDOOR.", WHOLE),
        ("```\nhobby|name|location\nSurfing|unknown|unknown\n```", ("Surfing", None, None)),
        ("Maybe Chess|Tom|Indoor? No.\nSurfing|Jane|Outdoor", WHOLE),
        ("Jane|Surfing|Outdoor", WHOLE),
        ("| hobby | name | location |\n|---|---|---|\n| Surfing | Jane | Outdoor |", WHOLE),
        ("The friend is: Surfing|Jane|Outdoor (I am fairly sure)", WHOLE),
        ("Hobby: surfing\nName: Unknown\nLocation: outdoor", ("Surfing", None, "Outdoor")),
        ("Falconry|unknown|Indoor", ("Falconry", None, "Indoor")),
        ("Unknown.", (None, None, None)),
    ],
)
def test_a_friend_is_read(reply, values):
    assert tuple(read_belief(FRIENDS.slots, reply).values.values()) == values


def test_a_comma_stays_in_its_value():
    slots = [Slot("company", ["Nike, Inc."]), Slot("name", ["Sam"]), Slot("time", ["evening"])]
    belief = read_belief(slots, "Nike, Inc.|Sam|evening")
    assert belief.values == {"company": "Nike, Inc.", "name": "Sam", "time": "evening"}


@pytest.mark.parametrize(
    "reply", ["I like turtles.", "Surfing|Jane", "<hobby>|<name>|<location>", "hobby|name|location"]
)
def test_an_unreadable_belief_is_not_passed_off_as_unknown(reply):
    belief = read_belief(FRIENDS.slots, reply)
    assert belief.unreadable
    assert belief.values == {}


def test_a_row_that_the_seat_lacks_is_no_selection():
    with pytest.raises(IllegalMove, match="not a row of your table"):
        read_action(FRIENDS.form("select"), "Surfing|Tom|Outdoor")


@pytest.mark.parametrize(
    ("reply", "shares"),
    [
        ("- Food: 3 / 0\n- Water - 0/3\n- firewood:1/2", ("0/3", "1/2", "3/0")),
        ("water:1/1, firewood:1/1, food:1/1", ("1/1", "1/1", "1/1")),
        ("**Water**: 2/1, **Firewood**: 0/3, **Food**: 1/2.", ("2/1", "0/3", "1/2")),
        (
            "Not water:3/0, firewood:3/0, food:3/0 but\nwater:2/1, firewood:2/1, food:0/3",
            ("2/1", "2/1", "0/3"),
        ),
    ],
)
def test_a_split_is_read(reply, shares):
    action = read_action(CAMP.form("propose"), reply)
    assert action.values == dict(zip(("water", "firewood", "food"), shares, strict=True))


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("water:1.5/1.5, firewood:1/2, food:1/2", "whole numbers"),
        ("water:2/2, firewood:1/2, food:1/2", "4 water, of only 3"),
        ("water:-1/4, firewood:1/2, food:1/2", "negative"),
        ("water:1/2, food:1/2", "leaves out firewood"),
    ],
)
def test_an_impossible_split_is_illegal_with_its_cause(reply, cause):
    with pytest.raises(IllegalMove, match=cause):
        read_action(CAMP.form("propose"), reply)


@pytest.mark.parametrize(
    ("reply", "choice"),
    [
        ("I can't accept that. Reject.", "reject"),
        ("I cannot accept this.", "reject"),
        ("**Accept**", "accept"),
        ("Should I reject it? No, I accept.", "accept"),
        ("That is unacceptable, so I am rejecting it.", "reject"),
        ("Not yet, yesterday's plan needs work.", "no"),
        ("Yes, no further talk is needed.", "yes"),
        ("NO", "no"),
    ],
)
def test_a_choice_is_read(reply, choice):
    options = ["yes", "no"] if choice in ("yes", "no") else ["accept", "reject"]
    assert read_choice(reply, options) == choice


@pytest.mark.parametrize("reply", ["Yesterday I knew nothing.", "Yes or no?", "Perhaps."])
def test_an_answer_is_never_found_inside_a_word_or_a_question(reply):
    with pytest.raises(Unusable):
        read_choice(reply, ["yes", "no"])


_PIECES = st.sampled_from([*"|:/-,\n *0123.", "water", "food", "firewood", "Jane", "unknown"])


@given(st.lists(_PIECES | st.text(max_size=3), max_size=30).map("".join))
def test_any_reply_gives_a_whole_belief_or_an_unreadable_one(reply):
    for view in (FRIENDS, CAMP):
        belief = read_belief(view.slots, reply)
        assert list(belief.values) == ([] if belief.unreadable else [s.name for s in view.slots])
