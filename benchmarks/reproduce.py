"""The paper's tables and claims, with the `paper` preset, as the mean of several seeds."""

import argparse
from math import inf

import pandas as pd

import hybridlib as hl
from benchmarks.report import show
from hybridlib.course import DATA

PAPER = DATA / "paper"
METRICS = list(hl.metrics.OBJECTIVES.values())


def verdict(claim, low, high, rival):
    """Lesson 6's rule: is the interval of a difference inside the claim's range, or outside it?

    The margin for "level" is 0.01, or 5% of the rival's figure if that is less.
    """
    margin = min(0.01, 0.05 * rival)
    least, most = {
        "higher": (0, inf),
        "lower": (-inf, 0),
        "level": (-margin, margin),
        "not lower": (-margin, inf),
    }[claim]
    if least < low and high < most:
        return "confirmed"
    return "contradicted" if high <= least or most <= low else "undecided"


def reproduce(name, seeds, generations=None):
    """Our figures beside the paper's, and a verdict on each claim."""
    data, cases = hl.load(name), []
    number = 2 if data.feedback == "counts" else 1
    for seed in seeds:
        study = hl.Study(data, seed, "paper", quiet=True)
        picks = study.evolve(generations).picks()
        methods = [*study.constituents, "STREAM", "BordaCount", "EqualWeights", *picks]
        for method in methods:
            outcomes = study.outcomes(method).assign(
                method=getattr(method, "name", method), seed=seed
            )
            cases.append(outcomes.assign(**{"recall@10": 1.0 * (outcomes["rank"] <= 10)}))
    cases = pd.concat(cases)
    by_seed = cases.groupby(["method", "seed"], sort=False)[METRICS].mean()
    published = pd.read_csv(PAPER / f"table{number}.csv", index_col="method")[METRICS]
    table = by_seed.groupby("method", sort=False).mean().join(published.add_suffix(" paper"))

    claims = pd.read_csv(PAPER / "claims.csv").query("table == @number").drop(columns="table")
    for i, (method, metric, claim, versus) in claims.iterrows():
        ours, theirs = (cases[cases["method"] == each] for each in (method, versus))
        test = hl.metrics.estimate(
            ours[metric].to_numpy() - theirs[metric].to_numpy(), ours["user"]
        )
        claims.loc[i, "paper"] = published.loc[method, metric] - published.loc[versus, metric]
        claims.loc[i, ["here", "low", "high"]] = test.mean, test.low, test.high
        claims.loc[i, "verdict"] = verdict(claim, test.low, test.high, theirs[metric].mean())
    return table[[m + side for m in METRICS for side in ("", " paper")]], claims.reset_index(
        drop=True
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=["ml-1m", "lastfm-2k"])
    for name in parser.parse_args().data:
        table, claims = reproduce(name, seeds=[0, 1, 2])
        show(f"{name}: test figures (EILD is the paper's similarity)", table)
        counts = ", ".join(f"{n} {word}" for word, n in claims["verdict"].value_counts().items())
        show(f"{name}: claims, with 95% intervals ({counts})", claims, digits=4)
