"""What the defaults gain: chosen on validation, measured on test, as the mean of three seeds."""

import argparse

import numpy as np
import pandas as pd
from deap import tools

import hybridlib as hl
from benchmarks.report import show
from hybridlib.settings import PAPER_CONSTITUENTS

SEEDS = (0, 1, 2)
METRICS = list(hl.metrics.OBJECTIVES.values())
SETS = ["ml-1m", "sample", "ml-100k", "lastfm-2k"]


def studies(name, **settings):
    data = hl.load(name)
    return (hl.Study(data, seed, quiet=True, **settings) for seed in SEEDS)


def mean_of(tables):
    stacked = pd.concat(tables)
    return stacked.groupby(level=stacked.index.names, sort=False).mean()


def three_picks(frontier, rival):
    """The most accurate; and the most novel and most diverse with 0.01 more recall than a rival."""
    recall, epc, _ = frontier.study.hybrid(rival).objectives()
    choices = {
        "most accurate": {"accuracy": 1},
        "most novel": {"novelty": 1, "min_accuracy": recall + 0.01},
        "most diverse": {"diversity": 1, "min_accuracy": recall + 0.01, "min_novelty": epc},
    }
    picks = {}
    for name, choice in choices.items():
        try:
            picks[name] = frontier.select(**choice)
        except hl.InputError:
            picks[name] = None  # no hybrid qualifies
    return picks


def gain(hybrid, rival):
    if hybrid is None:
        return np.full(3, np.nan)
    return (hybrid.objectives("test") - hybrid.study.hybrid(rival).objectives("test")).to_numpy()


def gains(names):
    """Three picks against PureSVD50 and the strongest constituent; each slider alone; the drift."""
    picks, sliders, drift = [], [], []
    for name in names:
        for study in studies(name):
            frontier, best = study.evolve(), study.best_constituent()
            rows = {
                (name, pick): [*gain(hybrid, "PureSVD50"), *gain(hybrid, best)]
                for pick, hybrid in three_picks(frontier, "PureSVD50").items()
            }
            columns = METRICS + [f"{metric} vs best" for metric in METRICS]
            picks.append(_table(rows, ["data", "pick"], columns))
            rows = {
                (name, o): frontier.test[frontier.select(**{o: 1}).index]
                for o in hl.metrics.OBJECTIVES
            }
            rows[name, "best constituent"] = study.hybrid(best).objectives("test").to_numpy()
            sliders.append(_table(rows, ["data", "slider"], METRICS))
            moved = np.abs(frontier.test - frontier.validation).mean(axis=0)
            lowest = frontier.test[:, 0].min() / study.hybrid(best).objectives("test").iloc[0]
            row = [*moved, frontier.hypervolume("test") / frontier.hypervolume(), lowest]
            drift.append(
                _table(
                    {(name,): row},
                    ["data"],
                    [*METRICS, "test / validation hypervolume", "lowest / best recall"],
                )
            )
            print(name, study.seed, "best constituent:", best, flush=True)
    show("Gains over PureSVD50", mean_of(picks))
    show("Each slider alone", mean_of(sliders))
    show("Mean absolute move from validation to test", mean_of(drift))


def ablation(names):
    """Add the improvements one at a time, and take two away from the whole."""
    for name in names:
        tables = []
        for study in studies(name):
            eight = [c for c in study.constituents if c in PAPER_CONSTITUENTS]
            steps = {
                "paper's search": {
                    "constituents": eight,
                    "signed": False,
                    "rerank": False,
                    "floor": 0,
                    "operators": "paper",
                },
                "+ signed weights": {"signed": True},
                "+ accuracy floor": {"floor": 0.5},
                "+ re-ranking": {"rerank": True},
                "+ EASE": {"constituents": [*eight, "EASE"]},
                "+ DampedEASE": {"constituents": []},
                "+ operators (the default)": {"operators": "smooth"},
            }
            settings, variants = {}, {}
            for step, change in steps.items():
                variants[step] = settings = settings | change
            variants |= {
                "default without signed weights": {"signed": False},
                "default without the floor": {"floor": 0},
            }
            rows = {}
            for step, settings in variants.items():
                frontier = study.evolve(50, **settings)
                picks = three_picks(frontier, "PureSVD50").values()
                own = [gain(hybrid, "PureSVD50")[k] for k, hybrid in enumerate(picks)]
                useless = np.mean(frontier.validation[:, 0] < 0.5 * study.best_recall)
                rows[step,] = [1000 * frontier.hypervolume("test"), *own, useless]
            columns = ["hypervolume × 1000", *METRICS, "share below half the best recall"]
            tables.append(_table(rows, ["search"], columns))
        show(f"Ablation on {name}", mean_of(tables))


def optimisers(names):
    """SPEA2, NSGA-II and random search, each stopped at the same number of evaluations."""
    tables = []
    for name in names:
        for study in studies(name):
            nsga2, guessing = study.toolbox(), study.toolbox()
            nsga2.register("select", tools.selNSGA2)
            nsga2.register("parents", tools.selTournamentDCD)
            guessing.register(
                "vary", lambda parents, new=guessing.individual: [new() for _ in parents]
            )
            rows = {}
            for label, toolbox in {
                "SPEA2": study.toolbox(),
                "NSGA-II": nsga2,
                "random": guessing,
            }.items():
                frontier = study.evolve(1000, toolbox=_on_a_budget(toolbox, 3900))
                volumes = [1000 * frontier.hypervolume(split) for split in ("validation", "test")]
                rows[name, label] = [frontier.evaluations, *volumes]
            tables.append(_table(rows, ["data", "search"], ["evaluations", "validation", "test"]))
    show("Hypervolume × 1000 at equal budgets", mean_of(tables), 2)


def length(names):
    """The default number of generations, and twice that, against 300."""
    rows = {}
    for name in names:
        for study in studies(name):
            rows[name, study.seed] = [
                1000 * study.evolve(n).hypervolume("test") for n in (None, 160, 300)
            ]
    table = _table(rows, ["data", "seed"], ["default", "160", "300"]).groupby("data").mean()
    show(
        "Test hypervolume × 1000",
        table.join(table.div(table["300"], axis=0).iloc[:, :2].add_suffix(" / 300")),
    )


def catalogue(names):
    """Hybrids evolved on 1,000 negatives, and on the whole catalogue, measured on the latter."""
    rows = {}
    for name in names:
        data = hl.load(name)
        found, whole = (
            hl.Study(data, quiet=True).evolve(),
            hl.Study(data, negatives="all", quiet=True),
        )
        points = whole.objectives(found.genes, "test")
        recall = points[:, 0] / whole.hybrid(whole.best_constituent()).objectives("test").iloc[0]
        share = whole.hypervolume(points) / whole.evolve().hypervolume("test")
        rows[name,] = [
            share,
            recall[found.select(accuracy=1).index],
            np.median(recall),
            recall.min(),
        ]
    columns = ["hypervolume kept", "most accurate", "median", "lowest"]
    show(
        "Whole catalogue, seed 0 (recall as a share of the best constituent's)",
        _table(rows, ["data"], columns),
        2,
    )


def groups(names):
    """PO-acc for newcomers and PO-nov for veterans."""
    for name in names:
        policy = hl.Study(hl.load(name), quiet=True).evolve().personalise()
        report = policy.report()
        report["figure"] = [f"{r.mean:.3f} ± {r.high - r.mean:.3f}" for r in report.itertuples()]
        keys = ["group", "group size", "cases", "method"]
        table = report.reset_index().pivot(index=keys, columns="metric", values="figure")[METRICS]
        show(f"{name}, seed 0, veterans from {policy.veteran_from} ratings", table)


def _on_a_budget(toolbox, children):
    """End the search, as an interrupt would, once it has had this many new genomes."""
    vary, seen = toolbox.vary, set()

    def limited(parents):
        if len(seen) >= children:
            raise KeyboardInterrupt
        old = set(map(tuple, parents))
        new = [child for child in vary(parents) if tuple(child) not in old][: children - len(seen)]
        seen.update(map(tuple, new))
        return new

    toolbox.register("vary", limited)
    return toolbox


def _table(rows, names, columns):
    return pd.DataFrame(list(rows.values()), pd.MultiIndex.from_tuples(rows, names=names), columns)


if __name__ == "__main__":
    parts = {f.__name__: f for f in (gains, ablation, optimisers, length, catalogue, groups)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", nargs="*", default=SETS)
    args = parser.parse_args()
    parts[args.part](args.data)
