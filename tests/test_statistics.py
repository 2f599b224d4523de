import numpy as np
import pytest
from scipy import stats

from flappylab.game.episodes import Tally, episodes_of, tally
from flappylab.reporting import statistics
from flappylab.runs.logs import as_blocks


@pytest.mark.parametrize(
    ("published", "ours", "verdict"),
    [
        (2, [1, 3], "reproduced"),
        (40, range(1, 40), "not reproduced"),
        (40, range(1, 39), "inconclusive"),
        (26, [0.5], "inconclusive"),
        # log(1 + score) is 1, 2, 3, so the interval ends at 2 + 4.303 × √(4/3) = 6.969.
        (np.expm1(6.96), np.expm1([1, 2, 3]), "inconclusive"),
        (np.expm1(6.98), np.expm1([1, 2, 3]), "not reproduced"),
    ],
)
def test_the_verdict_on_a_figure(published, ours, verdict):
    assert statistics.figure_verdict(published, ours) == verdict


def test_the_probability_of_improvement_agrees_with_scipy_where_seeds_are_many():
    a, b = np.random.default_rng(0).normal((0.5, 0), size=(200, 2)).round(1).T

    def chance(a, b, axis=-1):
        return stats.mannwhitneyu(a, b, axis=axis).statistic / 200**2

    interval = stats.bootstrap((a, b), chance, n_resamples=2000, rng=0).confidence_interval
    ours = statistics.chance_of_beating(a, b)
    assert ours.value == pytest.approx(chance(a, b))
    assert ours[1:] == pytest.approx(interval, abs=0.01)


@pytest.mark.parametrize("m", [1, 2, 3, 4, 5, 6, 8, 10, 20])
@pytest.mark.parametrize("n", [2, 3, 5, 7, 10, 20, 40])
def test_equal_runs_are_told_apart_5_percent_of_the_time_at_most(m, n):
    """By the exact distribution of the number of pairs won."""
    for won in range(m * n // 2, -1, -1):
        beaten = np.clip(won - n * np.arange(m), 0, n)
        a, b = beaten - 0.5 + np.arange(m) / 100, np.arange(n)
        if statistics.chance_of_beating(a, b).high < 0.5:
            assert stats.mannwhitneyu(a, b, method="exact").pvalue <= 0.05
            return
    assert stats.mannwhitneyu(a, b, method="exact").pvalue > 0.02


@pytest.mark.parametrize(("seeds", "shift"), [(5, 1), (5, 3), (10, 2), (40, 0.5)])
def test_the_interval_covers_a_real_effect(seeds, shift):
    truth, draws = (
        stats.norm.cdf(shift / 2**0.5),
        np.random.default_rng(0).normal(size=(1000, 2, seeds)),
    )
    intervals = [statistics.chance_of_beating(a + shift, b) for a, b in draws]
    assert np.mean([low <= truth <= high for _, low, high in intervals]) >= 0.94


def test_full_separation_leaves_an_interval():
    value, low, high = statistics.chance_of_beating(range(5, 10), range(5))
    assert (value, high) == (1, 1)
    assert 0.5 < low < 0.7


def test_few_seeds_decide_no_comparison():
    assert (
        statistics.comparison_verdict(statistics.chance_of_beating([5, 6], [1, 2]))
        == "inconclusive"
    )


def test_the_interquartile_mean_drops_a_quarter_at_each_end():
    assert statistics.interquartile_mean([0, 1, 2, 3, 4, 5, 6, 1000]) == 3.5


def test_convergence_is_where_the_last_thousand_reach_nine_tenths():
    episodes = episodes_of([0] * 2000 + [10] * 3000, 50)
    assert statistics.convergence(as_blocks(episodes)) == 2900


def test_a_capped_episode_adds_pipes_but_no_crash():
    assert tally(episodes_of([10, 20, 100], 50, [0, 0, 1])).score == 65


def test_lower_bounds_equal_the_poisson_tables():
    assert Tally(1, 3000, 0).lower_bound == pytest.approx(3000 / 2.996, rel=1e-3)
    assert Tally(10, 3000, 10).lower_bound == pytest.approx(3000 / 16.96, rel=1e-3)
