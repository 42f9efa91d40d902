"""`load`: one way in for the sample, the named sets and a user's own tables."""

import os
import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, get_args

import pandas as pd
import pyarrow as pa

from hybridlib.data import columns, files, layouts
from hybridlib.data.assemble import Parts, assemble
from hybridlib.data.attributes import add_items, add_users, id_column
from hybridlib.data.columns import listed, matching, with_header
from hybridlib.data.dataset import Dataset
from hybridlib.data.feedback import Feedback
from hybridlib.data.named import DAMAGED, NAMED_SETS, folder_of
from hybridlib.data.own import Roles, find_roles, read_feedback
from hybridlib.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame

# What the files of a folder, or the sheets of a workbook, are called.
NAMES = {
    "ratings": r"(.*[-_ ])?(rating|review|interaction|event|play|listen|purchase|feedback|log)s?",
    "items": rf"(.*[-_ ])?({columns.THING}|title)s",
    "users": rf"(.*[-_ ])?(({columns.PERSON}|profile)s|people)",
}


def load(
    source: Source | None = None,
    *,
    items: Source | None = None,
    users: Source | None = None,
    user: str | None = None,
    item: str | None = None,
    value: str | None = None,
    time: str | None = None,
    feedback: Feedback | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
    header: str | None = None,
    sheet: str | None = None,
    items_id: str | None = None,
    title: str | None = None,
    genres: str | None = None,
    users_id: str | None = None,
    attributes: str | None = None,
) -> Dataset:
    """Load ratings, counts or events. Print the result to see how they were understood.

    source: nothing or "sample"; "ml-100k", "ml-1m", "ml-10m", "lastfm-2k" or "lastfm-1k"; or a
        folder, a file or a DataFrame of your own.
    items, users: tables of titles and genres, and of user attributes.

    The rest is needed only where the usual names and layouts do not apply:

    user, item, value, time: the source's columns, by name, or by number from 1 if it has no header.
        value="none" reads each row as one event; time="none" lets the last row be the latest.
    feedback: "ratings", "counts" or "binary".
    sep, decimal, encoding, sheet: the separator, decimal mark, text encoding and workbook sheet.
    dates: "dmy" or "mdy", for dates such as 01/02/2024.
    header: the number of the row with the column names, or "none".
    items_id, title, genres: columns of the items table; several genre columns as "genre,author".
    users_id, attributes: columns of the users table; several attributes as "age,city".
    """
    if feedback not in (None, *get_args(Feedback)):
        raise InputError(f'Set feedback= to "ratings", "counts" or "binary", not {feedback!r}.')
    if decimal not in (None, ".", ","):
        raise InputError(f'Set decimal= to "." or ",", not {decimal!r}.')
    roles = Roles(*(None if name is None else str(name) for name in (user, item, value, time)))
    header = None if header is None else str(header)
    as_published = roles == Roles() and not (sep or decimal or header or sheet)

    with _located(source) as (name, place):
        parts, table = _published(name, place) if as_published else None, None
        if parts is None:
            if isinstance(source, str | None) and name in ("sample", *NAMED_SETS):
                raise InputError(f"The layout of {name} is known: leave out columns and formats.")
            if isinstance(place, Path) and place.is_dir():
                place, found_items, found_users = _tables_in(name, place)
                items = found_items if items is None else items
                users = found_users if users is None else users
            table = files.read_table(place, NAMES["ratings"], sheet, sep, encoding)
            table = with_header(table, vars(roles).values(), header)
            roles = find_roles(table, roles, feedback)
            parts = read_feedback(table, roles, feedback, decimal, dates)

        if items is not None:
            side = _side_table(items, "items", encoding, [items_id, roles.item, title, genres])
            id_ = id_column(side, "item", items_id, roles.item, parts)
            parts = add_items(parts, side, id_, title, genres)
        elif table and roles.item and (title or genres or _describes_items(table, roles.item)):
            parts = add_items(parts, _once_each(table, roles.item), roles.item, title, genres)
        elif items_id or title or genres:
            raise InputError("items_id=, title= and genres= name columns of a table: pass items=.")

        if users is not None:
            side = _side_table(users, "users", encoding, [users_id, roles.user, attributes])
            id_ = id_column(side, "user", users_id, roles.user, parts)
            parts = add_users(parts, side, id_, attributes)
        elif table and roles.user and attributes:
            parts = add_users(parts, _once_each(table, roles.user), roles.user, attributes)
        elif users_id or attributes:
            raise InputError("users_id= and attributes= name columns of a table: pass users=.")
    data = assemble(name, parts, feedback)
    del parts, table
    pa.default_memory_pool().release_unused()  # else Arrow holds on to the text's memory
    return data


@contextmanager
def _located(source: Source | None) -> Iterator[tuple[str, Path | pd.DataFrame]]:
    """The source's name and its place. A zip of several files is unpacked while it is read."""
    if source is None or (isinstance(source, str) and source == "sample"):
        yield "sample", layouts.SAMPLE
    elif isinstance(source, str) and source in NAMED_SETS:
        with folder_of(source) as folder:
            yield source, folder
    elif isinstance(place := _existing(source, "source"), pd.DataFrame):
        yield "DataFrame", place
    elif place.suffix.lower() == ".zip" and place.is_file():
        with tempfile.TemporaryDirectory() as scratch:
            yield place.name, _unzipped(place, Path(scratch))
    else:
        yield place.resolve().name if place.is_dir() else place.name, place


def _existing(source: Source, argument: str) -> Path | pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Pass a path or a DataFrame as {argument}, not {type(source).__name__}.")
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (pathlib's fails on "~name")
    if not source or not os.path.exists(path):  # noqa: PTH110 (and on a name that is too long)
        named = f", or use one of sample, {', '.join(NAMED_SETS)}" * (argument == "source")
        raise InputError(f"There is no file or folder '{source}': check the path{named}.")
    return path


def _unzipped(archive: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(archive) as zipped:
            members = files.zip_members(zipped)
            if len(members) < 2:
                return archive
            files.check_size(archive.name, sum(member.file_size for member in members))
            paths = [Path(zipped.extract(member, folder)).parent for member in members]
    except (*DAMAGED, NotImplementedError) as error:
        raise files.unreadable(archive.name, error) from None
    return Path(os.path.commonpath(paths))


def _published(name: str, place: Path | pd.DataFrame) -> Parts | None:
    """The data, if it is the sample or in a publisher's layout."""
    if isinstance(place, pd.DataFrame):
        return None
    if place == layouts.SAMPLE:
        return layouts.sample()
    try:
        if place.is_dir():
            read = layouts.reader_for(place)
            return read(place) if read else None
        is_log = place.is_file() and layouts.is_listening_log(place)
        return layouts.listening_log(place) if is_log else None
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise files.unreadable(name, error) from None


def _tables_in(name: str, folder: Path) -> tuple[Path, Path | None, Path | None]:
    """A folder's ratings, items and users, known by their file names."""
    paths = [path for path in sorted(folder.iterdir()) if not files.is_clutter(path.name)]
    paths = [path for path in paths if path.suffix.lower() in files.TABLES and path.is_file()]
    found = {
        kind: [path for path in paths if re.fullmatch(pattern, path.name.lower().split(".")[0])]
        for kind, pattern in NAMES.items()
    }
    if len(paths) == 1:
        return paths[0], None, None
    rest = [path for path in paths if path not in found["items"] + found["users"]]
    ratings = found["ratings"] or rest
    if len(ratings) != 1 or len(found["items"]) > 1 or len(found["users"]) > 1:
        raise InputError(
            f"The folder {name} holds {listed(path.name for path in paths) or 'no tables'}: "
            "pass the path of the ratings file, and any others as items= and users=."
        )
    return ratings[0], next(iter(found["items"]), None), next(iter(found["users"]), None)


def _side_table(
    source: Source, kind: str, encoding: str | None, stated: list[str | None]
) -> files.Table:
    place = _existing(source, kind)
    if isinstance(place, pd.DataFrame) and place.index.names == [None]:
        # An index with no name holds the ids if it is not 0, 1, 2 and no column could hold them.
        labels = "|".join((*columns.TITLE, *columns.GENRES, columns.PERSONAL))
        names = [columns.plain(str(name)) for name in place if name not in stated[:2]]
        no_ids = sum(bool(re.fullmatch(labels, name)) for name in names) == place.shape[1]
        if no_ids and not place.index.equals(pd.RangeIndex(len(place))):
            place = place.rename_axis("id")
    return with_header(files.read_table(place, NAMES[kind], encoding=encoding), stated)


def _describes_items(table: files.Table, item: str) -> bool:
    """Whether the ratings table carries titles or genres itself."""
    return bool(set(matching(table, f"{columns.TITLE[0]}|{columns.GENRES[0]}")) - {item})


def _once_each(table: files.Table, id_: str) -> files.Table:
    return replace(table, cells=table.cells.drop_duplicates(id_), named=True, notes=())
