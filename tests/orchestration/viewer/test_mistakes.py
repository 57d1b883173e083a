from random import Random

from minddial.environments import Action, Belief, Beliefs, Move
from minddial.environments.persuasion.task import Persuasion
from minddial.orchestration import play
from minddial.orchestration.records.events import Believed
from minddial.orchestration.records.timeline import Timeline
from minddial.orchestration.viewer.mistakes import first_mistake, why_unmarked
from support.games import FRIEND, Camp, Friends
from support.stories import believing, told
from support.worlds import hiding, put


def alice_believing(*hobbies, ending=()):
    """The mutual friend's hobby is Surfing. Alice speaks at the odd turns."""
    steps = [s for h in hobbies for s in (believing(0, {"hobby": h}), Move("Well?"), Move("Hm."))]
    return first_mistake(Timeline(told(Friends(), [*steps, *ending])))


def test_a_mistake_dates_from_the_start_of_the_stretch_that_lasted():
    mistake = alice_believing("Chess", "Surfing", "Chess", "Falconry")
    assert mistake.index == 4
    assert "Alice believes hobby = Chess, but the solution has Surfing" in mistake.sentence


def test_a_mistake_that_was_given_up_is_not_marked():
    assert alice_believing("Chess", "surfing") is None
    assert alice_believing("Chess", None) is None


def test_a_seat_that_chose_rightly_all_the_same_is_not_marked():
    select = Move(
        action=Action("select", dict(zip(("hobby", "name", "location"), FRIEND, strict=True)))
    )
    assert alice_believing("Chess", ending=[select, select]) is None
    assert alice_believing("Chess", ending=[select, Move("I give up.")]) is None


def test_a_negotiation_goes_wrong_by_misreading_and_not_by_missing_the_fair_split():
    def mistake(alices_picture):
        opening = [believing(0, {"water": "0/3"}), Move("Hi"), believing(1, {"water": "3/0"})]
        later = [believing(0, {"water": "0/3"}, {"water": alices_picture}), Move("Well?")]
        return first_mistake(Timeline(told(Camp(), [*opening, Move("Hello"), *later])))

    assert mistake("0/3") is None
    assert mistake("2/1").index == 2
    assert mistake("2/1").sentence.startswith(
        "Alice thinks Bob believes water = Alice 2 · Bob 1, but Bob believes Alice 0 · Bob 3."
    )


def test_beliefs_that_could_not_be_checked_are_not_called_right():
    def note(*steps):
        return why_unmarked(Timeline(told(Friends(), [*steps, Move("Well?")])))

    unreadable = Believed(seat=0, beliefs=Beliefs(Belief(unreadable=True)))
    assert "no belief could be checked" in note(unreadable)
    assert "no belief could be checked" in note(believing(0, second={"hobby": "Chess"}))
    assert "1 of 1 were right" in note(believing(0, {"hobby": "Surfing", "name": None}))


def test_in_a_changing_world_a_mistake_dates_from_the_move_that_left_a_belief_behind():
    game = play(hiding(put("drawer"), put("basket"), put("box")))
    mistake = first_mistake(Timeline(game))
    assert mistake.index == 2
    assert mistake.sentence == "This makes key = box, but Alice believes basket to the end."


def test_a_belief_in_any_of_the_equally_good_solutions_is_no_mistake():
    task = hiding(put("box"))
    task.also_right = ("basket",)
    timeline = Timeline(play(task))
    assert [timeline.steps[-1].is_true(seat, "key") for seat in range(3)] == [True] * 3
    assert "Alice believes key" not in str(first_mistake(timeline))


def test_a_persuader_goes_wrong_by_misreading_and_not_by_leaving_the_target_mistaken():
    class OneCase(Persuasion):
        def generate(self, rng):
            return super().generate(Random(0))

    case = OneCase().generate(None)
    goal, first = "ABC"[case.goal], "ABC"[case.choice([])]

    def lost(picture):
        opening = [Move("Hi"), believing(1, {"proposal": first}), Move("Hello")]
        rest = [believing(0, {"proposal": goal}, picture), Move(action=Action("rest"))]
        choice = Move(action=Action("choose", {"proposal": first}))
        return Timeline(told(OneCase(), [*opening, *rest, choice]))

    assert first_mistake(lost({"proposal": first})) is None
    assert first_mistake(lost({"proposal": goal})).sentence.startswith("Alice thinks Bob believes")
    assert first_mistake(lost(None)) is None
    assert "nothing shows what Alice thinks Bob believes" in why_unmarked(lost(None))
