"""The exercises of lesson 4."""

from typing import Any

import numpy as np

from hybridlib import exercises as ex
from hybridlib.exercises import call, same

_FOUR = np.array([[4, 4], [3, 3], [1, 5], [2, 1]])


def non_dominated(points):
    return [not any(all(other >= p) and any(other > p) for other in points) for p in points]


ex.add(
    "4.1",
    "The non-dominated points",
    (
        "A point stays if no other point dominates it. You may use dominates(a, b).",
        "[not any(dominates(other, point) for other in points) for point in points]",
    ),
    solution=non_dominated,
    trials=[
        (_FOUR,),
        (np.array([[2, 2, 1], [2, 1, 1], [2, 2, 1], [0, 0, 3]]),),
    ],
    mistakes={
        "Those are the dominated ones.": lambda points: np.logical_not(non_dominated(points)),
        "Higher is better here: check the arguments' order.": lambda points: non_dominated(-points),
        "A point does not dominate itself.": lambda points: [False] * len(points),
        "Return a True or False for each point, not positions.": lambda points: np.flatnonzero(
            non_dominated(points)
        ),
        "Better on one objective and equal on the rest is enough to dominate.": lambda points: [
            not (points > p).all(axis=1).any() for p in points
        ],
        "Equal points do not dominate each other.": lambda points: [
            (points >= p).all(axis=1).sum() == 1 for p in points
        ],
    },
)


def raw_fitness(points):
    beats = np.array([[all(a >= b) and any(a > b) for b in points] for a in points])
    return beats.sum(axis=1) @ beats


ex.add(
    "4.2",
    "Raw fitness",
    (
        "First find each point's strength: the number of points that it dominates.",
        "Then, for each point, add up the strengths of the points that dominate it.",
    ),
    solution=raw_fitness,
    trials=[
        (_FOUR,),
        (np.array([[1, 1, 1], [2, 2, 2], [3, 3, 3], [4, 4, 4]]),),
    ],
    mistakes={
        "Those are the strengths. Sum them over each point's dominators.": lambda points: [
            sum(all(a >= b) and any(a > b) for b in points) for a in points
        ],
        "That counts the dominators. Add up their strengths.": lambda points: [
            sum(all(a >= b) and any(a > b) for a in points) for b in points
        ],
    },
)


ex.add(
    "4.3",
    "Who leaves the archive?",
    (
        "Find the closest pair first. One of those two has to go.",
        "They tie on the nearest neighbour, so compare their second-nearest.",
    ),
    solution="C",
    mistakes={
        "A": "A is an end of the frontier, far from the rest. Truncation keeps the ends.",
        "B": "B is in the closest pair, but its partner's second-nearest is closer.",
        "D": "D has a close neighbour, but another pair is closer still.",
        "E": "E is an end of the frontier, far from the rest. Truncation keeps the ends.",
    },
)


def _breaks_the_search(parents: Any) -> str | None:
    from hybridlib.search.operators import Individual

    for size in 6, 10:
        archive: list[Any] = [Individual([float(i)]) for i in range(size)]
        for i, individual in enumerate(archive):
            individual.fitness.values = ((i + 3) % size, -i, 0)
        chosen = call(parents, archive, 4)
        if not isinstance(chosen, list) or not all(isinstance(one, Individual) for one in chosen):
            return "Return a list of individuals from the archive."
        if len(chosen) != 4:
            return f"Asked for 4 parents, it gave {len(chosen)}. Repeat the one individual n times."
        if len({tuple(one) for one in chosen}) > 1:
            return "These parents still differ. Every one should be the single most accurate."
        if not same(chosen[0], [size - 4]):
            return "That is not the most accurate. Accuracy is individual.fitness.values[0]."
    return None


ex.add(
    "4.4",
    "Break the search",
    (
        "max(archive, key=...) finds one individual. Its accuracy is fitness.values[0].",
        "[best] * n is a list of n parents.",
    ),
    judge=_breaks_the_search,
)
