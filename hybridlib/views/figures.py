"""The lessons' figures. Each function returns a plain plotly `Figure`."""

from collections.abc import Iterable, Mapping
from typing import Any

import moocore
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from hybridlib.errors import InputError
from hybridlib.frontier import Frontier
from hybridlib.hybrid import Hybrid
from hybridlib.settings import PAPER_OBJECTIVES as OBJECTIVES
from hybridlib.study import Study
from hybridlib.views.charts import SYMBOLS, bars, lines, scatter
from hybridlib.views.labels import annotate
from hybridlib.views.points import PLANE, hybrid_points, rival_points
from hybridlib.views.priorities import triangle
from hybridlib.views.style import (
    BLUE,
    GRID,
    INK,
    LEGEND_ABOVE,
    RED,
    SCALE,
    axis,
    canvas,
    colour_bar,
    compact,
    literal,
    padded,
)

__all__ = [
    "bars",
    "frontier",
    "frontier_3d",
    "frontiers",
    "growth",
    "lines",
    "scatter",
    "triangle",
    "weights",
]

MARKERS: dict[str, dict[str, Any]] = {
    "Constituents": {"symbol": "diamond", "size": 10, "color": INK},
    "Baselines": {"symbol": "square-open", "size": 9, "color": INK, "line": {"width": 2}},
    "Chosen": {"symbol": "circle-open", "size": 14, "color": RED, "line": {"width": 3}},
}


def frontier(
    frontier: Frontier, split: str = "validation", marked: Iterable[Hybrid] | Hybrid = ()
) -> go.Figure:
    """The paper's Figure 1: accuracy against novelty, coloured by diversity."""
    study = frontier.study
    cloud, named = hybrid_points(frontier, split), rival_points(study, split)
    for hybrid in [marked] if isinstance(marked, Hybrid) else marked:
        point = dict(zip(OBJECTIVES, study.objectives(hybrid.genes(study), split)[0], strict=True))
        named = pd.concat([named, pd.DataFrame(point | {"kind": "Chosen"}, [hybrid.name])])
    figure = canvas(
        _title(frontier, split), study.labels["novelty"], study.labels["accuracy"], height=540
    )
    figure.update_layout(legend=LEGEND_ABOVE, margin={"r": 110, "t": 90})
    hover = _hover(study, "%{y:.3f}", "%{x:.3f}", "%{marker.color:.3f}")
    figure.add_scatter(
        **_coordinates(cloud, PLANE),
        name="Hybrids",
        mode="markers",
        marker=_by_diversity(study, cloud) | {"size": 8 if len(cloud) < 500 else 6},
        hovertemplate="<b>Hybrid %{pointNumber}</b>" + hover,
    )
    hover = _hover(study, "%{y:.3f}", "%{x:.3f}", "%{customdata:.3f}")
    for kind, rows in named.groupby("kind", sort=False):
        figure.add_scatter(
            **_coordinates(rows, PLANE),
            name=kind,
            mode="markers",
            marker=MARKERS[kind],
            text=[literal(name) for name in rows.index],
            customdata=compact(rows["diversity"]),
            hovertemplate="<b>%{text}</b>" + hover,
        )
    everything = pd.concat([cloud, named])
    figure.update_xaxes(range=padded(everything["novelty"], 0.1))
    figure.update_yaxes(range=padded(everything["accuracy"], 0.08, top=0.16))
    annotate(figure, named.index.tolist(), named[PLANE].to_numpy(), cloud[PLANE].to_numpy())
    return figure


def frontier_3d(frontier: Frontier, split: str = "validation") -> go.Figure:
    """The frontier as a surface to turn with the mouse. It needs a browser with WebGL."""
    study, space = frontier.study, ["novelty", "diversity", "accuracy"]
    cloud, named = hybrid_points(frontier, split), rival_points(study, split)
    figure = canvas(_title(frontier, split), height=600, legend=LEGEND_ABOVE | {"x": 0.02})
    hover = _hover(study, "%{z:.3f}", "%{x:.3f}", "%{y:.3f}")
    figure.add_scatter3d(
        **_coordinates(cloud, space),
        name="Hybrids",
        mode="markers",
        marker=_by_diversity(study, cloud) | {"size": 3.5},
        hovertemplate="<b>Hybrid %{pointNumber}</b>" + hover,
    )
    for kind, rows in named.groupby("kind", sort=False):
        figure.add_scatter3d(
            **_coordinates(rows, space),
            name=kind,
            mode="markers",
            marker=MARKERS[kind] | {"size": 4},
            text=[literal(name) for name in rows.index],
            hovertemplate="<b>%{text}</b>" + hover,
        )
    walls = {"gridcolor": "#cbd2d9", "tickfont": {"size": 12}, "nticks": 6}
    scene: dict[str, Any] = {
        f"{side}axis": walls | {"title": {"text": study.labels[name], "font": {"size": 14}}}
        for side, name in zip("xyz", space, strict=True)
    }
    camera = {"eye": {"x": 1.55, "y": 1.35, "z": 0.6}, "center": {"z": -0.15}}
    return figure.update_layout(
        scene=scene | {"camera": camera, "aspectmode": "cube"}, margin={"l": 0, "b": 10, "t": 85}
    )


def growth(frontier: Frontier) -> go.Figure:
    """The frontier after a few of its generations, beside its hypervolume after each."""
    labels, last = frontier.study.labels, frontier.search.generations
    shown = sorted({round(last * share) for share in (0, 0.03, 0.1, 0.3, 1)})
    colours = sample_colorscale(SCALE, np.linspace(0.92, 0, len(shown)).tolist())
    volume = frontier.growth()["hypervolume"]
    title = f"The frontier's growth on {frontier.study.data.name} (validation)"
    figure = canvas(
        title, labels["novelty"], labels["accuracy"], height=540, xaxis_domain=[0, 0.57]
    )
    figure.update_layout(
        xaxis2=axis("Generation") | {"domain": [0.72, 1], "anchor": "y2"},
        yaxis2=axis("Hypervolume") | {"anchor": "x2", "exponentformat": "none"},
        legend=LEGEND_ABOVE | {"title_text": "Generation"},
        margin={"t": 90, "b": 125},
    )
    inset = {"xaxis": "x2", "yaxis": "y2", "showlegend": False}
    figure.add_scatter(y=compact(volume), mode="lines", line_color=INK, name="", **inset)
    fronts = [frontier.at_generation(generation) for generation in shown]
    for generation, front, colour in zip(shown, fronts, colours, strict=True):
        common = {"name": str(generation), "legendgroup": str(generation)}
        _add_outline(figure, front, PLANE, colour, "circle", **common)
        dot = {"color": colour, "size": 11}
        figure.add_scatter(
            x=[generation], y=[volume[generation]], mode="markers", marker=dot, **common, **inset
        )
    # Each generation has three traces, and the slider reveals them in turn on fixed axes.
    steps = [
        {
            "label": str(generation),
            "method": "restyle",
            "args": [{"visible": [trace <= 3 * step for trace in range(len(figure.data))]}],
        }
        for step, generation in enumerate(shown, 1)
    ]
    slider = {"steps": steps, "active": len(steps) - 1, "len": 0.57, "y": -0.2, "font_size": 13}
    caption = {"prefix": "Drag to replay: generation ", "font_size": 13}
    everything = pd.concat(fronts)
    return figure.update_layout(
        sliders=[slider | {"currentvalue": caption, "bgcolor": GRID, "pad_t": 0}],
        xaxis_range=padded(everything["novelty"]),
        yaxis_range=padded(everything["accuracy"]),
    )


def weights(hybrid: Hybrid) -> go.Figure:
    """A bar for each constituent's weight."""
    names, values = hybrid.study.constituents, hybrid.genes()[:-1]
    title = f"The weights of {hybrid.name}"
    if hybrid.rerank:
        title += f", re-ranked at {hybrid.rerank:.2f}"
    figure = canvas(title, "Weight", "Constituent", height=150 + 28 * len(names), margin_t=60)
    figure.add_bar(
        x=compact(values),
        y=[literal(name) for name in names],
        orientation="h",
        marker_color=[RED if value < 0 else BLUE for value in values],
        texttemplate="%{x:.2f}",
        textposition="outside",
        cliponaxis=False,
        name="",
    )
    low, high = padded([0, *values], 0.1)
    figure.update_xaxes(zeroline=True, range=[low if values.min() < 0 else 0, high])
    return figure.update_yaxes(type="category", autorange="reversed", showgrid=False)


def frontiers(
    frontiers: Mapping[str, Frontier], x: str = "novelty", y: str = "accuracy", split: str = "test"
) -> go.Figure:
    """Each frontier's best trade-offs between two objectives, as a staircase over its hybrids."""
    if x == y or not {x, y} <= set(OBJECTIVES):
        raise InputError(f"x and y must be two of {', '.join(OBJECTIVES)}, not {x!r} and {y!r}.")
    titles = {(each.study.labels[x], each.study.labels[y]) for each in frontiers.values()}
    if len(titles) != 1:
        raise InputError("Pass one or more frontiers, by name, that measure diversity alike.")
    title = f"The best trade-offs between {y} and {x} ({split})"
    figure = canvas(title, *titles.pop(), showlegend=True, margin_t=60)
    colours = figure.layout.template.layout.colorway
    for n, (name, each) in enumerate(frontiers.items()):
        look = colours[n % len(colours)], SYMBOLS[n % len(SYMBOLS)]
        points = hybrid_points(each, split)
        _add_outline(figure, points, [x, y], *look, name=literal(name), legendgroup=str(n))
    return figure


def _add_outline(
    figure: go.Figure,
    points: pd.DataFrame,
    plane: list[str],
    colour: str,
    symbol: str,
    **trace: Any,
) -> None:
    """Two traces: a faint sample of the points, and the staircase of the best in this plane."""
    sample = points.iloc[:: 1 + len(points) // 400]
    figure.add_scatter(
        **_coordinates(sample, plane),
        mode="markers",
        marker={"color": colour, "size": 4, "opacity": 0.25},
        showlegend=False,
        hoverinfo="skip",
        **trace,
    )
    best = points[moocore.is_nondominated(points[plane].to_numpy(), maximise=True)]
    figure.add_scatter(
        **_coordinates(best.sort_values(plane[0]), plane),
        mode="lines+markers",
        line={"color": colour, "width": 2.5, "shape": "vh"},
        marker={"symbol": symbol, "size": 7, "maxdisplayed": 15},
        **trace,
    )


def _title(frontier: Frontier, split: str) -> str:
    hybrids = "one hybrid" if len(frontier) == 1 else f"{len(frontier):,} hybrids"
    return f"The frontier on {frontier.study.data.name}: {hybrids} ({split})"


def _coordinates(points: pd.DataFrame, objectives: list[str]) -> dict[str, np.ndarray]:
    return {side: compact(points[name]) for side, name in zip("xyz", objectives, strict=False)}


def _by_diversity(study: Study, points: pd.DataFrame) -> dict[str, Any]:
    bar = colour_bar(study.labels["diversity"])
    return {"color": compact(points["diversity"]), "colorscale": SCALE, "colorbar": bar}


def _hover(study: Study, *values: str) -> str:
    pairs = zip(study.labels.values(), values, strict=True)
    return "".join(f"<br>{label}: {value}" for label, value in pairs) + "<extra></extra>"
