"""The exercises of lesson 6."""

import numpy as np
import pandas as pd

from hybridlib import exercises as ex


def gaps(ours, published):
    return (ours - published).abs()


def largest_gap(ours, published):
    return gaps(ours, published).idxmax()


def random_tables(rng):
    shared, tables = list("abcdefg")[: rng.integers(1, 8)], []
    for extra in "x", "y":
        names = rng.permutation(shared + [extra] * rng.integers(2)).tolist()
        tables.append(pd.Series(rng.integers(1, 16, len(names)) / 16, names))
    return tuple(tables)


ex.add(
    "6.1",
    "The largest gap",
    (
        "When you subtract two Series, pandas matches their rows by name.",
        "A gap has no sign. Then look for a method of Series that gives a label, not a value.",
    ),
    solution=largest_gap,
    trials=[
        (pd.Series({"a": 0.5, "b": 0.2, "c": 0.4}), pd.Series({"a": 0.4, "b": 0.5, "c": 0.4})),
        (pd.Series({"a": 0.9, "b": 0.1, "c": 0.5}), pd.Series({"b": 0.1, "c": 0.4, "a": 0.9})),
    ],
    inputs=random_tables,
    agree=lambda got, expected, a, b: gaps(a, b)[got] == gaps(a, b)[expected],
    mistakes={
        "A gap can be in either direction: take the absolute value.": lambda a, b: (a - b).idxmax(),
        "A gap can have either sign: take the absolute value.": lambda a, b: (b - a).idxmax(),
        "Return the method's name, not the size of its gap.": lambda a, b: gaps(a, b).max(),
        "Return the method's name, not its position.": lambda a, b: gaps(a, b).argmax(),
        "Match the methods by name, not by position.": lambda a, b: largest_gap(a, b.to_numpy()),
        "A method that only one Series has does not count.": lambda a, b: (
            a.sub(b, fill_value=0).abs().idxmax()
        ),
    },
)


def judge_audiences(audiences):
    try:
        liked = np.asarray(audiences, float)
    except (TypeError, ValueError):
        liked = np.empty(0)
    if liked.shape != (3, 4) or not np.isin(liked, (0, 1)).all():
        return "Give three rows of four 0s and 1s: an item in each row, a user in each column."
    if not liked.any(axis=1).all():
        return "Each item needs at least one user who liked it."
    if (liked != liked[0]).any():
        return "Equation 9 is below 1 for some pair here. When is an overlap at its largest?"
    return None


ex.add(
    "6.2",
    "The most diverse list, by equation 9",
    (
        "Equation 9 is a cosine, so it is at most 1.",
        "Try two items with two fans each. Work out d when they share no fan, one, and two.",
    ),
    judge=judge_audiences,
)

ex.add(
    "6.3",
    "Turn it round",
    (
        "EILD is a weighted mean of the pair term, and the weights sum to 1.",
        "If the mean of s is 0.26, what is the mean of 1 - s?",
    ),
    solution="last",
    mistakes={
        "first": "TopPop led when similar pairs scored high. Now they score low.",
        "middle": "Every EILD becomes 1 minus itself. What does that do to their order?",
    },
)
