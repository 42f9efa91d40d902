"""Puts names beside points so that they cover neither each other nor the data."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

GAPS = (9, 18, 30, 46, 66, 90)  # between a point and its label, in pixels
DIRECTIONS = 16


def shortened(name: str, longest: int = 30) -> str:
    return name if len(name) <= longest else name[: longest - 1] + "…"


def padded(values: ArrayLike, share: float = 0.07, top: float | None = None) -> tuple[float, float]:
    """An axis range with room around the values, even if they are all the same."""
    low, high = float(np.min(values)), float(np.max(values))
    span = (high - low) or abs(high) / 5 or 0.1
    return low - share * span, high + (top or share) * span


def to_pixels(points: np.ndarray, ranges: Sequence, size: Sequence[float]) -> np.ndarray:
    """Rows of x and y, as pixels from the top left of a plot with these axis ranges."""
    (left, right), (bottom, top) = ranges
    return (points - [left, top]) / [right - left, bottom - top] * size


def half_sizes(names: Sequence[str], font: float) -> np.ndarray:
    """Half the width and height of each label, estimated generously."""
    ems = [
        sum(1.0 if c in "MWmw" or ord(c) > 0x2E00 else 0.7 if c.isupper() else 0.56 for c in name)
        for name in map(shortened, names)
    ]
    return np.array([(em * font / 2 + 2, 0.6 * font) for em in ems])


def place(
    names: Sequence[str], points: np.ndarray, cloud: np.ndarray, size: Sequence[float], font: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each label's centre, and the spot on its edge where the line to its point starts.

    All is in pixels. Each label in turn moves to the cheapest of the spots around its point, and
    a few rounds of that settle them. `cloud` holds other points, better left uncovered.
    """
    angles = np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False)
    ways = np.tile(np.c_[np.cos(angles), np.sin(angles)], (len(GAPS), 1))
    gaps, halves = np.repeat(GAPS, DIRECTIONS), half_sizes(names, font)
    # From here on, arrays are label × spot.
    edges = points[:, None] + ways * gaps[:, None]
    spots = edges + np.clip(2 * ways, -1, 1) * halves[:, None]
    along = np.linspace(0.2, 1, 10)[:, None]
    lines = points[:, None, None] + (edges - points[:, None])[:, :, None] * along
    cloud = np.unique(cloud // 6, axis=0) * 6 + 3

    fixed = []
    for i, (spot, half) in enumerate(zip(spots, halves, strict=True)):
        outside = ((spot < half) | (spot + half > size)).any(axis=1)
        on_points = _near(spot, points, half + 5).sum(axis=1)
        on_cloud = _near(spot, cloud, half + 2).sum(axis=1)
        through = _near(lines[i], np.delete(points, i, axis=0), 5).any(axis=1).sum(axis=1)
        fixed.append(gaps + 5000 * outside + 500 * on_points + 6 * on_cloud + 40 * through)

    chosen: dict[int, int] = {}
    crowded_first = np.argsort(-_near(points, points, 50).sum(axis=1), kind="stable").tolist()
    for i in crowded_first * 3:
        chosen.pop(i, None)
        others = np.array(list(chosen), int), np.array(list(chosen.values()), int)
        boxes, sizes, their_lines = spots[others], halves[others[0]], lines[others].reshape(-1, 2)
        cost = (
            fixed[i]
            + 1000 * _near(spots[i], boxes, sizes + halves[i]).sum(axis=1)
            + 120 * _near(lines[i], boxes, sizes).any(axis=(1, 2))
            + 120 * _near(spots[i], their_lines, halves[i]).any(axis=1)
            + 40 * _near(lines[i], their_lines, 3).any(axis=(1, 2))
        )
        chosen[i] = int(cost.argmin())
    best = np.arange(len(names)), [chosen[i] for i in range(len(names))]
    return spots[best], edges[best]


def _near(these: np.ndarray, those: np.ndarray, reach: np.ndarray | float) -> np.ndarray:
    """For each pair of points, whether they are within `reach` both across and down."""
    close = np.abs(these[..., None, :] - those) < reach
    return close[..., 0] & close[..., 1]
