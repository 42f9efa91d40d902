# ruff: noqa: F821
"""What lesson 4's prose says of its results."""

import moocore

accuracy, novelty = path["accuracy"].to_numpy(), path["novelty"].to_numpy()
assert (np.diff(novelty) > 0).all() and accuracy[-1] < accuracy[5] - 0.02
assert accuracy[5] > np.interp(novelty[5], novelty[[0, -1]], accuracy[[0, -1]]) + 0.005
assert moocore.hypervolume(points, ref=[0, 0], maximise=True) == 22
assert truncate([0, 5, 6, 8, 12], 4) == [0, 1, 3, 4]
assert np.sort(sparse(1000))[9:, -3:].sum(axis=1).mean() > 0.85

volume = volumes["validation hypervolume"]
assert volume["random, uniform"] < min(volume["constituents alone"], volume["SPEA2, uniform start"])
assert volume["SPEA2, uniform start"] < 0.97 * volume["random, sparse"]
assert 0.98 < volume["SPEA2, sparse start"] / volume["random, sparse"] < 1.08
assert np.sort(found["random, sparse"].select(novelty=1).genes())[-2:].sum() > 0.7

assert broken.hypervolume() < own.hypervolume()
assert own.hypervolume() == volume["SPEA2, sparse start"]  # a search can be repeated
assert len(study.frontier(sparse(100))) == sum(non_dominated(first)) == sum(raw_fitness(first) == 0)

assert frontier.hypervolume() > 1.2 * own.hypervolume()
gained = curves["SPEA2"] - curves["SPEA2"].iloc[0]
assert gained.iloc[10] > 0.6 * gained.iloc[-1]
assert abs(curves["NSGA-II"].iloc[-1] / curves["SPEA2"].iloc[-1] - 1) < 0.05
