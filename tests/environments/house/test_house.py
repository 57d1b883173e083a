from random import Random

import pytest

from minddial.environments import Action, IllegalMove, InputError, Level, Move, load_task
from minddial.environments.house.home import NEEDS
from support.self_play import self_play

TASK = load_task("house")


def tidied(seed, task=TASK):
    state = task.start(task.generate(Random(seed)))
    while state.world.tidying:
        form = task.view(state, state.seat).form("move")
        state = task.step(state, Move(action=form.pick(form.rows[0])))
    return state


def stale(state, seat, task=TASK):
    known = dict(task.view(state, seat).table.rows)
    return [thing for thing in NEEDS[seat] if known[thing] != state.world.places[thing]]


@pytest.mark.parametrize("seats", [2, 3])
def test_every_owner_misses_one_or_two_of_three_moves(seats):
    task = load_task("house", {"seats": seats})
    counts = {
        len(stale(tidied(seed, task), seat, task)) for seed in range(10) for seat in range(seats)
    }
    assert counts == {1, 2}


def test_without_talk_the_game_is_lost_and_scores_its_baseline():
    state = tidied(0)
    while not state.reason:
        view = TASK.view(state, state.seat)
        known = dict(view.table.rows)
        fetch = Action("fetch", {thing: known[thing] for thing in NEEDS[view.seat]})
        state = TASK.step(state, Move(action=fetch if view.must_act else None))
    score = TASK.score(state)
    (baseline,) = score.baselines.values()
    assert not score.success and score.measures["found"] == baseline["found"]


def test_a_thing_that_was_moved_is_offered_no_more():
    state = TASK.start(TASK.generate(Random(0)))
    seat, form = state.seat, TASK.view(state, state.seat).form("move")
    state = TASK.step(state, Move(action=form.pick(form.rows[0])))
    assert TASK.view(state, seat).form("move").rows == form.rows[2:]


@pytest.mark.parametrize("text", ["Keys and scarf: attic.", "key + brolly in the hall"])
def test_a_text_may_name_one_thing(text):
    with pytest.raises(IllegalMove, match="may name one thing"):
        TASK.step(tidied(0), Move(text))


def test_a_seat_has_two_texts():
    state = tidied(0)
    for _ in range(4):
        state = TASK.step(state, Move("Hello."))
    with pytest.raises(IllegalMove, match="too late"):
        TASK.step(state, Move("Hello.", Action("fetch", dict.fromkeys(NEEDS[0], "hall"))))


def test_the_planner_tells_exactly_what_the_owner_missed():
    for seed in range(5):
        end = self_play(TASK, seed, Level.BOTH)
        missed = {t for t, _, present in end.world.moves if len(present) == 1}
        told = {t for t in end.world.places for played in end.history if t in played.utterance}
        assert told == missed and TASK.score(end).success


def test_other_numbers_of_seats_are_refused():
    with pytest.raises(InputError, match="Choose 2 or 3"):
        load_task("house", {"seats": 4})
