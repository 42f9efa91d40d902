# ruff: noqa: F821
"""What lesson 9's prose says of its results."""

random, time = leak.loc["random split"], leak.loc["time split"]
assert random["with later ratings"] > 0.95 and time["with later ratings"] == 0
assert time["EASE recall@10"] < random["EASE recall@10"] / 2
assert time["TopPop recall@10"] < random["TopPop recall@10"]
assert leak["EASE recall@10"].round(2).tolist() == [0.25, 0.11]
fame = [data.popularity[each.relevant("test")["item"]].mean() for each in (at_random, by_time)]
assert fame[1] < fame[0]

assert tiny.idxmax().tolist() == ["Coco", "Heat", "Aliens"]
assert (0.5 ** (8 - others[unseen])).sum().round(3).tolist() == [0.758, 0.039, 0.125]

assert abs(parts.loc["Next", "recall@10"] - parts.loc["EASE", "recall@10"]) < 0.01
assert parts.loc["Next", "shared with EASE"] < 0.3
assert parts.loc["Trending", "recall@10"] < 0.7 * parts.loc["EASE", "recall@10"]

assert (gains.loc["random split", "mean"] < 0.015).all()
assert (gains.loc["random split", "low"] < 0.006).all()
assert (gains.loc["time split", "low"] > 0).all()
assert 0.025 < gains.loc[("time split", "EASE"), "mean"] < 0.045
assert by_time.best_constituent() in ("Recent", "Next")
assert timed["evolved"].hypervolume("test") > 1.3 * timed["simple rival"].hypervolume("test")
assert against_stream["low"] < 0 and against_stream["high"] < 0.015

last_five = ratings.loc[ratings["user"] == user, "time"].nlargest(5)
assert 40 < (last_five.max() - last_five.min()).total_seconds() < 80
assert within_a_minute > 0.75

tested = set(by_date.relevant("test")["user"])
assert (len(tested), len(tested - set(by_date.training("test")["user"]))) == (118, 99)
assert on_dates.loc["recall@10", "high"] < 0.005
