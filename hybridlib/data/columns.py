"""A table's columns: their usual names, finding them by name, and reading them as text."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from hybridlib.errors import InputError

Stated = dict[str, Any]  # the arguments that were passed to `load`, as text
MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\\n"]
PERSON = "user|customer|reader|member|listener|viewer|visitor|reviewer|rater|player|client|person"
THING = "item|movie|film|book|product|artist|song|track|album|game|article|anime|business|recipe"
ID = "(id|idx|no|nr|number|code|key)"

# Patterns for columns' names as `plain` spells them. An earlier pattern wins over a later one.
USER = (
    f"({PERSON}){ID}|id({PERSON})|uid", f"({PERSON})s?", f"({PERSON})name",
    f"(student|pupil|respondent|participant|account|steam|profile)({ID}|name)?",
)  # fmt: skip
ITEM = (
    f"({THING}){ID}|id({THING})|iid", r"isbn\d*|asin|sku|stockcode", f"({THING})s?",
    f"({THING})(name|title)|title",
    f"parentasin|(video|app|joke|show|course|place|venue|news|beer|podcast|content)({ID}|name)?",
)  # fmt: skip
RATING = rf"({PERSON}|{THING}|my|your|star)?(rating|star)s?(\d+to|outof)?\d*|rate|grade|overall"
COUNT = "(num|n|total)?(play|listen|view|click|purchase|visit)(s|counts?)|counts?|quantity|qty"
DURATION = "(play|watch)?(hours|minutes)(played|watched)?|(play|watch|listen|dwell)time(forever)?"
AMOUNT = f"{DURATION}|interactionweight|(review|my)score"
VALUE = (f"{RATING}|{COUNT}", "score|value|weight|liked?|preference", AMOUNT)
TIME = (
    "timestamp|datetime|ts|unix.*time", "(rating|review)?date(rated)?|ratedat|ratedon",
    "time|(created|updated)(at)?|when|.*(date|timestamp)|date.*",
    "(event|review|rating|order|start|completion)time|.*ed(at|on)|datum|zeitstempel",
)  # fmt: skip
TITLE = (f"({THING})?title", f"({THING})?name", "description")
GENRES = (f"({THING})?(genres?|category|categories)", "tags?|labels?|attributes", "class")
PERSONAL = "age|gender|sex|occupation|country"
KNOWN = "|".join((*USER, *ITEM, *VALUE, *TIME[:2], *TITLE, *GENRES, PERSONAL, "id"))
USUAL = {"user": USER, "item": ITEM, "value": VALUE}
TYPED = r":(token|float)(_seq)?$"  # as in RecBole's `user_id:token`


@dataclass
class Table:
    """Cells, indexed by row number from 1. Without a header, the columns are called 1, 2, 3."""

    name: str
    cells: pd.DataFrame
    stated: Stated
    named: bool = True
    sep: str = ","
    too_long: tuple[int, ...] = ()  # the rows with more cells than there are columns
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        names = pd.Series([str(name).strip() or str(n) for n, name in enumerate(self.cells, 1)])
        unique = names.mask(names.duplicated(), [f"{x} ({n})" for n, x in enumerate(names, 1)])
        self.cells = self.cells.set_axis(list(unique), axis=1)

    def matching(self, *patterns: str) -> list[str]:
        return [name for pattern in patterns for name in self.cells if is_like(name, pattern)]

    def pick(self, argument: str, *patterns: str, taken: Collection = ()) -> str | None:
        """The column that the user stated, or else the only one that fits the best pattern."""
        if argument in self.stated:
            return self._column(argument, self.stated[argument])
        fitting = ([name for name in self.matching(p) if name not in taken] for p in patterns)
        if len(found := next(filter(None, fitting), [])) > 1:
            raise InputError(
                f"In {self.name}, {listed(found)} could each be the {argument} column: "
                f'choose one, as in {argument}="{found[0]}".'
            )
        return next(iter(found), None)

    def several(self, argument: str, usual: Iterable[str] = ()) -> list[str]:
        """The columns that the user stated, with commas between them, or else the usual ones."""
        if (stated := self.stated.get(argument)) is None:
            return list(usual)
        names = [stated] if stated in self.cells else stated.split(",")
        return list(dict.fromkeys(filter(None, (self._column(argument, n.strip()) for n in names))))

    def key(self, patterns: Iterable[str], ids: pd.Index, least: float = 0) -> str | None:
        """Of the columns named like this, the one with most of the ids, and more than `least`."""
        texts = {name: as_ids(distinct(self.cells[name])[1]) for name in self.matching(*patterns)}
        held = {name: len({*texts[name].tolist()} & {*ids.tolist()}) for name in texts}
        return max((n for n in held if held[n] > least), key=held.__getitem__, default=None)

    def _column(self, argument: str, stated: str) -> str | None:
        names = list(self.cells)
        found = [n for n in names if n == stated] or [n for n in names if plain(n) == plain(stated)]
        found = found or [name for at, name in enumerate(names, 1) if str(at) == stated]
        if len(found) == 1 or stated.lower() == "none":
            return next(iter(found), None)
        fix = f"set {argument}= to one of {listed(names)}"
        raise InputError(f"{self.name} has no column {stated!r}: {fix}.")


def plain(name: str) -> str:
    """A name without case, punctuation or a remark in brackets: `User-ID (new)` is `userid`."""
    return re.sub(rf"{TYPED}|\(.*\)|[\W_]", "", name[:200].casefold())


def is_like(name: str, *patterns: str) -> bool:
    return bool(re.fullmatch("|".join(patterns), plain(name)))


def cell_text(cell: object) -> str:
    """One cell as text. Spreadsheets and pandas hand out the whole number 15 as 15.0."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip())  # macOS writes é as e and an accent
    if isinstance(cell, list | tuple | set | np.ndarray):
        return "|".join(sorted(map(cell_text, cell)))
    if pd.isna(cell):
        return ""
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell)) if abs(float(cell)) < 2**53 else f"{cell:E}"  # digits have been lost
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def distinct(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """A code for each row and the text of each code, so that a value is parsed only once."""
    if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
        column = column.map(cell_text)
    elif column.dtype == np.float32:  # keep 3.7 from becoming 3.700000047
        column = column.astype(str).astype(float)
    codes, cells = pd.factorize(column, use_na_sentinel=False)
    merged, texts = pd.factorize(np.array(list(map(cell_text, cells.tolist())), object))
    return merged[codes], pd.Series(texts, dtype=str)


def as_text(column: pd.Series) -> pd.Series:
    codes, texts = distinct(column)
    return texts.take(codes).set_axis(column.index)


def as_ids(texts: pd.Series) -> pd.Series:
    """Ids as they are compared: as given, except in a column that pandas saved as 1.0, 2.0."""
    return texts.str.removesuffix(".0") if texts.str.fullmatch(r"(-?[0-9]+\.0)?").all() else texts


def filled(column: pd.Series) -> pd.Series:
    """The cells with something in them, of about a thousand from all over a column."""
    some = np.random.default_rng(0).choice(len(column), min(len(column), 1000), replace=False)
    texts = as_text(column.iloc[some])
    return texts[~texts.str.lower().isin(MISSING)]


def loosely(text: str) -> str:
    """Text without the differences that typing makes: letter case, width, a closing full stop."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


def listed(names: Iterable[str]) -> str:
    quoted = [repr(name[:40]) for name in names]
    return ", ".join(quoted[:12]) + (f" and {len(quoted) - 12:,} more" if len(quoted) > 12 else "")


def rows_of(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
