"""One's own recommenders, and results from elsewhere."""

import numpy as np
import pandas as pd
import pytest

import hybridlib as hl
from hybridlib.recommenders import BUILT_IN
from tests import oracle

SPLITS = ("validation", "test")


def test_a_plug_in_is_a_constituent(small_data):
    def by_row(train):
        dense = train.stars.toarray()
        return lambda users: dense[users.rows] @ dense.T @ dense

    study = hl.Study(small_data, constituents=["TopPop"], recommenders={"Mine": by_row}, quiet=True)
    assert study.best_constituent() == "Mine"
    # It needs rows, so for a visitor it abstains and TopPop decides.
    both = study.hybrid({"Mine": 1, "TopPop": 1}).recommend(liked=[1001])
    assert both.equals(study.hybrid("TopPop").recommend(liked=[1001]))


@pytest.mark.parametrize("kind", ["small_study", "sampled_study"])
@pytest.mark.parametrize("n", [10, 60])
def test_a_visitor_gets_popular_items_if_all_abstain(kind, n, request):
    hybrid = request.getfixturevalue(kind).hybrid("UAKNN")
    assert (
        hybrid.recommend(liked=[1001], n=n)["popularity"].mean()
        > 2 * hybrid.study.data.popularity.mean()
    )


def test_a_plug_in_may_edit_all_that_it_is_given(small_data, small_study):
    def vandal(train):
        train.stars.data[::2] = 0
        train.stars.eliminate_zeros()
        seen = train.seen
        seen *= 40
        train.popularity[:] = train.item_attributes.data[:] = train.user_attributes.data[:] = 0
        train.times.data[:] = 0

        def score(users):
            users.stars.data[:] = 0
            users.stars.eliminate_zeros()
            users.rows[:] = 0
            return np.ones(users.stars.shape)

        return score

    study = hl.Study(small_data, recommenders={"Vandal": vandal}, quiet=True)
    names = list(small_study.constituents)
    assert study.compare().loc[names].equals(small_study.compare().loc[names])


@pytest.mark.parametrize("negatives", [None, 150])
@pytest.mark.parametrize(
    "rule_out",
    [
        lambda s, out: np.where(out, -np.inf, s),
        lambda s, out: np.nan_to_num(np.where(out, -np.inf, s)),
        lambda s, out: np.where(out, -1e9, s),
        lambda s, out: s - 1e6 * out,
        lambda s, out: np.where(out, -999, s),
    ],
)
def test_ruling_items_out_works(small_data, rule_out, negatives):
    out = np.arange(len(small_data.items)) % 3 == 0

    def picky(train):
        ease = BUILT_IN["EASE"](train)
        return lambda users: rule_out(ease(users), out)

    settings = {"constituents": ["EASE", "TopPop"], "negatives": negatives, "quiet": True}
    study = hl.Study(small_data, recommenders={"Picky": picky}, **settings)
    banned = set(small_data.items.index[out])
    allowed = [
        item for item in study.hybrid("EASE").recommend(15, 100)["item"] if item not in banned
    ]
    assert study.hybrid("Picky").recommend(15, 40)["item"].tolist() == allowed[:40]
    for method in "Picky", "STREAM", "BordaCount", study.hybrid({"Picky": -0.1, "EASE": 1}, 0.5):
        assert not banned & set(study.lists(method)["item"])
    assert banned & set(study.lists("EASE")["item"])
    assert study.hybrid("Picky").explain(15)["Picky"].max() > 2  # the rest keep their spread


@pytest.mark.parametrize("scale", [lambda s: s - 1e4, lambda s: 1e9 * s, lambda s: 1e-12 * s])
def test_any_scale_will_do(small_data, scale):
    def scaled(train):
        ease = BUILT_IN["EASE"](train)
        return lambda users: scale(ease(users).astype(float))

    study = hl.Study(small_data, constituents=["EASE"], recommenders={"Mine": scaled}, quiet=True)
    assert study.lists("Mine").equals(study.lists("EASE"))


@pytest.mark.parametrize(
    ("scorer", "message"),
    [
        (lambda users: np.full(users.stars.shape, np.nan), "Mine returned NaN"),
        (lambda users: np.full(users.stars.shape, np.inf), "Mine returned NaN or"),
        (lambda users: np.ones(users.stars.shape[1]), "Mine returned scores of shape"),
        (lambda users: users.stars, "Mine returned a csr_array"),
        (None, "Mine returned a NoneType from training"),
    ],
)
def test_a_faulty_plug_in_is_named(small_data, scorer, message):
    with pytest.raises(hl.InputError, match=message):
        hl.Study(small_data, constituents=[], recommenders={"Mine": lambda train: scorer})


@pytest.mark.parametrize(
    "form",
    [
        lambda top: top.sample(frac=1, random_state=0),
        lambda top: top.assign(score=-5.0 * top["rank"]).drop(columns="rank"),
        lambda top: top[["user", "item"]].add_suffix("_id").astype(str),
        oracle.by_user,
    ],
)
def test_top_tens_come_in_as_they_are_and_go_on_by_popularity(small_data, small_study, form):
    tops = {split: small_study.lists("EASE", split).query("rank <= 10") for split in SPLITS}
    own = {"Mine": {split: form(top) for split, top in tops.items()}}
    study = hl.Study(small_data, recommenders=own, quiet=True)
    lists, popular = oracle.by_user(study.lists("Mine")), oracle.by_user(study.lists("TopPop"))
    for user, top in oracle.by_user(tops["test"]).items():
        assert lists[user] == (top + [item for item in popular[user] if item not in top])[:20]


def test_a_table_that_saw_the_answers_is_refused(sample_study):
    data = sample_study.data
    honest = {split: sample_study.lists("EASE", split) for split in SPLITS}
    filtered = sample_study.hybrid("EASE").recommend_all()[["user", "rank", "item"]]
    memorised = pd.concat([sample_study.relevant().assign(rank=0), honest["test"]])
    for table, evidence in [
        (filtered, "popularity alone"),
        (memorised.drop_duplicates(["user", "item"]), "its recall"),
    ]:
        with pytest.raises(hl.InputError, match=f"test table of Mine was evidently .*{evidence}"):
            hl.Study(data, constituents=["EASE"], recommenders={"Mine": honest | {"test": table}})
    with pytest.raises(hl.InputError, match="validation table of Mine was evidently"):
        hl.Study(
            data,
            constituents=["EASE"],
            recommenders={"Mine": dict.fromkeys(SPLITS, honest["test"])},
        )


def test_bad_tables_are_refused(small_data, small_study):
    top = small_study.lists("EASE")
    for table, message in [
        (top.assign(item=top["item"] - 1001), "not in the data"),
        (top.assign(rank="first"), "finite numbers"),
        (top.rename(columns={"rank": "estimate"}), "no column score or rank"),
        (pd.concat([top, top]), "twice"),
        ([1, 2], "must be a DataFrame"),
    ]:
        with pytest.raises(hl.InputError, match=message):
            hl.Study(small_data, recommenders={"Mine": dict.fromkeys(SPLITS, table)})
    with pytest.raises(hl.InputError, match="a table for each split"):
        hl.Study(small_data, recommenders={"Mine": top})
