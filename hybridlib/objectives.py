"""An objective is a function of `Lists`. These are built in, and any other will do (lesson 10)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hybridlib import metrics
from hybridlib.data.dataset import Dataset
from hybridlib.errors import InputError
from hybridlib.lists import Lists, item_column
from hybridlib.recommenders import Training

MOST_GENRES = 100  # calibration compares the shares of the most common


def accuracy(lists: Lists) -> np.ndarray:
    """The share of a user's relevant held-out items that are in the top of their list."""
    return metrics.recall(lists.ranks, lists.split.cutoff)


def ndcg(lists: Lists) -> np.ndarray:
    """Like recall, but a relevant item counts for more the higher it stands."""
    return metrics.ndcg(lists.ranks, lists.split.cutoff)


def novelty(lists: Lists) -> np.ndarray:
    """The share of users who have not rated a listed item, with high places counting most."""
    return metrics.epc(lists.popularity)


def diversity(lists: Lists) -> np.ndarray:
    """How far apart the items of one list are, with high places counting most."""
    return metrics.eild(lists.distances)


def calibration(lists: Lists) -> np.ndarray:
    """How closely the genres at the top of a list follow those that its user has rated."""
    of_items, of_users = lists.train.once(_genre_shares)
    listed = sum(of_items.take(place, axis=0) for place in np.moveaxis(lists.top, -1, 0))
    shares = listed / np.maximum(np.einsum("...g->...", listed), 1)[..., None]
    return metrics.calibration(of_users[lists.users], shares)


def coverage(lists: Lists) -> float:
    """The share of the catalogue that reaches the top of at least one list."""
    return metrics.coverage(lists.top, len(lists.data.items))


def fairness(groups: np.ndarray, lists: Lists) -> float:
    """How closely each group's share of the users' attention follows its share of the catalogue."""
    attention = np.tile(metrics.rank_weights(lists.items.shape[1]), len(lists.items))
    listed, sizes = np.append(groups, 0).take(lists.items).ravel(), np.bincount(groups)
    return metrics.fairness(np.bincount(listed, attention, len(sizes))[1:], sizes[1:])


def column_mean(values: np.ndarray, lists: Lists) -> np.ndarray:
    """The mean of this column of the items table, over the top of a list."""
    return lists.values(values)[..., : lists.split.cutoff].mean(axis=-1)


def _genre_shares(train: Training) -> tuple[np.ndarray, np.ndarray]:
    """Of each item (and a last row for padding), and of each user's ratings."""
    labels: sparse.csr_array = train.item_attributes
    common = np.argsort(-labels.sum(axis=0), kind="stable")[:MOST_GENRES]
    of_items = labels[:, common].toarray()
    of_items /= np.maximum(of_items.sum(axis=1, keepdims=True), 1)
    of_users = train.seen @ of_items
    of_users /= np.maximum(of_users.sum(axis=1, keepdims=True), 1)
    return np.pad(of_items, ((0, 1), (0, 0))), of_users


@dataclass(frozen=True)
class Objective:
    """`function` gives a figure for each list, or one figure for all of them."""

    function: Callable[[Lists], Any]
    metric: str = ""  # its name in tables, such as recall@10
    label: str = ""  # its name on axes
    meaning: str = ""  # in one sentence
    minimise: bool = False
    per_list: bool = False  # it gives a figure for each list, of many hybrids at once
    spec: str | None = None  # the text that names it, if it is built in


def minimise(function: Callable[[Lists], Any]) -> Objective:
    """Mark one's own objective as one to make small: `objectives=["accuracy", minimise(cost)]`."""
    if not callable(function):
        raise InputError('minimise takes a function of the lists. For a column, write "min:price".')
    return Objective(function, minimise=True)


def built_in(data: Dataset, cutoff: int, similarity: bool, spec: str) -> Objective:
    """The objective for text such as "novelty", "fairness:publisher" or "min:price"."""
    kind, _, column = spec.strip().partition(":")
    plain: dict[str, tuple[Callable, str, str]] = {
        "accuracy": (accuracy, f"recall@{cutoff}", f"Accuracy (recall@{cutoff})"),
        "ndcg": (ndcg, f"ndcg@{cutoff}", f"Accuracy (NDCG@{cutoff})"),
        "novelty": (novelty, f"epc@{2 * cutoff}", f"Novelty (EPC@{2 * cutoff})"),
        "diversity": (diversity, f"eild@{2 * cutoff}", f"Diversity (EILD@{2 * cutoff})"),
        "calibration": (calibration, f"calibration@{cutoff}", f"Calibration (top {cutoff})"),
        "coverage": (coverage, f"coverage@{cutoff}", f"Coverage (top {cutoff})"),
    }
    meaning = ""
    if kind in plain and not column:
        function, metric, label = plain[kind]
        if kind == "diversity" and similarity:
            label = f"Paper's diversity (EILD@{2 * cutoff} of similarity)"
            meaning = "How alike the audiences of one list's items are, as the paper measures it."
        if kind == "calibration" and data.item_attributes is None:
            raise InputError("Calibration needs genres: load a table of them with items=.")
    elif kind == "fairness" and column:
        groups = pd.factorize(item_column(data, column).replace("", None))[0] + 1  # 0 for none
        if groups.max() < 2:
            raise InputError(f"The column {column!r} has fewer than two groups: choose another.")
        function, meaning = partial(fairness, groups), fairness.__doc__ or ""
        metric, label = f"{column} fairness@{2 * cutoff}", f"Fairness (exposure by {column})"
    elif kind in ("min", "max") and column:
        values = item_column(data, column, numeric=True).astype(float)
        function = partial(column_mean, values.fillna(values.mean()).to_numpy())
        metric, meaning = f"{column}@{cutoff}", column_mean.__doc__ or ""
        label = f"Mean {column} (top {cutoff}{', lower is better' * (kind == 'min')})"
    else:
        raise InputError(
            f"There is no objective {spec!r}: use {', '.join(plain)}, fairness:COLUMN, min:COLUMN, "
            "max:COLUMN, or a function of the lists."
        )
    per_list = kind in plain and kind != "coverage"
    meaning = meaning or function.__doc__ or ""
    return Objective(function, metric, label, meaning, kind == "min", per_list, spec)


def resolve(given: Any, from_text: Callable[[str], Objective]) -> dict[str, Objective]:
    """The objectives by name, from a list of texts and functions, or from a dict of them."""
    found: dict[str, Objective] = {}
    for name, each in given.items() if isinstance(given, Mapping) else ((None, g) for g in given):
        if isinstance(each, str):
            objective, (kind, _, column) = from_text(each), each.strip().partition(":")
            name = name or (column if kind in ("min", "max") else kind)
        elif callable(each) or isinstance(each, Objective):
            objective = each if isinstance(each, Objective) else Objective(each)
            name = name or getattr(objective.function, "__name__", "<unnamed>")
            label = f"{name}".replace("_", " ").capitalize()
            label += " (lower is better)" * objective.minimise
            meaning = (objective.function.__doc__ or "An objective of this study's own.").strip()
            objective = replace(objective, metric=name, label=label, meaning=meaning.split("\n")[0])
        else:
            raise InputError(f"An objective is a name or a function, not a {type(each).__name__}.")
        taken = (*found, "rule", "recall_loss", "first", "last", "versus", "significant")
        if not isinstance(name, str) or name in taken or name.startswith("<"):
            raise InputError(
                f"{name!r} cannot name an objective here: give the names in a dict, as in "
                'objectives={"accuracy": "accuracy", "mine": function}.'
            )
        found[name] = objective
    return found


def figure_of(objective: Objective, lists: Lists) -> float:
    """The mean over the lists. A list whose figure is NaN is left out."""
    values = values_of(objective, lists)
    return float(values.mean(where=~np.isnan(values)))


def values_of(objective: Objective, lists: Lists) -> np.ndarray:
    """A figure for each list, or one for all, checked."""
    returned = objective.function(lists)
    values = np.asarray(returned)
    if values.dtype.kind not in "fiub" or values.shape not in ((), lists.cases.shape):
        raise InputError(
            f"The objective {objective.metric} returned {type(returned).__name__} of shape "
            f"{values.shape}: return one number, or one for each of the {len(lists.cases):,} lists."
        )
    if np.isinf(values).any() or np.isnan(values).all():
        raise InputError(f"The objective {objective.metric} is NaN or infinite: keep it finite.")
    return values.astype(float)
