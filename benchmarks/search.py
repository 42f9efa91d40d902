"""The paper's search three ways, on the same cases, population and operators."""

import argparse
import random
from functools import cache

import moocore
import numpy as np
import pandas as pd
from deap import tools
from pymoo.algorithms.moo.spea2 import SPEA2, SPEA2Survival
from pymoo.core.mutation import Mutation
from pymoo.core.problem import ElementwiseProblem
from pymoo.operators.crossover.pntx import TwoPointCrossover
from pymoo.optimize import minimize

import hybridlib as hl
from benchmarks.report import hardware, show, timed
from tests.oracle import distance_table


class PlainEvaluator:
    """Vectorised NumPy, one hybrid at a time. It keeps what it has measured."""

    def __init__(self, study):
        arena = study.validation
        width = arena.cases.sizes.min()
        if width != arena.cases.sizes.max():
            raise SystemExit("Choose data in which every user has 1,000 unrated items.")
        # Candidates in the order that breaks ties, and a row for each constituent.
        order = np.argsort(-arena.cases.lottery[:, :width])
        self.items = np.take_along_axis(arena.cases.items, order, 1)
        scores = np.take_along_axis(arena.cases.scores, order[:, None], 2)
        self.scores = np.ascontiguousarray(scores.swapaxes(0, 1)).reshape(scores.shape[1], -1)
        self.targets, self.unknown = arena.split.targets, 1 - arena.split.train.popularity
        self.distances = distance_table(arena.split.train, study.settings.distance).astype("f")
        self.rank_weights = hl.metrics.rank_weights(20)
        self.pairs, weights = np.tril_indices(20, -1), hl.metrics.pair_weights(20)
        self.pair_weights = (weights + weights.T)[self.pairs]
        self.points = []

    def __call__(self, weights):
        blend = (-np.asarray(weights, "f") @ self.scores).reshape(self.items.shape)
        top = np.argpartition(blend, 20)[:, :20]
        top = np.take_along_axis(top, np.take_along_axis(blend, top, 1).argsort(), 1)
        lists = np.take_along_axis(self.items, top, 1)
        recall = (lists[:, :10] == self.targets[:, None]).any(axis=1).mean()
        epc = self.unknown[lists].mean(axis=0, dtype=float) @ self.rank_weights
        a, b = (lists[:, places] for places in self.pairs)
        pairs = self.distances.take(a * len(self.distances) + b).mean(axis=0, dtype=float)
        self.points.append((recall, epc, pairs @ self.pair_weights))
        return self.points[-1]


def with_deap(study, evaluate, generations):
    random.seed(study.seed)
    toolbox, front = study.toolbox(), tools.ParetoFront()
    archive, offspring = [], [toolbox.individual() for _ in range(100)]

    def clone(individual):  # keeps the fitness, so that an unchanged child is not measured again
        copy = type(individual)(individual)
        copy.fitness.values = individual.fitness.values
        return copy

    toolbox.register("clone", clone)
    for _ in range(generations + 1):
        for individual in offspring:
            if not individual.fitness.valid:
                individual.fitness.values = evaluate(individual)
        front.update(offspring)
        archive = tools.selSPEA2(archive + offspring, 100)
        offspring = toolbox.vary(tools.selRandom(archive, 100))


def with_pymoo(study, evaluate, generations):
    remembered = cache(evaluate)  # pymoo asks again about children that did not change

    class Hybrids(ElementwiseProblem):
        def _evaluate(self, x, out, *args, **kwargs):
            out["F"] = -np.array(remembered(tuple(x)))

    class Uniform(Mutation):
        def _do(self, problem, x, random_state=None, **kwargs):
            return np.where(random_state.random(x.shape) < 0.05, random_state.random(x.shape), x)

    algorithm = SPEA2(
        pop_size=100,
        crossover=TwoPointCrossover(prob=0.5),
        mutation=Uniform(prob=0.2),
        survival=SPEA2Survival(normalize=True),
        eliminate_duplicates=False,  # it would mate again and again, which is another operator
    )
    problem = Hybrids(n_var=len(study.constituents), n_obj=3, xl=0, xu=1)
    minimize(problem, algorithm, ("n_gen", generations + 1), seed=study.seed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="ml-1m")
    parser.add_argument("--generations", type=int, default=300)
    args = parser.parse_args()
    study = hl.Study(hl.load(args.data), preset="paper", quiet=True)
    plain, seconds, rows = PlainEvaluator(study), {}, {}
    weights = np.random.default_rng(0).random((20, len(study.constituents)))
    gap = np.abs(study.objectives(weights) - [plain(row) for row in weights]).max()
    print(f"{hardware()}\nLargest difference between the two evaluators: {gap:.1e}")

    with timed(seconds, "hybridlib"):
        frontier = study.evolve(args.generations)
    rows["hybridlib"] = frontier.evaluations, len(frontier), 1000 * frontier.hypervolume()
    for name, search in ("NumPy and DEAP", with_deap), ("NumPy and pymoo", with_pymoo):
        plain.points = []
        with timed(seconds, name):
            search(study, plain, args.generations)
        front = moocore.filter_dominated(np.array(plain.points), maximise=True)
        rows[name] = len(plain.points), len(front), 1000 * study.hypervolume(front)
    table = pd.DataFrame.from_dict(
        rows, "index", columns=["evaluations", "frontier", "hypervolume × 1000"]
    )
    table.insert(0, "seconds", pd.Series(seconds))
    table.insert(1, "speed", seconds["NumPy and DEAP"] / table["seconds"])
    show(f"{args.data}, {args.generations} generations", table.rename_axis("search"), 2)


if __name__ == "__main__":
    main()
