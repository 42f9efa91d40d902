"""Turns rows of feedback, in any order and with repeats, into a `Dataset`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hybridlib.data.cells import as_text, id_text, number_ids
from hybridlib.data.dataset import Dataset
from hybridlib.data.feedback import Feedback
from hybridlib.errors import InputError

MOSTLY_TIED = 0.8  # the share of pairs at their user's lowest count that makes counts binary


@dataclass(frozen=True)
class Parts:
    """What a reader found.

    `rows` has the columns user, item and value, oldest first. `items` (title, genres) and `users`
    (attributes) are indexed by id. `feedback` is "counts" also where they may turn out binary.
    """

    rows: pd.DataFrame
    feedback: Feedback
    items: pd.DataFrame | None = None
    users: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()


def assemble(name: str, parts: Parts, stated: Feedback | None = None) -> Dataset:
    """Merge repeated pairs, sort, and attach titles and attributes."""
    feedback, rows, notes = stated or parts.feedback, parts.rows, list(parts.notes)
    if feedback != "ratings" and (unplayed := rows["value"] <= 0).any():
        notes.append(f"Dropped {rows_of(unplayed.sum())} with a value of 0 or less")
        rows = rows[~unplayed]
    if rows.empty:
        raise InputError(f"{name} has no usable rows: give each row a user, an item and a value.")
    user_rows, users = number_ids(rows["user"], "user")
    item_rows, items = number_ids(rows["item"], "item")

    keys = user_rows.astype(np.int64) * len(items) + item_rows
    times = rows["time"].to_numpy(float) if "time" in rows else None
    if times is not None and np.isnan(times).mean() > 0.5:
        times = None
        notes.append("Most rows have no time: fill them in to use times")
    if times is not None:
        times = np.nan_to_num(times, nan=np.nanmin(times) - 1)
    order = np.argsort(keys, kind="stable") if times is None else np.lexsort((times, keys))
    keys, values = keys[order], rows["value"].to_numpy(float)[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    if feedback == "ratings":
        values = values[np.append(starts[1:], len(keys)) - 1]
    else:
        values = np.add.reduceat(values, starts).round(9)  # the same sum in any row order
    if times is not None:
        times = np.maximum.reduceat(times[order], starts) if times.min() < times.max() else None
    user_rows, item_rows = np.divmod(keys[starts], len(items))

    if feedback == "counts" and not stated and _mostly_tied(user_rows, values):
        feedback = "binary"
        if values.min() < values.max():
            notes.append('Counts are mostly tied, so read as binary; feedback="counts" keeps them')
    if repeats := len(keys) - len(starts):
        rule = {"ratings": "the latest wins", "counts": "they add up", "binary": "it counts once"}
        notes.append(f"Merged {rows_of(repeats)} repeating a user-item pair: {rule[feedback]}")
    if feedback == "binary":
        values = np.ones(len(values))

    ratings = pd.DataFrame({"user": users[user_rows], "item": items[item_rows], "rating": values})
    item_table = _attach(parts.items, items, ["title", "genres"], notes)
    item_table["title"] = item_table["title"].mask(item_table["title"] == "", items.astype(str))
    user_table = _attach(parts.users, users, ["attributes"], notes)
    return Dataset(name, ratings, feedback, item_table, user_table, tuple(notes), times)


def rows_of(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _mostly_tied(users: np.ndarray, counts: np.ndarray) -> bool:
    lowest = pd.Series(counts).groupby(users).transform("min").to_numpy()
    return bool(np.mean(counts == lowest) >= MOSTLY_TIED)


def _attach(
    table: pd.DataFrame | None, ids: pd.Index, columns: list[str], notes: list[str]
) -> pd.DataFrame:
    """The table's row for each id, empty where it has none."""
    if table is None:
        return pd.DataFrame("", ids, columns)
    listed, wanted = pd.Index(id_text(as_text(table.index.to_series()))), ids.astype(str)
    table = table.set_axis(listed)[~listed.duplicated(keep="last")]
    missing, kind = wanted[table.index.get_indexer(wanted) < 0], ids.name
    if len(missing) == len(ids):
        raise InputError(
            f"The {kind}s table has none of the ratings' {kind} ids, such as {wanted[0]!r}: "
            f"write ids alike in both, or name its id column with {kind}s_id=."
        )
    if len(missing):
        notes.append(
            f"The {kind}s table lacks {len(missing):,} of {len(ids):,} {kind}s, "
            f"such as {missing[0]!r}"
        )
    others = [name for name in table if name not in columns]
    table = table.reindex(columns=columns + others, fill_value="").reindex(wanted)
    texts = columns + [name for name in others if not pd.api.types.is_numeric_dtype(table[name])]
    table[texts] = table[texts].fillna("").astype(str)
    return table.set_axis(ids)
