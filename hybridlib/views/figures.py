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
from hybridlib.views import style
from hybridlib.views.charts import bars, lines, scatter
from hybridlib.views.labels import padded
from hybridlib.views.points import axis_order, decimals, hybrid_points, method_points
from hybridlib.views.priorities import triangle
from hybridlib.views.style import BLUE, INK, LEGEND_ABOVE, RED, compact, literal, styled

__all__ = ["bars", "lines", "scatter", "triangle"]
__all__ += ["frontier", "frontier_3d", "frontiers", "growth", "weights"]

MARKERS: dict[str, dict[str, Any]] = {
    "Hybrids": {"size": 6, "color": BLUE},
    "Constituents": {"symbol": "diamond", "size": 10, "color": INK},
    "Baselines": {"symbol": "square-open", "size": 9, "color": INK, "line": {"width": 2}},
    "Chosen": {"symbol": "circle-open", "size": 14, "color": RED, "line": {"width": 3}},
}


def frontier(
    frontier: Frontier,
    split: str = "validation",
    marked: Iterable[Hybrid] | Hybrid = (),
    *,
    x: str | None = None,
    y: str | None = None,
    colour: str | None = None,
) -> go.Figure:
    """The paper's Figure 1: by default accuracy against novelty, coloured by diversity."""
    up, across, *rest = axis_order(frontier.study, y, x, colour)
    figure, cloud, named = _cloud(frontier, split, marked, [across, up], rest[:1])
    everything = pd.concat([cloud, named])
    figure.update_layout(height=540, margin={"r": 110, "t": 90})
    figure.update_xaxes(range=padded(everything[across], 0.1))
    figure.update_yaxes(range=padded(everything[up], 0.08, top=0.16))
    style.annotate(figure, list(named.index), *(p[[across, up]].to_numpy() for p in (named, cloud)))
    return figure


def frontier_3d(frontier: Frontier, split: str = "validation") -> go.Figure:
    """Three objectives, to turn with the mouse, and a fourth as colour. It needs WebGL."""
    up, across, *rest = axis_order(frontier.study)
    if not rest:
        return _flat(frontier, split)
    space, labels = [across, rest[0], up], frontier.study.labels
    figure = _cloud(frontier, split, (), space, rest[:2][-1:])[0].update_traces(marker_size=3.5)
    walls = {"gridcolor": "#cbd2d9", "tickfont": {"size": 12}, "nticks": 6}
    scene: dict[str, Any] = {
        f"{side}axis": walls | {"title": {"text": literal(labels[name]), "font": {"size": 14}}}
        for side, name in zip("xyz", space, strict=True)
    }
    scene["camera"] = {"eye": {"x": 1.55, "y": 1.35, "z": 0.6}, "center": {"z": -0.15}}
    margin = {"l": 0, "b": 10, "t": 85}
    return figure.update_layout(scene=scene, scene_aspectmode="cube", height=600, margin=margin)


_flat = frontier


def growth(frontier: Frontier) -> go.Figure:
    """The frontier after a few of its generations, beside its hypervolume after each."""
    study, last = frontier.study, frontier.search.generations
    y, x, *_ = axis_order(study)
    shown = sorted({round(last * share) for share in (0, 0.03, 0.1, 0.3, 1)})
    colours = sample_colorscale(style.SCALE, np.linspace(0.92, 0, len(shown)).tolist())
    volume, fronts = frontier.growth()["hypervolume"], [frontier.at_generation(g) for g in shown]
    title = f"The frontier's growth on {study.data.name} {_basis('validation', frontier)}"
    figure = styled(go.Figure(), title, study.labels[x], study.labels[y], height=540)
    inset = {"xaxis": "x2", "yaxis": "y2", "showlegend": False}
    figure.add_scatter(y=compact(volume), mode="lines", line_color=INK, name="", **inset)
    for generation, front, colour in zip(shown, fronts, colours, strict=True):
        common = {"name": str(generation), "legendgroup": str(generation)}
        _add_outline(figure, frontier, front[[x, y]], colour, "circle", **common)
        dot = {"mode": "markers", "marker": {"color": colour, "size": 11}}
        figure.add_scatter(x=[generation], y=[volume[generation]], **dot, **common, **inset)
    # Each generation has three traces, and the slider reveals them in turn on fixed axes.
    traces = range(len(figure.data))
    steps = [
        {"label": str(g), "method": "restyle", "args": [{"visible": [t <= 3 * i for t in traces]}]}
        for i, g in enumerate(shown, 1)
    ]
    slider = {"steps": steps, "active": len(steps) - 1, "len": 0.57, "y": -0.2, "font_size": 13}
    caption = {"prefix": "Drag to replay: generation ", "font_size": 13}
    return figure.update_layout(
        sliders=[slider | {"currentvalue": caption, "bgcolor": style.GRID, "pad_t": 0}],
        xaxis={"domain": [0, 0.57], "range": padded(pd.concat(fronts)[x])},
        yaxis={"range": padded(pd.concat(fronts)[y])},
        xaxis2={"title": "Generation", "domain": [0.72, 1], "anchor": "y2"},
        yaxis2={"title": "Hypervolume", "anchor": "x2", "tickformat": "~g"},
        legend=LEGEND_ABOVE | {"title_text": "Generation"},
        margin={"t": 90, "b": 125},
    )


def weights(hybrid: Hybrid) -> go.Figure:
    """A bar for each constituent's weight."""
    names, values = [literal(name) for name in hybrid.study.constituents], hybrid.genes()[:-1]
    reranked = f", re-ranked at {hybrid.rerank:.2f}" * (hybrid.rerank > 0)
    look = {"marker_color": np.where(values < 0, RED, BLUE), "cliponaxis": False, "name": ""}
    look |= {"texttemplate": "%{x:.2f}", "textposition": "outside"}
    figure = go.Figure(go.Bar(x=compact(values), y=names, orientation="h", **look))
    title, (low, high) = f"The weights of {hybrid.name}{reranked}", padded([0, *values], 0.1)
    styled(figure, title, "Weight", "Constituent", height=150 + 28 * len(names))
    figure.update_xaxes(zeroline=True, range=[low if values.min() < 0 else 0, high])
    return figure.update_yaxes(type="category", autorange="reversed", showgrid=False)


def frontiers(
    frontiers: Mapping[str, Frontier],
    x: str | None = None,
    y: str | None = None,
    split: str = "test",
) -> go.Figure:
    """Each frontier's best trade-offs between two objectives, as a staircase over its hybrids."""
    titles = set()
    for each in frontiers.values():
        y, x, *_ = axis_order(each.study, y, x)
        titles.add((each.study.labels[x], each.study.labels[y]))
    if len(titles) != 1:
        raise InputError("Pass one or more frontiers, by name, that measure both objectives alike.")
    title = f"The best trade-offs between {y} and {x} {_basis(split, *frontiers.values())}"
    figure = styled(go.Figure(), title, *titles.pop(), showlegend=True)
    for n, (name, each) in enumerate(frontiers.items()):
        look = style.PALETTE[n % len(style.PALETTE)], style.SYMBOLS[n % len(style.SYMBOLS)]
        points = hybrid_points(each, split)[[x, y]]
        _add_outline(figure, each, points, *look, name=literal(name), legendgroup=str(n))
    return figure


def _cloud(
    frontier: Frontier, split: str, marked: Any, axes: list[str], colour: list[str]
) -> tuple[go.Figure, pd.DataFrame, pd.DataFrame]:
    """A figure on two or three axes, with its hybrids and the points that have names."""
    study, chosen = frontier.study, [marked] if isinstance(marked, Hybrid) else list(marked)
    cloud, methods, n = hybrid_points(frontier, split), method_points(study, split), len(frontier)
    figures = study.objectives([hybrid.genes(study) for hybrid in chosen], split)
    picked = pd.DataFrame(figures, [hybrid.name for hybrid in chosen], cloud.columns)
    own = methods.index.isin(study.constituents)
    size = f"{n:,} hybrids" if n > 1 else "one hybrid"
    title = f"The frontier on {study.data.name}: {size} {_basis(split, frontier)}"
    figure = styled(go.Figure(), title, *map(study.labels.get, axes[:2]), legend=LEGEND_ABOVE)
    hover = "".join(
        f"<br>{literal(study.labels[name])}: %{{{where}:,.{decimals(cloud[name])}f}}"
        for name, where in zip(axes + colour, [*"xyz"[: len(axes)], "customdata"], strict=False)
    )
    for kind, rows in zip(MARKERS, [cloud, methods[own], methods[~own], picked], strict=True):
        trace: dict[str, Any] = dict(zip("xyz", compact(rows[axes].T), strict=False))
        trace |= {"name": kind, "mode": "markers", "marker": MARKERS[kind]}
        trace["customdata"] = compact(rows[colour[0]]) if colour else None
        if rows is not cloud:
            trace["text"] = [literal(name) for name in rows.index]
        elif colour:
            trace["marker"] = {"size": 6, "color": trace["customdata"], "coloraxis": "coloraxis"}
            figure.update_coloraxes(colorbar_title_text=literal(study.labels[colour[0]]))
        name = "Hybrid %{pointNumber}" if rows is cloud else "%{text}"
        trace["hovertemplate"] = f"<b>{name}</b>{hover}<extra></extra>"
        figure.add_trace((go.Scatter if len(axes) == 2 else go.Scatter3d)(trace))
    return figure, cloud, pd.concat([methods, picked])


def _add_outline(
    figure: go.Figure, of: Frontier, points: pd.DataFrame, colour: str, symbol: str, **trace: Any
) -> None:
    """Two traces: a faint sample of the points, and the staircase of the best in their plane."""
    x, y = compact(points[:: 1 + len(points) // 400].T)
    faint = {"mode": "markers", "marker": {"color": colour, "size": 4, "opacity": 0.25}}
    figure.add_scatter(x=x, y=y, showlegend=False, hoverinfo="skip", **faint, **trace)
    more = [not of.evaluation.objectives[name].minimise for name in points]
    best = points[moocore.is_nondominated(points.to_numpy(), maximise=more)]
    x, y = compact(best.sort_values(points.columns[0], ascending=more[0]).T)
    line = {"color": colour, "width": 2.5, "shape": "vh"}
    dots = {"symbol": symbol, "size": 7, "maxdisplayed": 15}
    figure.add_scatter(x=x, y=y, mode="lines+markers", line=line, marker=dots, **trace)


def _basis(split: str, *frontiers: Frontier) -> str:
    return f"({split}{', sampled' * any(each.study.settings.sampled for each in frontiers)})"
