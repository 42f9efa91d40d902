"""The hybrids that nothing dominates, and the rules that choose among them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from hybridlib.errors import InputError
from hybridlib.hybrid import Hybrid
from hybridlib.metrics import OBJECTIVES
from hybridlib.personal import Policy
from hybridlib.protocol import SPLITS
from hybridlib.settings import FILM_PICKS, MUSIC_PICKS, SearchSettings

if TYPE_CHECKING:
    from hybridlib.study import Study

HISTORY_COLUMNS = ["first", "last", *OBJECTIVES]


@dataclass(frozen=True, eq=False, repr=False)
class Frontier:
    """Every non-dominated hybrid that a search found, most accurate first."""

    study: "Study"
    search: SearchSettings  # its `generations` are those that were finished
    genes: np.ndarray  # hybrid × (a weight for each constituent, then the re-ranking strength)
    validation: np.ndarray  # hybrid × (accuracy, novelty, diversity)
    history: pd.DataFrame  # all that were ever on it: first and last generation, and objectives
    evaluations: int

    def __len__(self) -> int:
        return len(self.genes)

    def __getitem__(self, index: int) -> Hybrid:
        *weights, rerank = self.genes[index].tolist()
        names = self.study.constituents
        weighted = dict(zip(names, weights, strict=True))
        return Hybrid(self.study, weighted, rerank, index=int(index) % len(self))

    @cached_property
    def test(self) -> np.ndarray:
        """The objectives on the test split. They play no part in any selection."""
        return self.study.objectives(self.genes, "test")

    @cached_property
    def scaled(self) -> np.ndarray:
        """The validation objectives, from 0 (the frontier's worst) to 1 (its best)."""
        spread = np.ptp(self.validation, axis=0)
        return 1 - (self.validation.max(axis=0) - self.validation) / np.where(spread > 0, spread, 1)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each hybrid: its genes, and its unscaled objectives on both splits."""
        figures = [f"{split}_{objective}" for split in SPLITS for objective in OBJECTIVES]
        columns = [*self.study.constituents, "rerank", *figures]
        table = pd.DataFrame(np.hstack([self.genes, self.validation, self.test]), columns=columns)
        return table if self.search.rerank else table.drop(columns="rerank")

    def select(
        self,
        accuracy: float = 0,
        novelty: float = 0,
        diversity: float = 0,
        *,
        rule: str = "mean",
        max_recall_loss: float | None = None,
        min_accuracy: float | None = None,
        min_novelty: float | None = None,
        min_diversity: float | None = None,
    ) -> Hybrid:
        """The hybrid that best serves these priorities on validation. All zeros mean all equal.

        The "mean" rule is the paper's equation 3. The "chebyshev" rule makes the worst weighted
        shortfall as small as it can, and so reaches hybrids that no weighted mean does.
        `max_recall_loss=0.02` allows 2% less recall than the most accurate constituent has.
        """
        priorities = normalised_priorities(accuracy, novelty, diversity)
        if rule == "mean":
            merit = self.scaled @ priorities
        elif rule == "chebyshev":
            shortfall = (1 - self.scaled.T) * priorities[:, None]
            merit = -shortfall.max(axis=0) - 1e-6 * shortfall.sum(axis=0)
        else:
            raise InputError(f'There is no rule {rule!r}: use "mean" or "chebyshev".')
        allowed = self._allowed(max_recall_loss, min_accuracy, min_novelty, min_diversity)
        chosen = self[int(np.argmax(np.where(allowed, merit, -np.inf)))]
        return replace(chosen, priorities=tuple(priorities.tolist()))

    @property
    def named_priorities(self) -> dict[str, tuple[float, float, float]]:
        """The priority vectors of the paper's picks."""
        return dict(MUSIC_PICKS if self.study.settings.picks == "music" else FILM_PICKS)

    def picks(self) -> list[Hybrid]:
        """The paper's picks: PO-mean, PO-acc and the others."""
        return [replace(self.select(*q), name=name) for name, q in self.named_priorities.items()]

    def personalise(
        self,
        newcomers: Hybrid | None = None,
        veterans: Hybrid | None = None,
        veteran_from: int | None = None,
    ) -> Policy:
        """Serve users with few ratings one hybrid (PO-acc), and the rest another (PO-nov)."""
        picks = {pick.name: pick for pick in self.picks()}
        if veteran_from is None:
            veteran_from = int(self.study.activity.median()) + 1
        return Policy(newcomers or picks["PO-acc"], veterans or picks["PO-nov"], veteran_from)

    def hypervolume(self, split: str = "validation") -> float:
        """The volume that the frontier dominates, measured from `Study.reference_point`."""
        self.study.arena(split)
        return self.study.hypervolume(self.test if split == "test" else self.validation)

    def at_generation(self, generation: int) -> pd.DataFrame:
        """The frontier's validation objectives as they stood after one generation."""
        then = (self.history["first"] <= generation) & (generation <= self.history["last"])
        return self.history.loc[then, list(OBJECTIVES)]

    def growth(self) -> pd.DataFrame:
        """The frontier's size and validation hypervolume after each generation."""
        fronts = map(self.at_generation, range(self.search.generations + 1))
        rows = [(len(front), self.study.hypervolume(front.to_numpy())) for front in fronts]
        return pd.DataFrame(rows, columns=["hybrids", "hypervolume"]).rename_axis("generation")

    def save(self, path: str | PathLike) -> None:
        """Write one JSON file, for `hybridlib.load_frontier`."""
        from hybridlib.storage import save_frontier

        save_frontier(self, path)

    def _allowed(self, max_recall_loss: float | None, *least: float | None) -> np.ndarray:
        limits: Mapping[str, float | None] = {
            "max_recall_loss": max_recall_loss,
            **{f"min_{name}": value for name, value in zip(OBJECTIVES, least, strict=True)},
        }
        given = {name: value for name, value in limits.items() if value is not None}
        for name, value in given.items():
            if not isinstance(value, Real) or not -1 <= value <= 1:
                raise InputError(f"{name} must be a fraction such as 0.02, not {value!r}.")
        floors = [value or 0.0 for value in least]
        if max_recall_loss is not None:
            floors[0] = max(floors[0], (1 - max_recall_loss) * self.study.best_recall)
        allowed = np.all([v >= f for v, f in zip(self.validation.T, floors, strict=True)], axis=0)
        if not allowed.any():
            asked = " and ".join(f"{name}={value:g}" for name, value in given.items())
            best = zip(OBJECTIVES, self.validation.max(axis=0), strict=True)
            raise InputError(
                f"No hybrid on the frontier meets {asked}: ask for less (at best it reaches "
                f"{', '.join(f'{name} {value:.3f}' for name, value in best)})."
            )
        return allowed

    def __repr__(self) -> str:
        lines = [
            f"A frontier of {len(self):,} hybrids on {self.study.data.name}, from "
            f"{self.evaluations:,} tried in {self.search.generations} generations. On validation:"
        ]
        for label, values in zip(self.study.labels.values(), self.validation.T, strict=True):
            lines.append(f"{label}: {values.min():.3f} to {values.max():.3f}")
        return "\n  ".join(lines)


def normalised_priorities(accuracy: float, novelty: float, diversity: float) -> np.ndarray:
    """Priorities that sum to 1."""
    for name, value in zip(OBJECTIVES, (accuracy, novelty, diversity), strict=True):
        if not isinstance(value, Real) or not 0 <= value < np.inf:
            raise InputError(f"The {name} priority must be a number from 0 up, not {value!r}.")
    priorities = np.array([accuracy, novelty, diversity], float)
    return priorities / priorities.sum() if priorities.any() else np.full(3, 1 / 3)
