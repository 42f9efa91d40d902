"""Any method's lists, and the tables that compare them. See lesson 3."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import product

import numpy as np
import pandas as pd

from hybridlib import metrics
from hybridlib.blending import baselines
from hybridlib.blending.ranker import Candidates
from hybridlib.errors import InputError, require
from hybridlib.evaluation import Evaluation
from hybridlib.holdout import holdout_kind
from hybridlib.imported import leak
from hybridlib.lists import Lists
from hybridlib.objectives import Objective, accuracy, figure_of, values_of
from hybridlib.protocol import draw_unrated
from hybridlib.runtime import on_all_cores

BASELINES = ("STREAM", "BordaCount", "EqualWeights")
CHANCE = "Chance"
GROUPS = 20  # of users, for the jackknife

Method = str | np.ndarray  # the name of a constituent or a baseline, or a hybrid's genes
Sample = tuple[np.ndarray, np.ndarray]  # values whose mean is a figure, and the unit of each


class Tables:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation, n = evaluation, evaluation.cutoff
        self.cutoffs = sorted({1, -(-n // 2), n, 2 * n})
        usual = map(evaluation.built_in, ("novelty", "diversity", "ndcg", "coverage"))
        columns = {each.metric: each for each in (*usual, *evaluation.objectives.values())}
        self.columns = {m: each for m, each in columns.items() if each.spec != "accuracy"}
        self._named: dict[tuple[str, str], Lists] = {}

    def lists(self, method: Method, split: str) -> Lists:
        scored = self.evaluation[split]
        if not isinstance(method, str):
            return scored.lists(method)
        if (method, split) not in self._named:
            if (genes := self._genes(method)) is None:
                lists = scored.as_lists(self._unweighted(method, split, scored.split.length))
            self._named[method, split] = lists if genes is None else scored.lists(genes)
        return self._named[method, split]

    def compare(self, methods: Mapping[str, tuple[Method, str]], split: str) -> pd.DataFrame:
        """A row for each method, tested against the constituent that comes with it, if any."""
        rows = {}
        for name, (method, rival) in methods.items():
            lists = self.lists(method, split)
            marks = self._marks(lists, self.lists(rival, split)) if rival else ""
            figures = self._figures(lists, guessing=name == CHANCE)
            rows[name] = figures | {"versus": rival, "significant": marks}
        table = pd.DataFrame.from_dict(rows, "index")
        return table.rename_axis(index="method", columns=self._caption(split))

    def intervals(
        self,
        methods: Mapping[str, Method],
        versus: Method | None,
        split: str,
        users: Iterable[Hashable] | None,
    ) -> pd.DataFrame:
        """Each method's objectives, or their differences from a rival's, with 95% intervals."""
        owners, ids = self.evaluation[split].split.users, self.evaluation.data.user_ids
        chosen = np.isin(owners, owners if users is None else [ids.row(user) for user in users])
        if not chosen.any():
            raise InputError(f"None of these users has a {split} case: choose a larger group.")
        rival = None if versus is None else self.lists(versus, split).of(chosen)
        rows, sizes = [], (len(np.unique(owners[chosen])), int(chosen.sum()))
        for name, method in methods.items():
            lists = self.lists(method, split).of(chosen)
            for each in self.evaluation.objectives.values():
                rows.append((name, each.metric, *sizes, *_estimate(each, lists, rival)))
        columns = ["method", "metric", "users", "cases", "mean", "low", "high", "p"]
        table = pd.DataFrame(rows, columns=columns).set_index(["method", "metric"])
        chance = self.evaluation[split].split.guessing(self.evaluation.cutoff)[chosen].mean()
        caption = f"{self._caption(split)}; chance {self.evaluation.recall.metric} {chance:.3f}"
        table = table.rename_axis(columns=caption)
        return table.drop(columns="p") if rival is None else table

    def outcomes(self, method: Method, split: str) -> pd.DataFrame:
        """A row for each relevant item, with its place in the whole ranking."""
        scored, lists = self.evaluation[split], self.lists(method, split)
        width = scored.candidates.items.shape[1]
        genes = self._genes(method) if isinstance(method, str) else method
        parts = [] if genes is None else scored.long_lists(genes)
        ranks, start = [], 0
        for items in parts or [self._unweighted(str(method), split, width)]:
            found = scored.as_lists(items, slice(start, start := start + len(items))).ranks
            ranks.append(found[~np.isnan(found)])
        rank, (cases, items) = np.concatenate(ranks), scored.split.relevant.nonzero()
        figures = {o.metric: o.function(lists)[cases] for o in list(self.columns.values())[:2]}
        rank = rank.astype(int if np.isfinite(rank).all() else float)
        return scored.in_ids(cases, items).assign(rank=rank, **figures)

    def refuse_leaks(self) -> None:
        """No honest table from elsewhere is far more accurate than every built-in constituent."""
        evaluation = self.evaluation
        tables = [name for name, each in evaluation.recommenders.items() if not callable(each)]
        if not tables or "EASE" not in evaluation.settings.constituents:
            return
        best = evaluation.recalls.drop(list(evaluation.recommenders), errors="ignore").idxmax()
        factor = 1.5 if holdout_kind(evaluation.settings.holdout) == "random" else 2.5
        for name, split in product(tables, evaluation.splits):
            lists = self.lists(name, split)
            ours, theirs = accuracy(self.lists(best, split)), accuracy(lists)
            if metrics.estimate(theirs - factor * ours, lists.users).low > 0:
                evidence = f"its recall is {theirs.mean():.3f} where {best} has {ours.mean():.3f}"
                raise leak(f"The {split} table of {name}", lists.split, evidence)

    def _genes(self, name: str) -> np.ndarray | None:
        names = self.evaluation.constituents
        if require("A method's name", name, *names, *BASELINES, CHANCE) in (*names, "EqualWeights"):
            return np.array([*(name in (each, "EqualWeights") for each in names), 0], float)
        return None

    def _unweighted(self, name: str, split: str, n: int) -> np.ndarray:
        scored = self.evaluation[split]
        candidates, cases = scored.candidates, scored.split
        if name == CHANCE and cases.negatives is None:
            rng = np.random.default_rng([cases.train.seed, 4])
            items = draw_unrated(cases.train.stars, cases.users, n, rng)
            return np.take_along_axis(items, np.argsort(rng.random(items.shape) + (items < 0)), 1)

        def lists(part: slice) -> np.ndarray:
            scores = combine(candidates, cases, part)[:, None]
            ranker = replace(scored.ranker, scorers={})
            return ranker.lists(Candidates(candidates.items[part], scores), np.eye(1, 2), n)[0]

        others = {"BordaCount": baselines.borda_count, CHANCE: baselines.no_opinion}
        combine = others.get(name) or self._stream
        return np.concatenate(on_all_cores(lists, baselines.small_parts(candidates)))

    @cached_property
    def _stream(self) -> baselines.Combiner:
        validation = self.evaluation["validation"]
        return baselines.fit_stream(validation.candidates, validation.split)

    def _figures(self, lists: Lists, guessing: bool) -> dict[str, float]:
        """The accuracy of guessing is its exact expectation, and not that of one draw."""
        split, relevant = lists.split, np.diff(lists.split.relevant.indptr)
        recall = split.guessing if guessing else partial(metrics.recall, lists.ranks)
        figures = {f"recall@{n}": recall(n) for n in self.cutoffs}
        figures |= {f"precision@{n}": recall(n) * relevant / n for n in self.cutoffs}
        others = {metric: figure_of(each, lists) for metric, each in self.columns.items()}
        return {metric: float(each.mean()) for metric, each in figures.items()} | others

    def _marks(self, lists: Lists, rival: Lists) -> str:
        """▲ or ▼ before each metric that a paired test at 95% finds higher or lower."""
        tests = {}
        for n in self.cutoffs:
            gains = metrics.recall(lists.ranks, n) - metrics.recall(rival.ranks, n)
            tests[f"recall@{n}"] = metrics.estimate(gains, lists.users)
        tests |= {o.metric: _estimate(o, lists, rival) for o in self.evaluation.objectives.values()}
        marks = [("▲" if t.mean > 0 else "▼") + metric for metric, t in tests.items() if t.p < 0.05]
        return " ".join(marks) or "none"

    def _caption(self, split: str) -> str:
        negatives = self.evaluation.settings.negatives
        sampled = "" if negatives is None else f", each item among {negatives} negatives"
        return split + sampled + "; eild is a similarity" * self.evaluation.similarity


def _estimate(objective: Objective, lists: Lists, rival: Lists | None) -> metrics.Estimate:
    values, units = _sample(objective, lists)
    values = values if rival is None else values - _sample(objective, rival)[0]
    return metrics.estimate(values[~np.isnan(values)], units[~np.isnan(values)])


def _sample(objective: Objective, lists: Lists) -> Sample:
    """A figure for all users has no value for each. The jackknife makes one for each group."""
    values = values_of(objective, lists)
    groups = np.unique(lists.users, return_inverse=True)[1] % GROUPS
    if values.ndim or not groups.any():
        return np.broadcast_to(values, lists.users.shape), lists.users
    units = np.unique(groups)
    without = np.array([figure_of(objective, lists.of(groups != unit)) for unit in units])
    return values + (len(units) - 1) * (without.mean() - without), units
