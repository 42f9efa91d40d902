"""The panel's pieces of HTML, each a plain function of what it shows."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from hybridlib.data.dataset import Dataset
from hybridlib.hybrid import Hybrid
from hybridlib.views.style import literal


def heading(title: str, note: str = "") -> str:
    note = literal(note)
    return (
        f'<div class="hl-heading"><b>{literal(title)}</b><span title="{note}">{note}</span></div>'
    )


def shares(priorities: Sequence[float] | None) -> str:
    """The normalised priorities, or dashes for a hybrid that was clicked."""
    texts = ["–"] * 3 if priorities is None else [f"{share:.0%}" for share in priorities]
    return "".join(f"<b>{text}</b>" for text in texts)


def scores(labels: Mapping[str, str], ours: np.ndarray, theirs: np.ndarray, rival: str) -> str:
    """The three objectives, each with its difference from a constituent's."""
    tiles = []
    for label, value, gain in zip(labels.values(), ours, (ours - theirs).round(3), strict=True):
        kind, sign = ("up", "▲ +") if gain > 0 else ("down", "▼ −") if gain < 0 else ("same", "±")
        name, _, metric = literal(label).partition(" (")
        tiles.append(
            f'<div class="hl-tile"><div>{name} <small>({metric}</small></div>'
            f"<div><b>{value:.3f}</b>"
            f'<span class="hl-{kind}">{sign}{abs(gain):.3f}</span></div></div>'
        )
    note = f"Differences are from {literal(rival)}, the most accurate single constituent."
    return f'<div class="hl-tiles">{"".join(tiles)}</div><div class="hl-note">{note}</div>'


def weights(hybrid: Hybrid, signed: bool, rerank: bool) -> str:
    """A bar for each weight, from the middle if weights can be negative."""
    zero, rows = 50 * signed, []
    for name, weight in hybrid.weights.items():
        length = abs(weight) * (100 - zero)
        kind, left = ("down", zero - length) if weight < 0 else ("up", zero)
        rows.append(
            f'<div><span title="{literal(name)}">{literal(name)}</span>'
            f'<span class="hl-track">'
            f'<i class="hl-{kind}" style="left:{left:.0f}%;width:{length:.0f}%">'
            f"</i></span><span>{f'{weight:z.2f}'.replace('-', '−')}</span></div>"
        )
    note = f"then re-ranked for diversity at strength {hybrid.rerank:.2f}" if rerank else ""
    return heading("Weights", note) + f'<div class="hl-weights">{"".join(rows)}</div>'


def movements(before: Sequence[Hashable], after: Sequence[Hashable]) -> list[int | None]:
    """How many places each item has risen, or None if it has just entered."""
    places = {item: place for place, item in enumerate(before)}
    return [places[item] - place if item in places else None for place, item in enumerate(after)]


def top_ten(table: pd.DataFrame, before: Sequence[Hashable]) -> str:
    """A ranked list, marked with what has changed since the list `before`."""
    rows, items = [], table["item"].tolist()
    for rank, (item, move) in enumerate(
        zip(_records(table), movements(before, items), strict=True), 1
    ):
        if move is None:
            mark = '<span class="hl-new">new</span>'
        elif move:
            kind, arrow = ("up", "▲") if move > 0 else ("down", "▼")
            mark = f'<span class="hl-{kind}">{arrow}{abs(move)}</span>'
        else:
            mark = ""
        rows.append(
            f'<div class="hl-item" data-key="{literal(item["item"])}">'
            f'<span class="hl-rank">{rank}</span>{_describe(item, mark)}</div>'
        )
    return _column(
        "Top ten", "% of users who rated it", rows, "There is nothing left to recommend."
    )


def favourites(history: pd.DataFrame) -> str:
    rows = [f'<div class="hl-item">{_describe(item)}</div>' for item in _records(history[:10])]
    return _column("Favourites", f"of {len(history):,} rated", rows)


def shelf(data: Dataset, liked: Collection[int], query: str) -> str:
    """What a visitor likes, and titles to add: those that match the query, or the most popular."""
    found = [data.item_ids.row(item) for item in data.search(query, 10 + len(liked))["item"]]
    if not query.strip():
        found = [*liked, *(row for row in found if row not in liked)]
    rows = [
        f'<button class="hl-item" data-value="{row}" aria-pressed="{str(row in liked).lower()}">'
        f'<span class="hl-rank">{"♥" if row in liked else "+"}</span>{_describe(item)}</button>'
        for row, item in zip(
            found, _records(data.describe_items(np.array(found, int))), strict=True
        )
    ]
    note = f"{len(liked)} chosen" if liked else "click to add"
    title = "Matches" if query.strip() else "Your likes"
    return _column(title, note, rows[: max(10, len(liked) + 3)], "No title matches.")


def invitation() -> str:
    return _column("Top ten", "", [], "Choose a few titles that you like, to get your own list.")


def _column(title: str, note: str, rows: Iterable[str], empty: str = "") -> str:
    body = "".join(rows) or f'<div class="hl-empty">{empty}</div>'
    return heading(title, note) + f'<div class="hl-items">{body}</div>'


def _records(table: pd.DataFrame) -> list[dict]:
    """The same as `to_dict("records")`, which is several times slower."""
    names = table.columns.tolist()
    return [dict(zip(names, row, strict=True)) for row in table.to_numpy(object)]


def _describe(row: dict, mark: str = "") -> str:
    title, genres = literal(row["title"]), literal(row["genres"].replace("|", ", "))
    share = "&lt;1%" if row["popularity"] < 0.01 else f"{row['popularity']:.0%}"
    return (
        f'<span class="hl-lines"><span><span class="hl-item-title" title="{title}">{title}</span>'
        f'{mark}</span><small><span title="{genres}">{genres}</span>'
        f'<span class="hl-popularity" style="--share:{row["popularity"]:.2f}">{share}</span>'
        "</small></span>"
    )
