"""Talk as people and chat models type it. Seat 0 ranks water, firewood and food in that order."""

from dataclasses import replace
from random import Random

import pytest

from minddial.environments import Claim, Level, load_task
from minddial.environments.dealornodeal.scenario import Pool
from support.camping import CASINO, after, heard, plan, play_out, proposal

OFFER = "How about I get 3 water and 2 firewood, and you get 3 food and 1 firewood?"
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
    ],
)
def test_a_change_is_made_to_the_last_split(words, shares):
    view = view_after(OFFER, words)
    assert expected(view) == shares
    assert plan(CASINO, view).action is None


def test_an_earlier_offer_can_be_named():
    other = "What if I get 3 water and 1 food, and you get 3 firewood and 2 food?"
    assert expected(view_after(OFFER, "no", other, "go back to your first offer")) == "320"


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
