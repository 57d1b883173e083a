"""The rules and the generator of persuasion."""

from itertools import combinations
from random import Random

import pytest

from minddial.environments import Action, IllegalMove, Move, load_task
from minddial.environments.persuasion.scenario import best_guess, possible_targets, rational_choice

TASK = load_task("persuasion")
TALK, REST = Move("Hello."), Move(action=Action("rest"))


def choose(proposal):
    return Move(action=Action("choose", {"proposal": proposal}))


def after(decision, *moves, **settings):
    state = TASK.start(decision, **settings)
    for move in moves:
        state = TASK.step(state, move)
    return state


def sole_best(decision, likes, unknown=()):
    worths = [
        sum(effect * likes[a] for a, effect in enumerate(row) if (p, a) not in unknown)
        for p, row in enumerate(decision.effects)
    ]
    return worths.index(max(worths)) if worths.count(max(worths)) == 1 else None


@pytest.mark.parametrize("seed", range(40))
def test_a_generated_target_is_won_only_by_telling_some(seed):
    decision = TASK.generate(Random(seed))
    likes, hidden = decision.target.likes, decision.target.hidden
    goal = sole_best(decision, decision.likes)
    assert len(hidden) == 4
    assert {goal, sole_best(decision, likes, hidden), sole_best(decision, likes)} == {0, 1, 2}
    assert any(sole_best(decision, likes, kept) == goal for kept in combinations(hidden, 2))
    told, _ = best_guess(decision)
    rivals = possible_targets(decision.effects, goal)
    assert any(sole_best(decision, t.likes, set(t.hidden) - set(told)) != goal for t in rivals)


def test_the_target_sees_five_effects_and_neither_seat_sees_the_others_likes(decision):
    persuader, target = (TASK.table(decision, seat) for seat in range(2))
    assert (len(persuader.rows), len(target.rows)) == (9 + 3, 5 + 3)
    assert persuader.matching({"proposal": "A", "attribute": "shade", "effect": "decrease"})
    assert not target.matching({"proposal": "A", "attribute": "shade"})
    assert persuader.column("attitude")[-3:] == ("indifferent", "indifferent", "like")
    assert target.column("attitude")[-3:] == ("dislike",) * 3


def test_revealed_shows_the_targets_mind_to_the_persuader_only(decision):
    revealed = load_task("persuasion", {"revealed": "true"})
    shown = revealed.table(decision, 0).column("the other player")
    assert (shown.count("does not see it"), shown[-3:]) == (4, ("dislikes it",) * 3)
    assert revealed.table(decision, 1) == TASK.table(decision, 1)


def test_each_seats_truth_is_what_is_best_for_it(decision):
    assert TASK.solution(decision, 0)["proposal"] == "A"
    assert TASK.solution(decision, 1) == {"proposal": "B"} | dict.fromkeys(
        decision.story.attributes, "dislike"
    )


@pytest.mark.parametrize("proposal", "ABC")
@pytest.mark.parametrize("case", [[REST], [TALK] * 15, [Move()] * 15])
def test_the_choice_ends_the_game_after_a_rest_or_eight_messages(decision, case, proposal):
    state = after(decision, *case, choose(proposal), opener=1)
    assert (state.history[0].seat, state.reason) == (0, "chosen")
    assert TASK.score(state).success == (proposal == "A")


def test_the_target_still_chooses_under_a_lower_turn_limit(decision):
    assert TASK.score(after(decision, TALK, TALK, Move(), choose("A"), max_turns=2)).success


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ([choose("A")], "other player's"),
        ([TALK, REST], "Only the persuader"),
        ([TALK] * 13 + [choose("A")], "Hear the other player out"),
        ([TALK] * 16, "Choose a proposal"),
        ([REST, Move()], "Choose a proposal"),
    ],
)
def test_illegal_moves_are_explained(decision, moves, reason):
    with pytest.raises(IllegalMove, match=reason):
        after(decision, *moves)


def test_a_rational_target_keeps_its_choice_on_a_tie_and_trusts_its_own_eyes():
    seen, likes = {(2, 0): 1}, (1, 1, 0)
    assert rational_choice(seen, likes, [{(0, 0): 1}]) == 2
    assert rational_choice(seen, likes, [{(2, 0): -1}]) == 2
    assert rational_choice(seen, likes, [{(0, 0): 1, (1, 0): 1, (2, 1): -1}]) == 2
    assert rational_choice(seen, likes, [{(0, 0): 1, (0, 1): 1}, {(2, 1): 1}]) == 0
    assert rational_choice(seen, likes, [{(0, 0): 1, (0, 1): 1, (2, 1): 1}]) == 2


@pytest.mark.parametrize("seat", [0, 1])
def test_a_redraw_changes_one_table_only(seat):
    for seed in range(10):
        old = TASK.generate(Random(seed))
        new = TASK.redraw(old, seat, Random(0))
        assert TASK.table(new, 1 - seat) == TASK.table(old, 1 - seat)
        assert TASK.table(new, seat) != TASK.table(old, seat)
