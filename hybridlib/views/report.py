"""A study's findings, its panel and its tables, as one HTML page that needs no network."""

from dataclasses import replace
from typing import Any

import pandas as pd

from hybridlib import summary
from hybridlib.frontier import Frontier
from hybridlib.hybrid import Hybrid
from hybridlib.views import points
from hybridlib.views.page import page_html


def report_html(frontier: Frontier, table: pd.DataFrame) -> str:
    """The page for a frontier, and for the table from `study.compare(frontier.picks())`."""
    study, lead = frontier.study, points.axis_order(frontier.study)[0]
    only, best = [float(name == lead) for name in study.labels], study.best_constituent()
    leader = replace(frontier.select(*only), name="Leader")
    more: dict[str, Any] = {"lead": lead, "leader": leader, "best": best, "rival": None}
    if "TopPop" in study.constituents:
        rival = study.rival()
        theirs = replace(rival.select(*only), name="Rival's leader")
        extra = [leader, theirs, replace(rival.select(), name="Rival's PO-mean")]
        split = "validation" if str(table.columns.name).startswith("validation") else "test"
        rows = study.compare(extra, split=split).loc[[hybrid.name for hybrid in extra]]
        table = pd.concat([table, rows.drop(table.index, errors="ignore")])
        more |= {"rival": rival, "against_rival": _differences(leader, theirs)[lead]}
    more["decimals"] = {m: points.decimals(table[m]) + 1 for m in table.select_dtypes("number")}
    more["leader_gains"] = _differences(leader, best)
    more["mean_gains"] = _differences(frontier.select(), best)
    more["method"] = summary.lines(study.evaluation)
    return page_html(frontier, "report.html", {"split": "test"}, table=table, **more)


def _differences(hybrid: Hybrid, other: Hybrid | str) -> dict[str, dict[str, Any]]:
    """For each objective on the test split: both figures, and what a paired test makes of them."""
    study, found = hybrid.study, {}
    gains = study.intervals(hybrid, versus=other).itertuples()
    objectives = study.evaluation.objectives.items()
    for (name, each), ours, gain in zip(objectives, hybrid.objectives("test"), gains, strict=True):
        figures = {"ours": ours, "theirs": ours - gain.mean, "low": gain.low, "high": gain.high}
        digits = points.decimals([ours, figures["theirs"]])
        verdict = "better" if (gain.mean < 0) == each.minimise else "worse"
        found[name] = {key: f"{v:z,.{digits}f}".replace("-", "−") for key, v in figures.items()}
        found[name] |= {"label": each.label, "verdict": verdict if gain.p < 0.05 else ""}
    return found
