"""Nearest-neighbour models, by ratings or by attributes, as MyMediaLite defined them in 2012."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from hybridlib.recommenders.interface import Scorer, Training, Unsuitable, Users
from hybridlib.runtime import chunks, compiled

NEIGHBOURS = 80
MOST_OVERLAPS = 1e11  # a few minutes of counting


def wiknn(train: Training, k: int = NEIGHBOURS) -> Scorer:
    """Sum the similarities of an item's nearest items that the user has rated."""
    return _item_knn(train, train.seen.T.tocsr(), k, weighted=True)


def iaknn(train: Training, k: int = NEIGHBOURS) -> Scorer:
    """Count an item's nearest items, by attributes, that the user has rated."""
    if train.item_attributes is None:
        raise Unsuitable("the items have no attributes")
    return _item_knn(train, train.item_attributes, k, weighted=False)


def genre_match(train: Training) -> Scorer:
    """Twice an item's mean cosine with all that the user has rated, by attributes (lesson 10).

    It keeps this scale, and re-ranking adds it to the distances. That draws a list towards the
    user's own mix of genres, whether it is narrow or broad.
    """
    if train.item_attributes is None:
        raise Unsuitable("the items have no attributes")
    labels = train.item_attributes
    unit = (labels * np.maximum(labels.sum(axis=1), 1)[:, None] ** -0.5).tocsr()

    def score(users: Users) -> np.ndarray:
        tastes = (users.seen @ unit).toarray() / np.maximum(users.seen.sum(axis=1), 1)[:, None]
        return 2 * (unit @ tastes.T).T

    return score


def wuknn(train: Training, k: int = NEIGHBOURS) -> Scorer:
    """Sum the similarities of the user's nearest users who have rated the item."""
    nearest = neighbour_finder(train.seen, k, train.seed)
    return lambda users: (nearest(users.seen, users.known_rows) @ train.seen).toarray()


def uaknn(train: Training, k: int = NEIGHBOURS) -> Scorer:
    """Count the user's nearest users, by attributes, who have rated the item."""
    if train.user_attributes is None:
        raise Unsuitable("the users have no attributes")
    nearest = neighbour_finder(train.user_attributes, k, train.seed, remember=True)

    def score(users: Users) -> np.ndarray:
        if users.attributes is None:
            raise Unsuitable("a visitor has no attributes")
        return (nearest(users.attributes, users.known_rows).sign() @ train.seen).toarray()

    return score


def _item_knn(train: Training, items: sparse.csr_array, k: int, weighted: bool) -> Scorer:
    if np.square(np.bincount(items.indices), dtype=float).sum() > MOST_OVERLAPS:
        raise Unsuitable("comparing every pair of items would take too long")
    votes = neighbour_finder(items, k, train.seed)(items, np.arange(items.shape[0])).T.tocsr()
    votes = votes if weighted else votes.sign()
    return lambda users: (users.seen @ votes).toarray()


def neighbour_finder(
    pool: sparse.csr_array, k: int, seed: int, remember: bool = False
) -> Callable[[sparse.csr_array, np.ndarray | None], sparse.csr_array]:
    """A function that finds the k rows of `pool` nearest to each query, and their cosines.

    Rows are sets. A neighbour shares something with the query and is not the query's own row.
    Ties go by a seeded random order. With `remember`, it keeps what it found for each query.
    """
    size = pool.shape[0]
    holders = pool.T.tocsr()
    index = (holders.indptr.astype(np.int64), holders.indices.astype(np.uint32))
    sizes = np.diff(pool.indptr).astype(float)
    tie_order = np.random.default_rng(seed).permutation(size)
    known: dict[bytes, tuple] = {}

    def search(queries: sparse.csr_array) -> Iterator[tuple]:
        """Many share their attributes. Each distinct set is looked up once, with one to spare."""
        keys = [each.tobytes() for each in np.split(queries.indices, queries.indptr[1:-1])]
        new = {key: row for row, key in enumerate(keys) if key not in known}
        asked, found = queries[list(new.values())], known if remember else {}
        who, closeness = np.zeros((len(new), k + 1), np.int32), np.zeros((len(new), k + 1))
        sets = (asked.indptr.astype(np.int64), asked.indices.astype(np.uint32))
        work = (np.zeros(size, np.uint32), np.empty(size + 1, np.uint32), np.zeros(k + 1, np.int64))
        _find(sets, index, sizes, tie_order, work, who, closeness)
        found.update(zip(new, zip(who, closeness, strict=True), strict=True))
        return zip(*map(found.__getitem__, keys), strict=True)

    def nearest(queries: sparse.csr_array, own_rows: np.ndarray | None) -> sparse.csr_array:
        n, lengths = queries.shape[0], np.maximum(np.diff(queries.indptr), 1)[:, None]
        others, cosines = np.empty((n, k), np.int32), np.empty((n, k), np.float32)
        for part in chunks(n, 4096):
            who, closeness = map(np.array, search(queries[part]))
            own = (who == (-1 if own_rows is None else own_rows[part, None])) & (closeness > 0)
            own[:, -1] |= ~own.any(axis=1)
            others[part] = who[~own].reshape(-1, k)
            cosines[part] = np.sqrt(closeness[~own].reshape(-1, k) / lengths[part])
        starts = np.arange(n + 1, dtype=np.int32) * k
        matrix = sparse.csr_array((cosines.ravel(), others.ravel(), starts), (n, size))
        matrix.eliminate_zeros()
        return matrix

    return nearest


@compiled
def _find(
    sets: Any, index: Any, sizes: Any, tie_order: Any, work: Any, who: Any, closeness: Any
) -> None:
    (set_starts, members), (holder_starts, holders), (overlap, met, tie_keys) = sets, index, work
    for query in range(len(who)):
        mine = members[set_starts[query] : set_starts[query + 1]]
        visits = 0
        for member in mine:
            for other in holders[holder_starts[member] : holder_starts[member + 1]]:
                overlap[other] += 1
            visits += holder_starts[member + 1] - holder_starts[member]

        # List the rows that were met, by whichever walk is shorter: the pool, or the same again.
        n = 0
        if visits > len(sizes):
            for other in range(len(sizes)):
                met[n] = other
                n += overlap[other] > 0
        else:
            for member in mine:
                for other in holders[holder_starts[member] : holder_starts[member + 1]]:
                    met[n] = other
                    n += 1

        best, value = who[query], closeness[query]
        for other in met[:n]:
            # Squared cosine × the query's size: a ratio of whole numbers, so ties are exact.
            shared, overlap[other] = float(overlap[other]) ** 2, 0
            if shared * 1.000001 < value[-1] * sizes[other]:  # saves most of the divisions
                continue
            close = shared / sizes[other]
            if close < value[-1] or close == 0:
                continue
            tie_key = tie_order[other]
            if close == value[-1] and tie_key < tie_order[best[-1]]:
                continue
            place = 0  # the number of neighbours so far that beat this one
            for k in range(len(best)):
                place += (value[k] > close) | ((value[k] == close) & (tie_keys[k] > tie_key))
            for k in range(len(best) - 1, place, -1):
                to, source = np.uint32(k), np.uint32(k - 1)
                best[to], value[to], tie_keys[to] = best[source], value[source], tie_keys[source]
            best[place], value[place], tie_keys[place] = other, close, tie_key
