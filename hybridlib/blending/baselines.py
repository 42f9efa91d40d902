"""The two baseline hybrids that are not a weighted sum of the constituents' scores."""

from collections.abc import Callable

import numpy as np

from hybridlib.blending.ranker import Candidates
from hybridlib.protocol import Split
from hybridlib.runtime import chunks, on_all_cores

# Gives one score for each candidate of some of a split's cases.
Combiner = Callable[[Candidates, Split, slice], np.ndarray]


def borda_count(candidates: Candidates, split: Split, cases: slice) -> np.ndarray:
    """Each constituent gives a candidate one point for every candidate that it beats."""
    items, scores = candidates.of(cases)
    width = items.shape[1]
    # One integer sorts by score and then by tie order: a float's bits, flipped if it is negative.
    bits = np.where(items[:, None] < 0, np.float32(np.inf), scores + 0).view(np.int32)
    keys = np.where(bits < 0, bits ^ 0x7FFFFFFF, bits).astype(np.int64) * width - np.arange(width)
    points = np.empty_like(scores)
    np.put_along_axis(points, keys.argsort(axis=2), np.arange(width), axis=2)
    return (points + 0 * scores).sum(axis=1)  # what is ruled out stays NaN


def no_opinion(candidates: Candidates, split: Split, cases: slice) -> np.ndarray:
    """Every candidate is tied. Among negatives, the order of ties is random."""
    return np.zeros(candidates.items[cases].shape, np.float32)


def fit_stream(candidates: Candidates, validation: Split) -> Combiner:
    """STREAM (Bao, Bergman and Thompson, 2009): linear regression on scores and rating counts.

    Only relevant items count in validation, which leaves no ratings to regress on. So the model
    learns to tell the relevant candidates (1) from the others (0).
    """

    def moments(cases: slice) -> np.ndarray:
        items = candidates.items[cases]
        hits = np.take_along_axis(validation.relevant[cases].toarray(), items, 1)
        table = np.hstack([_features(candidates, validation, cases), hits[:, None]], dtype=float)
        table = np.where((items >= 0)[:, None] & ~np.isnan(table.sum(1, keepdims=True)), table, 0)
        return np.matmul(table, table.transpose(0, 2, 1)).sum(axis=0)

    gram = np.sum(on_all_cores(moments, small_parts(candidates)), axis=0)
    weights = np.linalg.lstsq(gram[:-1, :-1], gram[:-1, -1], rcond=1e-10)[0].astype(np.float32)
    return lambda *cases: np.einsum("k,ckw->cw", weights, _features(*cases))


def small_parts(candidates: Candidates) -> list[slice]:
    n, width = candidates.items.shape
    return chunks(n, 32_000 // width)


def _features(candidates: Candidates, split: Split, cases: slice) -> np.ndarray:
    """Case × feature × candidate: the scores, the user's and the item's rating counts, and 1."""
    (items, scores), train = candidates.of(cases), split.train
    activity = np.diff(train.stars.indptr)[split.users[cases], None] / train.stars.shape[1]
    meta = np.stack(np.broadcast_arrays(activity, train.popularity[items], 1), axis=1)
    return np.concatenate([scores, meta], axis=1, dtype=np.float32)
