"""Lists, and all that an objective may ask about them. See lessons 3 and 10."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from hybridlib import metrics
from hybridlib.blending import _kernel
from hybridlib.blending.ranker import in_blocks
from hybridlib.data.dataset import Dataset
from hybridlib.errors import InputError
from hybridlib.protocol import Split
from hybridlib.recommenders import Training


@dataclass(frozen=True, eq=False, repr=False)
class Lists:
    """One method's lists on one split: a row for each list, and a column for each place.

    Inside the search, the arrays have a leading axis with many hybrids.
    """

    items: np.ndarray  # row numbers in `data.items`; −1 pads a short list
    cases: np.ndarray  # which of the split's cases these are
    split: Split
    data: Dataset
    vectors: _kernel.Vectors

    @property
    def train(self) -> Training:
        """What the lists were made from."""
        return self.split.train

    @property
    def users(self) -> np.ndarray:
        """Who gets each list, as row numbers in `data.users`."""
        return self.split.users[self.cases]

    @property
    def top(self) -> np.ndarray:
        """The places that accuracy looks at: the first 10, unless the catalogue is small."""
        return self.items[..., : self.split.cutoff]

    @cached_property
    def ranks(self) -> np.ndarray:
        """The rank of each of a user's relevant items: inf if it is not listed, NaN as padding."""
        relevant = self.split.relevant
        bounds = relevant.indptr[self.cases], relevant.indptr[self.cases + 1]
        ranks = _kernel.ranks_in(self._stacked, *bounds, relevant.indices, relevant.shape[1])
        return ranks.reshape(*self.items.shape[:-1], -1)

    @property
    def popularity(self) -> np.ndarray:
        """The share of users who rated each listed item in training."""
        return self.values(self.train.popularity)

    @property
    def distances(self) -> "PairDistances":
        return PairDistances(self)

    def values(self, column: str | pd.Series | np.ndarray) -> np.ndarray:
        """A number for each listed item, and NaN where there is none.

        Name a column of `data.items`, or give a Series by item id, or an array in its row order.
        """
        if isinstance(column, str):
            column = item_column(self.data, column, numeric=True)
        if isinstance(column, pd.Series):
            column = column.reindex(self.data.items.index).to_numpy(float, na_value=np.nan)
        if np.shape(column) != (len(self.data.items),):
            raise InputError(f"Give values one number for each of {len(self.data.items):,} items.")
        return np.concatenate([column, [np.nan]]).take(self.items)

    def of(self, some: np.ndarray) -> "Lists":
        """Only these rows."""
        return replace(self, items=self.items[..., some, :], cases=self.cases[some])

    @property
    def _stacked(self) -> np.ndarray:
        return np.require(self.items.reshape(-1, *self.items.shape[-2:]), np.int32, ["C", "W"])


@dataclass(frozen=True)
class PairDistances:
    """The distances within each list, for `metrics.eild`."""

    lists: Lists

    def weighted_sum(self, weights_for: Callable[[int], np.ndarray]) -> Any:
        *shape, length = self.lists.items.shape
        weights = _for_each_length(weights_for, length, metrics.DISCOUNT)
        return _kernel.pair_sums(self.lists._stacked, weights, self.lists.vectors).reshape(shape)


@cache
def _for_each_length(weights_for: Callable, longest: int, discount: float) -> np.ndarray:
    """Both directions of a pair are added. They are remembered for as long as `discount` holds."""
    table = np.zeros((longest + 1, in_blocks(longest * (longest - 1) // 2)), np.float32)
    for n, row in enumerate(table):
        both = (weights_for(n) + weights_for(n).T)[np.tril_indices(n, -1)]
        row[: len(both)] = both
    return table


def item_column(data: Dataset, name: str, numeric: bool = False) -> pd.Series:
    table = data.items.select_dtypes("number") if numeric else data.items
    if name not in table:
        kind = "column of numbers" if numeric else "column"
        choices = f"use {', '.join(table)}, or " if table.shape[1] else ""
        raise InputError(f"The items have no {kind} {name!r}: {choices}load a table with items=.")
    return table[name]
