"""Turns the cells of a long table into one rating for each pair of user and item."""

import numpy as np
import pandas as pd

from hybridlib.data.cells import as_text, distinct, filled, id_text, listed, loosely, rows_of
from hybridlib.data.files import Stated, Table
from hybridlib.data.roles import Roles, value_advice
from hybridlib.data.times import readings
from hybridlib.data.values import FEW_ROWS, holds_numbers, kind_of_feedback, numbers, off_the_scale
from hybridlib.errors import InputError

HANDFUL = 0.005  # the share of rows that may be unusable
MOSTLY_TIED = 0.8  # the share of pairs at their user's lowest count that makes counts binary
SPOILT_IDS = {
    r"^\d[.,]\d+[Ee]\+\d\d$": ("an id that was rounded", "export the ids again as text"),
    "\n": ("an id of several lines", "close its quotes"),
}


def read_rows(table: Table, roles: Roles, stated: Stated) -> tuple[pd.DataFrame, str]:
    """The usable rows (user, item, value and perhaps time), and the kind of feedback."""
    cells, notes = table.cells, table.notes
    rows = pd.DataFrame({kind: _ids(cells[roles[kind]]) for kind in ("user", "item")}, cells.index)
    keep = np.ones(len(rows), bool)

    def drop(which: np.ndarray | pd.Series, why: str, fix: str = "", role: str = "") -> None:
        """Leave out rows. If they have a fault, and are more than a handful, stop instead."""
        if count := (which := np.asarray(which, bool) & keep).sum():
            keep[which], at = False, which.argmax()
            if fix and count > HANDFUL * len(rows):
                cell = f" ({as_text(cells[roles[role]].iloc[[at]]).iloc[0][:40]!r})" if role else ""
                raise InputError(f"Row {rows.index[at]} of {table.name} has {why}{cell}: {fix}.")
            where = f" with {why}, such as row {rows.index[at]}" if fix else f" {why}"
            notes.append(f"Dropped {rows_of(count)}{where}")

    fix = "put quotes around cells that hold the separator, or name it with sep="
    drop(rows.index.isin(table.too_long), "more cells than there are columns", fix)
    nameless = ((rows["user"] == "") | (rows["item"] == "")).to_numpy()
    blank = nameless.copy()
    for name in cells if blank.any() else ():
        blank[blank] = _ids(cells[name][blank]) == ""
    drop(blank, "left empty")
    drop(nameless, "with no user or no item")
    headers = (rows["user"] == roles["user"]) & (rows["item"] == roles["item"])
    drop(headers & table.named, "repeating the header")
    for kind in "user", "item":
        ids, codes = rows[kind].cat.categories.astype(str), rows[kind].cat.codes.to_numpy()
        for pattern, (why, fix) in SPOILT_IDS.items():
            drop(np.asarray(ids.str.contains(pattern))[codes], why, fix, kind)
        if len(twins := (keys := ids.map(loosely))[keys.duplicated()]):
            pair = listed(sorted(ids[keys == twins[0]]))
            notes.append(f"Kept apart {kind} ids that are spelled nearly alike, such as {pair}")

    rows["value"], name = 1.0, roles.get("value")
    unused = list(cells.columns.drop(list(roles.values())))
    if name:
        rows["value"], other = numbers(table, cells[name], stated)
        words = [stated.get("missing"), *as_text(cells[name][other & keep]).unique()[:5]]
        code = " ".join(",".join(filter(None, words)).split())[:200]
        fix = f'write a number there, or if it means "not rated", pass missing="{code}"'
        if rows["value"].isna().all():
            fix = f"write numbers in {name!r}, or pass {value_advice(table, unused)}"
        drop(other, "a value that is no number", fix, "value")
        drop(rows["value"].isna(), "with no value")
    if not keep.any():
        raise InputError(f"{table.name} has no usable rows: give each a user, an item and a value.")
    feedback = _feedback(table, rows[keep], name or "count", stated)
    if feedback == "counts" and (rows["value"][keep] % 1 > 0).any():
        drop(_markers(table, rows, unused), "that only mark a pair whose amount is in another row")
    if "time" in roles:
        found = readings(cells[roles["time"]][keep], stated.get("dates"))
        return _with_times(table, rows[keep], found, feedback), feedback
    return rows[keep], feedback


def _ids(column: pd.Series) -> pd.Categorical:
    codes, texts = distinct(column)
    merged, ids = pd.factorize(texts)
    return pd.Categorical.from_codes(merged[codes], ids)


def _feedback(table: Table, rows: pd.DataFrame, name: str, stated: Stated) -> str:
    """The kind of feedback. Ratings must be on one scale."""
    values, feedback = rows["value"].to_numpy(), stated.get("feedback")
    full = len(rows) >= max(FEW_ROWS, 0.95 * rows["user"].nunique() * rows["item"].nunique())
    if not feedback and full and set(pd.unique(values)) == {0, 1}:
        table.notes.append('Every pair has a 0 or a 1; if 0 is a dislike, pass feedback="ratings"')
        return "binary"
    off = off_the_scale(values)
    feedback = feedback or kind_of_feedback(table, name, values, off)
    given = [code for code in stated.get("missing", "").split(",") if code]
    if feedback == "ratings" and len(off) and "none" not in given:
        at, rest = (which := np.isin(values, off)).argmax(), values[~which]
        raise InputError(
            f"Row {rows.index[at]} of {table.name} rates {rows['item'].iloc[at][:40]!r} "
            f"{values[at]:g}, which does not fit the others' {rest.min():g} to {rest.max():g} "
            f"({rows_of(which.sum())} in all): correct it, or pass "
            f'missing="{",".join([*given, *(f"{v:.15g}" for v in off[:20])])}" to leave such rows '
            f'out, or missing="{",".join([*given, "none"])}" to keep them.'
        )
    if feedback == "ratings" and values.min() == 0 and values.max() > 1:
        zeros = rows_of(np.sum(values == 0))
        table.notes.append(f'Kept {zeros} rated 0; if 0 means "not rated", pass missing="0"')
    return feedback


def _markers(table: Table, rows: pd.DataFrame, unused: list[str]) -> np.ndarray:
    """Rows like `purchase,1` beside `play,12.5`: their 1 is no amount, and must not be added."""
    for name in unused:
        if 1 < filled(table.cells[name]).nunique() <= 5 and not holds_numbers(table.cells[name]):
            kinds = _ids(table.cells[name])
            ones = (rows["value"] == 1).groupby(kinds, observed=True).transform("all")
            amounts = (~ones).groupby([rows["user"], rows["item"]], observed=True).transform("any")
            if (ones & amounts).any():
                return (ones & amounts).to_numpy()
    return np.zeros(len(rows), bool)


def _with_times(
    table: Table, rows: pd.DataFrame, found: list[np.ndarray], feedback: str
) -> pd.DataFrame:
    """The rows with their times, or where those are not usable, in the best order known."""
    if len(found) == 1 and np.isnan(found[0]).mean() <= 0.5:
        return rows.assign(time=np.nan_to_num(found[0], nan=np.nanmin(found[0]) - 1))
    advice = (
        "cannot be read: write them like 2024-01-31",
        "are mostly empty: fill them in",
        'could start with the day or the month: pass dates="dmy" or dates="mdy"',
    )[len(found)]
    table.notes.append(f"The times {advice}")
    if feedback != "ratings" or not rows.duplicated(["user", "item"]).any():
        return rows
    orders = [rows.iloc[np.argsort(np.nan_to_num(t, nan=-np.inf), kind="stable")] for t in found]
    rivals = [o.groupby(["user", "item"], observed=True) for o in orders or (rows[::-1], rows)]
    if not rivals[0]["value"].last().equals(rivals[-1]["value"].last()):
        raise InputError(
            f"{table.name} rates an item twice, and its times {advice}, "
            'or pass time="none" to let the last row win.'
        )
    return orders[0] if orders else rows


def merge(
    rows: pd.DataFrame, feedback: str, stated: Stated, notes: list[str]
) -> tuple[pd.DataFrame, str]:
    """One row for each pair, sorted, with any time; and the kind of feedback, now known."""
    if feedback != "ratings" and (void := rows["value"] <= 0).any():
        if (returns := rows["value"] < 0).any():
            totals = rows.groupby(["user", "item"], observed=True)["value"].transform("sum")
            void = (rows["value"] == 0) | (totals.round(9) <= 0)
            notes.append(f"Took {rows_of(returns.sum())} below 0 off their pairs, as returns")
        notes.append(f"Dropped {rows_of(void.sum())} with a value or a total of 0 or less")
        if (rows := rows[~void]).empty:
            raise InputError('No count is above 0: if they are ratings, pass feedback="ratings".')
    (user_rows, users), (item_rows, items) = _numbered(rows["user"]), _numbered(rows["item"])
    keys = user_rows.astype(np.int64) * len(items) + item_rows
    timed = "time" in rows and rows["time"].min() < rows["time"].max()
    order = np.lexsort((rows["time"], keys)) if timed else np.argsort(keys, kind="stable")
    keys, values = keys[order], rows["value"].to_numpy(float)[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    last = np.append(starts[1:], len(keys)) - 1
    # Sums are rounded, so that they are the same in any order of the rows.
    values = values[last] if feedback == "ratings" else np.add.reduceat(values, starts).round(9)
    user_rows, item_rows = np.divmod(keys[starts], len(items))

    if feedback == "counts" and "feedback" not in stated:
        lowest = pd.Series(values).groupby(user_rows).transform("min").to_numpy()
        feedback = "binary" if np.mean(values == lowest) >= MOSTLY_TIED else feedback
        if feedback == "binary" and values.min() < values.max():
            notes.append('Counts are mostly tied, so read as binary; feedback="counts" keeps them')
    if repeats := len(keys) - len(starts):
        rules = {"counts": "they add up", "binary": "it counts once"}
        rule = rules.get(feedback, "the latest wins" if timed else "the last row wins")
        notes.append(f"Merged {rows_of(repeats)} repeating a user-item pair: {rule}")
    pairs = pd.DataFrame({"user": users[user_rows], "item": items[item_rows]})
    pairs["rating"] = 1.0 if feedback == "binary" else values
    if timed:
        pairs["time"] = rows["time"].to_numpy(float)[order[last]]
    return pairs, feedback


def _numbered(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each row's place among the sorted ids, and those ids: integers if they all are."""
    codes, texts = distinct(column)
    if (ids := id_text(texts)).str.fullmatch(r"0|-?[1-9][0-9]{0,17}").all():
        ids = ids.astype("int64")
    places, ordered = pd.factorize(ids, sort=True)
    return places[codes], ordered
