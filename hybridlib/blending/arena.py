"""One split, scored by every constituent and ready to measure any hybrid on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from hybridlib.blending import kernel
from hybridlib.blending.cases import Cases, arrange, batch_size, pad, score_candidates
from hybridlib.distances import Distances
from hybridlib.machine import chunks, on_all_cores
from hybridlib.protocol import Split, draw_candidates
from hybridlib.recommenders import Scorer, Unsuitable, Users

HYBRIDS_AT_ONCE = 128


@dataclass(frozen=True, eq=False, repr=False)
class Arena:
    """A row of `genes`, here, is a weight for each constituent and then the re-ranking strength."""

    split: Split
    scorers: Mapping[str, Scorer]
    distances: Distances
    cases: Cases

    def outcomes(self, genes: np.ndarray) -> np.ndarray:
        """Case × hybrid × (the target's rank, EPC, EILD)."""
        jobs = self._parts(self.cases)
        return np.concatenate(on_all_cores(lambda p: self._run(self.cases, p, genes)[0], jobs))

    def objectives(self, genes: np.ndarray) -> np.ndarray:
        """Hybrid × (recall@10, EPC@20, EILD@20)."""

        def totals(part: slice) -> np.ndarray:
            sums = np.empty((len(genes), 3))
            for some in chunks(len(genes), HYBRIDS_AT_ONCE):
                out = self._run(self.cases, part, genes[some])[0]
                out[:, :, 0] = out[:, :, 0] <= 10
                sums[some] = out.sum(axis=0, dtype=float)
            return sums

        # The parts do not depend on the number of threads, so neither does the rounding.
        return np.sum(on_all_cores(totals, self._parts(self.cases)), axis=0) / len(self.split.users)

    def catalogue(self, users: Users) -> Cases:
        """A case for each user, whose candidates are all the items they have not rated."""
        n, size = users.stars.shape
        items = pad(np.tile(np.arange(size, dtype=np.int32), (n, 1)))
        items[users.seen.nonzero()] = -1
        scores = np.empty((n, len(self.scorers), items.shape[1]), np.float32)
        scorers = {name: _or_abstain(scorer) for name, scorer in self.scorers.items()}
        score_candidates(scorers, users, np.arange(n), items, scores)
        order = np.random.default_rng([self.split.train.seed, 3]).permutation(items.shape[1])
        return arrange(scores, items, np.tile(order.astype(np.int32), (n, 1)))

    def lists(self, cases: Cases, genes: np.ndarray, n: int) -> np.ndarray:
        """One hybrid's top n items in each case, padded with −1."""
        jobs = self._parts(cases)
        return np.concatenate(on_all_cores(lambda p: self._run(cases, p, genes, n)[1][:, 0], jobs))

    @staticmethod
    def _parts(cases: Cases) -> list[slice]:
        return chunks(len(cases.items), 192)

    def _run(
        self, cases: Cases, part: slice, genes: np.ndarray, n: int = 0
    ) -> tuple[np.ndarray, np.ndarray]:
        genes = np.array(genes, np.float32, ndmin=2, order="C")
        shape = (part.stop - part.start, len(genes))
        out, lists = np.empty((*shape, 3), np.float32), np.full((*shape, n), -1, np.int32)
        work = kernel.workspace(len(genes), cases.items.shape[1], n, self.distances)
        popularity = self.split.train.popularity
        kernel.measure(cases, part.start, genes, popularity, self.distances, work, out, lists)
        return out, lists


def score_cases(
    split: Split, scorers: Mapping[str, Scorer], negatives: int | str, rng: Any, bar: Any
) -> Cases:
    """Draw each case's candidates and have every constituent score them."""
    items = pad(draw_candidates(split, negatives, rng))
    lottery = np.tile(np.arange(items.shape[1], dtype=np.int32), (len(items), 1))
    rng.permuted(lottery, axis=1, out=lottery)
    scores = np.empty((len(items), len(scorers), items.shape[1]), np.float32)
    users, owners = np.unique(split.users, return_inverse=True)
    for batch in chunks(len(users), batch_size(split.rated.shape[1])):
        part = slice(*np.searchsorted(owners, [batch.start, batch.stop]))
        some = split.train.users(users[batch])
        score_candidates(scorers, some, owners[part] - batch.start, items[part], scores[part])
        bar.update(part.stop - part.start)
    return arrange(scores, items, lottery)


def _or_abstain(scorer: Scorer) -> Scorer:
    def score(users: Users) -> np.ndarray:
        try:
            return scorer(users)
        except Unsuitable:
            return np.zeros(users.stars.shape, np.float32)

    return score
