# ruff: noqa: F821
"""What lesson 10's prose says of its results."""

assert data.items["genres"].iloc[[data.find(title) for title in fan]].str.contains("Children").all()
assert diverse.recommend(liked=fan)["genres"].str.contains("Children").sum() <= 4

assert np.allclose(by_hand, hl.metrics.calibration(p, shares))
assert round(by_hand[1], 3) == 0.796 and round((1 - by_hand[1]) * np.log(100), 3) == 0.937
assert max(by_hand[1:]) < by_hand[0]

new, old = table.loc["calibrated"], table.loc["old frontier, as diverse"]
assert "GenreMatch" in study.constituents
assert new["fan's children's films"] >= 6
assert table["calibration"].idxmax() == "calibrated"
assert new["diversity"] > table.loc["EASE", "diversity"]
assert new["accuracy"] > table.loc["PO-div", "accuracy"] + 0.03
assert old["diversity"] > new["diversity"] - 0.01
assert 0 < old["accuracy"] - new["accuracy"] < 0.04

assert round(hl.metrics.fairness([4.7, 0.85], [3, 2]), 3) == 0.753
for objective in "coverage", "fairness":
    assert outcome[objective].is_monotonic_increasing
assert outcome.loc["TopPop", "coverage"] < 0.15
assert outcome.loc["fair hybrid", "accuracy"] > 0.85 * outcome.loc["EASE", "accuracy"]
largest = club.items["publisher"].value_counts().index[:2]
assert club.items["publisher"][shop.lists("TopPop")["item"]].isin(largest).mean() > 0.8

cheap = budget.select(accuracy=0.5, bargains=0.5).objectives()
accurate = budget.select(accuracy=1).objectives()
assert cheap["bargains"] > accurate["bargains"] and cheap["accuracy"] < accurate["accuracy"]
assert [len(hl.explore(each).sliders) for each in (budget, wider)] == [2, 4]

assert 4 < survivors[2] < 6 and survivors[5] > 40 and survivors[10] > 90
assert len(wider) > len(frontier) and abs(wider.evaluations / frontier.evaluations - 1) < 0.05
assert wider.select(novelty=1, min_calibration=0.9).objectives()["calibration"] >= 0.9
