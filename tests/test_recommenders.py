"""One contract for every constituent, and each against its formula on dense arrays."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

import hybridlib as hl
from hybridlib.recommenders import BUILT_IN, TIME_AWARE, Training, Unsuitable, Users
from hybridlib.recommenders.ease import ease
from tests import oracle
from tests.invented import invented_data

pytestmark = pytest.mark.filterwarnings("ignore:OpenBLAS is configured")
every = pytest.mark.parametrize("name", BUILT_IN)


@pytest.fixture
def train(small_study):
    return replace(small_study.evaluation["test"].split.train, notes=[], _shared={})


def scores_of(name, train):
    return BUILT_IN[name](train)(train.users(range(train.stars.shape[0])))


@every
def test_scores_are_finite_and_repeatable_and_leave_the_data_alone(name, train):
    before = train.stars.copy()
    scores = scores_of(name, train)
    assert scores.shape == train.stars.shape
    assert np.isfinite(scores).all()
    assert np.array_equal(scores, scores_of(name, replace(train, _shared={})))
    assert (train.stars != before).nnz == 0


@every
def test_a_score_does_not_depend_on_who_else_is_scored(name, train):
    alone = BUILT_IN[name](train)(train.users([7]))
    assert alone[0] == pytest.approx(scores_of(name, train)[7], rel=1e-3, abs=1e-4)


@pytest.fixture(scope="module")
def all_on_the_sample():
    return hl.Study(hl.load(), constituents=list(BUILT_IN), negatives=1000, quiet=True)


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name != "UAKNN"])
def test_is_far_above_chance(name, all_on_the_sample):
    assert all_on_the_sample.intervals(name).loc[(name, "recall@10"), "low"] > 1.5 * 10 / 1001


@every
@pytest.mark.parametrize("liked", [[], [3, 8]])
def test_scores_a_visitor_or_abstains(name, liked, train):
    row = np.zeros((1, train.stars.shape[1]), np.float32)
    row[0, liked] = 5
    visitor, score = Users(sparse.csr_array(row)), BUILT_IN[name](train)
    if name == "UAKNN":
        with pytest.raises(Unsuitable):
            score(visitor)
    else:
        assert np.isfinite(score(visitor)).all()


def neighbours(sets, seed):
    similarity = oracle.cosines(sets.toarray().astype(float)).round(12)
    np.fill_diagonal(similarity, 0)
    ties = np.random.default_rng(seed).permutation(len(similarity))
    for row in similarity:
        row[np.lexsort((-ties, -row))[80:]] = 0
    return similarity


def test_neighbour_models_match_their_formulas(train):
    x = train.seen.toarray()
    expected = {
        "TopPop": np.tile(x.sum(axis=0), (len(x), 1)),
        "WIKNN": x @ neighbours(train.seen.T, 0).T,
        "WUKNN": neighbours(train.seen, 0) @ x,
        "IAKNN": x @ (neighbours(train.item_attributes, 0) > 0).T,
        "UAKNN": (neighbours(train.user_attributes, 0) > 0) @ x,
    }
    for name, scores in expected.items():
        np.testing.assert_allclose(scores_of(name, train), scores, atol=1e-4, err_msg=name)


def test_neighbours_in_very_sparse_data():
    x = sparse.random_array((400, 300), density=0.005, rng=0, format="csr", dtype="f").sign()
    expected = neighbours(x, 0) @ x.toarray()
    np.testing.assert_allclose(scores_of("WUKNN", Training(x)), expected, atol=1e-5)


def test_pure_svd_matches_a_full_decomposition():
    r = sparse.random_array((320, 400), density=0.1, rng=0, format="csr", dtype="f")
    q = np.linalg.svd(r.toarray().astype(float))[2][:50].T
    np.testing.assert_allclose(scores_of("PureSVD50", Training(r)), r @ q @ q.T, atol=1e-3)


@pytest.mark.parametrize("shape", [(30, 50), (50, 30)])
def test_ease_is_a_ridge_regression_for_each_item(shape):
    stars = 5 * sparse.random_array(shape, density=0.3, rng=0, format="csr", dtype="f")
    x, penalty = (stars.toarray() / 5.0) ** 2, 0.3 * np.sqrt(stars.nnz)
    scores = scores_of("EASE", Training(stars))
    for item in range(shape[1]):
        rest = np.delete(x, item, axis=1)
        weights = np.linalg.solve(
            rest.T @ rest + penalty * np.eye(shape[1] - 1), rest.T @ x[:, item]
        )
        np.testing.assert_allclose(scores[:, item], rest @ weights, atol=1e-4)


def test_ease_is_restricted_where_its_inverse_would_not_fit(train, monkeypatch):
    monkeypatch.setitem(ease.__globals__, "LARGEST_INVERSE", 50)
    assert np.count_nonzero(scores_of("EASE", train).any(axis=0)) == 50
    assert train.notes == ["EASE scores only the 50 most popular items."]


def test_missing_attributes_and_small_catalogues_are_reported(capsys):
    study = hl.Study(hl.load(invented_data(items=25, each=9).ratings))
    said = capsys.readouterr().out
    assert not {"UAKNN", "IAKNN"} & set(study.constituents)
    for phrase in "UAKNN is left out", "IAKNN is left out", "PureSVD150 uses 12", "move together":
        assert phrase in said
    assert len(study.evolve(2).select().recommend(1, n=3)) == 3


def test_damped_ease_divides_by_the_root_of_popularity(train):
    share = train.seen.toarray().mean(axis=0)
    expected = scores_of("EASE", train) / np.sqrt(share + 0.01)
    np.testing.assert_allclose(scores_of("DampedEASE", train), expected, atol=1e-4)


def test_wrmf_solves_its_weighted_least_squares(train):
    """Scores lie in the span of 10 item factors, where errors of confidence 2 and 1 balance."""
    scores, x = scores_of("WRMF", train).astype(float), train.seen.toarray()
    _, values, basis = np.linalg.svd(scores)
    assert values[10] < 1e-4 * values[9]
    imbalance = {
        alpha: np.abs(((1 + (alpha - 1) * x) * (x - scores)) @ basis[:10].T).mean()
        for alpha in (1.5, 2, 2.5)
    }
    assert imbalance[2] < 0.25 * min(imbalance[1.5], imbalance[2.5])  # not 0, for the penalty


def history_of(train, user):
    """A user's items, latest first."""
    steps = train.steps_back[[user]]
    return steps.indices[np.argsort(steps.data)]


def test_steps_back_follow_the_times(train):
    for user in 0, 7:
        assert (np.diff(train.times[[user]].toarray()[0, history_of(train, user)]) <= 0).all()
        assert (train.users([3, user]).steps_back[[1]] != train.steps_back[[user]]).nnz == 0


@pytest.mark.parametrize("name", TIME_AWARE)
def test_nothing_later_reaches_a_user_through_time(name, train):
    """Everything after one user's latest rating gets another time, and so another order."""
    latest = train.times.max(axis=1).toarray()
    user = int(np.argsort(latest)[len(latest) // 2])
    times = train.times.copy()
    later = times.data > latest[user]
    times.data[later] = latest[user] + np.random.default_rng(0).integers(1, 10**7, later.sum())
    before, after = scores_of(name, train), scores_of(name, replace(train, times=times, _shared={}))
    np.testing.assert_allclose(before[user], after[user], atol=1e-5)
    assert np.abs(before - after).max() > 1e-3


def test_time_aware_constituents_need_times(small_data):
    study = hl.Study(
        replace(small_data, times=None), constituents=["EASE", *TIME_AWARE], quiet=True
    )
    assert study.constituents == ("EASE",)
    assert "Next is left out, because the ratings have no times." in study.notes


def test_ease_scores_no_more_than_can_be_listed_where_it_is_restricted(train, monkeypatch):
    assert np.count_nonzero(scores_of("EASE", replace(train, eligible=40)).any(axis=0)) > 200
    monkeypatch.setitem(ease.__globals__, "LARGEST_INVERSE", 50)
    scores = scores_of("EASE", replace(train, eligible=40, _shared={}))
    assert np.count_nonzero(scores.any(axis=0)) == 40
