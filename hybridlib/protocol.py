"""The protocol decides who gets a list, and which items count as hits. See lessons 1 and 6.

By default each user gets one list, and all their relevant held-out items count. The paper has a
list for each relevant held-out item, which is ranked among unrated negatives.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from hybridlib.data.dataset import Dataset
from hybridlib.data.feedback import relevance_threshold, to_stars
from hybridlib.errors import InputError
from hybridlib.holdout import TEST, assign_roles, holdout_kind, probe_share
from hybridlib.recommenders.interface import Training, shuffle_keys
from hybridlib.settings import Settings

SPLITS = ("validation", "test")
FEWEST_RELEVANT = 10


@dataclass(frozen=True, eq=False)
class Split:
    """What one split trains on, and its cases. A case is a user who gets a list."""

    name: str
    train: Training
    trained_on: np.ndarray  # true for those of `data.ratings` that are in `train`
    probe: np.ndarray  # positions in `data.ratings` of all that is held out, relevant or not
    rated: Training  # training and probe together
    users: np.ndarray  # of each case, in ascending order
    relevant: sparse.csr_array  # case × item
    negatives: int | str | None
    cutoff: int = 10  # accuracy looks at this many places

    @property
    def length(self) -> int:
        """The number of places in a list."""
        return 2 * self.cutoff

    @cached_property
    def choices(self) -> np.ndarray:
        """How many items could be in each case's list."""
        size = self.train.stars.shape[1]
        if self.negatives is None:
            return size - np.diff(self.train.stars.indptr)[self.users]
        unrated = size - np.diff(self.rated.stars.indptr)[self.users]
        return 1 + (unrated if self.negatives == "all" else np.minimum(unrated, self.negatives))

    def guessing(self, n: int) -> np.ndarray:
        """Each case's expected recall@n from a random list."""
        return np.minimum(n / self.choices, 1)

    def chance(self, n: int) -> float:
        return float(self.guessing(n).mean())


def make_splits(data: Dataset, settings: Settings, seed: int) -> dict[str, Split]:
    """Validation trains on neither probe, and the test on all but its own.

    Nothing about validation depends on the test probe, not even the rating scale, unless the
    settings ask for the paper's mapping of counts before the split.
    """
    (users, items), values = data.pairs, data.values
    roles = assign_roles(data, settings, seed)
    scale = values[roles < TEST]

    def stars(rows: np.ndarray) -> np.ndarray:
        if data.feedback == "counts" and settings.map_counts == "before":
            return data.stars[rows]
        return to_stars(data.feedback, users[rows], values[rows], scale)

    rows = [np.flatnonzero(roles <= role) for role in range(3)]
    mapped = [stars(part) for part in rows]
    known = [_training(data, *both, seed) for both in zip(rows, mapped, strict=True)]
    threshold = relevance_threshold(data.feedback, mapped[1], settings.sampled)
    splits = {}
    for role, name in enumerate(SPLITS, start=1):
        held_out = roles[rows[role]] == role
        hits = rows[role][held_out & (mapped[role] >= threshold)]
        if len(hits) < FEWEST_RELEVANT:
            raise _too_few(data, settings, name, len(hits), int(np.sum(mapped[2] >= threshold)))
        if settings.sampled:
            owners, sizes = users[hits], np.ones(len(hits), int)
        else:
            some = np.unique(users[hits])
            some = some[np.argsort(shuffle_keys(some, seed + 1))[: settings.max_users]]
            hits = hits[np.isin(users[hits], some)]
            owners, sizes = np.unique(users[hits], return_counts=True)
        pairs = np.ones(len(hits), bool), items[hits], np.cumsum([0, *sizes]).astype(np.int32)
        relevant = sparse.csr_array(pairs, (len(owners), len(data.items)))
        train, rated, probe = known[role - 1], known[role], rows[role][held_out]
        splits[name] = Split(
            name, train, roles < role, probe, rated, owners, relevant, settings.negatives
        )
    cutoff = _cutoff(splits, data) if settings.cutoff == "auto" else int(settings.cutoff)
    return {name: replace(split, cutoff=cutoff) for name, split in splits.items()}


def _training(data: Dataset, rows: np.ndarray, stars: np.ndarray, seed: int) -> Training:
    """From these rows of `data.ratings`. A rating of 0 is stored: it was seen."""
    users, items = data.pairs
    starts = np.searchsorted(users[rows], np.arange(len(data.users) + 1)).astype(np.int32)
    where, shape = (items[rows], starts), (len(data.users), len(data.items))
    return Training(
        sparse.csr_array((stars.astype(np.float32), *where), shape),
        data.item_attributes,
        data.user_attributes,
        seed,
        data.users.index,
        data.items.index,
        None if data.times is None else sparse.csr_array((data.times[rows], *where), shape),
    )


def _cutoff(splits: dict[str, Split], data: Dataset) -> int:
    """10, or fewer places where the choice is so small that guessing would do well."""
    for split in splits.values():
        perfect = np.mean(1 / np.diff(split.relevant.indptr))  # the best recall@1 that there is
        if split.chance(1) > 0.7 * perfect:
            fix = "add items that users have not rated"
            if len(data.ratings) == len(data.users) * len(data.items):
                fix = (
                    "every user has a value for every item, so if 0 means no, load the data with "
                    'feedback="binary", and if a code means "not rated", name it with missing='
                )
            raise InputError(
                f"There is nothing to choose between, with a median of "
                f"{np.median(split.choices):g} candidates for a list and most of them relevant, so "
                f"guessing would do as well as any method: {fix}."
            )
    return next((n for n in (10, 5, 3, 2) if splits["validation"].chance(n) <= 0.3), 1)


def _too_few(data: Dataset, settings: Settings, split: str, found: int, total: int) -> InputError:
    fix, enough = "add data", 3 * FEWEST_RELEVANT / max(total, 1)
    if total < 0.05 * len(data.ratings) and data.feedback == "ratings":
        fix = (
            f"only {total} of {len(data.ratings):,} ratings are near the top of the scale, so if "
            'they are counts, load them with feedback="counts"'
        )
    elif holdout_kind(settings.holdout) in ("dates", "given"):
        fix = "choose a holdout with more ratings in that probe"
    elif probe_share(data, settings) < enough <= 0.4 and len(data.ratings) >= 3 * len(data.users):
        fix = f"pass probe={np.ceil(100 * enough) / 100:g}"
    return InputError(
        f"There is too little data to evaluate, with {found} relevant items in the {split} probe "
        f"where {FEWEST_RELEVANT} are needed: {fix}."
    )


def draw_unrated(
    rated: sparse.csr_array, users: np.ndarray, n: int, rng: np.random.Generator
) -> np.ndarray:
    """For each of these users, n distinct items that they have not rated, padded with −1."""
    rows = np.full((len(users), n), -1, np.int32)
    for row, user in zip(rows, users, strict=True):
        seen = rated.indices[rated.indptr[user] : rated.indptr[user + 1]]
        unrated = rated.shape[1] - len(seen)
        drawn = np.arange(unrated) if unrated <= n else rng.choice(unrated, n, False)
        # The k-th unrated item is k plus the number of rated items that come before it.
        row[: len(drawn)] = drawn + np.searchsorted(seen - np.arange(len(seen)), drawn, "right")
    return rows


def sampled_candidates(split: Split) -> np.ndarray:
    """The paper's candidates: each case's relevant item and its negatives, in a random order."""
    rng = np.random.default_rng([split.train.seed, 1 + SPLITS.index(split.name)])
    negatives = draw_unrated(split.rated.stars, split.users, split.choices.max() - 1, rng)
    items = np.column_stack([split.relevant.indices, negatives]).astype(np.int32)
    for row in items:
        row[:] = row[random_order(len(row), rng)]
    return items


def random_order(n: int, rng: np.random.Generator) -> np.ndarray:
    """A permutation. Saved frontiers depend on how it is drawn, which is in blocks of 16."""
    return np.argsort(-rng.permutation(n + -n % 16)[:n])
