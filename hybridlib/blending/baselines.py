"""The two baseline hybrids that are not a weighted sum of the constituents' scores."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hybridlib.blending.arena import Arena
from hybridlib.blending.cases import arrange
from hybridlib.machine import chunks, on_all_cores

Combiner = Callable[[Arena, slice], np.ndarray]  # gives case × candidate scores for some cases


def borda_count(arena: Arena, part: slice) -> np.ndarray:
    """Each constituent gives a candidate one point for every candidate that it beats."""
    cases = arena.cases
    scores = np.where(cases.items[part, None] < 0, np.float32(np.inf), cases.scores[part] + 0)
    # One integer sorts by score and then by lottery: a float's bits, flipped if it is negative.
    bits = scores.view(np.int32).astype(np.int64)
    keys = np.where(bits < 0, bits ^ 0x7FFFFFFF, bits) << 32 | cases.lottery[part, None]
    points = np.empty_like(scores)
    np.put_along_axis(points, keys.argsort(axis=2), np.arange(scores.shape[2]), axis=2)
    return points.sum(axis=1)


def fit_stream(validation: Arena) -> Combiner:
    """STREAM (Bao, Bergman and Thompson, 2009): linear regression on scores and rating counts.

    Validation holds only top ratings, which leaves nothing to regress on. So the model learns to
    tell each validation target (1) from its negatives (0).
    """

    def moments(part: slice) -> np.ndarray:
        cases = validation.cases
        is_target = np.arange(cases.items.shape[1]) == cases.targets[part, None]
        table = np.concatenate([_features(validation, part), is_target[:, None]], 1, dtype=float)
        return np.matmul(table, table.transpose(0, 2, 1)).sum(axis=0)

    gram = np.sum(on_all_cores(moments, _parts(validation)), axis=0)
    weights = np.linalg.lstsq(gram[:-1, :-1], gram[:-1, -1], rcond=1e-10)[0].astype(np.float32)
    return lambda arena, part: np.einsum("k,ckw->cw", weights, _features(arena, part))


def outcomes_of(combine: Combiner, arena: Arena) -> np.ndarray:
    """Case × (the target's rank, EPC, EILD) when candidates are ranked by `combine`."""
    cases = arena.cases

    def outcomes(part: slice) -> np.ndarray:
        items, lottery = cases.items[part].copy(), cases.lottery[part].copy()
        alone = arrange(combine(arena, part)[:, None], items, lottery, cases.targets[part])
        return replace(arena, cases=alone).outcomes(np.array([1.0, 0.0]))[:, 0]

    return np.concatenate(on_all_cores(outcomes, _parts(arena)))


def _features(arena: Arena, part: slice) -> np.ndarray:
    """Case × feature × candidate: the scores, the user's and the item's rating counts, and 1."""
    items, train = arena.cases.items[part], arena.split.train
    activity = np.diff(train.stars.indptr)[arena.split.users[part], None] / train.stars.shape[1]
    meta = np.stack(np.broadcast_arrays(activity, train.popularity[items], 1), axis=1)
    features = np.concatenate([arena.cases.scores[part], meta], axis=1, dtype=np.float32)
    return np.where(items[:, None] < 0, np.float32(0), features)


def _parts(arena: Arena) -> list[slice]:
    n, width = arena.cases.items.shape
    return chunks(n, 32_000 // width)
