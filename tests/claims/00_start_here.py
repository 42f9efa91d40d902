# ruff: noqa: F821
"""What lesson 0 says of its results."""

assert len(study.constituents) == 9 and "UAKNN" not in study.constituents
assert panel.user == 40
assert {"Princess Bride, The (1987)", "Memento (2000)"} < set(data.history(40).head(5)["title"])
assert min(balanced.weights.values()) < 0
assert 500 < len(frontier) < 2500
accurate, novel = (frontier.select(**{name: 1}).objectives() for name in ("accuracy", "novelty"))
assert 0.19 < accurate["accuracy"] < 0.24
assert 0.49 < novel["accuracy"] / study.best_recall < 0.6
assert round(10 / len(data.items), 3) == 0.001
