"""Finds the tables of ratings, items and users in a folder, an archive, a workbook or a file."""

import os
import re
import tempfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from hybridlib.data import columns, layouts
from hybridlib.data.cells import listed, overlap
from hybridlib.data.columns import matching, plain, with_header
from hybridlib.data.files import Stated, Table, from_frame, read_file, reading
from hybridlib.data.named import NAMED_SETS
from hybridlib.data.unpack import PACKED, unpack
from hybridlib.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Places: TypeAlias = dict[str, Path]  # by the names that the user knows them by

TABLES = {*PACKED, ".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".sheet"}
TABLES |= {".inter", ".item", ".user"}  # RecBole's
COLUMNS = ("user", "item", "value", "time", "items_id", "title", "genres", "users_id", "attributes")
CLUTTER = r"\.|~\$|readme|licen[cs]e|terms"
NAMES = {  # of files and sheets
    "ratings": r"((.*[-_ ])?(rating|review|interaction|event|play|listen|purchase|feedback|log)s?"
    r"|user_artists|userid-timestamp.*|form responses.*)(\..*)?|.*\.inter",
    "items": rf"((.*[-_ ])?({columns.THING}|title)s|{columns.THING})(\..*)?|.*\.item",
    "users": rf"((.*[-_ ])?(({columns.PERSON}|profile)s|people)|user|userid-profile)(\..*)?"
    r"|.*\.user",
}


def choose(
    source: Source, kind: str, scratch: str, sheet: str | None = None
) -> tuple[str, Path | pd.DataFrame, Places]:
    """The name and place of the source's table of this kind, and the source's other files."""
    if isinstance(source, pd.DataFrame):
        return "DataFrame", source, {}
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Pass a path or a DataFrame for the {kind}, not {type(source).__name__}.")
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (pathlib's fails on "~name")
    if not source or not os.path.exists(path):  # noqa: PTH110 (and on a name that is too long)
        named = f", or use one of sample, {', '.join(NAMED_SETS)}" * (kind == "ratings")
        raise InputError(f"There is no file or folder '{source}': check the path{named}.")
    name = path.name or "."
    others: Places = {}
    for _ in range(4):  # such as a folder, with an archive, with a workbook
        if not path.is_dir() and path.suffix.lower() not in PACKED:
            break
        with reading(name):
            inside = _contents(path, scratch)
        tables = list(inside) if len(inside) == 1 else _tables(inside)
        fitting = _tables(inside, kind) or _tables(inside, None)
        fitting = [sheet] if sheet in inside else tables if len(tables) == 1 else fitting
        if not tables:
            raise InputError(f"{name} holds no tables: pass the path of one.")
        if len(fitting) != 1 or (
            sheet and sheet not in inside and ".sheet" in inside[tables[0]].name
        ):
            fix = f'choose the ratings, as in sheet="{(fitting or tables)[0]}"'
            fix = fix if kind == "ratings" else f'call one "{kind}"'
            raise InputError(f"{name} holds {listed(tables)}: {fix}.")
        name = fitting[0] if len(inside) > 1 or path.is_dir() else name
        path = inside.pop(fitting[0])
        others |= inside
    return name, path, others


def _contents(path: Path, scratch: str) -> Places:
    if not (is_folder := path.is_dir()):
        unpack(path, path := Path(tempfile.mkdtemp(dir=scratch)))
    paths = sorted(path.iterdir() if is_folder else path.rglob("*"))
    paths = [p for p in paths if p.is_file() and not re.match(CLUTTER, p.name.lower())]
    start = os.path.commonpath([p.parent for p in paths] or [path])
    return {p.relative_to(start).as_posix().removesuffix(".sheet"): p for p in paths}


def _tables(places: Places, *kinds: str | None) -> list[str]:
    """The names of all the tables, or of those named as these kinds; None is no known kind."""
    names = {
        n: Path(n).name.lower().strip() for n, p in places.items() if p.suffix.lower() in TABLES
    }
    kind = {n: next((k for k in NAMES if re.fullmatch(NAMES[k], names[n])), None) for n in names}
    return [name for name in names if not kinds or kind[name] in kinds]


def side_table(
    given: Source | None, others: Places, ids: pd.Index, like: str, stated: Stated, scratch: str
) -> Table | None:
    """The table of items or users: as given, or by its name, or by its titles for these items."""
    kind, texts = f"{ids.name}s", ids.astype(str)
    stated = {argument: stated[argument] for argument in stated.keys() - {"sep", "header", "rows"}}

    def opened(source: Source) -> Table:
        return read(*choose(source, kind, scratch)[:2], stated, texts.tolist())

    if given is not None:
        return None if isinstance(given, str) and given == "none" else opened(given)
    if len(named := _tables(others, kind)) == 1:
        return replace(opened(others.pop(named[0])), name=named[0])
    small = [name for name in _tables(others, kind, None) if others[name].stat().st_size < 1e8]
    for name in small[:8] if kind == "items" else ():
        with suppress(InputError):
            table = opened(others[name])
            keys = matching(table, plain(like), *columns.ITEM[:3])
            keys += matching(table, "id") if matching(table, columns.TITLE[0]) else []
            keys = [key for key in keys if table.cells[key].duplicated().mean() < 0.1]
            shared = max((overlap(table.cells[key], texts) for key in keys), default=0)
            if matching(table, *columns.TITLE[:2]) and shared > len(ids) / 2:
                del others[name]
                return replace(table, name=name)
    return None


def read(name: str, place: Path | pd.DataFrame, stated: Stated, ids: Collection[str] = ()) -> Table:
    """A table under its header. `ids` are those that a table of items or users should hold."""
    with reading(name):
        if isinstance(place, pd.DataFrame):
            # An index with no name holds the ids if it is not 0, 1, 2 and no column could.
            labels = "|".join((*columns.TITLE, *columns.GENRES, columns.PERSONAL))
            no_ids = "rows" in stated or all(re.fullmatch(labels, plain(str(c))) for c in place)
            counted = place.index.names != [None] or place.index.equals(pd.RangeIndex(len(place)))
            table = from_frame(name, place.rename_axis("id") if no_ids and not counted else place)
        elif layouts.is_listening_log(place):
            table = layouts.listening_log(name, place, stated.get("encoding", "utf8"))
        else:
            table = read_file(name, place, stated.get("sep"), stated.get("encoding"))
    names = [stated[argument] for argument in COLUMNS if stated.get(argument, "none") != "none"]
    table = with_header(table, names, stated.get("header"), ids)
    header = layouts.HEADERS.get(name, "").split(",")
    if (
        not table.named
        and len(header) == table.cells.shape[1] > 1
        and (ids or not stated.keys() & COLUMNS[:3])
    ):
        return replace(table, cells=table.cells.set_axis(header, axis=1), named=True)
    if name == "userid-profile.tsv" and "gender" in table.cells:  # as MovieLens spells it
        table.cells["gender"] = table.cells["gender"].str.upper()
    return table
