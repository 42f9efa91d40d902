"""Where hybrids lie among the objectives, and how finely to write that."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hybridlib.errors import InputError
from hybridlib.frontier import Frontier
from hybridlib.study import Study


def axis_order(study: Study, *chosen: str | None) -> list[str]:
    """The objectives for up, across and colour: those `chosen`, then accuracy, then the rest."""
    objectives, given = study.evaluation.objectives, [name for name in chosen if name is not None]
    if len(set(given) & set(objectives)) < len(given):
        raise InputError(f"Choose different objectives among {', '.join(objectives)}, not {given}.")
    ordered = sorted(objectives, key=lambda name: objectives[name].spec not in ("accuracy", "ndcg"))
    rest = [name for name in ordered if name not in given]
    return [name or rest.pop(0) for name in chosen if name or rest] + rest


def hybrid_points(frontier: Frontier, split: str) -> pd.DataFrame:
    """A row of objectives for each hybrid on the frontier."""
    return pd.DataFrame(frontier.points(split), columns=list(frontier.study.labels))


def decimals(values: ArrayLike) -> int:
    """Enough decimal places to tell these figures apart, whatever their scale."""
    largest, spread = np.max(np.abs(values)) or 1, np.ptp(values)
    apart = 1 - int(np.log10(spread)) if spread > 1e-9 * largest else 0
    return min(max(0, 3 - int(np.log10(largest)), apart), 20)


def written(value: float, digits: int = 0) -> str:
    return f"{value:z,.{digits}f}".replace("-", "−")
