"""The rules that all worlds share: perception, whispers, the floor and budgets."""

from dataclasses import replace
from random import Random

import pytest

from minddial.environments import (
    Action,
    ActionForm,
    Dialogue,
    IllegalMove,
    InputError,
    Move,
    Perception,
    Played,
    Solutions,
    load_task,
)
from minddial.environments.task import count_words
from support.checking import Sound
from support.data import ROOT

Key = type(load_task(str(ROOT / "examples" / "key_and_basket.py")))
Committee = type(load_task(str(ROOT / "examples" / "committee.py")))
IN, OUT = ("basket", (0, 1)), ("basket", (1,))
PUT = Move(action=Action("put", {"key": "box"}))


def after(task, scenario, *moves):
    state = task.start(scenario)
    for move in moves:
        state = task.step(state, move)
    return state


def committee(*moves, kind=Committee):
    task = kind()
    return task, after(task, task.generate(Random(0)), *moves)


def vote(office):
    return Move(action=Action("vote", {"office": office}))


def test_a_witness_learns_the_new_place_and_who_else_saw_it():
    view = Key().view(after(Key(), IN, PUT), 0)
    assert view.table.rows == (("key", "box"),)
    assert view.opening_table.rows == (("key", "basket"),)
    assert view.history[0].witnesses == (1,)


def test_a_seat_that_was_out_cannot_tell_that_anybody_moved():
    state = after(Key(), OUT, PUT)
    assert Key().view(state, 0) == Key().view(Key().start(OUT), 0)
    assert Key().solution(state.world, 0) == {"key": "box"}


def test_it_hears_the_words_of_a_move_whose_action_it_missed():
    view = Key().view(after(Key(), OUT, replace(PUT, utterance="La la.")), 0)
    assert view.history == (Played(1, "La la."),)


def test_the_score_follows_the_world_and_not_the_scenario():
    for place, wins in ("box", True), ("basket", False):
        end = after(Key(), OUT, PUT, Move(), Move(action=Action("look", {"key": place})))
        assert Key().score(end).success is wins


def test_a_shortened_history_gives_the_world_and_the_floor_of_its_time():
    state = after(Key(), IN, PUT, Move())
    assert (state.world[0], state.seat) == ("box", 0)
    start = replace(state, history=())
    assert (start.world[0], start.seat) == ("basket", 1)


def test_a_note_alone_names_nobody():
    class Noisy(Key):
        def perceive(self, before, played, after, seat):
            return Perception("Something creaks.", action=False)

    (entry,) = Noisy().view(after(Noisy(), OUT, PUT), 0).history
    assert entry == Played(0, feedback="Something creaks.", event=True)


def test_a_whisper_reaches_and_counts_for_its_addressees_alone():
    task, state = committee(Move("Psst.", to=(2,)))
    assert [task.view(state, seat).turns for seat in range(3)] == [1, 0, 1]
    assert task.view(state, 1).history == ()


@pytest.mark.parametrize("to", [(0,), (3,), (-1,)])
def test_a_whisper_must_go_to_other_seats(to):
    with pytest.raises(IllegalMove, match="Bob, Carol"):
        committee(Move("Psst.", to=to))


def test_a_static_task_refuses_whispers_and_kept_floors():
    with pytest.raises(IllegalMove, match="no whispers"):
        after(Sound(), Sound().generate(Random(0)), Move("Psst.", to=(1,)))

    class Keeps(Sound):
        def actions(self, table):
            return [ActionForm("peek", "peek", keeps_floor=True)]

    with pytest.raises(InputError, match="Subclass World"):
        Keeps().start(Sound().generate(Random(0)))


def test_nobody_perceives_a_simultaneous_choice_before_all_have_chosen():
    class Open(Committee):
        def actions(self, table):
            return [ActionForm("vote", "vote", self.slots(table))]

    task, before = committee(*[Move()] * 6, kind=Open)
    state = task.step(task.step(before, vote("north")), vote("south"))
    assert not state.reason
    assert task.view(state, 2) == task.view(before, 2)
    end = task.step(state, vote("west"))
    assert [p.action.values["office"] for p in task.view(end, 0).history[-3:]] == [
        "north",
        "south",
        "west",
    ]


def test_an_action_can_keep_the_floor_without_a_word():
    class Pacing(Committee):
        def actions(self, table):
            return [*super().actions(table), ActionForm("pace", "pace", keeps_floor=True)]

        def forbids(self, view, name):
            return None

    _, state = committee(*[Move(action=Action("pace"))] * 3, kind=Pacing)
    assert (state.seat, state.turns) == (0, 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I don't have it, sorry.", 5),
        ("north|cheap,south/quiet_west", 5),
        ("NorthCheapSouthQuiet", 4),
        ("a" * 61, 4),
        ("At 10am, 2.5 or 1,000", 5),
        ("钥匙在阁楼", 5),
    ],
)
def test_joining_words_up_saves_none(text, words):
    assert count_words(text) == words


def test_the_word_budget_is_enforced():
    committee(Move("word " * 20))
    with pytest.raises(IllegalMove, match="21 words, and the limit is 20"):
        committee(Move("word " * 21))


def test_a_game_of_passes_ends_by_the_limit_on_moves():
    state = after(Key(), IN, PUT)
    while not state.reason:
        state = Key().step(state, Move())
    assert (state.reason, len(state.history)) == ("turn_limit", 5 * (20 + 2))


def test_a_recorded_dialogue_gets_its_perceptions_from_the_task():
    state = Key().recorded(Dialogue(0, OUT, (Played(1, "Done.", PUT.action),)))
    assert Key().view(state, 0).history == (Played(1, "Done."),)
    assert Key().view(state, 1).table.rows == (("key", "box"),)


@pytest.mark.parametrize(
    ("hook", "result", "message"),
    [
        ("change", None, "must return the new world"),
        ("perceive", "You see it.", "must return a Perception"),
        ("perceive", Perception(witnesses=[5]), "must be seats"),
        ("next_seat", 2, "from 0 to 1"),
        ("next_seat", None, "from 0 to 1"),
        ("next_seat", [], "from 0 to 1"),
    ],
)
def test_a_hook_that_returns_the_wrong_thing_is_named(hook, result, message):
    task = type("Broken", (Key,), {hook: lambda *given: result})()
    with pytest.raises(InputError, match=message):
        after(task, IN, PUT)


def test_solutions_read_as_the_first_of_them():
    assert Solutions({"day": day} for day in (1, 2)) == {"day": "1"}
    with pytest.raises(TypeError, match="list of dicts"):
        Solutions({"day": 1})
