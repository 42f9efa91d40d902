"""Understands a user's own table of feedback."""

import re
from dataclasses import dataclass

import pandas as pd

from hybridlib.data import columns
from hybridlib.data.assemble import Parts, rows_of
from hybridlib.data.cells import MISSING, as_text, distinct, loosely
from hybridlib.data.columns import listed, pick, plain
from hybridlib.data.feedback import Feedback
from hybridlib.data.files import Table
from hybridlib.data.times import readings
from hybridlib.data.values import kind_of_feedback, looks_like_time, numbers
from hybridlib.errors import InputError

NOT_FEEDBACK = rf".*(id|price|year|zip|date|time)|{columns.ID}|age|index|row.*|unnamed.*|invoice.*"


@dataclass(frozen=True)
class Roles:
    """The names of the columns that hold the user, the item, the value and the time."""

    user: str | None = None
    item: str | None = None
    value: str | None = None
    time: str | None = None


def find_roles(table: Table, stated: Roles, feedback: Feedback | None) -> Roles:
    names = list(table.cells.columns)
    if len(names) < 2:
        raise InputError(
            f"{table.name} has only one column: give it a user and an item column, "
            'or name its separator, as in sep=";".'
        )
    by_role = vars(stated).items()
    found = {role: pick(table, role, name) for role, name in by_role if name is not None}
    if not table.named or names == [str(number) for number in range(len(names))]:
        found = _by_position(table, found)
    patterns = {"user": columns.USER, "item": columns.ITEM, "value": columns.VALUE}
    for role in patterns:
        if role not in found:
            found[role] = pick(table, role, None, patterns[role], found.values())
    if "time" not in found:
        times = (name for pattern in columns.TIME for name in columns.matching(table, pattern))
        found["time"] = next((name for name in times if name not in found.values()), None)

    used = [name for name in found.values() if name]
    if missing := [role for role in ("user", "item") if not found[role]]:
        raise InputError(
            f"{table.name} has no column known as the {' or the '.join(missing)}: name it with "
            f"{' and '.join(f'{role}=' for role in missing)}, from {listed(names)}."
        )
    if len(set(used)) < len(used):
        raise InputError("Name a different column for each of user=, item=, value= and time=.")
    if not found["value"] and not stated.value and feedback != "binary":
        _check_no_value(table, [name for name in names if name not in used])
    if not found["value"] and feedback == "ratings":
        raise InputError(f"Ratings need a column of {table.name}: name it with value=.")
    return Roles(**found)


def _by_position(table: Table, stated: dict[str, str | None]) -> dict[str, str | None]:
    """With no header, the order is user, item, value, and a time is known by its looks."""
    found = dict(stated)
    free = [name for name in table.cells.columns if name not in found.values()]
    for role in "user", "item":
        if role not in found and free:
            found[role] = free.pop(0)
    times = [name for name in free if looks_like_time(table.cells[name])]
    found.setdefault("time", times[-1] if times else None)
    free = [name for name in free if name not in times]
    if "value" not in found and len(free) > 1:
        raise InputError(
            f"{table.name} has {table.cells.shape[1]} columns and no header: "
            'say which is which, as in user="1", item="2", value="3".'
        )
    found.setdefault("value", free[0] if free else None)
    return found


def _check_no_value(table: Table, unused: list[str]) -> None:
    """Ratings under an unknown name must not pass for a log of events."""
    for name in unused:
        cells = as_text(table.cells[name].head(1000))
        cells = cells[~cells.str.lower().isin(MISSING)]
        row_numbers = name == "1" and cells.is_unique
        if row_numbers or re.fullmatch(NOT_FEEDBACK, plain(name)) or looks_like_time(cells):
            continue
        if cells.str.fullmatch("[-+]?[0-9][0-9.,]*").mean() > 0.5:
            raise InputError(
                f"{table.name} has no column known as the rating or count, but {name!r} holds "
                f'numbers: pass value="{name}" to use them, or value="none" for plain events.'
            )


def read_feedback(
    table: Table, roles: Roles, feedback: Feedback | None, decimal: str | None, dates: str | None
) -> Parts:
    """The usable rows, and notes on how they were read and on those left out."""
    cells = table.cells
    rows = pd.DataFrame({"user": _ids(table, roles.user), "item": _ids(table, roles.item)})
    nameless = (rows["user"] == "") | (rows["item"] == "")
    blank = (cells[nameless].apply(as_text) == "").all(axis=1).sum()
    headers = (rows["user"] == roles.user) & (rows["item"] == roles.item) & table.named
    dropped = {
        "left empty": blank,
        "with no user or no item": nameless.sum() - blank,
        "repeating the header": headers.sum(),
    }
    rows = rows[~nameless & ~headers].assign(value=1.0)
    if roles.value and len(rows):
        rows["value"] = numbers(table, cells[roles.value][~nameless & ~headers], decimal)
        dropped["with no value"] = rows["value"].isna().sum()
        rows = rows.dropna(subset="value")
        if len(rows):
            feedback = feedback or kind_of_feedback(table, roles.value, rows["value"])

    used = {role: name for role, name in vars(roles).items() if name}
    found = readings(cells[roles.time].loc[rows.index], dates) if roles.time else []
    advice = 'write them like 2024-01-31, or pass time="none" to go by row order'
    if len(found) > 1:
        advice = (
            f'pass dates="dmy" if the day comes first or dates="mdy" if the month does, or {advice}'
        )
    if len(found) == 1:
        rows["time"] = found[0]
    elif roles.time and feedback == "ratings" and rows.duplicated(["user", "item"]).any():
        raise InputError(f"The dates of {table.name} do not show which rating is later: {advice}.")
    notes = [
        f"Columns{'' if table.named else ' (no header)'}: "
        + ", ".join(f"{role} is {name!r}" for role, name in used.items())
        + ("" if roles.value else ", and each row is one event"),
        *table.notes,
        *(f"Dropped {rows_of(count)} {why}" for why, count in dropped.items() if count),
    ]
    if roles.time and len(found) != 1:
        notes.append(f"Could not read the times in {roles.time!r}: {advice}")
    if feedback == "ratings" and (zeros := (rows["value"] == 0).sum()):
        notes.append(f'Kept {rows_of(zeros)} rated 0; if 0 means "not rated", empty those cells')
    for kind in "user", "item":
        ids = pd.Series(rows[kind].cat.categories).sort_values()
        keys = ids.map(loosely)
        if len(twins := keys[keys.duplicated()]):
            pair = listed(ids[keys == twins.iloc[0]])
            notes.append(f"Kept apart {kind} ids that are spelled nearly alike, such as {pair}")
    return Parts(rows, feedback or "counts", notes=tuple(notes))


def _ids(table: Table, name: str | None) -> pd.Series:
    column = table.cells[name]
    codes, texts = distinct(column)
    faults = {
        "which a spreadsheet has rounded: export the ids again as text": r"^\d[.,]\d+E\+\d\d$",
        "which runs over several lines: close its quotes": "\n",
    }
    for fault, pattern in faults.items():
        if (bad := texts.str.contains(pattern).to_numpy(bool)).any():
            at = bad[codes].argmax()
            raise InputError(
                f"Row {column.index[at]} of {table.name} has the id "
                f"{texts[codes[at]][:40]!r}, {fault}."
            )
    merged, ids = pd.factorize(texts)
    return pd.Series(pd.Categorical.from_codes(merged[codes], ids), column.index)
