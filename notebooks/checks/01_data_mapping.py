"""The exercises of lesson 1."""

import numpy as np

from hybridlib import exercises as ex


def head_share(counts, k):
    return np.sort(counts)[::-1][:k].sum() / counts.sum()


def some_counts(rng):
    """Few different values or many, so that some draws have ties."""
    return rng.integers(1, rng.choice([4, 20, 500]), rng.integers(2, rng.choice([7, 40])))


ex.add(
    "1.1",
    "The head of the long tail",
    [
        "Put the counts in order first. np.sort puts the smallest first.",
        "Take exactly k counts from the large end, and compare their sum with the total.",
    ],
    solution=head_share,
    trials=[(np.array([1, 6, 1, 2]), 1), (np.array([5, 1, 10, 4]), 2), (np.array([3, 4, 3]), 2)],
    inputs=lambda rng: (counts := some_counts(rng), int(rng.integers(1, len(counts) + 1))),
    mistakes={
        "Take the largest counts, not the smallest.": lambda c, k: np.sort(c)[:k].sum() / c.sum(),
        "Take the largest counts, not the first.": lambda c, k: c[:k].sum() / c.sum(),
        "Divide by the total, to get a share.": lambda c, k: head_share(c, k) * c.sum(),
        "Give a fraction, not a percentage.": lambda c, k: 100 * head_share(c, k),
        "Take exactly k items, even when others tie with the last of them.": lambda c, k: (
            c[c >= np.sort(c)[-k]].sum() / c.sum()
        ),
    },
)


def to_ratings(counts):
    return 5 * (counts < counts[:, None]).mean(axis=1)


ex.add(
    "1.2",
    "Play counts to ratings",
    [
        "Start with one count. Comparing the whole array with it gives True or False for each.",
        "The mean of True and False values is the share that is True. Do that for every count.",
    ],
    solution=to_ratings,
    trials=[(np.array([90, 1, 7, 3, 2]),), (np.array([1, 8, 1, 1]),), (np.array([4]),)],
    inputs=lambda rng: (some_counts(rng),),
    mistakes={
        "Count the strictly lower counts: use <, not <=.": lambda c: 5 - to_ratings(-c),
        "That counts the higher counts, not the lower.": lambda c: to_ratings(-c),
        "Multiply the share by 5.": lambda c: to_ratings(c) / 5,
        "Divide by the number of items, not by one less.": lambda c: (
            to_ratings(c) * len(c) / (len(c) - 1)
        ),
    },
)


def judge_split(split):
    rng = np.random.default_rng(0)
    sizes = [(20, 4), (7, 1), *((int(n), int(rng.integers(1, n // 2))) for n in range(9, 200, 7))]
    for seed, (n, size) in enumerate(sizes):
        if problem := judge_parts(ex.call(split, n, size, seed), n, size):
            return f"With n = {n} and size = {size}: {problem}"
    draws = [[set(part) for part in ex.call(split, 20, 4, seed)] for seed in [0, *range(100)]]
    if draws[0] != draws[1]:
        return "The same seed gave two different splits. Make the generator from `seed`."
    if all(draw == draws[0] for draw in draws):
        return "Another seed gave the same split. Shuffle with a generator made from `seed`."
    for part in zip(*draws, strict=True):
        if len(set.union(*part)) < 20:
            return "Over 100 seeds, some row never reached one of the parts. Shuffle all the rows."
    return None


def judge_parts(parts, n, size):
    if not isinstance(parts, tuple | list) or len(parts) != 3:
        return "return three arrays of row numbers: training, validation and test."
    arrays = [np.asarray(part) for part in parts]
    if any(array.dtype == bool for array in arrays):
        return "return row numbers, not True and False. np.flatnonzero turns a mask into numbers."
    if any(a.ndim != 1 or (a.size and a.dtype.kind not in "iu") for a in arrays):
        return "each of the three parts should be a flat array or list of whole numbers."
    train, validation, test = (array.tolist() for array in arrays)
    if set(train) & set(validation + test):
        return "some held-out rows are also in training. That is a leak."
    if set(validation) & set(test):
        return "validation and test share rows, so the search would be tuned on part of the test."
    if len(validation) != size or len(test) != size:
        return (
            f"the last two parts, validation and test, should each have a length of {size}, "
            f"not {len(validation)} and {len(test)}."
        )
    if sorted(train + validation + test) != list(range(n)):
        return f"each of the rows 0 to {n - 1} should appear exactly once."
    return None


ex.add(
    "1.3",
    "Split three ways",
    [
        "Shuffle the row numbers once. A generator from np.random.default_rng has .permutation.",
        "Cut the shuffled array into three slices that do not overlap.",
    ],
    judge=judge_split,
)

ex.add(
    "1.4",
    "Find the leak",
    [
        "For each step, ask: would what is learned change if the test rows held other counts?",
        "Drawing the test rows, and measuring on them at the very end, are both fine.",
    ],
    solution="B",
    mistakes={
        "A": "Step A only decides which rows are the test. It learns nothing from them.",
        "C": "Step C is computed from `train` alone.",
        "D": "Step D measures on the test rows, which is what they are for.",
    },
)
