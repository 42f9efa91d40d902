"""Readers for the sample and for the layouts in which MovieLens and Last.fm are published."""

import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from hybridlib.data.assemble import Parts, rows_of
from hybridlib.data.cells import attribute_labels, join_labels
from hybridlib.data.files import check_size, decode
from hybridlib.data.named import LISTENS
from hybridlib.data.times import readings

SAMPLE = Path(__file__).parent / "sample"
CREDIT = "MovieLens data from GroupLens (Harper and Konstan, 2015), for non-commercial use"
GENRES_100K = (
    "unknown|Action|Adventure|Animation|Children's|Comedy|Crime|Documentary|Drama|Fantasy|"
    "Film-Noir|Horror|Musical|Mystery|Romance|Sci-Fi|Thriller|War|Western"
)


def sample() -> Parts:
    rows = pd.read_csv(SAMPLE / "ratings.csv.gz", header=0, names=["user", "item", "value", "time"])
    films = pd.read_csv(SAMPLE / "movies.csv.gz", index_col=0, keep_default_na=False)
    return Parts(rows, "ratings", _tidy_genres(films), notes=(CREDIT,))


def movielens_100k(folder: Path) -> Parts:
    rows = _triples(folder / "u.data", "\t", ["user", "item", "value", "time"])
    genres = GENRES_100K.split("|")
    films = _small(folder / "u.item", "|", ["title", "date", "video", "url", *genres], "latin-1")
    films["genres"] = [join_labels(row.index[row]) for _, row in (films[genres] == "1").iterrows()]
    people = _small(folder / "u.user", "|", ["age", "gender", "occupation", "zip"])
    return Parts(
        rows, "ratings", films[["title", "genres"]], _users(people[["gender", "age", "occupation"]])
    )


def movielens_dat(folder: Path) -> Parts:
    """MovieLens 1M (Latin-1, with users) and 10M (UTF-8, without)."""
    # Arrow splits on one character, so `::` leaves an empty column after each field.
    rows = _triples(folder / "ratings.dat", ":", ["user", "a", "item", "b", "value", "c", "time"])
    users, encoding = None, None
    if (folder / "users.dat").is_file():
        people = _small(folder / "users.dat", "::", ["gender", "age", "occupation", "zip"])
        users, encoding = _users(people.drop(columns="zip")), "latin-1"
    films = _small(folder / "movies.dat", "::", ["title", "genres"], encoding)
    return Parts(rows, "ratings", _tidy_genres(films), users)


def lastfm_2k(folder: Path) -> Parts:
    rows = _triples(folder / "user_artists.dat", "\t", ["user", "item", "value"], skip=1)
    return Parts(
        rows, "counts", _small(folder / "artists.dat", "\t", ["title", "url", "picture"])[["title"]]
    )


def lastfm_1k(folder: Path) -> Parts:
    log = listening_log(folder / LISTENS)
    people = _small(folder / "userid-profile.tsv", "\t", ["gender", "age", "country", "joined"])
    people["gender"] = people["gender"].str.upper()
    return Parts(log.rows, "counts", log.items, _users(people.drop(columns="joined")), log.notes)


def is_listening_log(path: Path) -> bool:
    """Whether a file starts with a line of the Last.fm-1K log, whatever it is called."""
    with path.open("rb") as file:
        line = file.readline(4096)
    return bool(re.fullmatch(rb"[^\t]+\t[-\dT:]{19}Z(\t([-\da-f]{36})?\t[^\t]*){2}", line))


def listening_log(path: Path) -> Parts:
    """Count the plays of each user and artist block by block, so that memory stays small."""
    keys, broken = ["user", "id", "title"], []

    def skip(row: csv.InvalidRow) -> str:
        broken.append(row.number)
        return "skip"

    names = ["user", "time", "id", "title", "track id", "track"]
    types = dict.fromkeys(keys, pa.string()) | {"time": pa.timestamp("s", "UTC")}
    with csv.open_csv(
        path,
        csv.ReadOptions(column_names=names, block_size=2**22),
        csv.ParseOptions(delimiter="\t", quote_char=False, invalid_row_handler=skip),
        csv.ConvertOptions(include_columns=list(types), column_types=types),
    ) as blocks:
        counts = [
            pa.table(block).group_by(keys).aggregate([([], "count_all"), ("time", "max")])
            for block in blocks
        ]
    plays = (
        pa.concat_tables(counts)
        .group_by(keys)
        .aggregate([("count_all", "sum"), ("time_max", "max")])
        .to_pandas()
    )
    plays["item"] = plays["id"].mask(plays["id"] == "", plays["title"].str.strip())
    plays = plays.rename(columns={"count_all_sum": "value"})
    plays["time"] = readings(plays["time_max_max"], None)[0]

    nameless = plays["item"] == ""
    dropped, plays = len(broken) + plays.loc[nameless, "value"].sum(), plays[~nameless]
    notes = [f"Counted {plays['value'].sum():,} plays; an artist with no id goes by name"]
    if dropped:
        notes.append(f"Dropped {rows_of(dropped)} without six fields or without an artist")
    artists = plays.sort_values(["value", "title"]).drop_duplicates("item", keep="last")
    rows = plays.groupby(["user", "item"], as_index=False, sort=False).agg(
        {"value": "sum", "time": "max"}
    )
    return Parts(rows, "counts", artists.set_index("item")[["title"]], notes=tuple(notes))


LAYOUTS: dict[tuple[str, ...], Callable[[Path], Parts]] = {
    ("u.data", "u.item", "u.user"): movielens_100k,
    ("ratings.dat", "movies.dat"): movielens_dat,
    ("user_artists.dat", "artists.dat"): lastfm_2k,
    (LISTENS, "userid-profile.tsv"): lastfm_1k,
}


def reader_for(folder: Path) -> Callable[[Path], Parts] | None:
    """The reader of the published layout whose files are all in this folder, if there is one."""
    whole = (read for files, read in LAYOUTS.items() if all((folder / f).is_file() for f in files))
    return next(whole, None)


def _triples(path: Path, separator: str, names: list[str], skip: int = 0) -> pd.DataFrame:
    check_size(path.name, path.stat().st_size)
    types = {"user": pa.int64(), "item": pa.int64(), "value": pa.float64()}
    types |= {"time": pa.int64()} if "time" in names else {}
    return csv.read_csv(
        path,
        csv.ReadOptions(column_names=names, skip_rows=skip),
        csv.ParseOptions(delimiter=separator),
        csv.ConvertOptions(include_columns=list(types), column_types=types, null_values=[]),
    ).to_pandas()


def _small(path: Path, sep: str, names: list[str], encoding: str | None = "utf-8") -> pd.DataFrame:
    """A table with an id in front and no quoting. A header becomes a row that no id matches."""
    lines = decode(path.name, path.read_bytes(), encoding)[0].split("\n")
    rows = [[cell.strip() for cell in line.split(sep)] for line in lines if line.strip()]
    return pd.DataFrame(rows, columns=["id", *names]).fillna("").set_index("id")


def _tidy_genres(films: pd.DataFrame) -> pd.DataFrame:
    return films.assign(genres=[join_labels(cell.split("|")) for cell in films["genres"].tolist()])


def _users(people: pd.DataFrame) -> pd.DataFrame:
    return attribute_labels(people).to_frame("attributes")
