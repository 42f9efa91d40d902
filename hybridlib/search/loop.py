"""The evolutionary loop, which remembers every genome that it has measured."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import moocore
import numpy as np

from hybridlib.search.operators import Bounds, Individual

Genome = tuple[float, ...]


@dataclass
class Record:
    """Each genome ever measured, with its generation and then its three objectives."""

    floor: float  # the least accuracy that is feasible
    measured: dict[Genome, tuple[float, ...]] = field(default_factory=dict)
    generations: int = -1  # the last one that was finished

    def frontiers(self) -> tuple[np.ndarray, np.ndarray]:
        """All genomes ever on the frontier, and their first and last generation and objectives."""
        genes, table = np.array(list(self.measured)), np.array(list(self.measured.values()))
        born, points = table[:, 0], table[:, 1:]
        feasible = points[:, 0] >= min(self.floor, points[:, 0].max())
        last, front = np.full(len(table), -1), np.empty(0, int)
        for generation in range(self.generations + 1):
            front = np.concatenate([front, np.flatnonzero(feasible & (born == generation))])
            if len(front):
                front = front[moocore.is_nondominated(points[front], maximise=True)]
                last[front] = generation
        ever = last >= 0
        return genes[ever], np.column_stack([born, last, points])[ever]


def evolve(
    toolbox: Any,
    measure: Callable[[np.ndarray], np.ndarray],
    bounds: Bounds,
    size: int,
    founders: Sequence[Sequence[float]],
    record: Record,
) -> Iterator[None]:
    """One generation for each step, without end. Generation 0 is founders and random genomes."""
    low, high = np.array(bounds).T
    offspring = [Individual(genes) for genes in founders]
    offspring += [toolbox.individual() for _ in range(size - len(offspring))]
    archive: list[Individual] = []
    while True:
        # Crossover and mutation often leave a genome as it was. A copy adds nothing to the pool,
        # and a genome that was measured before is not measured again.
        members = {tuple(individual) for individual in archive}
        within_bounds = map(tuple, np.clip(np.array(offspring, float), low, high).tolist())
        genomes = [genome for genome in dict.fromkeys(within_bounds) if genome not in members]
        new = [genome for genome in genomes if genome not in record.measured]
        generation = record.generations + 1
        points = measure(np.array(new)).tolist() if new else []
        record.measured |= {g: (generation, *point) for g, point in zip(new, points, strict=True)}
        record.generations = generation
        yield

        pool = archive + [_judged(genome, record) for genome in genomes]
        archive = toolbox.select(pool, size)
        offspring = toolbox.vary(toolbox.parents(archive, size))


def _judged(genome: Genome, record: Record) -> Individual:
    """Below the floor only accuracy counts, so every feasible hybrid dominates every other."""
    individual = Individual(genome)
    accuracy, *others = record.measured[genome][1:]
    individual.fitness.values = (accuracy, *(others if accuracy >= record.floor else (0.0, 0.0)))
    return individual


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """DEAP's operators draw from the global `random`. Seed it, and put it back afterwards."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)
