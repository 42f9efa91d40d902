"""Where hybrids, constituents and baselines lie among the three objectives."""

import numpy as np
import pandas as pd

from hybridlib.frontier import Frontier
from hybridlib.metrics import OBJECTIVES
from hybridlib.study import Study

PLANE = ["novelty", "accuracy"]  # across and up, as in the paper's Figure 1


def hybrid_points(frontier: Frontier, split: str) -> pd.DataFrame:
    """A row of objectives for each hybrid on the frontier."""
    frontier.study.arena(split)  # refuses an unknown split
    values = frontier.test if split == "test" else frontier.validation
    return pd.DataFrame(values, columns=list(OBJECTIVES))


def rival_points(study: Study, split: str) -> pd.DataFrame:
    """A row of objectives for each constituent and baseline, with its `kind`."""
    table = study.compare(split=split)[list(OBJECTIVES.values())].set_axis(list(OBJECTIVES), axis=1)
    return table.assign(
        kind=np.where(table.index.isin(study.constituents), "Constituents", "Baselines")
    )
