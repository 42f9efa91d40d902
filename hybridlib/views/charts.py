"""The look that all figures share, and line, bar and scatter charts of any table."""

import html
from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go

from hybridlib.errors import InputError
from hybridlib.views.labels import padded, place, shortened, to_pixels

INK, MUTED = "#1f2933", "#616e7c"
# Okabe and Ito's colours, which stay distinct under colour blindness. Their yellow is too pale.
BLUE, RED = "#0072b2", "#d55e00"
PALETTE = (BLUE, RED, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")
SCALE = px.colors.sample_colorscale("Viridis", 8, low=0.1, high=0.96)  # its ends are hard to see
AXIS = {"gridcolor": "#e9ecf0", "linecolor": MUTED, "showline": True, "zeroline": False}
AXIS |= {"ticks": "outside", "automargin": True, "hoverformat": ".5~g", "title": {"standoff": 10}}
TEMPLATE = go.layout.Template(  # plotly's own adds 7 kB to each figure
    layout={
        "colorway": PALETTE,
        "colorscale": dict.fromkeys(["sequential", "sequentialminus", "diverging"], SCALE),
        "coloraxis": {"colorbar": {"title": {"side": "right"}, "thickness": 14, "outlinewidth": 0}},
        "font": {"family": "Helvetica, Arial, sans-serif", "size": 15, "color": INK},
        "hoverlabel": {"namelength": -1},
        "legend": {"itemsizing": "constant"},
        "title": {"x": 0.02, "y": 0.955},
        "xaxis": AXIS,
        "yaxis": AXIS,
    }
)
MOST_LABELS = 30  # more names than this appear only on hovering
Table: TypeAlias = pd.DataFrame | pd.Series


def lines(
    frame: Table, title: str, x: str, y: str, log_x: bool = False, log_y: bool = False
) -> go.Figure:
    """A line for each column, against the index. `x` and `y` label the axes."""
    figure, mode = styled(go.Figure(), title, x, y), "lines" + "+markers" * (len(frame) <= 30)
    for n, (name, column) in enumerate(pd.DataFrame(frame).items()):
        line = {"width": 2.5, "dash": "solid" if n < len(PALETTE) else "dash"}
        look = {"mode": mode, "line": line, "marker_symbol": SYMBOLS[n % len(SYMBOLS)]}
        figure.add_scatter(x=plain(frame.index), y=plain(column), name=literal(name), **look)
    figure.update_traces(marker_size=8)
    log = {"type": "log", "tickformat": ",~r", "nticks": 6}
    return figure.update_layout(xaxis=log if log_x else {}, yaxis=log if log_y else {})


def bars(frame: Table, title: str, x: str, y: str) -> go.Figure:
    """A group of bars for each row, with a bar for each column. `x` and `y` label the axes."""
    figure, groups = styled(go.Figure(), title, x, y), [literal(name) for name in frame.index]
    for n, (name, column) in enumerate(pd.DataFrame(frame).items()):
        largest = pd.to_numeric(column, errors="coerce").abs().max()
        text = "%{y:,.0f}" if largest >= 100 else "%{y:.3~f}" if largest >= 0.1 else "%{y:.2~r}"
        look = {"marker_pattern_shape": "/" * (n >= len(PALETTE)), "cliponaxis": False}
        look |= {"texttemplate": text if frame.size <= 16 else None, "textposition": "outside"}
        figure.add_bar(x=groups, y=plain(column), name=literal(name), **look)
    figure.update_xaxes(type="category", showgrid=False, autotickangles=[0, -35, -90])
    return figure.update_yaxes(zeroline=True)


def scatter(
    frame: pd.DataFrame,
    x: Hashable,
    y: Hashable,
    title: str,
    colour: Hashable = None,
    text: Hashable = None,
) -> go.Figure:
    """A point for each row. The other arguments name columns, or the index."""
    known = {name: frame.index.get_level_values(name) for name in frame.index.names if name}
    known |= dict(frame.items())
    if unknown := {x, y, colour, text} - {None, *known}:
        raise InputError(f"There is no column {unknown.pop()!r}: use {', '.join(map(str, known))}.")
    roles = {"x": x, "y": y, "color": colour, "hover_name": text}
    table = pd.DataFrame({role: plain(known[n]) for role, n in roles.items() if n is not None})
    numbers = table.select_dtypes("number")
    figure = px.scatter(
        table,
        **{role: role for role in table},
        symbol=None if colour is None or "color" in numbers else "color",
        labels={role: literal(name) for role, name in roles.items()},
        symbol_sequence=SYMBOLS,
        template=TEMPLATE,
        render_mode="svg",
    )
    dots = {"size": 11, "opacity": 0.9} if len(frame) <= 100 else {"size": 6, "opacity": 0.7}
    styled(figure.update_traces(marker=dots), title, x, y, margin_r=30 if colour is None else 170)
    if text is not None and {"x", "y"} <= set(numbers):
        points = table[["x", "y"]].set_axis(known[text])
        points = points[np.isfinite(points).all(axis=1)]
        named = points[~points.index.isin([""]) & points.index.notna()]
        if 0 < len(named) <= MOST_LABELS:
            annotate(figure, named, points)
    return figure


def literal(label: object) -> str:
    """Text that neither HTML, MathJax nor a plotly template will interpret."""
    text = ", ".join(map(str, label)) if isinstance(label, tuple) else str(label)
    return html.escape(text, quote=False).translate({ord(c): f"&#{ord(c)};" for c in '"$%'})


def plain(values: pd.Series | pd.Index) -> Any:
    """A column for plotly. Single precision halves a stored figure, where that is enough."""
    if values.dtype.kind not in "iuf":
        return values.array if values.dtype.kind == "M" else [literal(each) for each in values]
    numbers = values.to_numpy(float)
    return numbers if (np.abs(numbers) > 1e3).any() else numbers.astype(np.float32)


def styled(figure: go.Figure, title: str, x: object = "", y: object = "", **more: Any) -> go.Figure:
    """The figure with its titles, at a width that fits beside JupyterLab's sidebar on a laptop."""
    size = min(19, max(13, 1450 // max(len(title), 1)))  # a long title shrinks to fit
    figure.layout.template = TEMPLATE
    figure.update_layout(width=800, height=500, margin={"l": 80, "r": 30, "t": 60, "b": 65})
    figure.update_layout(title={"text": literal(title), "font_size": size})
    return figure.update_layout(xaxis_title=literal(x), yaxis_title=literal(y), **more)


def annotate(figure: go.Figure, named: pd.DataFrame, cloud: pd.DataFrame) -> go.Figure:
    """Fit the axes to two tables of x and y, and write the index of the first beside its points."""
    layout, margin, font = figure.layout, figure.layout.margin, 13
    ranges = layout.xaxis.range, layout.yaxis.range = [padded(v) for v in np.r_[named, cloud].T]
    size = layout.width - margin.l - margin.r, layout.height - margin.t - margin.b
    names, pixels = [shortened(str(name)) for name in named.index], to_pixels(named, ranges, size)
    offsets = place(names, pixels, to_pixels(cloud, ranges, size), size, font)[0] - pixels
    line = {"arrowcolor": MUTED, "arrowwidth": 1, "arrowhead": 0, "standoff": 5, "borderpad": 0}
    look = line | {"font_size": font, "bgcolor": "rgba(255,255,255,0.7)"}
    layout.annotations = [
        look | {"text": literal(name), "x": x, "y": y, "ax": round(dx), "ay": round(dy)}
        for name, (x, y, dx, dy) in zip(names, np.c_[named, offsets].tolist(), strict=True)
    ]
    return figure
