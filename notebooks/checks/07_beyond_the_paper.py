"""The exercises of lesson 7."""

import numpy as np

from hybridlib import exercises as ex

_APART = np.array([[0, 0.1, 0.9, 0.6], [0.1, 0, 0.2, 0.8], [0.9, 0.2, 0, 0.1], [0.6, 0.8, 0.1, 0]])


def next_item(scores, distances, taken, strength):
    merit = (1 - strength) * scores + strength * distances[:, taken].mean(axis=1)
    merit[taken] = -np.inf
    return np.argmax(merit)


ex.add(
    "7.1",
    "One step of re-ranking",
    (
        "distances[:, taken].mean(axis=1) is each item's mean distance to those taken.",
        "Compute the merit of every item, set merit[taken] = -np.inf, and take the argmax.",
    ),
    solution=next_item,
    trials=[
        (np.array([1.0, 0.9, 0.4, 0.0]), _APART, [0], 0.1),
        (np.array([1.0, 0.9, 0.4, 0.0]), _APART, [0], 0.6),
        (np.array([1.0, 0.9, 0.25, 0.0]), _APART, [0, 1], 0.5),
        (np.array([1.0, 0.9, 0.1, 0.0]), _APART, [0, 1], 0.5),
    ],
    mistakes={
        "The score gets 1 - strength, and the distance strength.": lambda s, d, t, x: next_item(
            s, d, t, 1 - x
        ),
        "That item is taken already.": lambda s, d, taken, x: np.argmax(
            (1 - x) * s + x * d[:, taken].mean(axis=1)
        ),
        "Use the mean distance to those taken, not the sum.": lambda s, d, taken, x: next_item(
            s, d * len(taken), taken, x
        ),
        "Use the mean distance to those taken, not the largest.": lambda s, d, taken, x: next_item(
            s, d[:, taken].max(axis=1)[:, None] + 0 * d, taken, x
        ),
    },
)


def damp(scores, popularity, power):
    return scores / (popularity + 0.01) ** power


ex.add(
    "7.2",
    "Damp by popularity",
    (
        "Divide the scores by a power of popularity + 0.01.",
        "scores / (popularity + 0.01) ** power",
    ),
    solution=damp,
    trials=[
        (np.array([1.0, 1.0]), np.array([0.24, 0.03]), 0.5),
        (np.array([0.3, 0.2]), np.array([0.0, 0.09]), 1),
    ],
    mistakes={
        "That favours popular items. Divide, do not multiply.": lambda s, p, power: damp(
            s, p, -power
        ),
        "Add 0.01 first, or an unrated item divides by 0.": lambda s, p, power: s / p**power,
        "Raise the divisor to `power`.": lambda s, p, power: damp(s, p, 1),
        "Use `power`, not 0.5.": lambda s, p, power: damp(s, p, 0.5),
    },
)


def full_rank(rank, negatives, unrated):
    return 1 + (rank - 1) / negatives * unrated


ex.add(
    "7.3",
    "From a sample to the catalogue",
    (
        "rank - 1 of the negatives beat the target. What share of the negatives is that?",
        "The same share of the unrated items should beat it. Then add 1 for the target.",
    ),
    solution=full_rank,
    trials=[
        (10, 1000, 9000),
        (1, 100, 5000),
        (3, 50, 50),
    ],
    mistakes={
        "The target does not beat itself: scale rank - 1, and then add 1.": lambda r, n, u: (
            r / n * u
        ),
        "That many items beat the target, so its rank is one more.": lambda *arguments: (
            full_rank(*arguments) - 1
        ),
    },
)
