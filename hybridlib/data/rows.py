"""Turns the rows of a long table into one rating for each pair of user and item."""

import numpy as np
import pandas as pd

from hybridlib.data import columns
from hybridlib.data.columns import Table, as_ids, as_text, distinct, listed, loosely, rows_of
from hybridlib.data.feedback import Feedback
from hybridlib.data.roles import KINDS, value_advice
from hybridlib.data.values import numbers, times
from hybridlib.errors import InputError

HANDFUL = 0.005  # the share of rows that may be unusable
FEW_ROWS = 20  # too few to show a scale
MOSTLY_TIED = 0.8  # the share of pairs at their user's lowest count that makes counts binary
SPOILT_IDS = {
    r"^\d[.,]\d+[Ee]\+\d\d$": ("an id that was rounded", "export the ids again as text"),
    "\n": ("an id of several lines", "close its quotes"),
}


def read_pairs(table: Table, roles: dict[str, str]) -> tuple[pd.DataFrame, Feedback]:
    """One sorted row (user, item, rating, time) for each pair, and the kind of feedback."""
    cells, notes, missing = table.cells, table.notes, table.stated.get("missing", "")
    if (title := table.stated.get("title")) in cells:  # for items with no id
        ids = as_text(cells[roles["item"]])
        cells[roles["item"]] = ids.mask(ids == "", as_text(cells[title]))
    coded = {kind: pd.Categorical.from_codes(*distinct(cells[roles[kind]])) for kind in KINDS}
    rows, keep = pd.DataFrame(coded | {"value": 1.0}, cells.index), np.ones(len(cells), bool)

    def drop(which: np.ndarray | pd.Series, why: str, fix: str = "", role: str = "user") -> None:
        """Leave out rows. If they have a fault, and are more than a handful, stop instead."""
        if count := (which := np.asarray(which, bool) & keep).sum():
            keep[which], row = False, rows.index[at := which.argmax()]
            if fix and count > HANDFUL * len(rows):
                cell = str(cells[roles[role]].iloc[at])[:40]
                raise InputError(f"Row {row} of {table.name} has {why} ({cell!r}): {fix}.")
            where = f"with {why}, such as row {row}" if fix else why
            notes.append(f"Dropped {rows_of(count)} {where}")

    fix = "put quotes around cells that hold the separator, or name it with sep="
    drop(rows.index.isin(table.too_long), "more cells than there are columns", fix)
    drop((rows["user"] == "") & (rows["item"] == ""), "left empty")
    drop((rows["user"] == "") | (rows["item"] == ""), "with no user or no item")
    headers = (rows["user"] == roles["user"]) & (rows["item"] == roles["item"])
    drop(headers & table.named, "repeating the header")
    for kind, column in coded.items():
        for pattern, (why, fix) in SPOILT_IDS.items():
            drop(np.asarray(column.categories.str.contains(pattern))[column.codes], why, fix, kind)
        if not (keys := pd.Index(map(loosely, column.categories.tolist()), object)).is_unique:
            pair = listed(sorted(column.categories[keys == keys[keys.duplicated()][0]]))
            notes.append(f"Kept apart {kind} ids that are spelled nearly alike, such as {pair}")

    unused = list(cells.columns.drop(list(roles.values())))
    if name := roles.get("value"):
        rows["value"], other = numbers(table, cells[name], missing)
        words = ",".join(filter(None, [missing, *as_text(cells[name][other & keep]).unique()[:5]]))
        fix = f'write a number, or if it means "not rated", pass missing="{words[:200]}"'
        if rows["value"].isna().all():
            fix = f"write numbers in {name!r}, or pass {value_advice(table, unused)}"
        drop(other, "a value that is no number", " ".join(fix.split()), "value")
        drop(rows["value"].isna(), "with no value")
    if not keep.any():
        raise InputError(f"{table.name} has no usable rows: give each a user, an item and a value.")
    if (feedback := _feedback(table, rows[keep], name or "count")) != "ratings":
        if ((total := rows["value"]) % 1 > 0).any() and unused:  # `buy,1` beside `play,12.5`
            marks = (total == 1) & ~rows.duplicated() & rows.duplicated([*KINDS], keep=False)
            if marks.sum() > max(FEW_ROWS, 0.9 * (total != 1).sum()):
                drop(marks, "of 1 that only mark a pair whose amount is in another row")
        if returns := (total[keep] < 0).sum():
            total = total.where(keep).groupby([*coded.values()], observed=True).transform("sum")
            notes.append(f"Took {rows_of(returns)} below 0 off their pairs, as returns")
        drop((rows["value"] == 0) | (total.round(9) <= 0), "with a value or a total of 0 or less")
        if not keep.any():
            raise InputError('No count is above 0: if they are ratings, pass feedback="ratings".')
    rows, time = rows[keep], roles.get("time")
    when = _times(table, rows, cells.pop(time)[keep], feedback) if time else np.nan
    return _merge(table, rows.assign(time=when), feedback)


def _feedback(table: Table, rows: pd.DataFrame, name: str) -> Feedback:
    """The kind of feedback. Ratings must be on one scale."""
    values, feedback = rows["value"].to_numpy(), table.stated.get("feedback")
    full = len(rows) >= max(FEW_ROWS, 0.95 * rows["user"].nunique() * rows["item"].nunique())
    if not feedback and full and set(pd.unique(values)) == {0, 1}:
        table.notes.append('Every pair has a 0 or a 1; if 0 is a dislike, pass feedback="ratings"')
        return "binary"
    odd = np.isin(values, off := _off_the_scale(values))
    feedback = feedback or _kind(table, name, values, values[~odd] if len(off) <= 5 else values)
    given = [code for code in table.stated.get("missing", "").split(",") if code]
    if feedback == "ratings" and odd.any() and "none" not in given:
        raise InputError(
            f"Row {rows.index[odd][0]} of {table.name} rates {rows['item'][odd].iloc[0][:40]!r} "
            f"{values[odd][0]:g}, which does not fit the others' {values[~odd].min():g} to "
            f"{values[~odd].max():g} ({rows_of(odd.sum())} in all): correct it, or pass "
            f'missing="{",".join([*given, *(f"{v:.15g}" for v in off[:20])])}" to leave such rows '
            f'out, or missing="{",".join([*given, "none"])}" to keep them.'
        )
    if feedback == "ratings" and values.min() == 0 and values.max() > 1:
        zeros = rows_of(np.sum(values == 0))
        table.notes.append(f'Kept {zeros} rated 0; if 0 means "not rated", pass missing="0"')
    return feedback


def _kind(table: Table, name: str, values: np.ndarray, usual: np.ndarray) -> Feedback:
    """Go by the column's name, or else by its shape: counts have a long tail, ratings have none."""
    low, middle, high = values.min(), np.median(values), values.max()
    if columns.is_like(name, columns.COUNT, columns.DURATION) or low == high == 1:
        return "counts"
    start, centre, end = min(usual.min(), 0), np.median(usual), usual.max()
    short = end <= 100 and centre > usual.min() and centre - start >= (end - start) * 0.4
    tail, named = low >= 0 and middle <= high / 10, columns.is_like(name, columns.RATING)
    codes = not tail or len(np.unique(values[values > max(10, 5 * middle)])) < 10
    if codes if named else (low == high or high <= 1 or short):
        return "ratings"
    if tail and not named:
        return "counts"
    raise InputError(
        f"The column {name!r} of {table.name} runs from {low:g} to {high:g}, which could be "
        'counts or ratings: pass feedback="counts" or feedback="ratings".'
    )


def _off_the_scale(values: np.ndarray) -> np.ndarray:
    """The values that look like slips or like codes for "not rated", if these are ratings."""
    shares = pd.Series(values).value_counts(normalize=True).sort_index()
    if len(levels := shares.index.to_numpy()) < 3 or len(values) < FEW_ROWS:
        return levels[:0]
    # The scale ends before a gap wider than itself, or at a usual top that hardly any value passes.
    lower, upper = levels[:-1], levels[1:]
    gaps = (upper > 10) & (upper > 2 * lower + lower.clip(max=max(0, -levels[0])))
    tops = list(lower[gaps & (lower >= min(np.median(values), levels[(len(levels) - 1) // 2]))])
    tops += [t for t in (5, 10, 100) if shares[levels > t].sum() < min(0.01, shares.get(t, 0) / 10)]
    top, below = min(tops, default=levels[-1]), levels[levels < 0]
    off = (levels > top) | ((levels < -2 * top) & (top > 0))
    off |= (levels < 0) & (top >= 3 and len(below) == 1 and below[0] != -top)
    if len(scale := levels[~off]) > 4 and scale[0] == 0:
        off |= (levels == 0) & (shares[0] > max(0.2, 2 * shares[scale[1]]))
    return levels[off]


def _times(table: Table, rows: pd.DataFrame, column: pd.Series, feedback: Feedback) -> np.ndarray:
    """The rows' times, or NaN. Ratings that repeat a pair cannot do without them."""
    if len(found := times(column, table.stated.get("dates"))) == 1:
        return found[0]
    ambiguous = 'could start with the day or the month: pass dates="dmy" or dates="mdy"'
    advice = ambiguous if found else "cannot be read: write them like 2024-01-31"
    if feedback == "ratings" and rows.drop_duplicates().duplicated([*KINDS]).any():
        fix = f'{advice}, or pass time="none" to let the last row win'
        raise InputError(f"{table.name} rates an item twice, and its times {fix}.")
    table.notes.append(f"The times {advice}")
    return np.full(len(rows), np.nan)


def _merge(table: Table, rows: pd.DataFrame, feedback: Feedback) -> tuple[pd.DataFrame, Feedback]:
    (user_rows, users), (item_rows, items) = _numbered(rows["user"]), _numbered(rows["item"])
    keys = user_rows.astype(np.int64) * len(items) + item_rows
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    order = np.lexsort((rows["time"].fillna(-np.inf), keys)) if len(starts) < len(keys) else order
    last, values = order[np.append(starts[1:], len(keys)) - 1], rows["value"].to_numpy()
    values = values[last] if feedback == "ratings" else np.add.reduceat(values[order], starts)
    del keys, order, starts  # to lower the peak of memory
    if feedback == "counts":
        values = values.round(9)  # so that sums are the same in any order of the rows
        lowest = pd.Series(values).groupby(user_rows[last]).transform("min")
        if np.mean(values == lowest) >= MOSTLY_TIED and "feedback" not in table.stated:
            feedback, note = "binary", 'Mostly tied counts are binary; feedback="counts" keeps them'
            table.notes += [note] * bool(values.min() < values.max())
    if repeats := len(rows) - len(last):
        latest = "the latest wins" if rows["time"].nunique() > 1 else "the last row wins"
        rule = {"counts": "they add up", "binary": "it counts once"}.get(feedback, latest)
        table.notes.append(f"Merged {rows_of(repeats)} repeating a user-item pair: {rule}")
    pairs = {"user": users[user_rows[last]], "item": items[item_rows[last]]}
    pairs |= {"rating": 1.0 if feedback == "binary" else values, "time": rows["time"].values[last]}
    return pd.DataFrame(pairs, copy=False), feedback


def _numbered(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each row's place among the sorted ids, and those ids: integers if they all are."""
    codes, used = pd.factorize(column)
    if (ids := as_ids(pd.Series(used.astype(str)))).str.fullmatch(r"0|-?[1-9][0-9]{0,17}").all():
        ids = ids.astype("int64")
    places, ordered = pd.factorize(ids, sort=True)
    return places.astype(np.int32)[codes], ordered
