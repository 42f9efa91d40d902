"""EASE (Steck, 2019): a ridge regression of each item's ratings on all the other items'."""

from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from hybridlib.recommenders.interface import Scorer, Training, Users
from hybridlib.runtime import chunks

LARGEST_INVERSE = 12_000  # rows: 0.6 GB


def ease(train: Training) -> Scorer:
    """EASE on (stars / 5)², so that a favourite counts for much more than a middling rating."""
    return train.once(_fit)


def damped_ease(train: Training) -> Scorer:
    """EASE divided by the square root of popularity: liked by this user more than by most."""
    score, damping = ease(train), (train.popularity + 0.01) ** -0.5
    return lambda users: score(users) * damping


def _fit(train: Training) -> Scorer:
    x = _liking(train.stars)
    users, items = x.shape
    penalty = 0.3 * np.sqrt(x.nnz)  # λ: about 100 for 100,000 ratings and 300 for a million
    if users < items and users <= LARGEST_INVERSE:
        predict = _through_users(x, penalty)
    else:
        most = items if items <= LARGEST_INVERSE else min(train.eligible or items, LARGEST_INVERSE)
        kept = np.sort(np.argsort(-train.popularity, kind="stable")[:most])
        if len(kept) < items:
            train.notes.append(f"EASE scores only the {len(kept):,} most popular items.")
        predict = _through_items(x, penalty, kept)
    return lru_cache(maxsize=2)(predict)  # damped_ease asks about the same users again


def _through_items(x: sparse.csr_array, penalty: float, kept: np.ndarray) -> Scorer:
    """With P = (XᵀX + λI)⁻¹, the item-to-item weights are I − P / diag(P)."""
    weights = _ridge_inverse(x[:, kept].T.tocsr(), penalty)
    weights /= -weights.diagonal()
    np.fill_diagonal(weights, 0)

    def score(users: Users) -> np.ndarray:
        scores = np.zeros(users.stars.shape, np.float32)
        scores[:, kept] = _liking(users.stars)[:, kept] @ weights
        return scores

    return score


def _through_users(x: sparse.csr_array, penalty: float) -> Scorer:
    """The same scores from the smaller inverse G = (XXᵀ + λI)⁻¹, since λP = I − XᵀGX."""
    inverse, columns = _ridge_inverse(x, penalty), x.T.tocsr()
    parts = (columns[part] for part in chunks(x.shape[1], 2048))
    diagonal = 1 - np.concatenate([part.multiply(part @ inverse).sum(axis=1) for part in parts])

    def score(users: Users) -> np.ndarray:
        history = _liking(users.stars)
        explained = (columns @ (inverse @ (history @ columns).toarray().T)).T
        dense = history.toarray()
        return dense - (dense - explained) / diagonal

    return score


def _ridge_inverse(rows: sparse.csr_array, penalty: float) -> np.ndarray:
    """(RRᵀ + λI)⁻¹, built and inverted in place."""
    size, columns = rows.shape[0], rows.T.tocsr()
    gram = np.empty((size, size), np.float32)
    for part in chunks(size, 512):
        (rows[part] @ columns).toarray(out=gram[part])
    gram[np.diag_indices(size)] += penalty
    factor = lapack.spotrf(gram.T, overwrite_a=True)[0]  # Cholesky's: one triangle, then zeros
    inverse = lapack.spotri(factor, overwrite_c=True)[0].T
    for part in chunks(size, 512):
        inverse[: part.stop, part] += np.triu(inverse[part, : part.stop].T, 1 - part.start)
    return inverse


def _liking(stars: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(((stars.data / 5) ** 2, stars.indices, stars.indptr), stars.shape)
