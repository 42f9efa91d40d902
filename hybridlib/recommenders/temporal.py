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


def recent(train: Training, decay: float = 0.9) -> Scorer:
    """EASE on a history in which each rating counts for `decay` times as much as the next."""
    train.once(_log)
    score = ease(train)

    def weighted(users: Users) -> np.ndarray:
        stars = users.stars.data * np.float32(decay) ** (users.steps_back.data / 2)  # EASE squares
        return score(Users(with_values(users.stars, stars.astype(np.float32))))

    return weighted


def trending(train: Training, memory: float = 1000) -> Scorer:
    """What was liked just before the user's latest rating. `memory` counts ratings by anyone."""
    log = train.once(_log)
    order = np.argsort(log.times, kind="stable")
    times, items, liking = log.times[order], log.items[order], log.liking[order]
    weights = np.exp(-np.arange(int(5 * memory))[::-1] / memory)

    def score(users: Users) -> np.ndarray:
        scores = np.zeros(users.stars.shape, np.float32)
        for row, end in zip(scores, np.searchsorted(times, _latest(users), "right"), strict=True):
            part = slice(max(0, end - len(weights)), end)
            row[:] = np.bincount(
                items[part], liking[part] * weights[len(weights) - (end - part.start) :], len(row)
            )
        return scores

    return score


def next_items(
    train: Training,
    decay: float = 0.9,
    ahead: float = 0.9,
    behind: float = 0.5,
    memory: float = 50,
    shrink: float = 5,
    power: float = 0.5,
    like: float = 1,
) -> Scorer:
    """What others rated just after, and just before, the user's latest items."""
    log = train.once(_log)
    log = log._replace(liking=log.liking ** np.float32(like))
    by_item = np.lexsort((log.times, log.items)).astype(np.int32)
    index = np.cumsum([0, *train.raters]), by_item, log.times[by_item]
    steps = np.arange(-40, 41)
    window = (ahead ** np.abs(steps) * np.where(steps < 0, behind, steps > 0)).astype(np.float32)
    freshness = np.exp(-np.arange(int(4 * memory)) / memory).astype(np.float32)

    def score(users: Users) -> np.ndarray:
        weights = with_values(users.stars, (decay ** users.steps_back.data.astype(float)))
        rows = np.full(len(users), -1) if users.known_rows is None else users.known_rows.astype(int)
        history = weights.indptr.astype(int), weights.indices.astype(int), weights.data
        scores = np.zeros(users.stars.shape, np.float32)
        _follow(
            history,
            rows,
            _latest(users),
            log,
            index,
            window,
            freshness,
            float(shrink),
            float(power),
            scores,
        )
        return scores

    return score


@compiled
def _follow(
    history: Any,
    rows: Any,
    now: Any,
    log: Any,
    index: Any,
    window: Any,
    freshness: Any,
    shrink: float,
    power: float,
    scores: Any,
) -> None:
    (starts, items, weights), (item_starts, positions, times), reach = (
        history,
        index,
        len(window) // 2,
    )
    for u in range(len(rows)):
        for entry in range(starts[u], starts[u + 1]):
            if weights[entry] < 0.02:
                continue
            first = item_starts[items[entry]]
            end = first + np.searchsorted(
                times[first : item_starts[items[entry] + 1]], now[u], "right"
            )
            raters = min(end - first, len(freshness))
            for r in range(raters):
                at = positions[end - 1 - r]
                if log.users[at] == rows[u]:
                    continue
                weight = weights[entry] * freshness[r] / (raters + shrink) ** power
                for other in range(max(0, at - reach), min(len(log.items), at + reach + 1)):
                    if log.users[other] == log.users[at] and log.times[other] <= now[u]:
                        scores[u, log.items[other]] += (
                            weight * window[other - at + reach] * log.liking[other]
                        )


def _log(train: Training) -> Log:
    if train.times is None:
        raise Unsuitable("the ratings have no times")
    users = np.repeat(np.arange(train.stars.shape[0], dtype=np.int32), np.diff(train.stars.indptr))
    order = np.argsort(train.stars.indptr[users + 1] - train.steps_back.data)
    liking = (train.stars.data[order] / 5) ** 2
    return Log(users, train.stars.indices[order].astype(np.uint32), train.times.data[order], liking)


def _latest(users: Users) -> np.ndarray:
    """The time of each user's latest rating."""
    latest = np.full(len(users), np.inf if users.times is None else -np.inf)
    if users.times is not None:
        np.maximum.at(
            latest, np.repeat(np.arange(len(users)), np.diff(users.times.indptr)), users.times.data
        )
    return latest
