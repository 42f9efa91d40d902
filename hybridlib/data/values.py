"""Reads a column of cells as numbers or as times."""

import warnings

import numpy as np
import pandas as pd
import pyarrow as pa

from hybridlib.data.columns import MISSING, Table, distinct, filled
from hybridlib.errors import InputError

YES = "true|yes|y|(thumbs?.?)?up|liked?|loved?|positive|recommended|👍"
NO = "false|no|n|(thumbs?.?)?down|disliked?|hated?|negative|not recommended|👎"


def _spelled_out(texts: pd.Series) -> pd.Series:
    """Answers such as `yes`, `★★★`, `4 stars` and `5 - loved it` as the numbers they stand for."""
    texts = texts.str.lower().str.replace(r"^(\d+) ?(stars?|[-–=:(] ?[a-z].*)$", r"\1", regex=True)
    for number, words in ("1", YES), ("0", NO), ("0.5", "neutral|meh|mixed"):
        texts = texts.mask(texts.str.fullmatch(words), number)
    return texts.mask(texts.str.fullmatch("[★⭐]+☆*"), texts.str.count("[★⭐]").astype(str))


def holds_amounts(column: pd.Series) -> bool:
    """Whether a column holds numbers, or words that stand for them, and not times."""
    numeric = _spelled_out(filled(column).drop_duplicates()).str.fullmatch(r"[-+−]?[.,]?\d[\d.,]*")
    return numeric.sum() >= max(1, len(numeric) / 2) and not looks_like_time(column)


def numbers(table: Table, column: pd.Series, missing: str = "") -> tuple[np.ndarray, np.ndarray]:
    """The column as floats, with NaN for no value, and which of its cells hold other text."""
    codes, given = distinct(column)
    absent = pd.Series([missing, *missing.split(",")], dtype=str).str.strip().str.lower()
    empty = given.str.lower().isin([*MISSING, *absent])
    texts = _spelled_out(given.str.normalize("NFKC").str.replace("−", "-").str.strip("$€£ "))
    found = [_read(texts, mark).mask(empty) for mark in table.stated.get("decimal", ".,")]
    best = max(found, key=lambda values: values.notna().to_numpy()[codes].sum())
    # Workbooks and comma-separated files have decimal points. Elsewhere 1.234 has two meanings.
    if table.sep != "," and found[0].isna().equals(found[-1].isna()):
        for unclear in given[best.notna() & (found[0] != found[-1])]:
            raise InputError(
                f"In {table.name}, the mark in {unclear!r} could set off thousands or "
                'decimals: pass decimal="." or decimal="," to name the decimal mark.'
            )
    other = ~empty & ~(best.abs() < 1e30)
    best = best.mask(other | best.isin(_read(absent[1:], ".")))
    return best.to_numpy()[codes], other.to_numpy()[codes]


def _read(texts: pd.Series, decimal: str) -> pd.Series:
    group = "[, ']" if decimal == "." else "[. ']"
    whole = f"[1-9][0-9]{{0,2}}({group}[0-9]{{3}})+|[0-9]+"
    number = f"[+-]?(({whole})([{decimal}][0-9]*)?|[{decimal}][0-9]+)(e[+-]?[0-9]+)?"
    bare = texts.str.replace(group, "", regex=True).str.replace(decimal, ".")
    return bare.where(texts.str.fullmatch(number), "nan").astype(float)


def looks_like_time(column: pd.Series) -> bool:
    """Whether a column holds dates, or seconds since 1970 (all 0 where they were blanked)."""
    texts, dates = filled(column), r"[0-9]{9,}(\.[0-9]*)?|[0-9]{1,4}[-/. ]\w+[-/. ][0-9]{2,4}.*"
    return bool((texts == "0").all() or texts.str.fullmatch(dates).mean() > 0.9)


def times(column: pd.Series, order: str | None) -> list[np.ndarray]:
    """Each reading in seconds since 1970, NaN for no time: 01/02/2024 has two, and "soon" none."""
    if column.dtype.kind == "M":
        return [_seconds(column)]
    usual = filled(column)
    days = usual.str.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d").all()
    if not days and usual.str.fullmatch(r"-?\d+(\.\d*)?([eE].*)?").sum() > len(usual) / 2:
        try:  # millions of plain numbers are read at once
            found = np.asarray(pa.array(column, from_pandas=True).cast(pa.float64(), safe=False))
        except (pa.ArrowException, OverflowError):
            found = pd.to_numeric(column.astype(object), errors="coerce").to_numpy(float)
        found = np.where(abs(found) < 1e20, found, np.nan)
        return [found / 1000.0 ** sum((found > limit).any() for limit in (1e11, 1e14, 1e17))]
    # The month can be first unless the first number passes 12, and the day unless the second does.
    top = usual.str.extract(r"^([0-9]{1,2})[-/.] ?([0-9]{1,2})[-/.]").astype(float).max()
    ways = [order] if order else list(np.compress(top <= 12, ["mdy", "dmy"]))
    codes, texts = distinct(column)
    texts = texts.mask(texts.str.lower().isin(MISSING), "").str.replace(" GMT.*", "", regex=True)
    readings = [_seconds(texts, way == "dmy")[codes] for way in (ways if top.count() else ["ymd"])]
    given = (texts != "").to_numpy(bool)[codes].sum()
    return list({t.tobytes(): t for t in readings if np.isfinite(t).sum() >= 0.99 * given}.values())


def _seconds(column: pd.Series, dayfirst: bool = False) -> np.ndarray:
    seconds = np.full(len(column), np.nan)
    for form in "ISO8601", None, "mixed":  # quickest first; None is the first cell's format
        left = np.isnan(seconds)
        with warnings.catch_warnings(action="ignore"):
            dates = pd.to_datetime(column[left], "coerce", dayfirst, utc=True, format=form)
        seconds[left] = (dates.to_numpy("M8[ms]") - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    return seconds
