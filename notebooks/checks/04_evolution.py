"""The exercises of lesson 4."""

import numpy as np

from hybridlib import exercises as ex
from hybridlib.search.operators import Individual
from hybridlib.search.spea2 import dominance, raw_fitness

POINTS = [
    (np.array([[4, 4], [3, 3], [1, 5], [2, 1]]),),
    (np.array([[2, 2], [2, 1], [0, 3]]),),
    (np.array([[2, 2, 1], [2, 1, 1], [2, 2, 1], [0, 0, 3]]),),
]
TIES = "Better on one objective and equal on the rest is enough to dominate."
TWINS = "A point does not dominate itself or an equal point: it must be better somewhere."
COLUMNS = "Use every objective, not only the first two."
DIRECTION = "Higher is better here: check which point dominates which."


def random_points(rng):
    shape = rng.integers(1, 13), rng.integers(2, 5)
    return (rng.integers(-1, 3, shape) / 4 if rng.random() < 0.7 else rng.random(shape),)


def everywhere(compare, points):
    return compare(points[:, None], points).all(axis=2)


def non_dominated(points):
    return ~dominance(points).any(axis=0)


def penalties(beats):
    return beats.sum(axis=1) @ beats


ex.add(
    "4.1",
    "The non-dominated points",
    (
        "A point is on the frontier if no point dominates it. You may use dominates(a, b).",
        "Loop over the points. For each, ask whether any of the points dominates it.",
    ),
    solution=non_dominated,
    trials=POINTS,
    inputs=random_points,
    mistakes={
        "Those are the dominated ones.": lambda p: ~non_dominated(p),
        DIRECTION: lambda p: non_dominated(-p),
        "Those dominate something, which is another question.": lambda p: ~non_dominated(-p),
        "Return true or false for each point, not positions.": lambda p: np.flatnonzero(
            non_dominated(p)
        ),
        "Return true or false for each point, not the points.": lambda p: p[non_dominated(p)],
        TIES: lambda p: ~everywhere(np.greater, p).any(axis=0),
        TWINS: lambda p: ~everywhere(np.greater_equal, p).any(axis=0),
        "Two equal points do not dominate each other.": lambda p: (
            everywhere(np.greater_equal, p).sum(axis=0) == 1
        ),
        COLUMNS: lambda p: non_dominated(p[:, :2]),
    },
)

ex.add(
    "4.2",
    "Raw fitness",
    (
        "First find each point's strength: the number of points that it dominates.",
        "Then, for each point, add up the strengths of the points that dominate it.",
    ),
    solution=raw_fitness,
    trials=POINTS,
    inputs=random_points,
    mistakes={
        "Those are the strengths. Sum them over each point's dominators.": lambda p: dominance(
            p
        ).sum(axis=1),
        "That counts the dominators. Add up their strengths.": lambda p: dominance(p).sum(axis=0),
        "Sum over the points that dominate it, not those that it dominates.": lambda p: (
            dominance(p) @ dominance(p).sum(axis=1)
        ),
        "Strength is how many a point dominates, not how many dominate it.": lambda p: (
            dominance(p).sum(axis=0) @ dominance(p)
        ),
        DIRECTION: lambda p: raw_fitness(-p),
        TIES: lambda p: penalties(everywhere(np.greater, p)),
        TWINS: lambda p: penalties(everywhere(np.greater_equal, p)),
        COLUMNS: lambda p: raw_fitness(p[:, :2]),
    },
)

ex.add(
    "4.3",
    "Truncation by hand",
    (
        "Find the closest pair first. One of those two has to go.",
        "They tie on the nearest neighbour, so compare their second-nearest.",
    ),
    solution="C",
    mistakes={
        "A": "A is an end of the frontier, far from the rest. Truncation keeps the ends.",
        "B": "B is in the closest pair. Now compare the pair's second-nearest neighbours.",
        "D": "D has a close neighbour, but another pair is closer still.",
        "E": "E is an end of the frontier, far from the rest. Truncation keeps the ends.",
    },
)


def judge_greedy(parents):
    rng = np.random.default_rng(0)
    for _ in range(ex.RANDOM_TRIALS):
        points, n = rng.random((rng.integers(1, 12), 3)), int(rng.integers(1, 15))
        archive = [Individual(rng.random(2).round(2).tolist()) for _ in points]
        for individual, point in zip(archive, points.tolist(), strict=True):
            individual.fitness.values = point
        chosen = ex.call(parents, archive, n)
        if not isinstance(chosen, list) or not all(isinstance(c, Individual) for c in chosen):
            return "Return a list of individuals from the archive."
        if len(chosen) != n:
            return f"Asked for {n} parents, it gave {len(chosen)}. Repeat one individual n times."
        if any(each != chosen[0] for each in chosen):
            return "These parents differ. Every one should be the single most accurate."
        if chosen[0] != archive[points[:, 0].argmax()]:
            return "That is not the most accurate. Accuracy is the first of fitness.values."
    return None


ex.add(
    "4.4",
    "Break the search",
    (
        "max takes a key: a function that gives the number to compare individuals by.",
        "Find the one best individual first. Multiplying a list repeats what is in it.",
    ),
    judge=judge_greedy,
)
