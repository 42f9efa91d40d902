"""What panel.js draws, as plain lists and dicts. The notebook and the page both use these."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from hybridlib.audience import Person
from hybridlib.data.dataset import Dataset
from hybridlib.frontier import Frontier
from hybridlib.views import labels
from hybridlib.views.points import axis_order, decimals, hybrid_points, written

LOADER = jinja2.PackageLoader("hybridlib", "views")
TEMPLATES = jinja2.Environment(loader=LOADER, autoescape=True, undefined=jinja2.StrictUndefined)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
JS, CSS = ((files(__package__) / name).read_text("utf-8") for name in ("panel.js", "panel.css"))
SIZE, FONT = (370, 260), 12  # of the plot inside its axes, and of the names in it


def outline(frontier: Frontier, tastes: Sequence[str] = ()) -> dict[str, Any]:
    """All that stays the same while the panel is open. `tastes` take the place of the users."""
    figures, first = hybrid_points(frontier, "validation"), axis_order(frontier.study)[0]
    objectives = [
        {"name": "NDCG" if name == "ndcg" else name[:1].upper() + name[1:].replace("_", " ")}
        | {key: getattr(each, key) for key in ("label", "meaning", "minimise")}
        | {"decimals": decimals(figures[name])}
        for name, each in frontier.evaluation.objectives.items()
    ]
    lead = list(figures).index(first)
    limits = np.linspace(figures[first].min(), figures[first].max(), 101).tolist()  # in per cent
    shared = {"objectives": objectives, "lead": lead}
    return shared | {
        "markup": render("panel.html", frontier=frontier, tastes=tastes, **shared),
        "limits": sorted(limits, reverse=frontier.evaluation.objectives[first].minimise),
        "constituents": frontier.study.constituents,
        "genes": frontier.genes.round(5).tolist(),
    }


def opening(frontier: Frontier) -> dict[str, Any]:
    """The first state. The leading objective has half of the priority."""
    names, lead = frontier.study.labels, axis_order(frontier.study)[0]
    priorities = [0.5 if name == lead else round(0.5 / (len(names) - 1), 2) for name in names]
    options = {"rule": "mean", "limit": 0, "clicked": None, "split": "validation"}
    return options | {"priorities": priorities}


def plot(frontier: Frontier, split: str) -> dict[str, Any]:
    """One split's figures, and their picture."""
    study, cloud, order = frontier.study, hybrid_points(frontier, split), axis_order(frontier.study)
    methods, plane, ranges, ticks = study.evaluation.alone, order[1::-1], [], []
    if split == "test":
        methods = pd.DataFrame(study.objectives(np.eye(len(methods)), split), *methods.axes)
    names = [labels.shortened(name, 17) for name in methods.index]
    for axis, arrows, length in zip(plane, ("←→", "↓↑"), SIZE, strict=True):
        # A method far from the frontier would squash it, so it waits at the edge with its figure.
        ours, theirs = cloud[axis].to_numpy(), methods[axis].to_numpy()
        outside = abs(theirs - theirs.clip(ours.min(), ours.max()))
        far = outside > max(np.ptp(ours) / 2, 2 * np.median(outside))
        for i in np.flatnonzero(far):
            arrow = arrows[int(theirs[i] > ours.max())]
            names[i] += f" {arrow}{written(theirs[i], max(0, decimals(ours) - 1))}"
        ranges.append(labels.padded([*ours, *theirs[~far]]))
        ticks.append(_ticks(*ranges[-1], length))
    pixels = labels.to_pixels(cloud[plane], ranges, SIZE).round(1)
    spots = labels.to_pixels(methods[plane], ranges, SIZE).clip(7, np.subtract(SIZE, 7))
    places = np.hstack([spots, *labels.place(names, spots, pixels, SIZE, FONT)]).round(1)
    third = cloud[order[:3][-1]]
    shades = np.interp(third, (third.min(), third.max()), (0, 100)).astype(int).tolist()
    svg = render(
        "plot.html",
        size=SIZE,
        ticks=ticks,
        axes=[study.labels[name] for name in order],
        dots=list(zip(pixels.tolist(), shades, strict=True)),
        marks=zip(names, places.tolist(), strict=True),
        ends=[written(end, decimals(third)) for end in (third.min(), third.max())],
    )
    best = methods.loc[study.best_constituent()].tolist()
    return {"svg": svg, "pixels": pixels.tolist(), "hybrids": cloud.values.tolist(), "best": best}


def _ticks(low: float, high: float, length: int) -> list[tuple[float, str]]:
    """Up to six round numbers, each with its distance in pixels from the low end of the axis."""
    steps = 10 ** np.floor(np.log10((high - low) / 5)) * np.array([1, 2, 5, 10])
    step = steps[(high - low) / steps <= 5.5][0]
    values, digits = np.arange(np.ceil(low / step), high / step) * step, -np.log10(step * 1.01)
    return [
        (length * (v - low) / (high - low), written(v, max(0, int(digits + 1)))) for v in values
    ]


def render(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(written=written, **values)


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
