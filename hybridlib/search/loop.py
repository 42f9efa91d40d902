"""The evolutionary loop, which remembers every genome that it has measured. See lesson 4."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import RLock
from typing import Any

import moocore
import numpy as np

from hybridlib.errors import InputError
from hybridlib.search.operators import Bounds, Individual

Genome = tuple[float, ...]
_GLOBAL_RANDOM = RLock()


@dataclass
class Record:
    """Each genome ever measured: its generation, its recall, and objectives to be maximised."""

    floor: float  # the least recall that is feasible
    measured: dict[Genome, tuple[float, ...]] = field(default_factory=dict)
    generations: int = -1  # the last one that was finished

    def frontiers(self) -> tuple[np.ndarray, np.ndarray]:
        """All genomes ever on the frontier, and their first and last generation and objectives."""
        genes, table = np.array(list(self.measured)), np.array(list(self.measured.values()))
        born, recalls, points = table[:, 0], table[:, 1], table[:, 2:]
        feasible = recalls >= min(self.floor, recalls.max())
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
    initial: Sequence[Sequence[float]],
    record: Record,
    seed: int,
) -> Iterator[None]:
    """One generation for each step, without end. Generation 0 is `initial` and random genomes."""
    generator = random.Random(seed)
    with _drawing_from(generator):
        offspring = [*initial, *(toolbox.individual() for _ in range(size - len(initial)))]
    archive: list[Individual] = []
    while True:
        # Crossover and mutation often leave a genome as it was. A copy adds nothing to the pool,
        # and a genome that was measured before is not measured again.
        members = {tuple(individual) for individual in archive}
        genomes = [g for g in dict.fromkeys(_within(bounds, offspring)) if g not in members]
        new = [genome for genome in genomes if genome not in record.measured]
        generation = record.generations + 1
        points = measure(np.array(new)).tolist() if new else []
        record.measured |= {g: (generation, *point) for g, point in zip(new, points, strict=True)}
        record.generations = generation
        yield

        pool = archive + [Individual(genome) for genome in genomes]
        _assign_fitness(pool, record)
        with _drawing_from(generator):
            archive = toolbox.select(pool, size)
            offspring = toolbox.vary(toolbox.parents(archive, size))


def _within(bounds: Bounds, offspring: Any) -> list[Genome]:
    if not all(hasattr(child, "__len__") and len(child) == len(bounds) for child in offspring):
        raise InputError(f"An operator changed a genome's length: each has {len(bounds)} genes.")
    genes = np.array(offspring, float).reshape(-1, len(bounds))
    if np.isnan(genes).any():
        raise InputError("An operator gave a gene that is NaN: look for a division by zero in it.")
    return list(map(tuple, np.clip(genes, *np.array(bounds).T).tolist()))


def _assign_fitness(pool: list[Individual], record: Record) -> None:
    """Below the floor only recall counts, so every feasible hybrid dominates every other."""
    table = np.array([record.measured[tuple(individual)] for individual in pool])
    recalls, points = table[:, 1], table[:, 2:]
    worst = np.minimum(0, points.min(axis=0))
    if (points[:, 0] == recalls).all():
        worst[0] = record.floor
    below = recalls < record.floor
    points[below] = worst
    points[below, 0] -= record.floor - recalls[below]
    for individual, point in zip(pool, points.tolist(), strict=True):
        individual.fitness.values = point


@contextmanager
def _drawing_from(generator: random.Random) -> Iterator[None]:
    """DEAP's operators draw from the global `random`. Lend it this search's state for a moment."""
    with _GLOBAL_RANDOM:
        state = random.getstate()
        random.setstate(generator.getstate())
        try:
            yield
        finally:
            generator.setstate(random.getstate())
            random.setstate(state)
