"""Finds a table's header, and tells from their names what its columns hold."""

import re
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from hybridlib.data.cells import as_text
from hybridlib.data.files import Table
from hybridlib.errors import InputError

PERSON = "user|customer|reader|member|listener|viewer|visitor|reviewer|rater|player|client|person"
THING = "item|movie|film|book|product|artist|song|track|album|game|article|anime|business|recipe"
ID = "(id|idx|no|nr|number|code|key)"

# Patterns for names as `plain` spells them. An earlier pattern wins over a later one.
USER = (f"({PERSON}){ID}|id({PERSON})|uid", f"({PERSON})s?", f"({PERSON})name")
ITEM = (
    f"({THING}){ID}|id({THING})|iid",
    r"isbn\d*|asin|sku|stockcode",
    f"({THING})s?",
    f"({THING})(name|title)|title",
)
RATING = rf"({PERSON}|{THING}|my|star)?(ratings?|stars?)(\d+to\d+|\d*|outof\d+)|rate|grade|overall"
COUNT = "(num|n|total)?(play|listen|view|click|purchase|visit)(s|counts?)|counts?|quantity|qty"
VALUE = (f"{RATING}|{COUNT}", "score|value|weight|liked?|preference")
TIME = (
    "timestamp|datetime|ts|unix.*time",
    "(rating|review)?date(rated)?|ratedat|ratedon",
    "time|(created|updated)(at)?|when|.*(date|timestamp)|date.*",
)
TITLE = (f"({THING})?title", f"({THING})?name")
GENRES = (f"({THING})?(genres?|category|categories)", "tags?|labels?|attributes")
PERSONAL = "age|gender|sex|occupation|country"
KNOWN = "|".join((*USER, *ITEM, *VALUE, *TIME[:2], *TITLE, *GENRES, PERSONAL, "id"))


def plain(name: str) -> str:
    """A name without case, punctuation or a remark in brackets: `User-ID (new)` is `userid`."""
    return re.sub(r"\(.*\)|[\W_]", "", name.casefold())


def matching(table: Table, pattern: str) -> list[str]:
    return [name for name in table.cells.columns if re.fullmatch(pattern, plain(name))]


def pick(
    table: Table,
    argument: str,
    stated: str | None,
    patterns: Iterable[str] = (),
    taken: Iterable[str | None] = (),
) -> str | None:
    """The column that the user stated, or else the only one that fits the best pattern."""
    names = list(table.cells.columns)
    if stated is not None:
        found = [n for n in names if n == stated] or [n for n in names if plain(n) == plain(stated)]
        if stated.lower() == "none" and not found:
            return None
        if len(found) != 1:
            raise InputError(
                f"{table.name} has no column {stated!r}: set {argument}= to one of {listed(names)}."
            )
        return found[0]
    for pattern in patterns:
        found = [name for name in matching(table, pattern) if name not in taken]
        if len(found) > 1:
            raise InputError(
                f"In {table.name}, {listed(found)} could each be the {argument} column: "
                f'choose one, as in {argument}="{found[0]}".'
            )
        if found:
            return found[0]
    return None


def listed(names: Iterable[str]) -> str:
    quoted = [repr(name[:40]) for name in names]
    return ", ".join(quoted[:12]) + (" and more" if len(quoted) > 12 else "")


def with_header(table: Table, stated: Iterable[str | None], header: str | None = None) -> Table:
    """The rows below the header, under its names, or under 1, 2, 3 where there is no header."""
    cells, notes = table.cells, table.notes
    top = cells.head(100).apply(as_text)
    top = top[(top != "").any(axis=1)]
    if top.empty:
        raise InputError(f"{table.name} is empty: give it rows, starting near the top.")
    if table.named:
        return replace(table, cells=cells.set_axis(_unique(cells.columns), axis=1))

    widths = (top != "").sum(axis=1)
    first = widths.index[widths >= min(2, widths.max())][0]  # a title fills just one cell
    if header is None:
        row = _header_row(top, first, {plain(s) for s in stated if s and not s.isdigit()})
    elif header.lower() == "none":
        row = None
    elif header.isdecimal() and int(header) in top.index:
        row = int(header)
    else:
        raise InputError(f'Set header= to the number of a filled row of {table.name}, or "none".')

    if row is None:
        names = [""] * cells.shape[1]
        filled = (top.loc[first:] != "").mean() >= 0.5
    else:
        names, first = top.loc[row].tolist(), row
        filled = top.loc[row] != ""
    if top.index[0] < first:
        notes += (f"Skipped what is above row {first} of {table.name}",)
    cells = cells.loc[first if row is None else row + 1 :]
    width = max(filled.index[filled], default=0) + 1
    for extra in cells.columns[width:] if table.sep else ():
        if len(rows := cells.index[cells[extra].str.strip() != ""]):
            raise InputError(
                f"Row {rows[0]} of {table.name} has more than {width} cells when split at "
                f"{table.sep!r}: put quotes around cells that hold that mark, or pass sep=."
            )
    cells = cells.iloc[:, :width].set_axis(_unique(names[:width]), axis=1)
    return replace(table, cells=cells, named=row is not None, notes=notes)


def _header_row(top: pd.DataFrame, first: int, stated: set[str]) -> int | None:
    def known(cell: str) -> bool:
        return plain(cell) in stated - {"none"} or bool(re.fullmatch(KNOWN, plain(cell)))

    score = top.head(30).map(known).sum(axis=1)
    if score.max() >= 2:
        return int(score.idxmax())
    if score.get(first):
        return first
    # Names that are unknown still give themselves away, as words on top of numbers.
    digits = top.loc[first:].map(lambda cell: bool(re.search(r"\d", cell)))
    words = ~digits.loc[first] & (top.loc[first] != "")
    return first if (words & (digits.iloc[1:].mean() >= 0.8)).any() else None


def _unique(names: Iterable[str]) -> list[str]:
    """An unnamed column is called by its number, and so is the second of a name."""
    unique: list[str] = []
    for number, name in enumerate(names, 1):
        unique.append(f"{name} ({number})" if name in unique else name or str(number))
    return unique
