"""Choosing hybrids, and what they recommend."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hybridlib as hl
from hybridlib.frontier import LUCK

priority = st.integers(0, 100)


@pytest.fixture
def three(small_frontier):
    """Two extremes, and a compromise that lies inside their convex hull."""
    points = np.array([[0.6, 0.8, 0.5], [0.38, 0.84, 0.5], [0.2, 0.9, 0.5]])
    return replace(small_frontier, genes=small_frontier.genes[:3], validation=points)


def test_only_chebyshev_reaches_a_hollow(three):
    shares = np.linspace(0, 1, 101)
    assert {three.select(a, 1 - a).index for a in shares} == {0, 2}
    assert {three.select(a, 1 - a, rule="chebyshev").index for a in shares} == {0, 1, 2}


def test_constraints(three):
    assert three.select(novelty=1, min_accuracy=0.3).index == 1
    assert three.select(accuracy=1, min_novelty=0.85).index == 2
    with pytest.raises(hl.InputError, match=r"No hybrid .* min_accuracy=0\.7"):
        three.select(novelty=1, min_accuracy=0.7)


@given(priority, priority, priority)
def test_the_mean_rule_is_equation_3(small_frontier, a, n, d):
    points = small_frontier.validation
    merit = (
        (points - points.min(0)) / np.ptp(points, axis=0) @ ([a, n, d] if a + n + d else [1, 1, 1])
    )
    chosen = small_frontier.select(a, n, d).index
    assert merit[chosen] == pytest.approx(merit.max())
    assert points[chosen, 0] >= 0.5 * small_frontier.study.best_recall


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, "high", None])
def test_bad_priorities_are_refused(small_frontier, value):
    with pytest.raises(hl.InputError, match="novelty priority"):
        small_frontier.select(accuracy=1, novelty=value)


def test_each_slider_moves_its_own_objective_on_real_ratings(sample_study):
    frontier = sample_study.evolve(10)
    tested = frontier.test[[frontier.select(*q).index for q in np.eye(3)]]
    for k in range(3):
        assert tested[k, k] > np.delete(tested[:, k], k).max() + 0.01


def test_nothing_seen_is_recommended(small_frontier, small_data):
    lists = small_frontier.select(accuracy=1).recommend_all(n=1000)
    assert lists.merge(small_data.ratings, on=["user", "item"]).empty
    assert len(lists) + len(small_data.ratings) == len(small_data.users) * len(small_data.items)
    assert not lists.duplicated(["user", "item"]).any()


def test_someone_who_rated_everything_gets_an_empty_list(small_study, small_data):
    assert (
        small_study.hybrid("EASE", rerank=0.5).recommend(liked=small_data.items.index, n=30).empty
    )


def test_one_user_and_all_users_get_the_same_list(small_frontier):
    hybrid = small_frontier.select(1, 1, 1)
    everyone = hybrid.recommend_all()
    assert hybrid.recommend("15").equals(hybrid.recommend(15))
    assert (
        everyone.loc[everyone["user"] == 15, "title"].tolist()
        == hybrid.recommend(15)["title"].tolist()
    )
    with pytest.raises(hl.InputError, match="no user 'nobody'"):
        hybrid.recommend("nobody")


def test_a_visitor(sample_study):
    hybrid = sample_study.hybrid("EASE")
    titles = hybrid.recommend(liked=["toy story", "Aladdin (1992)"])["title"].tolist()
    assert "Lion King, The (1994)" in titles
    assert "Toy Story (1995)" not in titles
    assert hybrid.recommend(liked=[1]).equals(hybrid.recommend(liked="Toy Story"))
    with pytest.raises(hl.InputError, match="Star Wars"):
        hybrid.recommend(liked=["star wars"])
    with pytest.raises(hl.InputError, match="zzzz"):
        hybrid.recommend(liked=["zzzz"])


def test_compare_marks_significant_differences(small_study):
    best = small_study.best_constituent()
    same, worse = small_study.hybrid({best: 2}), small_study.hybrid({best: -1})
    table = small_study.compare(same, worse)
    assert table.loc["Hybrid", ["versus", "significant"]].tolist() == [best, "none"]
    assert "▼recall@10" in table.loc["Hybrid 2", "significant"]


def test_picks_meet_the_constituent_that_leads_their_objective(small_frontier, small_study):
    table = small_study.compare(small_frontier.picks(), split="validation")
    useful = table.loc[list(small_study.constituents)]
    useful = useful[useful["recall@10"] >= useful["recall@10"].max() / 2]
    for pick, metric in {"PO-acc": "recall@10", "PO-nov": "epc@20", "PO-div": "eild@20"}.items():
        assert table.loc[pick, "versus"] == useful[metric].idxmax()


def test_newcomers_and_veterans(small_frontier, small_study):
    policy = small_frontier.personalise()
    assert policy.hybrid_for(small_study.activity.idxmin()).name == "PO-acc"
    assert policy.hybrid_for(small_study.activity.idxmax()).name == "PO-nov"
    row = policy.report().loc["veterans", "veterans' hybrid", "epc@20"]
    cases = small_study.outcomes(policy.veterans).drop_duplicates("user")
    veterans = small_study.activity >= policy.veteran_from
    assert row["group size"] == veterans.sum()
    assert row["mean"] == pytest.approx(cases.loc[cases["user"].map(veterans), "epc@20"].mean())
    assert row["low"] < row["mean"] < row["high"]


def test_a_limit_on_lost_recall_leaves_a_margin_for_luck(sample_study):
    frontier, best = sample_study.evolve(15), sample_study.best_constituent()
    chosen = frontier.select(novelty=1, max_recall_loss=0.1)
    naive = frontier.select(novelty=1, min_accuracy=0.9 * sample_study.best_recall)
    bounds = []
    for hybrid in chosen, naive:
        gain = sample_study.intervals(hybrid, versus=best, split="validation").iloc[0]
        bounds.append(gain["mean"] - LUCK * (gain["high"] - gain["mean"]) / 1.96)
    assert bounds[0] + 1e-4 >= -0.1 * sample_study.best_recall > bounds[1]
    with pytest.raises(hl.InputError, match="No hybrid"):
        frontier.select(novelty=1, max_recall_loss=-0.5)


def test_ordinary_arguments_work(small_study, small_frontier):
    assert [hybrid.index for hybrid in small_frontier[:3]] == [0, 1, 2]
    assert small_frontier[np.int64(-1)].index == len(small_frontier) - 1
    hybrid = small_frontier[2]
    for weights in small_frontier.table.iloc[2], pd.Series(hybrid.weights):
        assert np.array_equal(small_study.hybrid(weights, hybrid.rerank).genes(), hybrid.genes())
    for liked in np.int64(1001), np.array([1001]), pd.Series([1001]), {1001: 5}:
        assert hybrid.recommend(liked=liked).equals(hybrid.recommend(liked=[1001]))
    with pytest.raises(hl.InputError, match="row number"):
        small_frontier["PO-acc"]


def test_a_dict_is_a_visitors_ratings(sample_study):
    hybrid = sample_study.hybrid("EASE")
    loved, hated = (
        hybrid.recommend(liked={"Toy Story": 5, "Scream (1996)": stars}, n=30) for stars in (5, 1)
    )
    assert loved.equals(hybrid.recommend(liked=["Toy Story", "Scream (1996)"], n=30))
    assert "Scream 2 (1997)" in loved["title"].tolist()
    assert "Scream 2 (1997)" not in hated["title"].tolist()
    with pytest.raises(hl.InputError, match="from 0 to 5"):
        hybrid.recommend(liked={"Toy Story": 10})


def test_an_explanation_adds_up(small_study):
    weights = {"EASE": 1, "TopPop": -0.3}
    hybrid, raw = small_study.hybrid(weights, rerank=0.6), small_study.scores(15)
    table = hybrid.explain(15)
    assert table["item"].tolist() == hybrid.recommend(15)["item"].tolist()
    expected = ((raw - raw.mean()) / raw.std(ddof=0) * pd.Series(weights)).fillna(0)
    names = list(small_study.constituents)
    np.testing.assert_allclose(table[names], expected.loc[table["item"], names], atol=1e-4)
    assert table["score"].tolist() == pytest.approx(table[names].sum(axis=1).tolist())
    before = small_study.hybrid(weights).recommend(15, 48).reset_index().set_index("item")["rank"]
    assert table["moved"].tolist() == (before[table["item"]] - table.index).tolist()
    assert table["moved"].any()
