"""Reads a text file into a table: its separator, its quotes and its header."""

import csv
import io
import re
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from hybridlib.data.columns import KNOWN, MISSING, Stated, Table, cell_text, is_like, plain
from hybridlib.data.unpack import check_size
from hybridlib.errors import InputError

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "pipe": "|"}
QUOTING: tuple[dict, ...] = ({}, {"escapechar": "\\"}, {"quoting": csv.QUOTE_NONE})
NUMBER = r"[-+]?[.,]?\d[-+\d.,:/ TZ]*"  # or a date
PLAIN = {"sep": ",", "encoding": "utf-8"}
WRITTEN = {".sheet": PLAIN, ".records": PLAIN | {"header": "1"}}  # by `unpack`
ENCODINGS = ["utf-8", "cp1252", "latin-1"]


def read_text(name: str, path: Path, stated: Stated, ids: Collection[str]) -> Table:
    """The rows below any header. `ids` are those that a table of items or users should hold."""
    form = stated | WRITTEN.get(path.suffix, {})
    content, notes = _utf8(name, path.read_bytes() or b"\n", form.get("encoding"))
    sep = SEPARATORS.get(sep := form.get("sep", ""), sep) or _separator(content)
    grid = _split(content, sep)
    top = grid[:100].astype(object).map(cell_text)
    widths = (top != "").sum(axis=1)
    if (top := top[widths > 0]).empty:
        raise InputError(f"{name} is empty: give it rows, starting near the top.")
    first = (widths >= min(2, widths.max())).idxmax()  # a title fills just one cell
    if (header := form.get("header")) is None:
        named = {plain(stated[a]) for a in stated if a != "missing"} - {"", "none"}
        row = _header_row(top.loc[first:, (top != "").any()].iloc[:30, :50], named, ids)
    elif header.lower() in ("none", *map(str, top.index)):
        row = int(header) if header.isdecimal() else None
    else:
        raise InputError(f'Set header= to the number of a filled row of {name}, or "none".')
    if top.index[0] < (row or first):
        notes.append(f"Skipped what is above row {row or first} of {name}")
    used = top.loc[row] != "" if row else (top.loc[first:] != "").mean() >= 0.2
    width = max(map(int, used.index[used]), default=0) + 1
    grid = grid.loc[row + 1 if row else first :]
    cells = grid.iloc[:, :width].set_axis(top.loc[row][:width] if row else [""] * width, axis=1)
    extra = grid.iloc[:, width:].apply(lambda column: column.str.strip() != "").any(axis=1)
    extra &= path.suffix != ".sheet"  # in a workbook, cells beside the table are only remarks
    return Table(name, cells, stated, bool(row), sep, tuple(grid.index[extra]), notes)


def _utf8(name: str, content: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    from bs4.dammit import UnicodeDammit

    # A table has too few letters to tell one national code page from another, so one is on offer.
    found = UnicodeDammit(content, [encoding] if encoding else [], user_encodings=ENCODINGS)
    used, text = found.original_encoding or "utf-8", found.unicode_markup or ""
    if encoding and len(found.tried_encodings) != 1:
        raise InputError(f"{name} is not in {encoding}: leave out encoding=, or name another.")
    note = f"Read {name} as {used}; if letters look wrong, pass encoding="
    content = text.encode().replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\0", b"")
    return content or b"\n", [] if encoding or used.startswith("utf") else [note]


def _separator(content: bytes) -> str:
    from clevercsv import Detector

    # The detector knows one-character separators only, and would take padding for one.
    lines = filter(str.strip, content[: 2**16].decode(errors="ignore").split("\n")[:100])
    sample = "\n".join(re.sub(r" +", " ", line.strip(" ")) for line in lines)
    padless = re.sub(r" ?([,;|\t]) ?", r"\1", sample).replace("::", "\t")
    dialect = Detector().detect(padless + "\n", delimiters=list(",;\t| "))
    found = dialect.delimiter if dialect else ""
    return "::" if found == "\t" and "\t" not in sample else found or ","


def _split(content: bytes, sep: str) -> pd.DataFrame:
    """A grid of text, as wide as the usual rows near the top."""
    mark = sep if len(sep.encode()) == 1 else "\x1f"  # the parsers split on one byte
    content = content.replace(sep.encode(), mark.encode()) if mark != sep else content
    check_size(rows=(height := content.count(b"\n")))
    if any(content.find(b"\n", at - 2**20, at) < 0 for at in range(2**20, len(content), 2**20)):
        raise ValueError("a line is longer than 1 MB")

    def rows(text: bytes) -> Iterator[list[str]]:
        lines = io.TextIOWrapper(io.BytesIO(text), "utf-8")
        return csv.reader(lines, delimiter=mark, strict=True, skipinitialspace=True, **quoting)

    # The first way of quoting that fits all the text. In the last, quotes are text: 12" Mix.
    for quoting in QUOTING[2 * (sep == "::") :]:  # noqa: B007 (`rows` reads it)
        with suppress(csv.Error):
            deque(rows(content[: content.find(b"\n", content.rfind(b'"') + 1) + 1 or None]), 0)
            break
    lengths = sorted(len(row) for row in islice(rows(content), 100) if row) or [1]
    width = max(length for length in lengths if length < 2 * lengths[len(lengths) // 2] + 9)
    check_size(columns=width, cells=width * height)
    if width * height > 10**7 + 10 * len(content):
        raise ValueError("its first rows are far wider than the others")
    if mark != " " and f'{mark} "'.encode() not in content:
        with suppress(pa.ArrowInvalid):
            return _grid(content, mark, quoting, width)
    # Arrow takes neither padding nor uneven rows. The rest of a long row goes in one more column.
    fitted = (r[:width] + [""] * (width - len(r)) + ["".join(r[width:])] for r in rows(content))
    csv.writer(even := io.StringIO(), lineterminator="\n").writerows(fitted)
    return _grid(even.getvalue().encode(), ",", {}, width + 1)


def _grid(content: bytes, mark: str, quoting: dict, width: int) -> pd.DataFrame:
    names = [str(at) for at in range(width)]
    quote, escape = "quoting" not in quoting and '"', quoting.get("escapechar", False)
    parsing = arrow_csv.ParseOptions(delimiter=mark, quote_char=quote, escape_char=escape)
    parsing.newlines_in_values, parsing.ignore_empty_lines = True, False
    types = arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()))
    naming = arrow_csv.ReadOptions(use_threads=False, column_names=names)
    grid = arrow_csv.read_csv(pa.BufferReader(content), naming, parsing, types)
    cells = grid.to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"))
    return cells.set_axis(pd.RangeIndex(1, len(cells) + 1))


def _header_row(top: pd.DataFrame, stated: set[str], ids: Collection[str]) -> int | None:
    """The row of known names, or else the first row if it is unlike those below it."""
    first, keys = top.index[0], top.iloc[:, 0]
    # 0 is a word, 1 has a digit in it, and 2 is a number.
    kinds = top.map(lambda cell: bool(re.search(r"\d", cell)) + bool(re.fullmatch(NUMBER, cell)))
    numbers = (kinds == 2).sum(axis=1)
    known = top.map(lambda cell: plain(cell) in stated or is_like(cell, KNOWN))
    is_data = (kinds.iloc[:, 0] == 2) | keys.isin(set(keys).intersection(ids))
    if (score := known.sum(axis=1) * ~(is_data | (numbers > 0))).max() >= 2:
        return int(score.idxmax())
    if is_data[first] or (keys[first] and (keys == keys[first]).sum() > 1):
        return None
    kinds = kinds.mask(top.map(str.lower).isin(MISSING))
    unlike = (kinds.loc[first] < kinds.iloc[1:].quantile(0.2, interpolation="lower")).sum()
    corner = known.iat[0, 0] or not keys[first]  # of a matrix, which may have numbers for names
    return first if score[first] or corner or unlike > numbers[first] else None
