"""The exercises of lesson 9."""

import numpy as np

from hybridlib import exercises as ex


def log(rng):
    """Users and days in any order. Users share days, but none has the same day twice."""
    people, length = rng.integers(1, 7), rng.integers(2, 13)
    cells = rng.permutation(people * length)[: rng.integers(1, people * length + 1)]
    return rng.permutation(20)[cells // length], cells % length


def latest(users, days, n):
    return ((users[:, None] == users) & (days[:, None] < days)).sum(axis=1) < n


ex.add(
    "9.1",
    "Hold out the latest",
    (
        "Take one user at a time, or one rating at a time.",
        "For one rating, how many later ones does the same user have? How many may there be?",
    ),
    solution=latest,
    trials=[
        (np.array([1, 2, 1, 2, 1]), np.array([9, 2, 3, 4, 7]), 1),
        (np.array([1, 2, 1, 2, 1]), np.array([9, 2, 3, 4, 7]), 2),
    ],
    inputs=lambda rng: (*log(rng), int(rng.integers(1, 5))),
    mistakes={
        "Those are each user's earliest ratings.": lambda users, days, n: latest(users, -days, n),
        "Those are the ones to train on.": lambda users, days, n: ~latest(users, days, n),
        "The log is not in order: use the days, not the positions.": lambda users, days, n: latest(
            users, np.arange(len(days)), n
        ),
        "That is one rating too many for each user.": lambda users, days, n: latest(
            users, days, n + 1
        ),
        "That is one rating for each user, whatever n is.": lambda users, days, n: latest(
            users, days, 1
        ),
        "Each user has their own latest ratings.": lambda users, days, n: latest(
            0 * users, days, n
        ),
    },
)


def trend(days, today):
    return np.sum(0.5 ** (today - days[days <= today]))


ex.add(
    "9.2",
    "Trending, with no leak",
    (
        "A vote from today counts 1, and one from yesterday counts a half.",
        "Which of the days could you have known about on that evening? Keep only those.",
    ),
    solution=trend,
    trials=[(np.array([1, 6, 7]), 8), (np.array([4, 5, 5, 7]), 5), (np.array([3]), 2)],
    inputs=lambda rng: (rng.integers(0, 15, rng.integers(1, 20)), int(rng.integers(0, 18))),
    mistakes={
        "That is a leak: ratings after today have a vote.": lambda days, today: np.sum(
            0.5 ** (today - days)
        ),
        "That is a leak: ratings after today count as if they were past.": lambda days, today: (
            np.sum(0.5 ** np.abs(today - days))
        ),
        "Today's own ratings count too.": lambda days, today: trend(days[days < today], today),
        "Two ratings on one day are two votes.": lambda days, today: trend(np.unique(days), today),
        "Older votes should count less, not more.": lambda days, today: np.sum(
            2.0 ** (today - days[days <= today])
        ),
    },
)


ex.add(
    "9.3",
    "Find the leak",
    (
        "The training data holds other users' ratings, up to 2016.",
        "For each recommender, ask for the date of the newest rating that it reads.",
    ),
    solution="average",
    mistakes={
        "genres": "That reads only Ann's own training ratings, which all existed by then.",
        "month": "That reads other users' ratings, but only those made by then.",
    },
)


def cold_share(users, days, start):
    return np.mean(~np.isin(np.unique(users[days >= start]), users[days < start]))


def dated_log(rng):
    users, days = log(rng)
    return users, days, int(rng.integers(0, days.max() + 1))


ex.add(
    "9.4",
    "Users with no history",
    (
        "Make two sets of users: those with a rating before the start, and those with one later.",
        "Count people, not ratings. Which of the two sets is the whole, of which you want a share?",
    ),
    solution=cold_share,
    trials=[
        (np.array([1, 2, 2, 3, 3, 4, 4, 5]), np.array([1, 2, 6, 6, 7, 3, 8, 2]), 5),
        (np.array([1, 1, 2, 3]), np.array([1, 6, 5, 7]), 5),
    ],
    inputs=dated_log,
    mistakes={
        "That is the share who do have a history.": lambda *log: 1 - cold_share(*log),
        "That is a share of ratings. Count each user once.": lambda users, days, start: np.mean(
            ~np.isin(users[days >= start], users[days < start])
        ),
        "Divide by the users who are tested, not by all users.": lambda users, days, start: np.mean(
            ~np.isin(np.unique(users), users[days < start])
        ),
        "A rating on the day itself belongs to the test.": lambda users, days, start: cold_share(
            users, days, start + 1
        ),
    },
)
