"""The choices that make a study. A preset is nothing more than a set of values for them."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import pandas as pd

from hybridlib.data.feedback import Feedback
from hybridlib.errors import InputError, Numbers, require

PAPER_OBJECTIVES = ("accuracy", "novelty", "diversity")
PAPER_CONSTITUENTS = (
    *("PureSVD50", "PureSVD150", "TopPop", "WRMF"),
    *("WIKNN", "WUKNN", "UAKNN", "IAKNN"),
)

# Priorities for (accuracy, novelty, diversity), from the paper's section 5.3.
PICKS = {
    "films": {
        "PO-mean": (1 / 3, 1 / 3, 1 / 3),
        "PO-acc": (0.85, 0.1, 0.05),
        "PO-acc2": (0.7, 0.3, 0.0),
        "PO-nov": (0.15, 0.85, 0.0),
        "PO-div": (0.15, 0.15, 0.7),
    },
    "music": {
        "PO-mean": (1 / 3, 1 / 3, 1 / 3),
        "PO-acc": (0.7, 0.3, 0.0),
        "PO-nov": (0.15, 0.85, 0.0),
        "PO-div": (0.45, 0.05, 0.5),
    },
}


@dataclass(frozen=True)
class Settings:
    """How methods are trained and measured. `Study` explains each of these."""

    holdout: Any = "random"
    objectives: Any = PAPER_OBJECTIVES
    constituents: Any = "auto"
    probe: float | Literal["auto"] = "auto"
    negatives: int | Literal["all"] | None = None
    candidates: int | Literal["all"] = 256
    min_raters: int | Literal["auto"] = "auto"
    max_users: int = 6500
    cutoff: int | Literal["auto"] = "auto"
    distance: Any = "auto"
    map_counts: Literal["after", "before"] = "after"
    picks: Literal["films", "music"] = "films"

    def __post_init__(self) -> None:
        require("probe", self.probe, Numbers(1e-6, 0.5), "auto")
        require("negatives", self.negatives, Numbers(1, whole=True), "all", None)
        require("candidates", self.candidates, Numbers(20, whole=True), "all")
        require("min_raters", self.min_raters, Numbers(0, whole=True), "auto")
        require("max_users", self.max_users, Numbers(10, whole=True))
        require("cutoff", self.cutoff, Numbers(1, 10, whole=True), "auto")
        require("map_counts", self.map_counts, "after", "before")
        require("picks", self.picks, *PICKS)
        if not isinstance(self.distance, pd.DataFrame):
            require("distance", self.distance, "auto", "attributes", "audience", "similarity")
        if not (isinstance(self.objectives, dict | list | tuple) and 1 < len(self.objectives) < 6):
            raise InputError('objectives must be a list of two to five, as in ["ndcg", "novelty"].')
        if not (isinstance(self.constituents, str) and self.constituents == "auto"):
            _set_names(self)

    @property
    def sampled(self) -> bool:
        """Whether each held-out item is ranked among negatives, as in the paper."""
        return self.negatives is not None


@dataclass(frozen=True)
class SearchSettings:
    """How hybrids are evolved. `Study.evolve` explains each of these."""

    generations: int = 80
    population: int = 100
    signed: bool = True
    rerank: bool = True
    floor: float = 0.5
    operators: Literal["smooth", "paper"] = "smooth"
    constituents: tuple[str, ...] = ()
    seed: int | None = None

    def __post_init__(self) -> None:
        require("generations", self.generations, Numbers(0, whole=True))
        require("population", self.population, Numbers(4, 2000, whole=True))
        require("signed", self.signed, True, False)
        require("rerank", self.rerank, True, False)
        require("floor", self.floor, Numbers(0, 1))
        require("operators", self.operators, "smooth", "paper")
        require("seed", self.seed, Numbers(0, whole=True), None)
        _set_names(self)


Either = TypeVar("Either", Settings, SearchSettings)


def preset_values(preset: str, feedback: Feedback) -> tuple[Settings, SearchSettings]:
    """A preset's values. For play counts, "paper" is the paper's Last.fm set-up."""
    if require("preset", preset, "default", "paper") == "default":
        return Settings(), SearchSettings()
    settings = Settings(
        constituents=PAPER_CONSTITUENTS,
        probe=0.014,
        negatives=1000,
        distance="similarity",
        map_counts="before",
    )
    search = SearchSettings(300, signed=False, rerank=False, floor=0.0, operators="paper")
    if feedback == "counts":
        six = tuple(name for name in PAPER_CONSTITUENTS if name not in ("WIKNN", "IAKNN"))
        return replace(settings, constituents=six, picks="music"), replace(search, generations=800)
    return settings, search


def changed(settings: Either, changes: dict[str, Any]) -> Either:
    """A copy with some values replaced."""
    for name in changes:
        require("A setting's name", name, *vars(settings))
    return replace(settings, **changes)


def _set_names(settings: Settings | SearchSettings) -> None:
    if not pd.api.types.is_list_like(names := settings.constituents):
        raise InputError(f"constituents must be a list of names, not {names!r:.60}.")
    object.__setattr__(settings, "constituents", tuple(dict.fromkeys(names)))
