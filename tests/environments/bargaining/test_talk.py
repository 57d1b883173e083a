"""Talk as people and chat models type it. Seat 0 ranks water, firewood and food in that order."""

from dataclasses import replace
from random import Random

import pytest

from minddial.environments import Claim, Level, load_task
from minddial.environments.dealornodeal.scenario import Pool
from support.camping import CASINO, after, heard, plan, play_out, proposal

OFFER = "How about I get 3 water and 2 firewood, and you get 3 food and 1 firewood?"
CHECK = OFFER.replace("How about", "Just to check,")
DEALS = load_task("dealornodeal")


def cases(text):
    return [case.strip() for line in text.strip().splitlines() for case in line.split(" | ")]


def view_after(*lines, task=CASINO, scenario=None):
    return task.view(after(*lines, task=task, scenario=scenario, opener=len(lines) % 2), 0)


def expected(view, task=CASINO):
    """Seat 0's shares in the split that it thinks its partner expects."""
    second = task.tracker().beliefs(view, Level.BOTH).second[1]
    return "".join((value or "?")[0] for value in second.values.values())


def questions(move):
    return CASINO.reader().meaning(heard(), move.utterance).questions


@pytest.mark.parametrize(
    "words",
    cases("""
    okay... can you do any better? | yeah no | ok let me think about it | do we have a deal?
    thats a great deal for you, not for me | ok so i get 3 food | i guess | ok, water is my top
    so you get 3 water and 2 wood, and i get 3 food and 1 wood? | sure, if you throw in a water
    You propose that I take 3 food and 1 firewood, and you take the rest. Let me consider that.
    sounds good, just one tweak | give me two and we good | I agree that we should be fair.
    yeah exactly, the creek is dry for us too | ok i'll select something else | sounds great, psych
    I can confirm that I received your offer. | ok go ahead and try again | wow so generous
    Sounds good! Actually, hold that thought. | yeah im happy with my own offer | hmm idk
    I like that you were honest. | Hypothetically, I take 3 food and 2 wood, and you take the rest.
    i was gonna say u take 3 water 1 wood and i take 3 food 2 wood, but urs is fine
    """),
)
def test_what_only_sounds_like_a_yes_closes_nothing(words):
    view = view_after(OFFER, words)
    assert plan(CASINO, view).action is None
    first = CASINO.tracker().beliefs(view, Level.BOTH).first
    assert min(max(estimate.probabilities.values()) for estimate in first.slots.values()) < 0.9


@pytest.mark.parametrize(
    "words",
    cases("""
    ya | y | definitely | oh even better, sure | deal, i take the 3 food
    That sounds fair to me! I'll take 3 food and 1 firewood, and you take the rest.
    yeah yeah thats what i said, we good | YES omg | Perfect, that's exactly what I proposed.
    Agreed: three food and one firewood for me, and the remainder for you.
    It's not perfect, but it's a deal. | While it isn't my ideal split, I can accept it.
    That gives me 19 points, which strikes me as very fair. You have a deal! | im happy w it
    """),
)
def test_a_yes_closes_the_deal(words):
    assert plan(CASINO, view_after(OFFER, words)).action == proposal(3, 2, 0)


def test_a_doubtful_yes_is_asked_back_and_a_sure_one_then_closes():
    asked = plan(CASINO, view_after(OFFER, "i guess")).utterance
    assert asked.endswith("?")
    assert plan(CASINO, view_after(OFFER, "i guess", asked, "y")).action == proposal(3, 2, 0)


@pytest.mark.parametrize(
    ("words", "shares"),
    [
        ("nah thats lopsided. flip the wood and we're good", "310"),
        ("Could we switch the firewood?", "310"),
        ("wood the other way round", "310"),
        ("how about the other way around", "013"),
        ("one more wood for me", "310"),
        ("I would need one additional package of firewood.", "310"),
        ("throw in a water and its a deal", "220"),
        ("ill trade you a food for a water", "221"),
        ("I'd like 1 water, and the rest stays the same.", "220"),
        ("Could we move one water to my side, and in exchange you keep the third firewood?", "230"),
        ("id rather have a water than that log tbh", "230"),
        ("what if i give u a food for a log", "311"),
        ("can we do it the other way on wood", "310"),
        ("bump my wood by one", "310"),
        ("If you could see your way to one additional firewood, I would accept.", "310"),
    ],
)
def test_a_change_is_made_to_the_last_split(words, shares):
    view = view_after(OFFER, words)
    assert expected(view) == shares
    assert plan(CASINO, view).action is None


@pytest.mark.parametrize(
    "words",
    cases("""
    Yes, you've understood it perfectly. Feel free to submit it whenever you're ready. | si senor
    Precisely. I believe that serves us both well. | for the third time, yes | Done on my end.
    Yes, that's right. Does that seem fair to you? | Yes, if that works for you.
    ya | y | definitely | oh even better, sure | Exactly right. My family will be relieved.
    """),
)
def test_any_plain_yes_answers_a_check(words):
    assert plan(CASINO, view_after(CHECK, words)).action == proposal(3, 2, 0)


@pytest.mark.parametrize(
    "words",
    cases("""
    Let me confirm with my group first. | exactly backwards | right, so, about that | ok hang on
    yeah thats what i said but now im not sure | Yes, that's one option.
    """),
)
def test_a_check_is_not_answered_by_words_that_hold_back(words):
    assert plan(CASINO, view_after(CHECK, words)).action is None


def test_words_that_are_not_understood_after_an_offer_are_asked_about():
    assert plan(CASINO, view_after(OFFER, "wunderbar")).utterance.endswith("?")


@pytest.mark.parametrize(
    "words",
    cases("""
    only 1 log?? cmon | One package of firewood won't get us through the night.
    thats kinda stingy on the wood | the food is fine, but id like to revisit the firewood
    """),
)
def test_a_complaint_about_a_share_is_no_offer_of_that_share(words):
    view = view_after(OFFER, words)
    assert CASINO.reader().meaning(view, words).shares == (None, None, None)
    assert CASINO.reader().meaning(view, plan(CASINO, view).utterance).shares[1] < 2


def test_an_offer_that_gives_more_than_was_asked_is_checked_before_it_is_entered():
    move = plan(CASINO, view_after(OFFER, "i get 2 wood, you get 3 water, 1 wood and 3 food"))
    assert (move.action, move.utterance[-1]) == (None, "?")


@pytest.mark.parametrize(
    ("words", "shares"),
    [
        ("balls r useless to me, take em. id like the rest tho", (3, 2, 0)),
        ("The books suit you, so would you leave everything else to me?", (0, 2, 2)),
        ("take the books idc, but hats r mine", (0, 2, None)),
        ("As for the books, could I have two, with you keeping one?", (2, None, None)),
        ("u take 2 hats, ill take the leftovers", (3, 0, 2)),
        ("granny can have all the books", (0, None, None)),
        ("books do nothing for me", (None, None, None)),
        ("Could we each take one hat?", (None, 1, None)),
        ("my values: books 0, hats 2, balls 3", (None, None, None)),
    ],
)
def test_pronouns_halves_and_price_lists(words, shares):
    view = DEALS.view(DEALS.start(Pool((3, 2, 2), ((0, 2, 3), (2, 2, 0)))), 0)
    assert DEALS.reader().meaning(view, words).shares == shares


def test_a_list_of_prices_needs_its_unit_only_once():
    view = DEALS.view(DEALS.start(Pool((3, 2, 2), ((0, 2, 3), (2, 2, 0)))), 0)
    assert DEALS.reader().meaning(view, "hats 2 pts, balls 3, books nada").points == {
        (1, 2),
        (2, 3),
    }


@pytest.mark.parametrize(
    "words",
    cases("""
    go back to your first offer | ew no the first one was better, lets do that
    A single package of food isn't enough for us. Let's return to your original proposal.
    """),
)
def test_an_earlier_offer_can_be_named(words):
    other = "What if I get 3 water and 1 food, and you get 3 firewood and 2 food?"
    assert expected(view_after(OFFER, "no", other, words)) == "320"


@pytest.mark.parametrize("words", ["can i get just one book too?", "Could I have another book?"])
def test_one_more_is_added_and_never_answered_with_fewer(words):
    offer = "How about I get 2 books and 2 hats, and you get 1 book and the ball?"
    view = view_after(offer, words, task=DEALS, scenario=Pool((3, 2, 1), ((2, 2, 0), (1, 1, 5))))
    assert expected(view, DEALS) == "120"
    assert DEALS.reader().meaning(view, plan(DEALS, view).utterance).shares[0] <= 2


@pytest.mark.parametrize(
    ("asked", "words", "item", "place"),
    [
        ("most", "we're starving", "food", 0),
        ("most", "its gonna be freezing tonight", "firewood", 0),
        ("most", "lol same", "water", 0),
        ("most", "food 100%", "food", 0),
        ("most", "def the grub, teenagers eat like horses", "food", 0),
        ("most", "everything is sopping wet so fire's life or death rn", "firewood", 0),
        ("least", "got way too many sandwiches already", "food", 2),
        ("least", "firewood i can live without", "firewood", 2),
    ],
)
def test_it_does_not_ask_what_it_was_just_told(asked, words, item, place):
    view = view_after(f"I need water most. What do you need {asked}?", words)
    assert asked not in questions(plan(CASINO, view))
    held = CASINO.tracker().beliefs(view, Level.BOTH).posteriors["priorities"]
    assert max(held, key=held.get).split(">")[place] == item


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("how many points do you get from that?", "23"),
        ("how much water is there", "3 water"),
        ("Do you care more about firewood or food?", "second"),
        ("how do i accept", "enter"),
        ("how many pts do i get from that", "own table"),
    ],
)
def test_it_answers_the_question(words, answer):
    assert answer in plan(CASINO, view_after(OFFER, words)).utterance


def test_words_that_are_not_understood_are_no_evidence():
    before, now = (heard(f"me: {OFFER}", *more) for more in ((), ("blorp zing",)))
    old, new = (CASINO.tracker().beliefs(view, Level.BOTH).posteriors for view in (before, now))
    assert new["priorities"] == pytest.approx(old["priorities"])


def test_an_indirect_change_quotes_only_its_cause():
    held = CASINO.tracker().beliefs(heard("Hi there! I need food most. Nice day."), Level.BOTH)
    quotes = {quote.words for estimate in held.first.slots.values() for quote in estimate.because}
    assert quotes == {"I need food most"}


def test_claims_are_in_the_tables_own_spelling():
    view = heard("wood is my top prio. i take 2 wood")
    assert CASINO.reader().claims(view, 0) == (
        Claim("has", {"item": "firewood", "priority": "High"}),
        Claim("proposes", {"firewood": "2/1"}),
    )


@pytest.mark.parametrize("task", [CASINO, DEALS])
def test_all_that_the_planner_states_is_true(task):
    verdicts = []
    for seed in range(12):
        end = play_out(task, task.start(task.generate(Random(seed))))
        for move, played in enumerate(end.history):
            view = task.view(end, played.seat)
            verdicts += [claim.true_of(view.table) for claim in task.reader().claims(view, move)]
    assert False not in verdicts
    assert verdicts.count(True) >= 12


def test_a_models_reading_stands_in_for_the_rules():
    def read(words, *claims):
        view = view_after(OFFER, words)
        claims = tuple(replace(claim, confidence=0.9, words=words) for claim in claims)
        return replace(view, history=(view.history[0], replace(view.history[1], claims=claims)))

    assert plan(CASINO, read("d'accord", Claim("accepts"))).action == proposal(3, 2, 0)
    assert plan(CASINO, read("deal")).action is None
    shares = {"water": "1/2", "firewood": "1/2", "food": "3/0"}
    assert expected(read("une eau", Claim("proposes", shares))) == "220"
    told = read("du bois", Claim("has", {"item": "firewood", "priority": "High"}))
    held = CASINO.tracker().beliefs(told, Level.BOTH).posteriors["priorities"]
    assert sum(p for name, p in held.items() if name.startswith("firewood")) > 0.8


@pytest.mark.parametrize(
    "words",
    cases("""
    I value the book. Would you consider letting me have it in exchange for the hats and both balls?
    Without the book I could only score two points, so I do need it. You can have everything else.
    without the book i get nothing. rest is yours
    """),
)
def test_the_one_item_that_is_needed_goes_to_the_speaker(words):
    view = DEALS.view(DEALS.start(Pool((1, 3, 2), ((8, 0, 1), (3, 1, 2)))), 0)
    assert DEALS.reader().meaning(view, words).shares == (1, 0, 0)


@pytest.mark.parametrize(
    "words", ["That works. Before we finalize, is there another split?", "Deal, but not so fast."]
)
def test_a_yes_that_is_put_off_closes_nothing(words):
    assert plan(CASINO, view_after(OFFER, words)).action is None


@pytest.mark.parametrize(
    "words",
    cases("""
    Failing that, I accept your offer. | worst case ill take that deal | Otherwise, I accept.
    Any chance of a better split? If not, deal. | As a last resort, I accept.
    """),
)
def test_a_yes_that_is_only_a_fallback_closes_nothing(words):
    assert plan(CASINO, view_after(OFFER, words)).action is None


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("balls are useless to me lol take em all. i just want the books n the hat", False),
        ("dont need the balls take them. books and hat for me", False),
        ("balls are worthless just keep em, i want the books and hat", False),
        ("i love the balls lol i take em all", True),
    ],
)
def test_take_them_is_said_to_the_listener_even_without_a_comma(words, kept):
    view = DEALS.view(DEALS.start(DEALS.generate(Random(0))), 0)
    assert bool(DEALS.reader().meaning(view, words).shares[2]) == kept
