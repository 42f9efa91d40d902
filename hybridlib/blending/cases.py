"""Normalised scores for each case's candidates, laid out as the kernel reads them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from hybridlib.blending.lanes import LANES, fill, larger, largest, load, smaller, smallest, store
from hybridlib.errors import InputError
from hybridlib.machine import chunks, compiled, on_all_cores
from hybridlib.recommenders import Scorer, Users


class Cases(NamedTuple):
    """Candidates come likely winners first, and are padded to whole blocks with −1 and NaN."""

    scores: np.ndarray  # case × constituent × candidate
    bounds: np.ndarray  # case × (lowest, highest of each constituent) × block
    items: np.ndarray  # case × candidate: row numbers in the catalogue
    lottery: np.ndarray  # case × candidate: the higher number wins a tie
    targets: np.ndarray  # the position of each case's target among its candidates
    sizes: np.ndarray  # the number of real candidates in each case


def normalised_scores(name: str, scorer: Scorer, users: Users) -> np.ndarray:
    """Z-scores over each user's unseen catalogue, so that constituents share a scale."""
    returned = scorer(users)
    try:
        scores = np.asarray(returned)
        scores = scores if scores.dtype == np.float32 else scores.astype(float)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} returned a {type(returned).__name__}: return a dense NumPy array of numbers."
        ) from None
    if scores.shape != users.stars.shape:
        raise InputError(
            f"{name} returned scores of shape {scores.shape}: return a row for each user and a "
            f"column for each item, here {users.stars.shape}."
        )
    seen = np.repeat(np.arange(len(users)), np.diff(users.stars.indptr)), users.stars.indices
    unseen = np.maximum(scores.shape[1] - np.diff(users.stars.indptr), 1)[:, None]
    z = np.array(scores, order="C")
    z[seen] = 0  # these are never candidates, so whatever they scored is ignored
    mean = z.sum(axis=1, keepdims=True, dtype=float) / unseen
    if not np.isfinite(mean).all():
        raise InputError(
            f"{name} returned NaN or infinite scores: give every item a finite one, for example "
            "with np.nan_to_num."
        )
    z -= mean.astype(z.dtype)
    z[seen] = 0
    spread = np.sqrt(np.einsum("ui,ui->u", z, z)[:, None] / unseen)
    flat = spread <= 4 * np.finfo(z.dtype).eps * np.abs(mean)  # no opinion, but for rounding
    z *= (1 / np.where(flat, np.inf, spread)).astype(z.dtype)
    return z.astype(np.float32, copy=False)


def score_candidates(
    scorers: Mapping[str, Scorer], users: Users, owners: np.ndarray, items: np.ndarray, out: Any
) -> None:
    """Fill out[case, constituent] for the cases' `items`. Case c belongs to users[owners[c]]."""
    positions = owners[:, None] * users.stars.shape[1] + items

    def score(job: tuple[int, str]) -> None:
        k, name = job
        out[:, k] = normalised_scores(name, scorers[name], users).take(positions)

    on_all_cores(score, enumerate(scorers), worthwhile=len(users) > 1)


def batch_size(items: int) -> int:
    """How many users to score at once."""
    return max(1, min(512, 4_000_000 // items))


def pad(items: np.ndarray) -> np.ndarray:
    return np.pad(items, ((0, 0), (0, -items.shape[1] % LANES)), constant_values=-1)


def arrange(scores: np.ndarray, items: np.ndarray, lottery: np.ndarray, targets: Any = 0) -> Cases:
    """Reorder padded candidates in place. The targets start at these positions."""
    n, constituents, width = scores.shape
    blocks = -(-width // LANES**2) * LANES
    bounds = np.full((n, 2 * constituents, blocks), np.nan, np.float32)
    targets = np.full(n, targets, np.uint32)

    def arrange_part(part: slice) -> None:
        promise = np.where(items[part] < 0, -np.inf, scores[part].max(axis=1))
        order = np.argsort(-promise, axis=1)
        targets[part] = (order == targets[part, None]).argmax(axis=1)
        for array in items, lottery:
            array[part] = np.take_along_axis(array[part], order, axis=1)
        _reorder(scores[part], order, items[part], np.empty(width, np.float32), bounds[part])

    on_all_cores(arrange_part, chunks(n, 250_000 // width))
    return Cases(scores, bounds, items, lottery, targets, np.count_nonzero(items >= 0, axis=1))


@compiled
def _reorder(scores: Any, order: Any, items: Any, copy: Any, bounds: Any) -> None:
    for case in range(len(scores)):
        for k, row in enumerate(scores[case]):
            for i in range(len(row)):
                copy[i] = row[order[case, i]] if items[case, i] >= 0 else np.nan
            for start in range(0, len(row), LANES):
                block = load(copy, start)
                store(row, start, block)
                if items[case, start] >= 0:
                    store(copy, start, smallest(smaller(block, fill(np.inf))))
                    bounds[case, 2 * k, start // LANES] = copy[start]
                    store(copy, start, largest(larger(block, fill(-np.inf))))
                    bounds[case, 2 * k + 1, start // LANES] = copy[start]
