"""The exercises of lesson 5."""

from typing import Any

import numpy as np

from hybridlib import exercises as ex


def choose(points, priorities):
    low, high = points.min(axis=0), points.max(axis=0)
    return np.argmax((points - low) / (high - low) @ priorities)


ex.add(
    "5.1",
    "Equation 3",
    (
        "Scale each column: (points - low) / (high - low), with low = points.min(axis=0).",
        "Multiply by the priorities with @, and take the argmax.",
    ),
    solution=choose,
    trials=[
        (np.array([[0.6, 0.80], [0.5, 0.89], [0.2, 0.90]]), np.array([0.5, 0.5])),
        (np.array([[0.6, 0.80], [0.5, 0.89], [0.2, 0.90]]), np.array([0.05, 0.95])),
        (np.array([[0.3, 0.9, 0.5], [0.5, 0.8, 0.6], [0.4, 0.85, 0.9]]), np.array([0.8, 0.1, 0.1])),
    ],
    mistakes={
        "Scale each objective from 0 to 1 first, or the widest one decides.": lambda points, w: (
            np.argmax(points @ w)
        ),
    },
)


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


ex.add(
    "5.2",
    "Hide from the weighted mean",
    (
        "Draw the straight line from (1, 0) to (0, 1). Which side is a hollow?",
        "Both numbers must be above 0, and their sum below 1.",
    ),
    judge=_hidden_from_the_mean,
)


def most_novel(points, least):
    return np.argmax(np.where(points[:, 0] >= least, points[:, 1], -np.inf))


ex.add(
    "5.3",
    "Choose by constraint",
    (
        "Make a mask of the rows whose accuracy, in column 0, is at least `least`.",
        "np.where(mask, points[:, 1], -np.inf) rules out the rest and keeps the positions.",
    ),
    solution=most_novel,
    trials=[
        (np.array([[0.2, 0.95], [0.6, 0.80], [0.3, 0.92], [0.5, 0.88]]), 0.4),
        (np.array([[0.6, 0.8], [0.5, 0.9]]), 0.5),
    ],
    mistakes={
        "That is the most novel of all, but its accuracy is too low.": lambda points, least: (
            np.argmax(points[:, 1])
        ),
        "That is a position in the filtered array.": lambda points, least: np.argmax(
            points[points[:, 0] >= least, 1]
        ),
        "Exactly `least` is enough: use >=.": lambda points, least: most_novel(
            points, least + 1e-9
        ),
    },
)


ex.add(
    "5.4",
    "The price of the last step",
    (
        "Look at how steep the frontier's edge is at each end.",
        "Where accuracy is highest, the edge is nearly flat.",
    ),
    solution="last",
    mistakes={
        "first": "At the accurate end the frontier is nearly flat, so novelty is cheap.",
        "same": "That would need a straight frontier. This one bends.",
    },
)
