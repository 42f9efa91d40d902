"""The exercises of lessons 4 and 5: the search, and choosing from its frontier."""

from typing import Any

import numpy as np

from hybridlib.exercises.judging import Exercise, Trial, call, choice, same, tries

A = np.array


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


def _hidden_from_the_mean(point: Any) -> str | None:
    try:
        x, y = map(float, point)
    except (TypeError, ValueError):
        return "Give two numbers, as (x, y)."
    if not (0 < x < 1 and 0 < y < 1):
        return "That point dominates one of the two, or is dominated. Stay between 0 and 1."
    if x + y >= 1:
        return f"With equal priorities it scores {(x + y) / 2:g} against 0.5, so it can be chosen."
    return None


_FOUR = A([[4, 4], [3, 3], [1, 5], [2, 1]])

SEARCHING = {
    "4.1": Exercise(
        "The non-dominated points",
        (
            "A point stays if no other point dominates it. You may use dominates(a, b).",
            "[not any(dominates(other, point) for other in points) for point in points]",
        ),
        tries(
            Trial(
                (_FOUR,),
                [True, False, True, False],
                [
                    ([False, True, False, True], "Those are the dominated ones."),
                    (
                        [False, False, True, True],
                        "Higher is better here: check the arguments' order.",
                    ),
                    (
                        [False] * 4,
                        "A point neither dominates itself nor has to dominate all others.",
                    ),
                    ([0, 2], "Return a True or False for each point, not positions."),
                    (
                        [True, True, False, False],
                        "Those dominate something, which is another question.",
                    ),
                ],
            ),
            Trial(
                (A([[2, 2, 1], [2, 1, 1], [2, 2, 1], [0, 0, 3]]),),
                [True, False, True, True],
                [
                    (
                        [True] * 4,
                        "Better on one objective and equal on the rest is enough to dominate.",
                    ),
                    ([False, False, False, True], "Equal points do not dominate each other."),
                ],
            ),
        ),
    ),
    "4.2": Exercise(
        "Raw fitness",
        (
            "First find each point's strength: the number of points that it dominates.",
            "Then, for each point, add up the strengths of the points that dominate it.",
        ),
        tries(
            Trial(
                (_FOUR,),
                [0, 2, 0, 3],
                [
                    (
                        [2, 1, 0, 0],
                        "Those are the strengths. Sum them over each point's dominators.",
                    ),
                    ([0, 1, 0, 2], "That counts the dominators. Add up their strengths."),
                    (
                        [1, 0, 0, 0],
                        "Sum over the points that dominate it, not those that it dominates.",
                    ),
                ],
            ),
            Trial((A([[1, 1, 1], [2, 2, 2], [3, 3, 3], [4, 4, 4]]),), [6, 5, 3, 0]),
        ),
    ),
    "4.3": Exercise(
        "Who leaves the archive?",
        (
            "Find the closest pair first. One of those two has to go.",
            "They tie on the nearest neighbour, so compare their second-nearest.",
        ),
        choice(
            "C",
            {
                "A": "A is an end of the frontier, far from the rest. Truncation keeps the ends.",
                "B": "B is in the closest pair, but its partner's second-nearest is closer.",
                "D": "D has a close neighbour, but another pair is closer still.",
                "E": "E is an end of the frontier, far from the rest. Truncation keeps the ends.",
            },
        ),
    ),
    "4.4": Exercise(
        "Break the search",
        (
            "max(archive, key=...) finds one individual. Its accuracy is fitness.values[0].",
            "[best] * n is a list of n parents.",
        ),
        _breaks_the_search,
    ),
    "5.1": Exercise(
        "Equation 3",
        (
            "Scale each column: (points - low) / (high - low), with low = points.min(axis=0).",
            "Multiply by the priorities with @, and take the argmax.",
        ),
        tries(
            Trial(
                (A([[0.6, 0.80], [0.5, 0.89], [0.2, 0.90]]), A([0.5, 0.5])),
                1,
                [
                    (0, "Scale each objective from 0 to 1 first, or the widest one decides."),
                    (0.825, "Return the position of the best point, not its score."),
                ],
            ),
            Trial(
                (A([[0.6, 0.80], [0.5, 0.89], [0.2, 0.90]]), A([0.05, 0.95])),
                2,
                otherwise="Weight each scaled objective by its priority.",
            ),
            Trial((A([[0.3, 0.9, 0.5], [0.5, 0.8, 0.6], [0.4, 0.85, 0.9]]), A([0.8, 0.1, 0.1])), 1),
        ),
    ),
    "5.2": Exercise(
        "Hide from the weighted mean",
        (
            "Draw the straight line from (1, 0) to (0, 1). Which side is a hollow?",
            "Both numbers must be above 0, and their sum below 1.",
        ),
        _hidden_from_the_mean,
    ),
    "5.3": Exercise(
        "Choose by constraint",
        (
            "Make a mask of the rows whose accuracy, in column 0, is at least `least`.",
            "np.where(mask, points[:, 1], -np.inf) rules out the rest and keeps the positions.",
        ),
        tries(
            Trial(
                (A([[0.2, 0.95], [0.6, 0.80], [0.3, 0.92], [0.5, 0.88]]), 0.4),
                3,
                [
                    (0, "That is the most novel of all, but its accuracy is too low."),
                    (1, "That is the most accurate, or a position in the filtered array."),
                ],
            ),
            Trial(
                (A([[0.6, 0.8], [0.5, 0.9]]), 0.5), 1, [(0, "Exactly `least` is enough: use >=.")]
            ),
        ),
    ),
    "5.4": Exercise(
        "The price of the last step",
        (
            "Look at how steep the frontier's edge is at each end.",
            "Where accuracy is highest, the edge is nearly flat.",
        ),
        choice(
            "last",
            {
                "first": "At the accurate end the frontier is nearly flat, so novelty is cheap.",
                "same": "That would need a straight frontier. This one bends.",
            },
        ),
    ),
}
