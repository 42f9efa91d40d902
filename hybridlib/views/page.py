"""The panel as one HTML page. It holds every hybrid's top ten for a few example tastes."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np

from hybridlib.data.layouts import CREDIT
from hybridlib.errors import InputError
from hybridlib.frontier import Frontier
from hybridlib.views import scene

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("hybridlib", "views"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
TEMPLATES.globals["source"] = lambda name: (
    files("hybridlib.views").joinpath(name).read_text("utf-8")
)
POPULAR, TASTES, LIKES = 150, 5, 4
CROWD = 5  # titles go together only if so many users rated both, so a taste is nobody's own


def page_html(
    frontier: Frontier,
    tastes: Mapping[str, Any] | None = None,
    state: Mapping[str, Any] | None = None,
    template: str = "page.html",
    **more: Any,
) -> str:
    """`state` is where the sliders and options start, and `more` is for the template."""
    data, audience = frontier.evaluation.data, frontier.evaluation.audience
    if tastes is not None and not (isinstance(tastes, Mapping) and tastes):
        raise InputError(
            'Give tastes with their names, as in {"Cartoons": ["Toy Story", "Shrek"]}.'
        )
    if tastes is None:
        people: list = [
            (f"A fan of {data.items['title'].iloc[rows[0]]}", [(row, 5.0) for row in rows])
            for rows in example_tastes(frontier)
        ]
    else:
        people = [(str(name), audience.person(liked=liked)) for name, liked in tastes.items()]
    contents = {
        "outline": scene.outline(frontier),
        "plots": {split: scene.plot(frontier, split, True) for split in ("validation", "test")},
        "tastes": [
            {"name": name, "likes": scene.titles(data, [row for row, _ in likes])}
            | scene.top_tens(frontier, tuple(sorted(likes)), frontier.genes)
            for name, likes in people
        ],
        "state": {"priorities": scene.opening_priorities(frontier), **(state or {})},
    }
    credit = CREDIT if CREDIT in data.notes else ""  # other notes may name users
    more |= {"frontier": frontier, "study": frontier.study, "data": data, "credit": credit}
    return TEMPLATES.get_template(template).render(contents=contents, **more)


def example_tastes(frontier: Frontier) -> list[list[int]]:
    """Small groups of popular items that share an audience, each unlike the groups before it."""
    everyone = frontier.evaluation.audience.everyone
    pool = np.argsort(-everyone.raters, kind="stable")[:POPULAR]
    seen = everyone.seen[:, pool].astype(float)
    together = (seen.T @ seen).toarray()
    # Users who rate nearly everything say little about which titles go together.
    weighted = (seen.T @ (seen / np.maximum(seen.sum(axis=1), 1)[:, None] ** 2)).toarray()
    lengths = np.sqrt(weighted.diagonal()).clip(1e-12)
    alike = np.where(together >= CROWD, weighted / lengths / lengths[:, None], 0)
    tastes, free, first = [], together.diagonal() >= CROWD, 0
    while len(tastes) < TASTES and free.any():
        nearest = np.argsort(-alike[first] * free, kind="stable")
        group = [first, *(i for i in nearest if i != first and free[i] and alike[first, i])][:LIKES]
        tastes.append(pool[group].tolist())
        free[group] = False
        overlap = alike[:, np.isin(pool, np.concatenate(tastes))].max(axis=1)
        first = int(np.argmax(np.where(free, together.diagonal() / (overlap + 0.1) ** 2, -1)))
    return tastes or [pool[:1].tolist()]
