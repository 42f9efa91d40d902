"""Reads a column of dates or timestamps as seconds since 1970."""

import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from hybridlib.data.cells import MISSING, distinct


def readings(column: pd.Series, dates: str | None) -> list[np.ndarray]:
    """Each way to read the column, with NaN for no time: 01/02/2024 has two, and "soon" none."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return [_seconds(column)]
    with suppress(pa.ArrowException, OverflowError):  # millions of plain numbers, read at once
        return [_in_seconds(pa.array(column, from_pandas=True).cast(pa.float64(), safe=False))]
    codes, texts = distinct(column)
    texts = texts.mask(texts.str.lower().isin(MISSING))
    if texts.isna().all():
        return []
    usual = texts[np.bincount(codes, texts.notna()[codes]).argmax()]
    with warnings.catch_warnings(action="ignore"):
        guesses = [guess_datetime_format(usual, dayfirst) for dayfirst in (False, True)]
    short = [
        f"{day}{hour}" for day in ("%m/%d/%y", "%d/%m/%y", "%d.%m.%y") for hour in ("", " %H:%M")
    ]
    formats = [
        f
        for f in dict.fromkeys([*guesses, *short])
        if f and not f.startswith(("%Y-%d", "%Y/%d", "%Y.%d"))
    ]
    formats = [
        f for f in formats if not dates or not f.startswith("%m" if dates == "dmy" else "%d")
    ]
    found = [_in_seconds(pd.to_numeric(texts, errors="coerce"))]
    found += [
        _seconds(pd.to_datetime(texts, format=form, utc=True, errors="coerce"))
        for form in ["ISO8601", *formats]
    ]
    read = [np.isfinite(times)[codes].sum() for times in found]
    best = {t.tobytes(): t for t, count in zip(found, read, strict=True) if count == max(read)}
    return (
        [t[codes] for t in best.values()] if max(read) >= 0.99 * texts.notna()[codes].sum() else []
    )


def _seconds(dates: pd.Series) -> np.ndarray:
    since = pd.to_datetime(dates, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
    return since.dt.total_seconds().to_numpy(float, na_value=np.nan)


def _in_seconds(numbers: pa.Array | pd.Series) -> np.ndarray:
    """Milliseconds and finer units become seconds, and so do dates like 20240131."""
    times = np.array(numbers, float)
    times[np.isinf(times)] = np.nan
    low, high = np.fmin.reduce(times, initial=np.inf), np.fmax.reduce(times, initial=0)
    if 1900_00_00 < low <= high < 2100_00_00:
        days = _seconds(pd.to_datetime(pd.Series(times), format="%Y%m%d", errors="coerce"))
        return days if np.isnan(days).sum() == np.isnan(times).sum() else times
    return times / 1000.0 ** sum(high > limit for limit in (1e11, 1e14, 1e17))
