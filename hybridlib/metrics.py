"""Recall and precision, EPC and EILD (Vargas and Castells, 2011), and how sure we are of them.

EPC and EILD are weighted sums. The weights are defined here, once: the functions below apply them
to one list, and the compiled kernel applies them to millions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

DISCOUNT = 0.85
LIST_LENGTH = 20
CUTOFFS = (1, 5, 10, 20)
OBJECTIVES = {"accuracy": "recall@10", "novelty": "epc@20", "diversity": "eild@20"}


def recall(ranks: ArrayLike, n: int) -> float:
    """The share of targets in the top n, given their ranks from 1 (equation 4)."""
    return float(np.mean(np.asarray(ranks) <= n))


def precision(ranks: ArrayLike, n: int) -> float:
    """The share of the top n that is the target (equation 5)."""
    return recall(ranks, n) / n


def epc(popularity: ArrayLike) -> float:
    """A list's novelty, from the share of users who know each of its items (equation 7)."""
    unknown = 1 - np.asarray(popularity, float)
    return float(rank_weights(len(unknown)) @ unknown)


def eild(distances: ArrayLike) -> float:
    """A list's diversity, from the square table of distances between its items (equation 8)."""
    table = np.asarray(distances, float)
    return float(np.sum(pair_weights(len(table)) * table))


def rank_weights(n: int) -> np.ndarray:
    """The attention that each of n places gets. They sum to 1."""
    discounts = DISCOUNT ** np.arange(n)
    return discounts / discounts.sum()


def pair_weights(n: int) -> np.ndarray:
    """The weight of the distance from place k (rows) to each other place (columns)."""
    if n < 2:
        return np.zeros((n, n))
    here, other = np.indices((n, n))
    weights = DISCOUNT ** (np.maximum(1, other - here) - 1) * (other != here)
    return rank_weights(n)[:, None] * weights / weights.sum(axis=1, keepdims=True)


class Estimate(NamedTuple):
    """A mean, its 95% confidence interval, and the two-sided p-value for a true mean of 0."""

    mean: float
    low: float
    high: float
    p: float


def estimate(values: ArrayLike, users: ArrayLike) -> Estimate:
    """The mean over cases, with the user as the unit, because one user's cases are alike.

    This is a t-test with a cluster-robust standard error. For a paired test of two methods, pass
    the differences of their values.
    """
    values = np.asarray(values, float)
    mean = float(values.mean())
    residuals = np.bincount(np.unique(np.asarray(users), return_inverse=True)[1], values - mean)
    n = len(residuals)
    if n < 2:
        return Estimate(mean, -np.inf, np.inf, 1.0)
    error = float(np.sqrt(n / (n - 1) * np.sum(residuals**2)) / len(values))
    margin = error * float(special.stdtrit(n - 1, 0.975))
    p = 2 * special.stdtr(n - 1, -abs(mean) / error) if error else mean == 0
    return Estimate(mean, mean - margin, mean + margin, float(p))
