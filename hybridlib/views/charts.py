"""Line, bar and scatter charts of any table."""

from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go

from hybridlib.errors import InputError
from hybridlib.views.labels import padded
from hybridlib.views.style import PALETTE, SYMBOLS, TEMPLATE, annotate, compact, literal, styled

MOST_LABELS = 30  # more names than this appear only on hovering
Table: TypeAlias = pd.DataFrame | pd.Series


def lines(
    frame: Table, title: str, x: str, y: str, log_x: bool = False, log_y: bool = False
) -> go.Figure:
    """A line for each column, against the index. `x` and `y` label the axes."""
    frame = pd.DataFrame(frame)
    figure = styled(go.Figure(), title, x, y, showlegend=frame.shape[1] > 1)
    for number, (name, column) in enumerate(frame.items()):
        look = {"width": 2.5, "dash": "solid" if number < len(PALETTE) else "dash"}
        dots = {"size": 8, "symbol": SYMBOLS[number % len(SYMBOLS)]}
        drawn = {"mode": "lines" + "+markers" * (len(frame) <= 30), "line": look, "marker": dots}
        figure.add_scatter(x=_values(frame.index), y=_values(column), name=_name(name), **drawn)
    for axis, log, values in ("xaxis", log_x, frame.index), ("yaxis", log_y, frame):
        if log:  # plotly's own ticks read 2, 5, 10, 2, 5
            ticks = np.outer(10.0 ** np.arange(-12, 13), [1, 2, 5]).ravel()
            within = np.ptp(ticks.searchsorted(values.to_numpy(float)[values.to_numpy(float) > 0]))
            kept = ticks[::3] if within > 8 else ticks if within > 2 else None
            figure.layout[axis].update(type="log", tickvals=kept, tickformat=",~r")
    return figure


def bars(frame: Table, title: str, x: str, y: str) -> go.Figure:
    """A group of bars for each row, with a bar for each column. `x` and `y` label the axes."""
    frame = pd.DataFrame(frame)
    figure = styled(go.Figure(), title, x, y, showlegend=frame.shape[1] > 1)
    for number, (name, column) in enumerate(frame.items()):
        largest = column.abs().max() if _is_number(column) else 0
        text = "%{y:,.0f}" if largest >= 100 else "%{y:.3~f}" if largest >= 0.1 else "%{y:.2~r}"
        look = {"marker_pattern_shape": "/" * (number >= len(PALETTE)), "cliponaxis": False}
        look |= {"texttemplate": text if frame.size <= 16 else None, "textposition": "outside"}
        figure.add_bar(x=list(map(_name, frame.index)), y=_values(column), name=_name(name), **look)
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
    roles = {"x": x, "y": y, "color": colour, "hover_name": text}
    columns = {role: _column(frame, name) for role, name in roles.items() if name is not None}
    figure = px.scatter(
        pd.DataFrame({role: _values(column) for role, column in columns.items()}),
        **{role: role for role in columns},
        symbol=None if colour is None or _is_number(columns["color"]) else "color",
        labels={role: literal(name) for role, name in roles.items()},
        symbol_sequence=SYMBOLS,
        template=TEMPLATE,
        render_mode="svg",
    )
    dots = {"size": 11, "opacity": 0.9} if len(frame) <= 100 else {"size": 6, "opacity": 0.7}
    styled(figure.update_traces(marker=dots), title, x, y, margin_r=30 if colour is None else 170)
    if text is not None and _is_number(columns["x"]) and _is_number(columns["y"]):
        names, points = columns["hover_name"], np.c_[columns["x"], columns["y"]].astype(float)
        drawn = np.isfinite(points).all(axis=1)
        named = drawn & (names.notna() & (names != "")).to_numpy(bool)
        if 0 < named.sum() <= MOST_LABELS:
            across, up = (padded(values, 0.1) for values in points[drawn].T)
            figure.update_layout(xaxis_range=across, yaxis_range=up)
            annotate(figure, [str(name) for name in names[named]], points[named], points[drawn])
    return figure


def _column(frame: pd.DataFrame, name: Hashable) -> pd.Series:
    if name in frame.columns:
        return frame[name]
    if name in frame.index.names:
        return pd.Series(frame.index.get_level_values(name))
    raise InputError(f"There is no column {name!r}: use {', '.join(map(str, frame.columns))}.")


def _is_number(values: pd.Series | pd.Index) -> bool:
    return values.dtype.kind in "iuf"


def _values(values: pd.Series | pd.Index) -> Any:
    if _is_number(values):
        return compact(values.to_numpy(float))
    return values.array if values.dtype.kind == "M" else [_name(value) for value in values]


def _name(label: object) -> str:
    return literal(", ".join(map(str, label)) if isinstance(label, tuple) else label)
