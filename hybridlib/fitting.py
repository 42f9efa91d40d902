"""Trains the constituents on both splits, and sets up the ranking for each."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from hybridlib.blending.distances import item_vectors, tell_apart, with_table
from hybridlib.blending.ranker import Ranker
from hybridlib.data.dataset import Dataset
from hybridlib.errors import InputError, require
from hybridlib.holdout import holdout_kind
from hybridlib.imported import read_scores
from hybridlib.protocol import Split, random_order
from hybridlib.recommenders import BUILT_IN, CALIBRATOR, TIME_AWARE, Scorer, Unsuitable, plugins
from hybridlib.recommenders.ease import LARGEST_INVERSE
from hybridlib.recommenders.interface import shuffle_keys
from hybridlib.runtime import on_all_cores, progress, require_memory
from hybridlib.settings import Settings

LARGEST_TABLE = 7000  # distinct item vectors whose distances are kept: 0.2 GB for each split
MIN_RATERS = 5


def settled(settings: Settings, data: Dataset) -> tuple[Settings, list[str]]:
    """The settings with the constituents and the distance chosen for this data, and notes on it."""
    notes, attributes = [], {"IAKNN": data.item_attributes, "UAKNN": data.user_attributes}
    flat = [name for name, a in attributes.items() if a is not None and not tell_apart(a)]
    if settings.constituents == "auto":
        given = settings.objectives
        timed = holdout_kind(settings.holdout) in ("time", "dates")
        unused = flat + ([] if timed else [*TIME_AWARE])
        if "calibration" not in (given.values() if isinstance(given, Mapping) else given):
            unused.append(CALIBRATOR)
        names = [name for name in BUILT_IN if name not in unused]
        settings = replace(settings, constituents=names)
        notes = [f"{each} is left out, because its attributes are all the same." for each in flat]
    for name in settings.constituents:
        require("A constituent that is not in recommenders", name, *BUILT_IN)
    if isinstance(settings.distance, str) and settings.distance == "auto":
        useful = tell_apart(data.item_attributes)
        settings = replace(settings, distance="attributes" if useful else "audience")
    return settings, notes


def fit(
    data: Dataset, splits: Mapping[str, Split], settings: Settings, own: Mapping, quiet: bool
) -> tuple[dict[str, Ranker], list[str]]:
    """A ranker for each split, and notes on what was left out or adjusted."""
    names = [*settings.constituents, *own]
    if twice := set(own) & {*settings.constituents, CALIBRATOR}:
        raise InputError(f"{twice.pop()!r} names a built-in recommender: choose other text.")
    _check_size(splits, settings, len(names))
    left_out: dict[str, str] = {}

    def scorer(name: str, split: Split) -> Scorer:
        if name not in own:
            return BUILT_IN[name](split.train)
        if callable(own[name]):
            return plugins.isolated(name, own[name], split.train)
        table = read_scores(name, own[name][split.name], data, split)
        return plugins.from_table(table, split.train)

    def train(some: Any, split: Split) -> dict[str, Scorer]:
        scorers = {}
        for name in some:
            try:
                scorers[name] = scorer(name, split)
            except Unsuitable as reason:
                left_out[name] = f"{name} is left out, because {reason}."
            bar.update()
        return scorers

    def built_in(split: Split) -> Ranker:
        ranker, tabulated = _ranker(data, split, settings)
        split = replace(split, train=replace(split.train, eligible=ranker.eligible))
        scorers = train(settings.constituents, split)  # first, while the table takes no memory
        return replace(ranker, scorers=scorers, vectors=with_table(ranker.vectors, tabulated))

    # Each job gets one thread for its linear algebra, whose rounding would otherwise depend on the
    # number of cores. The cores are kept busy with whole jobs instead.
    with threadpool_limits(1, "blas"), progress("Training", 2 * len(names), quiet) as bar:
        plugged_in = [train(own, split) for split in splits.values()]  # may not be safe in threads
        rankers = on_all_cores(built_in, splits.values())
    kept = [name for name in names if name not in left_out]
    if not kept:
        raise InputError("No constituent can work on this data: name others in constituents.")
    fitted = {}
    for split, ranker, extra in zip(splits, rankers, plugged_in, strict=True):
        scorers = {name: {**ranker.scorers, **extra}[name] for name in kept}
        # Each constituent's own list must fit among the candidates.
        fitted[split] = replace(ranker, scorers=scorers, width=max(ranker.width, 20 * len(kept)))
    notes = [left_out[name] for name in names if name in left_out]
    return fitted, notes + splits["validation"].train.notes


def _ranker(data: Dataset, split: Split, settings: Settings) -> tuple[Ranker, int]:
    """All but its scorers and its table of distances, and how many profiles that should hold."""
    train, size = split.train, len(data.items)
    ties = shuffle_keys(np.arange(size), train.seed)
    popular = np.lexsort((ties, -train.raters)).astype(np.int32)
    vectors = item_vectors(data, train, settings.distance, popular)
    profiles = np.maximum.accumulate(vectors.profile[popular]) + 1  # among the first so many items
    if settings.sampled:  # no item is favoured, and none is cut
        order = random_order(size, np.random.default_rng([train.seed, 3])).astype(np.int32)
        tabulated = profiles[-1] * (profiles[-1] <= 1.75 * LARGEST_TABLE)
        return Ranker({}, vectors, order, size, size, split.length, False), tabulated

    raters = train.raters[popular]
    if settings.min_raters == "auto":  # lower where rare items hold over a third of the ratings
        least = min(MIN_RATERS, raters[np.searchsorted(np.cumsum(raters), 2 / 3 * raters.sum())])
        eligible = np.count_nonzero((raters >= least) & (profiles <= LARGEST_TABLE))
        if eligible < np.count_nonzero(raters >= least):
            train.notes.append(
                f"Lists draw on the {eligible:,} most rated items, whose distances fit in a table. "
                "min_raters lifts that limit, at a cost in speed."
            )
    else:
        eligible = np.count_nonzero(raters >= settings.min_raters)
    width = size if settings.candidates == "all" else settings.candidates
    tabulated = min(profiles[max(int(eligible), 1) - 1], LARGEST_TABLE)
    return Ranker({}, vectors, popular, int(eligible), width, split.length, True), tabulated


def _check_size(splits: Mapping[str, Split], settings: Settings, constituents: int) -> None:
    most = np.inf if settings.sampled or settings.candidates == "all" else settings.candidates
    candidates = sum(len(s.users) * min(int(s.choices.max()), most) for s in splits.values())
    stars = splits["test"].train.stars
    models = 60 * stars.nnz + 8 * min(*stars.shape, LARGEST_INVERSE) ** 2 + 4000 * sum(stars.shape)
    fix = f"load fewer ratings, or lower {'probe' if settings.sampled else 'max_users'}"
    require_memory(candidates * (4 * constituents + 8) + models, fix)
