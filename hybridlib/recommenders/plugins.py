"""Recommenders from outside: one's own functions, and tables from a model trained elsewhere."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from threading import Lock

import numpy as np
from scipy import sparse

from hybridlib.errors import InputError
from hybridlib.recommenders.interface import Recommender, Scorer, Training, Users


def isolated(name: str, recommender: Recommender, train: Training) -> Scorer:
    """Train on a copy, and score copies in one thread at a time. A plug-in may then edit them."""
    copy = deepcopy(replace(train, notes=[], _shared={}))
    scorer, turn = recommender(copy), Lock()
    train.notes.extend(note for note in copy.notes if note not in train.notes)
    if not callable(scorer):
        raise InputError(
            f"{name} returned a {type(scorer).__name__} from training: return a function that "
            "takes users and gives their scores."
        )

    def score(users: Users) -> np.ndarray:
        with turn:
            return deepcopy(scorer(deepcopy(users)))  # it may use the same array again

    return score


def from_table(scores: sparse.csr_array, train: Training) -> Scorer:
    """Stored scores, scaled from 0.1 to 1 for each user. What they leave out goes by popularity."""

    def score(users: Users) -> np.ndarray:
        stored = scores[users.rows]
        dense = np.full(stored.shape, np.nan)
        dense[stored.tocoo().coords] = stored.data
        dense[users.seen.nonzero()] = np.nan
        low, high = (f.reduce(dense, axis=1, keepdims=True) for f in (np.fmin, np.fmax))
        scaled = 1 - 0.9 * (high - dense) / np.where(high > low, high - low, 1)
        return np.where(np.isnan(dense), 0.01 * train.popularity, scaled)

    return score


def checked(given: object, taken: tuple[str, ...]) -> dict:
    """Plug-ins by name. Each is a function, or a table for each split."""
    own = {} if given is None else given

    def valid(each: object) -> bool:
        return callable(each) or (isinstance(each, Mapping) and set(each) == {"validation", "test"})

    if not isinstance(own, Mapping) or not all(map(valid, own.values())):
        raise InputError(
            'Pass recommenders as names and functions, such as {"Mine": mine}, or with a table for '
            'each split, as in {"Mine": {"validation": table, "test": table}}.'
        )
    for name in own:
        if not isinstance(name, str) or name in (*taken, "rerank", ""):
            raise InputError(f"{name!r} cannot name your recommender: choose other text.")
    return dict(own)
