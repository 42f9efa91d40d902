"""Recommenders that give everyone the same list."""

import numpy as np

from hybridlib.recommenders.interface import Scorer, Training


def top_pop(train: Training) -> Scorer:
    """An item's score is the number of users who rated it."""
    raters = train.seen.sum(axis=0)
    return lambda users: np.tile(raters, (len(users), 1))
