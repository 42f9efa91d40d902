"""Reads a column of dates or timestamps as seconds since 1970."""

import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from hybridlib.data.cells import MISSING, distinct, filled
from hybridlib.data.files import TEXT

DAY = r"^(\d\d?)[-/.] ?(\d\d?)[-/.] ?"
ORDERS = {"mdy": r"\3-\1-\2", "dmy": r"\3-\2-\1"}


def looks_like_time(column: pd.Series) -> bool:
    """Whether a column holds dates, or seconds since 1970 (all 0 where they were blanked)."""
    texts, dates = filled(column), r"[0-9]{9,}(\.[0-9]*)?|[0-9]{1,4}[-/. ]\w+[-/. ][0-9]{2,4}.*"
    return bool((texts == "0").all() or texts.str.fullmatch(dates).mean() > 0.9)


def readings(column: pd.Series, order: str | None) -> list[np.ndarray]:
    """Each way to read the column, with NaN for no time: 01/02/2024 has two, and "soon" none."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return [_seconds(column, None)]
    with suppress(pa.ArrowException, OverflowError):  # millions of plain numbers, read at once
        return [_in_seconds(pa.array(column, from_pandas=True).cast(pa.float64(), safe=False))]
    codes, texts = distinct(column)
    texts = texts.astype(TEXT).str.upper().mask(texts.str.lower().isin(MISSING), "")
    usual = filled(column)
    if usual.str.fullmatch(r"-?\d+(?:\.\d*)?(?:[eE]\+?\d+)?").mean() > 0.5 or usual.empty:
        found = [_in_seconds(pd.to_numeric(texts.astype(object), errors="coerce"))]
    elif usual.str.contains("(?i)jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec").any():
        found = [_seconds(texts, "mixed")]
    else:
        afternoon, twelve = (texts.str.contains(p) for p in (r"\d\W?PM", r" 12:.*[AP]M"))
        half_days = afternoon.to_numpy(int) - twelve.to_numpy(int)
        texts = texts.str.replace(r"\W?([AP]M|GMT|UTC).*|,", "", regex=True)
        for years, century in ("[0-6]", "20"), ("[7-9]", "19"):
            texts = texts.str.replace(rf"{DAY}({years}\d)\b", rf"\1/\2/{century}\3", regex=True)
        ways = [way for name, way in ORDERS.items() if order in (None, name)]
        isos = (texts.str.replace(rf"{DAY}(\d{{4}})", way, regex=True) for way in ways)
        found = [_seconds(iso, "ISO8601") + 43_200 * half_days for iso in isos]
    read = [np.isfinite(times)[codes].sum() for times in found]
    best = {t.tobytes(): t[codes] for t, n in zip(found, read, strict=True) if n == max(read)}
    given = (texts != "").to_numpy(bool)[codes].sum()
    return list(best.values()) if max(read) >= 0.99 * given else []


def _seconds(column: pd.Series, form: str | None) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):  # of time zones that pandas does not know
        dates = pd.to_datetime(column, format=form, utc=True, errors="coerce").dt.tz_localize(None)
    return (dates.to_numpy("M8[ms]") - np.datetime64(0, "ms")) / np.timedelta64(1, "s")


def _in_seconds(numbers: pa.Array | pd.Series) -> np.ndarray:
    """Milliseconds and finer units become seconds, and so do dates like 20240131."""
    times = np.asarray(numbers, float).copy()
    times[~(abs(times) < 1e20)] = np.nan
    low, high = np.fmin.reduce(times, initial=np.inf), np.fmax.reduce(times, initial=0)
    if 1900_00_00 < low <= high < 2100_00_00:
        days = _seconds(pd.Series(times), "%Y%m%d")
        return days if np.isnan(days).sum() == np.isnan(times).sum() else times
    return times / 1000.0 ** sum(high > limit for limit in (1e11, 1e14, 1e17))
