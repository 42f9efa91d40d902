import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from hybridlib import metrics
from hybridlib.data.feedback import counts_to_ratings, relevance_threshold, to_stars
from tests import oracle


def test_recall_and_precision_by_hand():
    ranks = [1, 10, 11, 21]
    assert [metrics.recall(ranks, n) for n in (1, 10, 20)] == [0.25, 0.5, 0.75]
    assert metrics.precision(ranks, 10) == 0.05


def test_epc_by_hand():
    assert metrics.epc([0.5, 0.1, 0]) == pytest.approx((0.5 + 0.85 * 0.9 + 0.7225) / 2.5725)


def test_eild_by_hand():
    table = [[0, 0.2, 0.8], [0.2, 0, 0.5], [0.8, 0.5, 0]]
    assert metrics.eild(table) == pytest.approx(0.483110, abs=1e-6)


@given(st.integers(1, 25), st.integers(0, 999))
def test_epc_and_eild_match_their_definitions(n, seed):
    table = np.random.default_rng(seed).random((n, n))
    assert metrics.eild(table) == pytest.approx(oracle.eild(table))
    assert metrics.epc(table[0]) == pytest.approx(oracle.epc(table[0]))


def test_estimate_is_a_t_test_on_users():
    values = np.random.default_rng(0).normal(0.3, 1, 40)
    expected = stats.ttest_1samp(values, 0)
    # Five copies of each user's value are no more evidence than one.
    found = metrics.estimate(np.repeat(values, 5), np.repeat(np.arange(40), 5))
    assert found.p == pytest.approx(expected.pvalue)
    assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval()))


def test_estimate_without_evidence():
    assert metrics.estimate([0, 0, 0], [1, 2, 3]).p == 1
    assert metrics.estimate([1, 1], [7, 7]).p == 1


def test_counts_to_ratings_by_hand():
    ratings = counts_to_ratings(list("aaaaabb"), [1, 1, 7, 90, 3, 4, 2])
    assert ratings.tolist() == [0, 0, 3, 4, 2, 2.5, 0]


def test_negative_scales_start_at_zero_stars():
    assert to_stars("ratings", np.zeros(3), np.array([-10.0, 0, 10])).tolist() == [0, 2.5, 5]


def test_relevance_widens_only_where_the_top_is_rare():
    assert relevance_threshold("ratings", np.repeat([5.0, 4.5, 4], 6000), strict=True) == 5
    assert relevance_threshold("ratings", np.repeat([5.0, 4.5, 4], 3000), strict=True) == 4.5
    assert relevance_threshold("ratings", np.repeat([5.0, 4, 3.5], 100), strict=True) == 4
    assert relevance_threshold("ratings", np.repeat([5.0, 4.5, 4, 3], 6000)) == 4


def test_many_lists_at_once_with_padding():
    ranks = [[1, 3, np.inf], [2, np.nan, np.nan]]
    assert metrics.recall(ranks, 2).tolist() == [1 / 3, 1]
    assert metrics.ndcg(ranks, 2) == pytest.approx([1 / (1 + 1 / np.log2(3)), 1 / np.log2(3)])
    assert metrics.epc([[0.5, 0.1, np.nan], [0.5, 0.1, 0]]) == pytest.approx(
        [oracle.epc([0.5, 0.1]), oracle.epc([0.5, 0.1, 0])]
    )


def test_calibration_coverage_and_fairness_by_hand():
    assert metrics.calibration([0.7, 0.3], [0.7, 0.3]) == pytest.approx(1)
    assert metrics.calibration([1, 0], [0, 1]) == pytest.approx(0)
    assert metrics.coverage([[0, 3], [3, -1]], 8) == 0.25
    assert metrics.fairness([9, 1], [1, 1]) == pytest.approx(0.6)
