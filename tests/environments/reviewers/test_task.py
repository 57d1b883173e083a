"""The rules and the generator of reviewer matching."""

from random import Random

import pytest

from minddial.environments import Action, IllegalMove, Move, load_task
from minddial.environments.reviewers.grading import believed_share
from minddial.environments.reviewers.scenario import PAPERS, REVIEWERS, Chair, Conference

TASK = load_task("reviewers")
DIAGONAL = dict(zip(PAPERS, REVIEWERS, strict=True))
SWAPPED = DIAGONAL | {"BLEU": "Daniel Nguyen", "Electra": "Ava Li"}


def grid(value):
    return tuple(tuple(value(reviewer, paper) for paper in range(8)) for reviewer in range(8))


def conference(affinity=lambda r, p: 90 if r == p else 10):
    """The first chair sees the first four reviewers, doubled, and the second sees the rest."""
    first, second = grid(lambda r, p: int(r < 4)), grid(lambda r, p: int(r >= 4))
    return Conference(grid(affinity), (Chair(first, 2.0), Chair(second, 1.5)))


def after(*moves, scenario=None):
    state = TASK.start(scenario or conference())
    for move in moves:
        state = TASK.step(state, move)
    return state


def propose(values):
    return Move("How about this?", Action("propose", values))


ACCEPT, REJECT = Move(action=Action("accept")), Move("No.", Action("reject"))


def test_a_chair_sees_its_own_pairs_on_its_own_scale():
    first, second = (TASK.table(conference(), seat).rows for seat in range(2))
    assert len(first) == len(second) == 32
    assert ("Ava Li", "BLEU", "180") in first
    assert ("Noah Wilson", "SWAG", "135") in second
    assert not {row[0] for row in first} & {row[0] for row in second}


@pytest.mark.parametrize(("values", "share"), [(DIAGONAL, 100), (SWAPPED, 100 * 560 / 720)])
def test_an_accepted_matching_scores_its_share_of_the_best(values, share):
    state = after(propose(values), ACCEPT)
    score = TASK.score(state)
    assert (state.reason, score.success) == ("agreed", share == 100)
    assert score.measures == {"share": pytest.approx(share), "agreed": True}
    assert score.baselines["A random matching"]["share"] == pytest.approx(100 * 160 / 720)


def test_talk_goes_on_after_a_rejection_and_only_the_accepted_matching_counts():
    state = after(propose(SWAPPED), REJECT)
    assert state.reason is None
    assert TASK.score(state).measures == {"share": 0, "agreed": False}
    assert TASK.score(after(propose(SWAPPED), REJECT, propose(DIAGONAL), ACCEPT)).success


def test_every_best_matching_counts():
    tied = conference(lambda r, p: 90 if r == p or r + p == 1 else 10)
    assert list(TASK.solution(tied, 0).answers) == [DIAGONAL, SWAPPED]
    assert TASK.score(after(propose(SWAPPED), ACCEPT, scenario=tied)).success


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ([ACCEPT], "none to accept"),
        ([propose(DIAGONAL), Move("Hmm.")], "Accept it or reject it"),
        ([propose(DIAGONAL), propose(SWAPPED)], "answered first"),
        ([propose(DIAGONAL), REJECT, ACCEPT], "none to accept"),
        ([propose(DIAGONAL | {"SWAG": "Ava Li"})], "Ava Li has more than one.*Noah Wilson"),
    ],
)
def test_illegal_moves_are_explained(moves, reason):
    with pytest.raises(IllegalMove, match=reason):
        after(*moves)


def test_generated_scenarios_keep_the_rules_and_need_talk():
    alone = []
    for seed in range(30):
        scenario = TASK.generate(Random(seed))
        first, second = (sum(chair.seen, ()) for chair in scenario.chairs)
        for value, *seen in zip(sum(scenario.affinities, ()), first, second, strict=True):
            assert 0 <= value <= 99 if any(seen) else value == 50
        assert all(1 <= chair.scale <= 10 for chair in scenario.chairs)
        alone.append(
            TASK.score(TASK.start(scenario)).baselines["No talk: one chair alone"]["share"]
        )
    assert 80 < sum(alone) / len(alone) < 89


@pytest.mark.parametrize("seat", [0, 1])
def test_a_redraw_changes_one_table_only(seat):
    old = TASK.generate(Random(1))
    new = TASK.redraw(old, seat, Random(2))
    assert TASK.table(new, 1 - seat) == TASK.table(old, 1 - seat)
    assert TASK.table(new, seat) != TASK.table(old, seat)


@pytest.mark.parametrize(
    ("values", "worth"),
    [
        (DIAGONAL, 720),
        ({}, 160),
        (DIAGONAL | {"QuAC": None, "SWAG": None}, 540 + 100),
        (dict.fromkeys(PAPERS, "Ava Li"), 90 + 150),
    ],
)
def test_the_open_part_of_a_belief_is_worth_a_random_completion(values, worth):
    assert believed_share(conference(), values) == pytest.approx(100 * worth / 720)
