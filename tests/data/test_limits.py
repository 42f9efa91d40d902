"""Small files that stand for huge ones are refused, and no bytes give any other exception."""

import gzip
import io
import random
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from hybridlib.data import files, load, unpack
from hybridlib.errors import InputError
from tests.data.club import CLUB, triples

TEXT = CLUB.to_csv(index=False)


def written(write, **options):
    write(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


PACKED = {
    "r.csv.gz": lambda: gzip.compress(TEXT.encode(), mtime=0),
    "r.zip": lambda: written(CLUB.to_csv, compression={"method": "zip", "archive_name": "r.csv"}),
    "r.xlsx": lambda: written(CLUB.to_excel, index=False),
    "r.parquet": lambda: written(CLUB.to_parquet),
    "r.jsonl": lambda: CLUB.to_json(orient="records", lines=True).encode(),
}


@pytest.mark.parametrize("name", PACKED)
@pytest.mark.parametrize(("limit", "size"), [("MAX_BYTES", 4500), ("MAX_ROWS", 500)])
def test_limits_hold_for_every_format(save, monkeypatch, name, limit, size):
    monkeypatch.setattr(unpack, limit, size)
    with pytest.raises(InputError, match="past the limit"):
        load(save(PACKED[name](), name))


@pytest.mark.parametrize("cell", ["Z1048576", "XFD1048576"])
def test_a_stray_cell_far_from_the_table(save, cell):
    book = openpyxl.load_workbook(io.BytesIO(PACKED["r.xlsx"]()))
    book.active[cell] = "x"
    with pytest.raises(InputError, match="stray cells"):
        load(save(written(book.save), "r.xlsx"))


def test_parquet_that_repeats_a_long_text(tmp_path):
    items = pa.DictionaryArray.from_arrays(np.zeros(9000, "i4"), ["x" * 10**6])
    parquet.write_table(pa.table({"user": range(9000), "item": items}), tmp_path / "r.parquet")
    with pytest.raises(InputError, match="past the limit"):
        load(tmp_path / "r.parquet")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("row", [0, 1, 600])
def test_trailing_commas_do_not_widen_the_table(save, row):
    lines = TEXT.splitlines()
    lines[row] += "," * 1000
    path = save("\n".join(lines))
    assert files._split(path.read_bytes(), ",").shape[1] <= 4
    assert triples(load(path)) == triples(CLUB)


def test_one_long_row_near_the_top_does_not_widen_the_table(save):
    path = save(TEXT.replace("\n", "\n1,2,3" + ",x" * 1000 + "\n", 1))
    assert files._split(path.read_bytes(), ",").shape[1] < 20
    assert triples(load(path)) == triples(CLUB)


def test_an_archive_cannot_write_outside_its_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "r.zip", "w") as zipped:
        zipped.writestr(f"../../../../../..{tmp_path.as_posix()}/r.csv", TEXT)
    assert triples(load(tmp_path / "r.zip")) == triples(CLUB)
    assert [path.name for path in tmp_path.iterdir()] == ["r.zip"]


SEEDS = [
    "user,item,rating,date\n"
    + "".join(f"u{n % 5},{n},{n % 5 + 1},1/{n + 1}/24\n" for n in range(25)),
    "Name;a;b;c;d;e;f\nAnn;1;2;;4;5;3\nBo;2,5;;1;yes;3;3\n",
    '1\t"a"\t3\t1700000000\n2\tb\t400\t1700000001\n',
    "item,title,genres,price\n101,A,x|y,1.5\n102,B,[x],2\n",
]
PIECES = [*b'",;\t\n\r \\0-.:|\x00\xff', b"\xff\xfe", b"::", b"1e999", b"user", b"item", b"\n\n"]


def mangled(content, rng):
    content = bytearray(content)
    for _ in range(rng.choice([1, 2, 5, 20])):
        at, piece = rng.randrange(len(content) + 1), rng.choice([*PIECES, b"", rng.randbytes(3)])
        piece = bytes([piece]) if isinstance(piece, int) else piece
        content[at : at + rng.choice([0, 1, 1, 4, 60])] = piece * rng.choice([1, 1, 3])
    return bytes(content)


def fuzz(save, seed, name):
    rng = random.Random(seed)
    path = save(
        mangled(PACKED[name]() if name in PACKED else rng.choice(SEEDS).encode(), rng), name
    )
    options = [{}, {}, {"rows": "users"}, {"header": "none"}, {"value": "3"}, {"title": "2"}]
    sides = [(CLUB, {"items": path}), (CLUB, {"users": path})]
    source, arguments = rng.choice([*((path, each) for each in options), *sides])
    try:
        data = load(source, **arguments)
    except InputError as error:
        assert "\n" not in str(error)
        return False
    assert np.isfinite(data.values).all() and repr(data) and data.fingerprint
    assert data.times is None or np.isfinite(data.times).sum() == len(data.ratings)
    return True


@pytest.mark.filterwarnings("error")
def test_any_bytes_give_a_dataset_or_an_input_error(save):
    names = ["r.csv"] * 120 + list(PACKED) * 2
    assert {fuzz(save, seed, name) for seed, name in enumerate(names)} == {True, False}


@pytest.mark.parametrize(
    ("text", "message"),
    [(TEXT + "," * 2**21, "longer than 1 MB"), (("a," * 2000 + "\n") * 99 + TEXT * 20, "wider")],
    ids=["line", "top"],
)
def test_text_that_would_make_a_huge_grid(save, text, message):
    with pytest.raises(InputError, match=message):
        load(save(text))


def test_the_limit_counts_all_that_an_archive_holds(tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "r.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("ratings.csv", TEXT)
        zipped.writestr("padding.bin", bytes(10**6))
    monkeypatch.setattr(unpack, "MAX_BYTES", 10**5)
    with pytest.raises(InputError, match="past the limit"):
        load(path)
