"""The lessons' figures. Each function returns a plain plotly `Figure`."""

from collections.abc import Iterable, Mapping
from itertools import cycle, product
from typing import Any

import moocore
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale
from scipy.spatial.distance import cdist

from hybridlib.errors import InputError
from hybridlib.frontier import Frontier
from hybridlib.hybrid import Hybrid
from hybridlib.tables import CHANCE
from hybridlib.views import charts
from hybridlib.views.charts import BLUE, INK, RED, bars, lines, literal, plain, scatter, styled
from hybridlib.views.labels import padded
from hybridlib.views.points import axis_order, hybrid_points

__all__ = ["bars", "lines", "scatter"]
__all__ += ["frontier", "frontier_3d", "frontiers", "growth", "triangle", "weights"]

LEGEND_ABOVE = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
MARKERS: dict[str, dict[str, Any]] = {
    "Hybrids": {"size": 6, "color": BLUE},
    "Constituents": {"symbol": "diamond", "size": 10, "color": INK},
    "Baselines": {"symbol": "square-open", "size": 9, "color": INK, "line": {"width": 2}},
    "Chosen": {"symbol": "circle-open", "size": 14, "color": RED, "line": {"width": 3}},
}
RULES = {"mean": "weighted mean", "chebyshev": "Chebyshev"}
STEP = 2  # per cent between neighbouring priority vectors
# Paul Tol's light colours: distinct under colour blindness, and pale enough to write on.
TINTS = ("#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#dddddd")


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
    return _cloud(frontier, split, marked, [across, up], rest[:1])


def frontier_3d(frontier: Frontier, split: str = "validation") -> go.Figure:
    """Three objectives, to turn with the mouse, and a fourth as colour. It needs WebGL."""
    up, across, *rest = axis_order(frontier.study)
    return _cloud(frontier, split, (), [across, *rest[:1], up], rest[:2][-1:])


def triangle(frontier: Frontier, rule: str = "mean") -> go.Figure:
    """Each patch holds the priorities that select one hybrid. A slider jumps at each border.

    It shows the first three objectives, with no priority for the rest. Two make a line of steps.
    """
    labels = list(frontier.study.labels.values())
    grid = [q for q in product(range(0, 101, STEP), repeat=len(labels[:3])) if sum(q) == 100]
    chosen = pd.Series([frontier.select(*q, rule=rule).index for q in grid])
    title = f"The {RULES[rule]} rule selects {chosen.nunique():,} of {len(frontier):,} hybrids"
    if len(labels) == 2:
        steps = go.Figure(go.Scatter(x=[q[0] for q in grid], y=chosen, line_shape="hvh", name=""))
        return styled(steps, title, f"Priority of {labels[0]}, in %", "The hybrid selected")

    # As with the countries on a map, each patch takes a tint that its neighbours lack.
    beside, tints = cdist(grid, grid, "chebyshev") <= STEP, np.full(len(grid), -1, np.int8)
    for turn, index in enumerate(chosen.value_counts().index):
        taken = tints[beside[chosen == index].any(axis=0)]
        tints[chosen == index] = min(np.roll(range(len(TINTS)), turn), key=taken.__contains__)

    figure = styled(go.Figure(), title, height=600, margin={"t": 125, "b": 85}, showlegend=False)
    note = f"from {len(grid):,} priority vectors; each patch of colour is one hybrid"
    figure.layout.title.subtitle.text = note + "; other priorities are 0" * (len(labels) > 3)
    hover, side = "", {"ticksuffix": "%", "dtick": 20, "showgrid": False, "tickfont_size": 12}
    for axis, label in zip("abc", map(literal, labels), strict=False):
        text = {"text": "<br>" * (axis != "a") + label, "font_size": 15}
        figure.layout.ternary[f"{axis}axis"].update(side, title=text, linecolor=charts.MUTED)
        hover += f"{label}: %{{{axis}}}%<br>"
    hover += "selects hybrid %{customdata}<extra></extra>"
    cells = {"symbol": "hexagon", "size": 11.5, "color": tints, "colorscale": TINTS}
    patches = {"mode": "markers", "marker": cells, "customdata": chosen, "hovertemplate": hover}
    a, b, c = np.array(grid, np.uint8).T
    figure.add_scatterternary(a=a, b=b, c=c, **patches)
    picks = {name: q[:3] for name, q in frontier.named_priorities.items() if not any(q[3:])}
    a, b, c = 100 * np.reshape(list(picks.values()), (-1, 3)).T
    where = np.select([c > 60, a > 80], ["middle left", "bottom center"], "middle right")
    names = {"text": [literal(name) for name in picks], "textposition": where, "textfont_size": 13}
    dots = {"marker": {"color": INK, "size": 9}, "cliponaxis": False, "hoverinfo": "skip"}
    figure.add_scatterternary(a=a, b=b, c=c, mode="markers+text", **names, **dots)
    return figure.update_ternaries(sum=100)


def growth(frontier: Frontier) -> go.Figure:
    """The frontier after a few of its generations, beside its hypervolume after each."""
    study, volume = frontier.study, frontier.growth()["hypervolume"]
    y, x, *_ = axis_order(study)
    shown = sorted({round(volume.index[-1] * share) for share in (0, 0.03, 0.1, 0.3, 1)})
    colours = sample_colorscale(charts.SCALE, np.linspace(0.9, 0, len(shown)).tolist())
    title = f"The frontier's growth on {study.data.name} {_basis('validation', frontier)}"
    figure = styled(go.Figure(), title, study.labels[x], study.labels[y], margin_t=90)
    for generation, colour in zip(shown, colours, strict=True):
        points = frontier.at_generation(generation)[[x, y]]
        _add_outline(figure, frontier, points, generation, colour, "circle")
    inset = {"xaxis": "x2", "yaxis": "y2", "showlegend": False, "name": ""}
    figure.add_scatter(y=plain(volume), mode="lines", line_color=INK, **inset)
    dots = {"mode": "markers", "marker": {"color": colours, "size": 11}}
    return figure.add_scatter(x=shown, y=volume[shown], **dots, **inset).update_layout(
        xaxis_domain=[0, 0.57],
        xaxis2={"title": "Generation", "domain": [0.72, 1], "anchor": "y2"},
        yaxis2={"title": "Hypervolume", "anchor": "x2", "tickformat": "~g"},
        legend=LEGEND_ABOVE | {"title_text": "Generation"},
    )


def weights(hybrid: Hybrid) -> go.Figure:
    """A bar for each constituent's weight."""
    names, values = [literal(name) for name in hybrid.study.constituents], hybrid.genes()[:-1]
    look = {"marker_color": np.where(values < 0, RED, BLUE), "cliponaxis": False, "name": ""}
    look |= {"texttemplate": "%{x:.2f}", "textposition": "outside"}
    figure = go.Figure(go.Bar(x=values, y=names, orientation="h", **look))
    unnamed = "the hybrid" if hybrid.index is None else f"hybrid {hybrid.index}"
    title = f"The weights of {unnamed if hybrid.name == Hybrid.name else hybrid.name}"
    title += f", re-ranked at {hybrid.rerank:.2f}" * (hybrid.rerank > 0)
    styled(figure, title, "Weight", "Constituent", height=150 + 28 * len(names))
    figure.update_xaxes(zeroline=True, range=padded([0, *values]))
    return figure.update_yaxes(type="category", autorange="reversed", showgrid=False)


def frontiers(
    frontiers: Mapping[str, Frontier],
    x: str | None = None,
    y: str | None = None,
    split: str = "test",
) -> go.Figure:
    """Each frontier's best trade-offs between two objectives, as a staircase over its hybrids."""
    figure, titles = go.Figure(), set()
    looks = zip(cycle(charts.PALETTE), cycle(charts.SYMBOLS))
    for name, each in frontiers.items():
        y, x, *_ = axis_order(each.study, y, x)
        titles.add((each.study.labels[x], each.study.labels[y]))
        _add_outline(figure, each, hybrid_points(each, split)[[x, y]], name, *next(looks))
    if len(titles) != 1:
        raise InputError("Pass one or more frontiers, by name, that measure both objectives alike.")
    title = f"The best trade-offs between {y} and {x} {_basis(split, *frontiers.values())}"
    return styled(figure, title, *titles.pop(), showlegend=True)


def _cloud(
    frontier: Frontier, split: str, marked: Any, axes: list[str], colour: list[str]
) -> go.Figure:
    """The hybrids, the methods and the marked hybrids, on two or three axes."""
    study, chosen = frontier.study, [marked] if isinstance(marked, Hybrid) else list(marked)
    cloud, labels = hybrid_points(frontier, split), {n: literal(x) for n, x in study.labels.items()}
    metrics = [each.metric for each in study.evaluation.objectives.values()]
    methods = study.compare(split=split).drop(CHANCE)[metrics].set_axis(cloud.columns, axis=1)
    figures = study.objectives([hybrid.genes(study) for hybrid in chosen], split)
    picked = pd.DataFrame(figures, [hybrid.name for hybrid in chosen], cloud.columns)
    own, sides = methods.index.isin(study.constituents), dict(zip("xyz", axes, strict=False))
    size = f"{len(cloud):,} hybrids" if len(cloud) > 1 else "one hybrid"
    title = f"The frontier on {study.data.name}: {size} {_basis(split, frontier)}"
    figure = styled(go.Figure(), title, *map(study.labels.get, axes[:2]), legend=LEGEND_ABOVE)
    shown = dict(zip([*sides, "customdata"], dict.fromkeys(axes + colour), strict=False))
    hover = "".join(f"<br>{labels[name]}: %{{{key}:,.4~r}}" for key, name in shown.items())
    for kind, rows in zip(MARKERS, [cloud, methods[own], methods[~own], picked], strict=True):
        trace = {key: plain(rows[name]) for key, name in shown.items()}
        trace |= {"name": kind, "mode": "markers", "marker": MARKERS[kind]}
        trace["text"] = None if rows is cloud else [literal(name) for name in rows.index]
        name = "Hybrid %{pointNumber}" if rows is cloud else "%{text}"
        trace["hovertemplate"] = f"<b>{name}</b>{hover}<extra></extra>"
        figure.add_trace((go.Scatter if len(axes) == 2 else go.Scatter3d)(trace))
    for name in colour:
        figure.data[0].marker.update(color=plain(cloud[name]), coloraxis="coloraxis")
        figure.update_coloraxes(colorbar_title_text=labels[name])
    if len(axes) == 2:
        figure.update_layout(height=540, margin={"r": 110, "t": 90})
        return charts.annotate(figure, pd.concat([methods, picked])[axes], cloud[axes])
    for side, name in sides.items():
        walls = {"gridcolor": "#cbd2d9", "tickfont_size": 12, "nticks": 6, "title_font_size": 14}
        figure.layout.scene[f"{side}axis"].update(walls, title_text=labels[name])
    camera = {"eye": {"x": 1.55, "y": 1.35, "z": 0.6}, "center": {"z": -0.15}}
    figure.update_scenes(camera=camera, aspectmode="cube").update_traces(marker_size=3.5)
    return figure.update_layout(height=600, margin={"l": 0, "b": 10, "t": 85})


def _add_outline(
    figure: go.Figure, of: Frontier, points: pd.DataFrame, name: object, colour: str, symbol: str
) -> None:
    """Two traces: a faint sample of the points, and the staircase of the best in their plane."""
    trace = {"name": literal(name), "legendgroup": literal(name), "marker_color": colour}
    x, y = (plain(points[axis][:: 1 + len(points) // 400]) for axis in points)
    faint = {"mode": "markers", "marker_size": 4, "opacity": 0.25, "hoverinfo": "skip"}
    figure.add_scatter(x=x, y=y, showlegend=False, **faint, **trace)
    more = [not of.evaluation.objectives[axis].minimise for axis in points]
    best = points[moocore.is_nondominated(points.to_numpy(), maximise=more)]
    x, y = (plain(best.sort_values(points.columns[0], ascending=more[0])[axis]) for axis in points)
    line = {"color": colour, "width": 2.5, "shape": "vh"}
    dots = {"symbol": symbol, "size": 7, "maxdisplayed": 15}
    figure.add_scatter(x=x, y=y, mode="lines+markers", line=line, marker=dots, **trace)


def _basis(split: str, *frontiers: Frontier) -> str:
    return f"({split}{', sampled' * any(each.study.settings.sampled for each in frontiers)})"
