"""The look that all figures share, and the escaping that keeps users' text literal."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike
from plotly.colors import sample_colorscale

from hybridlib.views.labels import place, shortened, to_pixels

INK, MUTED, GRID = "#1f2933", "#616e7c", "#e9ecf0"
# Okabe and Ito's colours, which stay distinct under colour blindness. Their yellow is too pale.
BLUE, RED = "#0072b2", "#d55e00"
PALETTE = (BLUE, RED, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")
# Viridis without its two ends, which vanish on a dark page and on a light one.
SCALE = sample_colorscale("Viridis", np.linspace(0.1, 0.96, 8).tolist())
LEGEND_ABOVE = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}

AXIS = {"gridcolor": GRID, "linecolor": MUTED, "showline": True, "zeroline": False}
AXIS |= {"ticks": "outside", "automargin": True, "hoverformat": ".5~g", "title": {"standoff": 10}}
TEMPLATE = go.layout.Template(  # plotly's own adds 7 kB to each figure
    layout={
        "colorway": PALETTE,
        "colorscale": dict.fromkeys(["sequential", "sequentialminus", "diverging"], SCALE),
        "coloraxis": {"colorbar": {"title": {"side": "right"}, "thickness": 14, "outlinewidth": 0}},
        "font": {"family": "Helvetica, Arial, sans-serif", "size": 15, "color": INK},
        "hoverlabel": {"namelength": -1},
        "legend": {"itemsizing": "constant"},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "title": {"x": 0.02, "y": 0.955},
        "xaxis": AXIS,
        "yaxis": AXIS,
    }
)


def literal(text: object) -> str:
    """Text that neither HTML, MathJax nor a plotly template will interpret."""
    escaped = html.escape(str(text), quote=False)
    return escaped.translate({ord(sign): f"&#{ord(sign)};" for sign in '"$%'})


def compact(values: ArrayLike) -> np.ndarray:
    """Single precision, which plotly stores in about five characters, where that is enough."""
    numbers = np.asarray(values, float)
    return numbers if (np.abs(numbers) > 1e3).any() else numbers.astype(np.float32)


def styled(figure: go.Figure, title: str, x: object = "", y: object = "", **more: Any) -> go.Figure:
    """The figure with its titles, at a width that fits beside JupyterLab's sidebar on a laptop."""
    size = min(19, max(13, 1450 // max(len(title), 1)))  # a long title shrinks to fit
    figure.layout.template = TEMPLATE
    figure.update_layout(width=800, height=500, margin={"l": 80, "r": 30, "t": 60, "b": 65})
    figure.update_layout(title={"text": literal(title), "font_size": size})
    return figure.update_layout(xaxis_title=literal(x), yaxis_title=literal(y), **more)


def annotate(figure: go.Figure, names: Sequence, points: np.ndarray, cloud: np.ndarray) -> None:
    """Label points in a figure whose size, margins and axis ranges are set."""
    layout, font = figure.layout, 13
    margin, ranges = layout.margin, (layout.xaxis.range, layout.yaxis.range)
    size = layout.width - margin.l - margin.r, layout.height - margin.t - margin.b
    pixels = to_pixels(points, ranges, size)
    centres, _ = place(names, pixels, to_pixels(cloud, ranges, size), size, font)
    line = {"arrowcolor": MUTED, "arrowwidth": 1, "arrowhead": 0, "standoff": 5, "borderpad": 0}
    look = line | {"font": {"size": font, "color": INK}, "bgcolor": "rgba(255,255,255,0.7)"}
    offsets = (centres - pixels).round().tolist()
    layout.annotations += tuple(
        look | {"text": literal(shortened(name)), "x": x, "y": y, "ax": dx, "ay": dy}
        for name, (x, y), (dx, dy) in zip(names, points.tolist(), offsets, strict=True)
    )
