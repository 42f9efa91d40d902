"""What panel.js draws, as plain lists and dicts. The notebook and the page both use these."""

from typing import Any

import numpy as np
import pandas as pd

from hybridlib.audience import Person
from hybridlib.data.dataset import Dataset
from hybridlib.frontier import Frontier
from hybridlib.views import labels, points

SIZE, FONT = (370, 260), 12  # of the plot inside its axes, and of the names in it


def outline(frontier: Frontier) -> dict[str, Any]:
    """All that stays the same while the panel is open."""
    study, objectives = frontier.study, frontier.evaluation.objectives
    return {
        "objectives": [
            {"name": slider_name(name), "decimals": points.decimals(values)}
            | {"range": [values.min(), values.max()]}
            | {key: getattr(each, key) for key in ("label", "metric", "meaning", "minimise")}
            for (name, each), values in zip(objectives.items(), frontier.validation.T, strict=True)
        ],
        "order": [list(objectives).index(name) for name in points.axis_order(study)],
        "presets": list(frontier.named_priorities.items()),
        "constituents": study.constituents,
        "best": study.best_constituent(),
        "genes": frontier.genes.round(5).tolist(),
        "sampled": points.sampling_note(study),
        "size": SIZE,
    }


def slider_name(name: str) -> str:
    return "NDCG" if name == "ndcg" else name[:1].upper() + name[1:].replace("_", " ")


def plot(frontier: Frontier, split: str, baselines: bool) -> dict[str, Any]:
    """One split's figures, with a layout for each objective that can run across."""
    methods = points.method_points(frontier.study, split, baselines)
    cloud, (up, *others) = points.hybrid_points(frontier, split), points.axis_order(frontier.study)
    return {
        "hybrids": cloud.to_numpy().tolist(),
        "methods": list(zip(methods.index, methods.to_numpy().tolist(), strict=True)),
        "planes": [_plane(cloud[[across, up]], methods[[across, up]]) for across in others],
    }


def _plane(hybrids: pd.DataFrame, methods: pd.DataFrame) -> dict[str, Any]:
    """A method far from the frontier would squash it, so it waits at the edge with its figure."""
    cloud, marks, ranges = hybrids.to_numpy(), methods.to_numpy(), []
    names = [labels.shortened(name, 17) for name in methods.index]
    for ours, theirs, arrows in zip(cloud.T, marks.T, ("←→", "↓↑"), strict=True):
        outside = abs(theirs - theirs.clip(ours.min(), ours.max()))
        far = outside > max(np.ptp(ours) / 2, 2 * np.median(outside))
        ranges.append(labels.padded([*ours, *theirs[~far]], 0.14))
        for i in np.flatnonzero(far):
            arrow = arrows[int(theirs[i] > ours.max())]
            names[i] += f" {arrow}{theirs[i]:,.{max(0, points.decimals(ours) - 1)}f}"
    spots = labels.to_pixels(marks, ranges, SIZE).clip(7, np.subtract(SIZE, 7))
    places = labels.place(names, spots, labels.to_pixels(cloud, ranges, SIZE), SIZE, FONT)
    pixels = np.hstack([spots, *places]).round(1).tolist()
    return {"ranges": ranges, "names": list(zip(map(labels.shortened, names), pixels, strict=True))}


def titles(data: Dataset, rows: Any) -> list[dict[str, Any]]:
    table = data.describe_items(np.array(rows, int)).assign(row=rows)
    return table[["row", "title", "genres", "popularity"]].round(4).to_dict("records")


def top_tens(frontier: Frontier, person: Person, genes: np.ndarray) -> dict[str, Any]:
    """A person's list under each row of genes, as positions in `titles`, which hold z-scores."""
    audience = frontier.evaluation.audience
    if audience.ranker.length >= 10:
        lists = [items[items >= 0] for items in audience.lists(person, genes, 10)]
    else:  # a small catalogue has shortened the measured lists
        lists = [audience.long_list(person, row, 10) for row in genes]
    rows = np.unique(np.concatenate(lists))
    scores = np.nan_to_num(audience.z_scores(person, rows).astype(float)).round(4).tolist()
    return {
        "lists": [rows.searchsorted(items).tolist() for items in lists],
        "titles": [t | {"z": z} for t, z in zip(titles(audience.data, rows), scores, strict=True)],
    }


def opening_priorities(frontier: Frontier) -> list[float]:
    """As much of the other objectives as costs at most about 5% of the best accuracy."""
    evaluation, lead = frontier.evaluation, points.axis_order(frontier.study)[0]
    names, best = list(evaluation.objectives), evaluation.alone[lead].max()
    if evaluation.objectives[lead].spec not in points.ACCURACIES:
        return [0.5] * len(names)
    for share in 0.4, 0.5, 0.6, 0.7, 0.8:
        priorities = [share if n == lead else round((1 - share) / len(names[1:]), 2) for n in names]
        reached = frontier.validation[frontier.select(*priorities).index, names.index(lead)]
        if reached >= 0.95 * best:
            break
    return priorities
