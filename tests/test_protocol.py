from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import hybridlib as hl
from hybridlib.protocol import make_splits
from hybridlib.settings import Settings
from tests.invented import invented_tables


def test_training_and_probes_divide_the_ratings(small_data):
    validation, test = make_splits(small_data, Settings(probe=0.1), 0).values()
    n = len(small_data.ratings)
    assert len(test.probe) == round(0.1 * n)
    assert not set(test.probe) & set(validation.probe)
    assert test.train.stars.nnz == n - len(test.probe)
    assert validation.train.stars.nnz == n - len(test.probe) - len(validation.probe)
    for split in validation, test:
        assert not split.train.seen[split.users, split.targets].any()
        assert (split.rated[split.users, split.targets] >= 4).all()


@pytest.mark.parametrize("negatives", [50, 1000, "all"])
def test_negatives_are_distinct_and_unrated(small_data, negatives):
    study = hl.Study(small_data, negatives=negatives, constituents=["TopPop"], quiet=True)
    for arena in study.validation, study.test:
        split, cases = arena.split, arena.cases
        for c, (user, target) in enumerate(zip(split.users, split.targets, strict=True)):
            items = cases.items[c][cases.items[c] >= 0].tolist()
            unrated = set(range(len(small_data.items))) - set(split.rated[[user]].indices)
            assert cases.items[c, cases.targets[c]] == target
            assert set(items) - {target} <= unrated
            assert len(items) == len(set(items)) == 1 + (50 if negatives == 50 else len(unrated))
    assert any("fewer than" in note for note in study.notes) == (negatives == 1000)


@pytest.mark.parametrize("feedback", ["ratings", "counts"])
def test_the_test_probe_does_not_leak(small_data, feedback):
    data = replace(small_data, feedback=feedback)
    if feedback == "counts":
        plays = np.random.default_rng(0).integers(1, 500, len(data.ratings))
        data = replace(data, ratings=data.ratings.assign(rating=plays))
    before = hl.Study(data, probe=0.1, quiet=True)
    ratings = data.ratings.copy()
    ratings.loc[before.test.split.probe, "rating"] = 1000  # changes the whole scale, too
    after = hl.Study(replace(data, ratings=ratings), probe=0.1, quiet=True)
    assert len(after.test.split.users) > len(before.test.split.users)
    one, other = before.evolve(3), after.evolve(3)
    assert np.array_equal(one.genes, other.genes)
    assert np.array_equal(one.validation, other.validation)


def test_the_rating_scale_does_not_matter(small_data, small_study):
    scaled = replace(small_data, ratings=small_data.ratings.assign(rating=small_data.values * 20))
    assert hl.Study(scaled, negatives=150, quiet=True).compare().equals(small_study.compare())


def test_a_constant_scorer_is_at_chance():
    constant = {"Constant": lambda train: lambda users: np.full(users.stars.shape, 0.1)}
    study = hl.Study(hl.load(), constituents=[], recommenders=constant, quiet=True)
    table = study.compare()
    for method in "Constant", "BordaCount", "EqualWeights":
        assert table.loc[method, "recall@20"] == pytest.approx(20 / 1001, abs=0.011)  # 3 errors


def test_users_and_items_without_training_data():
    ratings, items, users = invented_tables()
    loners = ratings.iloc[:300].assign(user=range(5000, 5300), item=range(9000, 9300), rating=5)
    data = hl.load(pd.concat([ratings, loners]), items=items, users=users)
    study = hl.Study(data, quiet=True)
    cold = np.diff(study.test.split.train.stars.indptr)[study.test.split.users] == 0
    assert cold.any()
    hybrid = study.evolve(2).select()
    assert np.isfinite(study.compare(hybrid).select_dtypes("number")).all(axis=None)
    assert len(hybrid.recommend(data.users.index[study.test.split.users[cold][0]])) == 10


def test_too_little_data_is_refused():
    with pytest.raises(hl.InputError, match="too little data"):
        hl.Study(hl.load(invented_tables()[0].head(40)))


def test_a_job_too_large_for_memory_is_refused(small_data, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 1000}))
    with pytest.raises(hl.InputError, match="lower probe, or negatives"):
        hl.Study(small_data)
