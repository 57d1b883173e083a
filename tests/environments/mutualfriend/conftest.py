from dataclasses import replace
from random import Random

import pytest

from minddial.environments import Level, Played, load_task
from minddial.environments.mutualfriend.scenarios import Scenario

SCENARIO = Scenario(
    ("Name", "School", "Hobby", "Time Preference"),
    (
        (
            ("Priya", "Kestrel University", "Chess", "morning"),
            ("Priya", "University of Port Ellis", "Ice skating", "evening"),
            ("Jonathan", "Glenrock State University", "Chess", "evening"),
            ("Julie", "Kestrel University", "Birdwatching", "morning"),
            ("Mark", "Saint Brigid's College", "Stamp collecting", "morning"),
            ("Omar", "Glenrock State University", "Swimming", "evening"),
        ),
        (
            ("Greta", "Yarrow Institute", "Chess", "morning"),
            ("Julia", "Kestrel University", "Birdwatching", "morning"),
            ("Priya", "Yarrow Institute", "Roller skating", "afternoon"),
            ("Omar", "Glenrock State University", "Swimming", "evening"),
            ("Greta", "Kestrel University", "Karate", "afternoon"),
            ("Felix", "Yarrow Institute", "Karate", "evening"),
        ),
    ),
)


@pytest.fixture(scope="session")
def task():
    return load_task("mutualfriend")


@pytest.fixture
def scenario():
    return SCENARIO


@pytest.fixture(scope="session")
def after(task):
    """Alice's view after some lines. Hers begin with "A: ", and the others are Bob's."""

    def view(*lines, scenario=SCENARIO):
        history = tuple(
            Played(0 if line.startswith("A: ") else 1, line.removeprefix("A: ")) for line in lines
        )
        return task.view(replace(task.start(scenario), history=history), 0)

    return view


@pytest.fixture(scope="session")
def play(task):
    """Two planners play. Gives each state, with the beliefs of the seat to move if any."""

    def game(scenario, level=Level.BOTH):
        state, rng, steps = task.start(scenario), Random(0), []
        while not state.reason:
            view = task.view(state, state.seat)
            steps.append((state, beliefs := task.tracker().beliefs(view, level)))
            state = task.step(state, task.strategy().move(view, beliefs, rng))
        return [*steps, (state, None)]

    return game
