"""The look that all figures share, and the escaping that keeps users' text literal."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike
from plotly.colors import sample_colorscale

INK, MUTED, GRID = "#1f2933", "#616e7c", "#e9ecf0"
# Okabe and Ito's colours, which stay distinct under colour blindness. Their yellow is too pale.
BLUE, RED = "#0072b2", "#d55e00"
PALETTE = (BLUE, RED, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK)
# Viridis without its two ends, which vanish on a dark page and on a light one.
SCALE = sample_colorscale("Viridis", np.linspace(0.1, 0.96, 8).tolist())

WIDTH, HEIGHT = 800, 500  # fits beside JupyterLab's sidebar on a laptop
MARGIN = {"l": 80, "r": 30, "t": 80, "b": 65}
LEGEND_ABOVE = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemsizing": "constant"}


def literal(text: object) -> str:
    """Text that neither HTML, MathJax nor a plotly template will interpret."""
    escaped = html.escape(str(text), quote=False)
    return escaped.translate({ord(sign): f"&#{ord(sign)};" for sign in '"$%'})


def compact(values: ArrayLike) -> np.ndarray:
    """Single precision, which plotly stores in about five characters a number."""
    return np.asarray(values, np.float32)


def padded(values: ArrayLike, share: float = 0.07, top: float | None = None) -> tuple[float, float]:
    """An axis range with room around the values, even if they are all the same."""
    low, high = float(np.min(values)), float(np.max(values))
    span = (high - low) or 0.1
    return low - share * span, high + (top or share) * span


def axis(title: str) -> dict[str, Any]:
    return {
        "title": {"text": literal(title), "standoff": 10},
        "gridcolor": GRID,
        "linecolor": MUTED,
        "showline": True,
        "zeroline": False,
        "ticks": "outside",
        "automargin": True,
        "hoverformat": ".5~g",
    }


def colour_bar(title: str) -> dict[str, Any]:
    return {"title": {"text": literal(title), "side": "right"}, "thickness": 14, "outlinewidth": 0}


def canvas(title: str, x: str = "", y: str = "", **layout: Any) -> go.Figure:
    """An empty figure in the course's style."""
    size = min(19, max(13, 1450 // max(len(title), 1)))  # a long title shrinks to fit
    base = {
        "template": {"layout": {"colorway": PALETTE}},  # plotly's own adds 7 kB to each figure
        "title": {"text": literal(title), "font": {"size": size}, "x": 0.02, "y": 0.955},
        "font": {"family": "Helvetica, Arial, sans-serif", "size": 15, "color": INK},
        "width": WIDTH,
        "height": HEIGHT,
        "margin": MARGIN,
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "hoverlabel": {"namelength": -1},
    }
    axes = {"xaxis": axis(x), "yaxis": axis(y)} if x or y else {}
    return go.Figure(layout=base | axes).update_layout(**layout)
