"""One hybrid: a weight for each constituent, and the lists that follow from them (lesson 5)."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hybridlib.errors import InputError, Numbers, require
from hybridlib.evaluation import Evaluation
from hybridlib.tables import Tables


@dataclass(frozen=True, eq=False, repr=False)
class Hybrid:
    """Get one from `Frontier.select`, or make one with `Study.hybrid`."""

    evaluation: Evaluation
    weights: Mapping[str, float]
    rerank: float = 0.0  # the strength of the diversity re-ranking, from 0 to 1
    name: str = "Hybrid"
    priorities: tuple[float, ...] | None = None  # that selected it
    index: int | None = None  # its row in the frontier's table

    @property
    def study(self) -> Any:
        return self.evaluation.study

    def genes(self, study: Any = None) -> np.ndarray:
        """The weights in the order of a study's constituents, and then `rerank`."""
        names = (study or self.evaluation).constituents
        for name in self.weights:
            require("A constituent's name", name, *names)
        return np.array([*(self.weights.get(name, 0.0) for name in names), self.rerank], float)

    def objectives(self, split: str = "validation") -> pd.Series:
        """Its figure for each of the study's objectives."""
        values = self.evaluation.measure(self.genes()[None], split)[0]
        return pd.Series(values, list(self.evaluation.objectives), name=split)

    def recommend(self, user: Hashable = None, n: int = 10, *, liked: Any = None) -> pd.DataFrame:
        """The top n unrated items for a user, or for a visitor.

        `liked` is the visitor's favourite titles or ids, or a dict of titles and ratings.
        """
        audience = self.evaluation.audience
        items = audience.long_list(audience.person(user, liked), self.genes(), self._length(n))
        table = self.evaluation.data.describe_items(items)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))

    def explain(self, user: Hashable = None, n: int = 10, *, liked: Any = None) -> pd.DataFrame:
        """The list of `recommend`, with each constituent's contribution: weight × z-score.

        These add up to `score`. `moved` is the number of places that re-ranking lifted the title.
        """
        audience, genes = self.evaluation.audience, self.genes()
        person, table = audience.person(user, liked), self.recommend(user, n, liked=liked)
        items = self.evaluation.data.item_ids.rows(table["item"])
        parts = np.where(genes[:-1] != 0, audience.z_scores(person, items) * genes[:-1], 0)
        contributions = pd.DataFrame(parts, table.index, list(self.evaluation.constituents))
        before = pd.Index(audience.unranked(person, genes, len(items))).get_indexer(items)
        totals = {"score": parts.sum(axis=1), "moved": before + 1 - table.index}
        return pd.concat([table[["item", "title"]], contributions.assign(**totals)], axis=1)

    def recommend_all(self, n: int = 10) -> pd.DataFrame:
        """Every user's top n, in one table with the columns user, rank, item and title."""
        data = self.evaluation.data
        lists = self.evaluation.audience.all_lists(self.genes(), self._length(n))
        rows, places = np.nonzero(lists >= 0)
        titles = data.items["title"].iloc[lists[rows, places]]
        columns = {"user": data.users.index[rows], "rank": places + 1, "item": titles.index}
        return pd.DataFrame(columns | {"title": titles.array})

    def _length(self, n: int) -> int:
        return min(int(require("n", n, Numbers(1, whole=True))), len(self.evaluation.data.items))

    def __repr__(self) -> str:
        heaviest = sorted(self.weights.items(), key=lambda pair: -abs(pair[1]))
        blend = " ".join(f"{weight:+.2f} {name}" for name, weight in heaviest if weight)
        return f"{self.name}: {blend}" + f", re-ranked at {self.rerank:.2f}" * (self.rerank > 0)


@dataclass(frozen=True)
class Policy:
    """One hybrid for newcomers, and another for users with `veteran_from` ratings or more."""

    newcomers: Hybrid
    veterans: Hybrid
    veteran_from: int

    def hybrid_for(self, user: Hashable) -> Hybrid:
        evaluation = self.newcomers.evaluation
        ratings = evaluation.activity.iloc[evaluation.data.user_ids.row(user)]
        return self.veterans if ratings >= self.veteran_from else self.newcomers

    def recommend(self, user: Hashable, n: int = 10) -> pd.DataFrame:
        return self.hybrid_for(user).recommend(user, n)

    def report(self, split: str = "test") -> pd.DataFrame:
        """Each group's size, and its results with 95% intervals under both hybrids."""
        evaluation = self.newcomers.evaluation
        veteran = evaluation.activity >= self.veteran_from
        if veteran.all() or not veteran.any():
            raise InputError(
                f"One group is empty: choose veteran_from above {evaluation.activity.min()} and up "
                f"to {evaluation.activity.max()}."
            )
        pair = {"newcomers' hybrid": self.newcomers, "veterans' hybrid": self.veterans}
        genes, tables = {name: each.genes(evaluation) for name, each in pair.items()}, {}
        for group, members in ("newcomers", ~veteran), ("veterans", veteran):
            tables[group] = Tables(evaluation).intervals(genes, None, split, veteran.index[members])
            tables[group].insert(0, "group size", members.sum())
        return pd.concat(tables, names=["group"])
