"""The triangle of all priority vectors, coloured by the hybrid that each selects."""

from collections import Counter, defaultdict

import numpy as np
import plotly.graph_objects as go

from hybridlib.frontier import Frontier
from hybridlib.views.style import INK, MUTED, canvas, literal

RULES = {"mean": "weighted mean", "chebyshev": "Chebyshev"}
STEP = 2  # per cent between neighbouring priority vectors
# Paul Tol's light colours: distinct under colour blindness, and pale enough to write on.
TINTS = ("#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#dddddd")


def triangle(frontier: Frontier, rule: str = "mean") -> go.Figure:
    """Each patch holds the priorities that select one hybrid. A slider jumps at each border."""
    grid = [(a, n, 100 - a - n) for a in range(0, 101, STEP) for n in range(0, 101 - a, STEP)]
    chosen = {q[:2]: frontier.select(*q, rule=rule).index or 0 for q in grid}
    tints = _map_colours(chosen)
    title = f"The {RULES[rule]} rule selects {len(tints):,} of {len(frontier):,} hybrids"
    figure = canvas(title, height=600, margin={"t": 125, "b": 85}, showlegend=False)
    figure.layout.title.subtitle.text = (
        f"from {len(grid):,} priority vectors; each patch of colour is one hybrid"
    )
    a, b, c = np.array(grid, np.uint8).T
    figure.add_scatterternary(
        a=a,
        b=b,
        c=c,
        mode="markers",
        marker={
            "symbol": "hexagon",
            "size": 11.5,
            "color": np.array([tints[index] for index in chosen.values()], np.uint8),
            "colorscale": TINTS,
            "cmin": 0,
            "cmax": len(TINTS) - 1,
        },
        customdata=np.array(list(chosen.values())),
        hovertemplate="Accuracy %{a}%, novelty %{b}%, diversity %{c}%"
        "<br>selects hybrid %{customdata}<extra></extra>",
    )
    picks = frontier.named_priorities
    a, b, c = (100 * np.array(list(picks.values()))).round(1).T
    figure.add_scatterternary(
        a=a,
        b=b,
        c=c,
        text=list(picks),
        mode="markers+text",
        textposition=[
            "middle left" if share > 60 else "bottom center" if top > 80 else "middle right"
            for top, share in zip(a, c, strict=True)
        ],
        textfont_size=13,
        marker={"color": INK, "size": 9, "line": {"color": "white", "width": 1}},
        cliponaxis=False,
        hoverinfo="skip",
    )
    side = {
        "ticksuffix": "%",
        "dtick": 20,
        "showgrid": False,
        "linecolor": MUTED,
        "ticks": "outside",
        "tickfont_size": 12,
    }
    for name, label in zip(
        ("aaxis", "baxis", "caxis"), frontier.study.labels.values(), strict=True
    ):
        gap = "" if name == "aaxis" else "<br>"
        figure.layout.ternary[name].update(
            side, title={"text": gap + literal(label), "font_size": 15}
        )
    return figure.update_ternaries(sum=100, bgcolor="white")


def _map_colours(chosen: dict[tuple[int, int], int]) -> dict[int, int]:
    """A tint for each hybrid that its neighbours lack, as for the countries on a map."""
    borders = defaultdict(set)
    for (a, n), index in chosen.items():
        for beside in (a + STEP, n), (a, n + STEP), (a + STEP, n - STEP):
            other = chosen.get(beside, index)
            borders[index].add(other)
            borders[other].add(index)
    tints: dict[int, int] = {}
    for index, _ in Counter(chosen.values()).most_common():
        taken, used = {tints.get(other) for other in borders[index]}, Counter(tints.values())
        tints[index] = min(range(len(TINTS)), key=lambda tint: (tint in taken, used[tint]))
    return tints
