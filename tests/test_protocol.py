"""Splits, leaks, and the refusal of tests that measure nothing."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import hybridlib as hl
from hybridlib.protocol import make_splits
from hybridlib.settings import Settings
from tests import oracle
from tests.invented import invented_data, invented_tables

DATES = ("2001-10-25", "2001-11-02")


def pairs(table):
    return set(zip(table["user"], table["item"], strict=True))


@pytest.mark.parametrize("holdout", ["random", "time", DATES])
@pytest.mark.parametrize("negatives", [None, 100])
def test_training_and_probes_divide_the_ratings(small_data, holdout, negatives):
    settings = {"holdout": holdout, "negatives": negatives, "probe": 0.1}
    study = hl.Study(small_data, constituents=["TopPop"], quiet=True, **settings)
    early, late, everything = map(
        pairs, [study.training("validation"), study.training(), small_data.ratings]
    )
    liked = pairs(small_data.ratings.query("rating >= 4"))
    assert early < late < everything
    assert pairs(study.relevant("validation")) == (late - early) & liked
    assert pairs(study.relevant("test")) == (everything - late) & liked
    assert not pairs(study.lists("TopPop")) & late
    assert not pairs(study.lists("TopPop", "validation")) & early
    if holdout != DATES:
        assert len(everything - late) == pytest.approx(0.1 * len(everything), rel=0.03)


def test_the_tables_are_means_over_the_lists(sample_study):
    hybrid = sample_study.hybrid({"EASE": 1, "TopPop": -0.3}, rerank=0.4)
    lists, relevant = map(oracle.by_user, (sample_study.lists(hybrid), sample_study.relevant()))
    assert lists.keys() == relevant.keys()
    assert {len(each) for each in lists.values()} == {20}
    popularity = sample_study.training()["item"].value_counts() / len(sample_study.data.users)
    by_hand = {
        "recall@10": lambda u: oracle.recall(lists[u], relevant[u], 10),
        "precision@5": lambda u: len(set(lists[u][:5]) & set(relevant[u])) / 5,
        "ndcg@10": lambda u: oracle.ndcg(lists[u], relevant[u], 10),
        "epc@20": lambda u: oracle.epc(popularity[lists[u]]),
        "eild@20": lambda u: oracle.eild(sample_study.distances(lists[u])),
    }
    row = sample_study.compare(hybrid).loc["Hybrid"]
    for metric, of_user in by_hand.items():
        assert row[metric] == pytest.approx(np.mean([of_user(user) for user in lists])), metric
    shown = {item for each in lists.values() for item in each[:10]}
    assert row["coverage@10"] == len(shown) / len(sample_study.data.items)
    assert hybrid.objectives("test").tolist() == pytest.approx(
        row[["recall@10", "epc@20", "eild@20"]].tolist()
    )


@pytest.mark.parametrize("kind", ["small_study", "sampled_study"])
@pytest.mark.parametrize("method", ["EASE", "BordaCount"])
def test_a_miss_has_its_true_rank(kind, method, request):
    study = request.getfixturevalue(kind)
    outcomes = study.outcomes(method).astype({"rank": float})
    recalls = [hl.metrics.recall(outcomes["rank"], n) for n in (20, 30, 50)]
    assert recalls[0] < recalls[1] < recalls[2] < 1
    listed = (
        study.lists(method)
        .astype({"rank": float})
        .merge(outcomes.reset_index(names="case") if study.settings.sampled else outcomes)
    )
    assert len(listed) == (outcomes["rank"] <= 20).sum()


@pytest.mark.parametrize("negatives", [50, 1000, "all"])
def test_negatives_are_distinct_and_unrated(small_data, negatives):
    study = hl.Study(small_data, negatives=negatives, constituents=["TopPop"], quiet=True)
    known = {"validation": study.training("test"), "test": small_data.ratings}
    for name, scored in study.evaluation.splits.items():
        rated = oracle.by_user(known[name])
        for row, (user, target) in zip(
            scored.candidates.items, study.relevant(name).values, strict=True
        ):
            items = small_data.items.index[row[row >= 0]].tolist()
            unrated = set(small_data.items.index) - set(rated[user])
            assert set(items) - unrated == {target}
            assert len(items) == len(set(items)) == 1 + (50 if negatives == 50 else len(unrated))
    assert any("fewer than" in note for note in study.notes) == (negatives == 1000)


@pytest.mark.parametrize("feedback", ["ratings", "counts"])
@pytest.mark.parametrize("negatives", [None, 100])
def test_the_values_of_the_test_probe_do_not_leak(small_data, feedback, negatives):
    data = replace(small_data, feedback=feedback)
    if feedback == "counts":
        plays = np.random.default_rng(0).integers(1, 500, len(data.ratings))
        data = replace(data, ratings=data.ratings.assign(rating=plays))
    settings = {"probe": 0.1, "negatives": negatives, "quiet": True}
    before, ratings = hl.Study(data, **settings), data.ratings.copy()
    ratings.loc[before.evaluation["test"].split.probe, "rating"] = 1000  # changes the scale, too
    after = hl.Study(replace(data, ratings=ratings), **settings)
    assert len(after.relevant()) > len(before.relevant())
    assert np.array_equal(before.evolve(3).validation, after.evolve(3).validation)


@pytest.mark.parametrize("negatives", [None, 100])
def test_the_pairs_of_the_test_probe_do_not_leak(small_data, small_study, negatives):
    """Half of the test probe vanishes from the data, and validation does not notice."""
    validation, test = small_study.relevant("validation"), small_study.relevant("test")
    common = test[test["item"].map(small_study.training()["item"].value_counts()) > 0]
    gone = small_data.ratings.merge(common[::2], how="left", indicator=True)["_merge"] == "both"
    fewer = replace(small_data, ratings=small_data.ratings[~gone.to_numpy()], times=None)
    one, other = (
        hl.Study(data, holdout=(validation, probe), negatives=negatives, quiet=True)
        for data, probe in [(small_data, test), (fewer, test.drop(common[::2].index))]
    )
    assert one.compare(split="validation").equals(other.compare(split="validation"))


def test_the_rating_scale_does_not_matter(small_data, small_study):
    scaled = replace(small_data, ratings=small_data.ratings.assign(rating=small_data.values * 20))
    assert hl.Study(scaled, quiet=True).compare().equals(small_study.compare())


def test_a_constant_scorer_is_at_chance_among_negatives_and_popular_in_real_lists(sample_study):
    own = {"Constant": lambda train: lambda users: np.full(users.stars.shape, 0.1)}
    study = hl.Study(
        sample_study.data, constituents=[], recommenders=own, negatives=1000, quiet=True
    )
    table = study.compare()
    assert table.loc["Chance", "recall@20"] == pytest.approx(20 / 1001)
    for method in "Constant", "BordaCount", "EqualWeights":
        assert table.loc[method, "recall@20"] == pytest.approx(20 / 1001, abs=0.011)  # 3 errors
    study = hl.Study(sample_study.data, constituents=["TopPop"], recommenders=own, quiet=True)
    assert study.lists("Constant").equals(study.lists("TopPop"))


def test_many_users_are_measured_by_a_sample(small_data):
    study = hl.Study(small_data, max_users=50, quiet=True)
    assert study.lists("EASE")["user"].nunique() == study.relevant()["user"].nunique() == 50
    assert any("sample of 50 users" in note for note in study.notes)


def test_the_latest_ratings_are_held_out_with_equal_times_in_a_seeded_order(small_data):
    probes = []
    for seed in 0, 0, 1:
        validation, test = make_splits(small_data, Settings(holdout="time"), seed).values()
        role = pd.Series(~validation.trained_on).astype(int) + ~test.trained_on
        spans = pd.Series(small_data.times).groupby([small_data.pairs[0], role]).agg(["min", "max"])
        assert not (spans["min"] < spans["max"].groupby(level=0).shift()).any()
        probes.append(test.probe.tolist())
    assert probes[0] == probes[1] != probes[2]


def test_users_with_no_history_get_the_most_popular_items_and_are_counted(small_data):
    study = hl.Study(small_data, holdout=DATES, quiet=True)
    training = study.training()
    new = set(study.relevant()["user"]) - set(training["user"])
    assert f"{len(new)} in the test" in repr(study)
    assert (
        small_data.times[study.evaluation["test"].split.trained_on].max()
        < pd.Timestamp(DATES[1]).timestamp()
    )
    lists = oracle.by_user(study.lists(study.hybrid({"EASE": 1, "TopPop": -1, "UAKNN": -1})))
    raters = training["item"].value_counts()
    assert new
    for user in new:
        assert raters[lists[user]].tolist() == raters.head(20).tolist()


def test_given_pairs_make_the_same_study(small_data, small_study):
    held_out = [
        small_data.ratings.iloc[s.split.probe] for s in small_study.evaluation.splits.values()
    ]
    as_text = [
        table.astype({"user": str}).rename(columns={"item": "item_id"}) for table in held_out
    ]
    assert hl.Study(small_data, holdout=as_text, quiet=True).compare().equals(small_study.compare())


def test_bad_holdouts_are_refused(small_data):
    some = small_data.ratings.iloc[::7]
    for holdout, message in [
        ("latest", "holdout must be"),
        (("2001-11-08", "2001-10-30"), "earlier one first"),
        (("01/02/2001", "03/04/2001"), "Write the dates"),
        ((some, some), "in both tables"),
        ((some, some.assign(item=-5)), "not in the data"),
        ((some, some[["user"]]), "no column 'item'"),
    ]:
        with pytest.raises(hl.InputError, match=message):
            hl.Study(small_data, holdout=holdout)
    with pytest.raises(hl.InputError, match="no usable times"):
        hl.Study(replace(small_data, times=None), holdout="time")
    with pytest.raises(hl.InputError, match="one time for all"):
        hl.Study(replace(small_data, times=small_data.pairs[0] * 1.0), holdout="time")


def test_the_advice_on_dates_works(small_data):
    with pytest.raises(hl.InputError, match="before, between and after") as refusal:
        hl.Study(small_data, holdout=("1990-01-01", "1991-01-01"))
    study = hl.Study(small_data, holdout=str(refusal.value).split('"')[1::2], quiet=True)
    assert len(study.training()) == pytest.approx(0.9 * len(small_data.ratings), rel=0.03)


def test_the_advice_on_probe_works(small_data):
    with pytest.raises(hl.InputError, match="pass probe=") as refusal:
        hl.Study(small_data, probe=0.001)
    hl.Study(small_data, probe=float(str(refusal.value).split("=")[1].rstrip(".")), quiet=True)
    with pytest.raises(hl.InputError, match=r"too little data.*: add data"):
        hl.Study(hl.load(invented_tables()[0].head(40)), probe=0.5)


def test_the_advice_on_counts_works(small_data):
    plays = (np.random.default_rng(0).pareto(0.9, len(small_data.ratings)) + 1).astype(int)
    data = replace(small_data, ratings=small_data.ratings.assign(rating=plays))
    with pytest.raises(hl.InputError, match='feedback="counts"'):
        hl.Study(data)
    assert hl.Study(hl.load(data.ratings, feedback="counts"), quiet=True).best_recall > 0.1


@pytest.mark.parametrize("negatives", [None, 1000])
def test_a_test_with_nothing_to_choose_is_refused(negatives):
    everything = pd.MultiIndex.from_product([range(50), range(30)], names=["user", "item"])
    with pytest.raises(hl.InputError, match="nothing to choose between"):
        hl.Study(hl.load(everything.to_frame(index=False)), negatives=negatives)


@pytest.mark.parametrize(("users", "items", "each"), [(25, 30, 18), (400, 10, 4)])
def test_a_small_catalogue_gets_a_shorter_cutoff(users, items, each):
    study = hl.Study(invented_data(users=users, items=items, each=each), quiet=True)
    n, table = study.evaluation.cutoff, study.compare(study.evolve(5).select(accuracy=1))
    assert n < 10
    assert "recall@20" not in table
    assert study.labels["accuracy"] == f"Accuracy (recall@{n})"
    unseen = items - study.training()["user"].value_counts()[study.relevant()["user"].unique()]
    assert table.loc["Chance", f"recall@{n}"] == pytest.approx(np.minimum(n / unseen, 1).mean())
    assert table.loc["Chance", f"recall@{n}"] < table.loc["Hybrid", f"recall@{n}"] < 0.95
    assert f"among {int(unseen.median())} unseen" in repr(study)


@pytest.mark.parametrize("genres", [["Drama"] * 300, ["Drama"] + [""] * 299])
def test_attributes_that_tell_nothing_apart_count_as_none(genres):
    ratings, items, _ = invented_tables()
    flat = hl.Study(hl.load(ratings, items=items.assign(genres=genres)), quiet=True)
    assert flat.compare().equals(hl.Study(hl.load(ratings), quiet=True).compare())
    assert any("audiences" in note for note in flat.notes)


def test_the_help_names_every_setting(small_study):
    for settings, text in (
        (small_study.settings, hl.Study.__doc__),
        (small_study.search, hl.Study.evolve.__doc__),
    ):
        assert [
            name for name in vars(settings) if f"{name}:" not in text and f"{name}," not in text
        ] == []
