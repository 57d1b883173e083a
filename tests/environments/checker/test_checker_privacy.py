"""The privacy checks are proved by tasks that leak in just one way."""

import re
from dataclasses import replace

import pytest

from minddial.environments import (
    Belief,
    Beliefs,
    Slot,
    Table,
    Task,
)
from minddial.orchestration.checking import check_task
from support.checking import Remembers, Sound, failure, result


def test_a_table_that_holds_the_partners_secret():
    class Leaks(Sound):
        def table(self, case, seat):
            return Table(["mine", "theirs"], zip(*case.alibis, strict=True))

    failure(Leaks, "private secrets", "Alice's secret, and Bob can tell from the table")


def test_rules_that_name_the_secret():
    class Leaks(Remembers):
        def rules(self, table):
            return f"Watch the {self.case.culprit}."

    failure(Leaks, "private secrets", "rules text: «Watch the")


def test_slots_whose_order_gives_the_secret_away():
    class Leaks(Remembers):
        def slots(self, table):
            return [Slot("thief", [self.case.culprit, *super().slots(table)[0].values])]

    failure(Leaks, "private secrets", "from the slots")


def test_legal_actions_that_depend_on_the_secret_late_in_a_game():
    class Leaks(Remembers):
        def forbids(self, view, name):
            return "Wait." if view.turns == 4 and self.case.culprit < "h" else None

    assert failure(Leaks, "private secrets", "legal actions").turn == 4


def test_an_error_message_that_gives_the_secret_away():
    class Leaks(Remembers):
        def objects(self, view, action):
            cleared = action.values["thief"] in self.case.alibis[1 - view.seat]
            return "Your partner knows of an alibi." if cleared else None

    failure(Leaks, "private secrets", "error message for /accuse.*Your partner knows")


def test_a_tracker_that_peeks():
    class Leaks(Remembers):
        def tracker(self):
            return self

        def beliefs(self, view, level):
            return Beliefs(Belief.of({"thief": self.case.culprit}))

    failure(Leaks, "private secrets", "from the beliefs")


def test_feedback_may_depend_on_a_secret_but_only_its_seat_may_hear_it():
    class Tells(Sound):
        def feedback(self, state):
            return f"It was the {state.scenario.culprit}."

    class Overheard(Tells):
        def view(self, state, seat):
            view = super().view(state, seat)
            pairs = zip(view.history, state.history, strict=True)
            return replace(view, history=tuple(replace(a, feedback=b.feedback) for a, b in pairs))

    assert result(Tells, "private secrets").status == "passed"
    failure(Overheard, "private secrets", "from the feedback")


def test_a_hidden_action_that_shows_in_the_history():
    class Leaks(Sound):
        def view(self, state, seat):
            return replace(super().view(state, seat), history=state.history)

    failure(Leaks, "hidden actions", "hidden action was changed.*from the history")


def test_a_hidden_action_that_shows_in_the_legal_actions():
    class Leaks(Sound):
        def view(self, state, seat):
            return replace(super().view(state, seat), must_act=1 - seat in state.latest("accuse"))

    failure(Leaks, "hidden actions", "hidden action was dropped.*legal actions")


def test_a_seat_that_knows_nothing_needs_no_redraw():
    class OneSided(Sound):
        def table(self, case, seat):
            return Table(["thief"], [] if seat else [[case.culprit]])

        def redraw(self, case, seat, rng):
            return None if seat else self.generate(rng)

    assert result(OneSided, "private secrets").status == "passed"


@pytest.mark.parametrize(
    "redraw",
    [
        Task.redraw,
        lambda self, case, seat, rng: case,
        lambda self, case, seat, rng: replace(case, culprit="cat"),
    ],
)
def test_without_a_redraw_privacy_is_said_to_be_unchecked(redraw):
    class Bare(Sound):
        solution = Task.solution

    Bare.redraw = redraw
    with pytest.warns(UserWarning) as caught:
        check_task(Bare(), games=2)
    said = [str(warning.message) for warning in caught]
    assert any(re.match(r"private secrets: unchecked.*redraw\(\)", line) for line in said)
    assert any(line.startswith("solution: unchecked") for line in said)
