"""The panel as one HTML page. It holds every hybrid's top ten for a few example tastes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hybridlib.data.layouts import CREDIT
from hybridlib.errors import InputError
from hybridlib.frontier import Frontier
from hybridlib.recommenders import Training
from hybridlib.views import scene

POPULAR, TASTES, LIKES = 200, 5, 4
CROWD = 5  # titles go together only if so many users rated both, so a taste is nobody's own


def page_html(
    frontier: Frontier, template: str, state: dict, tastes: Any = None, **more: Any
) -> str:
    """`state` is where the sliders and options start, and `more` is for the template."""
    data, audience = frontier.evaluation.data, frontier.evaluation.audience
    if tastes is None:
        groups = [data.items["title"].iloc[rows] for rows in example_tastes(audience.everyone)]
        tastes = {f"A fan of {titles.iloc[0]}": titles.index.tolist() for titles in groups}
    if not isinstance(tastes, Mapping) or not tastes:
        raise InputError('Give tastes with their names, as in {"Cartoons": ["Toy Story"]}.')
    shelf = {"title": "Likes", "note": "an example, not a real user"}
    people: list = [audience.person(liked=liked) for liked in tastes.values()]
    contents = {
        "outline": scene.outline(frontier, list(tastes)),
        "plots": {split: scene.plot(frontier, split) for split in ("validation", "test")},
        "scaled": frontier.scaled.tolist(),
        "tastes": [
            scene.top_tens(frontier, likes, frontier.genes)
            | {"shelf": shelf | {"titles": scene.titles(data, [row for row, _ in likes])}}
            for likes in people
        ],
        # Only these: the rest of a notebook's state names its user.
        "state": {key: state.get(key, first) for key, first in scene.opening(frontier).items()},
    }
    credit = CREDIT if CREDIT in data.notes else ""  # other notes may name users
    more |= {"frontier": frontier, "study": frontier.study, "data": data, "credit": credit}
    return scene.render(template, contents=contents, js=scene.JS, css=scene.CSS, **more)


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
