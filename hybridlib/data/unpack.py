"""Unpacks archives, workbooks, JSON and Parquet into a folder of plain tables.

A few kilobytes of these formats can stand for gigabytes, and their parsers may abort. So this file
also runs as a process of its own, which `unpack` ends when it takes too much memory or disk.
"""

import csv
import json
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

MAX_BYTES, MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 10**9, 40_000_000, 20_000, 200_000_000
COMPRESSED = {".gz": "gzip", ".bz2": "bzip2", ".xz": "lzma"}
WORKBOOKS, JSON = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}, {".json", ".jsonl", ".ndjson"}
PACKED = {".zip", ".parquet", ".pq", *COMPRESSED, *WORKBOOKS, *JSON}
RAW = {"maximum_depth": 1, "ignore_errors": True, "hive_partitioning": False}  # values stay text


def check_size(size: int = 0, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    if size > MAX_BYTES or rows > MAX_ROWS or columns > MAX_COLUMNS or cells > MAX_CELLS:
        raise MemoryError


def unpack(path: Path, folder: Path) -> None:
    import psutil

    check_size(size := path.stat().st_size)
    command = [sys.executable, "-P", "-W", "ignore", __file__, str(path.absolute()), str(folder)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, errors="replace") as child:
        try:
            while child.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    fault = child.communicate(timeout=0.01)[1].strip()
                with suppress(psutil.Error):  # on Windows, Python starts through a launcher
                    family = (parent := psutil.Process(child.pid), *parent.children())
                    if sum(p.memory_info().rss for p in family) > min(300e6 + 20 * size, 1.5e9):
                        raise MemoryError
                check_size(sum(file.stat().st_size for file in folder.rglob("*")))
        finally:
            child.kill()
    if child.returncode:
        cause = [*re.findall(r"(?m)^[\w.]+: (.*)", fault), "its parser stopped"][0]
        too_large = re.search("MemoryError|memory alloc|limit exceeded", fault)
        raise MemoryError if too_large else OSError(cause)


def _convert(path: Path, folder: Path) -> None:
    if (suffix := path.suffix.lower()) in COMPRESSED:
        decompress = import_module("pooch").Decompress(COMPRESSED[suffix], folder / path.stem)
        decompress(path, "fetch", None)
    elif suffix == ".zip":
        zipfile.ZipFile(path).extractall(folder)
    elif suffix in WORKBOOKS:
        book = import_module("python_calamine").CalamineWorkbook.from_filelike(path.open("rb"))
        for name in book.sheet_names:
            if (sheet := book.get_sheet_by_name(name)).height:
                target = folder / (re.sub(r'[<>:"/\\|?*]', "_", name) + ".sheet")
                with target.open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows(map(_text, row) for row in sheet.iter_rows())
    elif suffix in JSON:
        raw, copy = path.read_bytes(), folder.with_suffix(".json")
        copy.write_text(raw.decode(json.detect_encoding(raw)), "utf-8")
        database = import_module("duckdb").connect(config={"threads": 1})  # must outlive `rows`
        if len((rows := database.read_json(str(copy), **RAW)).limit(2)) < 2:
            raise ValueError("it needs an object for each row")
        rows.select("COLUMNS(*)->>'$'").write_csv(f"{folder}/table.records")
    else:  # Parquet. Its categories are written out in full, to show their size.
        file, pa = import_module("pyarrow.parquet").ParquetFile(path), import_module("pyarrow")
        typed, height = file.schema_arrow, file.metadata.num_rows
        check_size(0, height, len(typed), height * len(typed))
        full = [f.with_type(f.type.value_type) if hasattr(f.type, "ordered") else f for f in typed]
        with pa.ipc.new_file(folder / "t.batches", kind := pa.schema(full, typed.metadata)) as out:
            for batch in file.iter_batches(4096, use_threads=False):
                out.write(batch.cast(kind))


def _text(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell) if abs(cell) < 1e15 else f"{cell:E}"  # a workbook keeps 15 digits
    return cell


if __name__ == "__main__":
    _convert(*map(Path, sys.argv[1:]))
