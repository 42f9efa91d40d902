"""The exercises of lesson 7."""

import numpy as np

from hybridlib import exercises as ex


def merits(scores, distances, taken, strength, combine=np.mean):
    return (1 - strength) * scores + strength * combine(distances[:, taken], axis=1)


def best(merit, taken):
    return np.argmax(np.where(np.isin(range(len(merit)), taken), -np.inf, merit))


def step(combine):
    return lambda s, d, taken, strength: best(merits(s, d, taken, strength, combine), taken)


def ties(got, expected, scores, distances, taken, strength):
    merit = merits(scores, distances, taken, strength)
    free = got in range(len(scores)) and got not in taken
    return free and np.isclose(merit[int(got)], merit[expected])


def random_step(rng):
    size = rng.integers(2, 12)
    upper = np.triu(rng.integers(0, 11, (size, size)) / 10, 1)
    taken = rng.permutation(size)[: rng.integers(1, min(size, 5))].tolist()
    return rng.integers(0, 11, size) / 10, upper + upper.T, taken, rng.integers(0, 11) / 10


APART = np.array([[0, 0.1, 0.9, 0.6], [0.1, 0, 0.2, 0.8], [0.9, 0.2, 0, 0.1], [0.6, 0.8, 0.1, 0]])
ex.add(
    "7.1",
    "One step of re-ranking",
    (
        "The columns of `distances` for the items taken hold every distance that you need.",
        "Work out the merit of every item. Then make sure that one already taken cannot win.",
    ),
    solution=step(np.mean),
    trials=[
        (np.array([1.0, 0.9, 0.4, 0.0]), APART, [0], 0.1),
        (np.array([1.0, 0.9, 0.4, 0.0]), APART, [0], 0.6),
        (np.array([1.0, 0.9, 0.25, 0.0]), APART, [0, 1], 0.5),
        (np.array([1.0, 0.9, 0.1, 0.0]), APART, [0, 1], 0.5),
    ],
    inputs=random_step,
    agree=ties,
    mistakes={
        "That item is taken already.": lambda *given: np.argmax(merits(*given)),
        "The nearest item makes this MMR. Our re-ranker uses the mean distance.": step(np.min),
        "Use the mean distance to those taken, not the largest.": step(np.max),
        "Use the mean distance to those taken, not the sum.": step(np.sum),
        "Use all the items taken, not only the last.": step(lambda d, axis: d[:, -1]),
        "Add the distance term.": step(lambda d, axis: 0),
        "Distance is a gain here: add it, do not subtract it.": step(lambda d, axis: -d.mean(axis)),
        "The score gets the weight 1 - strength, and the distance gets strength.": (
            lambda s, d, taken, strength: best(merits(s, d, taken, 1 - strength), taken)
        ),
    },
)


def damp(scores, popularity, power):
    return scores / (popularity + 0.01) ** power


def random_scores(rng):
    size = rng.integers(1, 7)
    return rng.normal(size=size).round(2), rng.integers(0, 6, size) / 10, rng.integers(0, 9) / 4


ex.add(
    "7.2",
    "Damp by popularity",
    (
        "NumPy's arithmetic works on whole arrays, so you need no loop.",
        "In Python a power is **, and it is worked out before + and /. Where do brackets go?",
    ),
    solution=damp,
    trials=[(np.array([1.0, 2.0]), np.array([0.24, 0.03]), 0.5)],
    inputs=random_scores,
    mistakes={
        "That favours popular items. Divide, do not multiply.": lambda s, p, k: damp(s, p, -k),
        "Add 0.01 first, or an item that nobody rated divides by 0.": lambda s, p, k: s / p**k,
        "Add 0.01 before taking the power, not after.": lambda s, p, k: s / (p**k + 0.01),
        "Raise the divisor to `power`.": lambda s, p, _: damp(s, p, 1),
        "Use `power`, which is not always 0.5.": lambda s, p, _: damp(s, p, 0.5),
    },
)


def full_rank(rank, negatives, unrated):
    return 1 + (rank - 1) / negatives * unrated


def random_rank(rng):
    negatives = int(rng.integers(1, 1001))
    return int(rng.integers(1, negatives + 2)), negatives, negatives + int(rng.integers(0, 9000))


ex.add(
    "7.3",
    "From a sample to the catalogue",
    (
        "At rank 3, how many of the negatives beat the film? What share of them is that?",
        "Find how many of the unrated films should beat it. How does that give its rank?",
    ),
    solution=full_rank,
    trials=[(10, 1000, 9000), (1, 100, 5000), (3, 50, 50)],
    inputs=random_rank,
    mistakes={
        "The film does not beat itself: count only those above it.": lambda r, n, u: r / n * u,
        "At rank 1, no negative beats the film.": lambda r, n, u: 1 + r / n * u,
        "That many beat the film, so its rank is one more.": lambda *given: full_rank(*given) - 1,
        "The share is of the negatives alone.": lambda r, n, u: full_rank(r, n + 1, u),
        "An expected rank need not be whole: do not round.": lambda *a: round(full_rank(*a)),
        "An expected rank need not be whole: use /, not //.": lambda r, n, u: 1 + (r - 1) * u // n,
    },
)
