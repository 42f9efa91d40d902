"""The best few of a thousand blended scores, exactly, without sorting the thousand.

Candidates come in blocks of 16, likely winners first. Three ideas do the work:

1. Each of the 16 lanes remembers the best scores that passed through it. If every lane has seen two
   scores of x or more, then 32 candidates have, and nothing below x can be in the top 20.
2. A block's highest and lowest score from each constituent bound what any blend can give it. Most
   blocks cannot reach x, and are never read.
3. The few survivors are put in order by counting how many beat each. That has no branches for the
   processor to guess wrong, which is what makes ordinary sorting slow.
"""

from typing import Any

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
from hybridlib.machine import compiled

ONE = np.uint64(1)


@compiled
def best(cases: Any, case: int, weights: Any, work: Any, winners: Any, values: Any) -> None:
    """Fill `winners` and `values` with the best candidates of one case, best first."""
    scores, bounds, n = cases.scores[case], cases.bounds[case], len(winners)
    blended, blocks, peaks, ranks = work.blended, work.blocks, work.peaks, work.ranks
    width, n_blocks = scores.shape[1], bounds.shape[1]
    depth = 2 if n <= 2 * LANES else 4

    floor = first = second = third = fourth = fill(-np.inf)
    scored = 0
    for group in range(0, n_blocks, LANES):
        bound = fill(0)
        for k, weight in enumerate(weights):
            side = 2 * k + (weight > 0)  # a negative weight is at its best on the lowest score
            bound = multiply_add(fill(weight), load(bounds, side * n_blocks + group), bound)
        promising = at_least(bound, floor)
        while promising:
            start = (group + first_bit(promising)) * LANES
            promising &= promising - ONE
            blend = fill(0)
            for k, weight in enumerate(weights):  # equation 1, for 16 candidates at once
                blend = multiply_add(fill(weight), load(scores, k * width + start), blend)
            store(blended, scored * LANES, blend)
            blocks[scored] = start
            scored += 1
            first, blend = larger(blend, first), smaller(first, blend)
            second, blend = larger(blend, second), smaller(second, blend)
            third, blend = larger(blend, third), smaller(third, blend)
            fourth = larger(blend, fourth)
        if n <= depth * LANES:
            floor = smallest(second if depth == 2 else fourth)

    # Raise the floor to the n-th best of the scores that the lanes remember.
    if n <= depth * LANES:
        for row, peak in enumerate((first, second, third, fourth)):
            store(peaks, row * LANES, peak)
        count_better(peaks, depth * LANES, ranks)
        cut = fill(np.inf)
        for start in range(0, depth * LANES, LANES):
            too_low = count_above(fill(0), load(ranks, start), fill(n - 1))
            cut = smaller(multiply_add(too_low, fill(1e30), load(peaks, start)), cut)
        floor = smallest(cut)

    found, survivors, who = 0, work.survivors, work.who
    for extra in range(3):
        store(blended, (scored + extra) * LANES, fill(np.nan))
    for start in range(0, scored * LANES, 4 * LANES):
        kept = np.uint64(0)
        for part in range(0, 4 * LANES, LANES):
            kept |= at_least(load(blended, start + part), floor) << np.uint64(part)
        while kept:
            at = np.uint32(start + first_bit(kept))
            kept &= kept - ONE
            survivors[found], who[found] = blended[at], blocks[at // LANES] + at % LANES
            found += 1

    if found <= len(ranks):
        count_better(survivors, found, ranks)
        total = 0
        for i in range(found):
            rank = int(ranks[i])
            total += rank
            if rank < n:
                winners[rank], values[rank] = who[i], survivors[i]
        if total == found * (found - 1) // 2:  # the ranks are 0, 1, 2, ..., so there is no tie
            return
    insert_with_ties(survivors[:found], who, cases.lottery[case], winners, values)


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


@compiled
def insert_with_ties(scores: Any, who: Any, lottery: Any, winners: Any, values: Any) -> None:
    """A plain insertion sort, in which the higher lottery number wins a tie."""
    for i, score in enumerate(scores):
        place = min(i, len(winners))
        while place and (score, lottery[who[i]]) > (values[place - 1], lottery[winners[place - 1]]):
            if place < len(winners):
                winners[place], values[place] = winners[place - 1], values[place - 1]
            place -= 1
        if place < len(winners):
            winners[place], values[place] = who[i], score
