"""The people who get recommendations: users with all that they rated, and visitors."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from hybridlib.blending._kernel import SHORTLIST
from hybridlib.blending.ranker import Candidates, Ranker
from hybridlib.data.dataset import Dataset
from hybridlib.data.feedback import to_stars
from hybridlib.errors import InputError, Numbers, require
from hybridlib.recommenders import Training, Users
from hybridlib.runtime import chunks, on_all_cores, progress

Person = int | tuple[tuple[int, float], ...]  # a user's row, or a visitor's items and stars


class Audience:
    """Makes lists from the test split's models. It remembers the last few people it scored."""

    def __init__(self, data: Dataset, everyone: Training, ranker: Ranker, quiet: bool) -> None:
        self.data, self.everyone, self.ranker, self.quiet = data, everyone, ranker, quiet
        self._scored = lru_cache(maxsize=4)(self._score)

    def person(self, user: Hashable = None, liked: Any = None) -> Person:
        """A user by id; or a visitor who `liked` some titles or ids, or gave them ratings."""
        if (user is None) == (liked is None):
            raise InputError("Pass either a user's id, or liked=[some titles] for a visitor.")
        if liked is None:
            return self.data.user_ids.row(user)
        if isinstance(liked, pd.DataFrame):
            raise InputError("Pass liked as a list of titles, or as a dict of titles and ratings.")
        if isinstance(liked, pd.Series) and liked.dtype.kind in "fi":  # ids, or ratings by item?
            by_item = liked.index.name == "item" or liked.index.dtype.kind != "i"
            liked = liked.to_dict() if by_item or liked.name == "rating" else liked
        names = list(liked) if pd.api.types.is_list_like(liked) else [liked]
        if not names:
            raise InputError("A visitor must like something: pass at least one title in liked.")
        stars = self._stars([*liked.values()]) if isinstance(liked, Mapping) else [5.0] * len(names)
        return tuple(sorted(dict(zip(map(self.data.find, names), stars, strict=True)).items()))

    def lists(self, person: Person, genes: np.ndarray, n: int = 10) -> np.ndarray:
        """Hybrid × place: one person's top n among their candidates, under each row of genes."""
        candidates = self._scored(person)[1]
        lists = self.ranker.lists(candidates, genes, n)[:, 0]
        if (silent := self._silent(person, genes)).any():
            popular = self._by_popularity(candidates)
            lists[silent] = self.ranker.lists(popular, genes[silent], n)[:, 0]
        return lists

    def long_list(self, person: Person, genes: np.ndarray, n: int) -> np.ndarray:
        """One person's top n, of any length, under one hybrid."""
        if n <= self.ranker.length:
            items = self.lists(person, genes[None], n)[0]
        else:
            catalogue = self._scored(person)[0]
            if self._silent(person, genes):
                catalogue = self._by_popularity(catalogue)
            items = self.ranker.long_lists(catalogue, genes, n)[0]
        return items[items >= 0]

    def unranked(self, person: Person, genes: np.ndarray, n: int) -> np.ndarray:
        """The items of `long_list`, and more, in the order that they had before re-ranking."""
        if genes[-1] == 0:
            return self.long_list(person, genes, n)
        shortlist = self.lists(person, np.append(genes[:-1], 0)[None], SHORTLIST)[0]
        return pd.unique(np.append(shortlist[shortlist >= 0], self.long_list(person, genes, n)))

    def z_scores(self, person: Person, items: np.ndarray) -> np.ndarray:
        """Item × constituent. Times the weights, these are the constituents' contributions."""
        return self._scored(person)[0].scores[0][:, np.argsort(self.ranker.order)[items]].T

    def all_lists(self, genes: np.ndarray, n: int) -> np.ndarray:
        """User × place, under one hybrid."""

        def some(batch: slice) -> np.ndarray:
            users = self.everyone.users(np.arange(batch.start, batch.stop))
            catalogue = self.ranker.catalogue(users, whole=n > self.ranker.length)
            bar.update(len(users))
            return self.ranker.long_lists(catalogue, genes, n)

        total = len(self.data.users)
        with threadpool_limits(1, "blas"), progress("Recommending", total, self.quiet) as bar:
            return np.concatenate(on_all_cores(some, chunks(total, self.ranker.batch)))

    def _score(self, person: Person) -> tuple[Candidates, Candidates]:
        if isinstance(person, int):
            users = self.everyone.users([person])
        else:
            items, stars = np.array(person).T
            where = np.zeros(len(items), np.int32), items.astype(np.int32)
            users = Users(sparse.csr_array((stars.astype("f"), where), (1, len(self.data.items))))
        catalogue = self.ranker.catalogue(users, whole=True)
        return catalogue, self.ranker.candidates(catalogue)

    def _silent(self, person: Person, genes: np.ndarray) -> np.ndarray:
        """Which hybrids have no opinion about a visitor, where ties go by a random order."""
        opinions = self._scored(person)[1].scores[0].any(axis=1)
        at_random = not self.ranker.popular_when_new and not isinstance(person, int)
        return ~((genes[..., :-1] != 0) @ opinions) & at_random

    def _by_popularity(self, candidates: Candidates) -> Candidates:
        return candidates.at(np.argsort(-self.everyone.raters[candidates.items], kind="stable"))

    def _stars(self, ratings: list) -> list[float]:
        """A visitor's ratings are on the data's own scale, or from 0 to 5 if it has no ratings."""
        rated = self.data.feedback == "ratings"
        scale = self.data.values if rated else np.array([0.0, 5.0])
        allowed = Numbers(min(0, scale.min()), scale.max())
        values = np.array([require("A rating in liked", each, allowed) for each in ratings], float)
        return to_stars("ratings", np.empty(0), values, scale).tolist()
