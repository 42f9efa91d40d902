"""Any two to five objectives, built in or one's own."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import hybridlib as hl
from tests import oracle

FIVE = ["ndcg", "calibration", "coverage", "fairness:publisher", "min:price"]


@pytest.fixture(scope="module")
def five(small_data):
    return hl.Study(small_data, objectives=FIVE, quiet=True)


def shares(genres):
    rows = genres.str.get_dummies("|").reindex(columns=list("ABCD"), fill_value=0)
    total = rows.div(rows.sum(axis=1), axis=0).sum()
    return total / (total.sum() or 1)


def test_built_in_objectives_match_their_definitions(five, small_data):
    hybrid, items = five.hybrid({"EASE": 1, "TopPop": -0.3}, 0.3), small_data.items
    table = five.lists(hybrid)
    lists, relevant, rated = map(oracle.by_user, (table, five.relevant(), five.training()))
    divergences = []
    for user, listed in lists.items():
        p, q = shares(items["genres"][rated[user]]), shares(items["genres"][listed[:10]])
        divergences.append(
            sum(a * np.log(a / (0.99 * b + 0.01 * a)) for a, b in zip(p, q, strict=True) if a)
        )
    exposure = (0.85 ** table["rank"]).groupby(table["item"].map(items["publisher"])).sum()
    top = table.query("rank <= 10")["item"]
    expected = {
        "ndcg": np.mean([oracle.ndcg(lists[user], relevant[user], 10) for user in lists]),
        "calibration": 1 - np.mean(divergences) / np.log(100),
        "coverage": top.nunique() / len(items),
        "fairness": 1
        - (exposure / exposure.sum() - items["publisher"].value_counts(normalize=True)).abs().sum()
        / 2,
        "price": items["price"][top].mean(),
    }
    assert hybrid.objectives("test").to_dict() == pytest.approx(expected, abs=1e-6)


def test_everything_follows_the_objectives(five):
    frontier = five.evolve(6, population=30)
    table = frontier.table
    assert list(table)[-5:] == [f"test_{name}" for name in five.labels]
    assert frontier.select(price=1).index == table["validation_price"].idxmin()
    assert frontier.select(coverage=1).index == table["validation_coverage"].idxmax()
    limit = table["validation_price"].median()
    assert frontier.select(ndcg=1, max_price=limit).objectives()["price"] <= limit
    points = frontier.validation * [1, 1, 1, 1, -1]
    assert not any(oracle.dominates(a, b) for a in points for b in points)
    recalls = five.compare(frontier, split="validation")["recall@10"].filter(like="Hybrid")
    assert recalls.min() >= 0.5 * five.best_recall
    row = five.compare(frontier.picks()).loc["PO-coverage"]
    assert row["versus"] == five.best_constituent("coverage")
    assert frontier.growth()["hypervolume"].is_monotonic_increasing
    assert frontier.hypervolume() > 0
    with pytest.raises(hl.InputError, match="no objective for novelty"):
        frontier.select(novelty=1)


def test_a_figure_for_all_users_gets_an_interval_and_a_mark(five):
    found = five.intervals("EASE", versus="TopPop").loc["EASE", "coverage@10"]
    table = five.compare(five.hybrid("TopPop", name="Popular"))
    assert found["mean"] == pytest.approx(
        table["coverage@10"]["EASE"] - table["coverage@10"]["TopPop"]
    )
    assert 0 < found["low"] < found["mean"] < found["high"]
    assert "▼coverage@10" in table.loc["Popular", "significant"]


def test_the_jackknife_agrees_with_the_t_test_on_a_mean(small_data):
    def each(lists):
        return lists.values("price")[:, 0]

    study = hl.Study(
        small_data, objectives={"each": each, "all": lambda lists: each(lists).mean()}, quiet=True
    )
    table = study.intervals("EASE").loc["EASE"]
    prices = study.lists("EASE").query("rank == 1")["item"].map(small_data.items["price"])
    assert table.loc["each", ["low", "high"]].tolist() == pytest.approx(
        stats.ttest_1samp(prices, 0).confidence_interval()
    )
    widths = table["high"] - table["low"]
    assert widths["all"] == pytest.approx(widths["each"], rel=0.4)


def test_the_sign_and_scale_of_an_objective_do_not_matter(small_data):
    def cost(lists):
        return lists.values("price")[:, :10].mean(axis=1)

    def saving(lists):
        return -1024 * cost(lists)

    one, other = (
        hl.Study(small_data, objectives=["accuracy", each], quiet=True).evolve(
            5, population=30, floor=0
        )
        for each in (hl.minimise(cost), saving)
    )
    assert np.array_equal(one.genes, other.genes)
    assert one.select(accuracy=1, cost=2).index == other.select(accuracy=1, saving=2).index
    assert other.hypervolume() == pytest.approx(1024 * one.hypervolume())


def test_own_item_vectors(small_data):
    vectors = pd.DataFrame(
        np.random.default_rng(0).normal(size=(len(small_data.items), 6)), small_data.items.index
    )
    study = hl.Study(small_data, distance=vectors[::-1], quiet=True)
    unit = vectors.div(np.linalg.norm(vectors, axis=1), axis=0)
    lists = oracle.by_user(study.lists("EASE")).values()
    expected = np.mean(
        [oracle.eild(1 - unit.loc[items].values @ unit.loc[items].values.T) for items in lists]
    )
    assert study.hybrid("EASE").objectives("test")["diversity"] == pytest.approx(expected, abs=1e-6)
    assert study.hybrid("EASE", rerank=0.7).objectives("test")["diversity"] > expected + 0.02
    with pytest.raises(hl.InputError, match="index it by item id"):
        hl.Study(small_data, distance=vectors.reset_index(drop=True))


@pytest.mark.parametrize(
    ("objectives", "message"),
    [
        (["accuracy"], "two to five"),
        ("accuracy,novelty", "two to five"),
        (["accuracy", "novlety"], "no objective 'novlety'"),
        (["accuracy", "accuracy"], "cannot name"),
        (["accuracy", lambda lists: 1], "give the names in a dict"),
        (["accuracy", "min:title"], "no column of numbers 'title': use price"),
        (["accuracy", "fairness:author"], "no column 'author'"),
        ({"a": "accuracy", "b": lambda lists: lists.items}, "return one number, or one for each"),
        ({"a": "accuracy", "b": lambda lists: np.nan}, "NaN or infinite"),
        ({"a": "accuracy", "b": lambda lists: None}, "returned NoneType"),
    ],
)
def test_bad_objectives_are_refused(small_data, objectives, message):
    with pytest.raises(hl.InputError, match=message):
        hl.Study(small_data, objectives=objectives, constituents=["TopPop"])


def test_calibration_keeps_a_narrow_taste_narrow(sample_study):
    liked = [
        "Toy Story (1995)",
        "Finding Nemo (2003)",
        "Lion King, The (1994)",
        "Monsters, Inc. (2001)",
    ]
    study = hl.Study(sample_study.data, objectives=["accuracy", "calibration"], quiet=True)
    diverse, calibrated = (study.hybrid({"EASE": 1, "GenreMatch": w}, 0.9) for w in (0, 0.5))
    counts = [
        h.recommend(liked=liked)["genres"].str.contains("Children").sum()
        for h in (diverse, calibrated)
    ]
    assert counts[0] <= 4 < 7 <= counts[1]
    assert calibrated.objectives()["calibration"] > diverse.objectives()["calibration"] + 0.02
    assert "GenreMatch" not in sample_study.constituents


def test_reranking_adds_the_weighted_genre_match_to_the_distances(five):
    scored, hybrid = five.evaluation["test"], five.hybrid({"EASE": 1, "GenreMatch": 0.4}, 0.7)
    train, genes = scored.split.train, np.array([hybrid.genes(), five.hybrid("EASE", 0.5).genes()])
    table, cosines = (
        oracle.distance_table(train, "attributes"),
        oracle.cosines(train.item_attributes.toarray()),
    )
    for user, items, scores, *found in zip(
        scored.split.users[:40], *scored.candidates, *scored.lists(genes).items, strict=False
    ):
        match = 2 * cosines[train.stars[[user]].indices].mean(axis=0)
        with_bonus = table + 0.4 * match[:, None]
        assert found[0].tolist() == oracle.top_list(
            genes[0, :-1] @ scores, items, 0.7, with_bonus, 20
        )
        assert found[1].tolist() == oracle.top_list(genes[1, :-1] @ scores, items, 0.5, table, 20)
