"""How far apart two items are: 1 − the cosine of their sets of attributes, or of users."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from hybridlib.data.feedback import LIKED
from hybridlib.machine import compiled
from hybridlib.recommenders import Training

LARGEST_TABLE = 12_000  # profiles: 0.6 GB


class Distances(NamedTuple):
    """Items with the same set share a profile, and distances are between profiles."""

    profile: np.ndarray  # of each item
    starts: np.ndarray  # profile p is the set members[starts[p]:starts[p + 1]]
    members: np.ndarray
    room: np.ndarray  # where `tabulate` may list the profiles that hold each member
    similarity: bool  # the cosine itself, as the paper's equation 9 has it
    mean: float  # stands in wherever an item's set is empty
    table: np.ndarray  # every pair of profiles, flat; empty if that would be too large

    def between(self, items: np.ndarray) -> np.ndarray:
        """The square table for the items with these row numbers."""
        profiles, keys = np.unique(self.profile[items], return_inverse=True)
        return _table(self, profiles).reshape(len(profiles), -1)[np.ix_(keys, keys)]

    def scratch(self) -> tuple[np.ndarray, np.ndarray]:
        """Working space for `tabulate`."""
        return self.room.copy(), np.empty(len(self.members), np.uint32)


def item_distances(train: Training, kind: str) -> Distances:
    """Distances by "attributes" or by "audience", or the paper's "similarity" of likers."""
    if kind == "similarity":
        sets = (train.stars >= LIKED).T.tocsr()
    elif kind == "attributes" and train.item_attributes is not None:
        sets = train.item_attributes
    else:
        sets = train.seen.T.tocsr()

    sizes = np.diff(sets.indptr)
    n = int(np.count_nonzero(sizes))
    total = np.bincount(sets.indices, np.repeat(np.maximum(sizes, 1) ** -0.5, sizes))
    cosine = float((np.sum(total**2) - n) / max(n * (n - 1), 1))  # the mean over pairs

    profile, distinct = _profiles(sets, train.popularity)
    holders = np.bincount(distinct.indices, minlength=sets.shape[1])
    distances = Distances(
        profile,
        distinct.indptr.astype(np.int64),
        distinct.indices.astype(np.uint32),
        np.cumsum(holders) - holders,
        kind == "similarity",
        cosine if kind == "similarity" else 1 - cosine,
        np.empty(0, np.float32),
    )
    if distinct.shape[0] > LARGEST_TABLE:
        return distances
    return distances._replace(
        table=_table(distances, np.arange(distinct.shape[0], dtype=np.uint32))
    )


def _profiles(
    sets: sparse.csr_array, popularity: np.ndarray
) -> tuple[np.ndarray, sparse.csr_array]:
    """Number the distinct sets, popular first, so that the most used distances lie together."""
    numbers: dict[bytes, int] = {}
    profile = np.empty(sets.shape[0], np.uint32)
    for item in np.argsort(-popularity, kind="stable"):
        members = sets.indices[sets.indptr[item] : sets.indptr[item + 1]]
        profile[item] = numbers.setdefault(members.tobytes(), len(numbers))
    return profile, sets[np.unique(profile, return_index=True)[1]]


def _table(distances: Distances, profiles: np.ndarray) -> np.ndarray:
    table = np.empty(len(profiles) ** 2, np.float32)
    tabulate(distances, profiles, distances.scratch(), table)
    return table


@compiled
def tabulate(d: Distances, profiles: np.ndarray, scratch: tuple, table: np.ndarray) -> None:
    """Fill the flat square `table` with the distances between these distinct profiles."""
    ends, holders = scratch
    n = len(profiles)
    for a in range(n):
        # Join the list of holders of each member, and count the overlap with all who are on it.
        row = table[a * n : a * n + a + 1]
        row[:] = 0
        mine = d.members[d.starts[profiles[a]] : d.starts[profiles[a] + 1]]
        for member in mine:
            holders[ends[member]] = a
            ends[member] += 1
            for b in holders[d.room[member] : ends[member]]:
                row[b] += 1
        for b in range(a + 1):
            sizes = len(mine) * (d.starts[profiles[b] + 1] - d.starts[profiles[b]])
            cosine = row[b] / np.sqrt(np.float32(sizes))
            value = d.mean if sizes == 0 else cosine if d.similarity else 1 - cosine
            row[b] = table[b * n + a] = value
    for profile in profiles:
        for member in d.members[d.starts[profile] : d.starts[profile + 1]]:
            ends[member] = d.room[member]
