"""Constituents that know the order of ratings. See lesson 9.

For each user they look only at ratings up to that user's latest. A visitor arrives at the end.
"""

from typing import Any, NamedTuple

import numpy as np

from hybridlib.recommenders.ease import ease
from hybridlib.recommenders.interface import Scorer, Training, Unsuitable, Users, with_values
from hybridlib.runtime import compiled


class Log(NamedTuple):
    """All training ratings, user by user, each user's in order of time."""

    users: np.ndarray
    items: np.ndarray
    times: np.ndarray
    liking: np.ndarray


def recent(train: Training) -> Scorer:
    """EASE on a history in which the rating k steps back counts for 0.9ᵏ + 0.1."""
    train.once(_log)  # refuses ratings with no times
    score = ease(train)

    def weighted(users: Users) -> np.ndarray:
        stars = users.stars.data * np.sqrt(0.9**users.steps_back.data + 0.1)  # EASE squares them
        return score(Users(with_values(users.stars, stars.astype(np.float32))))

    return weighted


def trending(train: Training) -> Scorer:
    """What was liked just before the user's latest rating. Every 5,000 ratings fade it by e."""
    log = train.once(_log)
    order = np.argsort(log.times, kind="stable")
    times, items, liking = log.times[order], log.items[order], log.liking[order]
    weights = np.exp(-np.arange(25_000)[::-1] / 5000)

    def score(users: Users) -> np.ndarray:
        scores = np.zeros(users.stars.shape, np.float32)
        for row, end in zip(scores, np.searchsorted(times, _latest(users), "right"), strict=True):
            n = min(end, len(weights))
            votes = liking[end - n : end] * weights[len(weights) - n :]
            row[:] = np.bincount(items[end - n : end], votes, len(row))
        return scores

    return score


def next_items(train: Training) -> Scorer:
    """What others liked just after the user's latest items, and to a lesser degree just before.

    A vote fades with the steps back in the user's history, with the steps between the two ratings
    in the other's history, and with the number of people who have rated the first item since.
    """
    log = train.once(_log)
    by_item = np.lexsort((log.times, log.items))
    raters = np.cumsum([0, *train.raters]), by_item, log.times[by_item]
    steps = np.arange(-40, 41)
    window = 0.9 ** np.abs(steps) * np.where(steps < 0, 0.25, steps > 0)
    fading = window, np.exp(-np.arange(80) / 20)

    def score(users: Users) -> np.ndarray:
        history = users.stars.indptr, users.stars.indices, 0.75**users.steps_back.data
        rows = np.full(len(users), -1) if users.known_rows is None else users.rows.astype(int)
        scores = np.zeros(users.stars.shape, np.float32)
        _vote(history, rows, _latest(users), log, raters, fading, scores)
        return scores

    return score


@compiled
def _vote(
    history: Any, rows: Any, now: Any, log: Any, raters: Any, fading: Any, scores: Any
) -> None:
    (starts, items, weights), (firsts, positions, times) = history, raters
    window, freshness = fading
    reach = len(window) // 2
    for u in range(len(rows)):
        for entry in range(starts[u], starts[u + 1]):
            first, last = firsts[items[entry]], firsts[items[entry] + 1]
            end = first + np.searchsorted(times[first:last], now[u], "right")
            count = min(end - first, len(freshness)) if weights[entry] > 0.02 else 0
            for since in range(count):
                at = positions[end - 1 - since]
                weight = weights[entry] * freshness[since] / np.sqrt(count + 10)
                for other in range(max(0, at - reach), min(len(log.items), at + reach + 1)):
                    if log.users[other] == log.users[at] != rows[u] and log.times[other] <= now[u]:
                        vote = weight * window[other - at + reach] * log.liking[other]
                        scores[u, log.items[other]] += vote


def _log(train: Training) -> Log:
    if train.times is None:
        raise Unsuitable("the ratings have no times")
    users = train.stars.tocoo().row.astype(np.int32)
    order = np.argsort(train.stars.indptr[users + 1] - train.steps_back.data)
    liking = train.stars.data[order] / 5
    return Log(users, train.stars.indices[order].astype(np.uint32), train.times.data[order], liking)


def _latest(users: Users) -> np.ndarray:
    """The time of each user's latest rating."""
    latest = np.full(len(users), np.inf if users.times is None else -np.inf)
    if users.times is not None:
        np.maximum.at(latest, users.times.tocoo().row, users.times.data)
    return latest
