"""The exercises of lesson 5."""

import numpy as np

from hybridlib import exercises as ex


def scale(points, axis=0):
    low = points.min(axis, keepdims=True)
    return (points - low) / np.ptp(points, axis, keepdims=True)


def choose(points, priorities):
    return np.argmax(scale(points) @ priorities)


def ties_with(got, expected, merits):
    return got in range(len(merits)) and np.isclose(merits[int(got)], merits[expected])


def random_choice(rng):
    size, objectives = rng.integers(2, 12), rng.integers(2, 5)
    points = rng.integers(0, 6, (size, objectives))
    points[1] = points[0] + rng.choice([-1, 1], objectives)  # so that no column is constant
    units = rng.choice([0.01, 0.1, 3], objectives)
    return points * units + rng.integers(0, 3, objectives), rng.dirichlet(np.ones(objectives))


THREE = np.array([[0.6, 0.80], [0.5, 0.89], [0.2, 0.90]])
ex.add(
    "5.1",
    "Equation 3",
    (
        "Scale each column, so that its lowest value becomes 0 and its highest 1. Use axis=0.",
        "Then each row needs one weighted sum, and you want the position of the largest.",
    ),
    solution=choose,
    trials=[(THREE, np.array([0.5, 0.5])), (THREE, np.array([0.05, 0.95]))],
    inputs=random_choice,
    agree=lambda got, expected, points, q: ties_with(got, expected, scale(points) @ q),
    mistakes={
        "Scale each objective from 0 to 1 first.": lambda p, q: np.argmax(p @ q),
        "Dividing by the largest does not bring the lowest to 0.": lambda p, q: np.argmax(
            p / p.max(axis=0) @ q
        ),
        "Scale each column over the hybrids, not each row.": lambda p, q: np.argmax(
            scale(p, 1) @ q
        ),
        "Return the position of the best point, not its score.": lambda p, q: max(scale(p) @ q),
        "Weight each scaled objective by its priority.": lambda p, q: scale(p).sum(1).argmax(),
        "That is the worst point. Higher is better.": lambda p, q: np.argmin(scale(p) @ q),
    },
)


def judge_hidden(point):
    try:
        x, y = np.asarray(point, float).reshape(2)
    except (TypeError, ValueError):
        return "Give two numbers, as (x, y)."
    if not (0 < x < 1 and 0 < y < 1):
        return "For all three to be on the frontier, both numbers must be above 0 and below 1."
    if x + y >= 1:
        return f"With equal priorities it scores {(x + y) / 2:g} against 0.5, so it can be chosen."
    return None


ex.add(
    "5.2",
    "Hide from the weighted mean",
    (
        "Draw the two points, and a ruler that touches both.",
        "Which side of the ruler is a hollow? Check that neither point dominates yours.",
    ),
    judge=judge_hidden,
)


def allowed_novelty(points, least):
    return np.where(points[:, 0] >= least, points[:, 1], -np.inf)


def most_novel(points, least):
    return np.argmax(allowed_novelty(points, least))


def random_limit(rng):
    points = rng.integers(1, 10, (rng.integers(1, 12), 2)) / 10
    return points, rng.choice(points[:, 0]) - rng.choice([0, 0.05])


ex.add(
    "5.3",
    "Choose by constraint",
    (
        "First find the rows whose accuracy, in column 0, is high enough.",
        "Removing the other rows changes the positions. Give them a very low novelty instead.",
    ),
    solution=most_novel,
    trials=[
        (np.array([[0.2, 0.95], [0.6, 0.80], [0.3, 0.92], [0.5, 0.88]]), 0.4),
        (np.array([[0.6, 0.8], [0.5, 0.9]]), 0.5),
    ],
    inputs=random_limit,
    agree=lambda got, expected, p, least: ties_with(got, expected, allowed_novelty(p, least)),
    mistakes={
        "That is the most novel of all, whatever its accuracy.": lambda p, _: p[:, 1].argmax(),
        "That is the most accurate, not the most novel.": lambda p, _: p[:, 0].argmax(),
        "That is a position in the filtered array.": lambda p, least: np.argmax(
            p[p[:, 0] >= least, 1]
        ),
        "Exactly `least` is enough: use >=.": lambda p, least: most_novel(p, least + 1e-9),
        "Return the position, not the novelty.": lambda p, least: max(allowed_novelty(p, least)),
    },
)

ex.add(
    "5.4",
    "The price of each step",
    (
        "The cost of a step is how far the edge falls during it.",
        "Compare the slope of the edge at its two ends.",
    ),
    solution="last",
    mistakes={
        "first": "At the accurate end the edge is nearly flat, so novelty costs little there.",
        "same": "That would need a straight edge. This one bends.",
    },
)
