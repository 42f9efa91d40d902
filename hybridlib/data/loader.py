"""`load`: one way in for the sample, the named sets and a user's own tables."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

import numpy as np
import pandas as pd

from hybridlib.data import attributes, sources
from hybridlib.data.columns import Stated, listed
from hybridlib.data.dataset import Dataset
from hybridlib.data.feedback import Feedback
from hybridlib.data.layouts import CREDIT, NAMED_SETS, SAMPLE, folder_of, sample
from hybridlib.data.roles import KINDS, find_roles, unfold
from hybridlib.data.rows import read_pairs
from hybridlib.data.sources import Source
from hybridlib.errors import require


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
    rows: Literal["ratings", "users", "items"] | None = None,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    dates: Literal["dmy", "mdy"] | None = None,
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
    name = source if isinstance(source, str) else None
    if name == "sample" and not given:
        return sample()
    sides = {kind: given.pop(f"{kind}s", None) for kind in KINDS[::-1]}
    stated = {argument: ",".join(map(str, np.ravel(each))) for argument, each in given.items()}
    for argument, text in stated.items():
        if choices := get_args(get_args(load.__annotations__[argument])[0]):  # of a Literal
            require(argument, text, *choices)
    with tempfile.TemporaryDirectory() as scratch:
        if name == "sample":
            return replace(_load(SAMPLE, sides, stated, scratch), notes=(CREDIT,))
        if name in NAMED_SETS:
            return replace(_load(folder_of(name, scratch), sides, stated, scratch), name=name)
        return _load(source, sides, stated, scratch)


def _load(source: Source, sides: dict[str, Source | None], stated: Stated, scratch: str) -> Dataset:
    table, others = sources.read(source, "ratings", stated, scratch)
    unfold(table)
    pairs, feedback = read_pairs(table, roles := find_roles(table))
    found, unused = [], table.cells.columns.difference(list(roles.values()), sort=False)
    stated = {a: stated[a] for a in stated.keys() - {"sep", "header", "sheet"}}  # the ratings' own
    for kind, given in sides.items():
        ids, side = pd.Index(pairs[kind].unique(), name=kind).sort_values(), None
        if given is None:
            side = sources.beside(others, ids, roles[kind], stated, scratch)
            if side is None and (side := attributes.within(table, kind, roles)):
                unused = unused.difference(side.cells.columns, sort=False)
        elif not (isinstance(given, str) and given == "none"):
            side = sources.read(given, f"{kind}s", stated, scratch, ids.astype(str))[0]
        found.append(attributes.describe(side, ids, roles[kind]))
        table.notes += side.notes if side else []
    table.notes += [f"Columns not used: {listed(unused)}"] * bool(len(unused))
    table.notes += [f"Files or sheets not used: {listed(others)}"] * bool(others)
    when = pairs.pop("time")
    timed = when.min() < when.max() and when.isna().mean() <= 0.5
    times = when.fillna(when.min() - 1).to_numpy() if timed else None  # no time is the oldest
    name = "DataFrame" if isinstance(source, pd.DataFrame) else Path(source).name or Path.cwd().name
    return Dataset(name, pairs, feedback, found[0], found[1], tuple(table.notes), times)
