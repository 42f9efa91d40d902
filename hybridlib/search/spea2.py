"""SPEA2's selection (Zitzler, Laumanns and Thiele, 2001). All objectives are maximised.

Lesson 4 builds it step by step.
"""

import random
from typing import Any

import numpy as np


def dominance(points: np.ndarray) -> np.ndarray:
    """[i, j] is true where point i is nowhere worse than point j, and somewhere better."""
    no_worse = np.all([values[:, None] >= values for values in points.T], axis=0)
    return no_worse & ~no_worse.T


def raw_fitness(points: np.ndarray) -> np.ndarray:
    """The summed strength of a point's dominators, where strength is how many one dominates."""
    dominates = dominance(points)
    return dominates.sum(axis=1) @ dominates


def density(distances: np.ndarray) -> np.ndarray:
    """Below 1, and higher in a crowd: 1 / (2 + the distance to the √n-th nearest point)."""
    k = min(int(np.sqrt(len(distances))), len(distances) - 1)
    return 1 / (2 + np.partition(distances, k, axis=1)[:, k])  # column 0 is the point itself


def truncate(distances: np.ndarray, size: int) -> np.ndarray:
    """The points left after dropping, again and again, the one with the closest neighbours."""
    distances = distances.copy()
    np.fill_diagonal(distances, np.inf)
    kept = np.ones(len(distances), bool)
    nearest = distances.min(axis=1)
    for _ in range(len(distances) - size):
        closest = np.flatnonzero(nearest == nearest.min())
        sorted_rows = np.sort(distances[closest]).tolist()  # compare the 2nd nearest, the 3rd, ...
        loser = closest[sorted_rows.index(min(sorted_rows))]
        affected = [loser, *np.flatnonzero(kept & (distances[loser] == nearest))]
        kept[loser], distances[loser], distances[:, loser] = False, np.inf, np.inf
        nearest[affected] = distances[affected].min(axis=1)
    return np.flatnonzero(kept)


def survivors(points: np.ndarray, size: int, scale: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """Which points form the next archive, and every point's fitness, where lower is better."""
    raw = raw_fitness(points)
    front = np.flatnonzero(raw == 0)
    if scale:  # so that each objective counts alike in the distances
        spread = np.ptp(points[front], axis=0)
        points = points / np.where(spread > 0, spread, 1)
    distances = np.sqrt(sum((values[:, None] - values) ** 2 for values in points.T))
    fitness = raw + density(distances)
    if len(front) > size:
        return front[truncate(distances[np.ix_(front, front)], size)], fitness
    return np.argsort(fitness, kind="stable")[:size], fitness


def select(individuals: list[Any], size: int) -> list[Any]:
    """`survivors` as a DEAP operator. It leaves each individual's fitness in its `spea2`."""
    kept, fitness = survivors(np.array([each.fitness.wvalues for each in individuals]), size)
    for individual, value in zip(individuals, fitness.tolist(), strict=True):
        individual.spea2 = value
    return [individuals[i] for i in kept]


def tournament(archive: list[Any], n: int) -> list[Any]:
    """Choose n parents, each the fitter of two random members of the archive."""
    if not all(hasattr(each, "spea2") for each in archive):  # another operator chose them
        select(archive, len(archive))
    return [min(random.choices(archive, k=2), key=lambda each: each.spea2) for _ in range(n)]
