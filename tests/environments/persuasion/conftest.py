import pytest

from minddial.environments.persuasion.scenario import Decision, Story, Target


@pytest.fixture
def decision():
    """The persuader wants A. The target dislikes everything, and starts on C.

    Told everything it takes B. It takes A if it hears only that A decreases shade and that C
    increases it.
    """
    story = Story(
        "A street is being rebuilt.", "neighbour", "planner", ("noise", "shade", "parking")
    )
    effects = ((0, -1, 1), (-1, 1, -1), (-1, 1, 0))
    return Decision(
        story, effects, (0, 0, 1), Target((-1, -1, -1), ((0, 1), (0, 2), (1, 0), (2, 1)))
    )
