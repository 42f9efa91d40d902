"""The paper's search several ways, on the same cases, population and operators."""

import argparse
import random
import sys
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
from benchmarks.report import hardware, in_new_process, show, timed
from tests.oracle import distance_table

SEARCH = """
import json, sys, time, hybridlib as hl
study = hl.Study(hl.load(sys.argv[1]), preset="paper", quiet=True)
start = time.perf_counter()
found = study.evolve(int(sys.argv[2]))
seconds = time.perf_counter() - start
print(json.dumps([seconds, found.evaluations, len(found), 1000 * found.hypervolume()]))
"""


class PlainEvaluator:
    """Vectorised NumPy, one hybrid at a time. It keeps what it has measured."""

    def __init__(self, study):
        scored = study.evaluation["validation"]
        split, width = scored.split, scored.split.choices.min()
        if width != split.choices.max():
            raise SystemExit("Choose data in which every user has 1,000 unrated items.")
        self.items, scores = (each[..., :width].copy() for each in scored.candidates)
        self.scores = np.ascontiguousarray(scores.swapaxes(0, 1)).reshape(scores.shape[1], -1)
        self.targets, self.unknown = split.relevant.indices, 1 - split.train.popularity
        self.distances = distance_table(split.train, study.settings.distance).astype("f")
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
    parser.add_argument("--pymoo", action="store_true", help="time pymoo's SPEA2 too")
    parser.add_argument("--beside", help="the Python of another release, to time in the same run")
    args = parser.parse_args()
    study = hl.Study(hl.load(args.data), preset="paper", quiet=True)
    plain, seconds, rows = PlainEvaluator(study), {}, {}
    weights = np.random.default_rng(0).random((20, len(study.constituents)))
    gap = np.abs(study.objectives(weights) - [plain(row) for row in weights]).max()
    print(f"{hardware()}\nLargest difference between the two evaluators: {gap:.1e}")

    pythons = {"hybridlib": sys.executable, "the other release": args.beside}
    runs = {name: [] for name, python in pythons.items() if python}
    for name in [*runs] * 3:  # in turn, so that a slow minute hits both
        runs[name].append(in_new_process(pythons[name], SEARCH, args.data, args.generations))
        print(name, runs[name][-1], flush=True)
        seconds[name], *rows[name] = sorted(runs[name])[len(runs[name]) // 2]
    rivals = {"NumPy and DEAP": with_deap} | ({"NumPy and pymoo": with_pymoo} if args.pymoo else {})
    for name, search in rivals.items():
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
    each = table["seconds"] / table["evaluations"]
    table.insert(2, "speed for each evaluation", each["NumPy and DEAP"] / each)
    show(f"{args.data}, {args.generations} generations", table.rename_axis("search"), 2)


if __name__ == "__main__":
    main()
