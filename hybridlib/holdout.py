"""Which ratings are held out: at random, each user's latest, by date, or as given."""

from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from hybridlib.data.dataset import Dataset
from hybridlib.data.feedback import relevance_threshold
from hybridlib.errors import InputError
from hybridlib.recommenders.interface import shuffle_keys, steps_back
from hybridlib.settings import Settings

TRAINING, VALIDATION, TEST = 0, 1, 2


def holdout_kind(holdout: Any) -> str:
    """One of random, time, dates and given."""
    if isinstance(holdout, str) and holdout in ("random", "time"):
        return holdout
    if isinstance(holdout, list | tuple) and len(holdout) == 2:
        if all(isinstance(each, pd.DataFrame) for each in holdout):
            return "given"
        if all(isinstance(each, str | date | np.datetime64) for each in holdout):
            return "dates"
    raise InputError(
        'holdout must be "random", "time", two dates such as ("2015-01-01", "2016-01-01"), or two '
        "DataFrames of user and item: the validation pairs, and then the test pairs."
    )


def probe_share(data: Dataset, settings: Settings) -> float:
    """The share of ratings that each split holds out. Small data needs more, to be steady."""
    if settings.probe != "auto":
        return settings.probe
    least, most, wanted = (0.014, 0.1, 1500) if settings.sampled else (0.1, 0.2, 4000)
    threshold = relevance_threshold(data.feedback, data.stars, settings.sampled)
    relevant = max(1, int(np.sum(data.stars >= threshold)))
    if relevant * least >= wanted:
        return least
    return min(float(np.ceil(100 * wanted / relevant)) / 100, most)


def assign_roles(data: Dataset, settings: Settings, seed: int) -> np.ndarray:
    """TRAINING, VALIDATION or TEST for each of `data.ratings`. See lessons 1 and 9."""
    kind = holdout_kind(settings.holdout)
    if kind == "given":
        return _given(data, *settings.holdout)
    if kind == "dates":
        return _by_date(data, settings.holdout)
    share = probe_share(data, settings)
    if kind == "random" and settings.sampled:
        return _of_all_ratings(len(data.ratings), share, seed)
    return _last_of_each_user(data, _times(data) if kind == "time" else None, share, seed)


def _of_all_ratings(n: int, share: float, seed: int) -> np.ndarray:
    """The paper's way: a test probe from all ratings, and a validation probe from the rest."""
    shuffled, tested = np.random.default_rng([seed, 0]).permutation(n), round(share * n)
    roles = np.full(n, TRAINING, np.int8)
    roles[shuffled[:tested]] = TEST
    roles[shuffled[tested : tested + round(share * (n - tested))]] = VALIDATION
    return roles


def _last_of_each_user(data: Dataset, times: Any, share: float, seed: int) -> np.ndarray:
    """With no times the order is random. Everyone keeps at least one rating for training."""
    users, items = data.pairs
    if times is not None and np.mean(pd.Series(times).groupby(users).nunique() > 1) < 0.1:
        raise InputError(
            f"Nearly every user of {data.name} has one time for all their ratings, so none is the "
            'latest: use holdout="random", or two dates.'
        )
    steps = steps_back(users, items, np.zeros(len(users)) if times is None else times, seed)
    counts = np.bincount(users)
    # Fractions are rounded at random, so that users with few ratings are tested too.
    fraction = shuffle_keys(np.arange(len(counts)), seed) / 2.0**64
    tested, held_out = (np.minimum(n * share * counts + fraction, counts - 1) // 1 for n in (1, 2))
    return (steps < tested[users]).astype(np.int8) + (steps < held_out[users])


def _by_date(data: Dataset, dates: Any) -> np.ndarray:
    times, parsed = _times(data), pd.to_datetime(dates, format="ISO8601", utc=True, errors="coerce")
    if parsed.hasnans or parsed[0] >= parsed[1]:
        raise InputError('Write the dates of holdout like "2015-01-31", the earlier one first.')
    roles = np.searchsorted([each.timestamp() for each in parsed], times, "right")
    if len(np.unique(roles)) < 3:
        first, second = pd.to_datetime(np.quantile(times, [0.8, 0.9]), unit="s", errors="coerce")
        raise InputError(
            "holdout needs ratings before, between and after its dates: for a tenth in each probe, "
            f'pass ("{first!s:.19}", "{second!s:.19}").'
        )
    return roles.astype(np.int8)


def _given(data: Dataset, validation: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    roles = np.full(len(data.ratings), TRAINING, np.int8)
    known = pd.MultiIndex.from_arrays(data.pairs)
    for role, name, table in (VALIDATION, "validation", validation), (TEST, "test", test):
        pairs = pd.MultiIndex.from_arrays(pair_rows(data, table, f"The {name} table of holdout"))
        rows = known.get_indexer(pairs)
        if (rows < 0).any():
            raise InputError(
                f"Row {table.index[rows.argmin()]} of the {name} pairs is not in the data: load "
                "the training, validation and test ratings together, with pd.concat."
            )
        if roles[rows].any():
            raise InputError("Some pairs are in both tables of holdout: keep each in one only.")
        roles[rows] = role
    if roles.all():
        raise InputError("holdout leaves nothing to train on: load the training ratings too.")
    return roles


def pair_rows(data: Dataset, table: pd.DataFrame, name: str) -> list[np.ndarray]:
    """The row numbers of a table's users and of its items, with −1 for unknown ids."""
    rows = []
    for ids in data.user_ids, data.item_ids:
        column = table.get(ids.kind, table.get(f"{ids.kind}_id"))
        if column is None:
            raise InputError(f"{name} has no column {ids.kind!r}: name its columns user and item.")
        rows.append(ids.rows(column))
    return rows


def _times(data: Dataset) -> np.ndarray:
    if data.times is None:
        raise InputError(
            f"{data.name} has no usable times: name their column with time= when you load it, or "
            'use holdout="random".'
        )
    return data.times
