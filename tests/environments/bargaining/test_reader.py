import pytest
from hypothesis import given
from hypothesis import strategies as st

from minddial.environments.bargaining.planner.wording import phrases
from minddial.environments.bargaining.reader import SpokenLine, parse, stated
from minddial.environments.casino.reader import GOODS
from minddial.environments.casino.scenario import ITEMS
from support.camping import CASINO, heard

# The speaker's water, firewood and food; a dash where the words leave the item open.
OFFERS = """\
200  2 waters and the rest is yours
2--  i take 2 water u take 1
211  me 2 water 1 food 1 wood, u the rest
--2  2 food me 1 you
201  water 2 me 1 you, food 1 me 2 you, wood all yours
-30  gimme all the wood n u can have the food
302  3 wood for u, 3 water for me, food 2/1
203  water:2/1, firewood:0/3, food:3/0
221  Water - 2, Food - 1, Firewood - 2 for me
103  me: 3 food, 1 water. you: 3 firewood, 2 water
202  I get 2 water and 2 food, you get 1 water, 1 food and 3 firewood
203  You can have all the firewood and 1 water. I keep the rest
333  I want everything
000  take it all
200  you take everything except 2 water
303  i want everything but the firewood
330  you get all the food, i get everything else
-21  ill trade u 2 food for 2 wood
202  can i get 2 watr and 2 fod
3--  i need all 3 waters
---  we each take 1 of everything
222  2 of each for me
222  one of each for you, the rest for me
023  no water for me, just 3 food and 2 wood
0--  i dont need any water, take all 3
---  i cant give you 2 water
2--  i cant give you 2 water but i can give you 1
3--  not 2 water, 3 water for me
---  I have 3 kids and 2 dogs so I need water
---  I have 2 water already
---  Has everything been cancelled for you too?
---  out of all the other people you are the fastest
--2  2 food for me and 1 for you
2--  1 for you and 2 for me on the water
-1-  for the firewood, you take 2 and I take 1
202  I'll take two food, two water and leave you all the wood
3-0  you keep the food and ill keep the water
--3  give me 3 food or no deal
302  3 water 2 food 0 wood for me
302  what if u get 3 fire wood and 1 food
113  I would like 3 Food, 1 Water and 1 Firewood. You would get 0 Food, 2 Water and 2 Firewood
203  My offer: I receive 3 food, 2 water; you receive 3 firewood, 1 water
203  I propose food 3, water 2, firewood 0 for me
203  ur share is 1 water and 3 wood
320  all water to me, all food to you, wood 2 to me 1 to you
30-  the water is mine, the wood is yours
---  i want 4 water
302  I'll give up all firewood if I can have 3 water and 2 food
0-2  You give me 2 food and I give you 3 water
1--  could you spare one water?
--2  let me have 2 food, you can have the other one
032  You: water x3, food x1. Me: firewood x3, food x2
333  I want 3 food, 3 water and 3 firewood. Take it or leave it.
--1  I'd be fine with just 1 food
303  I take all the water and food, you take the firewood
30-  keep your firewood, i want the water
113  3 food 1 water 1 wood for me rest for u
103  i get food=3 water=1 firewood=0
13-  fine u get 2 water but then i want 3 wood
--2  Actually make that 2 food for me
--3  I'm keeping all the food
---  you can't have all the water
333  you get nothing
222  2 for me 1 for you on everything
3--  no the water is mine
---  food and water are worth a lot to me
---  we cook everything on the fire
"""


def read(*texts):
    return parse(GOODS, [SpokenLine(at % 2, text) for at, text in enumerate(texts)])


def shares(*texts):
    return "".join("-" if n is None else str(n) for n in stated(read(*texts)[0], 0.5))


def claims(*texts):
    return {ITEMS[claim.item]: claim.stance for claim in read(*texts)[1].claims}


@pytest.mark.parametrize("row", OFFERS.splitlines())
def test_offers_are_read_as_people_make_them(row):
    expected, text = row.split("  ")
    assert shares(text) == expected


def test_a_bare_number_is_about_the_item_that_was_asked_about():
    assert shares("The food is settled. What about the water?", "i take 1 and u take 2") == "1--"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["watr is my top prio"], {"water": "most"}),
        (["food > wood > water"], {"food": "most", "firewood": "second", "water": "least"}),
        (["i need food most, fire wood least"], {"food": "most", "firewood": "least"}),
        (["dont really need water"], {"water": "unwanted"}),
        (["i cant live without water"], {"water": "wanted"}),
        (["we r low on wood"], {"firewood": "wanted"}),
        (["so you need water the most"], {}),
        (["What do you need most?", "food"], {"food": "most"}),
        (["What do you need least?", "food i guess"], {"food": "least"}),
        (["I need water most. And you?", "me too"], {"water": "most"}),
        (["That is a good word, see you later"], {}),
    ],
)
def test_statements_of_priority(texts, expected):
    assert claims(*texts) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("wat do u need", {"most"}),
        ("which one can u spare", {"least"}),
        ("whats ur 2nd", {"second"}),
        ("do u need water", {"item"}),
        ("and the wood?", {"item"}),
        ("why do you need so much water?", {"why"}),
        ("what do you suggest", {"offer"}),
        ("I'm good, how about you?", set()),
        ("where are you camping", {"other"}),
        ("Does that work for you?", set()),
        ("can i get 2 water?", set()),
    ],
)
def test_questions_need_no_question_mark(text, expected):
    assert read(text)[1].questions == expected


@pytest.mark.parametrize(
    ("answer", "texts"),
    [
        ("yes", ["k", "👍", "sounds resonable to me", "up to you"]),
        ("no", ["nah", "That doesn't sound fair", "lol no", "u r greedy", "im gonna walk away"]),
        ("neither", ["that might work", "ok but im not sure", "ok?", "do we have a deal?", "hmm"]),
    ],
)
def test_yes_and_no(answer, texts):
    for text in texts:
        remarks = read(text)[1]
        assert (remarks.agrees, remarks.refuses) == (answer == "yes", answer == "no"), text


def test_the_planners_phrases_mean_what_they_are_for_and_no_more():
    split = "I get 3 water and 1 food, and you get 3 firewood and 2 food"
    for kind, choices in phrases().items():
        ranks = kind in ("most", "second", "least")
        for phrase in choices:
            text = phrase.format("water" if ranks else split)
            assert shares(text) == ("301" if split in text else "---"), text
            assert claims(text) == ({"water": kind} if ranks else {}), text
            yes = read(text)[1].agrees or (kind.startswith("accept ") and read(text)[1].leans)
            assert yes == kind.startswith(("close", "accept", "affirm")), text
            assert bool(read(text)[1].questions) == kind.startswith("ask"), text


def test_a_rewording_means_the_same_only_if_the_split_is_the_same():
    def meaning(text):
        return CASINO.reader().meaning(heard(), text)

    plain = meaning("How about I get 3 water and 1 food, and you get 3 firewood and 2 food?")
    assert meaning("All the water and one food for me, and the rest is yours?") == plain
    assert meaning("All the water and two food for me, and the rest is yours?") != plain


WORDS = (
    "i you me 0 2 3 4 2/1 ² all the rest water wood food for get give not and but , . ? > each 👍"
)


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=14).map(" ".join))
def test_any_text_gives_shares_that_exist_and_quotes_that_stand_in_it(text):
    evidence = CASINO.tracker().reader.read(
        GOODS, [SpokenLine(0, "And the food?"), SpokenLine(1, text)]
    )
    for chances, quote in zip(evidence.shares, evidence.quotes, strict=True):
        assert set(chances) <= {0, 1, 2, 3}
        assert sum(chances.values()) <= 1.001
        assert quote in text
