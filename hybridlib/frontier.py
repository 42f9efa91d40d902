"""The hybrids that nothing dominates, and the rules that choose among them. See lesson 5."""

from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, overload

import numpy as np
import pandas as pd

from hybridlib import storage
from hybridlib.errors import InputError, Numbers, require
from hybridlib.evaluation import HYBRIDS_AT_ONCE, Evaluation
from hybridlib.hybrid import Hybrid, Policy
from hybridlib.output import write_files
from hybridlib.protocol import SPLITS
from hybridlib.runtime import chunks
from hybridlib.settings import PAPER_OBJECTIVES, PICKS, SearchSettings

LUCK = 2  # standard errors


@dataclass(frozen=True, eq=False, repr=False)
class Frontier:
    """Every non-dominated hybrid that a search found, in order of the first objective."""

    evaluation: Evaluation
    search: SearchSettings  # its `generations` are those that were finished
    genes: np.ndarray  # hybrid × (a weight for each constituent, then the re-ranking strength)
    validation: np.ndarray  # hybrid × objective
    history: pd.DataFrame  # all that were ever on it: first and last generation, and objectives
    evaluations: int
    notes: tuple[str, ...] = ()

    @property
    def study(self) -> Any:
        return self.evaluation.study

    def __len__(self) -> int:
        return len(self.genes)

    @overload
    def __getitem__(self, index: int) -> Hybrid: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hybrid]: ...
    def __getitem__(self, index: int | slice) -> Hybrid | list[Hybrid]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        require("A hybrid's row number", index, Numbers(whole=True))
        *weights, rerank = self.genes[index].tolist()
        weighted = dict(zip(self.evaluation.constituents, weights, strict=True))
        return Hybrid(self.evaluation, weighted, rerank, index=int(index) % len(self))

    @cached_property
    def test(self) -> np.ndarray:
        """The objectives on the test split. They play no part in any selection."""
        return self.evaluation.measure(self.genes, "test")

    @cached_property
    def scaled(self) -> np.ndarray:
        """The validation objectives, from 0 (the frontier's worst) to 1 (its best)."""
        points = self.validation * self.evaluation.signs
        spread = np.ptp(points, axis=0)
        return 1 - (points.max(axis=0) - points) / np.where(spread > 0, spread, 1)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each hybrid: its genes, and its unscaled objectives on both splits."""
        figures = [f"{split}_{name}" for split in SPLITS for name in self.evaluation.objectives]
        columns = [*self.evaluation.constituents, "rerank", *figures]
        table = pd.DataFrame(np.hstack([self.genes, self.validation, self.test]), columns=columns)
        return table if self.search.rerank else table.drop(columns="rerank")

    def select(
        self,
        *priorities: float,
        rule: str = "mean",
        max_recall_loss: float | None = None,
        **named: Any,
    ) -> Hybrid:
        """The hybrid that best serves these priorities on validation. All zeros mean all equal.

        Give the priorities by name, as in `select(accuracy=0.7, novelty=0.3)`, or in order.
        rule: "mean" is the paper's equation 3. "chebyshev" makes the worst weighted shortfall as
            small as it can, and so reaches hybrids that no weighted mean does.
        max_recall_loss: 0.02 allows 2% less recall than the most accurate constituent has, with a
            margin for luck, so that the limit holds on new data too.
        min_NAME, max_NAME: limits on an objective's validation figure, as in `min_novelty=0.9`.
        """
        names = list(self.evaluation.objectives)
        limits = {key: named.pop(key) for key in list(named) if key not in names}
        weights = _normalised(names, priorities, named)
        merit = self.scaled @ weights
        if require("rule", rule, "mean", "chebyshev") == "chebyshev":
            shortfall = (1 - self.scaled.T) * weights[:, None]
            merit = -shortfall.max(axis=0) - 1e-6 * shortfall.sum(axis=0)
        allowed = self._allowed(limits, max_recall_loss)
        chosen = self[int(np.argmax(np.where(allowed, merit, -np.inf)))]
        return replace(chosen, priorities=tuple(weights.tolist()))

    @property
    def named_priorities(self) -> dict[str, tuple[float, ...]]:
        """The priority vectors of the paper's picks, or one that favours each other objective."""
        names = list(self.evaluation.objectives)
        if set(names) == set(PAPER_OBJECTIVES):
            order = [PAPER_OBJECTIVES.index(name) for name in names]
            picks = PICKS[self.evaluation.settings.picks]
            return {pick: tuple(vector[k] for k in order) for pick, vector in picks.items()}
        rest = 0.3 / (len(names) - 1)
        leaders = {f"PO-{a}": tuple(0.7 if a == b else rest for b in names) for a in names}
        return {"PO-mean": (1 / len(names),) * len(names), **leaders}

    def picks(self) -> list[Hybrid]:
        """PO-mean, PO-acc and the others."""
        return [replace(self.select(*q), name=name) for name, q in self.named_priorities.items()]

    def personalise(
        self,
        newcomers: Hybrid | None = None,
        veterans: Hybrid | None = None,
        veteran_from: int | None = None,
    ) -> Policy:
        """Serve users with few ratings one hybrid (PO-acc), and the rest another (PO-nov)."""
        picks = self.picks()
        novel = next((pick for pick in picks if pick.name.startswith("PO-nov")), picks[2])
        if veteran_from is None:
            veteran_from = int(self.evaluation.activity.median()) + 1
        return Policy(newcomers or picks[1], veterans or novel, veteran_from)

    def hypervolume(self, split: str = "validation") -> float:
        """The volume that the frontier dominates, measured from `Study.reference_point`."""
        return self.evaluation.hypervolume(self.points(split))

    def points(self, split: str) -> np.ndarray:
        """`validation` or `test`, by name."""
        return self.test if self.evaluation[split].split.name == "test" else self.validation

    def at_generation(self, generation: int) -> pd.DataFrame:
        """The frontier's validation objectives as they stood after one generation."""
        then = (self.history["first"] <= generation) & (generation <= self.history["last"])
        return self.history.loc[then, list(self.evaluation.objectives)]

    def growth(self) -> pd.DataFrame:
        """The frontier's size and validation hypervolume after each generation."""
        fronts = map(self.at_generation, range(self.search.generations + 1))
        rows = [(len(front), self.evaluation.hypervolume(front)) for front in fronts]
        return pd.DataFrame(rows, columns=["hybrids", "hypervolume"]).rename_axis("generation")

    def to_json(self) -> str:
        """The text that `save` writes."""
        found = {key: getattr(self, key) for key in ("evaluations", "genes", "validation")}
        history = self.history.to_numpy(object)
        return storage.to_json(self.evaluation, self.search, **found, history=history)

    def save(self, path: str | PathLike) -> None:
        """Write one JSON file, for `hybridlib.load_frontier`."""
        write_files({Path(path).expanduser(): self.to_json()})

    @cached_property
    def _recall_gains(self) -> tuple[np.ndarray, np.ndarray]:
        """Each hybrid's validation recall less the best constituent's, and its standard error."""
        scored, recall = self.evaluation["validation"], self.evaluation.recall.function
        best = Hybrid(self.evaluation, {self.evaluation.best_constituent(): 1.0})
        theirs, users = recall(scored.lists(best.genes())), scored.split.users
        firsts, means, errors = np.flatnonzero(np.diff(users, prepend=-1)), [], []
        for some in chunks(len(self), HYBRIDS_AT_ONCE // 4):
            gains = recall(scored.lists(self.genes[some])) - theirs
            means.append(gains.mean(axis=1))
            by_user = np.add.reduceat(gains - means[-1][:, None], firsts, axis=1)
            errors.append(np.linalg.norm(by_user, axis=1) / len(users))
        return np.concatenate(means), np.concatenate(errors)

    def _allowed(self, limits: dict[str, Any], loss: float | None) -> np.ndarray:
        figures = dict(zip(self.evaluation.objectives, self.validation.T, strict=True))
        allowed = np.ones(len(self), bool)
        for key, limit in limits.items():
            side, _, name = key.partition("_")
            if side not in ("min", "max") or name not in figures:
                raise InputError(f"There is no objective for {key}=: use {', '.join(figures)}.")
            if require(key, limit, Numbers(), None) is not None:
                allowed &= figures[name] >= limit if side == "min" else figures[name] <= limit
        if loss is not None:
            # The search keeps the hybrids that were lucky on validation, so ask for a margin.
            # If none has it, take the one that comes nearest.
            least = (
                -require("max_recall_loss", loss, Numbers(-1, 1)) * self.evaluation.recalls.max()
            )
            gains, errors = self._recall_gains
            allowed &= gains >= least - 1e-12
            bounds = np.where(allowed, gains - LUCK * errors, -np.inf)
            allowed &= bounds >= min(least, bounds.max())
        if not allowed.any():
            asked = (limits | {"max_recall_loss": loss}).items()
            words = " and ".join(f"{key}={limit:g}" for key, limit in asked if limit is not None)
            spans = "; ".join(self._spans())
            raise InputError(f"No hybrid on the frontier meets {words}: ask for less ({spans}).")
        return allowed

    def _spans(self) -> list[str]:
        pairs = zip(self.evaluation.objectives.values(), self.validation.T, strict=True)
        return [f"{each.label}: {v.min():.3f} to {v.max():.3f}" for each, v in pairs]

    def __repr__(self) -> str:
        generations = f" in {self.search.generations} generations" * (self.search.generations > 0)
        title = (
            f"A frontier of {len(self):,} hybrids on {self.evaluation.data.name}, from "
            f"{self.evaluations:,} tried{generations}. On validation:"
        )
        return "\n  ".join([title, *self._spans(), *self.notes])


def _normalised(names: list[str], in_order: tuple, by_name: dict[str, Any]) -> np.ndarray:
    """Priorities that sum to 1."""
    if len(in_order) > len(names) or set(names[: len(in_order)]) & set(by_name):
        raise InputError(f"Give one priority for each objective: {', '.join(names)}.")
    given = dict.fromkeys(names, 0) | dict(zip(names, in_order, strict=False)) | by_name
    shares = np.array([require(f"The {n} priority", given[n], Numbers(0)) for n in names], float)
    return shares / shares.sum() if shares.any() else np.full(len(names), 1 / len(names))
