"""Where hybrids, constituents and baselines lie among the three objectives."""

import numpy as np
import pandas as pd

from hybridlib.frontier import Frontier
from hybridlib.study import Study

PLANE = ["novelty", "accuracy"]  # across and up, as in the paper's Figure 1


def hybrid_points(frontier: Frontier, split: str) -> pd.DataFrame:
    """A row of objectives for each hybrid on the frontier."""
    return pd.DataFrame(frontier.points(split), columns=list(frontier.study.labels))


def rival_points(study: Study, split: str) -> pd.DataFrame:
    """A row of objectives for each constituent and baseline, with its `kind`."""
    names = {each.metric: name for name, each in study.evaluation.objectives.items()}
    table = study.compare(split=split).drop("Chance")[list(names)].rename(columns=names)
    return table.assign(
        kind=np.where(table.index.isin(study.constituents), "Constituents", "Baselines")
    )
