"""A task's planner against itself, with no referee."""

from random import Random

from minddial.environments import Level
from minddial.environments.checker.games import draw_scenario, planned_move


def self_play(task, seed, level=Level.BOTH):
    state, rng = task.start(draw_scenario(task, seed), opener=seed % task.seats), Random(seed)
    while not state.reason:
        state = task.step(state, planned_move(task, task.view(state, state.seat), level, rng))
    return state
