"""Reads a column of numbers, finds those off the scale, and tells ratings from counts."""

import re

import numpy as np
import pandas as pd

from hybridlib.data.cells import MISSING, distinct, filled
from hybridlib.data.columns import COUNT, DURATION, RATING, plain
from hybridlib.data.files import Stated, Table
from hybridlib.errors import InputError

OPINIONS = {
    "1": "true|yes|y|(thumbs?.?)?up|liked?|loved?|positive|recommended|👍",
    "0": "false|no|n|(thumbs?.?)?down|disliked?|hated?|negative|not recommended|👎",
    "0.5": "neutral|meh|mixed",
}
FEW_ROWS = 20  # too few to show a scale


def spelled_out(texts: pd.Series) -> pd.Series:
    """Answers such as `yes`, `★★★`, `4 stars` and `5 - loved it` as the numbers they stand for."""
    texts = texts.str.lower().str.replace(r"^(\d+) ?(stars?|[-–=:(] ?[a-z].*)$", r"\1", regex=True)
    for number, words in OPINIONS.items():
        texts = texts.mask(texts.str.fullmatch(words), number)
    return texts.mask(texts.str.fullmatch("[★⭐]+☆*"), texts.str.count("[★⭐]").astype(str))


def holds_numbers(column: pd.Series) -> bool:
    texts = spelled_out(filled(column).drop_duplicates())
    return bool(len(texts) and texts.str.fullmatch(r"[-+−]?\d*[.,]?\d[\d.,]*").mean() >= 0.5)


def numbers(table: Table, column: pd.Series, stated: Stated) -> tuple[np.ndarray, np.ndarray]:
    """The column as floats, with NaN for no value, and which of its cells hold other text."""
    codes, given = distinct(column)
    absent = [code.strip().lower() for code in stated.get("missing", "").split(",")]
    empty = given.str.lower().isin([*MISSING, *absent, stated.get("missing", "").lower()])
    texts = spelled_out(given.str.normalize("NFKC").str.replace("−", "-").str.strip("$€£ "))
    found = {mark: _read(texts, mark).mask(empty) for mark in stated.get("decimal", ".,")}
    best = max(found.values(), key=lambda values: np.isfinite(values).to_numpy()[codes].sum())
    # Typed cells and comma-separated files have decimal points. Elsewhere 1.234 has two meanings.
    if (
        table.sep not in (None, ",")
        and len(found) == 2
        and found["."].isna().equals(found[","].isna())
    ):
        for unclear in given[best.notna() & (found["."] != found[","])]:
            raise InputError(
                f"In {table.name}, the mark in {unclear!r} could set off thousands or "
                'decimals: pass decimal="." or decimal="," to name the decimal mark.'
            )
    other = ~empty & ~(best.abs() < 1e30)
    best = best.mask(other | best.isin(_read(pd.Series(absent, dtype=str), ".")))
    return best.to_numpy()[codes], other.to_numpy()[codes]


def _read(texts: pd.Series, decimal: str) -> pd.Series:
    group = "[, ']" if decimal == "." else "[. ']"
    whole = f"[1-9][0-9]{{0,2}}({group}[0-9]{{3}})+|[0-9]+"
    number = f"[+-]?(({whole})([{decimal}][0-9]*)?|[{decimal}][0-9]+)(e[+-]?[0-9]+)?"
    bare = texts.str.replace(group, "", regex=True).str.replace(decimal, ".")
    return bare.where(texts.str.fullmatch(number), "nan").astype(float)


def off_the_scale(values: np.ndarray) -> np.ndarray:
    """The values that look like slips or like codes for "not rated", if these are ratings."""
    counts = pd.Series(values).value_counts().sort_index()
    levels, shares = counts.index.to_numpy(), counts.to_numpy() / len(values)
    if len(values) < FEW_ROWS or len(levels) < 3:
        return levels[:0]
    # The scale ends before a gap wider than itself, or at a usual top that hardly any value passes.
    lower, upper = levels[:-1], levels[1:]
    gaps = (upper > 10) & (upper > 2 * lower + lower.clip(max=max(0, -levels[0])))
    middle = min(np.median(values), levels[(len(levels) - 1) // 2])
    tops = list(lower[gaps & (lower >= middle)])
    for usual in 5, 10, 100:
        beyond = shares[levels > usual].sum()
        tops += [usual] if beyond < min(0.01, shares[levels == usual].sum() / 10) else []
    off = levels > min(tops, default=np.inf)
    top = levels[~off][-1]
    off |= (levels < -2 * abs(top)) & (top > 0)
    if top >= 3 and len(below := levels[~off & (levels < 0)]) == 1 and below[0] != -top:
        off |= levels < 0
    if np.sum(~off & (levels > 0)) > 3 and not (~off & (levels < 0)).any():
        off |= (levels == 0) & (shares > max(0.2, 2 * shares[levels > 0][0]))
    return levels[off]


def kind_of_feedback(table: Table, name: str, values: np.ndarray, off: np.ndarray) -> str:
    """Go by the column's name, or else by its shape: counts have a long tail, ratings have none."""
    low, middle, high = values.min(), np.median(values), values.max()
    if re.fullmatch(f"{COUNT}|{DURATION}", plain(name)) or low == high == 1:
        return "counts"
    tail = low >= 0 and middle <= high / 10
    if re.fullmatch(RATING, plain(name)):
        if not tail or len(np.unique(values[values > max(10, 5 * middle)])) < 10:
            return "ratings"
    else:
        rest = values[~np.isin(values, off)] if 0 < len(off) <= 5 else values
        start, centre, end = rest.min(), np.median(rest), rest.max()
        upper = centre > start and centre - min(start, 0) >= (end - min(start, 0)) * 0.4
        if low == high or high <= 1 or (end <= 100 and upper):
            return "ratings"
        if tail:
            return "counts"
    raise InputError(
        f"The column {name!r} of {table.name} runs from {low:g} to {high:g}, which could be "
        'counts or ratings: pass feedback="counts" or feedback="ratings".'
    )
