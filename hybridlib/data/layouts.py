"""The sample and the published sets: where their files are, and how those are laid out."""

import glob
import os
import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from hybridlib.data.columns import Stated, Table, rows_of
from hybridlib.data.dataset import Dataset
from hybridlib.errors import InputError

SAMPLE = Path(__file__).parent / "sample"
CREDIT = "MovieLens data from GroupLens (Harper and Konstan, 2015), for non-commercial use"
GROUPLENS = "https://files.grouplens.org/datasets"
PUBLISHED = {  # each set's archive, its checksum, and its ratings under the publisher's folder
    "ml-100k": (
        f"{GROUPLENS}/movielens/ml-100k.zip",
        "sha256:50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229",
        "ml-100k/u.data",
    ),
    "ml-1m": (
        f"{GROUPLENS}/movielens/ml-1m.zip",
        "sha256:a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
        "ml-1m/ratings.dat",
    ),
    "ml-10m": (
        f"{GROUPLENS}/movielens/ml-10m.zip",
        "sha256:813c411ccb6122564edfe752e7f80c4dcc5aa25fa94c93622f6877a7ba252862",
        "ml-10M100K/ratings.dat",
    ),
    "lastfm-2k": (
        f"{GROUPLENS}/hetrec2011/hetrec2011-lastfm-2k.zip",
        "sha256:6738f48195667ff03caaab4d32ca9a3133d8cc026b7c3cdaf6ce1010e913c59c",
        "hetrec2011-lastfm-2k/user_artists.dat",
    ),
    "lastfm-1k": (
        "https://zenodo.org/records/6090214/files/lastfm-dataset-1K.tar.gz",
        "md5:a79a6808f54f73354789a9fb02cb1e41",
        "lastfm-dataset-1K/userid-timestamp-artid-artname-traid-traname.tsv",
    ),
}
NAMED_SETS = tuple(PUBLISHED)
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
ARGUMENTS = {"u.item": {"genres": GENRES_100K}, "user_artists.dat": {"feedback": "counts"}}
LISTEN = rb"[^\t]+\t[-\dT:]{19}Z(\t([-\da-f]{36})?\t[^\t]*){2}"
# An artist is called as in their first row, so the most played spelling goes first.
PLAYS = """SET enable_progress_bar = false;
SELECT user, coalesce(id, title) item, title, count(*) plays, max(try_cast(t AS timestamp)) "time"
FROM read_csv(?, encoding=?, sep='\t', quote='', escape='', auto_detect=false, store_rejects=true,
    columns={user: text, t: text, id: text, title: text, a: text, b: text}, hive_partitioning=0)
GROUP BY ALL ORDER BY plays DESC, "time" DESC
"""


def sample() -> Dataset:
    """The sample's files are tidy and sorted, so that the first lesson need not wait for them."""
    pairs = pd.read_csv(SAMPLE / "ratings.csv.gz", header=0, names=["user", "item", "rating", "t"])
    films = pd.read_csv(SAMPLE / "movies.csv.gz", index_col=0, keep_default_na=False)
    films = films.rename_axis("item").replace("(no genres listed)", "")
    films["title"] = films["title"].mask(films["title"] == "", films.index.astype(str))
    users = pd.DataFrame({"attributes": ""}, pd.Index(pairs["user"].unique(), name="user"))
    times = pairs.pop("t").to_numpy(float)
    return Dataset("sample", pairs, "ratings", films, users, (CREDIT,), times)


def data_folder() -> Path:
    """Where named sets are kept: `HYBRIDLIB_DATA`, else a checkout's `data`, else the cache."""
    if chosen := os.environ.get("HYBRIDLIB_DATA"):
        return Path(chosen).expanduser()
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "pyproject.toml").is_file() and (checkout / "data").is_dir():
        return checkout / "data"
    import pooch

    return Path(pooch.os_cache("hybridlib"))


def is_available(name: str) -> bool:
    """Whether a set is on disk, as a folder or an archive, so that it loads with no network."""
    if name not in PUBLISHED:
        return name == "sample"
    return bool(_unpacked(name)) or (data_folder() / Path(PUBLISHED[name][0]).name).is_file()


def _unpacked(name: str) -> Path | None:
    inner, file = PUBLISHED[name][2].split("/")
    # Unpacking by a double click may put the archive's folder inside another one.
    folders = (data_folder() / first / second for first in (name, inner) for second in ("", inner))
    return next((folder for folder in folders if (folder / file).is_file()), None)


def folder_of(name: str, scratch: str) -> Path:
    """The folder with a named set's files, downloaded and unpacked if need be."""
    if folder := _unpacked(name):
        return folder
    import pooch

    (url, checksum, ratings), home = PUBLISHED[name], data_folder().absolute()
    archive, file = home / Path(url).name, Path(ratings).name
    try:
        if not archive.is_file():
            pooch.retrieve(url, checksum, archive.name, home, progressbar=True)
        keep = home if os.access(home, os.W_OK) and not (home / name).exists() else Path(scratch)
        # The folder gets its name only when it is whole, so an interruption leaves no half of it.
        with tempfile.TemporaryDirectory(dir=keep) as partial:
            safely: dict = {} if url.endswith(".zip") else {"filter": "data"}
            shutil.unpack_archive(archive, to := Path(partial, name), **safely)
            return _unpacked(name) or next(to.rglob(file)).parent.rename(keep / name)
    except Exception as error:
        raise InputError(
            f"Could not get {name} ({error!r:.90}): check that the disk has room, and save a fresh "
            f"copy of {url} as {archive}, or set HYBRIDLIB_DATA to a folder that holds it."
        ) from None


def as_published(table: Table) -> Table:
    """The table, with what its publisher says of a file of that name and width."""
    cells, header = table.cells, HEADERS.get(table.name, "").split(",")
    if not table.named and len(header) == cells.shape[1] > 1:
        table = replace(table, cells=cells.set_axis(header, axis=1), named=True)
    if table.name == "userid-profile.tsv" and "gender" in cells:  # as MovieLens spells it
        cells["gender"] = cells["gender"].str.upper()
    return replace(table, stated=ARGUMENTS.get(table.name, {}) | table.stated)


def listening_log(name: str, path: Path, stated: Stated) -> Table | None:
    """The plays in a file laid out as Last.fm-1K's, counted block by block to save memory."""
    with path.open("rb") as file:
        if not re.fullmatch(LISTEN, file.readline(4096)):
            return None
    import duckdb

    given = [glob.escape(str(path.absolute())), stated.get("encoding", "utf-8")]
    with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 2}) as database:
        cells = pa.table(database.sql(PLAYS, params=given)).to_pandas(strings_to_categorical=True)
        broken = len(database.sql("SELECT DISTINCT line FROM reject_errors"))
    notes = [f"Counted {cells['plays'].sum():,} plays; an artist with no id goes by name"]
    notes += [f"Dropped {rows_of(broken)} without six fields"] * bool(broken)
    return Table(name, cells, stated, notes=notes)
