"""The panel as one HTML page. It holds every hybrid's top ten for a few example tastes."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np

from hybridlib.data.layouts import CREDIT
from hybridlib.errors import InputError
from hybridlib.frontier import Frontier
from hybridlib.recommenders import Training
from hybridlib.views import scene

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("hybridlib", "views"), autoescape=True, trim_blocks=True
)
TEMPLATES.undefined = jinja2.StrictUndefined
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
SOURCES = {
    kind: (files(__package__) / f"panel.{kind}").read_text("utf-8") for kind in ("js", "css")
}
POPULAR, TASTES, LIKES = 200, 5, 4
CROWD = 5  # titles go together only if so many users rated both, so a taste is nobody's own


def page_html(
    frontier: Frontier, template: str, state: dict, tastes: Any = None, **more: Any
) -> str:
    """`state` is where the sliders and options start, and `more` is for the template."""
    data, audience = frontier.evaluation.data, frontier.evaluation.audience
    if tastes is None:
        people: list = [
            (f"A fan of {data.items['title'].iloc[rows[0]]}", [(row, 5.0) for row in rows])
            for rows in example_tastes(audience.everyone)
        ]
    elif isinstance(tastes, Mapping) and tastes:
        people = [(str(name), audience.person(liked=liked)) for name, liked in tastes.items()]
    else:
        raise InputError('Give tastes with their names, as in {"Cartoons": ["Toy Story"]}.')
    contents = {
        "outline": scene.outline(frontier),
        "plots": {split: scene.plot(frontier, split, True) for split in ("validation", "test")},
        "tastes": [
            {"name": name, "likes": scene.titles(data, [row for row, _ in likes])}
            | scene.top_tens(frontier, tuple(sorted(likes)), frontier.genes)
            for name, likes in people
        ],
        "state": {"priorities": scene.opening_priorities(frontier), **state},
    }
    credit = CREDIT if CREDIT in data.notes else ""  # other notes may name users
    more |= {"frontier": frontier, "study": frontier.study, "data": data, "credit": credit}
    return TEMPLATES.get_template(template).render(contents=contents, **SOURCES, **more)


def example_tastes(everyone: Training) -> list[list[int]]:
    """Small groups of popular items that share an audience, each unlike the groups before it."""
    pool = np.argsort(-everyone.raters, kind="stable")[:POPULAR]
    seen = everyone.seen[:, pool].astype(float)
    together = (seen.T @ seen).toarray()
    raters = together.diagonal().clip(1)
    # As in EASE, the inverse discounts what two titles share merely by being popular.
    inverse = np.linalg.inv(together + raters.mean() * np.eye(len(pool)))
    ties = -inverse / np.sqrt(inverse.diagonal()) * (together >= CROWD)
    alike, free, first = together / np.sqrt(np.outer(raters, raters)), raters >= CROWD, 0
    groups: list[list[int]] = []
    while not groups or (len(groups) < TASTES and free.any()):
        mates = [i for i in np.argsort(-ties[first]) if free[i] and ties[first, i] > 0]
        groups.append([first, *mates[: LIKES - 1]])
        free[groups[-1]] = False
        overlap = alike[:, np.concatenate(groups)].max(axis=1)
        first = int(np.argmax(free * raters / (overlap + 0.1) ** 2))
    return [pool[group].tolist() for group in groups]
