"""Puts names beside points so that they cover neither each other nor the data."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

GAPS = (9, 18, 30, 46, 66, 90)  # between a point and its label, in pixels
DIRECTIONS = 16


def shortened(name: str, longest: int = 30) -> str:
    return name if len(name) <= longest else name[: longest - 1] + "…"


def padded(values: ArrayLike) -> tuple[float, float]:
    """An axis range with room around the values, even if they are all the same."""
    low, high = float(np.min(values)), float(np.max(values))
    span = high - low if high - low > 1e-9 * abs(high) else abs(high) / 5 or 0.1
    return low - 0.14 * span, high + 0.14 * span


def to_pixels(points: ArrayLike, ranges: Sequence, size: Sequence[float]) -> np.ndarray:
    """Rows of x and y, as pixels from the top left of a plot with these axis ranges."""
    (left, right), (bottom, top) = ranges
    return (np.asarray(points) - [left, top]) / [right - left, bottom - top] * size


def half_sizes(names: Sequence[str], font: float) -> np.ndarray:
    """Half the width and height of each label, estimated generously."""
    ems = [
        sum(1.0 if c in "MWmw" or ord(c) > 0x2E00 else 0.7 if c.isupper() else 0.56 for c in name)
        for name in names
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
    lines = np.linspace(edges, points[:, None] + 7.1 * ways, 10, axis=2)  # up to the point's rim
    cloud, reach = np.unique(cloud // 6, axis=0) * 6 + 3, halves[:, None, None]
    fixed = gaps + 5000 * ((spots < halves[:, None]) | (spots + halves[:, None] > size)).any(axis=2)
    fixed += 500 * _count(spots, points, reach + 5) + 6 * _count(spots, cloud, reach + 2)
    fixed += 40 * _count(lines, points, 5).any(axis=2)
    apart = np.linalg.norm((abs(spots[:, :, None] - points) - reach).clip(0), axis=3)
    fixed += 250 * (apart.argmin(axis=2) != np.arange(len(names))[:, None])  # beside another point

    chosen = np.full(len(names), -1)
    for i in np.tile(np.argsort(-_count(points, points, 50), kind="stable"), 3):  # crowded first
        chosen[i] = -1
        placed = np.flatnonzero(chosen >= 0), chosen[chosen >= 0]
        boxes, sizes, their_lines = spots[placed], halves[placed[0]], lines[placed].reshape(-1, 2)
        cost = fixed[i] + 1000 * _count(spots[i], boxes, sizes + halves[i])
        cost += 120 * _count(lines[i], boxes, sizes).any(axis=1)
        cost += 120 * (_count(spots[i], their_lines, halves[i]) > 0)
        cost += 40 * _count(lines[i], their_lines, 3).any(axis=1)
        chosen[i] = cost.argmin()
    return spots[range(len(names)), chosen], edges[range(len(names)), chosen]


def _count(these: np.ndarray, those: np.ndarray, reach: np.ndarray | float) -> np.ndarray:
    """For each of these points, how many of those are within `reach` both across and down."""
    reach = reach * np.ones(2)
    across, down = (abs(these[..., None, k] - those[:, k]) < reach[..., k] for k in (0, 1))
    return (across & down).sum(axis=-1)
