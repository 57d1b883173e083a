import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from minddial.orchestration.records.statistics import (
    difference,
    holm,
    interval,
    mean_sample,
    ratio_sample,
)


def sample(values, repeats=1, first=0, **more):
    scenarios = np.repeat(np.arange(first, first + len(values)), repeats)
    return mean_sample(scenarios, np.repeat(np.array(values, float), repeats), **more)


def wins(won, games, **more):
    return sample([100] * won + [0] * (games - won), percent=True, **more)


@pytest.mark.parametrize(
    ("won", "games"), [(0, 1), (0, 10), (10, 10), (1, 3), (38, 50), (999, 1000)]
)
def test_wins_get_the_clopper_pearson_interval(won, games):
    exact = stats.binomtest(won, games).proportion_ci()
    assert interval(wins(won, games)) == pytest.approx(
        (100 * exact.low, 100 * exact.high), abs=1e-5
    )


def test_identical_repeats_narrow_nothing():
    assert interval(wins(7, 10, repeats=50)) == pytest.approx(interval(wins(7, 10)))
    assert interval(sample([1, 5, 9], 50)) == pytest.approx(interval(sample([1, 5, 9])))
    once, often = (difference(wins(9, 10, repeats=n), wins(5, 10)) for n in (1, 50))
    assert (often.p, *often.interval) == pytest.approx((once.p, *once.interval))


def test_a_mean_of_many_games_gets_about_students_interval():
    values = np.random.default_rng(0).normal(30, 4, 2000)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert interval(sample(values)) == pytest.approx(tuple(expected), abs=0.02)


def test_a_failure_that_was_never_seen_still_lowers_the_interval():
    # With 50 deals in 50 games, as few as 92.9% may end in one, and the rest score 10.
    low, _ = interval(sample([38] * 50, possible=[10]))
    assert low == pytest.approx(10 + 28 * 0.025 ** (1 / 50))


def test_games_without_spread_get_no_interval_rather_than_a_certain_one():
    assert interval(sample([36, 36, 36])) is None
    assert interval(sample([36], possible=[10])) is None
    assert difference(sample([38, 38]), sample([36, 36])).p is None
    assert sample([np.nan, np.nan]) is None


def test_a_ratio_with_no_win_is_not_certain_to_be_zero():
    low, high = interval(ratio_sample(wins(0, 10), sample([20] * 10)))
    assert (low, high) == pytest.approx((0, 100 * (1 - 0.025 ** (1 / 10)) / 20))


def test_only_shared_scenarios_are_paired():
    gap = difference(wins(5, 10), wins(10, 10, first=5))
    assert (gap.scenarios, gap.value) == (5, -100)
    assert gap.p == pytest.approx(stats.binomtest(0, 5).pvalue)
    assert difference(wins(5, 10), wins(5, 10, first=10)) is None


def test_two_scenarios_prove_nothing():
    assert difference(sample([38, 40]), sample([36, 38])).p >= 0.5


def test_holm_steps_down_and_keeps_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.7, 0.6]) == [1, 1]
    assert holm([]) == []


@given(st.lists(st.tuples(st.integers(0, 42), st.integers(0, 42)), min_size=2, max_size=12))
def test_an_interval_holds_its_figure_and_a_difference_turns_round(pairs):
    one, other = (sample(values, possible=[10]) for values in zip(*pairs, strict=True))
    for figure in filter(None, (one, ratio_sample(one, other))):
        low, high = interval(figure) or (figure.value, figure.value)
        assert low - 1e-9 <= figure.value <= high + 1e-9
    there, back = difference(one, other), difference(other, one)
    if there.interval:
        assert there.interval == pytest.approx([-limit for limit in back.interval[::-1]], abs=1e-6)
        assert there.p == pytest.approx(back.p)
