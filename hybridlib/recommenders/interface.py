"""A recommender is a function that learns from `Training` and returns a function that scores.

The scoring function takes `Users` and returns an array with a row for each of them and a column
for each item. Higher is better, any scale will do, and −inf rules an item out. See lessons 2 and 8.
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


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """Other values for the same stored pairs."""
    return sparse.csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)


def shuffle_keys(numbers: np.ndarray, seed: int) -> np.ndarray:
    """Keys that put these numbers in a seeded random order, whichever others are present."""
    return pd.util.hash_array(pd.util.hash_array(numbers.astype(np.uint64)) + np.uint64(seed))


def steps_back(users: np.ndarray, items: np.ndarray, times: np.ndarray, seed: int) -> np.ndarray:
    """For each rating, how many later ones its user has. Equal times go in a seeded order."""
    order = np.lexsort((shuffle_keys(users.astype(np.int64) << 32 | items, seed), times, users))
    steps = np.empty(len(users), np.int32)
    steps[order] = np.cumsum(np.bincount(users))[users[order]] - 1 - np.arange(len(users))
    return steps


@dataclass(frozen=True, eq=False)
class Users:
    """Some users to score: their ratings, their attributes and their rows in the training data."""

    stars: sparse.csr_array
    attributes: sparse.csr_array | None = None
    known_rows: np.ndarray | None = None  # None for a visitor
    times: sparse.csr_array | None = None  # of each rating, in seconds since 1970
    seed: int = 0

    def __len__(self) -> int:
        return self.stars.shape[0]

    @cached_property
    def seen(self) -> sparse.csr_array:
        """1 for every rated pair, a rating of 0 included."""
        return with_values(self.stars, np.ones_like(self.stars.data))

    @cached_property
    def steps_back(self) -> sparse.csr_array:
        """0 for each user's latest rating, 1 for the one before. All of a visitor's are 0."""
        if self.known_rows is None:
            return with_values(self.stars, np.zeros(self.stars.nnz, np.int32))
        if self.times is None:
            raise Unsuitable("the ratings have no times")
        owners = np.repeat(self.known_rows, np.diff(self.times.indptr))
        steps = steps_back(owners, self.times.indices, self.times.data, self.seed)
        return with_values(self.times, steps)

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
    times: sparse.csr_array | None = None
    eligible: int | None = None  # so many of the most rated items can lead a list
    notes: list[str] = field(default_factory=list)  # what a recommender had to adjust
    _shared: dict[Any, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def seen(self) -> sparse.csr_array:
        return Users(self.stars).seen

    @cached_property
    def steps_back(self) -> sparse.csr_array:
        return self.users(np.arange(self.stars.shape[0])).steps_back

    @cached_property
    def raters(self) -> np.ndarray:
        """The number of users who rated each item."""
        return np.bincount(self.stars.indices, minlength=self.stars.shape[1])

    @cached_property
    def popularity(self) -> np.ndarray:
        """The share of users who rated each item: equation 6."""
        return (self.raters / self.stars.shape[0]).astype(np.float32)

    def users(self, rows: Any) -> Users:
        """The users in these rows, ready to be scored."""
        rows = np.asarray(rows)
        attributes = None if self.user_attributes is None else self.user_attributes[rows]
        times = None if self.times is None else self.times[rows]
        return Users(self.stars[rows], attributes, rows, times, self.seed)

    def once(self, compute: "Callable[[Training], Shared]") -> Shared:
        """`compute(self)`, remembered, so that related recommenders can share the costly part."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        return self._shared[compute]


Scorer = Callable[[Users], np.ndarray]
Recommender = Callable[[Training], Scorer]
