"""The best few of a thousand blended scores, exactly, without sorting the thousand.

Candidates come in blocks of 16, likely winners first. Three ideas do the work:

1. Each of the 16 lanes remembers the best scores that passed through it. If every lane has seen two
   scores of x or more, then 32 candidates have, and nothing below x can be in the top 20.
2. A block's highest and lowest score from each constituent bound what any blend can give it. A
   block that cannot reach x is never read.
3. The few survivors are put in order by counting how many beat each. That has no branches for the
   processor to guess wrong, which is what makes ordinary sorting slow.
"""

from typing import Any, NamedTuple

import numpy as np

from hybridlib.blending.lanes import (
    LANES,
    at_least,
    count_above,
    fill,
    first_bit,
    larger,
    load,
    multiply_add,
    smaller,
    smallest,
    store,
)
from hybridlib.machine import compiled, inlined

ONE = np.uint64(1)
MOST_COUNTED = 8 * LANES


class Pile(NamedTuple):
    """Working arrays, each with room for a case's candidates and a few blocks more."""

    blended: np.ndarray  # the scores of the blocks that were read
    blocks: np.ndarray  # where each of those blocks starts
    kept: np.ndarray  # the scores that are still in the running
    who: np.ndarray  # the candidates that they belong to
    ranks: np.ndarray


def pile(width: int) -> Pile:
    return Pile(*(np.empty(width + MOST_COUNTED, kind) for kind in "fIfIf"))


@inlined
def best(cases: Any, case: int, weights: Any, work: Pile, winners: Any, values: Any) -> None:
    """Fill `winners` and `values` with the best candidates of one case, best first."""
    read, floor = blend(cases.scores[case], cases.bounds[case], weights, len(winners), work)
    place(collect(read, floor, work), cases.lottery[case], work, winners, values)


@inlined
def blend(scores: Any, bounds: Any, weights: Any, n: int, work: Pile) -> tuple[int, Any]:
    """Blend the blocks that matter. Returns how many, and a score that n candidates reach."""
    width, n_blocks = scores.shape[1], bounds.shape[1]
    depth = 2 if n <= 2 * LANES else 4
    floor = first = second = third = fourth = fill(-np.inf)
    read = 0
    for group in range(0, n_blocks, LANES):
        bound = fill(0)
        for k, weight in enumerate(weights):
            side = 2 * k + (weight > 0)  # a negative weight is at its best on the lowest score
            bound = multiply_add(fill(weight), load(bounds, side * n_blocks + group), bound)
        promising = at_least(bound, floor)
        while promising:
            start = (group + first_bit(promising)) * LANES
            promising &= promising - ONE
            total = fill(0)
            for k, weight in enumerate(weights):  # equation 1, for 16 candidates at once
                total = multiply_add(fill(weight), load(scores, k * width + start), total)
            store(work.blended, read * LANES, total)
            work.blocks[np.uint32(read)] = start
            read += 1
            first, total = larger(total, first), smaller(first, total)
            second, total = larger(total, second), smaller(second, total)
            third, total = larger(total, third), smaller(third, total)
            fourth = larger(total, fourth)
            if read % 8 == 0 and n <= depth * LANES:
                floor = smallest(second if depth == 2 else fourth)
                promising &= at_least(bound, floor)
    if n > depth * LANES:
        return read, floor

    # Raise the floor to the n-th best of the scores that the lanes remember.
    for row, peak in enumerate((first, second, third, fourth)):
        store(work.kept, row * LANES, peak)
    count_better(work.kept, depth * LANES, work.ranks)
    floor = fill(np.inf)
    for start in range(0, depth * LANES, LANES):
        too_low = count_above(fill(0), load(work.ranks, start), fill(n - 1))
        floor = smaller(multiply_add(too_low, fill(1e30), load(work.kept, start)), floor)
    return read, smallest(floor)


@inlined
def collect(read: int, floor: Any, work: Pile) -> Any:
    """List the blended scores that reach the floor, looking at 64 at a time. Returns how many."""
    for extra in range(3):
        store(work.blended, (read + extra) * LANES, fill(np.nan))
    found = np.uint64(0)
    for start in range(0, read * LANES, 4 * LANES):
        bits = np.uint64(0)
        for part in range(0, 4 * LANES, LANES):
            bits |= at_least(load(work.blended, start + part), floor) << np.uint64(part)
        while bits:
            at = np.uint32(start + first_bit(bits))
            bits &= bits - ONE
            work.kept[found], work.who[found] = work.blended[at], work.blocks[at >> 4] + (at & 15)
            found += ONE
    return np.int64(found)


@inlined
def place(found: int, lottery: Any, work: Pile, winners: Any, values: Any) -> None:
    """Put the collected candidates in order. The higher lottery number wins a tie."""
    counted, n = found <= MOST_COUNTED, np.uint64(len(winners))
    if counted:
        count_better(work.kept, found, work.ranks)
    values[:] = -np.inf
    for i in range(found):
        score, candidate = work.kept[i], work.who[i]
        at = np.uint64(work.ranks[i] if counted else 0)
        # Nearly always that place is free. If not, the loser moves down to try the next.
        while at < n and score > -np.inf:
            held, holder = values[at], winners[at]
            if score > held or (score == held and lottery[candidate] > lottery[holder]):
                values[at], winners[at], score, candidate = score, candidate, held, holder
            at += ONE


@compiled
def count_better(values: Any, n: int, counts: Any) -> None:
    """For each of the first n values, count those among them that are higher."""
    for start in range(0, n, 2 * LANES):
        left, right = load(values, start), load(values, start + LANES)
        above_left = above_right = fill(0)
        for i in range(n):
            above_left = count_above(above_left, fill(values[i]), left)
            above_right = count_above(above_right, fill(values[i]), right)
        store(counts, start, above_left)
        store(counts, start + LANES, above_right)
