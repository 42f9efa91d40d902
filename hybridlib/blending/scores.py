"""Puts the constituents' scores on one scale. See lesson 2."""

from typing import Any

import numpy as np

from hybridlib.errors import InputError
from hybridlib.recommenders import Scorer, Unsuitable, Users


def raw_scores(name: str, scorer: Scorer, users: Users) -> np.ndarray:
    """A copy of what a constituent returns. It is all 0 if the constituent abstains."""
    try:
        returned = scorer(users)
    except Unsuitable:
        return np.zeros(users.stars.shape, np.float32)
    try:
        scores = np.asarray(returned)
        scores = np.array(scores, np.float32 if scores.dtype == np.float32 else float, order="C")
    except (TypeError, ValueError):
        raise InputError(
            f"{name} returned a {type(returned).__name__}: return a dense NumPy array of numbers."
        ) from None
    if scores.shape != users.stars.shape:
        raise InputError(
            f"{name} returned scores of shape {scores.shape}: return a row for each user and a "
            f"column for each item, here {users.stars.shape}."
        )
    return scores


def z_scores(name: str, scorer: Scorer, users: Users) -> np.ndarray:
    """Z-scores over the items that each user has not rated. NaN marks those ruled out."""
    z, rated = raw_scores(name, scorer, users), np.diff(users.stars.indptr)
    seen = np.repeat(np.arange(len(users)), rated), users.stars.indices
    z[seen] = 0  # these are never candidates, so whatever they scored is ignored
    ruled_out = None if z.min() > -100 else _ruled_out(z, seen)
    ignored: Any = seen
    if ruled_out is not None:
        ignored, rated = ruled_out, ruled_out.sum(axis=1)
        z[ignored] = 0
    counted = np.maximum(z.shape[1] - rated, 1)[:, None]
    mean = z.sum(axis=1, keepdims=True, dtype=float) / counted
    if not np.isfinite(mean).all():
        raise InputError(
            f"{name} returned NaN or +inf: give each item a finite score, or -inf to rule it out."
        )
    z -= mean.astype(z.dtype)
    z[ignored] = 0
    spread = np.sqrt(np.einsum("ui,ui->u", z, z)[:, None] / counted)
    flat = spread <= 4 * np.finfo(z.dtype).eps * np.abs(mean)  # no opinion, but for rounding
    z *= (1 / np.where(flat, np.inf, spread)).astype(z.dtype)
    if ruled_out is not None:
        z[ruled_out] = np.nan
    return z.astype(np.float32, copy=False)


def _ruled_out(scores: np.ndarray, seen: tuple) -> np.ndarray:
    """The items seen, and those at −inf or at a stand-in for it, such as −1e9.

    A stand-in is below −100, and a hundred times as large as any score that remains.
    """
    out = scores <= -1e30
    out[seen] = True
    while True:
        lowest = scores.min(axis=1, keepdims=True, where=~out, initial=0)
        low = ~out & (scores < lowest / 2)
        rest = ~out & ~low
        largest = np.abs(scores).max(axis=1, keepdims=True, where=rest, initial=1)
        low &= (lowest / 100 <= -largest) & rest.any(axis=1, keepdims=True)
        if not low.any():
            return out
        out |= low
