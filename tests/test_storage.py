import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hybridlib as hl

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def saved(small_frontier, tmp_path):
    small_frontier.save(tmp_path / "frontier.json")
    return tmp_path / "frontier.json"


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_frontier_comes_back_whole(saved, small_frontier, small_data):
    loaded = hl.load_frontier(saved, small_data)
    assert loaded.table.equals(small_frontier.table)
    assert loaded.history.equals(small_frontier.history)
    assert loaded.to_json() == small_frontier.to_json()
    assert loaded.search == small_frontier.search
    assert loaded.select(1, 2, 3).recommend(15).equals(small_frontier.select(1, 2, 3).recommend(15))


@pytest.mark.parametrize("name", ["default", "paper", "all"])
def test_version_1_opens_with_the_lists_and_figures_of_its_release(name):
    """Another processor may swap two nearly tied items, which is worth 1 / cases in recall."""
    path, expected = FIXTURES / f"frontier-v1-{name}.json", FIXTURES / f"expected-v1-{name}.json"
    stored, expected = json.loads(path.read_bytes()), json.loads(expected.read_bytes())
    frontier = hl.load_frontier(path, quiet=True)
    assert (stored["version"], frontier.notes) == (1, ())
    assert frontier.genes.tolist() == stored["genes"]
    assert frontier.history.to_numpy().tolist() == stored["history"]
    slack = 1.1 / len(frontier.study.relevant())
    np.testing.assert_allclose(
        frontier.study.objectives(frontier.genes), stored["validation"], atol=slack
    )
    np.testing.assert_allclose(frontier.test, expected["test"], atol=slack)
    table = frontier.study.compare(frontier.picks()).loc[
        list(expected["table"]), expected["columns"]
    ]
    np.testing.assert_allclose(table, list(expected["table"].values()), atol=slack)
    for pick in frontier.picks():
        found = {
            "user 15": pick.recommend(15, 20),
            "user 579": pick.recommend(579, 60),
            "visitor": pick.recommend(liked=[1, 364, 4886, 6377]),
        }
        assert {who: top["item"].tolist() for who, top in found.items()} == expected["lists"][
            pick.name
        ]


def test_version_2_opens():
    frontier = hl.load_frontier(FIXTURES / "frontier-v2.json", quiet=True)
    assert frontier.notes == ()
    assert frontier.study.settings.holdout == "time"
    assert list(frontier.study.labels) == ["accuracy", "novelty", "calibration", "coverage"]


def test_an_unseeded_plug_in_is_measured_again(small_data, tmp_path, capsys):
    rng = np.random.default_rng(0)

    def noise(train):
        scores = rng.random(train.stars.shape)
        return lambda users: scores[users.rows]

    before = hl.Study(small_data, recommenders={"Noise": noise}, quiet=True).evolve(3)
    before.save(tmp_path / "f.json")
    after = hl.load_frontier(tmp_path / "f.json", small_data, recommenders={"Noise": noise})
    assert "measured again" in capsys.readouterr().out
    assert "measured again" in repr(after)
    assert np.array_equal(after.genes, before.genes)
    assert np.array_equal(after.validation, after.study.objectives(after.genes))


def test_other_data_is_refused_with_what_differs(saved, small_data):
    ratings = small_data.ratings.copy()
    ratings.loc[0, "rating"] = 2.5
    for data, message in [
        (replace(small_data, ratings=ratings), "the values differ"),
        (replace(small_data, items=small_data.items.assign(genres="")), "the genres differ"),
        (hl.load(ratings.query("user > 1")), "users: 200 then, 199 now"),
    ]:
        with pytest.raises(hl.InputError, match=message):
            hl.load_frontier(saved, data)
    changed = replace(small_data, ratings=ratings.assign(rating=6 - ratings["rating"]))
    assert hl.load_frontier(saved, changed, other_data=True).notes
    with pytest.raises(hl.InputError, match="pass it, as data="):
        hl.load_frontier(saved)


@pytest.mark.parametrize("holdout", ["time", (pd.Timestamp("2001-10-30"), "2001-11-08")])
def test_times_count_only_where_the_study_used_them(saved, small_data, holdout):
    later = replace(small_data, times=small_data.times + 1)
    assert hl.load_frontier(saved, later, quiet=True).notes == ()
    frontier = hl.Study(small_data, holdout=holdout, quiet=True).evolve(1)
    frontier.save(saved)
    assert hl.load_frontier(saved, small_data, quiet=True).table.equals(frontier.table)
    with pytest.raises(hl.InputError, match="the times differ"):
        hl.load_frontier(saved, later)


def test_what_a_file_cannot_hold_is_asked_for(small_data, small_study, tmp_path):
    def cost(lists):
        return lists.values("price").sum(axis=1)

    own = {
        "holdout": (small_study.relevant("validation"), small_study.relevant("test")),
        "distance": small_data.items[["price"]].assign(one=20),
        "objectives": ["accuracy", "diversity", "fairness:publisher", hl.minimise(cost)],
    }
    frontier = hl.Study(small_data, quiet=True, **own).evolve(2, population=20)
    frontier.save(tmp_path / "f.json")
    for missing in own:
        with pytest.raises(hl.InputError, match=f"as {missing}="):
            hl.load_frontier(
                tmp_path / "f.json", small_data, **{k: v for k, v in own.items() if k != missing}
            )
    loaded = hl.load_frontier(
        tmp_path / "f.json", small_data, **own | {"objectives": {"cost": cost}}
    )
    assert loaded.table.equals(frontier.table)
    assert loaded.select(cost=1).index == frontier.select(cost=1).index


def test_a_missing_plug_in_is_asked_for_by_name(small_data, tmp_path):
    own = {"Rare": lambda train: lambda users: np.tile(-train.popularity, (len(users), 1))}
    hl.Study(small_data, recommenders=own).evolve(1).save(tmp_path / "f.json")
    with pytest.raises(hl.InputError, match="'Rare'"):
        hl.load_frontier(tmp_path / "f.json", small_data)
    assert "Rare" in hl.load_frontier(tmp_path / "f.json", small_data, recommenders=own).table


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"format": "hybridlib frontier", "version": 1'])
def test_a_broken_file_is_refused(tmp_path, text):
    (tmp_path / "f.json").write_text(text)
    with pytest.raises(hl.InputError, match="not a whole saved frontier"):
        hl.load_frontier(tmp_path / "f.json")


def test_a_newer_format_is_refused(saved):
    edit(saved, version=3)
    with pytest.raises(hl.InputError, match="newer hybridlib"):
        hl.load_frontier(saved)


@pytest.mark.parametrize("failure", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_earlier_file(saved, small_frontier, monkeypatch, failure):
    def fail(_):
        raise failure

    before = saved.read_bytes()
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises((hl.InputError, KeyboardInterrupt)):
        replace(small_frontier, evaluations=1).save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]
