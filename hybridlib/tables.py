"""Tables of results, from each method's outcome on each case."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hybridlib.metrics import CUTOFFS, OBJECTIVES, estimate, precision, recall

# An outcome array is case × (the target's rank, EPC, EILD).


def figures(outcomes: np.ndarray) -> dict[str, float]:
    """The ten columns of the paper's tables."""
    ranks = outcomes[:, 0]
    return {
        **{f"recall@{n}": recall(ranks, n) for n in CUTOFFS},
        **{f"precision@{n}": precision(ranks, n) for n in CUTOFFS},
        "epc@20": float(outcomes[:, 1].mean(dtype=float)),
        "eild@20": float(outcomes[:, 2].mean(dtype=float)),
    }


def per_case(outcomes: np.ndarray, cutoffs: tuple[int, ...] = (10,)) -> dict[str, np.ndarray]:
    """The values that each metric is the mean of."""
    ranks, novelty, diversity = outcomes.astype(float).T
    hits = {f"recall@{n}": (ranks <= n).astype(float) for n in cutoffs}
    return hits | {"epc@20": novelty, "eild@20": diversity}


def marks(outcomes: np.ndarray, rival: np.ndarray, users: np.ndarray) -> str:
    """▲ or ▼ before each metric that a paired test at 95% finds higher or lower than the rival's.

    Precision is recall divided by n, so it differs exactly where recall does.
    """
    theirs = per_case(rival, CUTOFFS)
    tests = {m: estimate(v - theirs[m], users) for m, v in per_case(outcomes, CUTOFFS).items()}
    found = [("▲" if t.mean > 0 else "▼") + metric for metric, t in tests.items() if t.p < 0.05]
    return " ".join(found) or "none"


def intervals(
    outcomes: Mapping[str, np.ndarray], users: np.ndarray, rival: np.ndarray | None
) -> pd.DataFrame:
    """Each method's objectives, or their differences from a rival's, with 95% intervals."""
    base = dict.fromkeys(OBJECTIVES.values(), 0.0) if rival is None else per_case(rival)
    rows = [
        (name, metric, len(np.unique(users)), len(users), *estimate(values - base[metric], users))
        for name, outcome in outcomes.items()
        for metric, values in per_case(outcome).items()
    ]
    columns = ["method", "metric", "users", "cases", "mean", "low", "high", "p"]
    table = pd.DataFrame(rows, columns=columns).set_index(["method", "metric"])
    return table.drop(columns="p") if rival is None else table
