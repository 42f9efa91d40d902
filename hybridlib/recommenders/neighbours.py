"""Nearest-neighbour models, by ratings or by attributes, as MyMediaLite defined them in 2012."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from hybridlib.machine import compiled
from hybridlib.recommenders.interface import Scorer, Training, Unsuitable, Users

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


def wuknn(train: Training, k: int = NEIGHBOURS) -> Scorer:
    """Sum the similarities of the user's nearest users who have rated the item."""
    nearest = neighbour_finder(train.seen, k, train.seed)
    return lambda users: (nearest(users.seen, users.known_rows) @ train.seen).toarray()


def uaknn(train: Training, k: int = NEIGHBOURS) -> Scorer:
    """Count the user's nearest users, by attributes, who have rated the item."""
    if train.user_attributes is None:
        raise Unsuitable("the users have no attributes")
    nearest = neighbour_finder(train.user_attributes, k, train.seed)

    def score(users: Users) -> np.ndarray:
        if users.attributes is None:
            raise Unsuitable("a visitor has no attributes")
        return (nearest(users.attributes, users.known_rows).sign() @ train.seen).toarray()

    return score


def _item_knn(train: Training, items: sparse.csr_array, k: int, weighted: bool) -> Scorer:
    if np.square(np.bincount(items.indices), dtype=float).sum() > MOST_OVERLAPS:
        raise Unsuitable("comparing every pair of items would take too long")
    similar = neighbour_finder(items, k, train.seed)(items, np.arange(items.shape[0]))
    votes = (similar if weighted else similar.sign()).T.tocsr()
    return lambda users: (users.seen @ votes).toarray()


def neighbour_finder(
    pool: sparse.csr_array, k: int, seed: int
) -> Callable[[sparse.csr_array, np.ndarray | None], sparse.csr_array]:
    """A function that finds the k rows of `pool` nearest to each query, and their cosines.

    Rows are sets. A neighbour shares something with the query and is not the query's own row.
    Ties go by a seeded random order.
    """
    size = pool.shape[0]
    holders = pool.T.tocsr()
    index = (holders.indptr.astype(np.int64), holders.indices.astype(np.uint32))
    sizes = np.diff(pool.indptr).astype(float)
    lottery = np.random.default_rng(seed).permutation(size)

    def nearest(queries: sparse.csr_array, own_rows: np.ndarray | None) -> sparse.csr_array:
        n = queries.shape[0]
        own = np.full(n, -1) if own_rows is None else own_rows.astype(np.int64)
        who, closeness = np.zeros((n, k), np.int32), np.zeros((n, k))
        sets = (queries.indptr.astype(np.int64), queries.indices.astype(np.uint32))
        work = (np.zeros(size, np.uint32), np.empty(size + 1, np.uint32), np.zeros(k, np.int64))
        _find(sets, own, index, sizes, lottery, work, who, closeness)
        cosines = np.sqrt(closeness / np.maximum(np.diff(queries.indptr), 1)[:, None])
        starts = np.arange(n + 1, dtype=np.int32) * k
        found = sparse.csr_array(
            (cosines.astype(np.float32).ravel(), who.ravel(), starts), (n, size)
        )
        found.eliminate_zeros()
        return found

    return nearest


@compiled
def _find(
    sets: tuple,
    own: np.ndarray,
    index: tuple,
    sizes: np.ndarray,
    lottery: np.ndarray,
    work: tuple,
    who: np.ndarray,
    closeness: np.ndarray,
) -> None:
    (set_starts, members), (holder_starts, holders), (overlap, met, tickets) = sets, index, work
    for query in range(len(own)):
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
            close = float(overlap[other]) ** 2 / sizes[other]
            overlap[other] = 0
            if close < value[-1] or close == 0 or other == own[query]:
                continue
            ticket = lottery[other]
            if close == value[-1] and ticket < lottery[best[-1]]:
                continue
            place = 0  # the number of neighbours so far that beat this one
            for k in range(len(best)):
                place += (value[k] > close) | ((value[k] == close) & (tickets[k] > ticket))
            for k in range(len(best) - 1, place, -1):
                to, source = np.uint32(k), np.uint32(k - 1)
                best[to], value[to], tickets[to] = best[source], value[source], tickets[source]
            best[place], value[place], tickets[place] = other, close, ticket
