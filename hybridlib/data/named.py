"""Finds the published data sets on disk, and downloads and unpacks those that are missing."""

import os
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hybridlib.errors import InputError


@dataclass(frozen=True)
class Published:
    """Where a set is published, and the folder and files that its archive holds."""

    url: str
    checksum: str
    folder: str
    files: tuple[str, ...]

    @property
    def archive(self) -> str:
        return self.url.rpartition("/")[2]


GROUPLENS = "https://files.grouplens.org/datasets"
LISTENS = "userid-timestamp-artid-artname-traid-traname.tsv"
PUBLISHED = {
    "ml-100k": Published(
        f"{GROUPLENS}/movielens/ml-100k.zip",
        "sha256:50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229",
        "ml-100k",
        ("u.data", "u.item", "u.user"),
    ),
    "ml-1m": Published(
        f"{GROUPLENS}/movielens/ml-1m.zip",
        "sha256:a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
        "ml-1m",
        ("ratings.dat", "movies.dat", "users.dat"),
    ),
    "ml-10m": Published(
        f"{GROUPLENS}/movielens/ml-10m.zip",
        "sha256:813c411ccb6122564edfe752e7f80c4dcc5aa25fa94c93622f6877a7ba252862",
        "ml-10M100K",
        ("ratings.dat", "movies.dat"),
    ),
    "lastfm-2k": Published(
        f"{GROUPLENS}/hetrec2011/hetrec2011-lastfm-2k.zip",
        "sha256:6738f48195667ff03caaab4d32ca9a3133d8cc026b7c3cdaf6ce1010e913c59c",
        "hetrec2011-lastfm-2k",
        ("user_artists.dat", "artists.dat"),
    ),
    "lastfm-1k": Published(
        "https://zenodo.org/records/6090214/files/lastfm-dataset-1K.tar.gz",
        "md5:a79a6808f54f73354789a9fb02cb1e41",
        "lastfm-dataset-1K",
        (LISTENS, "userid-profile.tsv"),
    ),
}
NAMED_SETS = tuple(PUBLISHED)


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
    return _unpacked(name) is not None or (data_folder() / PUBLISHED[name].archive).is_file()


@contextmanager
def folder_of(name: str) -> Iterator[Path]:
    """The folder with a named set's files, downloaded and unpacked if need be."""
    if folder := _unpacked(name):
        yield folder
        return
    published, home = PUBLISHED[name], data_folder()
    archive = home / published.archive
    if not archive.is_file():
        _download(name, archive)
    keep = os.access(home, os.W_OK) and not (home / name).exists()
    with tempfile.TemporaryDirectory(dir=home if keep else None) as scratch:
        folder = Path(scratch) / name
        try:
            _unpack(archive, published.files, folder)
        except (OSError, EOFError, zlib.error, zipfile.BadZipFile, tarfile.TarError) as error:
            raise InputError(
                f"Could not unpack {archive} ({error}): check that the disk has room, "
                f"or replace the file with a fresh copy of {published.url}."
            ) from None
        # The folder gets its name only when it is whole, so an interruption leaves no half of it.
        yield _unpacked(name) or (folder.rename(home / name) if keep else folder)


def _unpacked(name: str) -> Path | None:
    published, home = PUBLISHED[name], data_folder()
    outer = (name, published.folder, published.archive.partition(".")[0])
    # Unpacking by a double click may put the archive's folder inside another one.
    folders = (home / first / second for first in outer for second in ("", published.folder))
    return next((f for f in folders if all((f / n).is_file() for n in published.files)), None)


def _download(name: str, archive: Path) -> None:
    import pooch

    published = PUBLISHED[name]
    downloader = pooch.HTTPDownloader(progressbar=True, chunk_size=2**16, timeout=30)
    try:
        pooch.retrieve(
            published.url, published.checksum, archive.name, archive.parent, downloader=downloader
        )
    except (OSError, ValueError) as error:
        cause = type(error).__name__ if isinstance(error, OSError) else "wrong checksum"
        raise InputError(
            f"Could not download {name} ({cause}): get {published.url} yourself "
            f"and save it as {archive}, or set HYBRIDLIB_DATA to a folder that holds it."
        ) from None


def _unpack(archive: Path, files: tuple[str, ...], folder: Path) -> None:
    """Copy just these files out of an archive, from whichever of its folders they are in."""
    folder.mkdir()
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for member in zipped.infolist():
                member.filename = Path(member.filename).name
                if member.filename in files:
                    zipped.extract(member, folder)
    else:
        with tarfile.open(archive) as tar:
            for entry in tar:
                if (name := Path(entry.name).name) in files and (content := tar.extractfile(entry)):
                    with (folder / name).open("wb") as new:
                        shutil.copyfileobj(content, new)
    if missing := [name for name in files if not (folder / name).is_file()]:
        raise FileNotFoundError(f"it holds no {missing[0]}")
