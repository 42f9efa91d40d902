"""Understands a user's own tables of items and of users."""

import re
from dataclasses import replace

import pandas as pd

from hybridlib.data import columns
from hybridlib.data.assemble import Parts, rows_of
from hybridlib.data.cells import (
    as_text,
    attribute_labels,
    id_text,
    join_labels,
    one_spelling,
    split_labels,
)
from hybridlib.data.columns import listed, matching, pick, plain
from hybridlib.data.files import Table
from hybridlib.data.values import numbers
from hybridlib.errors import InputError

PRIVATE = (
    "(zip|post|postal)(code)?|plz|.*(name|mail|phone|address|date|timestamp|url)|id|index|"
    f"registered|joined|signup|unnamed.*|{columns.USER[0]}"
)


def id_column(table: Table, kind: str, stated: str | None, like: str | None, parts: Parts) -> str:
    """Of the columns named like an id, the one that holds most ids of the ratings."""
    if stated and (name := pick(table, f"{kind}s_id", stated)):
        return name
    patterns = (plain(like or kind), *(columns.ITEM if kind == "item" else columns.USER), "id")
    names = [name for pattern in patterns for name in matching(table, pattern)]
    ids = id_text(as_text(parts.rows[kind].drop_duplicates()))
    shared = {
        name: ids.isin(id_text(as_text(table.cells[name]))).sum()
        for name in [*names, table.cells.columns[0]]
    }
    # A first column of row numbers matches whole-number ids by chance, so it is the last resort.
    best = max(names, key=shared.__getitem__, default=None)
    return best if best and shared[best] else table.cells.columns[0]


def add_items(parts: Parts, table: Table, id_: str, title: str | None, genres: str | None) -> Parts:
    """Attach titles and genres. `genres` may name several columns, with commas between."""
    if not table.named:
        rest = iter(name for name in table.cells.columns if name not in (id_, title, genres))
        title, genres = title or next(rest, None), genres or next(rest, None)
    title = pick(table, "title", title, columns.TITLE, [id_])
    if genres is None:
        names = next(filter(None, (matching(table, pattern) for pattern in columns.GENRES)), [])
    else:
        names = _several(table, "genres", genres)
    cells = _by_id(table, id_, [title, *names] if title else names)

    def labels(name: str, cell: str) -> list[str]:
        if name in flags:
            return [name] * (cell.lower() in ("1", "true"))
        found = filter(None, join_labels(split_labels(cell)).split("|"))
        return [f"{name}={label}" if len(names) > 1 else label for label in found]

    flags = {n for n in names if cells[n].str.lower().isin(["", "0", "1", "true", "false"]).all()}
    joined = [
        "|".join(label for pair in zip(names, row, strict=True) for label in labels(*pair))
        for row in cells[names].to_numpy().tolist()
    ]
    items = _merge(pd.Series(joined, cells.index, str)).to_frame("genres")
    if title:
        items["title"] = cells.loc[cells[title] != "", title].groupby(level=0).last()
    others = [n for n in table.cells if n not in (id_, title, "title", "genres", "1", *names)]
    for name, column in _by_id(table, id_, others if table.named else []).items():
        column = column.groupby(level=0).last()
        try:
            items[name] = numbers(table, column, None)
        except InputError:
            items[name] = column
    note = (
        f"Items from {table.name}: id is {id_!r}, "
        + (f"title is {title!r}, " if title else "no titles (name them with title=), ")
        + (f"genres are {listed(names)}" if names else "no genres (name them with genres=)")
    )
    return replace(parts, items=items, notes=(*parts.notes, note, *_notes(table, cells, "item")))


def add_users(parts: Parts, table: Table, id_: str, attributes: str | None) -> Parts:
    """Attach the stated columns, or else all that describe groups of users, not single ones."""
    others = [name for name in table.cells.columns if name != id_]
    cells = _by_id(table, id_, others)
    if attributes is None:
        names = [name for name in others if _describes_groups(name, cells[name])]
    else:
        names = [name for name in _several(table, "attributes", attributes) if name != id_]
    keys = [plain(name) if plain(name) == "age" else name.casefold() for name in names]
    users = _merge(attribute_labels(cells[names].set_axis(keys, axis=1))).to_frame("attributes")
    note = f"Users from {table.name}: id is {id_!r}, attributes are {listed(names) or 'none'}"
    if unused := [name for name in others if name not in names]:
        note += f" (not {listed(unused)})"
    return replace(parts, users=users, notes=(*parts.notes, note, *_notes(table, cells, "user")))


def _describes_groups(name: str, column: pd.Series) -> bool:
    if re.fullmatch(f"{columns.PERSONAL}|attributes", plain(name)):
        return True
    groups = 1 < column.nunique() <= max(20, len(column) / 4)
    return groups and not re.fullmatch(PRIVATE, plain(name))


def _several(table: Table, argument: str, stated: str) -> list[str]:
    names = [stated] if stated in table.cells.columns else stated.split(",")
    return list(dict.fromkeys(filter(None, (pick(table, argument, n.strip()) for n in names))))


def _by_id(table: Table, id_: str, names: list[str]) -> pd.DataFrame:
    ids = id_text(as_text(table.cells[id_]))
    if (ids == "").all():
        raise InputError(f"{table.name} has no ids in its column {id_!r}: give each row an id.")
    cells = pd.DataFrame({name: as_text(table.cells[name]) for name in names}, ids.index)
    return cells.set_axis(pd.Index(ids))[(ids != "").to_numpy()]


def _merge(labels: pd.Series) -> pd.Series:
    """One row for each id, with the labels of all its rows."""
    return one_spelling(labels if labels.index.is_unique else labels.groupby(level=0).agg("|".join))


def _notes(table: Table, cells: pd.DataFrame, kind: str) -> tuple[str, ...]:
    if repeats := cells.index.duplicated().sum():
        return *table.notes, f"Merged {rows_of(repeats)} of the {kind}s table repeating an id"
    return table.notes
