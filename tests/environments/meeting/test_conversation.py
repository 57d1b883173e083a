"""How the planner takes part in a conversation."""

import itertools
from dataclasses import replace
from random import Random

import pytest

from minddial.environments import Action, Belief, Beliefs, Claim, Estimate, Level, Played, load_task

TASK = load_task("meeting")
# Alice and Bob are both busy on Thursday. Bob is also busy on Tuesday and Wednesday at 10 and 11.
SCENARIO = (
    (3, 1, 3, 2) + (1, 2, 3, 1) + (2, 3, 1, 2) + (0,) * 8,
    (3, 2, 3, 2) + (0, 0, 1, 1) + (0, 0, 1, 1) + (0,) * 4 + (2, 2, 3, 3),
    (3, 1, 0, 2) + (0, 0, 0, 1) + (0,) * 4 + (1, 1, 2, 2) + (2, 3, 3, 3),
)
ALICE, BOB, CAROL = range(3)


def view_after(seat, *lines):
    history = tuple(line if isinstance(line, Played) else Played(*line) for line in lines)
    return replace(TASK.view(TASK.start(SCENARIO), seat), history=history)


def reply(seat, *lines):
    """The planner's move, and what its words mean."""
    view = view_after(seat, *lines)
    move = TASK.strategy().move(view, TASK.tracker().beliefs(view, Level.BOTH), Random(0))
    meant = TASK.reader().meaning(view, move.utterance)
    return move, {(time, stance.name.lower()) for time, stance in meant}


def self_play(seats, seed):
    task, rng = load_task("meeting", {"seats": seats}), Random(seed)
    states = [task.start(task.generate(rng))]
    while not (state := states[-1]).reason:
        view = task.view(state, state.seat)
        move = task.strategy().move(view, task.tracker().beliefs(view, Level.BOTH), rng)
        states.append(task.step(state, move))
    return task, states


@pytest.mark.parametrize(
    "question", ["Do any of those three clash for you?", "do these work", "is that ok with u guys?"]
)
def test_a_question_about_earlier_times_is_answered_first(question):
    _, meant = reply(BOB, (CAROL, f"Tue 10am, Wed 11am and Fri 3pm are my best. {question}"))
    assert meant == {("Tue 10am", "busy"), ("Wed 11am", "busy"), ("Fri 3pm", "best")}


def test_those_times_may_have_been_named_a_round_ago():
    told = (CAROL, "fri 10 or thu 2 are good"), (ALICE, "Mon 10am is ideal."), (BOB, "hm")
    _, meant = reply(ALICE, *told, (CAROL, "so do either of those work?"))
    assert {("Fri 10am", "busy"), ("Thu 2pm", "busy")} <= meant


def test_a_question_put_by_name_is_answered_by_that_seat_and_moves_nobody():
    talk = (ALICE, "Mon 10am is ideal."), (BOB, "Mon 10am is ideal."), (CAROL, "mon 10 is best")
    asked = (CAROL, "hello?? alice can u do mon 11 or not")
    assert reply(ALICE, *talk, asked)[1] >= {("Mon 11am", "poor"), ("Mon 10am", "chooses")}
    assert all(time == "Mon 10am" for time, _ in reply(BOB, *talk, asked)[1])


@pytest.mark.parametrize(
    ("question", "stances"),
    [("when are you free", {"good", "best"}), ("Which times are you busy?", {"busy"})],
)
def test_an_open_question_is_answered(question, stances):
    _, meant = reply(ALICE, (CAROL, question))
    assert len(meant) == 3
    assert {stance for _, stance in meant} <= stances


def test_a_question_about_a_whole_day_is_answered_with_its_best_times():
    _, meant = reply(BOB, (ALICE, "how about friday?"))
    assert {("Fri 2pm", "best"), ("Fri 3pm", "best")} <= meant


def test_a_counter_proposal_is_not_taken_for_a_vote():
    counter = "wait if its poor for u then mon 10 is better, 9 vs 7. mon 10"
    _, meant = reply(ALICE, (ALICE, "Let's meet on Mon 11am."), (BOB, "hm"), (CAROL, counter))
    assert ("Mon 10am", "chooses") in meant


def test_what_is_not_understood_is_no_evidence_and_is_asked_about():
    said = (CAROL, "my kid has swimming Tue 2pm")
    believed = [TASK.tracker().beliefs(view_after(ALICE, *h), Level.FIRST) for h in ([said], [])]
    assert believed[0] == believed[1]
    assert reply(ALICE, said)[0].utterance.endswith("Carol, are you free on Tue 2pm?")


@pytest.mark.parametrize(
    "words", ["ok let me think about it", "sure but what about you", "yeah no"]
)
def test_a_doubtful_answer_does_not_make_the_planner_select(words):
    agreed = (BOB, "I agree, and I'm selecting Mon 10am.")
    told = (BOB, "Mon 10am is ideal."), (CAROL, "mon 10 is perfect")
    move, _ = reply(ALICE, *told, (ALICE, "Let's meet on Mon 10am."), agreed, (CAROL, words))
    assert move.action is None


def test_a_clear_answer_does():
    agreed = (BOB, "I agree, and I'm selecting Mon 10am.")
    move, _ = reply(ALICE, (ALICE, "Let's meet on Mon 10am."), agreed, (CAROL, "ya"))
    assert move.action == Action("select", {"time": "Mon 10am"})


def test_the_planner_does_not_make_the_last_selection_while_somebody_holds_another_time():
    talk = (ALICE, "I'm selecting Mon 3pm."), (BOB, "Mon 10am is ideal. I'm selecting Mon 10am.")
    move, meant = reply(CAROL, *talk)
    assert (move.action, ("Mon 10am", "chooses") in meant) == (None, True)


def test_the_planner_objects_once_to_a_time_that_it_is_certain_is_not_the_best():
    certain = Beliefs(Belief({"time": Estimate("Mon 3pm", {"Mon 3pm": 1.0})}))
    agreed = (BOB, "I agree, and I'm selecting Mon 10am."), (CAROL, "I'm selecting Mon 10am.")
    talk = [(ALICE, "Let's meet on Mon 10am."), *agreed]
    objection = TASK.strategy().move(view_after(ALICE, *talk), certain, Random(0))
    assert (objection.action, "Mon 3pm" in objection.utterance) == (None, True)
    talk += [(ALICE, objection.utterance), *agreed]
    move = TASK.strategy().move(view_after(ALICE, *talk), certain, Random(0))
    assert move.action == Action("select", {"time": "Mon 10am"})


def test_a_time_that_is_put_forward_without_a_rating_is_answered():
    assert ("Thu 2pm", "busy") in reply(ALICE, (CAROL, "thu 2 works"))[1]


def test_a_name_without_a_comma_still_puts_a_question():
    _, meant = reply(BOB, (CAROL, "bob what else u got"))
    assert {stance for _, stance in meant} <= {"good", "best"}
    assert len(meant) == 3


def test_small_talk_is_answered_in_passing():
    assert reply(ALICE, (CAROL, "r u a bot?"))[0].utterance.startswith("I'm a program.")


@pytest.mark.parametrize("seats", [3, 4])
def test_planners_do_what_they_say_and_close_once_they_agree(seats):
    for seed in range(8):
        task, states = self_play(seats, seed)
        for before, after in itertools.pairwise(states):
            view, played = task.view(before, before.seat), after.history[-1]
            if "select" in played.utterance or "I agree" in played.utterance:
                assert played.action.values["time"] in played.utterance
            views = [task.view(before, seat) for seat in range(seats)]
            held = [task.tracker().beliefs(v, Level.FIRST).first.slots["time"] for v in views]
            if all(one.probabilities.get(held[0].value, 0) > 0.6 for one in held):
                meant = task.reader().meaning(view, played.utterance)
                assert (held[0].value, "CHOOSES") in {(time, s.name) for time, s in meant}


def test_a_proposal_against_another_is_worded_as_one():
    talk = (BOB, "Mon 10am is ideal."), (CAROL, "Mon 10am is ideal. Let's meet on Mon 3pm.")
    move, meant = reply(ALICE, *talk)
    assert meant >= {("Mon 3pm", "good"), ("Mon 10am", "chooses")}
    assert "But for the whole group" in move.utterance or "instead" in move.utterance


@pytest.mark.parametrize("typed", ["tue 2", "Tuesday at 2pm", "on TUES 14:00.", "2 p.m. tuesday"])
def test_a_time_is_accepted_in_any_spelling_that_talk_accepts(typed):
    view = view_after(ALICE)
    assert view.slots[0].read(typed) == "Tue 2pm"
    assert view.form("select").fill({"time": typed}).values == {"time": "Tue 2pm"}


@pytest.mark.parametrize("typed", ["tuesday", "not tue 2", "tue 2 or 3", "tue 9", "2"])
def test_words_that_give_no_single_time_are_no_value(typed):
    assert view_after(ALICE).slots[0].find(typed) is None


def test_claims_can_be_checked_against_the_speakers_calendar():
    view = view_after(ALICE, (ALICE, "mon 10 is perfect, cant do tue 2. thu 3 works"))
    assert [c.true_of(view.table) for c in TASK.reader().claims(view, 0)] == [True, False, False]


def test_what_a_model_has_read_counts_in_place_of_the_words():
    claim = Claim("has", {"Day": "Mon", "10am": "busy"}, words="Montag um zehn")
    view = view_after(ALICE, Played(BOB, "Montag um zehn geht nicht", claims=(claim,)))
    assert (
        "Mon 10am"
        not in TASK.tracker().beliefs(view, Level.FIRST).first.slots["time"].probabilities
    )


def test_a_belief_that_a_refusal_brought_about_quotes_that_refusal():
    talk = (BOB, "mon 10 and mon 2 are perfect"), (CAROL, "hi, cant do mon 10")
    estimate = TASK.tracker().beliefs(view_after(ALICE, *talk), Level.FIRST).first.slots["time"]
    assert [quote.words for quote in estimate.because] == [talk[0][1], "cant do mon 10"]


def test_a_seat_that_has_heard_nothing_is_not_thought_to_believe_anything():
    second = TASK.tracker().beliefs(view_after(ALICE, (BOB, "hi")), Level.SECOND).second
    assert [belief.values for belief in second.values()] == [{"time": None}] * 2


def test_a_question_put_by_name_stays_open_while_others_talk():
    talk = (ALICE, "Carol, are you free on Mon 10am?"), (BOB, "Fri 2pm is ideal for me.")
    meant = TASK.reader().meaning(view_after(CAROL, *talk), "yep")
    assert {(time, stance.name) for time, stance in meant} == {("Mon 10am", "FREE")}


@pytest.mark.parametrize("words", ["Find me a sitter and I'm in.", "I agree that we must decide."])
def test_a_yes_to_something_else_accepts_no_time(words):
    view = view_after(CAROL, (ALICE, "Let's meet on Mon 10am."), (CAROL, words))
    assert all(claim.confidence < 0.8 for claim in TASK.reader().claims(view, 1))


@pytest.mark.parametrize("words", ["sure, good enough for me", "yep im free then"])
def test_a_yes_with_only_praise_beside_it_accepts_the_time(words):
    view = view_after(CAROL, (ALICE, "Let's meet on Mon 10am."), (CAROL, words))
    (claim,) = TASK.reader().claims(view, 1)
    assert (claim.kind, claim.confidence >= 0.8) == ("proposes", True)


def test_times_are_picked_from_the_list_of_the_seat_that_is_named():
    talk = (
        (ALICE, "Mon 10am, Mon 3pm and Fri 10am are ideal."),
        (BOB, "Tue 2pm or Wed 2pm is good."),
    )
    meant = TASK.reader().meaning(view_after(CAROL, *talk), "cant do alices last two")
    assert {time for time, _ in meant} == {"Mon 3pm", "Fri 10am"}


@pytest.mark.parametrize(
    "words",
    [
        "Mon 10am is the only slot we can all attend. Before we settle on it, is Wed 2pm better?",
        "lets do mon 10. or is wed 2 better for u?",
        "I suggest Mon 10am, but first, does anyone have something better?",
        "mon 10 it is, unless wed 2 works",
        "I'd go with mon 10 but dont select yet",
        "i vote mon 10 for now, hold on tho",
    ],
)
def test_a_choice_that_is_left_open_makes_nobody_select(words):
    talk = (ALICE, "Mon 10am is ideal."), (BOB, "Mon 10am is ideal.")
    assert reply(ALICE, *talk, (CAROL, "hold on, lets do mon 10 before it fills up"))[0].action
    assert not reply(ALICE, *talk, (CAROL, words))[0].action
    meant = TASK.reader().meaning(view_after(CAROL, *talk), words)
    assert {stance.name for time, stance in meant if time == "Mon 10am"} == {"FREE"}


def stances(words, *before):
    meant = TASK.reader().meaning(view_after(CAROL, *before), words)
    return {(time, stance.name.lower()) for time, stance in meant}


@pytest.mark.parametrize(
    "words",
    [
        "Bob, could you make Monday at 2pm? If not, Monday at 10am seems to be our best option.",
        "otherwise lets go with mon 10",
        "Failing that, I vote for Mon 10am.",
        "worst case we go with mon 10",
        "If nothing else works, let's take Mon 10am.",
        "Let's go with Mon 10am if Bob can't stay late.",
        "Is Mon 2pm possible, Bob? Let's pick Mon 10am.",
        "Any better times, Bob? I propose Mon 10am.",
    ],
)
def test_a_fallback_or_a_choice_beside_an_open_question_is_no_agreement(words):
    assert ("Mon 10am", "chooses") not in stances(words)
    assert {time for time, stance in stances(words) if stance == "free"} == {"Mon 10am"}
    assert not reply(ALICE, (CAROL, words))[0].action


@pytest.mark.parametrize(
    "words",
    [
        "Tue 2pm isn't great. Since Mon 10am suits all three of us, shall we settle on that?",
        "tue 2 is meh for me. i think mon 10 is the best we got, lock it in?",
        "just do mon 10 guys",
        "mon 10 seems like the winner",
        "mon 10 looks like the way to go",
        "Mon 2pm? No, I'm busy. Let's go with Mon 10am.",
        "Let's take Mon 10am, otherwise we will run out of turns.",
    ],
)
def test_a_firm_choice_is_heard_in_loose_words(words):
    assert {one for one in stances(words) if one[1] in ("chooses", "asks")} == {
        ("Mon 10am", "chooses")
    }


@pytest.mark.parametrize(
    ("words", "stance"),
    [("a good fallback for me", "good"), ("a solid backup", "good"), ("only a fallback", "poor")],
)
def test_a_fallback_is_as_good_as_it_is_called(words, stance):
    assert stances(f"Monday at 10am is {words}") == {("Mon 10am", stance)}


def test_it_does_not_ask_whether_a_seat_is_free_at_its_best_time():
    unclear = (CAROL, "mon 10 ftw-ish yolo")
    assert "are you free" in reply(ALICE, unclear)[0].utterance
    told = (CAROL, "mon 10 is my best"), (ALICE, "Mon 2pm is ideal."), (BOB, "Fri 2pm is ideal.")
    assert "are you free" not in reply(ALICE, *told, unclear)[0].utterance
