"""Finds the tables of ratings, items and users in a folder, an archive, a workbook or a file."""

import os
import re
import tempfile
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from hybridlib.data import columns, layouts
from hybridlib.data.columns import PERSON, THING, Stated, Table, listed
from hybridlib.data.files import read_text
from hybridlib.data.unpack import PACKED, check_size, unpack
from hybridlib.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Places = dict[str, Path]  # by the names that the user knows them by

TABLES = {*PACKED, ".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".sheet"}
TABLES |= {".inter", ".item", ".user"}  # RecBole's
NAMES = {  # of files and sheets, in lower case
    "ratings": r"((.*[-_ ])?(rating|review|interaction|event|play|listen|purchase|feedback|log)s?"
    r"|user_artists|userid-timestamp.*|form responses.*)(\..*)?|.*\.inter",
    "items": rf"((.*[-_ ])?({THING}|title)s|{THING})(\..*)?|.*\.item",
    "users": rf"((.*[-_ ])?(({PERSON}|profile)s|people)|user|userid-profile)(\..*)?|.*\.user",
}
CLUTTER = r"\.|~\$|readme|licen[cs]e|terms"


def read(
    source: Source, kind: str, stated: Stated, scratch: str, ids: Collection[str] = ()
) -> tuple[Table, Places]:
    """The source's table of ratings, items or users, and the source's other files or sheets."""
    name, others = "DataFrame", Places()
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise InputError(f"Pass a path or a DataFrame for the {kind}, not {type(source).__name__}.")
    try:
        if isinstance(source, pd.DataFrame):
            return _from_frame(name, source, stated), others
        name = Path(source).name.removesuffix(".sheet") or "."
        if not source or not (path := Path(source).expanduser()).exists():
            named = f", or use one of sample, {', '.join(layouts.NAMED_SETS)}" * (kind == "ratings")
            raise InputError(f"There is no file or folder '{source}': check the path{named}.")
        for _ in range(5):  # such as a folder, with an archive, with a workbook
            if not path.is_dir() and path.suffix.lower() not in PACKED:
                return _read_file(name, path, stated, ids), others
            chosen = _choose(name, inside := _contents(path, scratch), kind, stated.get("sheet"))
            name = chosen if len(inside) > 1 or path.is_dir() else name
            path = inside.pop(chosen)
            others |= inside
        raise ValueError("it is packed too many times")
    except InputError:
        raise
    except MemoryError:
        raise InputError(
            f"{name} is past the limit of 40 million rows, 20,000 columns, 200 million cells or 1 "
            "GB unpacked: delete any stray cells far from the table, or keep fewer rows or columns."
        ) from None
    except Exception as error:  # whatever a parser has against a file
        cause = (getattr(error, "strerror", None) or str(error)).partition("\n")[0][:150]
        raise InputError(f"Could not read {name} ({cause}): save a fresh copy as CSV.") from None


def beside(others: Places, ids: pd.Index, like: str, stated: Stated, scratch: str) -> Table | None:
    """The table of items or users among the other files: by its name, or by titles for the ids."""
    kind, texts = f"{ids.name}s", ids.astype(str)
    if len(named := _tables(others, kind)) == 1:
        return read(others.pop(named[0]), kind, stated, scratch, texts)[0]
    small = [name for name in _tables(others, kind, None) if others[name].stat().st_size < 1e8]
    for name in small[:8] if kind == "items" else ():
        with suppress(InputError):
            table = read(others[name], kind, stated, scratch)[0]
            keys = [columns.plain(like), *columns.ITEM[:3]]
            keys += ["id"] if table.matching(columns.TITLE[0]) else []
            titled = table.matching(*columns.TITLE[:2]) and not table.matching(*columns.USER[:2])
            if titled and table.key(keys, texts, len(ids) / 2):
                del others[name]
                return table
    return None


def _contents(path: Path, scratch: str) -> Places:
    if not (is_folder := path.is_dir()):
        unpack(path, path := Path(tempfile.mkdtemp(dir=scratch)))
    paths = sorted(path.iterdir() if is_folder else path.rglob("*"))
    paths = [p for p in paths if p.is_file() and not re.match(CLUTTER, p.name.lower())]
    start = os.path.commonpath([p.parent for p in paths] or [path])
    return {p.relative_to(start).as_posix().removesuffix(".sheet"): p for p in paths}


def _choose(name: str, inside: Places, kind: str, sheet: str | None) -> str:
    """The stated table, or else the only one, the one named as this kind, or the only other."""
    if sheet in inside:
        return sheet
    if not (every := list(inside) if len(inside) == 1 else _tables(inside, *NAMES, None)):
        raise InputError(f"{name} holds no tables: pass the path of one.")
    fitting = every if len(every) == 1 else _tables(inside, kind) or _tables(inside, None)
    if len(fitting) == 1 and not (sheet and inside[every[0]].suffix == ".sheet"):
        return fitting[0]
    choice = f'choose the ratings, as in sheet="{(fitting or every)[0]}"'
    fix = choice if kind == "ratings" else f'call one "{kind}"'
    raise InputError(f"{name} holds {listed(every)}: {fix}.")


def _tables(places: Places, *kinds: str | None) -> list[str]:
    """The tables that are named as these kinds. None is no known kind."""
    found = {n: Path(n).name.lower().strip() for n in places if places[n].suffix.lower() in TABLES}
    fits = {n: [k for k in NAMES if re.fullmatch(NAMES[k], found[n])] for n in found}
    return [name for name in found if next(iter(fits[name]), None) in kinds]


def _read_file(name: str, path: Path, stated: Stated, ids: Collection[str]) -> Table:
    if log := layouts.listening_log(name, path, stated):
        return log
    check_size(path.stat().st_size)
    if path.suffix == ".batches":  # by `unpack`
        frame = pa.ipc.open_file(path.read_bytes()).read_pandas(integer_object_nulls=True)
        return _from_frame(name, frame, stated)
    if path.suffix.lower() in (".xml", ".html", ".pkl", ".tar", ".tgz"):
        raise InputError(f"{name} is not a plain table: save it as CSV, Excel or Parquet.")
    return layouts.as_published(read_text(name, path, stated, ids))


def _from_frame(name: str, frame: pd.DataFrame, stated: Stated) -> Table:
    check_size(rows=len(frame))
    # The index holds the ids if it has a name or text, or if no column could and it is not 0, 1, 2.
    labels = (*columns.TITLE, *columns.GENRES, columns.PERSONAL)
    bare = all(columns.is_like(str(column), *labels) for column in frame)
    bare &= not frame.index.equals(pd.RangeIndex(len(frame)))
    if any(frame.index.names) or frame.index.dtype.kind == "O" or frame.empty or bare:
        frame = frame.reset_index(drop=bool(set(frame.index.names) & set(frame)))
    named = list(frame) != list(range(frame.shape[1]))
    return Table(name, frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), stated, named)
