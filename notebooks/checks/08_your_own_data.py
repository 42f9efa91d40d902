"""The exercises of lesson 8."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import sparse

from hybridlib import exercises as ex
from hybridlib.recommenders import Training


def logs():
    """Purchases of a customer and a product. The later ones have a column of days too."""
    yield pd.DataFrame({"customer": ["ann", "bo", "ann"], "product": ["tea", "jam", "tea"]})
    rng = np.random.default_rng(0)
    for size in range(1, 40):
        yield pd.DataFrame(
            {
                "day": rng.integers(3, size=size),
                "product": rng.choice(["tea", "jam", "oil"], size),
                "customer": rng.choice(["ann", "bo", "cy", "di"], size),
            }
        )


def tidies(tidy):
    for log in logs():
        got, pairs = ex.call(tidy, log), list(zip(log["customer"], log["product"], strict=True))
        if not isinstance(got, pd.DataFrame):
            return f"Return a DataFrame, not a {type(got).__name__}."
        if set(got.columns) != {"user", "item", "count"}:
            return f"The columns should be user, item and count, not {ex.shown(list(got))}."
        rows = sorted(got[["user", "item", "count"]].itertuples(index=False, name=None))
        expected = sorted((*pair, count) for pair, count in Counter(pairs).items())
        if rows == expected:
            continue
        if len({row[:2] for row in rows}) < len(rows):
            return "Some pair of a user and an item has more than one row."
        if [row for row in rows if row[2]] == expected:
            return "Leave out the pairs that never occur."
        return f"For the purchases {pairs[:8]} the rows are {rows[:8]}, not {expected[:8]}."
    return None


ex.add(
    "8.1",
    "From a log to counts",
    (
        "groupby takes a list of columns. What do you want to know about each group?",
        "A group's size is its number of rows. Then the index must become columns, with new names.",
    ),
    judge=tidies,
)


def matrices():
    """Stars of users × items, in which 0 is not rated."""
    yield np.array([[5, 4, 0], [0, 4, 0], [0, 1, 0]])
    rng = np.random.default_rng(0)
    for shape in rng.integers(1, 9, (60, 2)):
        yield rng.integers(1, 11, shape) / 2 * (rng.random(shape) < 0.6)


MISTAKES = {
    "Divide by each item's own raters, not by all users.": lambda x: x.sum(0) / (len(x) + 10),
    "Add the 10 to the number of raters.": lambda x: x.sum(0) / np.maximum((x > 0).sum(0), 1),
    "Add the 10 before you divide.": lambda x: x.sum(0) / np.maximum((x > 0).sum(0), 1) + 10,
    "Add up the stars, not the raters.": lambda x: (x > 0).sum(0) / ((x > 0).sum(0) + 10),
}


def shrinks(recommender):
    results = []
    for stars in matrices():
        train = Training(sparse.csr_array(stars.astype(np.float32)))
        score, rows = ex.call(recommender, train), np.arange(len(stars))[::2]
        if not callable(score):
            return "Return the scoring function itself, not the scores."
        got, shape = ex.call(score, train.users(rows)), (len(rows), stars.shape[1])
        if np.shape(got) != shape:
            return f"These users need scores of shape {shape}, not {np.shape(got)}."
        results.append((stars, np.asarray(got, float)))

    def follows(formula, stars, got):
        rated = stars.any(axis=0)  # a wrong formula may divide by 0 elsewhere
        return ex.same(got[0, rated], formula(stars)[rated])

    for stars, got in results:
        expected = np.tile(stars.sum(axis=0) / ((stars > 0).sum(axis=0) + 10), (len(got), 1))
        if not ex.same(got, expected):
            made = (why for why, f in MISTAKES.items() if all(follows(f, *r) for r in results))
            return (
                f"For the stars {ex.shown(stars)}, the scoring function gave {ex.shown(got)}, but "
                f"should give {ex.shown(expected)}. {next(made, '')}"
            )
    return None


ex.add(
    "8.2",
    "Write a recommender",
    (
        "Work out one score for each item first, from the columns of train.stars and train.seen.",
        "Then return an inner function, as random_walk does. It needs a copy of those scores for "
        "each of len(users) rows.",
    ),
    judge=shrinks,
)


ex.add(
    "8.3",
    "A frontier and new data",
    (
        "What were the saved validation figures measured on?",
        "Look again at what the file holds. What could each part be for?",
    ),
    solution="refuses",
    mistakes={
        "opens": "The saved figures would describe other data, and nobody would notice.",
        "searches": "Loading never searches. That is the point of saving.",
    },
)
