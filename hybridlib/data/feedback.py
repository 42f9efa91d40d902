"""Ratings on any scale, play counts and plain events, all put on one five-star scale."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Feedback = Literal["ratings", "counts", "binary"]

LIKED = 4.0  # stars: the top fifth of the scale
ENOUGH_RELEVANT = 5000  # a 10% probe of these holds 500 cases


def counts_to_ratings(users: ArrayLike, counts: ArrayLike) -> np.ndarray:
    """Rate each count: 5 × the share of that user's items with a strictly lower count."""
    by_user = pd.Series(np.asarray(counts)).groupby(np.asarray(users))
    lower = by_user.rank(method="min") - 1
    return (5 * lower / by_user.transform("size")).to_numpy(float)


def to_stars(
    feedback: Feedback, users: np.ndarray, values: np.ndarray, scale: np.ndarray | None = None
) -> np.ndarray:
    """Put feedback on the 0 to 5 scale. Ratings take their range from `scale`, if given."""
    if feedback == "counts":
        return counts_to_ratings(users, values)
    scale = values if scale is None else scale
    low, high = min(0.0, scale.min()), scale.max()
    if feedback == "binary" or low == high:
        return np.full(len(values), 5.0)
    # Rounded, so that a scale multiplied by any factor gives the very same stars.
    return np.round(5 * (values - low) / (high - low), 6).clip(0, 5)


def relevance_threshold(feedback: Feedback, stars: np.ndarray, strict: bool = False) -> float:
    """The fewest stars that make an item relevant: 4, which is the top fifth of the scale.

    The paper's `strict` test takes only the top rating, lowered as far as 4 stars where the top is
    too rare to evaluate on. Mapped counts never reach 5, so there it is always 4.
    """
    if feedback == "counts":
        return LIKED
    liked = np.sort(stars[stars >= min(LIKED, stars.max())])
    return float(liked[-min(ENOUGH_RELEVANT, len(liked)) if strict else 0])
