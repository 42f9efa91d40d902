import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import hybridlib as hl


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
    assert loaded.study.settings == small_frontier.study.settings
    assert loaded.search == small_frontier.search
    assert loaded.select(1, 2, 3).recommend(15).equals(small_frontier.select(1, 2, 3).recommend(15))


def test_version_1_still_opens():
    path = Path(__file__).parent / "fixtures" / "frontier-v1.json"
    stored, frontier = json.loads(path.read_bytes()), hl.load_frontier(path)
    assert stored["version"] == 1
    assert frontier.genes.tolist() == stored["genes"]
    assert len(frontier.history) == len(stored["history"])
    assert frontier.study.objectives(frontier.genes) == pytest.approx(
        frontier.validation, abs=0.005
    )


def test_rounding_is_allowed_for_but_no_more(saved, small_frontier, small_data):
    edit(saved, validation=(small_frontier.validation + 0.002).tolist())
    assert len(hl.load_frontier(saved, small_data)) == len(small_frontier)
    edit(saved, validation=(small_frontier.validation + 0.05).tolist())
    with pytest.raises(hl.InputError, match="no longer give"):
        hl.load_frontier(saved, small_data)


def test_other_data_is_refused(saved, small_data):
    ratings = small_data.ratings.copy()
    ratings.loc[0, "rating"] = 2.5
    with pytest.raises(hl.InputError, match="other data"):
        hl.load_frontier(saved, replace(small_data, ratings=ratings))
    with pytest.raises(hl.InputError, match="pass it, as data="):
        hl.load_frontier(saved)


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
    edit(saved, version=2)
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
