"""One hybrid: a weight for each constituent, and the lists that follow from them."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from hybridlib.blending.cases import batch_size
from hybridlib.errors import InputError
from hybridlib.machine import chunks, progress
from hybridlib.metrics import OBJECTIVES
from hybridlib.settings import is_whole

if TYPE_CHECKING:
    from hybridlib.study import Study


@dataclass(frozen=True, eq=False, repr=False)
class Hybrid:
    """Get one from `Frontier.select`, or make one with `Study.hybrid`."""

    study: "Study"
    weights: Mapping[str, float]
    rerank: float = 0.0  # the strength of the diversity re-ranking, from 0 to 1
    name: str = "Hybrid"
    priorities: tuple[float, float, float] | None = None  # that selected it
    index: int | None = None  # its row in the frontier's table

    def genes(self, study: "Study | None" = None) -> np.ndarray:
        """The weights in the order of a study's constituents, and then `rerank`."""
        names = (study or self.study).constituents
        for name in self.weights:
            if name not in names:
                raise InputError(f"The study has no constituent {name!r}: use {', '.join(names)}.")
        return np.array([*(self.weights.get(name, 0.0) for name in names), self.rerank])

    def objectives(self, split: str = "validation") -> pd.Series:
        """Accuracy (recall@10), novelty (EPC@20) and diversity (EILD@20)."""
        values = self.study.arena(split).objectives(self.genes()[None])[0]
        return pd.Series(values, list(OBJECTIVES), name=split)

    def recommend(
        self, user: Hashable = None, n: int = 10, *, liked: Iterable[Hashable] | None = None
    ) -> pd.DataFrame:
        """The top n unrated items for a user, or for a visitor who `liked` some titles or ids."""
        if (user is None) == (liked is None):
            raise InputError("Pass either a user's id, or liked=[some titles] for a visitor.")
        audience = self.study.audience
        cases = audience.user(user) if liked is None else audience.visitor(liked)
        items = self.study.test.lists(cases, self.genes(), self._length(n))[0]
        table = self.study.data.describe_items(items[items >= 0])
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))

    def recommend_all(self, n: int = 10) -> pd.DataFrame:
        """Every user's top n, in one table with the columns user, rank, item and title."""
        data, arena, n = self.study.data, self.study.test, self._length(n)
        lists = np.empty((len(data.users), n), np.int32)
        with progress("Recommending", len(lists), self.study.quiet) as bar:
            for batch in chunks(len(lists), batch_size(len(data.items))):
                users = self.study.audience.everyone.users(np.arange(batch.start, batch.stop))
                lists[batch] = arena.lists(arena.catalogue(users), self.genes(), n)
                bar.update(len(users))
        rows, places = np.nonzero(lists >= 0)
        titles = data.items["title"].iloc[lists[rows, places]]
        columns = {"user": data.users.index[rows], "rank": places + 1, "item": titles.index}
        return pd.DataFrame(columns | {"title": titles.array})

    def _length(self, n: int) -> int:
        if not is_whole(n, 1):
            raise InputError(f"n must be a whole number from 1 up, not {n!r}.")
        return min(n, len(self.study.data.items))

    def __repr__(self) -> str:
        heaviest = sorted(self.weights.items(), key=lambda pair: -abs(pair[1]))
        blend = " ".join(f"{weight:+.2f} {name}" for name, weight in heaviest if weight)
        return f"{self.name}: {blend}" + (
            f", re-ranked at {self.rerank:.2f}" if self.rerank else ""
        )
