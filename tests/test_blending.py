"""The three stages of a list, against the plain definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hybridlib as hl
from hybridlib.blending import _kernel
from hybridlib.blending.ranker import Candidates
from tests import oracle


@given(
    width=st.sampled_from([1, 2, 15, 19, 33, 47, 49, 130, 256, 1001, 3000]),
    n=st.sampled_from([1, 10, 20, 32, 33, 48, 65, 256]),
    levels=st.sampled_from([1, 3, 50, 100_000]),
    seed=st.integers(0, 999),
)
def test_lists_are_exactly_those_of_a_full_sort(sample_study, width, n, levels, seed):
    """Whole numbers blend without rounding, so nothing may differ, ties included."""
    rng = np.random.default_rng(seed)
    items = rng.permuted(np.tile(np.arange(width, dtype=np.int32), (5, 1)), axis=1)
    items[0, width // 2 + 1 :] = items[1, ::3] = -1
    scores = rng.integers(levels, size=(5, 3, width)).astype(np.float32)
    scores[2] += 10**6  # far from 0
    scores[3, :, ::50] *= 30  # a long tail
    weights = rng.integers(-1, 3, (2, 3))
    ranker = sample_study.evaluation["test"].ranker
    found = ranker.lists(Candidates(items, scores), np.pad(weights, ((0, 0), (0, 1))), n)
    for lists, each in zip(found, weights, strict=True):
        expected = [
            oracle.top_list(each @ s, row, 0, None, n) for row, s in zip(items, scores, strict=True)
        ]
        assert [row[row >= 0].tolist() for row in lists] == expected


@given(st.sampled_from([2, 19, 47, 200]), st.sampled_from([0.25, 0.5, 1]), st.integers(0, 999))
def test_reranking_is_exactly_the_greedy_rule(small_study, width, strength, seed):
    """Distances are eighths here, so their sums have no rounding, and many are tied."""
    rng = np.random.default_rng(seed)
    table = np.triu(rng.integers(9, size=(300, 300)) / 8, 1)
    table += table.T
    vectors = small_study.evaluation["test"].ranker.vectors._replace(
        profile=np.arange(300, dtype=np.int32), table=table.astype(np.float32)
    )
    items = rng.permutation(300)[None, :width].astype(np.int32)
    scores = rng.random((1, 1, width)).astype(np.float32)
    found = _kernel.rank(scores, items, [[1, strength]], 20, vectors)[0, 0]
    assert found[found >= 0].tolist() == oracle.top_list(
        scores[0, 0], items[0], strength, table, 20
    )


@pytest.mark.parametrize("distance", ["attributes", "audience", "similarity"])
@pytest.mark.parametrize("largest_table", [0, 10, 8000])
@pytest.mark.parametrize("negatives", [None, 100])
def test_every_case_matches_the_oracle(small_data, distance, largest_table, negatives, monkeypatch):
    monkeypatch.setattr("hybridlib.fitting.LARGEST_TABLE", largest_table)
    settings = {"distance": distance, "negatives": negatives, "max_users": 30, "probe": 0.02}
    names = ["TopPop", "IAKNN", "EASE"]
    study = hl.Study(small_data, constituents=names, min_raters=2, quiet=True, **settings)
    scored = study.evaluation["validation"]
    split, table = scored.split, oracle.distance_table(scored.split.train, distance)
    genes = np.array([[0, 1, 0, 0], [-0.4, 0.2, 1, 0], [0.1, -0.3, 0.9, 0.3], [0.3, 0.3, 0.7, 0.8]])
    expected = np.empty((len(genes), len(split.users), 3))
    for h, row in enumerate(genes):
        for c, (items, scores) in enumerate(zip(*scored.candidates, strict=True)):
            top = oracle.top_list(row[:-1] @ scores, items, row[-1], table, 20)
            expected[h, c] = (
                oracle.recall(top, split.relevant[[c]].indices, 10),
                oracle.epc(split.train.popularity[top]),
                oracle.eild(table[np.ix_(top, top)]),
            )
    lists = scored.lists(genes)
    found = np.stack([each.function(lists) for each in study.evaluation.objectives.values()], -1)
    np.testing.assert_allclose(found, expected, atol=1e-5)
    np.testing.assert_allclose(study.objectives(genes), expected.mean(axis=1), atol=1e-5)


def test_candidates_are_the_best_ranked_under_any_constituent(sample_study):
    scored = sample_study.evaluation["test"]
    train = scored.split.train
    for case in 0, 100, 600:
        users = train.users(scored.split.users[[case]])
        raw = np.array([scorer(users)[0] for scorer in scored.ranker.scorers.values()])
        z = oracle.z_scores(raw, users.stars.indices)
        order = scored.ranker.order
        eligible = order[(train.raters[order] >= 5) & ~np.isin(order, users.stars.indices)]
        items = scored.candidates.items[case]
        assert items.tolist() == oracle.candidates(raw, eligible, 256).tolist()
        np.testing.assert_allclose(scored.candidates.scores[case], z[:, items], atol=2e-3)


def test_a_constituent_loses_nothing_by_the_cut(sample_study):
    whole = hl.Study(sample_study.data, candidates="all", quiet=True)
    for name in "EASE", "IAKNN", "TopPop":
        assert sample_study.lists(name).equals(whole.lists(name))


def test_dropping_hopeless_candidates_changes_no_list(sample_study):
    study = hl.Study(sample_study.data, preset="paper", quiet=True)
    scored, rng = study.evaluation["validation"], np.random.default_rng(0)
    genes = np.vstack([np.eye(7), rng.dirichlet([0.3] * 7, 20)])
    genes = np.pad(genes, ((0, 0), (0, 1)))
    whole = scored.lists(genes).items
    for cases, fewer in scored._parts_for(genes):
        assert np.count_nonzero(fewer.items >= 0) < 0.7 * scored.candidates.items[cases].size
        assert np.array_equal(scored.ranker.lists(fewer, genes), whole[:, cases])


@pytest.mark.parametrize("kind", ["small_study", "sampled_study"])
def test_borda_count_matches_its_definition(kind, request):
    study = request.getfixturevalue(kind)
    expected = []
    for items, scores in zip(*study.evaluation["test"].candidates, strict=True):
        real, points = np.flatnonzero(items >= 0), np.zeros(len(items))
        for row in scores:
            points[real[np.argsort(-row[real], kind="stable")]] -= np.arange(len(real))
        expected += oracle.top_list(points, items, 0, None, 20)
    assert study.lists("BordaCount")["item"].tolist() == study.data.items.index[expected].tolist()


@pytest.mark.parametrize("kind", ["small_study", "sampled_study"])
def test_stream_is_a_regression_fitted_on_validation(kind, request):
    def features(scored):
        (items, scores), train = scored.candidates, scored.split.train
        activity = np.diff(train.stars.indptr)[scored.split.users, None] / train.stars.shape[1]
        meta = np.broadcast_arrays(activity, train.popularity[items], 1.0)
        return np.stack([*scores.swapaxes(0, 1), *meta], axis=-1)

    study = request.getfixturevalue(kind)
    validation, test = study.evaluation.splits.values()
    items, relevant = validation.candidates.items, validation.split.relevant
    hits = np.array([np.isin(row, relevant[[c]].indices) for c, row in enumerate(items)])
    weights = np.linalg.lstsq(features(validation)[items >= 0], hits[items >= 0])[0]
    predicted = np.where(test.candidates.items >= 0, features(test) @ weights, -np.inf)
    listed = study._tables.lists("STREAM", "test").items
    for scores, row, top in zip(predicted, test.candidates.items, listed, strict=True):
        ours = scores[[row.tolist().index(item) for item in top]]
        np.testing.assert_allclose(ours, np.sort(scores)[::-1][:20], atol=1e-5)


def test_a_long_list_goes_on_in_the_blends_order_with_rare_items_last(sample_study):
    hybrid = sample_study.hybrid({"EASE": 1, "TopPop": -0.3}, rerank=0.4)
    scored = sample_study.evaluation["test"]
    table = hybrid.explain(15, n=10_000)
    assert table["item"].is_unique
    assert len(table) == len(sample_study.data.items) - len(sample_study.data.history(15))
    assert table["item"][:10].tolist() == hybrid.recommend(15)["item"].tolist()
    rare = scored.split.train.raters[sample_study.data.item_ids.rows(table["item"])] < 5
    assert rare.tolist() == sorted(rare)
    for part in table[48:][~rare[48:]], table[rare]:
        assert np.diff(part["score"]).max() < 1e-5


def test_recommend_follows_the_rule_that_is_measured(sample_study):
    """A visitor with a user's training ratings is that user, to constituents that need no row."""
    hybrid = sample_study.hybrid({"EASE": 0.7, "PureSVD50": 0.3, "TopPop": -0.4}, rerank=0.5)
    study = hl.Study(sample_study.data, constituents=list(hybrid.weights), quiet=True)
    hybrid, training = study.hybrid(hybrid.weights, 0.5), study.training("test")
    for user, listed in list(oracle.by_user(study.lists(hybrid)).items())[:25]:
        ratings = training[training["user"] == user].set_index("item")["rating"].to_dict()
        assert hybrid.recommend(liked=ratings, n=20)["item"].tolist() == listed


@pytest.mark.parametrize(
    "liked",
    [["Toy Story", "Finding Nemo", "Lion King, The", "Monsters, Inc."], [1258, 1345, 1982, 1407]],
)
def test_titles_that_almost_nobody_rated_do_not_lead(sample_study, liked):
    for hybrid in sample_study.evolve(5).picks():
        raters = hybrid.recommend(liked=liked, n=20)["popularity"] * len(sample_study.data.users)
        assert raters.round().min() >= 5
