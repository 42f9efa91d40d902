"""The exercises of lesson 6."""

from typing import Any

import numpy as np
import pandas as pd

from hybridlib import exercises as ex


def largest_gap(ours, published):
    return (ours - published).abs().idxmax()


ex.add(
    "6.1",
    "The largest gap",
    (
        "Subtract the two Series. pandas lines them up by method.",
        "Take .abs(), and then .idxmax() for the name.",
    ),
    solution=largest_gap,
    trials=[
        (
            pd.Series({"a": 0.5, "b": 0.2, "c": 0.4}),
            pd.Series({"a": 0.4, "b": 0.5, "c": 0.4}),
        ),
        (
            pd.Series({"a": 0.9, "b": 0.1, "c": 0.5}),
            pd.Series({"b": 0.1, "c": 0.4, "a": 0.9}),
        ),
    ],
    mistakes={
        "A gap can be in either direction: take the absolute value.": lambda ours, published: (
            ours - published
        ).idxmax(),
        "Return the method's name, not the size of its gap.": lambda ours, published: (
            (ours - published).abs().max()
        ),
    },
)


def _exposes_the_similarity(audiences: Any) -> str | None:
    try:
        x = np.asarray(audiences, float)
    except (TypeError, ValueError):
        x = np.empty(0)
    if x.shape != (3, 4) or not np.isin(x, (0, 1)).all():
        return "Give three rows of four 0s and 1s: an item in each row, a user in each column."
    if not x.any(axis=1).all():
        return "Each item needs at least one user who liked it."
    if (x != x[0]).any():
        return "Equation 9 is below 1 for some pair here. When is an overlap at its largest?"
    return None


ex.add(
    "6.2",
    "The most diverse list, by equation 9",
    (
        "Equation 9 is a cosine, so it is at most 1.",
        "A cosine is 1 when the two sets are the same.",
    ),
    judge=_exposes_the_similarity,
)


ex.add(
    "6.3",
    "Turn it round",
    (
        "EILD is a weighted mean of the pair term, and the weights sum to 1.",
        "The mean of 1 - s is 1 minus the mean of s.",
    ),
    solution="last",
    mistakes={
        "first": "TopPop led when similar pairs scored high. Now they score low.",
        "middle": "Every EILD becomes 1 minus itself, so the whole order reverses.",
    },
)
