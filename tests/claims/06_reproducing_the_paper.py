# ruff: noqa: F821
"""What lesson 6's prose says of its results."""

real, sampled = (each.loc[methods[:-1], ["recall@10", "epc@20"]] for each in tests.values())
assert (sampled["recall@10"] > 1.5 * real["recall@10"]).all()
assert (sampled["epc@20"] > real["epc@20"] + 0.03).all()
real, sampled = real["recall@10"], sampled["recall@10"]
assert 1.7 < real["PureSVD150"] / real["TopPop"] < 2 and sampled["TopPop"] > sampled["PureSVD150"]
assert real["WRMF"] < real["PureSVD50"] - 0.03 and sampled["WRMF"] > sampled["PureSVD50"] - 0.01
assert round(table1.loc["IAKNN", "recall@10"], 3) in (0.010, 0.011)
assert series > 2 * mixture

if films is not None:
    gaps = (ours[METRICS] - table1[METRICS]).loc[list(study.constituents)].drop("IAKNN")
    assert gaps["recall@10"].abs().max() < 0.06 and gaps["recall@10"].median() < -0.01
    assert gaps["epc@20"].abs().max() < 0.03 and (gaps["eild@20"] > 0).all()
    assert (agreement > 0.85).all()
    assert frontier.test[:, 0].max() < ours.loc["PureSVD50", "recall@10"] + 0.03
    assert (film_claims["verdict"] == "confirmed").mean() > 0.5
    assert ours.loc["PO-nov", "recall@10"] < ours.loc["PureSVD150", "recall@10"] - 0.1
    assert ours.loc["PO-nov", "epc@20"] > ours.loc["PureSVD150", "epc@20"] + 0.03

if music is not None:
    verdicts = music_claims.set_index(["metric", "method"])["verdict"].sort_index()
    assert (verdicts.loc["recall@10"].loc[["PO-acc"]] == "confirmed").all()
    assert music_frontier.study.best_constituent() != "WRMF"
    assert (verdicts == "confirmed").mean() < 0.5
    assert (verdicts.loc["recall@10"] == "undecided").sum() >= 3
    assert (verdicts.drop("recall@10") == "contradicted").sum() >= 5
