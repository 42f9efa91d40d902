"""Reads the results of a model trained elsewhere, and refuses those that saw the answers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hybridlib.data.dataset import Dataset
from hybridlib.errors import InputError
from hybridlib.holdout import pair_rows
from hybridlib.protocol import Split


def read_scores(name: str, table: Any, data: Dataset, split: Split) -> sparse.csr_array:
    """From rows of user, item and score (or rank, or in order), or from a dict of lists."""
    what = f"The {split.name} table of {name}"
    if isinstance(table, Mapping):
        table = pd.Series(table).explode().dropna().rename_axis("user").reset_index(name="item")
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise InputError(f"{what} must be a DataFrame of user, item and score, or a dict of lists.")
    users, items = pair_rows(data, table, what)
    if (unknown := (users < 0) | (items < 0)).any():
        raise InputError(
            f"{what} has ids not in the data, as in row {table.index[unknown.argmax()]}: "
            f'use the ids of study.training("{split.name}").'
        )
    if "score" in table or "rank" in table:
        column = table["score" if "score" in table else "rank"]
        values = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
        if (np.isposinf(values) | (np.isnan(values) & column.notna())).any():
            raise InputError(f"{what} must have finite numbers in its column {column.name!r}.")
        values = values if "score" in table else -values
    elif table.shape[1] == 2:
        values = -pd.Series(users).groupby(users).cumcount().to_numpy(float)
    else:
        raise InputError(f"{what} has no column score or rank: rename the one that orders it.")
    if pd.MultiIndex.from_arrays([users, items]).has_duplicates:
        raise InputError(f"{what} has a user and item twice: keep one row for each pair.")
    kept = np.isfinite(values)
    _refuse_if_filtered(what, users[kept], items[kept], data, split)
    return sparse.csr_array((values[kept], (users[kept], items[kept])), split.train.stars.shape)


def _refuse_if_filtered(what: str, users: Any, items: Any, data: Dataset, split: Split) -> None:
    """A model leaves out what it was trained on. So one that saw the probe never lists it."""
    size, (owners, held_out) = len(data.items), (side[split.probe] for side in data.pairs)
    unseen = split.train.seen[users, items] == 0
    per_user = np.bincount(owners, minlength=len(data.users))
    per_item = np.bincount(held_out, minlength=size)
    expected = np.minimum(per_user[users] * per_item[items] / len(owners), 1) @ unseen
    found = np.isin(users * size + items, owners.astype(np.int64) * size + held_out).sum()
    if expected >= 20 and found <= expected / 50:
        evidence = f"it has {found} of them where popularity alone gives {expected:.0f}"
        raise leak(what, split, evidence)


def leak(what: str, split: Split, evidence: str) -> InputError:
    return InputError(
        f"{what} was evidently trained on the held-out pairs, since {evidence}: train it on "
        f'study.training("{split.name}") alone, from a study with the same seed and holdout.'
    )
