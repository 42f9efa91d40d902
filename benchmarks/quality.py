"""What each design choice is worth. Hybrids are chosen on validation and measured on test."""

import argparse

import pandas as pd
from deap import tools

import hybridlib as hl
from benchmarks.gains import random_search
from benchmarks.report import show
from hybridlib.recommenders import TIME_AWARE
from hybridlib.settings import PAPER_CONSTITUENTS

SEEDS = (0, 1, 2)
CARTOONS = [
    "Toy Story (1995)",
    "Finding Nemo (2003)",
    "Lion King, The (1994)",
    "Monsters, Inc. (2001)",
]


def studies(name, seeds=SEEDS, **settings):
    data = hl.load(name)
    return (hl.Study(data, seed, quiet=True, **settings) for seed in seeds)


def shares(study, frontiers, split="test"):
    """Each frontier's hypervolume, as a percentage of the default search's."""
    default = study.evolve().hypervolume(split)
    return {name: 100 * each.hypervolume(split) / default for name, each in frontiers.items()}


def sampling(name):
    """EASE's figures for real lists, and among 1,000 negatives."""
    for negatives in None, 1000:
        for study in studies(name, negatives=negatives):
            figures = study.hybrid("EASE").objectives("test")
            yield figures.add_prefix("sampled " if negatives else "real ").to_dict()


def candidates(name):
    """The hypervolume with 256 candidates, as a percentage of that with no cut."""
    for cut, whole in zip(studies(name), studies(name, candidates="all"), strict=True):
        ours, theirs = cut.evolve(), whole.evolve()
        yield {s: 100 * ours.hypervolume(s) / theirs.hypervolume(s) for s in ("validation", "test")}


def constraint(name):
    """The percentage of recall that max_recall_loss=0.02 loses on test, over ten seeds."""
    for study in studies(name, range(10)):
        frontier, best = study.evolve(), study.hybrid(study.best_constituent()).objectives("test")
        for objective in "novelty", "diversity":
            for label, limit in {
                "": {"max_recall_loss": 0.02},
                ", with no margin": {"min_accuracy": 0.98 * study.best_recall},
            }.items():
                change = frontier.select(**{objective: 1}, **limit).objectives("test") - best
                yield {
                    f"most {objective}{label}: loss %": -100
                    * change["accuracy"]
                    / best["accuracy"],
                    f"most {objective}{label}: gain": change[objective],
                }


def ablation(name):
    """Hypervolume as the improvements are added one at a time, as a percentage of the default's."""
    for study in studies(name):
        eight = [each for each in study.constituents if each in PAPER_CONSTITUENTS]
        plain = {"signed": False, "rerank": False, "floor": 0, "operators": "paper"}
        steps = {
            "the paper's search": plain | {"constituents": eight},
            "+ signed weights and the floor": {"signed": True, "floor": 0.5},
            "+ re-ranking": {"rerank": True},
            "+ EASE and DampedEASE": {"constituents": []},
        }
        settings, frontiers = {}, {}
        for step, change in steps.items():
            frontiers[step] = study.evolve(**(settings := settings | change))
        yield shares(study, frontiers)


def timed(name):
    """Validation hypervolume on the time split without each time-aware constituent, in percent."""
    for study in studies(name, holdout="time"):
        others = {n: [each for each in study.constituents if each != n] for n in TIME_AWARE}
        without = {f"without {n}": study.evolve(constituents=rest) for n, rest in others.items()}
        yield shares(study, without, "validation")


def optimisers(name):
    """Other searches, with as many evaluations, as a percentage of SPEA2's hypervolume."""
    for study in studies(name):
        nsga2 = study.toolbox()
        nsga2.register("select", tools.selNSGA2)
        nsga2.register("parents", tools.selTournamentDCD)
        others = {
            "NSGA-II": study.evolve(toolbox=nsga2),
            "random search": random_search(study, study.evolve().evaluations),
            "the rival's grid": study.rival(),
            "SPEA2, 300 generations": study.evolve(300),
        }
        yield shares(study, others)


def calibration(name):
    """The top ten of a visitor who likes four cartoons. It needs MovieLens titles."""
    objectives = ["accuracy", "novelty", "diversity", "calibration"]
    for usual, study in zip(studies(name), studies(name, objectives=objectives), strict=True):
        frontier = study.evolve()
        for label, hybrid in {
            "PO-div": usual.evolve().picks()[-1],
            "diversity and calibration": frontier.select(diversity=1, calibration=1),
            "accuracy and calibration": frontier.select(accuracy=1, calibration=1),
        }.items():
            genres = hybrid.recommend(liked=CARTOONS)["genres"]
            figures = study.objectives(hybrid.genes(study), "test")[0]
            counts = {genre: genres.str.contains(genre).sum() for genre in ("Children", "Horror")}
            row = counts | dict(zip(objectives, figures, strict=True))
            yield {f"{label}: {key}": value for key, value in row.items()}


if __name__ == "__main__":
    parts = (sampling, candidates, constraint, ablation, timed, optimisers, calibration)
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=by_name)
    parser.add_argument("data", nargs="*", default=["sample", "ml-100k"])
    args = parser.parse_args()
    part = by_name[args.part]
    means = {name: pd.DataFrame(part(name)).mean() for name in args.data}
    show(part.__doc__, pd.DataFrame(means).rename_axis("figure"))
