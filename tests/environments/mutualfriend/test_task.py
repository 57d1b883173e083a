from collections import Counter
from dataclasses import replace
from math import log
from random import Random

import pytest

from minddial.environments import Belief, Beliefs, Dialogue, IllegalMove, InputError, Move, Played
from minddial.environments.corpus import Mention
from minddial.environments.moves import Action

FRIEND = ("Omar", "Glenrock State University", "Swimming", "evening")


@pytest.fixture
def played(task, scenario):
    """The state after some moves: each is words, a row to select, or None to pass."""

    def state_after(*moves, max_turns=20):
        state = task.start(scenario, max_turns)
        for move in moves:
            if isinstance(move, tuple):
                action = Action("select", dict(zip(scenario.columns, move, strict=True)))
                state = task.step(state, Move(action=action))
            else:
                state = task.step(state, Move(move or ""))
        return state

    return state_after


def test_both_selecting_the_shared_row_wins_and_costs_no_turn(task, played):
    state = played("Omar?", FRIEND, FRIEND)
    assert (state.reason, state.turns, task.score(state).success) == ("selected", 1, True)


def test_one_wrong_selection_loses_and_the_score_says_whose(task, played, scenario):
    score = task.score(played(FRIEND, scenario.tables[1][0]))
    assert not score.success
    assert score.summary.startswith("Bob selected Greta")
    assert "Omar" in score.best


def test_a_selection_may_be_changed_until_the_partner_selects(task, played, scenario):
    state = played(scenario.tables[0][0], "hm", "wait", "ok", FRIEND, FRIEND)
    assert task.score(state).success


def test_the_partner_sees_nothing_of_a_selection(task, played, scenario):
    assert task.view(played(FRIEND), 1) == task.view(played(scenario.tables[0][0]), 1)


def test_a_row_from_outside_the_own_table_cannot_be_selected(played, scenario):
    for row in (scenario.tables[1][0], ("Omar", "Kestrel University", "Chess", "morning")):
        with pytest.raises(IllegalMove):
            played(row)


def test_after_the_last_turn_each_seat_may_still_select(task, played):
    assert task.score(played("a", "b", FRIEND, FRIEND, max_turns=2)).success
    state = played("a", "b", FRIEND, None, max_turns=2)
    assert (state.reason, task.score(state).success) == ("turn_limit", False)


@pytest.mark.parametrize(
    ("lines", "most"),
    [
        (["PRIYA, omar and chess"], 3),
        (["Priya Priya Priya"], 1),
        (["Priyas at kestrel, marks for chessboards"], 0),
        (["Greta, Felix and Karate"], 0),
        (["Priya or Greta?", "Priya, Greta, Felix"], 1),
        (["Omar", "Chess", "Omar, Chess, Julie and Mark"], 2),
    ],
)
def test_max_new_values_counts_whole_own_values_that_nobody_has_said(task, played, lines, most):
    assert task.score(played(*lines)).measures["max_new_values"] == most


def test_scenarios_follow_the_official_distribution(task):
    scenarios = [task.generate(Random(seed)) for seed in range(400)]
    for scenario in scenarios:
        first, second = map(set, scenario.tables)
        assert len(first) == len(second) == len(scenario.tables[0]) == len(scenario.tables[1])
        assert first & second == {scenario.friend}
        for column in zip(*first, *second, strict=True):
            assert len(set(column)) <= 2 * len(first)
    sizes = Counter(len(scenario.tables[0]) for scenario in scenarios)
    assert sorted(sizes) == list(range(5, 13))
    assert min(sizes.values()) > 30
    widths = Counter(len(scenario.columns) for scenario in scenarios)
    assert sorted(widths) == [3, 4]
    assert min(widths.values()) > 160
    used = Counter(name for scenario in scenarios for name in scenario.columns)
    assert len(used) == 7
    assert min(used.values()) > 160


def test_the_friends_place_in_a_table_gives_nothing_away(task):
    scenarios = [task.generate(Random(seed)) for seed in range(400)]
    places = [(s.tables[0].index(s.friend) + 0.5) / len(s.tables[0]) for s in scenarios]
    assert sum(places) / len(places) == pytest.approx(0.5, abs=0.05)


def test_a_seed_fixes_the_scenario(task):
    assert task.generate(Random(7)) == task.generate(Random(7)) != task.generate(Random(8))


def test_redrawing_one_table_keeps_the_other_and_one_shared_row(task, scenario):
    redrawn = task.redraw(scenario, 1, Random(0))
    assert redrawn.tables[0] == scenario.tables[0]
    assert redrawn.tables[1] != scenario.tables[1]
    assert len(set(redrawn.tables[0]) & set(redrawn.tables[1])) == 1


def marks(task, scenario, labels, first, second):
    """The marks of two seats that hold the same beliefs after a single utterance."""
    held = [Beliefs(Belief.of(first), {1 - seat: Belief.of(second)}) for seat in (0, 1)]
    dialogue = Dialogue("d", scenario, (Played(0, "..."),), {1: labels})
    return {
        name: top / bottom for name, (top, bottom) in task.grade(dialogue, [held]).items() if bottom
    }


def test_precision_and_f1_follow_the_papers_labels(task, scenario):
    labels = (
        Mention("Name", "Omar"),
        Mention("hobby", "CHESS"),
        Mention("School", "Kestrel University"),
        Mention("School", "Kestrel University", denied=True),
    )
    # A hit, a denied value, a miss, and an unknown that is right.
    belief = {"Name": "Omar", "School": "Kestrel University", "Hobby": None}
    assert marks(task, scenario, labels, belief, {"Name": "Omar"}) == pytest.approx(
        {"first_precision": 50, "first_f1": 50, "second_precision": 100, "second_f1": 200 / 3}
    )


def test_a_value_that_a_seat_lacks_is_negative_in_its_first_order_belief_only(task, scenario):
    belief = {"Name": "Greta"}
    result = marks(task, scenario, (Mention("Name", "Greta"),), belief, belief)
    assert (result["first_precision"], result["second_precision"]) == (50, 100)


def test_a_label_for_an_unknown_slot_is_refused_with_the_choices(task, scenario):
    with pytest.raises(InputError, match=r"'Pet'\. Choose from: Name, School"):
        marks(task, scenario, (Mention("Pet", "Cat"),), {}, {})


def test_log_loss_needs_no_labels_and_is_that_of_the_true_row(task, scenario):
    quarter = Beliefs(Belief(), posteriors={"rows": {"|".join(FRIEND): 0.25, "other": 0.75}})
    half = replace(quarter, posteriors={"rows": {"|".join(FRIEND): 0.5, "other": 0.5}})
    dialogue = Dialogue("d", scenario, (Played(0, "a"), Played(1, "b")))
    result = task.grade(dialogue, [[quarter, quarter], [half, half]])
    assert {name: top / bottom for name, (top, bottom) in result.items()} == pytest.approx(
        {"log_loss": 1.5 * log(2), "log_loss_turn_1": log(4), "log_loss_turn_2": log(2)}
    )
