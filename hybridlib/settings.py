"""The choices that make a study. A preset is nothing more than a set of values for them."""

from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, Literal, TypeVar

import pandas as pd

from hybridlib.data.feedback import Feedback
from hybridlib.errors import InputError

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
        probe_ok = self.probe == "auto" or _between(self.probe, 1e-6, 0.5)
        _require(self, "probe", probe_ok, '"auto" or a share above 0 and up to 0.5')
        several = (
            isinstance(self.objectives, dict | list | tuple) and 2 <= len(self.objectives) <= 5
        )
        _require(
            self, "objectives", several, 'a list of two to five, such as ["accuracy", "novelty"]'
        )
        _count(self, "negatives", 1, "all", None)
        _count(self, "candidates", 20, "all")
        _count(self, "min_raters", 0, "auto")
        _count(self, "max_users", 10)
        _one_of(self, "cutoff", "auto", *range(1, 11))
        if not isinstance(self.distance, pd.DataFrame):
            _one_of(self, "distance", "auto", "attributes", "audience", "similarity")
        _one_of(self, "map_counts", "after", "before")
        _one_of(self, "picks", *PICKS)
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
        _count(self, "generations", 0)
        population_ok = is_whole(self.population, 4) and self.population <= 2000
        _require(self, "population", population_ok, "a whole number from 4 to 2000")
        _require(self, "floor", _between(self.floor, 0, 1), "a share from 0 to 1")
        _one_of(self, "signed", True, False)
        _one_of(self, "rerank", True, False)
        _one_of(self, "operators", "smooth", "paper")
        _count(self, "seed", 0, None)
        _set_names(self)


Either = TypeVar("Either", Settings, SearchSettings)


def preset_values(preset: str, feedback: Feedback) -> tuple[Settings, SearchSettings]:
    """A preset's values. For play counts, "paper" is the paper's Last.fm set-up."""
    if preset == "default":
        return Settings(), SearchSettings()
    if preset != "paper":
        raise InputError(f'There is no preset {preset!r}: use "default" or "paper".')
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
    names = [field.name for field in fields(settings)]
    for name in changes:
        if name not in names:
            raise InputError(f"There is no setting {name!r} here: use one of {', '.join(names)}.")
    return replace(settings, **changes)


def is_whole(value: object, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def _between(value: object, low: float, high: float) -> bool:
    return isinstance(value, Real) and low <= float(value) <= high


def _require(settings: object, name: str, ok: bool, expected: str) -> None:
    if not ok:
        raise InputError(f"{name} must be {expected}, not {getattr(settings, name)!r:.60}.")


def _is_among(value: object, choices: tuple) -> bool:
    return (value is None or pd.api.types.is_scalar(value)) and value in choices


def _one_of(settings: object, name: str, *choices: object) -> None:
    ok = _is_among(getattr(settings, name), choices)
    _require(settings, name, ok, " or ".join(map(repr, choices)))


def _count(settings: object, name: str, least: int, *others: object) -> None:
    value = getattr(settings, name)
    expected = " or ".join([f"a whole number from {least} up", *map(repr, others)])
    _require(settings, name, is_whole(value, least) or _is_among(value, others), expected)


def _set_names(settings: Settings | SearchSettings) -> None:
    names = settings.constituents
    _require(settings, "constituents", pd.api.types.is_list_like(names), "a list of names")
    object.__setattr__(settings, "constituents", tuple(dict.fromkeys(names)))
