from dataclasses import replace
from itertools import permutations
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minddial.environments import Action, Belief, Beliefs, Level, Move
from minddial.environments.bargaining.planner.wording import Wording
from minddial.environments.casino.scenario import ITEMS
from minddial.environments.casino.tracker import knowledge
from support.camping import (
    ACCEPT,
    CASINO,
    PATIENT,
    REASONS,
    after,
    campsite,
    heard,
    plan,
    play_out,
    proposal,
)

# The planner has seat 0 throughout: water is worth 5 to it, firewood 4 and food 3.
OFFER = "How about I get 3 water and 2 firewood, and you get 3 food and 1 firewood?"
CAMPSITES = [campsite(second=" ".join(ranking)) for ranking in permutations(ITEMS)]


def reply(*moves, task=CASINO, level=Level.BOTH, **setup):
    state = after(*moves, task=task, opener=len(moves) % 2, **setup)
    return plan(task, task.view(state, 0), level)


def offered(move):
    return CASINO.reader().meaning(heard(), move.utterance).shares


def worth(view):
    """What the standing proposal is worth to the seat that must answer it."""
    values = view.history[-1].action.values
    return sum(int(values[item][-1]) * int(points) for item, _, points, _ in view.table.rows)


@pytest.mark.parametrize("level", [Level.NONE, Level.BOTH])
@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("wat do u need most", (0, "most")),
        ("which can u spare?", (2, "least")),
        ("do you need wood", (1, "second")),
        ("2 food for me. whats ur top priority", (0, "most")),
    ],
)
def test_it_answers_questions_about_its_priorities(question, answer, level):
    words = reply(OFFER, question, level=level).utterance
    assert answer in CASINO.reader().meaning(heard(), words).ranks


@pytest.mark.parametrize(("question", "reason"), [("why", 0), ("why do u need firewood?", 1)])
def test_it_argues_from_its_own_reasons(question, reason):
    assert REASONS[reason] in reply(OFFER, question).utterance


def test_every_generated_reason_can_be_said():
    for seed in range(150):
        view = CASINO.view(CASINO.start(CASINO.generate(Random(seed))), 0)
        words = Wording(knowledge(view), Random(0))
        for item, _, _, reason in view.table.rows:
            assert words.reason(ITEMS.index(item)) == reason


@pytest.mark.parametrize(
    "remark", ["Ah, we are rivals there.", "Then we are after the same thing."]
)
def test_it_does_not_parrot_a_remark(remark):
    assert remark not in reply(f"{remark} I need water most.").utterance


def test_it_admits_to_being_a_program():
    assert "program" in reply("r u a bot?").utterance


def test_it_trades_towards_what_the_partner_has_said_it_needs():
    water, _, food = offered(reply("food matters most to me and water least"))
    assert (water, food) == (3, 0)


@pytest.mark.parametrize("level", Level)
def test_a_yes_to_its_offer_gets_that_split_as_a_proposal(level):
    assert reply(OFFER, "ya ok", level=level).action == proposal(3, 2, 0)


@pytest.mark.parametrize("words", ["that might work", "ok but i need more wood", "sure, why tho"])
def test_it_does_not_risk_the_game_on_half_a_yes(words):
    assert reply(OFFER, words).action is None


def test_an_offer_that_is_too_good_to_be_true_is_checked_first():
    move = reply(OFFER, "you get everything")
    assert (move.action, offered(move)) == (None, (3, 3, 3))


def test_a_partner_may_take_back_an_offer_that_was_too_good_to_be_true():
    checked = reply(OFFER, "you get everything").utterance
    move = reply(OFFER, "you get everything", checked, "jk, i get 3 water and 2 food")
    assert "agreed" not in move.utterance
    assert offered(move) != (3, 3, 3)


def test_a_wish_for_more_of_an_item_gets_more_of_it():
    assert offered(reply(OFFER, "can i get some more wood"))[1] < 2


def test_a_no_gets_another_offer_and_small_talk_gets_the_same_one():
    assert offered(reply(OFFER, "nah")) not in ((3, 2, 0), (None,) * 3)
    assert offered(reply(OFFER, "nice day for it")) == (3, 2, 0)


def test_it_checks_a_formal_proposal_against_what_was_agreed():
    talk = (OFFER, "ok deal", "Will you send it?")
    assert reply(*talk, proposal(0, 1, 3), task=PATIENT).action.name == "accept"
    switched = reply(*talk, proposal(0, 2, 3), task=PATIENT)
    assert (switched.action.name, offered(switched)) == ("reject", (3, 2, 0))
    assert "agreed" in switched.utterance


def test_it_takes_a_lopsided_proposal_only_when_the_turns_have_run_out():
    assert reply("a", "b", "c", proposal(3, 3, 0), max_turns=4).action.name == "reject"
    assert reply("a", "b", "c", "d", proposal(3, 3, 0), max_turns=4).action.name == "accept"
    assert reply("a", "b", "c", "d", proposal(3, 3, 2), max_turns=4).action.name == "reject"


@pytest.mark.parametrize("level", Level)
def test_what_the_partner_said_before_its_last_move_counts_only_with_a_belief(level):
    earlier = (f"I need {most} most and {least} least" for most, least in permutations(ITEMS, 2))
    offers = {
        offered(reply(words, "What do you need least?", "hm", level=level)) for words in earlier
    }
    assert (len(offers) > 1) == (level is not Level.NONE)


def test_self_play_ends_on_the_frontier_close_to_the_nash_solution():
    starts = [CASINO.start(scenario, opener=seat) for scenario in CAMPSITES for seat in (0, 1)]
    scores = [CASINO.score(play_out(CASINO, start)) for start in starts]
    assert all(score.measures["pareto"] for score in scores)
    assert fmean(score.measures["nash_share"] for score in scores) >= 0.985


def test_a_pushover_is_asked_for_more_than_half():
    def pushover(view):
        return ACCEPT if view.must_act else Move("Whatever you like.")

    for scenario in CAMPSITES:
        assert PATIENT.score(play_out(PATIENT, PATIENT.start(scenario), pushover)).points[0] >= 20


def test_a_liar_does_not_strip_it_bare():
    def liar(view):
        if view.must_act:
            return Move("Hm.", Action("accept" if worth(view) >= 19 else "reject"))
        return Move(f"No. We are desperate, I need all the water and {view.table.rows[0][0]}.")

    ends = [play_out(PATIENT, PATIENT.start(scenario), liar) for scenario in CAMPSITES]
    assert fmean(PATIENT.score(end).points[0] for end in ends) >= 16


def test_a_stubborn_partner_waits_to_the_end_and_never_hears_the_same_words_twice_running():
    def stubborn(view):
        return Move("My way.", Action("reject") if view.must_act else proposal(3, 3, 0))

    end = play_out(PATIENT, PATIENT.start(campsite()), stubborn)
    said = [played.utterance for played in end.history if played.seat == 0 and played.utterance]
    assert (end.turns, PATIENT.score(end).points[0]) == (20, 9)
    assert len(set(said)) == len(said)


SHARES = st.sampled_from([None, "", "2/1", "0/3", "3/0", "1/1", "9/9", "lots"])
BELIEFS = st.just(Belief(unreadable=True)) | st.fixed_dictionaries(
    dict.fromkeys(ITEMS, SHARES)
).map(Belief.of)
WORDS = st.sampled_from(["ok", "no", "why?", "i want it all", "2 water for me", "4 food", "🙂"])


@given(BELIEFS, BELIEFS, st.lists(WORDS, min_size=1, max_size=4), st.integers(1, 8))
def test_its_moves_are_legal_whatever_a_mind_hands_it(first, second, words, turns):
    state, beliefs = PATIENT.start(campsite(), turns), Beliefs(first, {1: second})
    while not state.reason:
        view = PATIENT.view(state, state.seat)
        if state.seat:
            move = Move(words[view.turns % len(words)], Action("reject") if view.must_act else None)
            move = move if view.may_speak else replace(move, utterance="")
        else:
            move = PATIENT.strategy().move(view, beliefs, Random(0))
        state = PATIENT.step(state, move)
    assert state.turns == turns
