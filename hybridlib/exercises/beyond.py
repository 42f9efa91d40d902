"""The exercises of lessons 6 to 8: reproducing the paper, improving on it, and your own data."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hybridlib.exercises.judging import Exercise, Failed, Trial, call, choice, same, shown, tries

A = np.array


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


def _tidies(tidy: Any) -> str | None:
    logs = [
        ([("ann", "tea"), ("bo", "tea"), ("ann", "tea")], {("ann", "tea", 2), ("bo", "tea", 1)}),
        (
            [("cy", "jam"), ("cy", "tea"), *[("cy", "jam")] * 2],
            {("cy", "jam", 3), ("cy", "tea", 1)},
        ),
    ]
    for rows, expected in logs:
        got = call(tidy, pd.DataFrame(rows, columns=["customer", "product"]))
        if not isinstance(got, pd.DataFrame):
            return "Return a DataFrame. After a groupby, reset_index makes one."
        if set(got.columns) != {"user", "item", "count"}:
            return f"The columns should be user, item and count, not {list(got.columns)}."
        if len(got) != len(expected):
            return "There should be one row for each pair of a user and an item."
        if set(got[["user", "item", "count"]].itertuples(index=False, name=None)) != expected:
            return f"For {rows} the rows should be {sorted(expected)}. Count the repeats."
    return None


def _shrunk_mean(recommender: Any) -> str | None:
    from hybridlib.recommenders import Training

    trials = [
        ([[5, 4, 0], [0, 4, 0], [0, 1, 0]], [5 / 11, 9 / 13, 0]),
        ([[2, 0], [3, 5], [5, 5], [0, 0]], [10 / 13, 10 / 12]),
    ]
    for stars, expected in trials:
        train = Training(sparse.csr_array(A(stars, np.float32)))
        score = call(recommender, train)
        if not callable(score):
            raise Failed("Return the scoring function itself, not an array of scores.")
        got = call(score, train.users([0, 1]))
        if np.shape(got) != (2, len(expected)):
            return f"Two users need scores of shape {(2, len(expected))}, not {np.shape(got)}."
        if not same(got, [expected] * 2):
            why = "Divide each item's total stars by its own number of raters plus 10."
            if np.isnan(np.asarray(got, float)).any():
                why = "An unrated item gives 0 / 0 unless you add the 10."
            return f"For {stars} each row should be {shown(expected)}, not {shown(got[0])}. {why}"
    return None


_APART = A([[0, 0.1, 0.9, 0.6], [0.1, 0, 0.2, 0.8], [0.9, 0.2, 0, 0.1], [0.6, 0.8, 0.1, 0]])

BEYOND = {
    "6.1": Exercise(
        "The largest gap",
        (
            "Subtract the two Series. pandas lines them up by method.",
            "Take .abs(), and then .idxmax() for the name.",
        ),
        tries(
            Trial(
                (
                    pd.Series({"a": 0.5, "b": 0.2, "c": 0.4}),
                    pd.Series({"a": 0.4, "b": 0.5, "c": 0.4}),
                ),
                "b",
                [
                    ("a", "A gap can be in either direction: take the absolute value."),
                    (0.3, "Return the method's name, not the size of its gap."),
                ],
            ),
            Trial(
                (
                    pd.Series({"a": 0.9, "b": 0.1, "c": 0.5}),
                    pd.Series({"b": 0.1, "c": 0.4, "a": 0.9}),
                ),
                "c",
                otherwise="Match the methods by name, not by position.",
            ),
        ),
    ),
    "6.2": Exercise(
        "The most diverse list, by equation 9",
        (
            "Equation 9 is a cosine, so it is at most 1.",
            "A cosine is 1 when the two sets are the same.",
        ),
        _exposes_the_similarity,
    ),
    "6.3": Exercise(
        "Turn it round",
        (
            "EILD is a weighted mean of the pair term, and the weights sum to 1.",
            "The mean of 1 - s is 1 minus the mean of s.",
        ),
        choice(
            "last",
            {
                "first": "TopPop led when similar pairs scored high. Now they score low.",
                "middle": "Every EILD becomes 1 minus itself, so the whole order reverses.",
            },
        ),
    ),
    "7.1": Exercise(
        "One step of re-ranking",
        (
            "distances[:, taken].mean(axis=1) is each item's mean distance to those taken.",
            "Compute the merit of every item, set merit[taken] = -np.inf, and take the argmax.",
        ),
        tries(
            Trial(
                (A([1.0, 0.9, 0.4, 0.0]), _APART, [0], 0.1),
                1,
                [
                    (0, "Item 0 is taken already."),
                    (2, "The score gets the weight 1 - strength, and the distance gets strength."),
                ],
            ),
            Trial((A([1.0, 0.9, 0.4, 0.0]), _APART, [0], 0.6), 2, [(1, "Add the distance term.")]),
            Trial(
                (A([1.0, 0.9, 0.25, 0.0]), _APART, [0, 1], 0.5),
                2,
                [
                    (
                        3,
                        "Use the mean distance to those taken, not the sum, minimum or last.",
                    ),
                ],
            ),
            Trial(
                (A([1.0, 0.9, 0.1, 0.0]), _APART, [0, 1], 0.5),
                3,
                [(2, "Use the mean distance to those taken, not the largest.")],
            ),
        ),
    ),
    "7.2": Exercise(
        "Damp by popularity",
        (
            "Divide the scores by a power of popularity + 0.01.",
            "scores / (popularity + 0.01) ** power",
        ),
        tries(
            Trial(
                (A([1.0, 1.0]), A([0.24, 0.03]), 0.5),
                [2, 5],
                [
                    ([0.5, 0.2], "That favours popular items. Divide, do not multiply."),
                    ([0.24**-0.5, 0.03**-0.5], "Add 0.01 first, or an unrated item divides by 0."),
                    ([4, 25], "Raise the divisor to `power`."),
                ],
            ),
            Trial((A([0.3, 0.2]), A([0.0, 0.09]), 1), [30, 2], otherwise="Use `power`, not 0.5."),
        ),
    ),
    "7.3": Exercise(
        "From a sample to the catalogue",
        (
            "rank - 1 of the negatives beat the target. What share of the negatives is that?",
            "The same share of the unrated items should beat it. Then add 1 for the target.",
        ),
        tries(
            Trial(
                (10, 1000, 9000),
                82,
                [
                    (90, "The target does not beat itself: scale rank - 1, and then add 1."),
                    (81, "That many items beat the target, so its rank is one more."),
                ],
            ),
            Trial((1, 100, 5000), 1),
            Trial((3, 50, 50), 3),
        ),
    ),
    "8.1": Exercise(
        "From a log to counts",
        (
            'log.groupby(["customer", "product"]).size() counts each pair.',
            'Follow it with .reset_index(name="count") and .rename(columns={...}).',
        ),
        _tidies,
    ),
    "8.2": Exercise(
        "Write a recommender",
        (
            "train.stars.sum(axis=0) has the totals, and train.seen.sum(axis=0) the raters.",
            "Return a function of `users` that gives np.tile(scores, (len(users), 1)).",
        ),
        _shrunk_mean,
    ),
    "8.3": Exercise(
        "A frontier and new data",
        (
            "What were the saved validation figures measured on?",
            "One more rating changes the split, and so every figure.",
        ),
        choice(
            "refuses",
            {
                "opens": "The saved figures would describe other data, and nobody would notice.",
                "searches": "Loading never searches. That is the point of saving.",
            },
        ),
    ),
}
