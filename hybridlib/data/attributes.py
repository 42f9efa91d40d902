"""Understands tables of items and of users."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import chain, islice

import pandas as pd

from hybridlib.data import columns
from hybridlib.data.columns import Table, as_ids, as_text, distinct, filled, listed, loosely
from hybridlib.data.values import numbers
from hybridlib.errors import InputError

ABOUT = {"item": ("items_id", "title", "genres"), "user": ("users_id", "attributes")}
NO_LABEL = {"", "(no genres listed)", "unknown", "n/a", "#n/a", "nan", "null", "-"}
AGE_BANDS = (1, 18, 25, 35, 45, 50, 56)  # MovieLens 1M's, each named after its lowest age
PRIVATE = (
    "(zip|post|postal)(code)?|plz|.*(name|mail|phone|address|date|timestamp|url)|id|index|"
    f"registered|joined|signup|unnamed.*|{columns.USER[0]}"
)


def within(table: Table, kind: str, roles: dict[str, str]) -> Table | None:
    """The columns of the ratings' own table that describe items or users, from their first rows."""
    cells, key = table.cells, roles[kind]
    found = [name for argument in ABOUT[kind] for name in table.several(argument)]
    if kind == "item":
        # Titles go one to one with the items, unlike the headings of reviews.
        titles = [name for name in table.matching(*columns.TITLE) if name not in roles.values()]
        pairs = {n: cells[[key, n]].head(50_000).apply(as_text).drop_duplicates() for n in titles}
        found += [n for n, both in pairs.items() if len(both) <= 1.5 * both.nunique().min()][:1]
        found += table.matching(columns.GENRES[0])
    if not found:
        return None
    first = ~pd.Index(distinct(cells[key])[0]).duplicated()
    stated = {f"{kind}s_id": key} | table.stated
    return Table(table.name, cells.loc[first, [*dict.fromkeys([key, *found])]], stated)


def describe(table: Table | None, ids: pd.Index, like: str) -> pd.DataFrame:
    """What the table says of these users or items. `like` is their column among the ratings."""
    kind, wanted = ids.name, ids.astype(str)
    if table is None:
        blank = {"title": wanted, "genres": ""} if kind == "item" else {"attributes": ""}
        return pd.DataFrame(blank, ids)
    # A first column of row numbers matches whole-number ids by chance, so it is the last resort.
    usual = (columns.plain(like), *columns.USUAL[kind], "id")
    key = table.pick(f"{kind}s_id") or table.key(usual, wanted) or table.cells.columns[0]
    keys = pd.Index(as_ids(as_text(table.cells[key])))
    if len(lacking := wanted.difference(keys, sort=False)) == len(ids):
        raise InputError(
            f"{table.name} has none of the ratings' {kind} ids, such as {wanted[0][:40]!r}: write "
            f'ids alike in both, name its id column with {kind}s_id=, or pass {kind}s="none".'
        )
    cells = table.cells.drop(columns=key).apply(as_text).set_axis(keys)[keys != ""]
    found, note = (_items if kind == "item" else _users)(table, cells)
    table.notes.append(f"{kind.title()}s from {table.name}: id is {key!r}, {note}")
    if table.too_long:
        fault = f"Row {table.too_long[0]} of {table.name} has more cells than there are columns"
        if len(table.too_long) > max(1, len(keys) / 20):
            raise InputError(f"{fault}: put quotes around cells that hold the separator.")
        table.notes.append(f"{fault}; cut off the rest, here and in any other such row")
    if len(lacking):
        some = f"{len(lacking):,} of {len(ids):,} {kind}s, such as {lacking[0][:40]!r}"
        table.notes.append(f"The {kind}s table lacks {some}")
    found = found.reindex(wanted).fillna("")
    if kind == "item":
        found["title"] = found["title"].mask(found["title"] == "", wanted)
        found = found.assign(**{name: _typed(table, found[name]) for name in found.columns[2:]})
    return found.set_axis(ids)


def _items(table: Table, cells: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Titles, genres and the other columns."""
    title = table.pick("title", *columns.TITLE, taken=set(table.cells) - set(cells))
    genres = table.several("genres", next(filter(None, map(table.matching, columns.GENRES)), []))
    if not table.named:
        rest = (name for name in cells if name not in (title, *genres))
        title, genres = title or next(rest, None), table.several("genres", islice(rest, 1))
    genres = [name for name in genres if name in cells]
    flags = {n for n in genres if cells[n].str.lower().isin(["", "0", "1", "true", "false"]).all()}

    def labels(name: str, cell: str) -> list[str]:
        if name in flags:
            return _split(name, r"\|") if cell.lower() in ("1", "true") else []
        if cell.startswith("[") and cell.endswith("]"):  # a list, as pandas saves it
            cell = "|".join(s.strip(" '\"") for s in cell[1:-1].replace("\\'", "'").split(","))
        marks = r"\|" if "|" in cell else " " if name.endswith(":token_seq") else "[,;]"
        return [f"{name}={label}" if len(genres) > 1 else label for label in _split(cell, marks)]

    joined = _joined(cells[genres], cache(labels))
    cells = cells.mask(cells == "").groupby(level=0, sort=False).last()
    taken = {title, *flags, *genres[: len(genres) == 1], "title", "genres", "1"}
    others = [name for name in cells if name not in taken]
    items = {"title": cells.get(title, ""), "genres": joined}
    items |= {re.sub(columns.TYPED, "", name): cells[name] for name in others}
    note = f"title is {title!r}, " if title else "no titles (name them with title=), "
    note += f"genres are {listed(genres)}" if genres else "no genres (name them with genres=)"
    return pd.DataFrame(items, cells.index), note + f", also {listed(others)}" * bool(others)


def _typed(table: Table, column: pd.Series) -> pd.Series:
    """Numbers, if all cells are amounts. Codes such as 007 and 17-digit ids stay text."""
    amounts = column.str.replace(r"^#[A-Z/0]+[!?]$", "", regex=True)  # a spreadsheet's errors
    if not filled(amounts).str.contains(r"^0\d|^\d{16}|[a-df-zA-DF-Z]").any():
        with suppress(InputError):  # and so does 1.234, until decimal= says what it is
            values, text = numbers(table, amounts)
            if not text.any() and pd.notna(values).any():
                return pd.Series(values, column.index)
    return column


def _users(table: Table, cells: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The stated columns, or else all that describe groups of users, not single ones."""
    groups = {name for name in cells if 1 < cells[name].nunique() <= max(20, len(cells) / 4)}
    usual = {*table.matching(columns.PERSONAL, "attributes"), *groups - {*table.matching(PRIVATE)}}
    used = [name for name in cells if name in table.several("attributes", usual)]

    def labels(name: str, cell: str) -> list[str]:
        key = "age" if columns.plain(name) == "age" else re.sub(columns.TYPED, "", name).casefold()
        values = filter(None, map(_age_band if key == "age" else str, _split(cell, r"\|")))
        return [value if key == "attributes" else f"{key}={value}" for value in values]

    unused = listed(cells.columns.drop(used))
    note = f"attributes are {listed(used) or 'none'}" + f" (not {unused})" * bool(unused)
    return _joined(cells[used], cache(labels)).to_frame("attributes"), note


def _split(cell: str, marks: str) -> list[str]:
    return [s for s in map(str.strip, re.split(marks, cell)) if s.casefold() not in NO_LABEL]


def _joined(cells: pd.DataFrame, labels: Callable[[str, str], list[str]]) -> pd.Series:
    """Each id's labels joined by `|`, with `Drama` and `drama` in the more common spelling."""
    found: dict[str, list[str]] = defaultdict(list)
    for name in cells:
        for id_, cell in zip(cells.index.tolist(), cells[name].tolist(), strict=True):
            found[id_] += labels(name, cell)
    counts = Counter(chain.from_iterable(found.values()))
    usual = {loosely(label): label for label in sorted(counts, key=lambda s: (counts[s], s))}
    rows = ("|".join({usual[loosely(label)]: 0 for label in row}) for row in found.values())
    return pd.Series(rows, list(found), str)


def _age_band(text: str) -> str:
    if pd.isna(age := pd.to_numeric(text.replace(",", "."), errors="coerce")):
        return "" if text.startswith("#") else text  # a spreadsheet's error, or a band like 18-24
    return str(max(band for band in AGE_BANDS if band <= age)) if 1 <= age <= 120 else ""
