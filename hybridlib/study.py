"""One data set, split and scored: the place where hybrids are evolved and compared."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from hybridlib import evolving, summary
from hybridlib.blending.distances import between
from hybridlib.blending.scores import raw_scores
from hybridlib.data.dataset import Dataset
from hybridlib.errors import InputError, Numbers, require
from hybridlib.evaluation import Evaluation
from hybridlib.frontier import Frontier
from hybridlib.hybrid import Hybrid
from hybridlib.recommenders import plugins
from hybridlib.search.operators import make_toolbox
from hybridlib.settings import changed, preset_values
from hybridlib.tables import BASELINES, CHANCE, Tables

Method = Hybrid | str  # a hybrid, or the name of a constituent or a baseline


class Study:
    """Splits the data and trains the constituents. Lessons 1 to 3 explain each step.

    seed: fixes the split, the models and the search.
    preset: "default", or "paper" for the published set-up (lesson 6).
    recommenders: your own, as {"Mine": function}, or results from elsewhere, as
        {"Mine": {"validation": table, "test": table}} (lesson 8).
    quiet: no notes and no progress bars.

    Other keywords replace the preset's settings:

    holdout: "random"; "time" for each user's latest ratings; two dates; or two DataFrames, of
        validation pairs and of test pairs (lesson 9).
    objectives: two to five of "accuracy", "novelty", "diversity", "ndcg", "calibration",
        "coverage", "fairness:COLUMN", "min:COLUMN", "max:COLUMN" and functions (lesson 10).
    constituents: names of built-in recommenders, or "auto".
    probe: the share of ratings held out for each split, or "auto".
    negatives: None for one real list a user. A number, or "all", ranks each held-out item among so
        many unrated ones, as the paper does (lesson 6).
    candidates: how many items go on to the blend for each user: 256, or "all".
    min_raters: items with fewer raters come last in every list. "auto" is 5, or less if need be.
    max_users: the most users whose lists are measured. Beyond 6,500 they are a seeded sample.
    cutoff: accuracy's number of places, up to 10. "auto" shortens it for a small catalogue.
    distance: for diversity: "auto", "attributes", "audience", the paper's "similarity", or a
        DataFrame of item vectors.
    map_counts: whether counts become ratings "after" the split, or "before" it.
    picks: the paper's priority vectors for "films" or for "music".
    """

    def __init__(
        self,
        data: Dataset,
        seed: int = 0,
        preset: str = "default",
        *,
        recommenders: Mapping[str, Any] | None = None,
        quiet: bool = False,
        **settings: Any,
    ) -> None:
        if not isinstance(data, Dataset):
            raise InputError("A study needs a Dataset: pass your data through hl.load first.")
        require("seed", seed, Numbers(0, 2**32 - 1, whole=True))
        self.data, self.seed, self.preset = data, int(seed), preset
        defaults, self.search = preset_values(preset, data.feedback)
        own = plugins.checked(recommenders, BASELINES)
        evaluation = Evaluation(data, changed(defaults, settings), self.seed, own, quiet)
        self.evaluation, evaluation.study = evaluation, self
        self.settings, self.constituents = evaluation.settings, evaluation.constituents
        self.labels = {name: each.label for name, each in evaluation.objectives.items()}
        self.activity = evaluation.activity  # how many ratings each user has in training
        self.best_recall = float(evaluation.recalls.max())  # of any constituent, on validation
        self.reference_point = evaluation.reference_point  # from which hypervolume is measured
        self.notes = summary.notes(evaluation)
        self._tables = Tables(evaluation)
        self._tables.refuse_leaks()
        if self.notes and not quiet:
            print(*self.notes, sep="\n")

    def evolve(
        self, generations: int | None = None, *, toolbox: Any = None, **settings: Any
    ) -> Frontier:
        """Search on validation with SPEA2 (lesson 4). An interrupt returns the frontier so far.

        generations, population: how long and how wide the search is.
        toolbox: from `Study.toolbox`, with your own operators. It brings its settings along.
        signed: weights from −1 to 1, and not from 0 to 1 (lesson 7).
        rerank: add the gene for re-ranking (lesson 7).
        floor: the least recall allowed, as a share of the best constituent's.
        operators: "smooth", or the "paper"'s crossover and mutation.
        constituents: those that may get a weight.
        seed: varies the search alone. By default it is the study's.
        """
        given = settings if generations is None else settings | {"generations": generations}
        start = getattr(toolbox, "settings", self.search)
        search = changed(start, given)
        for name in ("rerank", "constituents", "operators") * hasattr(toolbox, "settings"):
            if getattr(search, name) != getattr(start, name):
                raise InputError(f"The toolbox has another {name}: pass it to toolbox() too.")
        return evolving.evolve(self.evaluation, search, toolbox)

    def toolbox(self, **settings: Any) -> Any:
        """The DEAP toolbox for these settings of `evolve`, to change and pass to it (lesson 4)."""
        search = changed(self.search, settings)
        return make_toolbox(evolving.free_genes(self.evaluation, search)[1], search)

    def frontier(self, genes: Any) -> Frontier:
        """The frontier of any rows of weights, which may end in `rerank` (lesson 4)."""
        return evolving.of_genes(self.evaluation, self.evaluation.as_genes(genes))

    def rival(self) -> Frontier:
        """The best constituent, with popularity and re-ranking on a grid (lesson 7)."""
        return evolving.rival(self.evaluation)

    def hybrid(self, weights: Any, rerank: float = 0.0, name: str = "") -> Hybrid:
        """A hybrid from a dict or Series of weights, or from one constituent's name (lesson 2)."""
        if isinstance(weights, str):
            name = name or (f"{weights}, re-ranked" if rerank else weights)
            return self.hybrid({weights: 1.0}, rerank, name)
        if not isinstance(weights, Mapping | pd.Series):
            raise InputError('Give the weights with names, as in {"EASE": 1, "TopPop": -0.3}.')
        figures = [f"{split}_{each}" for split in self.evaluation.splits for each in self.labels]
        weights = {key: value for key, value in weights.items() if key not in figures}
        rerank = weights.pop("rerank", rerank)  # so that a row of `frontier.table` will do
        require("rerank", rerank, Numbers(0, 1))
        for key, weight in weights.items():
            require(f"The weight of {key}", weight, Numbers(-1e6, 1e6))
        hybrid = Hybrid(self.evaluation, weights, float(rerank), name or "Hybrid")
        hybrid.genes()  # refuses unknown names now, not at first use
        return hybrid

    def objectives(self, genes: Any, split: str = "validation") -> np.ndarray:
        """The objectives for each row of weights, which may end in `rerank` (lesson 4)."""
        return self.evaluation.measure(self.evaluation.as_genes(genes), split)

    def hypervolume(self, points: Any) -> float:
        """The volume that these rows of objectives dominate, from `reference_point` (lesson 4)."""
        return self.evaluation.hypervolume(points)

    def best_constituent(self, objective: str = "accuracy") -> str:
        """The leader in one objective on validation, among those with half the best recall."""
        return self.evaluation.best_constituent(objective)

    def compare(self, *hybrids: Hybrid | Iterable[Hybrid], split: str = "test") -> pd.DataFrame:
        """The constituents, the baselines, chance and these hybrids, in one table (lesson 3).

        Each hybrid is tested against the constituent in `versus`, and `significant` marks the
        metrics that are higher (▲) or lower (▼) at 95%.
        """
        rows, ours = {}, chain(*map(_several, hybrids))
        for name, method in _by_name([*self.constituents, *BASELINES, CHANCE, *ours]).items():
            rival = ""
            if isinstance(method, Hybrid):
                names = list(method.evaluation.objectives)
                first = names[int(np.argmax(method.priorities))] if method.priorities else ""
                rival = self.best_constituent(first if first in self.labels else "accuracy")
            rows[name] = self._plain(method), rival
        return self._tables.compare(rows, split)

    def intervals(
        self,
        *methods: Method,
        versus: Method | None = None,
        split: str = "test",
        users: Iterable[Hashable] | None = None,
    ) -> pd.DataFrame:
        """Objectives, or their paired differences from `versus`, with 95% intervals (lesson 3)."""
        named = {n: self._plain(m) for n, m in _by_name(methods or self.constituents).items()}
        rival = None if versus is None else self._plain(versus)
        return self._tables.intervals(named, rival, split, users)

    def outcomes(self, method: Method, split: str = "test") -> pd.DataFrame:
        """For each relevant held-out item: its user, its rank, and that list's EPC and EILD."""
        return self._tables.outcomes(self._plain(method), split)

    def training(self, split: str = "test") -> pd.DataFrame:
        """The ratings that this split's models learn from: user, item and rating (lesson 1)."""
        return self.data.ratings[self.evaluation[split].split.trained_on].reset_index(drop=True)

    def relevant(self, split: str = "test") -> pd.DataFrame:
        """The held-out items that count as hits: user and item (lesson 1)."""
        return self.evaluation[split].in_ids(*self.evaluation[split].split.relevant.nonzero())

    def lists(self, method: Method, split: str = "test") -> pd.DataFrame:
        """The very lists that are measured: user, rank and item (lesson 3).

        With `negatives`, each row of `relevant` has its own list, and `case` says which.
        """
        lists = self._tables.lists(self._plain(method), split)
        cases, places = np.nonzero(lists.items >= 0)
        table = self.evaluation[split].in_ids(cases, lists.items[cases, places])
        table.insert(1, "rank", places + 1)
        return table.assign(case=cases) if self.settings.sampled else table

    def scores(self, user: Hashable) -> pd.DataFrame:
        """Each constituent's raw score for each item that a user has not rated (lesson 2)."""
        audience = self.evaluation.audience
        person = audience.everyone.users([self.data.user_ids.row(user)])
        raw = {name: raw_scores(name, f, person)[0] for name, f in audience.ranker.scorers.items()}
        table = pd.DataFrame(raw, self.data.items.index, dtype=float)
        return table.drop(table.index[person.stars.indices])

    def distances(self, items: Iterable[Hashable]) -> np.ndarray:
        """The square table of EILD's pair term between these items (lesson 3)."""
        rows = np.array([self.data.item_ids.row(item) for item in items], int)
        return between(self.evaluation["test"].ranker.vectors, rows)

    def _plain(self, method: Method) -> str | np.ndarray:
        return _checked(method) if isinstance(method, str) else _checked(method).genes(self)

    def __repr__(self) -> str:
        title = f"A study of {self.data.name} (preset {self.preset}, seed {self.seed})"
        return "\n  ".join([title, *summary.lines(self.evaluation)])


def _several(given: Any) -> Any:
    return given if isinstance(given, Iterable | Frontier) and type(given) is not str else [given]


def _checked(method: Any) -> Any:
    if not isinstance(method, Hybrid | str):
        raise InputError(f"Pass hybrids or names of methods, not a {type(method).__name__}.")
    return method


def _by_name(methods: Iterable[Method]) -> dict[str, Method]:
    """Methods that share a name get numbers."""
    named: dict[str, Method] = {}
    for method in map(_checked, methods):
        name = stem = method if isinstance(method, str) else method.name
        number = 1
        while name in named and named[name] != method:
            number += 1
            name = f"{stem} {number}"
        named[name] = method
    return named
