"""Where a yes stands among other words, and whose share a list is."""

import pytest

from minddial.environments import Level
from support.camping import CASINO, after, plan, proposal

OFFER = "How about I get 3 water and 2 firewood, and you get 3 food and 1 firewood?"


def view_after(*lines):
    return CASINO.view(after(*lines, opener=len(lines) % 2), 0)


def expected(*lines):
    """Seat 0's shares in the split that it thinks its partner expects."""
    second = CASINO.tracker().beliefs(view_after(*lines), Level.BOTH).second[1]
    return "".join((value or "?")[0] for value in second.values.values())


@pytest.mark.parametrize(
    "words",
    [
        "That's even more generous than what I proposed, so I gladly accept.",
        "I was hoping for a little more, but in the spirit of cooperation I'll accept.",
        "Getting all the food is what matters most to me, so I accept.",
        "fine. not thrilled but fine",
        "That sounds perfect, since food is my top priority.",
        "good w me, dont need water",
        "I would have preferred to keep one water, but 18 points is fair. You have a deal.",
        "I understand. It is modest, but better than nothing. We have a deal.",
    ],
)
def test_a_firm_yes_outweighs_the_comments_round_it(words):
    assert plan(CASINO, view_after(OFFER, words)).action == proposal(3, 2, 0)


@pytest.mark.parametrize(
    "words",
    [
        "Make it fairer and I'll accept.",
        "Sweeten it a bit, then I'm on board.",
        "I accept that water matters to you.",
        "I'd gladly accept a better offer.",
        "Sounds good. I have no use for food.",
        "My first suggestion was good. Let's go with that.",
        "half and half. deal",
        "Better terms, and I accept.",
        "I'll take that as a joke.",
        "Let's do it my way.",
        "One more thing and then I accept",
        "There is a lot to settle before I accept.",
    ],
)
def test_a_yes_to_something_else_closes_nothing(words):
    assert plan(CASINO, view_after(OFFER, words)).action is None


@pytest.mark.parametrize(
    ("words", "shares"),
    [
        ("u take the water, i take the food, and we go 2-1 on wood my way", "310"),
        ("Could you move one water over to my side?", "220"),
        ("i get 2 wood 1 water n u get whatevers left", "213"),
        ("I can do 3 waters for 3 food and 2 wood", "310"),
        ("everything but the water for me", "300"),
        ("give me 1 water instead of the wood", "230"),
        ("u get wood i get water", "030"),
        ("ok so 3 water, 1 firewood and 0 food?", "310"),
    ],
)
def test_a_share_goes_to_the_side_that_it_is_meant_for(words, shares):
    assert expected(OFFER, words) == shares


@pytest.mark.parametrize(
    "words",
    [
        "if u want it that bad i get everything else",
        "I'd be willing to forgo it in exchange for all the food and all the firewood.",
        "I'm happy to leave it to you and take the remainder.",
    ],
)
def test_a_pronoun_in_a_trade_is_the_item_last_spoken_of(words):
    assert expected("I need water most.", words) == "300"


def test_an_offer_that_is_called_back_outweighs_the_reason_for_it():
    own = "I take 2 food and 2 water, and you take the rest."
    back = "I was hoping for the food rather than the firewood. Could we return to my proposal?"
    assert expected(own, OFFER, back) == "131"


@pytest.mark.parametrize("words", ["One of our water jugs leaked.", "so whos getting the 2 wood"])
def test_an_amount_in_a_story_or_a_question_is_no_offer(words):
    assert CASINO.reader().meaning(view_after("Hi!"), words).shares == (None, None, None)


def test_a_passing_mention_changes_no_share():
    assert expected(OFFER, "deal", "Thanks!", "thanks for the firewood, so I can cook") == "320"


def test_a_speaker_may_answer_its_own_question():
    view = view_after("Hi!", "What do you need least? For me it's firewood.")
    held = CASINO.tracker().beliefs(view, Level.BOTH).posteriors["priorities"]
    assert max(held, key=held.get).endswith("firewood")
