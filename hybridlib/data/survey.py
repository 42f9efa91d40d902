"""Turns a matrix of users and items, such as a form's answers, into a row for each answer."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from hybridlib.data import columns
from hybridlib.data.cells import MISSING, as_text, distinct, filled
from hybridlib.data.columns import matching, pick
from hybridlib.data.files import Stated, Table
from hybridlib.data.times import looks_like_time
from hybridlib.data.values import spelled_out
from hybridlib.errors import InputError

KEYS = {
    "user": (*columns.USER, "(whatis)?(your|full|first|nick)?name", "(your)?email(address)?", "id"),
    "item": (*columns.ITEM, *columns.TITLE[:2], "id"),
}
TOTALS = "totals?|average|mean|sum"
NOT_ANSWERS = f"{columns.PERSONAL}|{TOTALS}|id|year|price|(total)?score"


def unfold(table: Table, stated: Stated) -> tuple[Table, Table] | None:
    """If the table is a matrix: its answers as a long table, and its other columns."""
    cells, rows = table.cells, stated.get("rows")
    users = "user" in stated or matching(table, *columns.USER)
    items = table.named and ("item" in stated or matching(table, *columns.ITEM))
    long = (users and items) or matching(table, columns.VALUE[0]) or cells.shape[1] < 6
    if rows == "ratings" or (long and not rows):
        return None
    kind, other = ("item", "user") if rows == "items" or (items and not rows) else ("user", "item")
    times = [name for name in matching(table, *columns.TIME) if looks_like_time(cells[name])]
    time = pick(table, "time", stated.get("time", times[0] if times else None))
    keys = [name for name in matching(table, *KEYS[kind]) if len(filled(cells[name]))]
    key = pick(table, kind, stated.get(kind, keys[0] if keys else None))
    names = [name for name in cells if name not in (key, time, *matching(table, NOT_ANSWERS))]
    if not rows and key and filled(cells[key]).duplicated().mean() > 0.3:
        return None
    for name in {cells.columns[0], key or cells.columns[0]}:
        cells = cells[~as_text(cells[name]).str.lower().str.fullmatch(f"({TOTALS}):?")]
    clear = table.named and (key or time == cells.columns[0])
    if names and not key and kind not in stated and as_text(cells[names[0]]).is_unique:
        key = names.pop(0)

    flat = pd.concat([cells[name] for name in names] or [pd.Series()], ignore_index=True)
    codes, texts = distinct(flat)
    codes = codes.reshape(len(names), len(cells))
    given = ~texts.str.lower().isin(MISSING).to_numpy()
    numbers = pd.to_numeric(spelled_out(texts).str.replace(",", "."), errors="coerce")
    found = pd.DataFrame(numbers.to_numpy(float).clip(-1e30, 1e30)[codes].T)
    asked = found.count().to_numpy() > 0.1 * given[codes].sum(axis=1)
    if stated.get("feedback") != "counts":  # leave out a question on another scale
        asked &= found.median().to_numpy() <= 2 * max(1, found.max().quantile(0.75))
    if not rows and asked.sum() < max(5, cells.shape[1] / 2):
        return None
    if not rows and not clear:
        raise InputError(
            f'{table.name} looks like a matrix: pass rows="users" if it has a row for each user, '
            'rows="items" if for each item, or else rows="ratings".'
        )
    if not asked.any():
        raise InputError(f"{table.name} has no columns of numbers: write the answers as numbers.")

    ids = as_text(cells[key]) if key else pd.Series("", cells.index, str)
    ids = ids.mask(ids == "", "Row " + cells.index.astype(str))
    names = [name for name, is_asked in zip(names, asked, strict=True) if is_asked]
    labels = [re.sub(r"(?s)^[^[]*\[(.+)\]$", r"\1", name) for name in names]  # Question [Item]
    labels = labels if len(set(labels)) == len(labels) else names
    row, column = np.nonzero(given[codes[asked]].T)
    answers = pd.DataFrame({kind: ids, "time": cells[time]} if time else {kind: ids}).iloc[row]
    answers[other] = pd.Categorical.from_codes(column, labels)
    answers["rating"] = texts.array[codes[asked][column, row]]
    table.notes.append(
        f"Survey: a row for each {kind}, known by {repr(key) if key else 'its number'}, and "
        f'{len(names):,} columns of {other}s; if it is the other way round, pass rows="{other}s"'
    )
    rest = cells.drop(columns=[*names, *filter(None, (key, time))]).assign(**{kind: ids})
    return replace(table, cells=answers, named=True), replace(table, cells=rest)
