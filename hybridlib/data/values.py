"""Reads a column of numbers or times, and tells ratings from counts."""

import re

import numpy as np
import pandas as pd

from hybridlib.data.cells import MISSING, as_text, distinct
from hybridlib.data.columns import COUNT, RATING, plain
from hybridlib.data.feedback import Feedback
from hybridlib.data.files import Table
from hybridlib.errors import InputError


def numbers(table: Table, column: pd.Series, decimal: str | None) -> pd.Series:
    """The column as floats, NaN where a cell is empty."""
    codes, given = distinct(column)
    texts = given.str.normalize("NFKC").str.lower().str.replace("−", "-")
    texts = texts.replace({"true": "1", "false": "0"})
    empty = texts.isin(MISSING)
    readings = {mark: _read(texts, mark) for mark in decimal or ".,"}
    faults = {mark: ~empty & ~np.isfinite(values) for mark, values in readings.items()}
    best = min(readings, key=lambda mark: faults[mark].sum())
    if faults[best].any():
        at = faults[best].to_numpy()[codes].argmax()
        raise InputError(
            f"Row {column.index[at]} of {table.name} has {given[codes[at]][:40]!r} in the column "
            f"{column.name!r}: write a number like {f'4{best}5'} there, or leave the cell empty."
        )
    # Typed cells and comma-separated files have decimal points. Elsewhere 1.234 has two meanings.
    if not decimal and table.sep not in (None, ",") and not (faults["."] | faults[","]).any():
        unclear = given[~empty & (readings["."] != readings[","])]
        if len(unclear):
            raise InputError(
                f"In {table.name}, the mark in {unclear.iloc[0]!r} could set off thousands or "
                'decimals: pass decimal="." or decimal="," to name the decimal mark.'
            )
    return pd.Series(readings[best].to_numpy()[codes], column.index)


def _read(texts: pd.Series, decimal: str) -> pd.Series:
    group = "[, ']" if decimal == "." else "[. ']"
    whole = f"[1-9][0-9]{{0,2}}({group}[0-9]{{3}})+|[0-9]+"
    fits = texts.str.fullmatch(
        f"[+-]?(({whole})([{decimal}][0-9]*)?|[{decimal}][0-9]+)(e[+-]?[0-9]+)?"
    )
    bare = texts.str.replace(group, "", regex=True).str.replace(decimal, ".")
    return bare.where(fits, "nan").astype(float)


def kind_of_feedback(table: Table, name: str, values: pd.Series) -> Feedback:
    """Go by the column's name, or else by its shape: counts have a long tail, ratings have none."""
    low, middle, high = values.min(), values.median(), values.max()
    if re.fullmatch(COUNT, plain(name)) or low == high == 1:
        return "counts"
    if re.fullmatch(RATING, plain(name)) or low == high or high <= 1:
        return "ratings"
    if low >= 0 and middle <= high / 10:
        return "counts"
    if high <= 100 and middle > low and middle - min(low, 0) >= (high - min(low, 0)) * 0.4:
        return "ratings"
    raise InputError(
        f"The column {name!r} of {table.name} runs from {low:g} to {high:g}, which could be "
        'ratings or counts: pass feedback="ratings" or feedback="counts".'
    )


def looks_like_time(column: pd.Series) -> bool:
    """Whether a column holds dates, or seconds since 1970 (all 0 where they were blanked)."""
    texts = as_text(column.head(1000))
    dates = r"[0-9]{9,}(\.[0-9]*)?|[0-9]{1,4}[-/. ]\w+[-/. ][0-9]{2,4}.*"
    return bool((texts == "0").all() or texts[texts != ""].str.fullmatch(dates).all())
