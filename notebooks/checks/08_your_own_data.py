"""The exercises of lesson 8."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hybridlib import exercises as ex
from hybridlib.exercises import call, same, shown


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


ex.add(
    "8.1",
    "From a log to counts",
    (
        'log.groupby(["customer", "product"]).size() counts each pair.',
        'Follow it with .reset_index(name="count") and .rename(columns={...}).',
    ),
    judge=_tidies,
)


def _shrunk_mean(recommender: Any) -> str | None:
    from hybridlib.recommenders import Training

    trials = [
        ([[5, 4, 0], [0, 4, 0], [0, 1, 0]], [5 / 11, 9 / 13, 0]),
        ([[2, 0], [3, 5], [5, 5], [0, 0]], [10 / 13, 10 / 12]),
    ]
    for stars, expected in trials:
        train = Training(sparse.csr_array(np.array(stars, np.float32)))
        score = call(recommender, train)
        if not callable(score):
            return "Return the scoring function itself, not an array of scores."
        got = call(score, train.users([0, 1]))
        if np.shape(got) != (2, len(expected)):
            return f"Two users need scores of shape {(2, len(expected))}, not {np.shape(got)}."
        if not same(got, [expected] * 2):
            why = "Divide each item's total stars by its own number of raters plus 10."
            if np.isnan(np.asarray(got, float)).any():
                why = "An unrated item gives 0 / 0 unless you add the 10."
            return f"For {stars} each row should be {shown(expected)}, not {shown(got[0])}. {why}"
    return None


ex.add(
    "8.2",
    "Write a recommender",
    (
        "train.stars.sum(axis=0) has the totals, and train.seen.sum(axis=0) the raters.",
        "Return a function of `users` that gives np.tile(scores, (len(users), 1)).",
    ),
    judge=_shrunk_mean,
)


ex.add(
    "8.3",
    "A frontier and new data",
    (
        "What were the saved validation figures measured on?",
        "One more rating changes the split, and so every figure.",
    ),
    solution="refuses",
    mistakes={
        "opens": "The saved figures would describe other data, and nobody would notice.",
        "searches": "Loading never searches. That is the point of saving.",
    },
)
