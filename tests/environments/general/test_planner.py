from dataclasses import replace
from random import Random

import pytest

from minddial.environments import (
    Belief,
    Beliefs,
    Claim,
    GeneralPlanner,
    GeneralTracker,
    Level,
    Played,
    Score,
    load_task,
)
from minddial.environments.general.defaults import planner_advice, strategy_of
from minddial.environments.general.planner import remarks
from support.checking import Sound
from support.data import ROOT
from support.self_play import self_play
from support.small_tasks import Cards, Dinner, Purse, Shell, Signed, Swap

Key = type(load_task(str(ROOT / "examples" / "key_and_basket.py")))
Committee = type(load_task(str(ROOT / "examples" / "committee.py")))
CASE = replace(
    Sound().generate(Random(0)),
    culprit="tutor",
    alibis=(("butler", "chef", "doctor"), ("gardener", "maid", "pilot")),
)
ALIBI = "has an alibi"


def reply(*said, beliefs=None, task=None, scenario=CASE):
    """Alice's move after these lines, and the claims that its words make."""
    task = task or Sound()
    view = task.view(replace(task.start(scenario), history=tuple(Played(*s) for s in said)), 0)
    planner = GeneralPlanner(task)
    move = planner.move(view, beliefs or GeneralTracker(task).beliefs(view, Level.BOTH), Random(0))
    return move, planner.reader.read(view, move.utterance)


@pytest.mark.parametrize("kind", [Sound, Key, Committee, Cards, Dinner, Purse, Shell, Signed, Swap])
def test_it_solves_a_task_and_says_nothing_false(kind):
    task = kind()
    for seed in range(2):
        end = self_play(task, seed)
        assert task.score(end).success
        for at, played in enumerate(end.history):
            view = task.view(replace(end, history=end.history[:at]), played.seat)
            claims = strategy_of(task).reader.read(view, played.utterance)
            assert False not in [claim.true_of(view.table) for claim in claims]


@pytest.mark.parametrize("level", list(Level))
@pytest.mark.parametrize("kind", [Sound, Key, Signed])
def test_its_moves_are_legal_at_every_level(kind, level):
    assert self_play(kind(), 0, level).reason


@pytest.mark.parametrize(("who", "kind"), [("chef", "has"), ("maid", "lacks")])
def test_it_answers_before_anything_else(who, kind):
    _, claims = reply((1, f"does the {who} have an alibi?"))
    assert claims[0] == Claim(kind, {ALIBI: who})


def test_it_does_not_act_before_it_is_sure():
    move, _ = reply((1, "The maid and the pilot have alibis."))
    assert move.action is None


def test_it_takes_no_step_on_a_guess_of_the_partners():
    move, _ = reply((1, "maybe the maid?"))
    assert move.action is None


def test_it_refuses_a_proposal_that_its_table_rules_out():
    _, claims = reply((1, "I think it was the chef."))
    assert Claim("refuses", {"thief": "chef"}) in claims


def test_it_owns_up_to_what_does_not_fit_and_to_a_question_it_cannot_read():
    assert (
        "fit" in (said := reply((1, "The butler has an alibi."))[0].utterance) or "squared" in said
    )
    assert reply((1, "Quelle heure est-il?"))[0].utterance.startswith("Sorry")


def test_it_acts_on_the_belief_that_it_is_handed():
    move, _ = reply(beliefs=Beliefs(Belief.of({"thief": "pilot"})))
    assert move.action.values == {"thief": "pilot"}


def test_without_a_mind_it_never_accuses_one_whom_its_own_table_clears():
    for seed in range(5):
        end = self_play(Sound(), seed, Level.NONE)
        assert all(
            accused["thief"] not in end.scenario.alibis[seat]
            for seat, accused in end.latest("accuse").items()
        )


def test_an_unreadable_belief_is_no_belief():
    lost = Belief(unreadable=True)
    move, claims = reply(beliefs=Beliefs(lost, {1: lost}))
    assert move.action is None and Claim("has", {ALIBI: "chef"}) in claims


def test_it_tells_of_a_move_only_a_partner_who_missed_it():
    for seed in range(12):
        end = self_play(Key(), seed)
        missed = end.scenario[1] == (1,) and end.world[0] != end.scenario[0]
        assert end.turns == missed


class NoTruth(Sound):
    def solution(self, case, seat):
        return None


class Rivals(Sound):
    def score(self, state):
        return Score(False, points=(1, 0))


class NoWayToWin(Sound):
    def actions(self, table):
        return []


@pytest.mark.parametrize(
    ("kind", "advice"),
    [(NoTruth, "no solution"), (Rivals, "not cooperative"), (NoWayToWin, "No action of it wins")],
)
def test_a_task_that_it_cannot_play_is_told_what_to_add(kind, advice):
    assert strategy_of(kind()) is None
    assert advice in planner_advice(kind())


def test_it_greets_back_and_does_not_call_small_talk_unreadable():
    assert reply((1, "hello, how are you?"))[0].utterance.startswith(("Fine", "Very well"))


def test_it_asks_back_about_a_claim_that_cannot_be_true():
    _, claims = reply((1, "The butler has an alibi."))
    assert Claim("asks", {ALIBI: "butler"}) in claims


def test_none_of_its_remarks_reads_as_a_claim():
    task = Sound()
    view, reader = task.view(task.start(CASE), 0), GeneralPlanner(task).reader
    sentences = [one for kind in remarks._REMARKS.values() for one in kind]
    assert {one: found for one in sentences if (found := reader.read(view, one))} == {}


def test_values_that_are_ruled_out_are_enough_to_act_on():
    move, _ = reply((0, "Hello."), (1, "ok so it aint the gardener, maid or pilot"))
    assert move.action.values == {"thief": "tutor"}


def test_it_draws_no_conclusion_from_words_that_cannot_be_so():
    move, claims = reply((0, "Hello."), (1, "I have the gardener, the maid and the chef."))
    assert move.action is None
    assert {claim.kind for claim in claims} <= {"has", "asks"}
    assert any(claim.kind == "asks" and claim.values for claim in claims)


def test_it_replies_to_a_guess_that_it_cannot_judge_yet():
    move, claims = reply((0, "Hello."), (1, "could it be the maid?"))
    assert move.utterance.startswith(tuple(remarks._REMARKS["unsure"]))
    assert not any(claim.kind == "accepts" for claim in claims)


def test_it_says_its_last_claims_again_when_asked():
    _, claims = reply((0, "The chef has an alibi."), (1, "sorry, say that again?"))
    assert claims[0] == Claim("has", {ALIBI: "chef"})


def test_asked_for_its_leaning_it_says_so_first_though_the_slot_is_a_column_too():
    task = Committee()
    move, _ = reply(
        (1, "Alice, which way are you leaning?"), task=task, scenario=task.generate(Random(0))
    )
    assert move.utterance.startswith(tuple(remarks._REMARKS["unsure"]))
