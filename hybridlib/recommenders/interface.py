"""A recommender is a function that learns from `Training` and returns a function that scores.

The scoring function takes `Users` and returns an array with a row for each of them and a column
for each item. Higher is better, and any scale will do.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

Shared = TypeVar("Shared")


class Unsuitable(Exception):
    """A recommender cannot work on this data, or for these users. The message says why."""


def ones_at(stars: sparse.csr_array) -> sparse.csr_array:
    """1 for every rated pair, a rating of 0 included."""
    return sparse.csr_array((np.ones_like(stars.data), stars.indices, stars.indptr), stars.shape)


@dataclass(frozen=True, eq=False)
class Users:
    """Some users to score: their ratings, their attributes and their rows in the training data."""

    stars: sparse.csr_array
    attributes: sparse.csr_array | None = None
    known_rows: np.ndarray | None = None  # None for a visitor

    def __len__(self) -> int:
        return self.stars.shape[0]

    @cached_property
    def seen(self) -> sparse.csr_array:
        return ones_at(self.stars)

    @property
    def rows(self) -> np.ndarray:
        """Row numbers in `Training.stars`. A recommender that needs them abstains for visitors."""
        if self.known_rows is None:
            raise Unsuitable("a visitor has no row in the training data")
        return self.known_rows


@dataclass(frozen=True, eq=False)
class Training:
    """All that a recommender may learn from. `stars` is users × items, from 0 to 5."""

    stars: sparse.csr_array
    item_attributes: sparse.csr_array | None = None
    user_attributes: sparse.csr_array | None = None
    seed: int = 0
    user_ids: pd.Index | None = None
    item_ids: pd.Index | None = None
    notes: list[str] = field(default_factory=list)  # what a recommender had to adjust
    _shared: dict[Any, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def seen(self) -> sparse.csr_array:
        return ones_at(self.stars)

    @cached_property
    def popularity(self) -> np.ndarray:
        """The share of users who rated each item: equation 6."""
        users, items = self.stars.shape
        return (np.bincount(self.stars.indices, minlength=items) / users).astype(np.float32)

    def users(self, rows: Any) -> Users:
        """The users in these rows, ready to be scored."""
        rows = np.asarray(rows)
        attributes = None if self.user_attributes is None else self.user_attributes[rows]
        return Users(self.stars[rows], attributes, rows)

    def once(self, compute: "Callable[[Training], Shared]") -> Shared:
        """`compute(self)`, remembered, so that related recommenders can share the costly part."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        return self._shared[compute]


Scorer = Callable[[Users], np.ndarray]
Recommender = Callable[[Training], Scorer]
