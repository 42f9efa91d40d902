"""Individuals, and the DEAP toolbox that makes and varies them. See lesson 4."""

import random
from collections.abc import Iterable, Sequence

from deap import algorithms, base, tools

from hybridlib.search import spea2
from hybridlib.settings import SearchSettings

Bounds = Sequence[tuple[float, float]]  # the lowest and highest value of each gene


class Fitness(base.Fitness):
    """Any number of objectives, all maximised."""

    weights = (1.0,) * 5
    crowding_dist = 0.0  # so that DEAP's selTournamentDCD works after any selection

    @property
    def values(self) -> tuple[float, ...]:
        return self.wvalues

    @values.setter
    def values(self, values: Iterable[float]) -> None:
        self.wvalues = tuple(values)

    @values.deleter
    def values(self) -> None:
        self.wvalues = ()


class Individual(list):
    """A list of genes, with a fitness."""

    def __init__(self, genes: Iterable[float] = ()) -> None:
        super().__init__(genes)
        self.fitness = Fitness()


def make_toolbox(bounds: Bounds, settings: SearchSettings) -> base.Toolbox:
    """The search calls `individual`, `select`, `parents` and `vary`. Any may be registered anew."""
    toolbox = base.Toolbox()
    toolbox.settings = settings  # `Study.evolve` starts from these
    toolbox.register("individual", lambda: Individual(random.uniform(*gene) for gene in bounds))
    toolbox.register("clone", Individual)
    toolbox.register("select", spea2.select)
    toolbox.register("parents", spea2.tournament)
    if settings.operators == "paper":
        # Two cut points need two genes.
        toolbox.register("mate", tools.cxTwoPoint if len(bounds) > 1 else lambda *pair: pair)
        toolbox.register("mutate", mutate_uniform, bounds=bounds, indpb=0.05)
        toolbox.register("vary", algorithms.varAnd, toolbox=toolbox, cxpb=0.5, mutpb=0.2)
    else:
        toolbox.register("mate", tools.cxBlend, alpha=0.3)
        toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.1, indpb=0.25)
        toolbox.register("vary", algorithms.varAnd, toolbox=toolbox, cxpb=0.7, mutpb=0.6)
    return toolbox


def mutate_uniform(individual: Individual, bounds: Bounds, indpb: float) -> tuple[Individual]:
    """The paper's mutation: with probability `indpb`, a gene is drawn afresh."""
    for i, gene in enumerate(bounds):
        if random.random() < indpb:
            individual[i] = random.uniform(*gene)
    return (individual,)
