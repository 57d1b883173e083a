from random import Random

import pytest

from minddial.environments import (
    Action,
    Belief,
    Beliefs,
    GeneralTracker,
    IllegalMove,
    InputError,
    Level,
    Move,
    load_task,
)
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


@pytest.mark.parametrize("text", ["Yours, in order: attic, hall, garage, cellar.", "AtticHall"])
def test_a_list_of_rooms_cannot_tell_everything(text):
    with pytest.raises(IllegalMove, match="may name one room"):
        TASK.step(tidied(0), Move(text))


def test_a_text_may_say_where_a_thing_came_from():
    state = tidied(0)
    thing, room, _ = state.world.moves[0]
    text = f"The {thing} went from the {dict(state.scenario.at_breakfast)[thing]} to the {room}."
    assert TASK.step(state, Move(text)).turns == 1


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


def test_without_a_mind_the_planner_looks_where_it_last_saw_things():
    score = TASK.score(self_play(TASK, 0, Level.NONE))
    (baseline,) = score.baselines.values()
    assert score.measures["found"] == baseline["found"]


def test_the_planner_guesses_the_one_move_that_it_was_not_told_of_unless_it_is_sure():
    state = next(one for one in map(tidied, range(20)) if len(stale(one, 0)) == 1)
    while not (view := TASK.view(state, 0)).must_act:
        state = TASK.step(state, Move())
    seen = dict(view.table.rows)

    def guesses(beliefs):
        fetch = TASK.strategy().act(view, beliefs, Random(0))
        return sum(room != seen[thing] for thing, room in fetch.values.items())

    assert guesses(GeneralTracker(TASK).beliefs(view, Level.FIRST)) == 1
    assert guesses(Beliefs(Belief.of(seen))) == 0


def test_other_numbers_of_seats_are_refused():
    with pytest.raises(InputError, match="Choose 2 or 3"):
        load_task("house", {"seats": 4})


@pytest.mark.parametrize(
    "words",
    [
        "Please look in the cellar when you need your umbrella.",
        "When you need your umbrella, look in the cellar.",
        "If you need your umbrella, it is in the cellar.",
        "check the cellar if u want ur umbrella",
        "Try the cellar when you go looking for your umbrella.",
    ],
)
def test_advice_on_where_to_look_tells_where_a_thing_is(words):
    claims = TASK.strategy().reader.read(TASK.view(tidied(0), 0), words)
    assert [(c.kind, c.values) for c in claims] == [
        ("has", {"thing": "umbrella", "room": "cellar"})
    ]


def test_a_chore_that_is_done_is_refused_with_the_choices_that_are_left():
    state = TASK.start(TASK.generate(Random(0)))
    seat, form = state.seat, TASK.view(state, state.seat).form("move")
    done = form.pick(form.rows[0])
    left = TASK.view(TASK.step(state, Move(action=done)), seat).form("move")
    with pytest.raises(IllegalMove, match="is not one of your choices now") as refusal:
        left.fill(done.values)
    assert "|".join(left.rows[0]) in str(refusal.value)
