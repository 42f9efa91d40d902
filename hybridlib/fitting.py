"""Train the constituents on both splits and score the cases."""

from collections.abc import Mapping

import numpy as np
from threadpoolctl import threadpool_limits

from hybridlib.blending.arena import Arena, score_cases
from hybridlib.distances import item_distances
from hybridlib.errors import InputError
from hybridlib.machine import on_all_cores, progress, require_memory
from hybridlib.protocol import Split, candidate_count
from hybridlib.recommenders import BUILT_IN, Recommender, Scorer, Training, Unsuitable
from hybridlib.recommenders.ease import LARGEST_INVERSE
from hybridlib.settings import Settings


def fit_arenas(
    splits: Mapping[str, Split], settings: Settings, own: Mapping[str, Recommender], quiet: bool
) -> tuple[dict[str, Arena], list[str]]:
    """An arena for each split, and notes on what was left out or adjusted."""
    for name in settings.constituents:
        if name not in BUILT_IN:
            raise InputError(
                f"There is no built-in constituent {name!r}: use {', '.join(BUILT_IN)}, or pass "
                "your own in recommenders."
            )
    built_in = {name: BUILT_IN[name] for name in settings.constituents}
    names = [*built_in, *own]
    _check_size(splits, settings, len(names))
    left_out: dict[str, str] = {}
    trains = [split.train for split in splits.values()]

    # Each job gets one thread for its linear algebra, whose rounding would otherwise depend on the
    # number of cores. The cores are kept busy with whole jobs instead.
    with threadpool_limits(1, "blas"):
        with progress("Training", len(names) * len(trains), quiet) as bar:

            def fit(recommenders: Mapping[str, Recommender], train: Training) -> dict[str, Scorer]:
                scorers = {}
                for name, recommender in recommenders.items():
                    try:
                        scorers[name] = _checked(name, recommender(train))
                    except Unsuitable as reason:
                        left_out[name] = f"{name} is left out, because {reason}."
                    bar.update()
                return scorers

            own_scorers = [fit(own, train) for train in trains]  # may not be safe in threads
            fitted = on_all_cores(
                lambda train: (fit(built_in, train), item_distances(train, settings.distance)),
                trains,
            )

        kept = [name for name in names if name not in left_out]
        if not kept:
            raise InputError("No constituent can work on this data: name others in constituents.")
        arenas = {}
        with progress("Scoring", sum(len(split.users) for split in splits.values()), quiet) as bar:
            for i, (label, split) in enumerate(splits.items()):
                scorers = {name: (fitted[i][0] | own_scorers[i])[name] for name in kept}
                rng = np.random.default_rng([split.train.seed, 1 + i])
                cases = score_cases(split, scorers, settings.negatives, rng, bar)
                arenas[label] = Arena(split, scorers, fitted[i][1], cases)
    return arenas, [left_out[name] for name in names if name in left_out] + trains[0].notes


def _checked(name: str, scorer: Scorer) -> Scorer:
    if not callable(scorer):
        raise InputError(
            f"{name} returned a {type(scorer).__name__} from training: return a function that "
            "takes users and gives their scores."
        )
    return scorer


def _check_size(splits: Mapping[str, Split], settings: Settings, constituents: int) -> None:
    candidates = sum(len(s.users) * candidate_count(s, settings.negatives) for s in splits.values())
    train = splits["test"].train
    models = 60 * train.stars.nnz + 8 * min(*train.stars.shape, LARGEST_INVERSE) ** 2
    factors = 4000 * sum(train.stars.shape)
    require_memory(
        candidates * (4.5 * constituents + 16) + models + factors,
        f"lower probe, or negatives (now {settings.negatives!r})",
    )
