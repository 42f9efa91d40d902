"""The three stages of a list: candidates, the blend and the re-ranking. See lessons 2 and 7."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hybridlib.blending import _kernel
from hybridlib.blending.scores import raw_scores, z_scores
from hybridlib.recommenders import CALIBRATOR, Scorer, Users


def in_blocks(width: int) -> int:
    """The next width that the kernel takes without a copy."""
    return max(1, -(-width // _kernel.BLOCK)) * _kernel.BLOCK


class Candidates(NamedTuple):
    """The items that lists may be made of, in the order that breaks ties, and their z-scores."""

    items: np.ndarray  # case × candidate: row numbers in the catalogue, or −1 for none
    scores: np.ndarray  # case × constituent × candidate

    def of(self, cases: slice) -> "Candidates":
        return Candidates(self.items[cases], self.scores[cases])

    def at(self, positions: np.ndarray) -> "Candidates":
        """Only the candidates at these positions. A position of −1 gives none."""
        items = np.where(positions < 0, -1, np.take_along_axis(self.items, positions, 1))
        scores = [scores.take(some, 1) for scores, some in zip(self.scores, positions, strict=True)]
        return Candidates(items, np.array(scores))

    def where(self, keep: np.ndarray) -> "Candidates":
        """Only those for which `keep` is true, moved to the front."""
        order = np.argsort(~keep, axis=1, kind="stable")[:, : in_blocks(keep.sum(axis=1).max())]
        return self.at(np.where(np.take_along_axis(keep, order, 1), order, -1))

    def blend(self, weights: np.ndarray) -> np.ndarray:
        """Equation 1: each candidate's weighted sum of z-scores. NaN is never listed."""
        used = np.flatnonzero(weights)
        blend = np.einsum("k,ckw->cw", weights[used], self.scores[:, used])
        return np.where(self.items < 0, np.nan, blend)


@dataclass(frozen=True, eq=False, repr=False)
class Ranker:
    """The constituents of one split, ready to make any hybrid's list for any user.

    A row of `genes` is a weight for each constituent, and then the strength of re-ranking.
    """

    scorers: Mapping[str, Scorer]
    vectors: _kernel.Vectors
    order: np.ndarray  # the catalogue: of two items with equal scores, the earlier wins
    eligible: int  # so many of `order` may be candidates
    width: int  # the most candidates for one user
    length: int  # of the lists that are measured
    popular_when_new: bool  # whether a user with no history gets `order`, whatever the scores

    @cached_property
    def batch(self) -> int:
        """How many users to score at once."""
        return max(1, min(256, 2_000_000 // len(self.order)))

    def score(self, users: Users, items: np.ndarray, owners: Any = None) -> Candidates:
        """Have every constituent score these items. Row c is for users[owners[c]]."""
        owners = np.arange(len(users)) if owners is None else owners
        positions = owners[:, None] * len(self.order) + items
        scores = np.empty((len(items), len(self.scorers), items.shape[1]), np.float32)
        for k, (name, scorer) in enumerate(self.scorers.items()):
            scale = raw_scores if name == CALIBRATOR else z_scores
            scores[:, k] = scale(name, scorer, users).take(positions)
        if self.popular_when_new:
            scores[np.diff(users.stars.indptr)[owners] == 0] *= 0
        return Candidates(items, scores)

    def catalogue(self, users: Users, whole: bool = False) -> Candidates:
        """The items that each user has not rated: all of them, or only as far as they may lead."""
        enough = max(self.eligible, np.diff(users.stars.indptr).max() + self.length)
        items = self.order if whole else self.order[:enough]
        return self.score(users, np.where(users.seen[:, items].toarray(), np.int32(-1), items))

    def candidates(self, catalogue: Candidates) -> Candidates:
        """Stage 1: the eligible items with the best rank under any constituent."""
        allowed = self._allowed(catalogue)
        if allowed.sum(axis=1).max() <= self.width:
            return catalogue.where(allowed)
        (cases, size), alone = allowed.shape, np.eye(len(self.scorers), len(self.scorers) + 1)
        positions = np.where(allowed, np.arange(size, dtype=np.int32), np.int32(-1))
        tops = _kernel.rank(catalogue.scores, positions, alone, self.width, self.vectors)
        best = np.full((cases, size + 1), self.width)  # the last column takes the padding
        for top in tops:
            ranks = np.minimum(np.take_along_axis(best, top, 1), np.arange(self.width))
            np.put_along_axis(best, top, ranks, 1)
        chosen = np.argpartition(best[:, :-1] * size + np.arange(size), self.width - 1)
        chosen = np.sort(chosen[:, : self.width])
        return catalogue.at(np.take_along_axis(positions, chosen, 1))

    def lists(self, candidates: Candidates, genes: np.ndarray, n: int = 0) -> np.ndarray:
        """Stages 2 and 3, for many hybrids: hybrid × case × place, padded with −1."""
        bonus = list(self.scorers).index(CALIBRATOR) if CALIBRATOR in self.scorers else -1
        items, scores = candidates
        return _kernel.rank(scores, items, genes, n or self.length, self.vectors, bonus)

    def long_lists(self, catalogue: Candidates, genes: np.ndarray, n: int) -> np.ndarray:
        """One hybrid's lists of any length. They go on in the blend's order, rare items last."""
        head = min(n, _kernel.SHORTLIST if genes[-1] > 0 else self.length)
        lists = self.lists(self.candidates(catalogue), genes[None], head)[0]
        if n <= self.length:
            return lists
        blend, allowed = catalogue.blend(genes[:-1]), self._allowed(catalogue)
        longer = np.full((len(lists), n), -1, np.int32)
        for case, (first, items) in enumerate(zip(lists, catalogue.items, strict=True)):
            order = np.lexsort((-blend[case], ~allowed[case]))
            rest = items[order[~np.isnan(blend[case, order])]]
            rest = rest[~np.isin(rest, first)] if first[self.length - 1] >= 0 else rest[:0]
            both = np.concatenate([first[first >= 0], rest])[:n]
            longer[case, : len(both)] = both
        return longer

    def _allowed(self, catalogue: Candidates) -> np.ndarray:
        """The eligible items, and the next most popular for a user who has rated nearly all."""
        unseen = catalogue.items >= 0
        needed = np.cumsum(unseen, axis=1, dtype=np.int32) <= self.length
        return unseen & (needed | (np.arange(unseen.shape[1]) < self.eligible))
