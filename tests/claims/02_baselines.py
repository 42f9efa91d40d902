# ruff: noqa: F821
"""What lesson 2 says of its results."""

a, b, c = (set(first_lists[name]) for name in first_lists)
assert (len(a & b), len(a & c), len(b & c)) == (2, 1, 1)
assert len(study.constituents) == 9

for table in X @ similarity(X.T), similarity(X) @ X, R @ Q @ Q.T, X @ B:
    assert table.loc["Ann", ["Contact", "Dumbo", "Elf"]].idxmax() == "Contact"
assert round((R @ Q @ Q.T).loc["Ann", "Contact"], 1) == 2.6
angles = np.degrees(np.arctan2(points["factor 2"], points["factor 1"]))
assert np.ptp(angles[["Alien", "Brazil", "Contact", "Ann", "Bo", "Cy"]]) < 30
assert np.ptp(angles[["Dumbo", "Elf", "Di", "Ed"]]) < 30 < angles["Elf"] - angles["Cy"]
assert (np.diff(errors) <= 0).all() and np.argmax((p @ q.T)[0, 2:]) == 0
assert B.loc["Alien", "Elf"] < 0

collaborative = shared.drop(index=["TopPop", "IAKNN"], columns=["TopPop", "IAKNN"]).to_numpy()
assert 8 <= collaborative[np.triu_indices(7, 1)].mean() <= 12
assert shared["IAKNN"].drop("IAKNN").max() <= 4
assert spread.loc["correlation with the sum", "TopPop"] > 0.99
assert raw["TopPop"].max() > 200 and raw.drop(columns="TopPop").max().max() < 12
assert np.allclose(equal.explain(user, 5)["score"], by_hand, atol=0.01)
before, after = equal.recommend(user, 5), reranked.recommend(user, 5)
assert before["item"].tolist()[:3] == after["item"].tolist()[:3]
assert before["genres"].iloc[3:].str.contains("Action").all()
assert "Comedy" in after["genres"][4] and "Animation" in after["genres"][5]

assert round(recall["Chance"], 3) == 0.001 < 0.02 < recall["IAKNN"]
assert round(recall["TopPop"], 2) == 0.1
assert recall["PureSVD150"] < recall["PureSVD50"] - 0.02
assert recall.idxmax() == "EASE"
assert (recall[["EqualWeights", "STREAM"]] > recall["EASE"] - 0.01).all()
assert 0.01 < recall["EASE"] - recall["BordaCount"] < 0.05
