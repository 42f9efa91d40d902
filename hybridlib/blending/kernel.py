"""Rank, re-rank and measure many hybrids on one case, while its scores are in the cache."""

from typing import Any, NamedTuple

import numpy as np

from hybridlib.blending.lanes import (
    LANES,
    add_up,
    at_least,
    fill,
    first_bit,
    gather,
    larger,
    largest,
    load,
    locate,
    multiply_add,
)
from hybridlib.blending.top import Pile, best, pile
from hybridlib.distances import Distances, tabulate
from hybridlib.machine import compiled, inlined
from hybridlib.metrics import LIST_LENGTH, pair_weights, rank_weights

SHORTLIST = 3 * LANES  # the re-ranking chooses among this many
MISSED = LIST_LENGTH + 1  # the rank given to a target that is not in the list

# The metrics' weights, for each length that a list can have. Both directions of a pair are added.
PAIRS = 12 * LANES  # room for a list's 190
RANK_WEIGHTS = np.zeros((LIST_LENGTH + 1, 2 * LANES), np.float32)
PAIR_WEIGHTS = np.zeros((LIST_LENGTH + 1, PAIRS), np.float32)
for _n in range(1, LIST_LENGTH + 1):
    _lower = (pair_weights(_n) + pair_weights(_n).T)[np.tril_indices(_n, -1)]
    RANK_WEIGHTS[_n, :_n], PAIR_WEIGHTS[_n, : len(_lower)] = rank_weights(_n), _lower


class Workspace(NamedTuple):
    """One thread's working arrays."""

    lists: np.ndarray
    values: np.ndarray
    pile: Pile
    keys: np.ndarray
    pairs: np.ndarray
    novelty: np.ndarray
    merit: np.ndarray
    shortlist: np.ndarray
    key_of: np.ndarray
    profiles: np.ndarray
    table: np.ndarray
    scratch: tuple[np.ndarray, np.ndarray]


def workspace(hybrids: int, width: int, length: int, distances: Distances) -> Workspace:
    def floats(*shape: int) -> np.ndarray:
        return np.empty(shape, np.float32)

    def numbers(*shape: int) -> np.ndarray:
        return np.zeros(shape, np.uint32)

    longest = max(length, SHORTLIST)
    tabulated = len(distances.table) > 0
    listed = 0 if tabulated else min(width, hybrids * SHORTLIST)
    return Workspace(
        lists=numbers(hybrids, longest),
        values=floats(hybrids, longest),
        pile=pile(width),
        keys=numbers(SHORTLIST),
        pairs=numbers(PAIRS + LANES),
        novelty=np.zeros(2 * LANES, np.float32),
        merit=floats(SHORTLIST),
        shortlist=numbers(SHORTLIST),
        key_of=numbers(0 if tabulated else len(distances.starts)),
        profiles=numbers(listed),
        table=floats(listed**2),
        scratch=(np.empty(0, np.int64), numbers(0)) if tabulated else distances.scratch(),
    )


@compiled
def measure(
    cases: Any,
    start: int,
    genes: np.ndarray,
    popularity: np.ndarray,
    distances: Distances,
    work: Workspace,
    out: np.ndarray,
    lists: np.ndarray,
) -> None:
    """Fill out[case − start, hybrid] with the target's rank, the list's EPC and its EILD.

    A row of `genes` is a weight for each constituent, and then the strength of re-ranking.
    lists[case − start, hybrid] gets as much of the list itself as it has room for.
    """
    keys, length = work.keys, max(LIST_LENGTH, lists.shape[2])
    for case in range(start, start + len(out)):
        items, size = cases.items[case], cases.sizes[case]
        short, n = min(size, SHORTLIST), min(size, LIST_LENGTH)
        keys[:] = 0  # so that the unused ones stay inside the table
        for hybrid in range(len(genes)):
            wanted = min(size, max(length, SHORTLIST if genes[hybrid, -1] > 0 else 0))
            ranked, values = work.lists[hybrid, :wanted], work.values[hybrid, :wanted]
            best(cases, case, genes[hybrid, :-1], work.pile, ranked, values)

        # The distance between two items is table[key × stride + other key].
        table, stride = distances.table, len(distances.starts) - 1
        if len(table) == 0:
            table, stride = work.table, tabulate_listed(items, genes, short, n, distances, work)

        for hybrid in range(len(genes)):
            ranked, strength = work.lists[hybrid], genes[hybrid, -1]
            for k in range(short if strength > 0 else n):
                profile = distances.profile[items[ranked[k]]]
                keys[k] = profile if len(distances.table) else work.key_of[profile]
            if strength > 0 and size > 0:
                scores = work.values[hybrid, :short]
                rerank(ranked, scores, strength, min(short, length), table, stride, work)

            rank = MISSED
            for k in range(n):
                rank = k + 1 if ranked[k] == cases.targets[case] else rank
                work.novelty[k] = np.float32(1) - popularity[np.uint32(items[ranked[k]])]
            epc = fill(0)
            for first in 0, LANES:
                epc = multiply_add(load(RANK_WEIGHTS[n], first), load(work.novelty, first), epc)
            result = out[case - start, hybrid]
            result[0], result[1], result[2] = rank, add_up(epc), eild(n, table, stride, work)
            for k in range(min(size, lists.shape[2])):
                lists[case - start, hybrid, k] = items[ranked[k]]


@inlined
def eild(n: int, table: Any, stride: int, work: Any) -> Any:
    """The weighted sum of the distances between the first n keys."""
    # List each pair's position in the lower half of the table. It is symmetric, and keeping to one
    # half saves half of the trips to memory.
    for k in range(1, LIST_LENGTH):
        for first in range(0, k, LANES):
            locate(work.pairs[k * (k - 1) // 2 + first :], work.keys[first:], work.keys[k], stride)
    total = fill(0)
    for first in range(0, PAIRS, LANES):
        total = multiply_add(load(PAIR_WEIGHTS[n], first), gather(table, work.pairs, first), total)
    return add_up(total)


@inlined
def rerank(
    ranked: Any, scores: Any, strength: Any, length: int, table: Any, stride: int, work: Any
) -> None:
    """Maximal marginal relevance (Carbonell and Goldstein, 1998), in place in `ranked` and keys.

    Each step takes the item with the highest (1 − λ) × score + λ × mean distance to those taken.
    """
    merit, keys, order, n = work.merit, work.keys, work.shortlist, len(scores)
    spread = scores[0] - scores[-1]
    scale = (np.float32(1) - strength) / spread if spread > 0 else np.float32(0)
    for k in range(n):
        merit[k] = (scores[k] - scores[-1]) * scale
    merit[n:], keys[n:] = -np.inf, 0

    # The shortlist is three vectors wide. Each holds its items' summed distance to those taken.
    a = b = c = fill(0)
    one, taken = fill(1), 0
    for step in range(1, length):
        order[step - 1], merit[taken] = taken, -np.inf
        row = table[keys[taken] * stride :]
        a = multiply_add(gather(row, keys, 0), one, a)
        b = multiply_add(gather(row, keys, LANES), one, b)
        c = multiply_add(gather(row, keys, 2 * LANES), one, c)
        share = fill(strength / np.float32(step))
        x = multiply_add(a, share, load(merit, 0))
        y = multiply_add(b, share, load(merit, LANES))
        z = multiply_add(c, share, load(merit, 2 * LANES))
        top = largest(larger(larger(x, y), z))
        taken = first_bit(
            at_least(x, top) | at_least(y, top) << LANES | at_least(z, top) << 2 * LANES
        )
    order[length - 1] = taken

    for array in ranked, keys:
        for k in range(length):
            work.pile.who[k] = array[order[k]]
        for k in range(length):
            array[k] = work.pile.who[k]


@compiled
def tabulate_listed(
    items: Any, genes: Any, short: int, n: int, distances: Distances, work: Any
) -> int:
    """A catalogue too large for one table gets a table of the items that are in some list now."""
    count = 0
    for hybrid in range(len(genes)):
        for candidate in work.lists[hybrid, : short if genes[hybrid, -1] > 0 else n]:
            profile = distances.profile[items[candidate]]
            key = work.key_of[profile]  # may be left over from another case
            if key >= count or work.profiles[key] != profile:
                work.key_of[profile], work.profiles[count] = count, profile
                count += 1
    tabulate(distances, work.profiles[:count], work.scratch, work.table)
    return count
