"""Tells where a table has its users, items, values and times: in columns, or as a survey."""

import re

import numpy as np
import pandas as pd

from hybridlib.data import columns
from hybridlib.data.columns import TIME, USUAL, Table, as_text, filled, is_like, listed
from hybridlib.data.values import NO, holds_amounts, looks_like_time, numbers
from hybridlib.errors import InputError

KINDS = ("user", "item")
NOT_FEEDBACK = rf".*(id|price|year|zip|date)|{columns.ID}|age|index.*|row.*|unnamed.*|invoice.*"
OPINION = ".*(thumb|recommend|sentiment|opinion|verdict|reaction|vote|like|feedback|rating).{0,4}"
PEOPLE = (*columns.USER, "(whatis)?(your|full|first|nick)?name", "(your)?email(address)?")
TOTALS = "totals?|average|mean|sum"


def find_roles(table: Table) -> dict[str, str]:
    """The columns of the user and the item, and of any value and time."""
    if len(names := list(table.cells)) < 2:
        fix = 'give it a user and an item column, or name its separator, as in sep=";"'
        raise InputError(f"{table.name} has only one column: {fix}.")
    found = {role: table.pick(role) for role in (*USUAL, "time") if role in table.stated}
    if not table.named:
        free = [name for name in names if name not in found.values()]
        found |= {role: free.pop(0) for role in KINDS if role not in found and free}
        times = [name for name in free if looks_like_time(table.cells[name])]
        if len(free := [name for name in free if name not in times]) > 1 and "value" not in found:
            raise InputError(
                f"{table.name} has {len(names)} columns and no header: say which is which, as in "
                f'user="{found["user"]}", item="{found["item"]}", {value_advice(table, free)}.'
            )
        found = {"value": next(iter(free), None), "time": times[-1] if times else None} | found
    for role, patterns in USUAL.items():
        found.setdefault(role, table.pick(role, *patterns, taken=found.values()))
    times = [name for name in table.matching(*TIME) if name not in found.values()]
    found.setdefault("time", next(iter(times), None))

    roles = {role: name for role in (*USUAL, "time") if (name := found[role])}
    needed = (*KINDS, "value") if table.stated.get("feedback") == "ratings" else KINDS
    if missing := [role for role in needed if role not in roles]:
        raise InputError(
            f"{table.name} has no column known as the {' or the '.join(missing)}: name it with "
            f"{' and '.join(f'{role}=' for role in missing)}, from {listed(names)}; or for a "
            'survey, with a column for each item, pass rows="users".'
        )
    if len(set(roles.values())) < len(roles):
        raise InputError("Name a different column for each of user=, item=, value= and time=.")
    if "value" not in table.stated and not is_like(roles.get("value", ""), columns.RATING):
        _check_unused(table, roles)
    note = ", ".join(f"{role} is {column!r}" for role, column in roles.items())
    note += ", and each row is one event" * ("value" not in roles)
    swap = f'; to swap them, pass user="{roles["item"]}", item="{roles["user"]}"'
    table.notes.insert(0, f"Columns: {note}" if table.named else f"No header: {note}{swap}")
    return roles


def value_advice(table: Table, names: list[str]) -> str:
    """The argument that names the likeliest of these columns as the values."""
    return f'value="{next((name for name in names if holds_amounts(table.cells[name])), "none")}"'


def _check_unused(table: Table, roles: dict[str, str]) -> None:
    """Opinions under an unknown name must not pass for a log of events."""
    for name in table.cells.columns.drop(list(roles.values())):
        cells = filled(table.cells[name])
        if is_like(name, NOT_FEEDBACK) or (name == "1" and cells.is_unique):  # or row numbers
            continue
        amounts = table.stated.get("feedback") != "binary" and holds_amounts(cells)
        unread = "value" not in roles and (amounts or cells.str.fullmatch(NO, False).mean() > 0.02)
        if unread or (1 < cells.nunique() <= 11 and is_like(name, OPINION)):
            raise InputError(
                f"The column {name!r} of {table.name} may hold ratings or counts: pass "
                f'value="{name}" to use it, or else value="{roles.get("value", "none")}".'
            )


def unfold(table: Table) -> None:
    """If the table is a survey, give it a row for each answer."""
    cells, rows = table.cells, table.stated.get("rows")
    users, items = (table.named and (k in table.stated or table.matching(*USUAL[k])) for k in KINDS)
    long = (users and items) or table.matching(columns.VALUE[0]) or cells.shape[1] < 6
    if rows == "ratings" or (long and not rows):
        return
    kind, other = ("item", "user") if rows == "items" or (items and not rows) else KINDS
    keys = table.matching(*(PEOPLE if kind == "user" else columns.ITEM + columns.TITLE[:2]), "id")
    key = table.pick(kind) or next((name for name in keys if len(filled(cells[name]))), None)
    clear = rows or (table.named and (key or is_like(cells.columns[0], *TIME)))
    others = table.matching(*TIME[:2], columns.PERSONAL, TOTALS, "id|year|price|(total)?score")
    asked = [name for name in cells if name not in (key, *others)]
    if asked and not key and kind not in table.stated and as_text(cells[asked[0]]).is_unique:
        key = asked.pop(0)
    ids = as_text(cells[key]) if key else pd.Series("", cells.index, str)
    if not asked or (not rows and ids[ids != ""].duplicated().sum() > 0.3 * len(ids)):
        return
    flat = pd.concat([cells[name] for name in asked], ignore_index=True)
    found, text = (each.reshape(len(asked), len(cells)) for each in numbers(table, flat))
    numeric = np.isfinite(found).sum(axis=1) > 0.1 * text.sum(axis=1)
    if not rows and numeric.sum() < max(5, cells.shape[1] / 2):
        return
    if not clear:
        raise InputError(
            f'{table.name} looks like a matrix: pass rows="users" if it has a row for each user, '
            'rows="items" if for each item, or else rows="ratings".'
        )
    totals = ids.mask(ids == "", as_text(cells.iloc[:, 0])).str.fullmatch(f"(?i:{TOTALS}):?")
    row, column = np.nonzero((np.isfinite(found) | text).T & np.outer(~totals, numeric))
    labels = pd.Index([re.sub(r"(?s)^[^[]*\[(.+)\]$", r"\1", name) for name in asked])  # Q [Item]
    rest = cells.columns.difference([*np.compress(numeric, asked), key], sort=False)[:50]
    answers = cells[rest].assign(**{kind: ids.mask(ids == "", "Row " + ids.index.astype(str))})
    answers = answers.iloc[row].assign(rating=flat.array[column * len(cells) + row])
    answers[other] = pd.Categorical.from_codes(column, labels if labels.is_unique else asked)
    table.notes.append(
        f"Survey: a row for each {kind}, known by {repr(key) if key else 'its number'}, and "
        f'{numeric.sum():,} columns of {other}s; if it is the other way round, pass rows="{other}s"'
    )
    table.cells, table.named = answers, True
    table.stated = table.stated | {"user": "user", "item": "item", "value": "rating"}
