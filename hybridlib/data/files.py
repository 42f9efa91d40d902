"""Reads a file into a grid of cells."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from hybridlib.data.unpack import MAX_COLUMNS, check_size
from hybridlib.errors import InputError

Stated = dict[str, str]  # the arguments that were passed to `load`, as text
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "pipe": "|"}
QUOTING: tuple[dict[str, Any], ...] = ({}, {"escapechar": "\\"}, {"quoting": csv.QUOTE_NONE})
TEXT = pd.StringDtype("pyarrow")


@dataclass(frozen=True)
class Table:
    """Cells, indexed by row number from 1. Where `named` is false, a header may be among them."""

    name: str
    cells: pd.DataFrame
    named: bool = False
    sep: str | None = None  # None unless the cells were split from text
    notes: list[str] = field(default_factory=list)
    too_long: tuple[int, ...] = ()  # the rows with more cells than there are columns


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Says in one sentence whatever a parser has against a file."""
    try:
        yield
    except InputError:
        raise
    except MemoryError:
        raise InputError(
            f"{name} is past the limit of 40 million rows, 20,000 columns, 200 million cells or 1 "
            "GB unpacked: delete any stray cells far from the table, or keep fewer rows or columns."
        ) from None
    except Exception as error:
        cause = (getattr(error, "strerror", None) or str(error)).partition("\n")[0][:150]
        raise InputError(f"Could not read {name} ({cause}): save a fresh copy as CSV.") from None


def from_frame(name: str, frame: pd.DataFrame) -> Table:
    check_size(rows=len(frame))
    labels = [label for label in frame.index.names if label is not None]
    if labels and not set(labels) & set(frame.columns):
        frame = frame.reset_index()
    cells = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
    return Table(name, cells.set_axis([str(c).strip() for c in cells.columns], axis=1), named=True)


def read_file(name: str, path: Path, sep: str | None, encoding: str | None) -> Table:
    """A text file, or one of the tables that `unpack` writes."""
    check_size(path.stat().st_size)
    if path.suffix == ".arrow":
        file = pa.ipc.open_file(path.read_bytes())
        return from_frame(name, file.read_pandas(integer_object_nulls=True))
    with path.open("rb") as file:
        while len(block := file.read(2**20)) == 2**20:
            if b"\n" not in block and b"\r" not in block:
                raise ValueError("a line is longer than 1 MB")
    if path.suffix in (".sheet", ".records"):
        cells = _split(path.read_bytes(), ",")[0]
        return Table(name, cells, sep=None if path.suffix == ".sheet" else ",")
    if path.suffix.lower() in (".xml", ".html", ".pkl", ".tar", ".tgz"):
        raise InputError(f"{name} is not a plain table: save it as CSV, Excel or Parquet.")
    content, notes = _utf8(name, path.read_bytes(), encoding)
    cells, sep = _split(content, SEPARATORS.get(sep or "", sep))
    return Table(name, cells, sep=sep, notes=notes)


def _utf8(name: str, content: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    from bs4.dammit import UnicodeDammit

    if encoding:
        with suppress(UnicodeError, LookupError):
            return content.decode(encoding).removeprefix("\ufeff").encode(), []
        raise InputError(f"{name} is not in {encoding}: leave out encoding=, or name another.")
    # A table has too few letters to tell one national code page from another, so one is on offer.
    found = UnicodeDammit(content or b" ", user_encodings=["utf-8", "cp1252", "latin-1"])
    used = found.original_encoding or "utf-8"
    note = f"Read {name} as {used}; if letters look wrong, pass encoding="
    return (found.unicode_markup or "").encode(), [] if used.startswith("utf") else [note]


def _split(content: bytes, sep: str | None) -> tuple[pd.DataFrame, str]:
    """The cells of UTF-8 text, and their separator."""
    content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\0", b"")
    check_size(rows=(height := content.count(b"\n")))
    sep = mark = sep or _separator(content[: 2**16].decode(errors="ignore"))
    if len(sep.encode()) > 1:  # the parsers split on one byte
        content = content.replace(sep.encode(), (mark := "\x1f").encode())
    check_size(cells=content.count(mark.encode()))

    # The first way of quoting that fits all the text. In the last, quotes are text: 12" Mix.
    quoted = content.find(b"\n", content.rfind(b'"') + 1) + 1 or len(content)
    for quoting in QUOTING[2 * (sep == "::") :]:
        with suppress(csv.Error):
            deque(_rows(content[:quoted], mark, quoting), maxlen=0)
            break
    top = list(islice(_rows(content, mark, quoting), 100))
    width, grid = _width(top), None
    check_size(columns=width, cells=width * height)
    if width * height > 10**7 + 10 * len(content):
        raise ValueError("its first row is far wider than the others")
    padded = mark == " " or f'{mark} "'.encode() in content
    if height > 1000 and max(map(len, top)) == width and not padded:
        with suppress(pa.ArrowInvalid):
            grid = _even_grid(content, mark, quoting, width)
    grid = grid or _ragged_grid(_rows(content, mark, quoting), width)
    cells = grid.to_pandas(types_mapper=lambda _: TEXT)
    return cells.set_axis(pd.RangeIndex(1, len(cells) + 1)), sep


def _rows(content: bytes, mark: str, quoting: dict[str, Any]) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8")
    for row in csv.reader(lines, delimiter=mark, strict=True, skipinitialspace=True, **quoting):
        if len(row) > MAX_COLUMNS:
            raise MemoryError
        yield row


def _even_grid(content: bytes, mark: str, quoting: dict[str, Any], width: int) -> pa.Table:
    """Several times as quick as `_ragged_grid`, where all rows are equally long."""
    names = [str(at) for at in range(width)]
    parsing = arrow_csv.ParseOptions(delimiter=mark, newlines_in_values=True)
    parsing.quote_char, parsing.ignore_empty_lines = "quoting" not in quoting and '"', False
    parsing.escape_char = quoting.get("escapechar", False)
    types = arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()))
    naming = arrow_csv.ReadOptions(use_threads=False, column_names=names)
    return arrow_csv.read_csv(pa.BufferReader(content), naming, parsing, types)


def _ragged_grid(rows: Iterator[list[str]], width: int) -> pa.Table:
    """Short rows are padded, and the rest of a long one goes in one more column."""
    names, step = [str(at) for at in range(width + 1)], width + 1
    even = (row[:width] + [""] * (width - len(row)) + ["".join(row[width:])] for row in rows)
    blocks: list[pa.Table] = []
    while (flat := list(chain.from_iterable(islice(even, 10**6 // step)))) or not blocks:
        texts = [pa.array(flat[at::step], pa.large_string()) for at in range(step)]
        blocks.append(pa.table(texts, names))
    return pa.concat_tables(blocks)


def _width(top: list[list[str]]) -> int:
    """The columns that the header and the usual row need. A stray cell far off does not count."""
    filled = [ats for row in top if (ats := [at for at, c in enumerate(row, 1) if c.strip()])]
    usual = sorted(ats[-1] for ats in filled)[len(filled) // 2] if filled else 0
    header = next((ats for ats in filled if ats[-1] >= usual), [])
    near = [at for ats in filled[:10] for at in ats if at < usual + 9]
    return max([usual, *near, *(at for n, at in enumerate(header) if at < 2 * n + 9)])


def _separator(start: str) -> str:
    from clevercsv import Detector

    # The detector knows one-character separators only, and would take padding for one.
    lines = filter(str.strip, start.split("\n")[:100])
    sample = "\n".join(re.sub(r" +", " ", line.strip(" ")) for line in lines)
    padless = re.sub(r" ?([,;|\t]) ?", r"\1", sample).replace("::", "\t")
    dialect = Detector().detect(padless + "\n", delimiters=list(",;\t| "))
    found = dialect.delimiter if dialect else ""
    return "::" if found == "\t" and "\t" not in sample else found or ","
