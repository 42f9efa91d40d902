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
from contextlib import suppress
from importlib import import_module
from pathlib import Path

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
    elif suffix in WORKBOOKS:
        book = import_module("python_calamine").CalamineWorkbook.from_filelike(path.open("rb"))
        for name in book.sheet_names:
            if (sheet := book.get_sheet_by_name(name)).height:
                target = folder / (re.sub(r'[<>:"/\\|?*]', "_", name) + ".sheet")
                with target.open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows(map(_text, row) for row in sheet.iter_rows())
    else:
        _to_arrow(path, folder / "table.arrow")


def _text(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell) if abs(cell) < 1e15 else f"{cell:E}"  # a workbook keeps 15 digits
    return cell


def _to_arrow(path: Path, target: Path) -> None:
    import pyarrow as pa
    from pyarrow import json as json_lines
    from pyarrow import parquet

    if path.suffix.lower() in JSON:
        is_list = re.match(rb"[^{]*\[", (text := path.open("rb")).peek())
        table = pa.table(pa.array(json.load(text))) if is_list else json_lines.read_json(text)
        rows, typed, batches = len(table), table.schema, table.to_batches()
    else:
        file = parquet.ParquetFile(path)
        rows, typed, batches = file.metadata.num_rows, file.schema_arrow, file.iter_batches(4096)
    check_size(0, rows, len(typed), rows * len(typed))
    full = [f.with_type(f.type.value_type) if hasattr(f.type, "ordered") else f for f in typed]
    with pa.ipc.new_file(target, schema := pa.schema(full, typed.metadata)) as out:
        for batch in batches:
            out.write(batch.cast(schema))  # categories are written out, to show their size


if __name__ == "__main__":
    _convert(*map(Path, sys.argv[1:]))
