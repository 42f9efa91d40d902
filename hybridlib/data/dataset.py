"""A data set in its own ids, with its titles and the row numbers that the matrices use."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hybridlib.data.columns import cell_text
from hybridlib.data.feedback import Feedback, relevance_threshold, to_stars
from hybridlib.data.titles import TitleIndex
from hybridlib.errors import InputError


class Vocabulary:
    """Translates between ids and row numbers. `15`, `15.0` and `"15"` are the same id."""

    def __init__(self, kind: str, ids: pd.Index) -> None:
        self.kind, self.ids = kind, ids
        self._rows = {str(id_): row for row, id_ in enumerate(ids.tolist())}

    def __contains__(self, id_: Hashable) -> bool:
        return cell_text(id_) in self._rows

    def row(self, id_: Hashable) -> int:
        """The matrix row (or column) of one id."""
        if id_ not in self:
            first, last = self.ids[[0, -1]].tolist()
            raise InputError(
                f"There is no {self.kind} {cell_text(id_)!r} in the data: "
                f"give one of its ids, such as {first!r} or {last!r}."
            )
        return self._rows[cell_text(id_)]

    def rows(self, ids: Any) -> np.ndarray:
        """The row of each of a column of ids, or −1 where there is none."""
        codes, distinct = pd.factorize(pd.Series(ids), use_na_sentinel=False)
        return np.array([self._rows.get(cell_text(id_), -1) for id_ in distinct], int)[codes]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Feedback, titles and attributes. Make one with `hybridlib.load`.

    `ratings` has the columns user, item and rating, one row for each pair, sorted by user and then
    item. `items` (title, genres, others) and `users` (attributes) are indexed by the sorted ids in
    `ratings`. Genres and attributes are labels joined by `|`, or "" where there are none.
    """

    name: str
    ratings: pd.DataFrame
    feedback: Feedback
    items: pd.DataFrame
    users: pd.DataFrame
    notes: tuple[str, ...] = ()
    times: np.ndarray | None = None  # of each row of `ratings`, in seconds since 1970; all finite

    @cached_property
    def user_ids(self) -> Vocabulary:
        return Vocabulary("user", self.users.index)

    @cached_property
    def item_ids(self) -> Vocabulary:
        return Vocabulary("item", self.items.index)

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The user's row number and the item's, for each rating."""
        users = self.users.index.get_indexer(self.ratings["user"]).astype(np.int32)
        return users, self.items.index.get_indexer(self.ratings["item"]).astype(np.int32)

    @cached_property
    def values(self) -> np.ndarray:
        return self.ratings["rating"].to_numpy(float)

    @cached_property
    def stars(self) -> np.ndarray:
        """Each rating on the five-star scale."""
        return to_stars(self.feedback, self.pairs[0], self.values)

    @cached_property
    def popularity(self) -> pd.Series:
        """The share of users who rated each item."""
        raters = np.bincount(self.pairs[1], minlength=len(self.items))
        return pd.Series(raters / len(self.users), self.items.index, name="popularity")

    @cached_property
    def item_attributes(self) -> sparse.csr_array | None:
        return _indicators(self.items["genres"])

    @cached_property
    def user_attributes(self) -> sparse.csr_array | None:
        return _indicators(self.users["attributes"])

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that a study depends on: ids, values and attributes, but not titles."""
        digest = hashlib.sha256(self.feedback.encode())
        for column in self.users["attributes"], self.items["genres"]:
            lines = (f"{id_}\t{sorted(labels.split('|'))}\n" for id_, labels in column.items())
            digest.update("".join(lines).encode())
        for array in *self.pairs, self.values:
            digest.update(array.astype("<f8").tobytes())
        return digest.hexdigest()

    def history(self, user: Hashable) -> pd.DataFrame:
        """What one user rated, best first, with titles."""
        row = self.user_ids.row(user)
        start, stop = np.searchsorted(self.pairs[0], np.array([row, row + 1], np.int32))
        table = self.describe_items(self.pairs[1][start:stop])
        table["rating"] = self.values[start:stop]
        return table.sort_values(["rating", "popularity"], ascending=False, ignore_index=True)

    def search(self, text: str, n: int = 10) -> pd.DataFrame:
        """The items whose titles best match `text`: whole titles first, small typos forgiven."""
        return self.describe_items(np.array(self._titles.match(str(text), n)[1], int))

    def find(self, name: Hashable) -> int:
        """The row number of an item, by its id or its whole title, with or without the year."""
        ids, titles = self.item_ids, self.items["title"]
        # Where the ids are numbers, text such as "1917" is a title.
        if not isinstance(name, str) or (name in ids and ids.ids.dtype.kind != "i"):
            return ids.row(name)
        whole, best = self._titles.match(name, 5)
        whole = [row for row in whole if titles.iloc[row] == name] or whole
        if len(whole) == 1:
            return whole[0]
        best += [ids.row(name)] if name in ids else []
        choices = [f"{title!r} (id {id_!r})" for id_, title in titles.iloc[best].items()]
        raise InputError(
            f"{'Several items have' if whole else 'No item has'} the title {name!r}: give a whole "
            f"title or an id{', such as ' * bool(best)}{' or '.join(choices)}."
        )

    @cached_property
    def _titles(self) -> TitleIndex:
        return TitleIndex(self.items["title"].tolist(), self.popularity.to_numpy())

    def describe_items(self, rows: np.ndarray) -> pd.DataFrame:
        """The id, title, genres and popularity of the items with these row numbers."""
        table = self.items[["title", "genres"]].assign(popularity=self.popularity).iloc[rows]
        return table.rename_axis("item").reset_index()

    def __repr__(self) -> str:
        kind = f"{self.feedback} from {self.values.min():g} to {self.values.max():g}"
        relevant, period = "the most played fifth of each user's items", "none"
        if self.feedback == "binary":
            kind, relevant = "events", "every pair"
        elif self.feedback == "ratings":
            liked = self.stars >= relevance_threshold(self.feedback, self.stars)
            relevant = f"a rating of {self.values[liked].min():g} or more"
        if self.times is not None:
            ends = np.array([self.times.min(), self.times.max()]).astype(int)
            dated = ends[1] > 1e8 and abs(ends).max() < 1e11  # smaller numbers only give an order
            first, last = ends.astype("M8[s]").astype("M8[D]") if dated else ends
            period = f"from {first} to {last}"
        attributes = {"item": self.item_attributes, "user": self.user_attributes}
        labels = [f"{m.shape[1]:,} {of} labels" for of, m in attributes.items() if m is not None]
        lines = [
            f"{self.name}: {len(self.ratings):,} user-item pairs, "
            f"{len(self.users):,} users, {len(self.items):,} items",
            f"Feedback: {kind}",
            f"Relevant: {relevant}",
            f"Attributes: {', '.join(labels) or 'none'}",
            f"Times: {period}",
        ]
        for row in np.unique(np.linspace(0, len(self.values) - 1, 3, dtype=int)):
            user, item, value = (self.ratings[c].iloc[row] for c in ("user", "item", "rating"))
            title = self.items["title"].loc[item]
            title = f" {title[:60] + '…' * (len(title) > 60)!r}" * (title != str(item))
            lines.append(f"Example: user {user!s:.40}, item {item!s:.40}{title}, value {value:g}")
        return "\n  ".join([*lines, *self.notes])


def _indicators(labels: pd.Series) -> sparse.csr_array | None:
    """A 0/1 matrix with a column for each label, or None if there are no labels."""
    each = labels.reset_index(drop=True).str.split("|").explode().loc[lambda label: label != ""]
    columns, names = pd.factorize(each, sort=True)
    where = (each.index.to_numpy(np.int32), columns.astype(np.int32))
    counts = sparse.csr_array((np.ones(len(each), np.float32), where), (len(labels), len(names)))
    return counts.sign() if len(each) else None
