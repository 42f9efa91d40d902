"""The compiled kernel against the plain definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hybridlib as hl
from hybridlib.blending.cases import arrange, pad
from tests import oracle


@pytest.mark.parametrize("distance", ["attributes", "audience", "similarity"])
@pytest.mark.parametrize("largest_table", [0, 12_000])
def test_outcomes_match_the_oracle(small_data, distance, largest_table, monkeypatch):
    monkeypatch.setattr("hybridlib.distances.LARGEST_TABLE", largest_table)
    arena = hl.Study(small_data, distance=distance, probe=0.03, quiet=True).validation
    table = oracle.distance_table(arena.split.train, distance)
    genes = np.random.default_rng(0).uniform(-1, 1, (4, len(arena.scorers) + 1))
    genes[:, -1] = 0, 0, 0.3, 0.8
    genes[0, :-1] = np.array(list(arena.scorers)) == "IAKNN"  # ties everywhere
    found = arena.outcomes(genes)
    for h, row in enumerate(genes):
        close = np.isclose(found[:, h], oracle.outcomes(arena, row, table), atol=1e-5).all(axis=1)
        assert close.mean() >= 0.98  # float32 may swap a near-tie
    means = np.column_stack([(found[..., 0] <= 10).mean(0), found[..., 1:].mean(0, dtype=float)])
    assert arena.objectives(genes) == pytest.approx(means)


@given(
    width=st.sampled_from([1, 2, 15, 16, 19, 33, 47, 49, 130, 257, 1001, 3000]),
    n=st.sampled_from([1, 10, 20, 32, 33, 48, 64, 65, 200]),
    levels=st.sampled_from([1, 3, 50, 100_000]),
    seed=st.integers(0, 999),
)
def test_lists_are_exactly_those_of_a_full_sort(sample_study, width, n, levels, seed):
    """Whole numbers blend without rounding, so here nothing may differ, ties included."""
    rng = np.random.default_rng(seed)
    items = pad(np.tile(np.arange(width, dtype=np.int32), (5, 1)))
    items[0, width // 2 + 1 :] = -1
    scores = rng.integers(levels, size=(5, 3, items.shape[1])).astype(np.float32)
    lottery = rng.permuted(np.indices(items.shape, np.int32)[1], axis=1)
    weights = rng.integers(-3, 4, 3)
    expected = [
        row[oracle.top_list(weights @ s, lot, row, 0, None, n)].tolist()
        for row, s, lot in zip(items, scores, lottery, strict=True)
    ]
    found = sample_study.test.lists(arrange(scores, items, lottery), np.array([*weights, 0]), n)
    assert [row[row >= 0].tolist() for row in found] == expected


def test_scores_are_standardised_over_the_unseen_catalogue(small_study):
    arena = small_study.test
    user, real = arena.split.users[5], arena.cases.items[5] >= 0
    users = arena.split.train.users([user])
    for k, scorer in enumerate(arena.scorers.values()):
        raw = scorer(users)[0].astype(float)
        unseen = np.delete(raw, users.stars.indices)
        expected = ((raw - unseen.mean()) / unseen.std())[arena.cases.items[5, real]]
        np.testing.assert_allclose(arena.cases.scores[5, k, real], expected, atol=2e-3)


def ranks_by(arena, scores):
    cases = arena.cases
    orders = np.lexsort((-cases.lottery, -np.where(cases.items < 0, -np.inf, scores)))
    return np.minimum((orders == cases.targets[:, None]).argmax(axis=1) + 1, 21)


def test_borda_count_matches_its_definition(small_study):
    cases = small_study.test.cases
    points = np.zeros(cases.items.shape)
    for c, size in enumerate(cases.sizes):
        for scores in cases.scores[c, :, :size]:
            points[c, np.lexsort((cases.lottery[c, :size], scores))] += np.arange(size)
    expected = ranks_by(small_study.test, points)
    assert small_study.outcomes("BordaCount")["rank"].tolist() == expected.tolist()


def test_stream_is_a_regression_fitted_on_validation(small_study):
    def features(arena):
        items, train = arena.cases.items, arena.split.train
        activity = np.diff(train.stars.indptr)[arena.split.users, None] / train.stars.shape[1]
        meta = np.broadcast_arrays(activity, train.popularity[items], 1.0)
        return np.stack([*arena.cases.scores.swapaxes(0, 1), *meta], axis=-1)

    validation = small_study.validation
    real, target = (
        validation.cases.items >= 0,
        validation.cases.items == validation.split.targets[:, None],
    )
    weights = np.linalg.lstsq(features(validation)[real], target[real])[0]
    expected = ranks_by(small_study.test, features(small_study.test) @ weights)
    assert np.mean(small_study.outcomes("STREAM")["rank"] == expected) > 0.99


@pytest.mark.parametrize("n", [10, 60])
def test_recommend_matches_the_oracle(small_study, n):
    hybrid = small_study.hybrid({"EASE": 1, "TopPop": -0.3}, rerank=0.4)
    cases = small_study.audience.user(15)
    table = oracle.distance_table(small_study.test.split.train, "attributes")
    scores, items = hybrid.genes()[:-1] @ np.nan_to_num(cases.scores[0]), cases.items[0]
    expected = items[oracle.top_list(scores, cases.lottery[0], items, 0.4, table, n)]
    assert (
        hybrid.recommend(15, n)["item"].tolist() == small_study.data.items.index[expected].tolist()
    )
