"""One contract for every constituent, and each against its formula on dense arrays."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

import hybridlib as hl
from hybridlib.recommenders import BUILT_IN, Training, Unsuitable, Users
from hybridlib.recommenders.ease import ease
from tests import oracle
from tests.invented import invented_data

pytestmark = pytest.mark.filterwarnings("ignore:OpenBLAS is configured")
every = pytest.mark.parametrize("name", BUILT_IN)


@pytest.fixture
def train(small_study):
    return replace(small_study.test.split.train, notes=[], _shared={})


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


@every
def test_beats_chance(name, small_study):
    assert small_study.intervals(name).loc[(name, "recall@10"), "mean"] > 10 / 151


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
    lottery = np.random.default_rng(seed).permutation(len(similarity))
    for row in similarity:
        row[np.lexsort((-lottery, -row))[80:]] = 0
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


def test_a_plug_in_is_a_constituent(small_data):
    def by_row(train):
        dense = train.stars.toarray()
        return lambda users: dense[users.rows] @ dense.T @ dense

    study = hl.Study(small_data, constituents=["TopPop"], recommenders={"Mine": by_row}, quiet=True)
    assert study.best_constituent() == "Mine"
    # It needs rows, so for a visitor it abstains and TopPop decides.
    both = study.hybrid({"Mine": 1, "TopPop": 1}).recommend(liked=[1001])
    assert both.equals(study.hybrid("TopPop").recommend(liked=[1001]))


@pytest.mark.parametrize(
    ("scorer", "message"),
    [
        (lambda users: np.full(users.stars.shape, np.nan), "Mine returned NaN"),
        (lambda users: np.ones(users.stars.shape[1]), "Mine returned scores of shape"),
        (lambda users: users.stars, "Mine returned a csr_array"),
        (None, "Mine returned a NoneType from training"),
    ],
)
def test_a_faulty_plug_in_is_named(small_data, scorer, message):
    with pytest.raises(hl.InputError, match=message):
        hl.Study(small_data, constituents=[], recommenders={"Mine": lambda train: scorer})
