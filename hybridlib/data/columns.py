"""Finds a table's header, and tells from their names what its columns hold."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from hybridlib.data.cells import MISSING, cell_text, listed
from hybridlib.data.files import Table
from hybridlib.errors import InputError

PERSON = "user|customer|reader|member|listener|viewer|visitor|reviewer|rater|player|client|person"
THING = "item|movie|film|book|product|artist|song|track|album|game|article|anime|business|recipe"
ID = "(id|idx|no|nr|number|code|key)"

# Patterns for names as `plain` spells them. An earlier pattern wins over a later one.
USER = (
    f"({PERSON}){ID}|id({PERSON})|uid", f"({PERSON})s?", f"({PERSON})name",
    f"(student|pupil|respondent|participant|account|steam|profile)({ID}|name)?",
)  # fmt: skip
ITEM = (
    f"({THING}){ID}|id({THING})|iid", r"isbn\d*|asin|sku|stockcode", f"({THING})s?",
    f"({THING})(name|title)|title",
    f"parentasin|(video|app|joke|show|course|place|venue|news|beer|podcast|content)({ID}|name)?",
)  # fmt: skip
RATING = (
    rf"({PERSON}|{THING}|my|your|star)?(ratings?|stars?)(\d+to\d+|\d*|outof\d+)|rate|grade|overall"
)
COUNT = "(num|n|total)?(play|listen|view|click|purchase|visit)(s|counts?)|counts?|quantity|qty"
DURATION = "(play|watch)?(hours|minutes)(played|watched)?|(play|watch|listen|dwell)time(forever)?"
VALUE = (
    f"{RATING}|{COUNT}",
    "score|value|weight|liked?|preference",
    f"{DURATION}|interactionweight|(review|my)score",
)
TIME = (
    "timestamp|datetime|ts|unix.*time", "(rating|review)?date(rated)?|ratedat|ratedon",
    "time|(created|updated)(at)?|when|.*(date|timestamp)|date.*",
    "(event|review|rating|order|start|completion)time|.*ed(at|on)|datum|zeitstempel",
)  # fmt: skip
TITLE = (f"({THING})?title", f"({THING})?name", "description")
GENRES = (f"({THING})?(genres?|category|categories)", "tags?|labels?|attributes", "class")
PERSONAL = "age|gender|sex|occupation|country"
KNOWN = "|".join((*USER, *ITEM, *VALUE, *TIME[:2], *TITLE, *GENRES, PERSONAL, "id"))
TYPED = r":(token|float)(_seq)?$"  # as in RecBole's `user_id:token`
NUMBER = r"[-+]?[.,]?\d[-+\d.,:/ TZ]*"  # or a date


def plain(name: str) -> str:
    """A name without case, punctuation or a remark in brackets: `User-ID (new)` is `userid`."""
    return re.sub(rf"{TYPED}|\(.*\)|[\W_]", "", name[:200].casefold())


def matching(table: Table, *patterns: str) -> list[str]:
    names = {name: plain(name) for name in table.cells.columns}
    return [name for pattern in patterns for name in names if re.fullmatch(pattern, names[name])]


def pick(
    table: Table,
    argument: str,
    stated: str | None,
    patterns: Iterable[str] = (),
    taken: Collection = (),
) -> str | None:
    """The column that the user stated, or else the only one that fits the best pattern."""
    names = list(table.cells.columns)
    if stated is not None:
        found = [n for n in names if n == stated] or [n for n in names if plain(n) == plain(stated)]
        found = found or [name for at, name in enumerate(names, 1) if str(at) == stated]
        if len(found) == 1 or stated.lower() == "none":
            return next(iter(found), None)
        raise InputError(
            f"{table.name} has no column {stated!r}: set {argument}= to one of {listed(names)}."
        )
    for pattern in patterns:
        if len(found := [name for name in matching(table, pattern) if name not in taken]) > 1:
            raise InputError(
                f"In {table.name}, {listed(found)} could each be the {argument} column: "
                f'choose one, as in {argument}="{found[0]}".'
            )
        if found:
            return found[0]
    return None


def with_header(
    table: Table, stated: Iterable[str], header: str | None = None, ids: Collection[str] = ()
) -> Table:
    """The rows below the header, under its names, or under 1, 2, 3 where there is no header."""
    top = table.cells.head(100)
    top = pd.DataFrame(np.frompyfunc(cell_text, 1, 1)(top.to_numpy(object)), top.index)
    top = top[(top != "").any(axis=1)]
    if top.empty:
        raise InputError(f"{table.name} is empty: give it rows, starting near the top.")
    if table.named:
        return replace(table, cells=table.cells.set_axis(_unique(table.cells.columns), axis=1))
    widths = (top != "").sum(axis=1)
    first = widths.index[widths >= min(2, widths.max())][0]  # a title fills just one cell
    if header is None:
        row = _header_row(top.loc[first:], {plain(s) for s in stated if not s.isdigit()}, ids)
    elif header.lower() == "none" or (header.isdecimal() and int(header) in top.index):
        row = int(header) if header.isdecimal() else None
    else:
        raise InputError(f'Set header= to the number of a filled row of {table.name}, or "none".')

    if top.index[0] < (row or first):
        table.notes.append(f"Skipped what is above row {row or first} of {table.name}")
    used = top.loc[row] != "" if row else (top.loc[first:] != "").mean() >= 0.2
    width = max(used.index[used], default=0) + 1
    cells = table.cells.loc[row + 1 if row else first :]
    extra = [cells[name].str.strip() != "" for name in cells.columns[width:] if table.sep]
    too_long = tuple(cells.index[np.any(extra, axis=0).astype(bool)]) if extra else ()
    names = _unique(top.loc[row].iloc[:width] if row else [""] * width)
    cells = cells.iloc[:, :width].set_axis(names, axis=1)
    return replace(table, cells=cells, named=bool(row), too_long=too_long)


def _header_row(top: pd.DataFrame, stated: set[str], ids: Collection[str]) -> int | None:
    """The row of known names, or else the first row if it is unlike those below it."""
    top = top.loc[:, (top != "").any()].iloc[:, :50]
    known = top.map(lambda cell: plain(cell) in stated or bool(re.fullmatch(KNOWN, plain(cell))))
    numeric = top.map(lambda cell: bool(re.fullmatch(NUMBER, cell)))
    present, first, keys = ~top.map(str.lower).isin(MISSING), top.index[0], top.iloc[:, 0]
    is_data = numeric.iloc[:, 0] | keys.isin(set(keys).intersection(ids))
    score = (known.sum(axis=1) * ~(is_data | numeric.any(axis=1))).head(30)
    if score.max() >= 2:
        return int(score.idxmax())
    if is_data[first] or (keys[first] and (keys == keys[first]).sum() > 1):
        return None
    digits = top.map(lambda cell: bool(re.search(r"\d", cell)))
    enough = 0.8 * present.iloc[1:].sum()
    of_numbers = numeric.iloc[1:].sum() > enough
    names = (of_numbers & present.loc[first] & ~numeric.loc[first]).sum()
    if numeric.loc[first].any():  # a matrix may have numbers for names
        corner = known.iat[0, 0] or (not keys[first] and top.shape[1] > 5)
        return first if corner or names > max(1, of_numbers.sum() / 2) else None
    words = present.loc[first] & ~digits.loc[first] & (digits.iloc[1:].sum() > enough)
    return first if score[first] or words.any() or names > 1 else None


def _unique(names: Iterable[str]) -> list[str]:
    """An unnamed column is called by its number, and so is the second of a name."""
    unique: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or str(number)
        unique[f"{name} ({number})" if name in unique else name] = None
    return list(unique)
