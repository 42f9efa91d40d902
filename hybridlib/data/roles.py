"""Tells which columns hold users, items, values and times in a long table."""

import re

from hybridlib.data import columns
from hybridlib.data.cells import filled, listed
from hybridlib.data.columns import matching, pick, plain
from hybridlib.data.files import Stated, Table
from hybridlib.data.times import looks_like_time
from hybridlib.data.values import OPINIONS, holds_numbers
from hybridlib.errors import InputError

Roles = dict[str, str]  # the column of the user and the item, and of any value and time
PATTERNS = {"user": columns.USER, "item": columns.ITEM, "value": columns.VALUE}
NOT_FEEDBACK = rf".*(id|price|year|zip|date)|{columns.ID}|age|index|row.*|unnamed.*|invoice.*"
OPINION = ".*(thumb|recommend|sentiment|opinion|verdict|reaction|vote|like|feedback|rating).{0,4}"


def find_roles(table: Table, stated: Stated) -> Roles:
    names = list(table.cells.columns)
    if len(names) < 2:
        raise InputError(
            f"{table.name} has only one column: give it a user and an item column, "
            'or name its separator, as in sep=";".'
        )
    found = {r: pick(table, r, stated[r]) for r in (*PATTERNS, "time") if r in stated}
    free = [name for name in names if name not in found.values()]
    if not table.named or names == [str(number) for number in range(len(names))]:
        found |= {role: free.pop(0) for role in ("user", "item") if role not in found and free}
        times = [name for name in free if looks_like_time(table.cells[name])]
        free = [name for name in free if name not in times]
        if "value" not in found and len(free) > 1:
            raise InputError(
                f"{table.name} has {len(names)} columns and no header: say which is which, as in "
                f'user="{found["user"]}", item="{found["item"]}", {value_advice(table, free)}.'
            )
        found = {"value": next(iter(free), None), "time": times[-1] if times else None} | found
    for role in PATTERNS:
        if role not in found:
            found[role] = pick(table, role, None, PATTERNS[role], found.values())
    times = [name for name in matching(table, *columns.TIME) if name not in found.values()]
    found.setdefault("time", next(iter(times), None))

    roles = {role: name for role in (*PATTERNS, "time") if (name := found[role])}
    if missing := [role for role in ("user", "item") if role not in roles]:
        raise InputError(
            f"{table.name} has no column known as the {' or the '.join(missing)}: name it with "
            f"{' and '.join(f'{role}=' for role in missing)}, from {listed(names)}; or for a "
            'survey, with a column for each item, pass rows="users".'
        )
    if len(set(roles.values())) < len(roles):
        raise InputError("Name a different column for each of user=, item=, value= and time=.")
    if "value" not in stated and not re.fullmatch(columns.RATING, plain(roles.get("value", ""))):
        _check_unused(table, roles, stated.get("feedback"))
    if "value" not in roles and stated.get("feedback") == "ratings":
        raise InputError(f"Ratings need a column of {table.name}: name it with value=.")
    note = ", ".join(f"{role} is {column!r}" for role, column in roles.items())
    note += ", and each row is one event" * ("value" not in roles)
    swap = f'; to swap them, pass user="{roles["item"]}", item="{roles["user"]}"'
    table.notes.insert(0, f"Columns: {note}" if table.named else f"No header: {note}{swap}")
    return roles


def value_advice(table: Table, names: list[str]) -> str:
    """The argument that names the likeliest of these columns as the values."""
    usable = (name for name in names if not looks_like_time(table.cells[name]))
    return f'value="{next((n for n in usable if holds_numbers(table.cells[n])), "none")}"'


def _check_unused(table: Table, roles: Roles, feedback: str | None) -> None:
    """Opinions under an unknown name must not pass for a log of events."""
    for name in table.cells.columns.drop(list(roles.values())):
        cells = filled(table.cells[name])
        row_numbers = name == "1" and cells.is_unique
        if row_numbers or re.fullmatch(NOT_FEEDBACK, plain(name)) or looks_like_time(cells):
            continue
        opinion = 1 < cells.nunique() <= 11 and re.fullmatch(OPINION, plain(name))
        if "value" not in roles and not opinion:
            opinion = cells.str.lower().str.fullmatch(OPINIONS["0"]).mean() > 0.02
            opinion |= feedback != "binary" and holds_numbers(cells)
        if opinion:
            raise InputError(
                f"The column {name!r} of {table.name} may hold ratings or counts: pass "
                f'value="{name}" to use it, or else value="{roles.get("value", "none")}".'
            )
