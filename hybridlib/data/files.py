"""Reads a text file, a workbook or a Parquet file into a grid of cells."""

import bz2
import csv
import gzip
import io
import lzma
import re
import statistics
import warnings
import zipfile
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from hybridlib.data.cells import as_text
from hybridlib.data.named import DAMAGED
from hybridlib.errors import InputError

MAX_BYTES, MAX_ROWS = 10**9, 40_000_000
OPENERS: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
PARQUET = {".parquet", ".pq"}
TABLES = {".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".zip", *OPENERS, *WORKBOOKS, *PARQUET}
# A table has too few letters to tell one national code page from another, so one is on offer.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "pipe": "|"}


@dataclass(frozen=True)
class Table:
    """Cells, indexed by row number from 1. Where `named` is false, a header may be among them."""

    name: str
    cells: pd.DataFrame
    named: bool = False
    sep: str | None = None  # None unless the cells were split from text
    notes: tuple[str, ...] = ()


def read_table(
    source: Path | pd.DataFrame,
    sheets: str,
    sheet: str | None = None,
    sep: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read any table. Of a workbook, that is `sheet`, or the one whose name matches `sheets`."""
    if isinstance(source, pd.DataFrame):
        return _frame("DataFrame", source)
    name = source.name
    try:
        suffix, content = _content(source)
        if suffix in WORKBOOKS:
            return _workbook(name, content, sheets, sheet)
        if suffix in PARQUET:
            from pyarrow import parquet

            file = parquet.ParquetFile(pa.BufferReader(content))
            check_size(name, rows=file.metadata.num_rows)
            return _frame(name, file.read().to_pandas())
        if suffix in {".json", ".jsonl", ".xml", ".html", ".pkl", ".tar", ".tgz"}:
            raise InputError(f"{name} is not a plain table: save it as CSV, Excel or Parquet.")
        text, used = decode(name, content, encoding)
        table = _split(name, text.encode(), SEPARATORS.get(sep or "", sep))
        if encoding or used.lower().startswith(("utf", "ascii")):
            return table
        note = f"Read {name} as {used}; if letters look wrong, pass encoding="
        return replace(table, notes=(*table.notes, note))
    except (*DAMAGED, lzma.LZMAError, pa.ArrowException, csv.Error) as error:
        raise unreadable(name, error) from None


def unreadable(name: str, error: Exception) -> InputError:
    cause = getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(".")
    return InputError(f"Could not read {name} ({cause}): check the file, or save a fresh copy.")


def check_size(name: str, size: int = 0, rows: int = 0) -> None:
    if size > MAX_BYTES or rows > MAX_ROWS:
        raise InputError(
            f"{name} is past the limit of {MAX_ROWS:,} rows or {MAX_BYTES / 1e9:g} GB unpacked: "
            "keep fewer users or fewer columns."
        )


def is_clutter(name: str) -> bool:
    """Whether a file in a folder or an archive is hidden, a spreadsheet's lock or a read-me."""
    return bool(re.match(r"\.|~\$|readme|licen[cs]e|terms", Path(name).name.lower()))


def zip_members(zipped: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = [m for m in zipped.infolist() if not m.is_dir() and not is_clutter(m.filename)]
    if any(member.flag_bits & 1 for member in members):
        raise zipfile.BadZipFile("it needs a password, so unpack it first")
    return members


def decode(name: str, content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the encoding in which it was read."""
    import chardet

    try:
        if encoding is None:
            found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
            encoding = found["encoding"] or "utf-8"
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except (UnicodeError, LookupError):
        raise InputError(
            f"{name} is not text in {encoding}: "
            'save it as a UTF-8 CSV file, or name its encoding, as in encoding="cp1252".'
        ) from None


def _content(path: Path) -> tuple[str, bytes]:
    """A file's suffix and its bytes, both as they are once it is unpacked."""
    suffix = path.suffix.lower()
    check_size(path.name, path.stat().st_size)
    if suffix == ".zip":
        with zipfile.ZipFile(path) as zipped:
            members = zip_members(zipped)
            if len(members) != 1:
                raise InputError(f"{path.name} holds {len(members)} files: zip exactly one table.")
            check_size(path.name, members[0].file_size)
            return Path(members[0].filename).suffix.lower(), zipped.read(members[0])
    if suffix in OPENERS:
        with OPENERS[suffix](path) as file:
            content = file.read(MAX_BYTES + 1)
        check_size(path.name, len(content))
        return Path(path.stem).suffix.lower(), content
    return suffix, path.read_bytes()


def _frame(name: str, frame: pd.DataFrame) -> Table:
    check_size(name, rows=len(frame))
    labels = [label for label in frame.index.names if label is not None]
    if labels and not set(labels) & set(frame.columns):
        frame = frame.reset_index()
    cells = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
    return Table(name, cells.set_axis([str(c).strip() for c in cells.columns], axis=1), named=True)


def _workbook(name: str, content: bytes, sheets: str, sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            pages = {title: book.get_sheet_by_name(title) for title in book.sheet_names}
    except CalamineError as error:
        raise unreadable(name, error) from None
    filled = {title: page for title, page in pages.items() if page.height}
    if not filled:
        return Table(name, pd.DataFrame())
    fitting = [s for s in filled if re.fullmatch(sheets, s.strip().lower())] or list(filled)
    if sheet is None and len(fitting) == 1:
        sheet = fitting[0]
    if sheet is None or sheet not in filled:
        raise InputError(
            f"{name} has the sheets {', '.join(filled)}: choose the ratings' with sheet=, "
            'and call those of other tables "items" and "users".'
        )
    rows = filled[sheet].to_python(skip_empty_area=False)
    cells = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1), dtype=object).apply(as_text)
    return Table(name, cells, notes=(f"Read the sheet {sheet!r} of {name}",) * (len(filled) > 1))


def _split(name: str, content: bytes, sep: str | None) -> Table:
    """Split UTF-8 text into cells. Short rows are padded, and long ones widen the grid."""
    content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\0", b"")
    check_size(name, rows=content.count(b"\n"))
    start = content[: 2**16].decode(errors="ignore").split("\n")[:100]
    lines = [line for line in start if line.strip()]
    if not lines:
        return Table(name, pd.DataFrame())
    sep = mark = sep or _separator(lines)
    if sep == " ":  # columns may be lined up with several spaces
        if any(spaces in content for spaces in (b"  ", b"\n ", b" \n")):
            content = re.sub(rb'("[^"\n]*")|^ +| +$| +(?= )', rb"\1", content, flags=re.M)
        lines = [" ".join(line.split()) for line in lines]
    elif len(sep.encode()) > 1:  # Arrow splits on one byte
        mark = "\x1f"
        content = content.replace(sep.encode(), mark.encode())
        lines = [line.replace(sep, mark) for line in lines]

    quoted = sep != "::" and b'"' in content and _quotes_pair_up(content, mark)
    if quoted and sep != " " and f'{mark} "'.encode() in content:
        content = re.sub(rb'("[^"]*")| +(?=")', rb"\1", content)

    def fields(line: str) -> list[str]:
        return next(csv.reader([line], delimiter=mark), []) if quoted else line.split(mark)

    uneven: dict[int, list[str]] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven[row.number] = fields(row.text)
        return "skip"

    names = [str(i) for i in range(statistics.mode(len(fields(line)) for line in lines))]
    cells = arrow_csv.read_csv(
        pa.BufferReader(content),
        arrow_csv.ReadOptions(use_threads=False, column_names=names),
        arrow_csv.ParseOptions(
            delimiter=mark,
            quote_char='"' if quoted else False,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    ).to_pandas()
    numbers = np.arange(1, len(cells) + len(uneven) + 1)
    cells.index, cells.columns = numbers[~np.isin(numbers, list(uneven))], range(len(names))
    if uneven:
        rest = pd.DataFrame(list(uneven.values()), list(uneven))
        cells = pd.concat([cells, rest]).fillna("").sort_index()
    bare = (f"Kept the quotes in {name} as part of the text",) * (not quoted and b'"' in content)
    return Table(name, cells, sep=sep, notes=bare)


def _separator(lines: list[str]) -> str:
    from clevercsv import Detector

    # The detector knows one-character separators only, and would take padding for one.
    sample = "\n".join(re.sub(r" +", " ", line.strip(" ")) for line in lines)
    padless = re.sub(r" ?([,;|\t]) ?", r"\1", sample).replace("::", "\t")
    dialect = Detector().detect(padless + "\n", delimiters=list(",;\t| "))
    found = dialect.delimiter if dialect else ""
    return "::" if found == "\t" and "\t" not in sample else found or ","


def _quotes_pair_up(content: bytes, sep: str) -> bool:
    """Whether quotes wrap whole cells, as in CSV, or are text, as in `"Weird Al" Yankovic`."""
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8")
    try:
        deque(csv.reader(lines, delimiter=sep, strict=True, skipinitialspace=True), maxlen=0)
    except csv.Error:
        return False
    return True
