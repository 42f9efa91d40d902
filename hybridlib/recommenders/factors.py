"""Latent factor models."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

from hybridlib.recommenders.interface import Scorer, Training, Unsuitable, Users

MOST_FACTORS = 150


def pure_svd(train: Training, factors: int) -> Scorer:
    """Project a user's ratings on the top singular vectors (Cremonesi, Koren and Turrin, 2010)."""
    # At full rank the projection returns the ratings unchanged, and every unseen item scores 0.
    room = max(1, min(train.stars.shape) // 2)
    if room < MOST_FACTORS:
        fewer = max(1, factors * room // MOST_FACTORS)
        train.notes.append(f"PureSVD{factors} uses {fewer} factors, because the data is small.")
        factors = fewer
    shared = factors <= MOST_FACTORS
    vectors = train.once(_item_vectors) if shared else _item_vectors(train, factors)
    return lambda users: (users.stars @ vectors)[:, :factors] @ vectors[:, :factors].T


def _item_vectors(train: Training, factors: int = MOST_FACTORS) -> np.ndarray:
    if min(train.stars.shape) < 2 or not train.stars.data.any():
        raise Unsuitable("there are too few ratings to factorise")
    rank = min(factors, min(train.stars.shape) // 2)
    _, values, vectors = svds(train.stars, rank, rng=train.seed)
    order = np.argsort(-values)
    return vectors[order[values[order] > 1e-3 * values.max()]].T.copy()


def wrmf(train: Training) -> Scorer:
    """Weighted matrix factorisation (Hu, Koren and Volinsky, 2008), with MyMediaLite's settings."""
    from implicit.cpu.als import AlternatingLeastSquares

    model = AlternatingLeastSquares(
        factors=10,
        regularization=0.015,
        alpha=2.0,
        iterations=15,
        num_threads=1,
        random_state=train.seed,
    )
    model.fit(sparse.csr_matrix(train.seen), show_progress=False)

    def score(users: Users) -> np.ndarray:
        tastes = model.recalculate_user(np.arange(len(users)), sparse.csr_matrix(users.seen))
        return tastes @ model.item_factors.T

    return score
