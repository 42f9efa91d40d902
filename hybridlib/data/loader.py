"""`load`: one way in for the sample, the named sets and a user's own tables."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from hybridlib.data import sources
from hybridlib.data.attributes import ABOUT, describe, within
from hybridlib.data.cells import as_text, listed
from hybridlib.data.dataset import Dataset
from hybridlib.data.feedback import Feedback
from hybridlib.data.files import Stated
from hybridlib.data.layouts import CREDIT, SAMPLE, sample
from hybridlib.data.named import NAMED_SETS, folder_of
from hybridlib.data.roles import find_roles
from hybridlib.data.rows import merge, read_rows
from hybridlib.data.sources import Source
from hybridlib.data.survey import unfold
from hybridlib.errors import InputError

CHOICES = {
    "feedback": get_args(Feedback),
    "rows": ("ratings", "users", "items"),
    "dates": ("dmy", "mdy"),
    "decimal": (".", ","),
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
    missing: str | float | Sequence[str | float] | None = None,
    rows: str | None = None,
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
    items, users: tables of titles and genres, and of user attributes, or "none".

    The rest is needed only where the usual names and layouts do not apply:

    user, item, value, time: the source's columns, by name or by number from 1.
        value="none" reads each row as one event; time="none" lets the last row be the latest.
    feedback: "ratings", "counts" or "binary".
    missing: the values that mean "not rated", as "99,-1"; "none" keeps those that look odd.
    rows: what the source has a row for: "ratings", or in a survey "users" or "items".
    sep, decimal, encoding: the separator, decimal mark and text encoding.
    sheet: the sheet of a workbook, or the file of a folder or an archive, that has the ratings.
    dates: "dmy" or "mdy", for dates such as 01/02/2024.
    header: the number of the row with the column names, or "none".
    items_id, title, genres: columns of the items table; several genre columns as "genre,author".
    users_id, attributes: columns of the users table; several attributes as "age,city".
    """
    given = {argument: each for argument, each in locals().items() if each is not None}
    source = given.pop("source", "sample")
    if not given and isinstance(source, str) and source == "sample":
        return sample()
    sides = {kind: given.pop(f"{kind}s", None) for kind in ABOUT}
    stated = {argument: ",".join(map(str, np.ravel(each))) for argument, each in given.items()}
    for argument, choices in CHOICES.items():
        if stated.get(argument, choices[0]) not in choices:
            raise InputError(f"Set {argument}= to one of {listed(choices)}.")
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory())
        if isinstance(source, str) and source == "sample":
            return replace(_load(SAMPLE, sides, stated, scratch), notes=(CREDIT,))
        if isinstance(source, str) and source in NAMED_SETS:
            folder = stack.enter_context(folder_of(source))
            return replace(_load(folder, sides, stated, scratch), name=source)
        return _load(source, sides, stated, scratch)


def _load(source: Source, sides: dict[str, Source | None], stated: Stated, scratch: str) -> Dataset:
    name, place, others = sources.choose(source, "ratings", scratch, stated.get("sheet"))
    table = rest = sources.read(name, place, stated)
    if name == "user_artists.dat":
        stated = {"feedback": "counts"} | stated
    if matrix := unfold(table, stated):
        table, rest = matrix
        roles = {column.replace("rating", "value"): column for column in table.cells}
    else:
        roles = find_roles(table, stated)
    if sides["item"] is None and stated.get("title") in table.cells:  # for items with no id
        ids, titles = (as_text(table.cells[column]) for column in (roles["item"], stated["title"]))
        table.cells[roles["item"]] = ids.mask(ids == "", titles)
    rows, feedback = read_rows(table, roles, stated)
    own = {kind: within(rest, kind, roles, stated) for kind in ABOUT if sides[kind] is None}
    unused, notes = [column for column in rest.cells if column not in roles.values()], table.notes
    del table, rest, matrix
    pa.default_memory_pool().release_unused()  # else Arrow holds on to the text's memory
    pairs, feedback = merge(rows, feedback, stated, notes)

    found = []
    for kind in ABOUT:
        ids = pd.Index(pairs[kind].unique(), name=kind).sort_values()
        side = sources.side_table(sides[kind], others, ids, roles[kind], stated, scratch)
        if side is None and (side := own.get(kind)):
            unused = [column for column in unused if column not in side.cells]
        found.append(describe(side, ids, roles[kind], stated))
        notes += side.notes if side else []
    notes += [f"Columns not used: {listed(unused)}"] * bool(unused)
    notes += [f"Files or sheets not used: {listed(others)}"] * bool(others)
    times = pairs.pop("time").to_numpy() if "time" in pairs else None
    name = "DataFrame" if isinstance(source, pd.DataFrame) else Path(source).name or Path.cwd().name
    return Dataset(name, pairs, cast(Feedback, feedback), found[0], found[1], tuple(notes), times)
