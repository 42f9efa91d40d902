"""Reads the cells of a column as text or as ids."""

import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\\n"]


def cell_text(cell: object) -> str:
    """One cell as text. Spreadsheets and pandas hand out the whole number 15 as 15.0."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip())  # macOS writes é as e and an accent
    if isinstance(cell, list | tuple | set | np.ndarray):
        return "|".join(sorted(map(cell_text, cell)))
    if pd.isna(cell):
        return ""
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell)) if abs(float(cell)) < 2**53 else f"{cell:E}"  # digits have been lost
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def distinct(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """A code for each row and the text of each code, so that a value is parsed only once."""
    if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
        column = column.map(cell_text)
    elif column.dtype == np.float32:  # keep 3.7 from becoming 3.700000047
        column = column.astype(str).astype(float)
    codes, cells = pd.factorize(column, use_na_sentinel=False)
    convert: Callable = str if column.dtype in (np.int64, np.int32) else cell_text
    return codes, pd.Series(list(map(convert, cells.tolist())), dtype=str)


def as_text(column: pd.Series) -> pd.Series:
    codes, texts = distinct(column)
    return texts.take(codes).set_axis(column.index)


def id_text(column: pd.Series) -> pd.Series:
    """Ids as they are compared: as given, except in a column that pandas saved as 1.0, 2.0."""
    texts = as_text(column)
    return texts.str.removesuffix(".0") if texts.str.fullmatch(r"(-?[0-9]+\.0)?").all() else texts


def overlap(column: pd.Series, ids: pd.Index) -> int:
    """How many of these ids a column holds."""
    return len(set(id_text(column).tolist()).intersection(ids.tolist()))


def filled(column: pd.Series) -> pd.Series:
    """The cells with something in them, of about a thousand from all over a column."""
    some = np.random.default_rng(0).choice(len(column), min(len(column), 1000), replace=False)
    texts = as_text(column.iloc[some])
    return texts[~texts.str.lower().isin(MISSING)]


def loosely(text: str) -> str:
    """Text without the differences that typing makes: letter case, width, a closing full stop."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


def listed(names: Iterable[str]) -> str:
    quoted = [repr(name[:40]) for name in names]
    return ", ".join(quoted[:12]) + (f" and {len(quoted) - 12:,} more" if len(quoted) > 12 else "")


def rows_of(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
