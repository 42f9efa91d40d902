"""One data set, split and scored: the place where hybrids are evolved and compared."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from numbers import Real
from typing import Any

import moocore
import numpy as np
import pandas as pd

from hybridlib import tables
from hybridlib.audience import Audience
from hybridlib.blending import baselines
from hybridlib.blending.arena import HYBRIDS_AT_ONCE, Arena
from hybridlib.data.dataset import Dataset
from hybridlib.errors import InputError
from hybridlib.evolving import evolve_frontier, free_genes
from hybridlib.fitting import fit_arenas
from hybridlib.frontier import Frontier
from hybridlib.hybrid import Hybrid
from hybridlib.machine import chunks, progress
from hybridlib.metrics import OBJECTIVES
from hybridlib.protocol import PAPER_PROBE, make_splits, probe_share
from hybridlib.recommenders import Recommender
from hybridlib.search.operators import make_toolbox
from hybridlib.settings import changed, is_whole, preset_values

BASELINES = ("STREAM", "BordaCount", "EqualWeights")
USEFUL = 0.5  # of the best constituent's recall

Method = Hybrid | str  # a hybrid, or the name of a constituent or a baseline


class Study:
    """Splits the data, trains the constituents and scores the validation and test cases.

    `recommenders` adds your own, by name. Other keywords replace the preset's `Settings`.
    """

    def __init__(
        self,
        data: Dataset,
        seed: int = 0,
        preset: str = "default",
        *,
        recommenders: Mapping[str, Recommender] | None = None,
        quiet: bool = False,
        **settings: Any,
    ) -> None:
        if not isinstance(data, Dataset):
            raise InputError("A study needs a Dataset: pass your data through hl.load first.")
        if not is_whole(seed, 0) or seed >= 2**32:
            raise InputError(f"seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
        self.data, self.seed, self.preset, self.quiet = data, int(seed), preset, quiet
        defaults, self.search = preset_values(preset, data.feedback)
        self.settings = changed(defaults, settings)
        self.recommenders = _own_recommenders(recommenders, self.settings.constituents)

        splits = make_splits(data, self.settings, self.seed)
        arenas, notes = fit_arenas(splits, self.settings, self.recommenders, quiet)
        self.validation, self.test = arenas["validation"], arenas["test"]
        self.constituents = tuple(self.test.scorers)
        self.audience = Audience(data, self.test)
        self.notes = (*notes, *self._protocol_notes())
        self._outcomes: dict[str, dict[str, np.ndarray]] = {"validation": {}, "test": {}}
        if self.notes and not quiet:
            print(*self.notes, sep="\n")

    def evolve(
        self, generations: int | None = None, *, toolbox: Any = None, **settings: Any
    ) -> Frontier:
        """Search on validation. Keywords replace the preset's `SearchSettings`.

        An interrupt ends the search, and returns the frontier found so far.
        """
        given = {} if generations is None else {"generations": generations}
        return evolve_frontier(self, changed(self.search, settings | given), toolbox)

    def toolbox(self, **settings: Any) -> Any:
        """The DEAP toolbox for these settings, to change and pass to `evolve` with them."""
        search = changed(self.search, settings)
        return make_toolbox(free_genes(self, search)[1], search)

    def hybrid(
        self, weights: Mapping[str, float] | str, rerank: float = 0.0, name: str = ""
    ) -> Hybrid:
        """A hybrid with weights of your choice, or one constituent by its name."""
        if isinstance(weights, str):
            name = name or (f"{weights}, re-ranked" if rerank else weights)
            return self.hybrid({weights: 1.0}, rerank, name)
        if not all(isinstance(w, Real) and abs(w) <= 1e6 for w in weights.values()):
            raise InputError("Weights must be finite numbers: keep them between −1e6 and 1e6.")
        if not isinstance(rerank, Real) or not 0 <= rerank <= 1:
            raise InputError(f"rerank must be a number from 0 to 1, not {rerank!r}.")
        hybrid = Hybrid(self, dict(weights), float(rerank), name or "Hybrid")
        hybrid.genes()  # refuses unknown names now, not at first use
        return hybrid

    def objectives(self, genes: Any, split: str = "validation") -> np.ndarray:
        """Accuracy, novelty and diversity for each row of weights, which may end in `rerank`."""
        genes, n = np.array(genes, float, ndmin=2), len(self.constituents)
        if genes.size == 0:
            return np.empty((0, 3))
        if genes.shape[1:] == (n,):
            genes = np.pad(genes, ((0, 0), (0, 1)))
        valid = genes.shape[1:] == (n + 1,) and (np.abs(genes) <= 1e6).all()
        if not valid or ((genes[:, n] < 0) | (genes[:, n] > 1)).any():
            raise InputError(
                f"Give rows of {n} finite weights, then optionally rerank from 0 to 1."
            )
        points = np.empty((len(genes), 3))
        with progress("Measuring", len(genes), self.quiet) as bar:
            for some in chunks(len(genes), HYBRIDS_AT_ONCE):
                points[some] = self.arena(split).objectives(genes[some])
                bar.update(some.stop - some.start)
        return points

    def compare(self, *hybrids: Hybrid | Iterable[Hybrid], split: str = "test") -> pd.DataFrame:
        """The constituents, the baselines and these hybrids, in a table like the paper's.

        Each hybrid is tested against the constituent in `versus`, and `significant` marks the
        metrics that are higher (▲) or lower (▼) at 95%.
        """
        ours = [h for each in hybrids for h in ([each] if isinstance(each, Hybrid | str) else each)]
        users, rows = self.arena(split).split.users, {}
        for name, method in _by_name([*self.constituents, *BASELINES, *ours]).items():
            outcomes, rival, marks = self._measured(method, split), "", ""
            if isinstance(method, Hybrid):
                rival = self.best_constituent(list(OBJECTIVES)[np.argmax(method.priorities or 0)])
                marks = tables.marks(outcomes, self._measured(rival, split), users)
            rows[name] = tables.figures(outcomes) | {"versus": rival, "significant": marks}
        caption = (
            f"{split}; eild is a similarity" if self.settings.distance == "similarity" else split
        )
        return pd.DataFrame.from_dict(rows, "index").rename_axis(index="method", columns=caption)

    def outcomes(self, method: Method, split: str = "test") -> pd.DataFrame:
        """For each case: the user, the target, its rank (21 if past 20), EPC and EILD."""
        cases, (ranks, epc, eild) = self.arena(split).split, self._measured(method, split).T
        who = {
            "user": self.data.users.index[cases.users],
            "item": self.data.items.index[cases.targets],
        }
        values = {
            "rank": ranks.astype(int),
            "epc@20": epc.astype(float),
            "eild@20": eild.astype(float),
        }
        return pd.DataFrame(who | values)

    def intervals(
        self,
        *methods: Method,
        versus: Method | None = None,
        split: str = "test",
        users: Iterable[Hashable] | None = None,
    ) -> pd.DataFrame:
        """Objectives, or their paired differences from `versus`, with 95% intervals."""
        owners = self.arena(split).split.users
        chosen = np.isin(
            owners, owners if users is None else [self.data.user_ids.row(u) for u in users]
        )
        if not chosen.any():
            raise InputError(f"None of these users has a {split} case: choose a larger group.")
        named = _by_name(methods or self.constituents)
        outcomes = {name: self._measured(method, split)[chosen] for name, method in named.items()}
        rival = None if versus is None else self._measured(versus, split)[chosen]
        return tables.intervals(outcomes, owners[chosen], rival)

    def scores(self, user: Hashable) -> pd.DataFrame:
        """Each constituent's raw score for each item that a user has not rated."""
        person = self.audience.everyone.users([self.data.user_ids.row(user)])
        raw = {name: np.asarray(score(person))[0] for name, score in self.test.scorers.items()}
        table = pd.DataFrame(raw, self.data.items.index, dtype=float)
        return table.drop(table.index[person.stars.indices])

    def distances(self, items: Iterable[Hashable]) -> np.ndarray:
        """The square table of EILD's pair term between these items."""
        rows = np.array([self.data.item_ids.row(item) for item in items], int)
        return self.test.distances.between(rows).astype(float)

    def best_constituent(self, objective: str = "accuracy") -> str:
        """The leader in one objective on validation, among constituents of useful accuracy."""
        if objective not in OBJECTIVES:
            raise InputError(f"There is no objective {objective!r}: use {', '.join(OBJECTIVES)}.")
        useful = self._alone[self._alone["accuracy"] >= USEFUL * self.best_recall]
        return str(useful[objective].idxmax())

    @cached_property
    def best_recall(self) -> float:
        """The most accurate constituent's recall@10 on validation."""
        return float(self._alone["accuracy"].max())

    @cached_property
    def reference_point(self) -> np.ndarray:
        """For hypervolume: half the best recall, and the constituents' worst EPC and EILD."""
        return np.array([USEFUL * self.best_recall, *self._alone.min().iloc[1:]])

    def hypervolume(self, points: Any) -> float:
        """The volume that these rows of objectives dominate, from `reference_point`."""
        points = np.array(points, float).reshape(-1, 3)
        points = points[(points > self.reference_point).all(axis=1)]
        return (
            moocore.hypervolume(points, ref=self.reference_point, maximise=True)
            if len(points)
            else 0.0
        )

    @cached_property
    def activity(self) -> pd.Series:
        """How many ratings each user has in training."""
        counts = np.diff(self.validation.split.train.stars.indptr)
        return pd.Series(counts, self.data.users.index, name="ratings")

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each objective's name for axes and headings."""
        diversity = "Diversity (EILD@20)"
        if self.settings.distance == "similarity":
            diversity = "Paper's diversity (EILD@20 of similarity)"
        return {
            "accuracy": "Accuracy (recall@10)",
            "novelty": "Novelty (EPC@20)",
            "diversity": diversity,
        }

    def arena(self, split: str) -> Arena:
        if split not in ("validation", "test"):
            raise InputError(f'There is no split {split!r}: use "validation" or "test".')
        return self.test if split == "test" else self.validation

    @cached_property
    def _alone(self) -> pd.DataFrame:
        points = self.objectives(np.eye(len(self.constituents)))
        return pd.DataFrame(points, list(self.constituents), list(OBJECTIVES))

    @cached_property
    def _stream(self) -> baselines.Combiner:
        return baselines.fit_stream(self.validation)

    def _measured(self, method: Method, split: str) -> np.ndarray:
        arena = self.arena(split)
        if isinstance(method, Hybrid):
            return arena.outcomes(method.genes(self))[:, 0]
        known = self._outcomes[split]
        if method not in known:
            if method == "STREAM":
                known[method] = baselines.outcomes_of(self._stream, arena)
            elif method == "BordaCount":
                known[method] = baselines.outcomes_of(baselines.borda_count, arena)
            else:
                names = self.constituents if method == "EqualWeights" else [method]
                known[method] = self._measured(self.hybrid(dict.fromkeys(names, 1.0)), split)
        return known[method]

    def _protocol_notes(self) -> Iterable[str]:
        fewest, negatives = int(self.test.cases.sizes.min()) - 1, self.settings.negatives
        if negatives != "all" and fewest < negatives:
            yield (
                f"Some users have fewer than {negatives:,} unrated items, so their targets are "
                f"ranked among all there are (as few as {fewest:,})."
            )
        if self.settings.distance == "similarity":
            yield "EILD uses the paper's similarity, so a higher figure means a more uniform list."
        elif self.settings.distance == "audience" or self.data.item_attributes is None:
            yield (
                "Without item attributes, diversity compares items' audiences, so novelty and "
                "diversity move together."
            )

    def __repr__(self) -> str:
        share, negatives = probe_share(self.data, self.settings), self.settings.negatives
        raised = " (raised from 1.4% for small data)" * (
            self.settings.probe == "auto" and share > PAPER_PROBE
        )
        lines = [
            f"A study of {self.data.name} (preset {self.preset}, seed {self.seed})",
            f"Probes: {share:.1%} each{raised}",
            f"Cases: {len(self.validation.split.users):,} for validation and "
            f"{len(self.test.split.users):,} for test, each against {negatives} negatives",
            f"Constituents: {', '.join(self.constituents)}",
        ]
        return "\n  ".join(lines)


def _own_recommenders(given: Any, built_in: tuple[str, ...]) -> dict[str, Recommender]:
    own = {} if given is None else given
    if not isinstance(own, Mapping) or not all(map(callable, own.values())):
        raise InputError('Pass recommenders as names and functions, such as {"Mine": mine}.')
    for name in own:
        if not isinstance(name, str) or name in (*built_in, *BASELINES, "rerank", ""):
            raise InputError(f"{name!r} cannot name your recommender: choose other text.")
    return dict(own)


def _by_name(methods: Iterable[Method]) -> dict[str, Method]:
    """Methods that share a name get numbers."""
    named: dict[str, Method] = {}
    for method in methods:
        if not isinstance(method, Hybrid | str):
            raise InputError(f"Pass hybrids or names of methods, not a {type(method).__name__}.")
        name = stem = method if isinstance(method, str) else method.name
        number = 1
        while name in named and named[name] != method:
            number += 1
            name = f"{stem} {number}"
        named[name] = method
    return named
