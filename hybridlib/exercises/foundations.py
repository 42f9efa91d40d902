"""The exercises of lessons 0 to 3: data, constituents and metrics."""

from collections import Counter
from typing import Any

import numpy as np

from hybridlib.exercises.judging import Exercise, Trial, call, choice, same, shown, tries
from hybridlib.metrics import eild, epc

A = np.array


def _split(split: Any) -> str | None:
    for n, size in (20, 4), (100, 15):
        parts = call(split, n, size, 0)
        if not isinstance(parts, tuple | list) or len(parts) != 3:
            return "Return three arrays of row numbers: training, validation and test."
        train, validation, test = (np.ravel(part).tolist() for part in parts)
        if set(train) & set(validation + test):
            return "Some held-out rows are also in training. That is a leak."
        if set(validation) & set(test):
            return (
                "Validation and test share rows, so the search would be tuned on part of the test."
            )
        if len(validation) != size or len(test) != size:
            return f"Each probe should hold {size} rows, not {len(validation)} and {len(test)}."
        if sorted(train + validation + test) != list(range(n)):
            return f"Each of the rows 0 to {n - 1} should appear exactly once."
    if not same(call(split, n, size, 0)[2], test):
        return "The same seed gave two different splits. Make the generator from `seed`."
    if set(np.ravel(call(split, n, size, 1)[2])) == set(test):
        return "Another seed gave the same test rows. Shuffle with a generator made from `seed`."
    return None


def _rank_with_ties(rank: Any) -> str | None:
    for scores, target, expected in ([0.2, 0.9, 0.5], 2, 2), ([3.0, 1.0, 2.0, 0.0], 0, 1):
        got = call(rank, A(scores), target, np.random.default_rng(0))
        if not same(got, expected):
            why = "Ranks start at 1." if same(got, expected - 1) else "The highest score is rank 1."
            return f"Position {target} of {scores} has rank {expected}, not {shown(got)}. {why}"
    tied = A([5.0, 1.0, 1.0, 1.0, 0.0])
    draws = (call(rank, tied, 1, np.random.default_rng(seed)) for seed in range(1500))
    ranks = Counter(shown(draw).removesuffix(".0") for draw in draws)
    found = sorted(ranks)
    if found == ["2", "3", "4"]:
        even = max(ranks.values()) < 620  # 500 are expected, give or take 18
        return None if even else "Each place within a tie should be equally likely. Draw just once."
    why = {
        "2": "Your ties favour the target, so a constant scorer would get perfect recall.",
        "4": "Your ties always go against the target, so a constant scorer would be below chance.",
    }.get(" ".join(found), "Every place within the tie should be possible, by a draw from `rng`.")
    return f"Position 1 of {tied.tolist()} should rank 2, 3 or 4, not {', '.join(found)}. {why}"


_THREE = A([[0, 0.2, 0.8], [0.2, 0, 0.5], [0.8, 0.5, 0]])
_FIVE = np.abs(np.subtract.outer(*[A([0.1, 0.9, 0.4, 0.45, 0.0])] * 2))

FOUNDATIONS = {
    "0.1": Exercise(
        "The price of novelty",
        (
            "Set Accuracy to the top and the others to zero, then do the same for Novelty.",
            "Compare the two positions of the marker on the accuracy axis.",
        ),
        choice(
            "falls",
            {
                "rises": "If it did, there would be nothing to choose. Watch the marker's height.",
                "stays": "A little novelty is nearly free, but push the slider all the way.",
            },
        ),
    ),
    "1.1": Exercise(
        "The head of the long tail",
        (
            "Put the counts in descending order first.",
            "np.sort(counts)[::-1][:k] are the k largest. Compare their sum with the total.",
        ),
        tries(
            Trial(
                (A([1, 6, 1, 2]), 1),
                0.6,
                [
                    (0.1, "Take the largest counts: not the first, and not the smallest."),
                    (6, "Divide by the total, to get a share."),
                    (60, "Give a fraction, not a percentage."),
                ],
            ),
            Trial((A([5, 1, 10, 4]), 2), 0.75),
        ),
    ),
    "1.2": Exercise(
        "Play counts to ratings",
        (
            "For one count c, (counts < c).mean() is the share of strictly lower counts.",
            "Do that for each c in counts, and multiply by 5.",
        ),
        tries(
            Trial(
                (A([90, 1, 7, 3, 2]),),
                [4, 0, 3, 2, 1],
                [
                    ([5, 1, 4, 3, 2], "Count the strictly lower counts: use <, not <=."),
                    ([0.8, 0, 0.6, 0.4, 0.2], "Multiply the share by 5."),
                    ([5, 0, 3.75, 2.5, 1.25], "Divide by the number of items, not by one less."),
                ],
            ),
            Trial((A([1, 8, 1, 1]),), [0, 3.75, 0, 0], otherwise="Equal counts get equal ratings."),
        ),
    ),
    "1.3": Exercise(
        "Split three ways",
        (
            "Shuffle the row numbers once: np.random.default_rng(seed).permutation(n).",
            "Cut the shuffled array into three slices that do not overlap.",
        ),
        _split,
    ),
    "1.4": Exercise(
        "Find the leak",
        (
            "For each step, ask: would its result change if the test rows changed?",
            "Drawing the test rows, and measuring on them at the very end, are both fine.",
        ),
        choice(
            "B",
            {
                "A": "Step A only decides which rows are the test. It learns nothing from them.",
                "C": "Step C is computed from `train` alone.",
                "D": "Step D measures on the test rows, which is what they are for.",
            },
        ),
    ),
    "2.1": Exercise(
        "Cosine similarity",
        (
            "a @ b counts the users who rated both. a.sum() counts those who rated the first.",
            "Divide by np.sqrt(a.sum() * b.sum()), unless that is 0.",
        ),
        tries(
            Trial(
                (A([1, 1, 1, 1, 0]), A([1, 1, 0, 0, 1])),
                2 / 12**0.5,
                [
                    (
                        2,
                        "That is the overlap. Divide by the square root of the sizes' product.",
                    ),
                    (2 / 12, "The square root is missing."),
                    (2 / 5, "That divides by all users, or by the union. Use the two sizes."),
                ],
            ),
            Trial((A([1, 0, 1]), A([1, 0, 1])), 1),
            Trial(
                (A([0, 0]), A([1, 0])), 0, otherwise="An item that nobody rated is like no other."
            ),
        ),
    ),
    "2.2": Exercise(
        "A top-n list",
        (
            "np.argsort(-scores) gives all the positions, best first.",
            "Keep the positions where `seen` is false, and only then take the first n.",
        ),
        tries(
            Trial(
                (A([0.9, 0.1, 0.8, 0.3, 0.5]), A([True, False, False, False, False]), 2),
                [2, 4],
                [
                    ([0, 2], "Item 0 was seen already. Leave it out."),
                    ([2], "Remove the seen items before you cut the list to n."),
                    ([1, 3], "Those are the worst items, or positions in a shortened array."),
                    ([4, 2], "Put the best item first."),
                    ([0.8, 0.5], "Return the items' positions, not their scores."),
                ],
            ),
            Trial(
                (A([-1.0, -3.0, -2.0]), A([False, True, False]), 2),
                [0, 2],
                [
                    ([1, 0], "Scores can be negative, so a score of 0 does not hide a seen item."),
                ],
            ),
        ),
    ),
    "2.3": Exercise(
        "Min-max scaling",
        (
            "Subtract the lowest score, and divide by the range.",
            "If the range is 0, return np.zeros(len(scores)).",
        ),
        tries(
            Trial(
                (A([2.0, 4.0, 10.0]),),
                [0, 0.25, 1],
                [
                    ([0.2, 0.4, 1], "Subtract the lowest score first."),
                    ([0, 0.2, 0.8], "Divide by the range, not by the highest score."),
                ],
            ),
            Trial((A([-4.0, 0.0, -3.0]),), [0, 1, 0.25]),
            Trial((A([7.0, 7.0]),), [0, 0], otherwise="Equal scores have no range to divide by."),
        ),
    ),
    "2.4": Exercise(
        "Borda count",
        (
            "An item's points from one recommender are the number of items that it beats there.",
            "scores.argsort(axis=1).argsort(axis=1) gives those points. Sum over the recommenders.",
        ),
        tries(
            Trial(
                (A([[2.0, 3.0, 1.0], [50, 90, 40], [0.1, 0.2, 0.3]]),),
                [2, 5, 2],
                [
                    (
                        [4, 1, 4],
                        "Either the worst item gets the most points, or one argsort gave you "
                        "the order of the items and not the place of each.",
                    ),
                    ([5, 8, 5], "The worst item gets 0 points, not 1."),
                    ([52.1, 93.2, 41.3], "Add up places, not scores."),
                ],
            ),
            Trial((A([[0.5, 0.9, 0.1, 0.3], [70, 20, 10, 90]]),), [4, 4, 0, 4]),
        ),
    ),
    "3.1": Exercise(
        "Recall at n",
        ("ranks <= n is true for each hit.", "The mean of true and false values is a share."),
        tries(
            Trial(
                (A([1, 10, 11, 300]), 10),
                0.5,
                [
                    (0.25, "Rank 10 is in the top 10: use <=."),
                    (2, "That is the number of hits. Divide by the number of cases."),
                    (0.05, "That is precision. Recall does not divide by n."),
                ],
            ),
            Trial((A([2, 1, 7, 1, 1]), 1), 0.6),
        ),
    ),
    "3.2": Exercise(
        "A fair rank",
        (
            "Count the scores above the target's, and the scores equal to it (its own included).",
            "The rank is the number above, plus rng.integers(1, tied + 1).",
        ),
        _rank_with_ties,
    ),
    "3.3": Exercise(
        "EPC",
        (
            "The discounts are 0.85 ** np.arange(len(popularity)).",
            "Multiply them by 1 - popularity, sum, and divide by the sum of the discounts.",
        ),
        tries(
            Trial(
                (A([0.5, 0.1, 0.0]),),
                epc([0.5, 0.1, 0]),
                [
                    (0.8, "The discount is missing: the first place should count the most."),
                    (1.9875, "Divide by the sum of the discounts."),
                    (1.9875 / 3, "Divide by the sum of the discounts, not by the list's length."),
                    (
                        1 - epc([0.5, 0.1, 0]),
                        "That is how well known the list is. Use 1 - popularity.",
                    ),
                    (epc([0, 0.1, 0.5]), "The discounts run backwards."),
                ],
            ),
            Trial((A([0.2, 0.2, 0.6, 0.0, 0.9]),), epc([0.2, 0.2, 0.6, 0, 0.9])),
            Trial((A([0.3]),), 0.7),
        ),
    ),
    "3.4": Exercise(
        "EILD",
        (
            "For each place k, take a weighted mean of its distances to the other places j.",
            "The weight of j is 0.85 ** (max(1, j - k) - 1), and j = k is left out.",
            "Average those means with the weights 0.85 ** k. np.average takes weights=.",
        ),
        tries(
            Trial(
                (_THREE,),
                eild(_THREE),
                [
                    (0.5, "The discounts are missing: this is the plain mean distance."),
                    (
                        0.492566,
                        "Items further down should count less: weight the other places too.",
                    ),
                    (
                        0.491892,
                        "The first place should count the most: discount the outer mean too.",
                    ),
                    (1.242801, "Divide by the sum of the discounts."),
                    (
                        0.479694,
                        "Items above place k count in full: use max(1, j - k), not abs(j - k).",
                    ),
                ],
                "Is an item's distance to itself left out?",
            ),
            Trial((_FIVE,), eild(_FIVE)),
        ),
    ),
    "3.5": Exercise(
        "Ten copies of the evidence",
        (
            "Did anything new get observed?",
            "Which of the two standard errors divides by the number of cases?",
        ),
        choice(
            "per case",
            {
                "per user": "The number of users, and each user's mean, are just as they were.",
                "both": "One of them counts users, and there are no new users.",
                "neither": "One of them divides by the square root of the number of cases.",
            },
        ),
    ),
}
