"""The choices that make a study. A preset is nothing more than a set of values for them."""

from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, Literal, TypeVar

from hybridlib.data.feedback import Feedback
from hybridlib.errors import InputError

PAPER_CONSTITUENTS = (
    *("PureSVD50", "PureSVD150", "TopPop", "WRMF"),
    *("WIKNN", "WUKNN", "UAKNN", "IAKNN"),
)

# Priorities for (accuracy, novelty, diversity), from the paper's section 5.3.
FILM_PICKS = {
    "PO-mean": (1 / 3, 1 / 3, 1 / 3),
    "PO-acc": (0.85, 0.1, 0.05),
    "PO-acc2": (0.7, 0.3, 0.0),
    "PO-nov": (0.15, 0.85, 0.0),
    "PO-div": (0.15, 0.15, 0.7),
}
MUSIC_PICKS = {
    "PO-mean": (1 / 3, 1 / 3, 1 / 3),
    "PO-acc": (0.7, 0.3, 0.0),
    "PO-nov": (0.15, 0.85, 0.0),
    "PO-div": (0.45, 0.05, 0.5),
}


@dataclass(frozen=True)
class Settings:
    """How methods are trained and measured. Pass any of these to `Study`."""

    constituents: tuple[str, ...] = (*PAPER_CONSTITUENTS, "EASE", "DampedEASE")
    probe: float | Literal["auto"] = "auto"  # the share of ratings held out for each split
    negatives: int | Literal["all"] = 1000
    distance: Literal["attributes", "audience", "similarity"] = "attributes"
    map_counts: Literal["after", "before"] = "after"  # the split
    picks: Literal["films", "music"] = "films"  # the priority vectors of Table 1, or of Table 2

    def __post_init__(self) -> None:
        probe_ok = self.probe == "auto" or _between(self.probe, 1e-6, 0.5)
        _require(self, "probe", probe_ok, '"auto" or a share above 0 and up to 0.5')
        negatives_ok = self.negatives == "all" or is_whole(self.negatives, 1)
        _require(self, "negatives", negatives_ok, '"all" or a whole number from 1 up')
        _one_of(self, "distance", "attributes", "audience", "similarity")
        _one_of(self, "map_counts", "after", "before")
        _one_of(self, "picks", "films", "music")
        _set_names(self)


@dataclass(frozen=True)
class SearchSettings:
    """How hybrids are evolved. Pass any of these to `Study.evolve`."""

    generations: int = 80
    population: int = 100
    signed: bool = True  # weights from −1 to 1, not 0 to 1
    rerank: bool = True  # add the re-ranking gene
    floor: float = 0.5  # the least recall allowed, as a share of the best constituent's
    operators: Literal["smooth", "paper"] = "smooth"
    constituents: tuple[str, ...] = ()  # those that may get a weight; empty for all

    def __post_init__(self) -> None:
        _require(self, "generations", is_whole(self.generations, 0), "a whole number from 0 up")
        population_ok = is_whole(self.population, 4) and self.population <= 2000
        _require(self, "population", population_ok, "a whole number from 4 to 2000")
        _require(self, "floor", _between(self.floor, 0, 1), "a share from 0 to 1")
        _one_of(self, "signed", True, False)
        _one_of(self, "rerank", True, False)
        _one_of(self, "operators", "smooth", "paper")
        _set_names(self)


Either = TypeVar("Either", Settings, SearchSettings)


def preset_values(preset: str, feedback: Feedback) -> tuple[Settings, SearchSettings]:
    """A preset's values. For play counts, "paper" is the paper's Last.fm set-up."""
    if preset == "default":
        return Settings(), SearchSettings()
    if preset != "paper":
        raise InputError(f'There is no preset {preset!r}: use "default" or "paper".')
    settings = Settings(PAPER_CONSTITUENTS, 0.014, distance="similarity", map_counts="before")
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
        raise InputError(f"{name} must be {expected}, not {getattr(settings, name)!r}.")


def _one_of(settings: object, name: str, *choices: object) -> None:
    _require(settings, name, getattr(settings, name) in choices, " or ".join(map(repr, choices)))


def _set_names(settings: Settings | SearchSettings) -> None:
    _require(
        settings, "constituents", not isinstance(settings.constituents, str), "a list of names"
    )
    object.__setattr__(settings, "constituents", tuple(dict.fromkeys(settings.constituents)))
