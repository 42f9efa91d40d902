"""A short reproduction of the paper, and the checks on the published figures that it uses."""

import nbformat
import numpy as np
import pandas as pd
import pytest

from benchmarks.reproduce import PAPER, reproduce, verdict
from hybridlib.course import HOME
from hybridlib.data import is_available


@pytest.mark.parametrize("number", [1, 2])
def test_the_published_tables_are_consistent_with_the_claims(number):
    table = pd.read_csv(PAPER / f"table{number}.csv", index_col="method")
    assert table["precision@10"].tolist() == pytest.approx(table["recall@10"] / 10, abs=1e-4)
    claims = pd.read_csv(PAPER / "claims.csv").query("table == @number")
    for row in claims[claims["claim"].isin(["higher", "lower"])].itertuples():
        higher = table.loc[row.method, row.metric] > table.loc[row.versus, row.metric]
        assert higher == (row.claim == "higher"), row


def lesson_cell(start):
    lesson = nbformat.read(HOME / "notebooks" / "06_reproducing_the_paper.ipynb", 4)
    return next(cell.source for cell in lesson.cells if cell.source.startswith(start))


@pytest.mark.parametrize(
    ("claim", "low", "high", "rival", "expected"),
    [
        ("level", -0.004, 0.009, 0.5, "confirmed"),
        ("level", 0.002, 0.009, 0.5, "confirmed"),  # significant, and too small to matter
        ("level", -0.04, 0.06, 0.5, "undecided"),  # not significant, for lack of evidence
        ("level", -0.011, 0.001, 0.5, "undecided"),
        ("level", 0.011, 0.02, 0.5, "contradicted"),
        ("level", -0.004, -0.002, 0.02, "contradicted"),  # the margin is 5% of a small figure
        ("not lower", -0.009, 0.3, 0.5, "confirmed"),
        ("not lower", -0.04, 0.06, 0.5, "undecided"),
        ("not lower", -0.04, -0.02, 0.5, "contradicted"),
        ("higher", 0.001, 0.002, 0.5, "confirmed"),
        ("higher", -0.001, 0.2, 0.5, "undecided"),
        ("higher", 0, 0, 0.5, "contradicted"),
        ("lower", -0.002, -0.001, 0.5, "confirmed"),
        ("lower", 0.001, 0.002, 0.5, "contradicted"),
    ],
)
def test_the_lesson_and_the_benchmark_give_the_right_verdict(claim, low, high, rival, expected):
    lesson = {"np": np}
    exec(lesson_cell("def verdict"), lesson)
    assert (
        verdict(claim, low, high, rival) == lesson["verdict"](claim, low, high, rival) == expected
    )


@pytest.mark.parametrize("download", [False, True])
def test_without_its_data_the_lesson_names_both_archives(download, tmp_path, monkeypatch, capsys):
    attempts = []

    def offline(url, *_, **__):
        attempts.append(url)
        raise ConnectionError

    monkeypatch.setenv("HYBRIDLIB_DATA", str(tmp_path))
    monkeypatch.setattr("pooch.retrieve", offline)
    lesson = {}
    exec(lesson_cell("import numpy"), lesson)
    lesson["download"] = download
    exec(lesson_cell("def load"), lesson)
    said = capsys.readouterr().out
    assert all(word in said for word in ("ml-1m.zip", "hetrec2011-lastfm-2k.zip", "sample"))
    assert (lesson["data"].name, len(attempts)) == ("sample", 2 * download)


@pytest.mark.skipif(not is_available("ml-1m"), reason="needs ml-1m on disk")
def test_the_constituents_reproduce_table_1():
    table = reproduce("ml-1m", seeds=[0, 1, 2], generations=3)[0].loc[:"UAKNN"]
    assert len(table) == 7
    assert table["recall@10"].tolist() == pytest.approx(table["recall@10 paper"], abs=0.045)
    assert table["epc@20"].tolist() == pytest.approx(table["epc@20 paper"], abs=0.03)
    assert table["eild@20"].corr(table["eild@20 paper"], method="spearman") > 0.95
