# ruff: noqa: F821
"""What lesson 3 says of its results."""

assert (similar["popularity"].head(3) < 0.03).all()
assert similar["genres"].str.contains("Sci-Fi").all()
assert len(ranks) == 4 and ranks[0] == 10 and ranks[2] <= 20 < ranks[3]
assert round(hl.metrics.epc([0.5, 0.2, 0.1]), 2) == 0.71
assert distances[np.triu_indices(3, 1)].round(2).tolist() == [0.5, 0.65, 0.29]
assert round(hl.metrics.eild(distances), 2) == 0.48
assert study.hybrid({"EASE": 0}).recommend(user, 5)["item"].tolist() == famous["item"].tolist()

own = table.drop("Chance")
assert own["recall@10"].corr(own["ndcg@10"], method="spearman") > 0.95
assert table.loc[["TopPop", "EASE"], "coverage@10"].round(2).tolist() == [0.01, 0.05]
assert set(table[["epc@20", "eild@20", "coverage@10"]].idxmax()) == {"Chance"}
assert own["recall@10"].idxmax() == "EASE"
assert own["epc@20"].idxmax() == own["recall@10"].idxmin() == own["eild@20"].idxmin() == "IAKNN"
assert np.ptp(own["eild@20"].drop("IAKNN")) < 0.05
assert np.isclose(recalls("EASE").mean(), table.loc["EASE", "recall@10"])
assert np.isclose(coverage, table.loc["EASE", "coverage@10"])

lead, loss = tests.loc[("EASE", "recall@10")], tests.loc[("EASE", "epc@20")]
assert np.isclose(lead["mean"], gain.mean())
assert 0.06 < lead["p"] < 0.15 and lead["low"] < 0 < 0.025 < lead["high"]
assert round(loss["mean"], 2) == -0.09 and loss["p"] < 0.001
assert round(len(cases), -3) == 5000
ratios = errors.loc["per user"] / errors.loc["per case"]
assert 1.3 < ratios["hit"] < 1.5 and ratios["epc@20"] > 4
