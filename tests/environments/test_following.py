from dataclasses import replace

from minddial.environments import Action, Played
from minddial.environments.following import Follower
from support.shapes import TASKS, view_of


def test_each_move_is_folded_once_and_a_fork_does_not_disturb_its_original():
    steps = []

    def step(said, move, played):
        steps.append(move)
        return (*said, played.utterance)

    follow, lines = Follower(lambda names: (), step), [f"line {n}" for n in range(40)]
    for length in range(41):
        assert follow(view_of(TASKS["list"], *lines[:length])) == tuple(lines[:length])
    assert steps == list(range(40))
    assert follow(view_of(TASKS["list"], *lines[:5], "other")) == (*lines[:5], "other")
    assert follow(view_of(TASKS["list"], *lines[:6])) == tuple(lines[:6])


def test_nothing_but_the_public_words_reaches_a_step():
    secret = Played(0, "hi", Action("pick"), hidden=True, feedback="wrong")
    follow = Follower(lambda names: (), lambda moves, _, played: (*moves, played))
    assert follow(replace(view_of(TASKS["list"]), history=(secret,))) == (Played(0, "hi"),)
