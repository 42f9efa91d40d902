"""Understands tables of items and of users."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from itertools import chain

import pandas as pd

from hybridlib.data import columns
from hybridlib.data.cells import as_text, filled, id_text, listed, loosely, overlap, rows_of
from hybridlib.data.columns import matching, pick, plain
from hybridlib.data.files import Stated, Table
from hybridlib.data.values import numbers
from hybridlib.errors import InputError

ABOUT = {"item": ("items_id", "title", "genres"), "user": ("users_id", "attributes")}
NO_LABEL = {"", "(no genres listed)", "unknown", "n/a", "#n/a", "nan", "null", "-"}
AGE_BANDS = (1, 18, 25, 35, 45, 50, 56)  # MovieLens 1M's, each named after its lowest age
PRIVATE = (
    "(zip|post|postal)(code)?|plz|.*(name|mail|phone|address|date|timestamp|url)|id|index|"
    f"registered|joined|signup|unnamed.*|{columns.USER[0]}"
)


def within(table: Table, kind: str, roles: dict[str, str], stated: Stated) -> Table | None:
    """The columns of the ratings' own table that describe items or users, from their first rows."""
    cells, key = table.cells, roles[kind]
    if key not in cells:
        return None
    names = [name for a in ABOUT[kind] if a in stated for name in _several(table, a, stated[a])]
    if kind == "item":
        names += matching(table, columns.GENRES[0])
        # Titles go one to one with the items, unlike the headings of reviews.
        titles = [n for n in matching(table, *columns.TITLE) if n not in roles.values()]
        pairs = {n: cells[[key, n]].head(50_000).apply(as_text).drop_duplicates() for n in titles}
        names += [n for n, both in pairs.items() if len(both) <= 1.5 * both.nunique().min()][:1]
    if not names:
        return None
    first = cells.loc[~as_text(cells[key]).duplicated().to_numpy(), [*dict.fromkeys([key, *names])]]
    return Table(table.name, first, named=True, sep=table.sep)


def describe(table: Table | None, ids: pd.Index, like: str, stated: Stated) -> pd.DataFrame:
    """What the table says of these users or items. `like` is their column among the ratings."""
    kind, wanted = ids.name, ids.astype(str)
    if table is None:
        for argument in stated.keys() & ABOUT[kind]:
            raise InputError(f"{argument}= names a column of a table of {kind}s: pass {kind}s=.")
        blank = {"title": wanted, "genres": ""} if kind == "item" else {"attributes": ""}
        return pd.DataFrame(blank, ids)
    # Of the columns named like an id, the one with most of the ids. A first column of row numbers
    # matches whole-number ids by chance, so it is the last resort.
    names = matching(table, plain(like), *(columns.ITEM if kind == "item" else columns.USER), "id")
    key = pick(table, f"{kind}s_id", stated.get(f"{kind}s_id"))
    shared = {n: count for n in dict.fromkeys(names) if (count := overlap(table.cells[n], wanted))}
    key = key or max(shared, key=shared.__getitem__, default=table.cells.columns[0])
    keys = pd.Index(id_text(table.cells[key]))
    if len(lacking := wanted.difference(keys, sort=False)) == len(ids):
        raise InputError(
            f"{table.name} has none of the ratings' {kind} ids, such as {wanted[0][:40]!r}: write "
            f'ids alike in both, name its id column with {kind}s_id=, or pass {kind}s="none".'
        )
    if len(table.too_long) > max(1, len(keys) / 20):
        raise InputError(
            f"Row {table.too_long[0]} of {table.name} has more cells than there are columns: "
            "put quotes around cells that hold the separator."
        )
    cells = table.cells.drop(columns=key).apply(as_text).set_axis(keys)[keys != ""]
    found, note = (_items if kind == "item" else _users)(table, cells, stated)
    table.notes.append(f"{kind.title()}s from {table.name}: id is {key!r}, {note}")
    if table.too_long:
        rows = listed(map(str, table.too_long)).replace("'", "")
        table.notes.append(f"Cut the extra cells off these rows of {table.name}: {rows}")
    if repeats := cells.index.duplicated().sum():
        table.notes.append(f"Merged {rows_of(repeats)} of the {kind}s table repeating an id")
    if len(lacking):
        some = f"{len(lacking):,} of {len(ids):,} {kind}s, such as {lacking[0][:40]!r}"
        table.notes.append(f"The {kind}s table lacks {some}")
    found = found.reindex(wanted).fillna("")
    if kind == "item":
        found["title"] = found["title"].mask(found["title"] == "", wanted)
        for name in found.columns[2:]:
            found[name] = _typed(table, found[name], stated)
    return found.set_axis(ids)


def _items(table: Table, cells: pd.DataFrame, stated: Stated) -> tuple[pd.DataFrame, str]:
    """Titles, genres, and the other columns as numbers or text."""
    title, genres = stated.get("title"), stated.get("genres")
    if not table.named:
        rest = (name for name in cells if name not in (title, genres))
        title, genres = title or next(rest, None), genres or next(rest, None)
    elif table.name == "u.item" and "Western" in cells:
        genres = genres or ",".join(cells.loc[:, "unknown":])
    title = pick(table, "title", title, columns.TITLE, set(table.cells) - set(cells))
    usual = next(filter(None, (matching(table, pattern) for pattern in columns.GENRES)), [])
    names = [n for n in (_several(table, "genres", genres) if genres else usual) if n in cells]
    flags = {n for n in names if cells[n].str.lower().isin(["", "0", "1", "true", "false"]).all()}

    def labels(name: str, cell: str) -> list[str]:
        if name in flags:
            return [name] * (cell.lower() in ("1", "true"))
        marks = r"\|" if "|" in cell else " " if name.endswith(":token_seq") else "[,;]"
        found = re.split(marks, cell)
        if cell.startswith("[") and cell.endswith("]"):
            found = [label.strip(" '\"") for label in cell[1:-1].split(",")]
        return [f"{name}={label}" if len(names) > 1 else label for label in _tidy(found)]

    joined = _joined(cells[names], labels)
    if not cells.index.is_unique:
        cells = cells.mask(cells == "").groupby(level=0).last().fillna("")
    taken = {title, *flags, *names[: len(names) == 1], "title", "genres", "1"}
    others = [name for name in cells if name not in taken]
    items = {"title": cells.get(title, ""), "genres": joined}
    items |= {re.sub(columns.TYPED, "", n): cells[n] for n in others}
    note = f"title is {title!r}, " if title else "no titles (name them with title=), "
    note += f"genres are {listed(names)}" if names else "no genres (name them with genres=)"
    return pd.DataFrame(items), note + f", also {listed(others)}" * bool(others)


def _typed(table: Table, column: pd.Series, stated: Stated) -> pd.Series:
    """Numbers, if all cells are amounts. Codes such as 007 and 17-digit ids stay text."""
    errors = column.str.fullmatch(r"#[A-Z/0]+[!?]")  # a spreadsheet's
    if not filled(column[~errors]).str.contains(r"^0\d|[a-df-zA-DF-Z]").any():
        with suppress(InputError):  # and so does 1.234, until decimal= says what it is
            values, text = numbers(table, column.mask(errors, ""), stated | {"missing": ""})
            if not text.any() and pd.Series(values).abs().max() < 1e15:
                return pd.Series(values, column.index)
    return column


def _users(table: Table, cells: pd.DataFrame, stated: Stated) -> tuple[pd.DataFrame, str]:
    """The stated columns, or else all that describe groups of users, not single ones."""
    groups = [name for name in cells if 1 < cells[name].nunique() <= max(20, len(cells) / 4)]
    names = matching(table, f"{columns.PERSONAL}|attributes")
    names += set(groups) - set(matching(table, PRIVATE))
    if "attributes" in stated:
        names = _several(table, "attributes", stated["attributes"])
    names = [name for name in cells if name in names]

    def labels(name: str, cell: str) -> list[str]:
        key = "age" if plain(name) == "age" else re.sub(columns.TYPED, "", name).casefold()
        values = filter(None, map(_age_band if key == "age" else str, _tidy(cell.split("|"))))
        return [value if key == "attributes" else f"{key}={value}" for value in values]

    unused = listed(cells.columns.drop(names))
    note = f"attributes are {listed(names) or 'none'}" + f" (not {unused})" * bool(unused)
    return _joined(cells[names], labels).to_frame("attributes"), note


def _several(table: Table, argument: str, stated: str) -> list[str]:
    names = [stated] if stated in table.cells.columns else stated.split(",")
    return list(dict.fromkeys(filter(None, (pick(table, argument, n.strip()) for n in names))))


def _tidy(labels: Iterable[str]) -> list[str]:
    """Each label once, without those that stand for no label."""
    return [s for s in dict.fromkeys(map(str.strip, labels)) if s.casefold() not in NO_LABEL]


def _joined(cells: pd.DataFrame, labels: Callable[[str, str], list[str]]) -> pd.Series:
    """Each id's labels joined by `|`, with `Drama` and `drama` in the more common spelling."""
    ids, split = cells.index.tolist(), cache(labels)
    found: dict[str, list[str]] = {id_: [] for id_ in ids}
    for name in cells:
        for id_, cell in zip(ids, cells[name].tolist(), strict=True):
            found[id_] += split(name, cell)
    counts = Counter(chain.from_iterable(found.values()))
    usual = {loosely(label): label for label in sorted(counts, key=lambda s: (counts[s], s))}
    join = cache(lambda row: "|".join(_tidy(usual[loosely(label)] for label in row)))
    return pd.Series([join(tuple(row)) for row in found.values()], list(found), str)


def _age_band(text: str) -> str:
    try:
        age = float(text.replace(",", "."))
    except ValueError:
        return "" if text.startswith("#") else text  # a spreadsheet's error, or a band like 18-24
    return str(max(band for band in AGE_BANDS if band <= age)) if 1 <= age <= 120 else ""
