"""Reads the cells of a column as text, ids or attribute labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\\n"]
NO_LABEL = {"", "(no genres listed)", "unknown", "n/a", "#n/a", "nan", "null", "-"}
AGE_BANDS = (1, 18, 25, 35, 45, 50, 56)  # MovieLens 1M's, each named after its lowest age


def cell_text(cell: object) -> str:
    """One cell as text. Spreadsheets and pandas hand out the whole number 15 as 15.0."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip())  # macOS writes é as e and an accent
    if isinstance(cell, list | tuple | set | np.ndarray):
        return "|".join(sorted(map(cell_text, cell)))
    if pd.isna(cell):
        return ""
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell))
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def distinct(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """A code for each row and the text of each code, so that a value is parsed only once."""
    if column.dtype == object:
        column = column.map(cell_text)
    elif column.dtype == np.float32:  # keep 3.7 from becoming 3.700000047
        column = column.astype(str).astype(float)
    codes, cells = pd.factorize(column, use_na_sentinel=False)
    return codes, pd.Series([cell_text(cell) for cell in cells.tolist()], dtype=str)


def as_text(column: pd.Series) -> pd.Series:
    codes, texts = distinct(column)
    return texts.take(codes).set_axis(column.index)


def id_text(texts: pd.Series) -> pd.Series:
    """Ids as they are compared: as given, except in a column that pandas saved as 1.0, 2.0."""
    saved_as_floats = texts.str.fullmatch(r"(-?[0-9]+\.0)?").all()
    return texts.str.removesuffix(".0") if saved_as_floats else texts


def number_ids(column: pd.Series, kind: str) -> tuple[np.ndarray, pd.Index]:
    """Each row's place among the sorted ids, and those ids: integers if they all are."""
    codes, texts = distinct(column)
    ids = id_text(texts)
    if ids.str.fullmatch(r"0|-?[1-9][0-9]{0,17}").all():
        ids = ids.astype("int64")
    places, ordered = pd.factorize(ids, sort=True)
    return places[codes], pd.Index(ordered, name=kind)


def loosely(text: str) -> str:
    """Text without the differences that typing makes: letter case, width, a closing full stop."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


def one_spelling(labels: pd.Series) -> pd.Series:
    """Joined labels, with `Drama` and `drama` both in whichever spelling is more common."""
    rows = [row.split("|") for row in labels.tolist()]
    counts = Counter(label for row in rows for label in row)
    usual = {loosely(label): label for label in sorted(counts, key=lambda s: (counts[s], s))}
    joined = [join_labels(usual[loosely(label)] for label in row) for row in rows]
    return pd.Series(joined, labels.index, str)


def join_labels(labels: Iterable[str]) -> str:
    """Labels joined by `|`, each once, without those that stand for no label."""
    stripped = (label.strip() for label in labels)
    return "|".join(dict.fromkeys(s for s in stripped if s.casefold() not in NO_LABEL))


def split_labels(cell: str) -> list[str]:
    """The labels in a cell such as `Drama|War`, `Drama, War` or `['Drama', 'War']`."""
    if cell.startswith("[") and cell.endswith("]"):
        return [label.strip(" '\"") for label in cell[1:-1].split(",")]
    return re.split(r"\|" if "|" in cell else "[,;]", cell)


def attribute_labels(table: pd.DataFrame) -> pd.Series:
    """Each row of a table of text as labels such as `gender=F|age=25`."""

    def labels(row: list[str]) -> Iterable[str]:
        for name, cell in zip(table.columns, row, strict=True):
            for value in join_labels(cell.split("|")).split("|"):
                if value := _age_band(value) if name == "age" else value:
                    yield value if name == "attributes" else f"{name}={value}"

    return pd.Series(["|".join(labels(row)) for row in table.to_numpy().tolist()], table.index, str)


def _age_band(text: str) -> str:
    try:
        age = float(text.replace(",", "."))
    except ValueError:
        return "" if text.startswith("#") else text  # a spreadsheet's error, or a band like 18-24
    return str(max(band for band in AGE_BANDS if band <= age)) if 1 <= age <= 120 else ""
