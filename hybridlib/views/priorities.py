"""The triangle of all priority vectors, coloured by the hybrid that each selects."""

from collections import Counter, defaultdict

import numpy as np
import plotly.graph_objects as go

from hybridlib.frontier import Frontier
from hybridlib.views.style import INK, MUTED, literal, styled

RULES = {"mean": "weighted mean", "chebyshev": "Chebyshev"}
STEP = 2  # per cent between neighbouring priority vectors
# Paul Tol's light colours: distinct under colour blindness, and pale enough to write on.
TINTS = ("#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#dddddd")


def triangle(frontier: Frontier, rule: str = "mean") -> go.Figure:
    """Each patch holds the priorities that select one hybrid. A slider jumps at each border.

    It shows the first three objectives, with no priority for the rest. Two make a line of steps.
    """
    labels = [literal(label) for label in frontier.study.labels.values()][:3]
    grid = [(a, b, 100 - a - b) for a in range(0, 101, STEP) for b in range(0, 101 - a, STEP)]
    grid = [q for q in grid if len(labels) == 3 or q[2] == 0]
    chosen = {q[:2]: frontier.select(*q[: len(labels)], rule=rule).index or 0 for q in grid}
    tints, indices = _map_colours(chosen), np.array(list(chosen.values()))
    title = f"The {RULES[rule]} rule selects {len(tints):,} of {len(frontier):,} hybrids"
    a, b, c = np.array(grid, np.uint8).T
    if len(labels) == 2:
        steps = go.Figure(go.Scatter(x=a, y=indices, line_shape="hvh", name=""))
        first = next(iter(frontier.study.labels.values()))
        return styled(steps, title, f"Priority of {first}, in %", "The hybrid selected")

    figure = styled(go.Figure(), title, height=600, margin={"t": 125, "b": 85}, showlegend=False)
    rest = "; other priorities are 0" * (len(frontier.study.labels) > 3)
    note = f"from {len(grid):,} priority vectors; each patch of colour is one hybrid{rest}"
    figure.layout.title.subtitle.text = note
    cells = {"symbol": "hexagon", "size": 11.5, "colorscale": TINTS, "cmin": 0, "cmax": 7}
    cells["color"] = np.array([tints[index] for index in indices], np.uint8)
    hover = "".join(f"{label}: %{{{side}}}%<br>" for label, side in zip(labels, "abc", strict=True))
    hover += "selects hybrid %{customdata}<extra></extra>"
    patches = {"mode": "markers", "marker": cells, "customdata": indices, "hovertemplate": hover}
    figure.add_scatterternary(a=a, b=b, c=c, **patches)
    picks = {name: q[:3] for name, q in frontier.named_priorities.items() if not any(q[3:])}
    a, b, c = 100 * np.reshape(list(picks.values()), (-1, 3)).T
    where = np.select([c > 60, a > 80], ["middle left", "bottom center"], "middle right")
    names = {"text": [literal(name) for name in picks], "textposition": where, "textfont_size": 13}
    dots = {"marker": {"color": INK, "size": 9}, "cliponaxis": False, "hoverinfo": "skip"}
    figure.add_scatterternary(a=a, b=b, c=c, mode="markers+text", **names, **dots)
    side = {"ticksuffix": "%", "dtick": 20, "showgrid": False, "linecolor": MUTED}
    for name, label in zip("abc", labels, strict=True):
        text = {"text": "<br>" * (name != "a") + label, "font_size": 15}
        figure.layout.ternary[f"{name}axis"].update(side, title=text, tickfont_size=12)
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
