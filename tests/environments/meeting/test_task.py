import re
from dataclasses import replace
from random import Random

import pytest

from minddial.environments import (
    Action,
    Belief,
    Beliefs,
    IllegalMove,
    InputError,
    Level,
    Move,
    Played,
    load_task,
)

TASK = load_task("meeting")
# Monday is worth 9, 4, nothing (Carol is busy) and 6. Alice is also free on Tuesday and Wednesday.
SCENARIO = (
    (3, 1, 3, 2) + (1, 2, 3, 1) + (2, 3, 1, 2) + (0,) * 8,
    (3, 2, 3, 2) + (0,) * 8 + (1, 1, 1, 1) + (2, 2, 3, 3),
    (3, 1, 0, 2) + (0, 0, 0, 1) + (0,) * 4 + (1, 1, 2, 2) + (2, 3, 3, 3),
)


def select(time, words=""):
    return Move(words, Action("select", {"time": time}))


def after(*moves):
    state = TASK.start(SCENARIO)
    for move in moves:
        state = TASK.step(state, Move(move) if isinstance(move, str) else move)
    return state


def self_play(task, seed, level=Level.BOTH):
    rng = Random(seed)
    state = task.start(task.generate(rng))
    while not state.reason:
        view = task.view(state, state.seat)
        beliefs = task.tracker().beliefs(view, level)
        state = task.step(state, task.strategy().move(view, beliefs, rng))
    return state


def beliefs_after(*moves, level=Level.BOTH):
    return TASK.tracker().beliefs(TASK.view(after(*moves), 0), level)


@pytest.mark.parametrize(
    ("times", "share"),
    [
        (["Mon 10am"] * 3, 1),
        (["Mon 3pm"] * 3, 6 / 9),
        (["Mon 10am", "Mon 10am", "Mon 3pm"], 0),
    ],
)
def test_the_score_is_the_share_of_the_best_total(times, share):
    state = after(*map(select, times))
    score = TASK.score(state)
    assert (state.reason, score.success) == ("selected", share > 0)
    assert score.measures["share"] == pytest.approx(share)


def test_nobody_can_select_a_time_when_they_are_busy():
    with pytest.raises(IllegalMove, match="Fri 10am"):
        after(select("Fri 10am"))


def test_a_whole_day_counts_as_four_times_named():
    assert TASK.score(after("Monday or tue 10?")).measures["max_times_named"] == 5


@pytest.mark.parametrize("seats", [1, 7])
def test_seats_outside_two_to_six_are_refused(seats):
    with pytest.raises(InputError, match="2 to 6"):
        load_task("meeting", {"seats": str(seats)})


@pytest.mark.parametrize("seats", range(2, 7))
def test_built_in_players_meet_and_name_at_most_three_times_at_once(seats):
    task = load_task("meeting", {"seats": seats})
    for seed in range(3):
        state = self_play(task, seed)
        assert task.score(state).success
        for played in state.history:
            assert len(set(re.findall(r"\w+ \d+[ap]m", played.utterance))) <= 3


@pytest.mark.parametrize("level", Level)
def test_the_tracker_gives_only_the_orders_of_its_level(level):
    beliefs = beliefs_after("hi", level=level)
    assert (beliefs.first is not None) == (level in ("first", "both"))
    assert set(beliefs.second) == ({1, 2} if level in ("second", "both") else set())


def test_the_earliest_time_that_is_best_for_all_is_certain_and_the_words_are_quoted():
    estimate = beliefs_after("hi", "mon 10 is perfect", "Monday at 10 is best").first.slots["time"]
    assert estimate.probabilities == {"Mon 10am": 1}
    assert [(q.move, q.words) for q in estimate.because] == [
        (1, "mon 10 is perfect"),
        (2, "Monday at 10 is best"),
    ]


def test_a_refusal_rules_a_time_out_until_it_is_corrected():
    refused = ("hi", "cant do mon 10", "hi")
    assert "Mon 10am" not in beliefs_after(*refused).first.slots["time"].probabilities
    corrected = beliefs_after(*refused, "ok", "oops, mon 10 is perfect")
    assert corrected.first.values == {"time": "Mon 10am"}


def test_others_are_thought_to_believe_in_a_time_until_they_hear_that_it_is_busy():
    talk = ("hi", "Let's meet on Fri 3pm.", "Let's meet on Thu 2pm.")
    beliefs = beliefs_after(*talk)
    assert [beliefs.second[seat].values["time"] for seat in (1, 2)] == ["Fri 3pm", "Thu 2pm"]
    assert "Fri 3pm" not in beliefs.first.slots["time"].probabilities
    told = beliefs_after(*talk, "I'm busy on Fri 3pm.").second[1].slots["time"]
    assert "Fri 3pm" not in told.probabilities


def test_without_beliefs_the_planner_is_blind_to_all_but_the_last_round():
    view = TASK.view(after("hi", "Wed 2pm is best", "Wed 2pm is best", "hm", "hm", "hm"), 0)
    blank = replace(view, history=tuple(Played(p.seat, "hm") for p in view.history))

    def move(view, level):
        return TASK.strategy().move(view, TASK.tracker().beliefs(view, level), Random(0))

    assert move(view, Level.NONE) == move(blank, Level.NONE)
    assert move(view, Level.FIRST) != move(blank, Level.FIRST)
    assert move(view, Level.SECOND) != move(blank, Level.SECOND)


def test_the_planner_answers_what_it_is_asked():
    view = TASK.view(after("hi", "how about thu 11?", "hm"), 0)
    move = TASK.strategy().move(view, Beliefs(), Random(0))
    meant = {(time, stance.name) for time, stance in TASK.reader().meaning(view, move.utterance)}
    assert ("Thu 11am", "BUSY") in meant


@pytest.mark.parametrize(
    "belief", [Belief(unreadable=True), Belief.of({"time": "Fri 3pm"}), Belief.of({"time": "?"})]
)
def test_the_planner_plays_on_with_beliefs_that_are_wrong_or_unreadable(belief):
    state = TASK.start(SCENARIO)
    while not state.reason:
        view = TASK.view(state, state.seat)
        beliefs = Beliefs(belief, dict.fromkeys(view.others, belief))
        state = TASK.step(state, TASK.strategy().move(view, beliefs, Random(0)))
    assert state.reason == "selected"
