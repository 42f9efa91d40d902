"""Line, bar and scatter charts of any table."""

from collections.abc import Hashable
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from hybridlib.errors import InputError
from hybridlib.views.labels import annotate
from hybridlib.views.style import BLUE, PALETTE, SCALE, canvas, colour_bar, compact, literal, padded

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")
MOST_LABELS = 30  # more names than this appear only on hovering


def lines(
    frame: pd.DataFrame | pd.Series,
    title: str,
    x: str,
    y: str,
    log_x: bool = False,
    log_y: bool = False,
) -> go.Figure:
    """A line for each column, against the index. `x` and `y` label the axes."""
    frame = pd.DataFrame(frame)
    figure = canvas(title, x, y, showlegend=frame.shape[1] > 1, margin_t=60)
    for number, (name, column) in enumerate(frame.items()):
        figure.add_scatter(
            x=_values(frame.index),
            y=_values(column),
            name=_name(name),
            mode="lines+markers" if len(frame) <= 30 else "lines",
            line={"width": 2.5, "dash": "solid" if number < len(PALETTE) else "dash"},
            marker={"size": 8, "symbol": SYMBOLS[number % len(SYMBOLS)]},
        )
    for axis, log, values in (
        (figure.layout.xaxis, log_x, frame.index),
        (figure.layout.yaxis, log_y, frame),
    ):
        if log:
            numbers = values.to_numpy(float)
            decades = np.ptp(np.log10(numbers[numbers > 0])) if (numbers > 0).any() else 0
            ticks = 1 if decades > 2.5 else "D2" if decades > 0.7 else None
            axis.update(type="log", dtick=ticks, exponentformat="none")
    return figure


def bars(frame: pd.DataFrame | pd.Series, title: str, x: str, y: str) -> go.Figure:
    """A group of bars for each row, with a bar for each column. `x` and `y` label the axes."""
    frame = pd.DataFrame(frame)
    figure = canvas(title, x, y, showlegend=frame.shape[1] > 1, margin_t=60)
    for number, (name, column) in enumerate(frame.items()):
        figure.add_bar(
            x=[_name(row) for row in frame.index],
            y=_values(column),
            name=_name(name),
            marker_pattern_shape="" if number < len(PALETTE) else "/",
            texttemplate=_bar_format(column) if frame.size <= 16 else None,
            textposition="outside",
            cliponaxis=False,
        )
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
    across, up = _column(frame, x), _column(frame, y)
    shades = None if colour is None else _column(frame, colour)
    names = None if text is None else _column(frame, text).map(str)
    figure = canvas(title, str(x), str(y), margin={"t": 60, "r": 30 if shades is None else 170})
    dot = {"size": 11, "opacity": 0.9} if len(frame) <= 100 else {"size": 6, "opacity": 0.7}

    def add(rows: Any, name: str, **marker: Any) -> None:
        figure.add_scatter(
            x=_values(across[rows]),
            y=_values(up[rows]),
            hovertext=None if names is None else [literal(each) for each in names[rows]],
            name=name,
            mode="markers",
            marker=dot | marker,
            showlegend=bool(name),
        )

    if shades is None:
        add(slice(None), "", color=BLUE)
    elif _is_number(shades):
        add(
            slice(None),
            "",
            color=_values(shades),
            colorscale=SCALE,
            colorbar=colour_bar(str(colour)),
        )
    else:
        groups = shades.map(str)
        for group, symbol in zip(groups.unique(), cycle(SYMBOLS)):
            add(groups == group, literal(group), symbol=symbol)
        figure.update_layout(legend={"title_text": literal(colour), "itemsizing": "constant"})

    if names is not None and _is_number(across) and _is_number(up):
        points = np.c_[across.to_numpy(float), up.to_numpy(float)]
        drawn = np.isfinite(points).all(axis=1)
        named = drawn & (names.notna() & (names != "")).to_numpy()
        if 0 < named.sum() <= MOST_LABELS:
            figure.update_xaxes(range=padded(points[drawn, 0], 0.1))
            figure.update_yaxes(range=padded(points[drawn, 1], 0.1))
            annotate(figure, names[named].tolist(), points[named], points[drawn])
    return figure


def _column(frame: pd.DataFrame, name: Hashable) -> pd.Series:
    if name in frame.columns:
        return frame[name].reset_index(drop=True)
    if name in frame.index.names:
        return pd.Series(frame.index.get_level_values(name))
    raise InputError(f"There is no column {name!r}: use {', '.join(map(str, frame.columns))}.")


def _is_number(values: pd.Series | pd.Index) -> bool:
    return is_numeric_dtype(values) and not is_bool_dtype(values)


def _values(values: pd.Series | pd.Index) -> Any:
    if _is_number(values):
        numbers = values.to_numpy(float)
        return numbers if (np.abs(numbers) > 1e7).any() else compact(numbers)
    return values if is_datetime64_any_dtype(values) else [_name(value) for value in values]


def _name(label: object) -> str:
    return literal(", ".join(map(str, label)) if isinstance(label, tuple) else label)


def _bar_format(column: pd.Series) -> str:
    largest = column.abs().max() if _is_number(column) else 0
    return "%{y:,.0f}" if largest >= 100 else "%{y:.3~f}" if largest >= 0.1 else "%{y:.2~r}"
