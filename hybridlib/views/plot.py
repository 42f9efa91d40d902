"""The panel's frontier, as SVG: it shows at once, follows the theme and needs no WebGL."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from plotly.colors import sample_colorscale

from hybridlib.frontier import Frontier
from hybridlib.views.labels import place, shortened, to_pixels
from hybridlib.views.points import PLANE, hybrid_points, rival_points
from hybridlib.views.style import SCALE, literal, padded

WIDTH, HEIGHT, FONT = 370, 270, 12  # inside the axes
VIEW = f'viewBox="-48 -26 {WIDTH + 54} {HEIGHT + 64}"'
SHADES = sample_colorscale(SCALE, 32)
SHAPES = {"Constituents": "m0 -5l5 5l-5 5l-5 -5z", "Baselines": "m-3.5 -3.5h7v7h-7z"}


@dataclass(frozen=True, eq=False)
class Plot:
    svg: str
    ranges: tuple[tuple[float, float], tuple[float, float]]
    pixels: np.ndarray  # of each hybrid
    hybrids: np.ndarray  # their objectives
    rivals: dict[str, np.ndarray]  # those of each constituent and baseline

    def marker(self, index: int, min_accuracy: float) -> dict[str, str]:
        """The CSS variables that ring one hybrid, and shade whatever is not accurate enough."""
        x, y = self.pixels[index]
        shaded = np.interp(min_accuracy, self.ranges[1], (0, HEIGHT)) if min_accuracy else 0
        return {"x": f"{x:.1f}px", "y": f"{y:.1f}px", "shaded": f"{shaded / HEIGHT:.3f}"}


def draw(frontier: Frontier, split: str) -> Plot:
    """Accuracy against novelty, coloured by diversity, with the constituents and baselines."""
    labels = frontier.study.labels
    cloud, rivals = hybrid_points(frontier, split), rival_points(frontier.study, split)
    # One or two methods far below the frontier would squash it, so they wait on the bottom edge.
    far = rivals["accuracy"] < 0.6 * cloud["accuracy"].min()
    near = ~far | (far.sum() > 2)
    ranges = (
        padded([*cloud["novelty"], *rivals["novelty"]]),
        padded([*cloud["accuracy"], *rivals["accuracy"][near]], 0.14, top=0.12),
    )
    size = WIDTH, HEIGHT
    pixels = to_pixels(cloud[PLANE].to_numpy(), ranges, size)
    spots = to_pixels(rivals[PLANE].to_numpy(), ranges, size)
    names = [
        f"{shortened(name, 17)} (↓ {accuracy:.2f})" if y > HEIGHT else name
        for (name, accuracy), y in zip(rivals["accuracy"].items(), spots[:, 1], strict=True)
    ]
    spots[spots[:, 1] > HEIGHT, 1] = HEIGHT - 9

    low, high = cloud["diversity"].min(), cloud["diversity"].max()
    shades = ((cloud["diversity"] - low) / ((high - low) or 1) * (len(SHADES) - 1)).astype(int)
    radius = 3.6 if len(cloud) < 600 else 2.6
    dots = (
        f'<circle data-value="{i}" cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{SHADES[shade]}">'
        f"<title>{_figures(*values)}</title></circle>"
        for i, ((x, y), shade, values) in enumerate(
            zip(pixels, shades, cloud.to_numpy(), strict=True)
        )
    )
    marks = (
        f'<path class="hl-leader" d="M{x:.1f} {y:.1f}L{edge[0]:.1f} {edge[1]:.1f}"/>'
        f'<path class="hl-{row.kind.lower()}" d="M{x:.1f} {y:.1f}{SHAPES[row.kind]}"><title>'
        f"{literal(row.Index)}: {_figures(row.accuracy, row.novelty, row.diversity)}</title></path>"
        + _text(centre[0], centre[1] + 4, shortened(name), kind="hl-name")
        for row, name, (x, y), centre, edge in zip(
            rivals.itertuples(), names, spots, *place(names, spots, pixels, size, FONT), strict=True
        )
    )
    parts = chain(_axes(ranges, labels), _key(labels["diversity"], low, high), dots, marks)
    svg = (
        f'<svg {VIEW} role="img" aria-label="The frontier ({split})">{"".join(parts)}</svg>'
        # The marker has a layer of its own, so moving it does not repaint thousands of dots.
        f'<svg {VIEW} class="hl-overlay"><rect class="hl-shade" width="{WIDTH}" height="{HEIGHT}"/>'
        '<g class="hl-marker"><circle r="8"/><circle r="8"/></g></svg>'
    )
    by_name = dict(zip(rivals.index, rivals[cloud.columns].to_numpy(), strict=True))
    return Plot(svg, ranges, pixels, cloud.to_numpy(), by_name)


def ticks(low: float, high: float) -> np.ndarray:
    """A few round numbers between two limits, and within 0 to 1."""
    steps = 10 ** np.floor(np.log10((high - low) / 6)) * np.array([1, 2, 5, 10])
    step = steps[(high - low) / steps <= 6.5][0]
    return np.arange(np.ceil(max(low, 0) / step), np.floor(min(high, 1) / step) + 1) * step


def _axes(ranges: tuple, labels: dict[str, str]) -> list[str]:
    parts = []
    for value in ticks(*ranges[0]):
        x = np.interp(value, ranges[0], (0, WIDTH))
        parts += [f'<path class="hl-grid" d="M{x:.1f} 0V{HEIGHT}"/>']
        parts += [_text(x, HEIGHT + 16, f"{value:.5g}")]
    for value in ticks(*ranges[1]):
        y = np.interp(value, ranges[1], (HEIGHT, 0))
        parts += [f'<path class="hl-grid" d="M0 {y:.1f}H{WIDTH}"/>']
        parts += [_text(-5, y + 4, f"{value:.5g}", "end")]
    upright = _text(-HEIGHT / 2, -38, labels["accuracy"], kind="hl-title")
    return [
        *parts,
        f'<path class="hl-leader" d="M0 0V{HEIGHT}H{WIDTH}"/>',
        _text(WIDTH / 2, HEIGHT + 33, labels["novelty"], kind="hl-title"),
        f'<g transform="rotate(-90)">{upright}</g>',
    ]


def _key(label: str, low: float, high: float) -> list[str]:
    left = WIDTH - 28 - 2 * len(SHADES)
    strip = (
        f'<rect x="{left + 2 * i}" y="-19" width="2.6" height="9" fill="{shade}"/>'
        for i, shade in enumerate(SHADES)
    )
    ends = _text(left - 4, -10, f"{low:.2f}", "end"), _text(WIDTH, -10, f"{high:.2f}", "end")
    parts = [_text(left - 34, -10, label, "end", "hl-title"), *strip, *ends]
    for (kind, shape), x in zip(SHAPES.items(), (-30, WIDTH - 62), strict=True):
        parts += [f'<path class="hl-{kind.lower()}" d="M{x} {HEIGHT + 29}{shape}"/>']
        parts += [_text(x + 9, HEIGHT + 33, kind.lower(), "start")]
    return parts


def _text(x: float, y: float, text: str, anchor: str = "middle", kind: str = "") -> str:
    where = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text class="{kind}" {where}>{literal(text)}</text>'


def _figures(accuracy: float, novelty: float, diversity: float) -> str:
    return f"recall {accuracy:.3f}, EPC {novelty:.3f}, EILD {diversity:.3f}"
