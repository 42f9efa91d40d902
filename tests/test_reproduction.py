"""A short reproduction of the paper, and the checks on the published figures that it uses."""

import pandas as pd
import pytest

from benchmarks.reproduce import PAPER, reproduce
from hybridlib.data import is_available


@pytest.mark.parametrize("number", [1, 2])
def test_the_published_tables_are_consistent_with_the_claims(number):
    table = pd.read_csv(PAPER / f"table{number}.csv", index_col="method")
    assert table["precision@10"].tolist() == pytest.approx(table["recall@10"] / 10, abs=1e-4)
    claims = pd.read_csv(PAPER / "claims.csv").query("table == @number")
    for row in claims[claims["claim"].isin(["higher", "lower"])].itertuples():
        higher = table.loc[row.method, row.metric] > table.loc[row.versus, row.metric]
        assert higher == (row.claim == "higher"), row


@pytest.mark.skipif(not is_available("ml-1m"), reason="needs ml-1m on disk")
def test_the_constituents_reproduce_table_1():
    table = reproduce("ml-1m", seeds=[0, 1, 2], generations=3)[0].loc[:"UAKNN"]
    assert len(table) == 7
    assert table["recall@10"].tolist() == pytest.approx(table["recall@10 paper"], abs=0.045)
    assert table["epc@20"].tolist() == pytest.approx(table["epc@20 paper"], abs=0.03)
    assert table["eild@20"].corr(table["eild@20 paper"], method="spearman") > 0.95
