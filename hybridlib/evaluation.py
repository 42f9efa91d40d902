"""From rows of genes to lists, and from lists to figures, on both splits."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from math import ceil
from typing import Any

import moocore
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from hybridlib import fitting, objectives
from hybridlib.audience import Audience
from hybridlib.blending import _kernel
from hybridlib.blending.ranker import Candidates, Ranker, in_blocks
from hybridlib.data.dataset import Dataset
from hybridlib.errors import InputError, require
from hybridlib.lists import Lists
from hybridlib.objectives import Objective
from hybridlib.protocol import Split, make_splits, sampled_candidates
from hybridlib.runtime import chunks, on_all_cores, progress
from hybridlib.settings import Settings

USEFUL = 0.5  # of the best constituent's accuracy
HYBRIDS_AT_ONCE = 128


@dataclass(frozen=True, eq=False, repr=False)
class ScoredSplit:
    """One split, ready to measure any hybrid on. A row of `genes` is weights, then `rerank`."""

    data: Dataset
    split: Split
    ranker: Ranker
    quiet: bool

    @cached_property
    def candidates(self) -> Candidates:
        """Each case's candidates, scored by every constituent."""
        split, ranker = self.split, self.ranker
        sampled = None if split.negatives is None else sampled_candidates(split)
        width = in_blocks(min(ranker.width, split.choices.max()))
        items = np.full((len(split.users), width), -1, np.int32)
        scores = np.zeros((len(items), len(ranker.scorers), items.shape[1]), np.float32)
        users, owners = np.unique(split.users, return_inverse=True)

        def score(batch: slice) -> None:
            some = split.train.users(users[batch])
            cases = slice(*np.searchsorted(owners, [batch.start, batch.stop]))
            if sampled is None:
                found = ranker.candidates(ranker.catalogue(some))
            else:
                found = ranker.score(some, sampled[cases], owners[cases] - batch.start)
            n = found.items.shape[1]
            items[cases, :n], scores[cases, :, :n] = found
            bar.update(len(some))

        with threadpool_limits(1, "blas"), progress("Scoring", len(users), self.quiet) as bar:
            on_all_cores(score, chunks(len(users), ranker.batch))
        return Candidates(items, scores)

    def measure(self, genes: np.ndarray, wanted: Sequence[Objective]) -> np.ndarray:
        """Hybrid × objective. Most are summed in parts, while the lists are in the cache."""
        summed = [each for each in wanted if each.per_list]
        n = len(self.split.users)
        items = np.empty((len(genes), n, self.split.length), np.int32)

        def totals(part: tuple[slice, Candidates]) -> list[np.ndarray]:
            cases, candidates = part
            lists = self.as_lists(self.ranker.lists(candidates, genes), cases)
            if len(summed) < len(wanted):
                items[:, cases] = lists.items
            return [each.function(lists).sum(axis=-1) for each in summed]

        # The parts do not depend on the number of threads, so neither does the rounding.
        means = iter(np.sum(on_all_cores(totals, self._parts_for(genes)), axis=0) / n)
        items.flags.writeable = False

        def whole(objective: Objective) -> list[float]:
            return [objectives.figure_of(objective, self.as_lists(one)) for one in items]

        return np.column_stack([next(means) if each.per_list else whole(each) for each in wanted])

    def lists(self, genes: np.ndarray) -> Lists:
        """The lists of one hybrid, or of several."""
        rows, parts = np.atleast_2d(genes), map(self.candidates.of, self._parts)
        items = np.hstack(on_all_cores(lambda part: self.ranker.lists(part, rows), parts))
        return self.as_lists(items if genes.ndim == 2 else items[0])

    def long_lists(self, genes: np.ndarray) -> Iterator[np.ndarray]:
        """One hybrid's whole ranking for each case, a few cases at a time."""
        for cases in chunks(len(self.split.users), self.ranker.batch):
            if self.split.negatives is None:
                pool = self.ranker.catalogue(self.split.train.users(self.split.users[cases]), True)
            else:
                pool = self.candidates.of(cases)
            yield self.ranker.long_lists(pool, genes, pool.items.shape[1])

    def as_lists(self, items: np.ndarray, cases: slice = slice(None)) -> Lists:
        numbers = np.arange(len(self.split.users))[cases]
        return Lists(items, numbers, self.split, self.data, self.ranker.vectors)

    def in_ids(self, cases: np.ndarray, items: np.ndarray) -> pd.DataFrame:
        """The users of these cases and these items, by the data's own ids."""
        users = self.data.users.index[self.split.users[cases]]
        return pd.DataFrame({"user": users, "item": self.data.items.index[items]})

    @property
    def _parts(self) -> list[slice]:
        """Even parts of at most 400 cases, in a multiple of 8 so that the cores share them."""
        n = len(self.split.users)
        return chunks(n, ceil(n / (8 * ceil(n / 3200))))

    def _parts_for(self, genes: np.ndarray) -> list[tuple[slice, Candidates]]:
        """The paper's search has no negative weight, so most of its candidates can never win."""
        plain = (genes >= 0).all() and not genes[:, -1].any() and (genes.max(axis=1) > 1e-3).all()
        if plain and len(genes) > 16 and self.split.negatives is not None:
            return self._contenders
        return [(cases, self.candidates.of(cases)) for cases in self._parts]

    @cached_property
    def _contenders(self) -> list[tuple[slice, Candidates]]:
        every = self.candidates

        def fewer(cases: slice) -> tuple[slice, Candidates]:
            items, scores = part = every.of(cases)
            if np.isnan(scores).any():
                return cases, part
            return cases, part.where(_kernel.contenders(scores, items, self.split.length))

        return on_all_cores(fewer, self._parts)


class Evaluation:
    """Everything that a `Study` knows, for the hybrids and frontiers that come from it."""

    study: Any = None  # the face that users hold

    def __init__(
        self, data: Dataset, settings: Settings, seed: int, own: Mapping[str, Any], quiet: bool
    ) -> None:
        self.data, self.seed, self.recommenders, self.quiet = data, seed, own, quiet
        self.settings, notes = fitting.settled(settings, data)
        splits = make_splits(data, self.settings, seed)
        self.cutoff = splits["test"].cutoff
        self.similarity = isinstance(settings.distance, str) and settings.distance == "similarity"
        self.built_in = partial(objectives.built_in, data, self.cutoff, self.similarity)
        self.objectives = objectives.resolve(settings.objectives, self.built_in)
        self.signs = np.array([-1 if o.minimise else 1 for o in self.objectives.values()])
        self.recall = self.built_in("accuracy")

        rankers, adjusted = fitting.fit(data, splits, self.settings, own, quiet)
        self.splits = {s: ScoredSplit(data, splits[s], rankers[s], quiet) for s in splits}
        self.constituents = tuple(rankers["test"].scorers)
        self.audience = Audience(data, splits["test"].rated, rankers["test"], quiet)
        self.notes = (*notes, *adjusted)

        # Each constituent's objectives and recall on validation, and each user's ratings there.
        genes, wanted = np.eye(len(self.constituents), len(self.constituents) + 1), self.objectives
        *figures, recalls = self.measure(genes, "validation", [*wanted.values(), self.recall]).T
        self.alone = pd.DataFrame(figures, list(wanted), list(self.constituents)).T
        self.recalls = pd.Series(recalls, list(self.constituents))
        ratings = np.diff(splits["validation"].train.stars.indptr)
        self.activity = pd.Series(ratings, data.users.index, name="ratings")

    def __getitem__(self, split: str) -> ScoredSplit:
        return self.splits[require("split", split, *self.splits)]

    def measure(
        self, genes: np.ndarray, split: str, wanted: Sequence[Objective] = ()
    ) -> np.ndarray:
        """Hybrid × objective, for the study's objectives unless others are `wanted`."""
        scored, wanted = self[split], wanted or list(self.objectives.values())
        points = np.empty((len(genes), len(wanted)))
        with progress("Measuring", len(genes), self.quiet or len(genes) <= HYBRIDS_AT_ONCE) as bar:
            for some in chunks(len(genes), HYBRIDS_AT_ONCE):
                points[some] = scored.measure(genes[some], wanted)
                bar.update(some.stop - some.start)
        return points

    def as_genes(self, rows: Any) -> np.ndarray:
        """A user's rows of weights, which may end in `rerank`, checked."""
        n = len(self.constituents)
        if isinstance(rows, pd.DataFrame | pd.Series) and set(rows.keys()) & set(self.constituents):
            rows = pd.DataFrame([rows]) if isinstance(rows, pd.Series) else rows
            rows = rows.reindex(columns=[*self.constituents, "rerank"], fill_value=0)
        problem = InputError(f"Give rows of {n} finite weights, and perhaps rerank from 0 to 1.")
        genes = _finite_rows(rows, (n, n + 1), problem)
        genes = np.pad(genes, ((0, 0), (0, n + 1 - genes.shape[1])))
        if (np.abs(genes) > 1e6).any() or (np.abs(genes[:, n] - 0.5) > 0.5).any():
            raise problem
        return genes

    def best_constituent(self, objective: str = "accuracy") -> str:
        require("objective", objective, *{"accuracy": 0, **self.objectives})
        useful = self.recalls >= USEFUL * self.recalls.max()
        figures = (self.alone * self.signs).get(objective, self.recalls)
        return str(figures[useful].idxmax())

    @cached_property
    def reference_point(self) -> np.ndarray:
        """For hypervolume: half the constituents' best accuracy, and their worst of the rest."""
        accuracies = [each.spec in ("accuracy", "ndcg") for each in self.objectives.values()]
        worst = (self.alone * self.signs).min() * self.signs
        return np.where(accuracies, USEFUL * self.alone.max(), worst)

    def hypervolume(self, points: Any) -> float:
        n = len(self.objectives)
        problem = InputError(f"Give rows of {n} finite numbers: {', '.join(self.objectives)}.")
        gains = (_finite_rows(points, (n,), problem) - self.reference_point) * self.signs
        gains = gains[(gains > 0).all(axis=1)]
        return moocore.hypervolume(gains, ref=np.zeros(n), maximise=True) if len(gains) else 0.0


def _finite_rows(rows: Any, widths: tuple[int, ...], problem: InputError) -> np.ndarray:
    with suppress(TypeError, ValueError):
        table = np.array(rows, float, ndmin=2)
        table = table if table.size else np.empty((0, widths[0]))
        if table.ndim == 2 and table.shape[1] in widths and np.isfinite(table).all():
            return table
    raise problem
