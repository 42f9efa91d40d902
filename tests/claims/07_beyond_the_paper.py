# ruff: noqa: F821
"""What lesson 7's prose says of its results."""

assert np.ptp(plain.test[:, 2]) < 0.12
for single in singles.loc[["EASE", "DampedEASE"]].to_numpy():
    assert not (plain.test[:, :2] >= single).all(axis=1).any()
added, subtracted = by_route.iloc[1], by_route.iloc[2]
assert abs(subtracted["novelty"] - added["novelty"]) < 0.01
assert subtracted["accuracy"] > added["accuracy"] + 0.01
assert subtracted["diversity"] > added["diversity"] + 0.15
assert useless.mean() > 0.2 and unfloored.validation[:, 0].min() < 0.02

before, after = lists.values()
assert before["item"].iloc[0] == after["item"].iloc[0]
assert len(set("|".join(after["genres"]).split("|"))) > len(
    set("|".join(before["genres"]).split("|"))
)
assert with_reranking.test[:, 2].max() > with_signs.test[:, 2].max() + 0.08

step = ablation.diff()
assert step["novelty"].iloc[1] > 0.015 and step["diversity"].iloc[2] > 0.05
assert step["accuracy"].iloc[3] > 0.01 and step.iloc[4].abs().max() < 0.02

assert lead.loc["random", "mean"].between(-0.005, 0.02).all()
assert (lead.loc["random", "low"] < 0.002).any()
assert (lead.loc["time", "low"] > 0).all() and lead.loc["time", "mean"].between(0.012, 0.04).all()
assert lead.loc["time", "mean"].mean() > 1.5 * lead.loc["random", "mean"].mean()
