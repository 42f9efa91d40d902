"""Different priorities for different users, as the paper's section 3.3 proposes."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import pandas as pd

from hybridlib.errors import InputError
from hybridlib.hybrid import Hybrid


@dataclass(frozen=True)
class Policy:
    """One hybrid for newcomers, and another for users with `veteran_from` ratings or more."""

    newcomers: Hybrid
    veterans: Hybrid
    veteran_from: int

    def hybrid_for(self, user: Hashable) -> Hybrid:
        study = self.newcomers.study
        ratings = study.activity.iloc[study.data.user_ids.row(user)]
        return self.veterans if ratings >= self.veteran_from else self.newcomers

    def recommend(self, user: Hashable, n: int = 10) -> pd.DataFrame:
        return self.hybrid_for(user).recommend(user, n)

    def report(self, split: str = "test") -> pd.DataFrame:
        """Each group's size, and its results with 95% intervals under both hybrids."""
        study = self.newcomers.study
        veteran = study.activity >= self.veteran_from
        if veteran.all() or not veteran.any():
            raise InputError(
                f"One group is empty: choose veteran_from above {study.activity.min()} and up to "
                f"{study.activity.max()}."
            )
        hybrids = [
            replace(self.newcomers, name="newcomers' hybrid"),
            replace(self.veterans, name="veterans' hybrid"),
        ]
        tables = {}
        for group, members in ("newcomers", ~veteran), ("veterans", veteran):
            tables[group] = study.intervals(*hybrids, split=split, users=veteran.index[members])
            tables[group].insert(0, "group size", members.sum())
        return pd.concat(tables, names=["group"])
