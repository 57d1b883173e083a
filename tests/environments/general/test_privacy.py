"""A seat's beliefs and moves follow from what it perceived, whichever way the mind works."""

from random import Random

import pytest

from minddial.environments import Level, Move, load_task
from minddial.environments.checker.games import planned_move
from minddial.environments.general.defaults import tracker_of
from support.checking import Sound
from support.data import ROOT
from support.small_tasks import Purse, Shell

Key = type(load_task(str(ROOT / "examples" / "key_and_basket.py")))
Case = type(Sound().generate(Random(0)))
OURS = ("butler", "chef", "doctor")


def talk(view, secret):
    return Move("The pilot has an alibi." if view.seat else "Hello.")


def coins(view, secret):
    return Move("I have 31." if view.seat == 1 else "Hello.")


def unseen_move(view, secret):
    form = view.actions[0]
    return Move(action=form.pick([form.slots[0].values[secret]])) if view.must_act else Move()


@pytest.mark.parametrize(
    ("kind", "scenarios", "script"),
    [
        (
            Sound,
            [
                Case("tutor", (OURS, ("gardener", "maid", "pilot"))),
                Case("maid", (OURS, ("gardener", "pilot", "tutor"))),
            ],
            talk,
        ),
        (Purse, [(7, 31, 58), (7, 31, 2)], coins),
        (Key, [("basket", (1,))] * 2, unseen_move),
        (Shell, [(0, False)] * 2, unseen_move),
    ],
)
def test_another_seats_secret_changes_no_belief_and_no_move(kind, scenarios, script):
    def alices_thoughts(task, secret):
        state, thoughts = task.start(scenarios[secret]), []
        for _ in range(5):
            view = task.view(state, state.seat)
            # Every seat thinks, so that a leak through what the task's minds share would show.
            beliefs = tracker_of(task).beliefs(view, Level.BOTH)
            move = planned_move(task, view, Level.BOTH, Random(0))
            thoughts += [(beliefs, move)] * (view.seat == 0)
            state = task.step(state, script(view, secret))
        return thoughts

    one, other = (alices_thoughts(kind(), secret) for secret in (0, 1))
    assert one and one == other
