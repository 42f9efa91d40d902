"""The paper's tables and claims, with the `paper` preset, as the mean of several seeds."""

import argparse
from pathlib import Path

import pandas as pd

import hybridlib as hl
from benchmarks.report import show

PAPER = Path(__file__).parents[1] / "data" / "paper"
METRICS = list(hl.metrics.OBJECTIVES.values())


def holds(claim, difference, rival, significant):
    """Level means within both 0.01 and 5% of the rival's figure, or not significantly different."""
    level = abs(difference) <= min(0.01, 0.05 * rival) or not significant
    return {
        "higher": significant and difference > 0,
        "lower": significant and difference < 0,
        "level": level,
        "not lower": level or difference > 0,
    }[claim]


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
        claims.loc[i, "here"] = test.mean
        confirmed = holds(claim, test.mean, theirs[metric].mean(), test.p < 0.05)
        claims.loc[i, "verdict"] = "confirmed" if confirmed else "**no**"
    return table[[m + side for m in METRICS for side in ("", " paper")]], claims.reset_index(
        drop=True
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=["ml-1m", "lastfm-2k"])
    for name in parser.parse_args().data:
        table, claims = reproduce(name, seeds=[0, 1, 2])
        show(f"{name}: test figures (EILD is the paper's similarity)", table)
        show(f"{name}: claims", claims)
