"""The people who get recommendations: users with all that they rated, and visitors."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy import sparse

from hybridlib.blending.arena import Arena
from hybridlib.blending.cases import Cases
from hybridlib.data.dataset import Dataset
from hybridlib.errors import InputError
from hybridlib.recommenders import Users


class Audience:
    """Scores the catalogue for one person, and remembers the last few, since sliders ask again."""

    def __init__(self, data: Dataset, arena: Arena) -> None:
        self.data, self.arena = data, arena
        self.everyone = replace(arena.split.train, stars=arena.split.rated)  # both probes included
        self._scored = lru_cache(maxsize=4)(self._score)

    def user(self, user: Hashable) -> Cases:
        return self._scored(self.data.user_ids.row(user))

    def visitor(self, liked: Iterable[Hashable]) -> Cases:
        """Someone who gives these items five stars, and has rated nothing else."""
        names = [liked] if isinstance(liked, str | int) else list(liked)
        if not names:
            raise InputError("A visitor must like something: pass at least one title in liked.")
        return self._scored(tuple(sorted({self._find(name) for name in names})))

    def _score(self, who: int | tuple[int, ...]) -> Cases:
        if isinstance(who, int):
            return self.arena.catalogue(self.everyone.users([who]))
        row = np.zeros((1, len(self.data.items)), np.float32)
        row[0, list(who)] = 5
        return self.arena.catalogue(Users(sparse.csr_array(row)))

    def _find(self, name: Hashable) -> int:
        """An item by its id, its title with or without the year, or words that fit one title."""
        ids = self.data.item_ids
        # Text such as "300" is a title first, where the ids are numbers.
        is_id = not isinstance(name, str) or not pd.api.types.is_integer_dtype(ids.ids)
        if not isinstance(name, str) or (is_id and name in ids):
            return ids.row(name)
        rows = np.flatnonzero((self._titles == name.strip().casefold()).any(axis=1))
        if len(rows) == 0 and name in ids:
            return ids.row(name)
        found = self.data.describe_items(rows[:4]) if len(rows) else self.data.search(name, 4)
        if len(found) == 1:
            return ids.row(found["item"].iloc[0])
        if found.empty:
            raise InputError(f"No title matches {name!r}: look for it with data.search.")
        choices = "; ".join(
            f"{t} is {i!r}" for i, t in zip(found["item"], found["title"], strict=True)
        )
        raise InputError(
            f"Several titles match {name!r}: give the whole title or the id ({choices})."
        )

    @cached_property
    def _titles(self) -> pd.DataFrame:
        whole = pd.Series([title.casefold() for title in self.data.items["title"].tolist()])
        return pd.concat([whole, whole.str.replace(r" \(\d{4}\)$", "", regex=True)], axis=1)
