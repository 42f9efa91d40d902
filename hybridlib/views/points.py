"""Where hybrids, constituents and baselines lie among the objectives, and how to word that."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hybridlib.errors import InputError
from hybridlib.frontier import Frontier
from hybridlib.study import Study
from hybridlib.tables import BASELINES

ACCURACIES = ("accuracy", "ndcg")


def axis_order(study: Study, *chosen: str | None) -> list[str]:
    """The objectives for up, across and colour: those `chosen`, then accuracy, then the rest."""
    objectives, given = study.evaluation.objectives, [name for name in chosen if name is not None]
    if len(set(given) & set(objectives)) < len(given):
        raise InputError(f"Choose different objectives among {', '.join(objectives)}, not {given}.")
    ordered = sorted(objectives, key=lambda name: objectives[name].spec not in ACCURACIES)
    rest = [name for name in ordered if name not in given]
    return [name or rest.pop(0) for name in chosen if name or rest] + rest


def hybrid_points(frontier: Frontier, split: str) -> pd.DataFrame:
    """A row of objectives for each hybrid on the frontier."""
    return pd.DataFrame(frontier.points(split), columns=list(frontier.study.labels))


def method_points(study: Study, split: str, baselines: bool = True) -> pd.DataFrame:
    """A row of objectives for each constituent and baseline. Chance would stretch the axes."""
    names = list(study.constituents)
    if baselines:
        metrics = [each.metric for each in study.evaluation.objectives.values()]
        table = study.compare(split=split).loc[[*names, *BASELINES], metrics]
        return table.set_axis(list(study.labels), axis=1)
    if split == "validation":
        return study.evaluation.alone
    return pd.DataFrame(study.objectives(np.eye(len(names)), split), names, list(study.labels))


def decimals(values: ArrayLike) -> int:
    """Enough decimal places to tell these figures apart, whatever their scale."""
    largest, spread = np.max(np.abs(values)) or 1, np.ptp(values)
    apart = 1 - int(np.log10(spread)) if spread > 1e-9 * largest else 0
    return min(max(0, 3 - int(np.log10(largest)), apart), 20)


def sampling_note(study: Study) -> str:
    """The warning that sampled figures need wherever they stand beside a real list."""
    negatives = study.settings.negatives
    if negatives is None:
        return ""
    among = "all unrated items" if negatives == "all" else f"up to {negatives:,} unrated items"
    return (
        f"These figures are sampled: each held-out item is ranked on its own among {among}. "
        "They do not describe the real top tens shown here."
    )
