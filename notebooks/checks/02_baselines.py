"""The exercises of lesson 2."""

import numpy as np

from hybridlib import exercises as ex


def cosine(a, b):
    return a @ b / np.sqrt(a.sum() * b.sum()) if a.any() and b.any() else 0


ex.add(
    "2.1",
    "Cosine similarity",
    [
        "For arrays of 0s and 1s, a dot product counts the users who rated both.",
        "A sum counts one item's raters. Look at the denominator before you divide by it.",
    ],
    solution=cosine,
    trials=[
        (np.array([1, 1, 1, 1, 0]), np.array([1, 1, 0, 0, 1])),
        (np.array([1, 0, 1]), np.array([1, 0, 1])),
        (np.array([0, 0]), np.array([1, 0])),
        (np.array([1, 0]), np.array([0, 0])),
        (np.array([0, 0]), np.array([0, 0])),
    ],
    inputs=lambda rng: tuple(rng.binomial(1, rng.random((2, 1)), (2, rng.integers(1, 30)))),
    mistakes={
        "That is the overlap. Divide by the square root of the sizes' product.": np.dot,
        "The square root is missing.": lambda a, b: a @ b / max(a.sum() * b.sum(), 1),
        "That divides by the union, which is Jaccard's similarity.": lambda a, b: (
            a @ b / max((a | b).sum(), 1)
        ),
        "If nobody rated one of the items, return 0.": lambda a, b: (
            cosine(a, b) if a.any() and b.any() else np.nan
        ),
        "Either item can have no raters. Test `b` too.": lambda a, b: (
            np.nan if a.any() and not b.any() else cosine(a, b)
        ),
        "Either item can have no raters. Test `a` too.": lambda a, b: (
            np.nan if b.any() and not a.any() else cosine(a, b)
        ),
    },
)


def top_n(scores, seen, n):
    best_first = np.argsort(-scores)
    return best_first[~seen[best_first]][:n]


def as_good(got, expected, scores, seen, n):
    """Items with equal scores may come in either order."""
    got = np.asarray(got)
    distinct = len(set(got)) == len(got) and got.min() >= 0
    alike = np.array_equal(scores[got], scores[expected])
    return distinct and alike and np.array_equal(seen[got], seen[expected])


def some_scores(rng):
    size = rng.integers(3, 25)
    seen = rng.permutation(size) < rng.integers(size)
    return rng.normal(size=size).round(rng.choice([0, 3])), seen, int(rng.integers(1, size))


ex.add(
    "2.2",
    "A top-n list",
    [
        "np.argsort gives positions, from the lowest score up. You want the opposite order.",
        "Drop the positions that were seen, and only then take the first n.",
    ],
    solution=top_n,
    trials=[
        (np.array([0.9, 0.1, 0.5, 0.3, 0.8]), np.array([True, False, False, False, False]), 2),
        (np.array([-1.0, -3.0, -2.0]), np.array([False, True, False]), 2),
        (np.array([0.2, 0.7, 0.4]), np.array([False, True, False]), 3),
    ],
    inputs=some_scores,
    agree=as_good,
    mistakes={
        "Leave out the items that were seen already.": lambda s, seen, n: np.argsort(-s)[:n],
        "Remove the seen items before you cut the list to n.": lambda s, seen, n: [
            i for i in np.argsort(-s)[:n] if not seen[i]
        ],
        "Those are the worst items.": lambda s, seen, n: top_n(-s, seen, n),
        "Those are positions in a shortened array.": lambda s, seen, n: np.argsort(-s[~seen])[:n],
        "Those are the right items. Put the best first.": lambda *given: top_n(*given)[::-1],
        "Order the items by score, not by position.": lambda *given: np.sort(top_n(*given)),
        "Return the items' positions, not their scores.": lambda s, seen, n: s[top_n(s, seen, n)],
        "Scores can be negative, so a score of 0 does not hide a seen item.": lambda s, seen, n: (
            np.argsort(-s * ~seen)[:n]
        ),
        "When fewer than n items are unseen, the list is shorter.": lambda s, seen, n: np.argsort(
            np.where(seen, np.inf, -s)
        )[:n],
    },
)


def min_max(scores):
    return (scores - scores.min()) / (np.ptp(scores) or 1)


ex.add(
    "2.3",
    "Min-max scaling",
    [
        "First shift the scores so that the lowest is 0. What is the highest then?",
        "Treat a range of exactly 0 as a case of its own. A small range is still a range.",
    ],
    solution=min_max,
    trials=[
        (np.array(scores),)
        for scores in ([2.0, 4.0, 10.0], [-4.0, 0.0, -3.0], [7.0, 7.0], [0.1, 0.3, 0.2])
    ],
    inputs=lambda rng: (rng.integers(-9, 9, rng.integers(1, 15)) * rng.choice([0.01, 1, 50]),),
    mistakes={
        "Subtract the lowest score first.": lambda s: s / (np.ptp(s) or 1),
        "Subtract the lowest score, and divide by the range.": lambda s: s / s.max(),
        "Divide by the range, not by the highest score.": lambda s: (s - s.min()) / (s.max() or 1),
        "Equal scores have no range to divide by.": lambda s: (s - s.min()) / np.ptp(s),
        "A range below 1 needs stretching too.": lambda s: (s - s.min()) / max(np.ptp(s), 1),
    },
)


def borda(scores):
    return scores.argsort(axis=1).argsort(axis=1).sum(axis=0)


def some_rankings(rng):
    rows, items = rng.integers(1, 6), rng.integers(2, 9)
    return (np.array([(rng.permutation(40)[:items] - 20) / 4 for _ in range(rows)]),)


ex.add(
    "2.4",
    "Borda count",
    [
        "An item's points from one recommender are the number of items that it beats there.",
        "argsort lists the items in order. Where does each item stand in that list?",
    ],
    solution=borda,
    trials=[
        (np.array([[2.0, 3.0, 1.0], [50, 90, 40], [0.1, 0.2, 0.3]]),),
        (np.array([[0.5, 0.9, 0.1, 0.3], [70, 20, 10, 90]]),),
    ],
    inputs=some_rankings,
    mistakes={
        "That gives the worst item the most points.": lambda s: borda(-s),
        "One argsort gives the order of the items, not the place of each.": lambda s: s.argsort(
            axis=1
        ).sum(axis=0),
        "The worst item gets 0 points, not 1.": lambda s: borda(s) + len(s),
        "Add up places, not scores.": lambda s: s.sum(axis=0),
        "Add the points up. That is their mean.": lambda s: borda(s) / len(s),
    },
)
