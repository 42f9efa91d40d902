"""The exercises of lesson 3."""

from collections import Counter

import numpy as np

from hybridlib import exercises as ex
from hybridlib import metrics


def recall_at(ranks, n):
    return (ranks <= n).mean()


ex.add(
    "3.1",
    "Recall at n",
    [
        "Which ranks are hits? Remember that the best rank is 1.",
        "The mean of True and False values is the share that is True.",
    ],
    solution=recall_at,
    trials=[(np.array([1, 10, 11, 300]), 10), (np.array([2, 1, 7, 1, 1]), 1)],
    inputs=lambda rng: (rng.integers(1, 30, rng.integers(1, 20)), int(rng.integers(1, 25))),
    mistakes={
        "Rank n is in the top n: use <=.": lambda r, n: (r < n).mean(),
        "That is the number of hits. Divide by the number of ranks.": lambda r, n: (r <= n).sum(),
        "That is precision. Recall does not divide by n.": lambda r, n: (r <= n).sum() / n,
        "Recall does not divide by n.": lambda r, n: recall_at(r, n) / n,
        "Those are the misses.": lambda r, n: (r > n).mean(),
    },
)


def judge_rank(rank):
    rng = np.random.default_rng(0)
    untied = [([0.2, 0.9, 0.5], 2), ([3.0, 1.0, 2.0, 0.0], 0), ([0.5, 0.5, 0.1, -1.0, -1.0], 2)]
    untied += [((rng.permutation(n) / 8 - 1).tolist(), int(rng.integers(n))) for n in range(1, 30)]
    got = [ex.call(rank, np.array(scores), target, rng) for scores, target in untied]
    above = np.array([sum(s > scores[target] for s in scores) for scores, target in untied])
    below = np.array([sum(s < scores[target] for s in scores) for scores, target in untied])
    for (scores, target), one, expected in zip(untied, got, above + 1, strict=True):
        if not ex.same(one, expected):
            why = "Ranks start at 1." if ex.same(got, above) else ""
            why = "The highest score has rank 1." if ex.same(got, below + 1) else why
            where = f"Position {target} of {ex.shown(scores)}"
            return f"{where} has rank {expected}, not {ex.shown(one)}. {why}"
    ties = [([5, 1, 1, 1, 0], 1), ([2, 2], 1), ([0, 3, 0, 7, 0, 0, 3, 0], 4), ([4, -1, 4, 4, 4], 0)]
    return next(filter(None, (judge_tie(rank, np.array(s, float), t) for s, t in ties)), None)


def judge_tie(rank, scores, target, draws=1500):
    def ranks():
        return [ex.call(rank, scores, target, np.random.default_rng(i)) for i in range(draws)]

    drawn = ranks()
    counts = Counter(map(float, drawn))
    first, last = (scores > scores[target]).sum() + 1, (scores >= scores[target]).sum()
    if set(counts) != set(range(first, last + 1)):
        low, high = min(counts), max(counts)
        seen = f"always {low:g}" if low == high else f"{len(counts)} values, {low:g} to {high:g}"
        why = {
            (first, first): "Here the tie favours the target, which flatters a constant scorer.",
            (last, last): "Here the tie always goes against the target.",
        }.get((low, high), "")
        return (
            f"Position {target} of {scores.tolist()} should get each whole rank from {first} to "
            f"{last} at times. Yours gave {seen}. {why}"
        )
    even = draws / len(counts)
    if max(abs(count - even) for count in counts.values()) > 5 * even**0.5:
        return "Each place within a tie should be equally likely."
    return None if drawn == ranks() else "Draw from `rng`, so that a seed repeats the result."


ex.add(
    "3.2",
    "A fair rank",
    [
        "Count the scores above the target's, and the scores equal to it (its own included).",
        "The tied items share the places after those above. rng.integers can draw one of them.",
    ],
    judge=judge_rank,
)


def discounts(items):
    return 0.85 ** np.arange(len(items))


ex.add(
    "3.3",
    "EPC",
    [
        "Make an array of the discounts. The first is 1, and each is 0.85 times the one before.",
        "This is a weighted mean, and np.average takes weights=.",
    ],
    solution=metrics.epc,
    trials=[(np.array([0.5, 0.1, 0.0]),), (np.array([0.3]),)],
    inputs=lambda rng: (rng.random(rng.integers(1, 21)).round(2),),
    mistakes={
        "The discount is missing: the first place should count the most.": lambda p: 1 - p.mean(),
        "Divide by the sum of the discounts.": lambda p: (1 - p) @ discounts(p),
        "Divide by the sum of the discounts, not by the list's length.": lambda p: (
            (1 - p) @ discounts(p) / len(p)
        ),
        "That is how well known the list is. Use 1 - popularity.": lambda p: metrics.epc(1 - p),
        "The discounts run backwards.": lambda p: metrics.epc(p[::-1]),
    },
)


def eild(distances, gap=lambda j, k: np.maximum(1, j - k), outer=0.85, itself=False):
    """EILD by default, and a known mistake with any other argument."""
    k, j = np.indices(distances.shape)
    weights = 0.85 ** (gap(j, k) - 1) * ((j != k) | itself)
    return np.average(np.average(distances, axis=1, weights=weights), weights=outer ** j[0])


def some_distances(rng):
    upper = np.triu(rng.random((n := rng.integers(2, 11), n)).round(rng.choice([0, 1, 2])), 1)
    return (upper + upper.T,)


ex.add(
    "3.4",
    "EILD",
    [
        "For each place k, take a weighted mean of its distances to the other places j.",
        "Build the list of other places first, without k, and then a weight for each of them.",
        "Take a weighted mean of those means, with the discounts of EPC.",
    ],
    solution=metrics.eild,
    trials=[(np.array([[0, 0.2, 0.8], [0.2, 0, 0.5], [0.8, 0.5, 0]]),)],
    inputs=some_distances,
    mistakes={
        "The discounts are missing: this is the plain mean distance.": lambda d: eild(
            d, gap=lambda j, k: 1, outer=1
        ),
        "Items further down should count less: weight the other places too.": lambda d: eild(
            d, gap=lambda j, k: 1
        ),
        "The first place should count the most: discount the outer mean too.": lambda d: eild(
            d, outer=1
        ),
        "Divide by the sum of the discounts.": lambda d: eild(d) * discounts(d).sum(),
        "Items above place k count in full: use max(1, j - k), not abs(j - k).": lambda d: eild(
            d, gap=lambda j, k: abs(j - k)
        ),
        "Leave out each item's distance to itself.": lambda d: eild(d, itself=True),
    },
)

ex.add(
    "3.5",
    "Ten copies of the evidence",
    [
        "Did anything new get observed?",
        "Look at what each standard error divides by. Which of those numbers has grown?",
    ],
    solution="per case",
    mistakes={
        "per user": "The number of users, and each user's mean, are just as they were.",
        "both": "One of them counts users, and there are no new users.",
        "neither": "One of them divides by the square root of the number of cases.",
    },
)
