"""What a list is worth, and how sure we are of it. Lessons 3 and 10 work each of these by hand.

Each function takes the numbers of one list, or of many lists along leading axes. The search, the
tables and the lessons all use these very functions.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

DISCOUNT = 0.85  # each place gets this share of the attention of the one above
OBJECTIVES = {"accuracy": "recall@10", "novelty": "epc@20", "diversity": "eild@20"}


def recall(ranks: ArrayLike, n: int) -> Any:
    """The share of the relevant items in the top n, given their ranks from 1 (equation 4)."""
    ranks = np.asarray(ranks)
    return _total(ranks <= n) / _total(ranks > 0)  # NaN is padding, and counts as neither


def precision(ranks: ArrayLike, n: int, relevant: Any = 1) -> Any:
    """The share of the top n that is relevant, if a list has so many to find (equation 5)."""
    return recall(ranks, n) * relevant / n


def ndcg(ranks: ArrayLike, n: int) -> Any:
    """A hit at rank r gains 1 / log₂(r + 1). This is the gain as a share of the most possible."""
    ranks, gains = np.asarray(ranks), 1 / np.log2(np.arange(n) + 2)
    ideal = np.cumsum(gains)[np.minimum(np.count_nonzero(ranks > 0, axis=-1), n) - 1]
    return _total(np.append(gains, 0)[np.fmin(ranks, n + 1).astype(int) - 1]) / ideal


def epc(popularity: ArrayLike) -> Any:
    """Novelty, from the share of users who know each item (Vargas and Castells, 2011)."""
    return 1 - ranked_mean(popularity)


def eild(distances: Any) -> Any:
    """Diversity, from the square table of distances between the items (the same authors)."""
    if hasattr(distances, "weighted_sum"):  # the tables of many lists, too large to write out
        return distances.weighted_sum(pair_weights)
    table = np.asarray(distances, float)
    return _plain(np.sum(pair_weights(table.shape[-1]) * table, axis=(-2, -1)))


def calibration(wanted: ArrayLike, listed: ArrayLike) -> Any:
    """How well a list's shares of genres match a user's, from 0 to 1 (Steck, 2018).

    This is 1 − KL / ln 100, where KL is Steck's divergence, whose largest value is ln 100.
    """
    wanted = np.asarray(wanted)
    smoothed = 0.99 * np.asarray(listed) / np.where(wanted > 0, wanted, 1) + 0.01
    return 1 + _total(wanted * np.log(smoothed)) / np.log(100)


def coverage(items: ArrayLike, catalogue: int) -> float:
    """The share of a catalogue of this size that is in at least one list."""
    return int(np.count_nonzero(np.bincount(np.ravel(items) + 1)[1:])) / catalogue


def fairness(exposure: ArrayLike, sizes: ArrayLike) -> float:
    """1 − the share of exposure that would have to move for each group's to match its size."""
    exposure, sizes = np.asarray(exposure, float), np.asarray(sizes, float)
    return 1 - float(np.abs(exposure / (exposure.sum() or 1) - sizes / sizes.sum()).sum()) / 2


def ranked_mean(values: ArrayLike) -> Any:
    """The mean of a list's values, with each place weighted by its attention. NaN is left out."""
    values = np.asarray(values, float)
    weights = rank_weights(values.shape[-1])
    means = np.einsum("...k,k->...", values, weights)
    if np.isnan(means).any():
        attention = np.einsum("...k,k->...", ~np.isnan(values), weights)
        partial = np.einsum("...k,k->...", np.nan_to_num(values), weights)
        means = np.where(np.isnan(means), partial / np.maximum(attention, 1e-12), means)
    return _plain(means)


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
    from scipy import special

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


def _total(values: np.ndarray) -> Any:
    return _plain(np.einsum("...k->...", values, dtype=np.result_type(values, np.float32)))


def _plain(values: Any) -> Any:
    return values.astype(float, copy=False) if np.ndim(values) else float(values)
