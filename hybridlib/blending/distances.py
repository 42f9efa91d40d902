"""How far apart two items are: 1 − the cosine of their attributes, audiences or given vectors."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hybridlib.blending._kernel import Vectors, tabulate
from hybridlib.data.dataset import Dataset
from hybridlib.data.feedback import LIKED
from hybridlib.errors import InputError
from hybridlib.recommenders import Training


def item_vectors(data: Dataset, train: Training, kind: Any, order: np.ndarray) -> Vectors:
    """By "attributes", "audience", the paper's "similarity" of likers, or a DataFrame's rows.

    Profiles are numbered in the `order` of their items. See lesson 3.
    """
    similarity = isinstance(kind, str) and kind == "similarity"
    if isinstance(kind, pd.DataFrame):
        rows = _own_vectors(data, kind)
    elif similarity:
        rows = (train.stars >= LIKED).T.tocsr().astype(np.float32)
    elif kind == "attributes" and train.item_attributes is not None:
        rows = train.item_attributes
    else:
        rows = train.seen.T.tocsr()

    squares = rows.astype(float).power(2).sum(axis=1)
    n, total = np.count_nonzero(squares), np.where(squares > 0, squares, 1) ** -0.5 @ rows
    cosine = float((total @ total - n) / max(n * (n - 1), 1))  # the mean over pairs

    numbers: dict[bytes, int] = {}
    profile = np.empty(rows.shape[0], np.int32)
    for item, start, stop in zip(order, rows.indptr[order], rows.indptr[order + 1], strict=True):
        key = rows.indices[start:stop].tobytes() + rows.data[start:stop].tobytes()
        profile[item] = numbers.setdefault(key, len(numbers))
    examples = np.unique(profile, return_index=True)[1]
    distinct = rows[examples]
    holders = np.bincount(distinct.indices, minlength=rows.shape[1])
    return Vectors(
        profile,
        distinct.indptr.astype(np.uint32),
        distinct.indices.astype(np.uint32),
        distinct.data.astype(np.float32),
        squares[examples],
        (np.cumsum(holders) - holders).astype(np.uint32),
        similarity,
        cosine if similarity else 1 - cosine,
        np.empty((0, 0), np.float32),
    )


def with_table(vectors: Vectors, profiles: int) -> Vectors:
    """Work out the distances between the first profiles once. Others are worked out as needed."""
    return vectors._replace(table=tabulate(vectors, np.arange(profiles)))


def between(vectors: Vectors, items: np.ndarray) -> np.ndarray:
    """The square table for the items with these row numbers."""
    profiles, keys = np.unique(vectors.profile[items], return_inverse=True)
    return tabulate(vectors, profiles)[np.ix_(keys, keys)].astype(float)


def tell_apart(attributes: sparse.csr_array | None) -> bool:
    """Whether at least two rows have labels, and not the same ones."""
    if attributes is None:
        return False
    holders = np.bincount(attributes.indices)
    return bool((holders[holders > 0] < np.count_nonzero(np.diff(attributes.indptr))).any())


def _own_vectors(data: Dataset, table: pd.DataFrame) -> sparse.csr_array:
    rows, numbers = data.item_ids.rows(table.index), table.select_dtypes(["number", "bool"])
    values = numbers.to_numpy(float, na_value=np.nan)
    if values.shape != table.shape or not np.isfinite(values).all():
        raise InputError("The table in distance= must hold finite numbers, with ids as its index.")
    if np.count_nonzero(rows >= 0) < len(data.items) / 2 or not table.index.is_unique:
        raise InputError(
            f"The table in distance= has {np.count_nonzero(rows >= 0):,} rows for "
            f"{len(data.items):,} items: index it by item id, with one row for each."
        )
    vectors = np.zeros((len(data.items), table.shape[1]))
    vectors[rows[rows >= 0]] = values[rows >= 0]
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return sparse.csr_array((vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32))
