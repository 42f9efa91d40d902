# ruff: noqa: F821
"""What lesson 5's prose says of its results."""

assert 700 < len(frontier) < 1600
assert np.allclose(why[list(study.constituents)].sum(axis=1), why["score"], atol=1e-3)
picks = table.loc[list(frontier.named_priorities)]
assert (picks["epc@20"].idxmax(), picks["eild@20"].idxmax()) == ("PO-nov", "PO-div")
assert (picks.loc[["PO-nov", "PO-div"], "recall@10"] < table.loc[best, "recall@10"] - 0.03).all()
assert [(scaled @ [a, 1 - a]).idxmax() for a in (0.7, 0.4)] == ["B", "D"]  # the diagram
assert reached["chebyshev"] > 3 * reached["mean"]

assert luck["limit kept"][0] < 0.05 and luck["limit kept"][2] < 1
assert luck["true recall of the choice"][2] > 0.2
bold, careful = change.loc["no margin"], change.loc["with margin"]
assert bold.loc["epc@20", "mean"] > careful.loc["epc@20", "mean"] > 0.02
assert bold.loc["recall@10", "mean"] < careful.loc["recall@10", "mean"]
limit = -0.05 * table.loc[best, "recall@10"]
assert bold.loc["recall@10", "low"] < limit < careful.loc["recall@10", "mean"]

# Exercise 5.4: the edge falls further in the last quarter of its novelty than in the first.
accuracy, novelty = frontier.validation[:, :2].T
marks = np.linspace(novelty[accuracy.argmax()], novelty.max(), 5)
falls = -np.diff([accuracy[novelty >= mark].max() for mark in marks])
assert falls[-1] > 2 * falls[0]

means = report["mean"].unstack()
newcomers, veterans = means.loc["newcomers"], means.loc["veterans"]
assert (veterans["recall@10"] < newcomers["recall@10"]).all()
assert (veterans["epc@20"] > newcomers["epc@20"]).all()
trade = veterans.loc["veterans' hybrid"] - veterans.loc["newcomers' hybrid"]
assert trade["epc@20"] > 0.04 and trade["recall@10"] < 0
