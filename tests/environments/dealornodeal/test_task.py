from random import Random
from statistics import fmean

import pytest

from minddial.environments import Action, IllegalMove, InputError, Level, Move, load_task
from minddial.environments.dealornodeal.scenario import Pool
from support.camping import after, heard, plan, play_out
from support.data import corpus

TASK = load_task("dealornodeal")
POOL = Pool((2, 3, 1), ((2, 2, 0), (0, 1, 7)))
LINE = (
    "<input> 2 2 3 2 1 0 </input> <dialogue> THEM: the ball for me <eos> YOU: ok <eos> THEM: "
    "<selection> </dialogue> <output> item0=2 item1=3 item2=0 item0=0 item1=0 item2=1 </output> "
    "<partner_input> 2 0 3 1 1 7 </partner_input>\n"
)


def select(books, hats, balls):
    return Action("select", {"books": books, "hats": hats, "balls": balls})


def played(*moves):
    return after(*moves, task=TASK, scenario=POOL)


def test_matching_selections_pay_each_side_its_own_share():
    state = played(select("2/0", "2/1", "0/1"), select("0/2", "1/2", "1/0"))
    assert (state.reason, TASK.score(state).points) == ("agreed", (8, 8))


def test_selections_that_differ_pay_nothing():
    state = played(select("2/0", "2/1", "0/1"), select("0/2", "2/1", "1/0"))
    assert (state.reason, TASK.score(state).points) == ("mismatch", (0, 0))


def test_a_selection_is_hidden_and_the_last_one_counts():
    state = played(select("2/0", "3/0", "1/0"), "One hat?")
    assert TASK.view(state, 1).history[0].action is None
    state = TASK.step(state, Move("Fine.", select("2/0", "2/1", "0/1")))
    assert TASK.score(TASK.step(state, Move(action=select("0/2", "1/2", "1/0")))).success


def test_a_selection_must_share_out_the_whole_pool():
    with pytest.raises(IllegalMove, match="add up to 2"):
        played(select("1/0", "2/1", "0/1"))


def test_generated_pools_keep_the_papers_conditions():
    rng = Random(0)
    for pool in (TASK.generate(rng) for _ in range(100)):
        assert 5 <= sum(pool.counts) <= 7
        for values in pool.values:
            assert sum(n * value for n, value in zip(pool.counts, values, strict=True)) == 10
        assert all(map(any, zip(*pool.values, strict=True)))
        assert any(map(all, zip(*pool.values, strict=True)))


def test_people_score_as_published():
    dialogues = TASK.dialogues(corpus("dealornodeal/test.txt"))
    scores = [TASK.score(TASK.recorded(dialogue)) for dialogue in dialogues]
    deals = [score for score in scores if score.success]
    assert (len(scores), len(deals)) == (1052, 804)
    assert sum(deal.measures["pareto"] for deal in deals) == 572
    assert round(fmean(deal.points[0] for deal in deals), 2) == 7.37


def test_both_kinds_of_file_give_scenarios_however_they_were_saved(tmp_path):
    (tmp_path / "talk.txt").write_text(f"\r\n{LINE.upper()}\r\n", "utf-8-sig")
    (tmp_path / "pairs.txt").write_text("2 2 3 2 1 0\r\n2\t0  3 1 1 7\r\n\r\n", "utf-16")
    assert TASK.scenarios(tmp_path / "talk.txt") == TASK.scenarios(tmp_path / "pairs.txt") == [POOL]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LINE + LINE.replace("</output>", ""), "line 2: <output>"),
        (LINE.replace("item1=3", "item1=4"), "both sides' shares"),
        ("2 2 3 2 1 0\n", "no partner"),
        ("2 2 3 2 1 0\n2 0 3 1 1 6\n", "line 2.*9 points"),
        ("2 2 3 2 1 0\n1 0 3 1 1 7\n", "same counts"),
    ],
)
def test_a_broken_line_is_named_with_its_fault(tmp_path, text, cause):
    (tmp_path / "broken.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        TASK.scenarios(tmp_path / "broken.txt")


def test_two_statements_of_value_give_the_third_away():
    view = heard("books are worthless to me", "the ball is worth 7", task=TASK, scenario=POOL)
    values = TASK.tracker().beliefs(view, Level.BOTH).posteriors["values"]
    assert values["books 0, hats 1, balls 7"] > 0.95


def test_the_planner_selects_what_people_offer_in_their_own_words():
    view = heard("ill take the ball and a hat, rest is yours", task=TASK, scenario=POOL)
    assert plan(TASK, view).action == select("2/0", "2/1", "0/1")


def test_the_planner_selects_its_offer_when_the_partner_has_acted_unseen():
    state = played(
        "How about I get 2 books and 2 hats, and you get the rest?", select("0/2", "1/2", "1/0")
    )
    assert TASK.score(play_out(TASK, state)).points == (8, 8)


def test_self_play_agrees_on_efficient_splits():
    scenarios = Random(0).sample(TASK.scenarios(corpus("dealornodeal/selfplay.txt")), 60)
    scores = [TASK.score(play_out(TASK, TASK.start(scenario))) for scenario in scenarios]
    assert fmean(score.success for score in scores) >= 0.95
    assert fmean(score.measures["pareto"] for score in scores) >= 0.85
