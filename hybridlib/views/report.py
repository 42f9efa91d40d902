"""A study's findings, its panel and its tables, as one HTML page that needs no network."""

import re
from typing import Any

import pandas as pd

from hybridlib import summary
from hybridlib.frontier import Frontier
from hybridlib.hybrid import Hybrid
from hybridlib.views.page import page_html
from hybridlib.views.points import axis_order, decimals, written


def report_html(frontier: Frontier, table: pd.DataFrame) -> str:
    """The page for a frontier, and for the table from `study.compare(frontier.picks())`."""
    study, lead = frontier.study, axis_order(frontier.study)[0]
    only, best = [float(name == lead) for name in study.labels], study.best_constituent()
    leader = frontier.select(*only)
    more: dict[str, Any] = {"lead": lead, "leader": leader, "best": best, "rival": None}
    if "TopPop" in study.constituents:
        more["rival"] = rival = study.rival()
        more["against_rival"] = _differences(leader, rival.select(*only))[lead]
    usual = map(study.evaluation.built_in, ("accuracy", "ndcg", "novelty", "diversity", "coverage"))
    measures = {each.label: each for each in (*study.evaluation.objectives.values(), *usual)}
    more["leader_gains"] = _differences(leader, best)
    more["mean_gains"] = _differences(frontier.select(), best)
    more |= {"method": summary.lines(study.evaluation), "measures": measures.values()}
    more |= {"picks": _picks(frontier), "parts": _parts(table, study.evaluation.recall.metric)}
    return page_html(frontier, "report.html", {"split": "test"}, table=table, **more)


def _picks(frontier: Frontier) -> pd.DataFrame:
    columns = {}
    for pick in frontier.picks():
        shares = zip(frontier.study.labels, pick.priorities or (), strict=True)
        rows = {f"priority of {name}": f"{share:.0%}" for name, share in shares}
        rows["hybrid (row of frontier.csv)"] = str(pick.index)
        rows |= {f"weight of {name}": written(weight, 2) for name, weight in pick.weights.items()}
        columns[pick.name] = rows | {"re-ranking for diversity": written(pick.rerank, 2)}
    return pd.DataFrame(columns)


def _parts(table: pd.DataFrame, recall: str) -> list[pd.DataFrame]:
    """The comparison with its marks, in parts that each fit the width of A4."""
    cells = table[["versus"]].rename_axis(index=None, columns=None)
    for metric, values in table.select_dtypes("number").items():
        marks = table["significant"].str.extract(f"([▲▼]){re.escape(metric)}(?: |$)")[0].fillna("")
        cells[metric] = marks + " " + values.apply(written, digits=decimals(values) + 1)
    cut = [name for name in cells if name.startswith(("recall@", "precision@"))]
    rest = [recall, *cells.columns[1:].drop(cut)]
    return [cells[[*part, "versus"]] for part in (rest[:6], rest[6:], cut) if part]


def _differences(hybrid: Hybrid, other: Hybrid | str) -> dict[str, dict[str, Any]]:
    """For each objective on the test split: both figures, and what a paired test makes of them."""
    study, found = hybrid.study, {}
    gains = study.intervals(hybrid, versus=other).itertuples()
    objectives = study.evaluation.objectives.items()
    for (name, each), ours, gain in zip(objectives, hybrid.objectives("test"), gains, strict=True):
        figures = {"ours": ours, "theirs": ours - gain.mean, "low": gain.low, "high": gain.high}
        digits = decimals([ours, figures["theirs"]])
        verdict = "better" if (gain.mean < 0) == each.minimise else "worse"
        found[name] = {key: written(value, digits) for key, value in figures.items()}
        verdict = verdict if gain.p < 0.05 else "no clear difference"
        found[name] |= {"label": each.label, "verdict": verdict}
    return found
