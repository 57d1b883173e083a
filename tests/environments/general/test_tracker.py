"""Expected chances are worked out from each task's rules."""

from dataclasses import replace
from random import Random

import pytest

from minddial.environments import (
    Action,
    GeneralTracker,
    Level,
    Move,
    Played,
    Table,
    World,
    load_task,
)
from minddial.environments.general.defaults import mind_advice
from support.checking import Sound
from support.data import ROOT
from support.small_tasks import Agreeing, Cards, Purse, Shell, Swap

Key = type(load_task(str(ROOT / "examples" / "key_and_basket.py")))
CASE = replace(
    Sound().generate(Random(0)),
    culprit="tutor",
    alibis=(("butler", "chef", "doctor"), ("gardener", "maid", "pilot")),
)


def beliefs(task, scenario, *said, seat=0, level=Level.BOTH):
    history = tuple(one if isinstance(one, Played) else Played(*one) for one in said)
    view = task.view(replace(task.start(scenario), history=history), seat)
    return GeneralTracker(task).beliefs(view, level)


def in_world(task, scenario, *moves, seat):
    state = task.start(scenario)
    for move in moves:
        state = task.step(state, move)
    return GeneralTracker(task).beliefs(task.view(state, seat), Level.BOTH)


def thief(*said):
    return beliefs(Sound(), CASE, *said).first.slots["thief"]


def test_before_any_talk_it_knows_only_its_own_table():
    assert thief().probabilities == dict.fromkeys(("gardener", "maid", "pilot", "tutor"), 0.25)
    assert thief().value is None


def test_claims_narrow_the_belief_and_the_deciding_words_are_quoted():
    estimate = thief(
        (1, "The maid has an alibi."), (1, "Hello! The pilot and the gardener have alibis.")
    )
    assert (estimate.value, estimate.probabilities) == ("tutor", {"tutor": 1.0})
    assert {quote.move for quote in estimate.because} == {1}
    assert not any("Hello" in quote.words for quote in estimate.because)


def test_its_own_words_and_words_it_cannot_read_are_no_evidence():
    assert thief((0, "The maid has an alibi."), (1, "Quelle belle journée.")) == thief()


def test_a_speaker_may_put_itself_right():
    said = (1, "The maid has an alibi."), (1, "Sorry, I have no alibi for the maid.")
    assert thief(*said).value == "maid"


def test_it_says_when_nothing_fits_and_believes_none_of_it():
    found = beliefs(Sound(), CASE, (1, "The butler has an alibi."))
    assert found.posteriors == {"evidence": {"nothing fits": 1.0}}
    assert found.first.slots["thief"].probabilities == thief().probabilities


def test_the_partner_is_thought_to_know_once_it_has_been_told():
    told = (0, "The butler, the chef and the doctor have alibis.")
    heard = (1, "The maid, the pilot and the gardener have alibis.")
    assert beliefs(Sound(), CASE, heard).second[1].values == {"thief": None}
    assert beliefs(Sound(), CASE, heard, told).second[1].values == {"thief": "tutor"}


@pytest.mark.parametrize("level", list(Level))
def test_it_gives_only_what_the_level_asks_for(level):
    found = beliefs(Sound(), CASE, level=level)
    assert (bool(found.first), bool(found.second)) == (level.has_first, level.has_second)


def test_the_other_seats_secret_changes_nothing():
    other = replace(CASE, culprit="maid", alibis=(CASE.alibis[0], ("gardener", "pilot", "tutor")))
    said = (1, "The pilot has an alibi.")
    assert beliefs(Sound(), CASE, said) == beliefs(Sound(), other, said)


def test_that_is_all_rules_out_the_rest():
    deal = (("rope", "loft"), ("spade", "wrench", "lamp", "study"), ("porch", "pantry"))
    told = (1, "I have porch and pantry.")
    assert beliefs(Cards(), deal, told).first.values["room"] == "loft"
    deal = (("rope", "loft"), ("spade", "study", "porch", "pantry"), ("wrench", "lamp"))
    half = beliefs(Cards(), deal, (1, "I have wrench. That's all I have."))
    assert half.posteriors == {"evidence": {"nothing fits": 1.0}}


def test_seats_may_look_for_different_answers():
    found = beliefs(Swap(), ("red", "blue"), (0, "Mine is red."), (1, "Mine is blue."))
    assert (found.first.values, found.second[1].values) == (
        {"other hat": "blue"},
        {"other hat": "red"},
    )


def test_in_a_large_space_it_searches_and_is_sure_only_once_all_is_told():
    half = beliefs(Purse(), (7, 31, 58), (1, "I have 31."))
    assert half.first.values == {"total": None}
    assert all(39 <= int(total) <= 98 for total in half.first.slots["total"].probabilities)
    whole = beliefs(Purse(), (7, 31, 58), (1, "I have 31."), (2, "I have 58."))
    assert whole.first.slots["total"].probabilities == {"96": 1.0}


def test_feedback_on_its_own_action_is_evidence():
    class Hinted(Sound):
        def feedback(self, state):
            return (
                "Wrong."
                if state.history[-1].action.values["thief"] != state.scenario.culprit
                else "Right."
            )

    guess = Played(0, "", Action("accuse", {"thief": "maid"}), True, "Wrong.")
    assert set(beliefs(Hinted(), CASE, guess).first.slots["thief"].probabilities) == {
        "gardener",
        "pilot",
        "tutor",
    }


@pytest.mark.parametrize(("present", "hers"), [((0, 1), "box"), ((1,), "basket")])
def test_a_false_belief_is_held_and_ascribed_only_when_the_move_was_missed(present, hers):
    put = Move(action=Action("put", {"key": "box"}))
    bob = in_world(Key(), ("basket", present), put, seat=1)
    assert (bob.first.values, bob.second[0].values) == ({"key": "box"}, {"key": hers})
    assert in_world(Key(), ("basket", present), put, seat=0).first.values == {"key": hers}


def test_being_told_mends_a_false_belief():
    moves = Move(action=Action("put", {"key": "box"})), Move("psst, the key is in the box")
    alice = in_world(Key(), ("basket", (1,)), *moves, seat=0).first.slots["key"]
    assert alice.value == "box" and "box" in alice.because[0].words
    assert in_world(Key(), ("basket", (1,)), *moves, seat=1).second[0].values == {"key": "box"}


@pytest.mark.parametrize(("watching", "hers"), [(True, "right"), (False, None)])
def test_in_any_small_world_it_imagines_the_moves_that_it_missed(watching, hers):
    moves = Move(action=Action("shift", {"steps": "2"})), Move()
    assert in_world(Shell(), (0, watching), *moves, seat=0).first.values == {"pea": hers}
    bob = in_world(Shell(), (0, watching), moves[0], seat=1)
    assert (bob.first.values, bob.second[0].values) == ({"pea": "right"}, {"pea": hers})


def test_a_whisper_informs_only_the_picture_of_its_addressee():
    class Whispering(Swap, World):
        seats, whispers = 3, True

        def generate(self, rng) -> tuple[str, ...]:
            return tuple(rng.choice(self.COLOURS) for _ in range(3))

        def solution(self, colours, seat):
            return {"other hat": colours[0]}

    found = in_world(Whispering(), ("red", "blue", "blue"), Move("Mine is red.", to=(2,)), seat=0)
    assert [found.second[seat].values["other hat"] for seat in (1, 2)] == [None, "red"]


def test_a_task_too_large_to_search_is_told_what_to_add():
    class Scrambled(Agreeing):
        name = "scrambled"

        def generate(self, rng) -> tuple[int, ...]:
            own = Random(rng.random())
            return own.randrange(10**9), own.randrange(10**9)

        def table(self, numbers, seat):
            return Table(["number"], [[numbers[seat]]])

        def slots(self, table):
            return Purse().slots(table)

        def solution(self, numbers, seat):
            return {"total": 3 + sum(numbers) % 100}

    assert "imagine()" in mind_advice(Scrambled())
