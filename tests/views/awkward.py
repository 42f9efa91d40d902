"""Small frontiers that are hard to draw."""

from dataclasses import replace
from functools import cache

import hybridlib as hl
from hybridlib.recommenders.popularity import top_pop
from tests.invented import invented_data, invented_tables

AWKWARD = "</script><b>Up</b> & $5 $6"
FEW = ["TopPop", "WIKNN", "EASE"]


@cache
def awkward_frontier():
    """Sampled figures, and names that would be markup or mathematics if they were not escaped."""
    data = invented_data(users=120, items=150)
    titles = [f'{AWKWARD} "{number}"' for number in range(len(data.items))]
    items = data.items.assign(title=titles, genres=data.items["genres"].replace("", AWKWARD))
    study = hl.Study(
        replace(data, name=AWKWARD, items=items),
        negatives=80,
        constituents=["WIKNN", "WUKNN"],
        recommenders={AWKWARD: top_pop},
        quiet=True,
    )
    return study.evolve(5, population=30)


@cache
def five_objectives():
    """Accuracy is not first, two are minimised, and the scales are far apart."""
    objectives = {
        "cost": hl.minimise(lambda lists: 5e6 + 1e5 * lists.popularity.mean(axis=-1)),
        "accuracy": "accuracy",
        f"My {AWKWARD}": lambda lists: -1e-6 * lists.popularity[..., 0],
        "price": "min:price",
        "coverage": "coverage",
    }
    data = invented_data(users=120, items=150)
    return hl.Study(data, objectives=objectives, constituents=FEW, quiet=True).evolve(
        3, population=20
    )


@cache
def two_objectives():
    """No accuracy among them, and the first is minimised."""
    data = invented_data(users=120, items=150)
    study = hl.Study(data, objectives=["min:price", "novelty"], constituents=FEW, quiet=True)
    return study.evolve(4, population=20)


@cache
def small_catalogue():
    """No titles and no genres, and so few items that the cut-off is shortened."""
    data = hl.load(invented_tables(users=80, items=24, each=9)[0])
    return hl.Study(data, constituents=FEW, quiet=True).evolve(2, population=12)


@cache
def one_hybrid():
    return five_objectives().study.frontier([[0, 0, 3]])


EVERY_FRONTIER = [awkward_frontier, five_objectives, two_objectives, small_catalogue, one_hybrid]
