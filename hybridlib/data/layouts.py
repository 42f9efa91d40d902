"""What is particular to the sample, and to the published files of MovieLens and Last.fm."""

import re
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from hybridlib.data.cells import rows_of
from hybridlib.data.dataset import Dataset
from hybridlib.data.files import Table, from_frame

SAMPLE = Path(__file__).parent / "sample"
CREDIT = "MovieLens data from GroupLens (Harper and Konstan, 2015), for non-commercial use"
GENRES_100K = (
    "unknown,Action,Adventure,Animation,Children's,Comedy,Crime,Documentary,Drama,Fantasy,"
    "Film-Noir,Horror,Musical,Mystery,Romance,Sci-Fi,Thriller,War,Western"
)
HEADERS = {  # that the published files lack
    "u.data": "user,item,rating,timestamp",
    "u.item": f"item,title,released,video,url,{GENRES_100K}",
    "u.user": "user,age,gender,occupation,zip",
    "ratings.dat": "user,item,rating,timestamp",
    "users.dat": "user,gender,age,occupation,zip",
}


def sample() -> Dataset:
    """The sample's files are tidy and sorted, so that the first lesson need not wait for them."""
    pairs = pd.read_csv(SAMPLE / "ratings.csv.gz", header=0, names=["user", "item", "rating", "t"])
    films = pd.read_csv(SAMPLE / "movies.csv.gz", index_col=0, keep_default_na=False)
    films = films.rename_axis("item").replace("(no genres listed)", "")
    films["title"] = films["title"].mask(films["title"] == "", films.index.astype(str))
    users = pd.DataFrame({"attributes": ""}, pd.Index(pairs["user"].unique(), name="user"))
    times = pairs.pop("t").to_numpy(float)
    return Dataset("sample", pairs, "ratings", films, users, (CREDIT,), times)


def is_listening_log(path: Path) -> bool:
    """Whether a file starts with a line of the Last.fm-1K log, whatever it is called."""
    with path.open("rb") as file:
        line = file.readline(4096)
    return bool(re.fullmatch(rb"[^\t]+\t[-\dT:]{19}Z(\t([-\da-f]{36})?\t[^\t]*){2}", line))


def listening_log(name: str, path: Path, encoding: str) -> Table:
    """Count the plays of each user and artist block by block, so that memory stays small."""
    keys, broken = ["user", "item", "title"], []
    names = ["user", "time", "item", "title", "track id", "track"]

    def skip(row: csv.InvalidRow) -> str:
        broken.append(row.number)
        return "skip"

    def counted(block: pa.RecordBatch) -> pa.Table:
        try:
            times = block["time"].cast(pa.timestamp("s", "UTC"))
        except pa.ArrowInvalid:  # slower, but it passes over a garbled time
            times = pc.strptime(block["time"], "%Y-%m-%dT%H:%M:%S%z", "s", error_is_null=True)
        plays = pa.table(block).select(keys).append_column("time", times)
        return plays.group_by(keys).aggregate([([], "count_all"), ("time", "max")])

    reading = csv.ReadOptions(column_names=names, block_size=2**22, encoding=encoding)
    parsing = csv.ParseOptions(delimiter="\t", quote_char=False, invalid_row_handler=skip)
    types = dict.fromkeys(names[:4], pa.string())
    converting = csv.ConvertOptions(include_columns=list(types), column_types=types)
    with csv.open_csv(path, reading, parsing, converting) as blocks:
        plays = pa.concat_tables(map(counted, blocks))
    plays = plays.group_by(keys).aggregate([("count_all", "sum"), ("time_max", "max")])
    plays = plays.rename_columns([*keys, "plays", "time"])
    plays = plays.set_column(1, "item", pc.if_else(pc.equal(plays[1], ""), plays[2], plays[1]))
    # An artist is called as in their first row, so the most played spelling goes first.
    plays = plays.sort_by([("plays", "descending"), ("title", "descending")])
    plays = plays.to_pandas(strings_to_categorical=True)
    pa.default_memory_pool().release_unused()
    table = from_frame(name, plays)
    table.notes.append(f"Counted {plays['plays'].sum():,} plays; an artist with no id goes by name")
    table.notes.extend([f"Dropped {rows_of(len(broken))} without six fields"] * bool(broken))
    return table
