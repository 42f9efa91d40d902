"""The evaluation protocol: two probes, their relevant items, and negatives to rank them among."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hybridlib.data.dataset import Dataset
from hybridlib.data.feedback import relevance_threshold, to_stars
from hybridlib.errors import InputError
from hybridlib.recommenders import Training
from hybridlib.settings import Settings

SPLITS = ("validation", "test")
PAPER_PROBE, LARGEST_PROBE = 0.014, 0.1
WANTED_CASES, FEWEST_CASES = 1500, 10


@dataclass(frozen=True, eq=False)
class Split:
    """What one split trains on, and its cases: a user and a held-out item that is relevant."""

    train: Training
    probe: np.ndarray  # positions in `data.ratings` of all that is held out, relevant or not
    rated: sparse.csr_array  # training and probe together: never used as negatives
    users: np.ndarray  # of each case, in ascending order
    targets: np.ndarray


def probe_share(data: Dataset, settings: Settings) -> float:
    """The paper's 1.4%, or more where that would give too few cases to search on."""
    if settings.probe != "auto":
        return settings.probe
    relevant = int(np.sum(data.stars >= relevance_threshold(data.feedback, data.stars)))
    wanted = np.ceil(100 * WANTED_CASES / max(relevant, 1)) / 100
    return (
        PAPER_PROBE if relevant * PAPER_PROBE >= WANTED_CASES else min(float(wanted), LARGEST_PROBE)
    )


def make_splits(data: Dataset, settings: Settings, seed: int) -> dict[str, Split]:
    """Hold out a test probe, and then a validation probe from what remains.

    Nothing about validation depends on the test probe, not even the rating scale, unless the
    settings ask for the paper's mapping of counts before the split.
    """
    (users, items), values = data.pairs, data.values
    share = probe_share(data, settings)
    shuffled = np.random.default_rng([seed, 0]).permutation(len(values))
    n_test = round(share * len(values))
    n_validation = round(share * (len(values) - n_test))
    role = np.zeros(len(values), np.int8)  # 0 for training, 1 for validation, 2 for test
    role[shuffled[:n_test]] = 2
    role[shuffled[n_test : n_test + n_validation]] = 1
    scale = values[role < 2]

    def stars(rows: np.ndarray) -> np.ndarray:
        if data.feedback == "counts" and settings.map_counts == "before":
            return data.stars[rows]
        return to_stars(data.feedback, users[rows], values[rows], scale)

    rows = [np.flatnonzero(role <= level) for level in range(3)]
    mapped = [stars(part) for part in rows]
    matrices = [star_matrix(data, *both) for both in zip(rows, mapped, strict=True)]
    threshold = relevance_threshold(data.feedback, mapped[1])
    splits = {}
    for level, name in enumerate(SPLITS, start=1):
        held_out = role[rows[level]] == level
        cases = rows[level][held_out & (mapped[level] >= threshold)]
        if len(cases) < FEWEST_CASES:
            raise InputError(
                f"There is too little data to evaluate, with {len(cases)} relevant items in the "
                f"{name} probe where {FEWEST_CASES} are needed: add data, or raise probe from "
                f"{share:g} towards 0.5."
            )
        train = Training(
            matrices[level - 1],
            data.item_attributes,
            data.user_attributes,
            seed,
            data.users.index,
            data.items.index,
        )
        probe = rows[level][held_out]
        splits[name] = Split(train, probe, matrices[level], users[cases], items[cases])
    return splits


def star_matrix(data: Dataset, rows: np.ndarray, stars: np.ndarray) -> sparse.csr_array:
    """Users × items, from these rows of `data.ratings`. A rating of 0 is stored: it was seen."""
    users, items = data.pairs
    starts = np.searchsorted(users[rows], np.arange(len(data.users) + 1)).astype(np.int32)
    shape = (len(data.users), len(data.items))
    return sparse.csr_array((stars.astype(np.float32), items[rows], starts), shape)


def candidate_count(split: Split, negatives: int | str) -> int:
    """The most candidates that any case has: its target and its negatives."""
    unrated = split.rated.shape[1] - int(np.diff(split.rated.indptr)[split.users].min())
    return 1 + (unrated if isinstance(negatives, str) else min(negatives, unrated))


def draw_candidates(split: Split, negatives: int | str, rng: np.random.Generator) -> np.ndarray:
    """A row for each case: its target, then distinct items its user never rated, padded with −1."""
    wanted = candidate_count(split, negatives) - 1
    candidates = np.full((len(split.users), 1 + wanted), -1, np.int32)
    candidates[:, 0] = split.targets
    starts, items = split.rated.indptr, split.rated.indices
    for row, user in zip(candidates, split.users, strict=True):
        rated = items[starts[user] : starts[user + 1]]
        unrated = split.rated.shape[1] - len(rated)
        drawn = np.arange(unrated) if unrated <= wanted else rng.choice(unrated, wanted, False)
        # The n-th unrated item is n plus the number of rated items that come before it.
        row[1 : 1 + len(drawn)] = drawn + np.searchsorted(
            rated - np.arange(len(rated)), drawn, side="right"
        )
    return candidates
