"""Unpacks archives, workbooks, JSON and Parquet into a folder of plain tables.

A few kilobytes of these formats can stand for gigabytes, and their parsers may abort. So this file
also runs as a process of its own, which `unpack` ends when it takes too much memory or disk.
"""

import csv
import json
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from itertools import chain, islice
from operator import length_hint
from pathlib import Path
from typing import Any

MAX_BYTES, MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 10**9, 40_000_000, 20_000, 200_000_000
COMPRESSED = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
WORKBOOKS, JSON = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}, {".json", ".jsonl", ".ndjson"}
PACKED = {".zip", ".parquet", ".pq", *COMPRESSED, *WORKBOOKS, *JSON}


def check_size(size: int = 0, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    if size > MAX_BYTES or rows > MAX_ROWS or columns > MAX_COLUMNS or cells > MAX_CELLS:
        raise MemoryError


def unpack(path: Path, folder: Path) -> None:
    import psutil

    check_size(size := path.stat().st_size)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            check_size(size := sum(member.file_size for member in zipped.infolist()))
    command = [sys.executable, "-P", "-W", "ignore", __file__, path, folder]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as child:
        try:
            while child.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    fault = child.communicate(timeout=0.01)[1].strip()
                with suppress(psutil.Error):  # on Windows, Python starts through a launcher
                    memory = sum(p.memory_info().rss for p in (child, *child.children()))
                    if memory > min(300e6 + 20 * size, 1.5e9):
                        raise MemoryError
                check_size(sum(file.stat().st_size for file in folder.rglob("*")))
        finally:
            with suppress(psutil.Error):
                child.kill()
    if child.returncode:
        cause = fault.rpartition("\n")[2].split(": ", 1)[-1]
        too_large = re.search("MemoryError|memory alloc|limit exceeded", fault)
        raise MemoryError if too_large else OSError(cause)


def _convert(path: Path, folder: Path) -> None:
    if (suffix := path.suffix.lower()) in COMPRESSED:
        with (folder / path.stem).open("wb") as plain:
            shutil.copyfileobj(import_module(COMPRESSED[suffix]).open(path), plain, 2**20)
    elif suffix == ".zip":
        zipfile.ZipFile(path).extractall(folder)
    elif suffix in JSON:
        _write(folder / "table.records", _records(path))
    elif suffix in WORKBOOKS:
        book = import_module("python_calamine").CalamineWorkbook.from_filelike(path.open("rb"))
        for name in book.sheet_names:
            if (sheet := book.get_sheet_by_name(name)).height:
                _write(folder / (re.sub(r'[<>:"/\\|?*]', "_", name) + ".sheet"), sheet.iter_rows())
    else:
        import pyarrow as pa
        from pyarrow import parquet

        file = parquet.ParquetFile(path)
        groups, typed = map(file.metadata.row_group, range(file.num_row_groups)), file.schema_arrow
        cells = sum(g.column(at).num_values for g in groups for at in range(g.num_columns))
        check_size(0, file.metadata.num_rows, len(typed), cells)
        full = [f.with_type(f.type.value_type) if hasattr(f.type, "ordered") else f for f in typed]
        schema = pa.schema(full, typed.metadata)
        with pa.ipc.new_file(str(folder / "table.arrow"), schema) as out:
            for batch in file.iter_batches(4096, use_threads=False):
                out.write(batch.cast(schema))  # categories are written out, to show their size


def _records(path: Path) -> Iterator[Iterable]:
    """The header and rows of a list of objects, or of one object on each line."""
    parse = json.JSONDecoder(parse_int=str, parse_float=str).decode

    def record(line: str) -> Any:
        with suppress(ValueError):
            return parse(line)

    file = path.open(encoding="utf-8-sig")
    lines = filter(str.strip, file)
    first = next(lines, "")
    is_list = first.lstrip().startswith("[")
    records = iter(parse(first + file.read())) if is_list else map(record, chain([first], lines))
    top = list(islice(records, 1000))
    keys = {k: 0 for r in top if isinstance(r, dict) for k in r if not isinstance(r[k], dict)}
    if not keys:
        raise ValueError("it should hold an object for each row")
    rows = len(top) + length_hint(records) if is_list else sum(1 for _ in path.open("rb"))
    check_size(0, rows, len(keys), rows * len(keys))
    yield keys
    for row in chain(top, records):  # a broken line becomes a row that does not fit
        yield map(row.get, keys) if isinstance(row, dict) else ["?"] * (len(keys) + 1)


def _write(path: Path, rows: Iterable[Iterable]) -> None:
    def text(cell: Any) -> Any:
        if isinstance(cell, float) and cell.is_integer():
            return int(cell) if abs(cell) < 1e15 else f"{cell:E}"  # a workbook keeps 15 digits
        return "|".join(map(str, cell)) if isinstance(cell, list) else cell

    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows(map(text, row) for row in rows)


if __name__ == "__main__":
    _convert(*map(Path, sys.argv[1:]))
